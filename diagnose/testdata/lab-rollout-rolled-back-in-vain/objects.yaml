# want: stuck not-ready
# Recorded by TestRollouts/a_rollback_that_did_not_help.
apiVersion: v1
kind: Pod
metadata:
  annotations:
    lab/kubelet: unready
  creationTimestamp: "2026-06-01T11:39:59Z"
  generateName: web-774cc8c7d5-
  generation: 1
  labels:
    app: web
    pod-template-hash: 774cc8c7d5
  name: web-774cc8c7d5-j5kw6
  namespace: back
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-774cc8c7d5
    uid: 05129d92-bb3a-4ca0-9c2b-c9c1a7a2756a
  uid: 950c5d05-1b87-45e9-ac2c-00fb1ba56872
spec:
  containers:
  - image: web:1
    imagePullPolicy: IfNotPresent
    name: web
    readinessProbe:
      failureThreshold: 3
      httpGet:
        path: /ready
        port: 8080
        scheme: HTTP
      periodSeconds: 10
      successThreshold: 1
      timeoutSeconds: 1
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-7g7bv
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
  - name: kube-api-access-7g7bv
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
    lastTransitionTime: "2026-06-01T11:39:59Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:39:59Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:39:59Z"
    reason: ContainersNotReady
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:39:59Z"
    reason: ContainersNotReady
    status: "False"
    type: Ready
  containerStatuses:
  - image: web:1
    imageID: ""
    lastState: {}
    name: web
    ready: false
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2026-06-01T11:39:59Z"
  phase: Running
  podIP: 198.18.189.238
  podIPs:
  - ip: 198.18.189.238
  qosClass: BestEffort
  startTime: "2026-06-01T11:39:59Z"
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  labels:
    kubernetes.io/hostname: node-1
    kubernetes.io/os: linux
  name: node-1
  uid: 6fb023d8-a140-43c9-93e6-56f153207ed8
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
    kubernetes.io/metadata.name: back
  name: back
  uid: e5b104fe-472f-4db3-8215-4e7bfe2501d1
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
  namespace: back
  uid: 4bd66ee6-0966-4e91-8e9b-97fd59375cce
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "3"
  creationTimestamp: "2026-06-01T11:39:57Z"
  generation: 3
  name: web
  namespace: back
  uid: e533a3b6-31dc-404f-bae0-e7d44aa59e5d
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: web
  strategy:
    type: Recreate
  template:
    metadata:
      annotations:
        lab/kubelet: unready
      labels:
        app: web
    spec:
      containers:
      - image: web:1
        imagePullPolicy: IfNotPresent
        name: web
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /ready
            port: 8080
            scheme: HTTP
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 1
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:39:57Z"
    lastUpdateTime: "2026-06-01T11:39:57Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-06-01T11:39:57Z"
    lastUpdateTime: "2026-06-01T11:39:59Z"
    message: ReplicaSet "web-774cc8c7d5" is progressing.
    reason: ReplicaSetUpdated
    status: "True"
    type: Progressing
  observedGeneration: 3
  replicas: 1
  unavailableReplicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "1"
    deployment.kubernetes.io/revision: "3"
    deployment.kubernetes.io/revision-history: "1"
  creationTimestamp: "2026-06-01T11:39:57Z"
  generation: 3
  labels:
    app: web
    pod-template-hash: 774cc8c7d5
  name: web-774cc8c7d5
  namespace: back
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: e533a3b6-31dc-404f-bae0-e7d44aa59e5d
  uid: 05129d92-bb3a-4ca0-9c2b-c9c1a7a2756a
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 774cc8c7d5
  template:
    metadata:
      annotations:
        lab/kubelet: unready
      labels:
        app: web
        pod-template-hash: 774cc8c7d5
    spec:
      containers:
      - image: web:1
        imagePullPolicy: IfNotPresent
        name: web
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /ready
            port: 8080
            scheme: HTTP
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 1
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  fullyLabeledReplicas: 1
  observedGeneration: 3
  replicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "1"
    deployment.kubernetes.io/revision: "2"
  creationTimestamp: "2026-06-01T11:39:58Z"
  generation: 2
  labels:
    app: web
    pod-template-hash: 8998cfdfd
  name: web-8998cfdfd
  namespace: back
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: e533a3b6-31dc-404f-bae0-e7d44aa59e5d
  uid: b41ec479-cedf-4ce8-b7ba-97f22ff81329
spec:
  replicas: 0
  selector:
    matchLabels:
      app: web
      pod-template-hash: 8998cfdfd
  template:
    metadata:
      annotations:
        lab/kubelet: unready
      labels:
        app: web
        pod-template-hash: 8998cfdfd
    spec:
      containers:
      - image: web:2
        imagePullPolicy: IfNotPresent
        name: web
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /ready
            port: 8080
            scheme: HTTP
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 1
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  observedGeneration: 2
  replicas: 0
