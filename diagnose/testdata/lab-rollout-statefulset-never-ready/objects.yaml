# want: stuck not-ready
# Recorded by TestRollouts/a_StatefulSet's_bad_update.
apiVersion: v1
kind: Pod
metadata:
  annotations:
    lab/kubelet: ""
  creationTimestamp: "2026-06-01T11:39:58Z"
  generateName: web-
  generation: 1
  labels:
    app: web
    apps.kubernetes.io/pod-index: "0"
    controller-revision-hash: web-58b5c68954
    statefulset.kubernetes.io/pod-name: web-0
  name: web-0
  namespace: update
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: web
    uid: f9ba9bef-ba61-436a-9cc4-9e970f32560b
  uid: aa639094-7d42-4055-b511-a8df6770daec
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
      name: kube-api-access-szz7z
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: web-0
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
  - name: kube-api-access-szz7z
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
  - image: web:1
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
  podIP: 198.18.224.59
  podIPs:
  - ip: 198.18.224.59
  qosClass: BestEffort
  startTime: "2026-06-01T11:39:58Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    lab/kubelet: unready
  creationTimestamp: "2026-06-01T11:39:59Z"
  generateName: web-
  generation: 1
  labels:
    app: web
    apps.kubernetes.io/pod-index: "1"
    controller-revision-hash: web-7987c9994c
    statefulset.kubernetes.io/pod-name: web-1
  name: web-1
  namespace: update
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: web
    uid: f9ba9bef-ba61-436a-9cc4-9e970f32560b
  uid: c7a3cd8e-75f8-49a1-b6e1-6ad520da6d87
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
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-lm4ks
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: web-1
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
  - name: kube-api-access-lm4ks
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
  - image: web:2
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
  podIP: 198.18.77.73
  podIPs:
  - ip: 198.18.77.73
  qosClass: BestEffort
  startTime: "2026-06-01T11:39:59Z"
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:39:44Z"
  labels:
    kubernetes.io/hostname: node-1
    kubernetes.io/os: linux
  name: node-1
  uid: 8fe141ce-45bb-4f02-9f3e-3eedf52c61e5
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
    kubernetes.io/metadata.name: update
  name: update
  uid: c6cf0980-db1d-41f3-81be-e347aacf8377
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
  namespace: update
  uid: ce7fd20d-4dea-4908-9701-1566ded366c4
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  generation: 2
  name: web
  namespace: update
  uid: f9ba9bef-ba61-436a-9cc4-9e970f32560b
spec:
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Retain
  podManagementPolicy: OrderedReady
  replicas: 2
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: web
  serviceName: ""
  template:
    metadata:
      annotations:
        lab/kubelet: unready
      labels:
        app: web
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
  updateStrategy:
    rollingUpdate:
      partition: 0
    type: RollingUpdate
status:
  availableReplicas: 1
  collisionCount: 0
  currentReplicas: 1
  currentRevision: web-58b5c68954
  observedGeneration: 2
  readyReplicas: 1
  replicas: 2
  updateRevision: web-7987c9994c
  updatedReplicas: 1
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      metadata:
        annotations:
          lab/kubelet: ""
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
kind: ControllerRevision
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  labels:
    app: web
    controller.kubernetes.io/hash: 58b5c68954
  name: web-58b5c68954
  namespace: update
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: web
    uid: f9ba9bef-ba61-436a-9cc4-9e970f32560b
  uid: 8d108617-3f1c-4155-835c-1cada6e9feeb
revision: 1
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      metadata:
        annotations:
          lab/kubelet: unready
        labels:
          app: web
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
kind: ControllerRevision
metadata:
  creationTimestamp: "2026-06-01T11:39:59Z"
  labels:
    app: web
    controller.kubernetes.io/hash: 7987c9994c
  name: web-7987c9994c
  namespace: update
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: web
    uid: f9ba9bef-ba61-436a-9cc4-9e970f32560b
  uid: ae989c72-24ad-49d9-8154-3794fab98672
revision: 2
