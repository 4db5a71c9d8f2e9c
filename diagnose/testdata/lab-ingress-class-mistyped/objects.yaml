# want: stuck load-balancer-pending
# Recorded by TestServicesAutoscalersAndResizes/an_Ingress_with_a_mistyped_class.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  generateName: web-595f79f5c8-
  generation: 1
  labels:
    app: web
    pod-template-hash: 595f79f5c8
  name: web-595f79f5c8-sxmng
  namespace: edge
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-595f79f5c8
    uid: c329d1a1-3c7c-4282-b07d-b8b55ae9c5c8
  uid: 3eb4f78d-d7f7-430b-b7f9-905d62ad2662
spec:
  containers:
  - image: web
    imagePullPolicy: Always
    name: web
    ports:
    - containerPort: 8080
      name: http
      protocol: TCP
    resources:
      requests:
        cpu: 100m
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-qk5wk
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-1
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-qk5wk
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:39:58Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:39:58Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:39:58Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:39:58Z"
    status: "True"
    type: Ready
  containerStatuses:
  - image: web
    imageID: ""
    lastState: {}
    name: web
    ready: true
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2026-06-01T11:39:58Z"
  phase: Running
  podIP: 198.18.234.214
  podIPs:
  - ip: 198.18.234.214
  qosClass: Burstable
  startTime: "2026-06-01T11:39:58Z"
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  labels:
    kubernetes.io/hostname: node-1
    kubernetes.io/os: linux
  name: node-1
  uid: 87355716-0182-49e0-9bb2-a14c105a8751
spec: {}
status:
  allocatable:
    cpu: "64"
    memory: 256Gi
    pods: "500"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: null
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: ""
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  labels:
    kubernetes.io/metadata.name: edge
  name: edge
  uid: 3daaae1a-2856-4819-bd6d-d5bc3c203db7
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  name: default
  namespace: edge
  uid: a76be6f7-a984-4c7a-8204-5f7427e8c5eb
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  name: web
  namespace: edge
  uid: 8ce6ebb3-75bc-4deb-a8ec-da125c8ba8d6
spec:
  clusterIP: 10.0.0.45
  clusterIPs:
  - 10.0.0.45
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - port: 80
    protocol: TCP
    targetPort: http
  selector:
    app: web
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
addressType: IPv4
apiVersion: discovery.k8s.io/v1
endpoints:
- addresses:
  - 198.18.234.214
  conditions:
    ready: true
    serving: true
    terminating: false
  nodeName: node-1
  targetRef:
    kind: Pod
    name: web-595f79f5c8-sxmng
    namespace: edge
    uid: 3eb4f78d-d7f7-430b-b7f9-905d62ad2662
kind: EndpointSlice
metadata:
  annotations:
    endpoints.kubernetes.io/last-change-trigger-time: "2026-06-01T11:39:58Z"
  creationTimestamp: "2026-06-01T11:39:57Z"
  generateName: web-
  generation: 2
  labels:
    endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
    kubernetes.io/service-name: web
  name: web-7ccps
  namespace: edge
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Service
    name: web
    uid: 8ce6ebb3-75bc-4deb-a8ec-da125c8ba8d6
  uid: 487da63f-9b0c-4c80-b9b5-ec98194ae0c1
ports:
- name: ""
  port: 8080
  protocol: TCP
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  creationTimestamp: "2026-06-01T11:39:58Z"
  generation: 1
  name: web
  namespace: edge
  uid: 5d260998-6a4d-4a52-ba0a-3faa502176c3
spec:
  defaultBackend:
    service:
      name: web
      port:
        number: 80
  ingressClassName: edge-prxy
status:
  loadBalancer: {}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  creationTimestamp: "2026-06-01T11:39:58Z"
  generation: 1
  name: edge-proxy
  uid: ce18e148-8ffa-4239-9913-84ebfb624d2c
spec:
  controller: example.com/proxy
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:39:57Z"
  generation: 1
  name: web
  namespace: edge
  uid: 2a3b4339-e655-4993-b24b-cdf4d361f1d5
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: web
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - image: web
        imagePullPolicy: Always
        name: web
        ports:
        - containerPort: 8080
          name: http
          protocol: TCP
        resources:
          requests:
            cpu: 100m
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2026-06-01T11:39:58Z"
    lastUpdateTime: "2026-06-01T11:39:58Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-06-01T11:39:57Z"
    lastUpdateTime: "2026-06-01T11:39:58Z"
    message: ReplicaSet "web-595f79f5c8" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:39:57Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 595f79f5c8
  name: web-595f79f5c8
  namespace: edge
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 2a3b4339-e655-4993-b24b-cdf4d361f1d5
  uid: c329d1a1-3c7c-4282-b07d-b8b55ae9c5c8
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 595f79f5c8
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 595f79f5c8
    spec:
      containers:
      - image: web
        imagePullPolicy: Always
        name: web
        ports:
        - containerPort: 8080
          name: http
          protocol: TCP
        resources:
          requests:
            cpu: 100m
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  availableReplicas: 1
  fullyLabeledReplicas: 1
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
