# want: stuck image-pull
# Recorded by TestRealNode/image-wrong-password.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:59:36Z"
  generateName: web-85f4946d79-
  generation: 1
  labels:
    app: web
    pod-template-hash: 85f4946d79
  name: web-85f4946d79-zxj89
  namespace: image-wrong-password
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-85f4946d79
    uid: 659a55a1-331d-415a-aff4-6e751c8f7cba
  uid: 9ee3e0ef-30ff-4abc-8f5a-c0461219d03d
spec:
  containers:
  - image: registry.example.com/private:1
    imagePullPolicy: Always
    name: web
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  imagePullSecrets:
  - name: login
  nodeName: node-1
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 2
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:59:58Z"
    observedGeneration: 1
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:59:35Z"
    observedGeneration: 1
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:59:35Z"
    message: 'containers with unready status: [web]'
    observedGeneration: 1
    reason: ContainersNotReady
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:59:35Z"
    message: 'containers with unready status: [web]'
    observedGeneration: 1
    reason: ContainersNotReady
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:59:36Z"
    observedGeneration: 1
    status: "True"
    type: PodScheduled
  containerStatuses:
  - image: registry.example.com/private:1
    imageID: ""
    lastState: {}
    name: web
    ready: false
    restartCount: 0
    started: false
    state:
      waiting:
        message: 'failed to pull and unpack image "registry.example.com/private:1":
          failed to resolve reference "registry.example.com/private:1": pulling from
          host registry.example.com failed with status code [manifests 1]: 401 Unauthorized'
        reason: ErrImagePull
  hostIP: 10.0.0.15
  hostIPs:
  - ip: 10.0.0.15
  observedGeneration: 1
  phase: Pending
  podIP: 10.0.0.47
  podIPs:
  - ip: 10.0.0.47
  qosClass: BestEffort
  startTime: "2026-06-01T11:59:35Z"
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    alpha.kubernetes.io/provided-node-ip: 10.0.0.15
    volumes.kubernetes.io/controller-managed-attach-detach: "true"
  creationTimestamp: "2026-06-01T11:58:46Z"
  labels:
    beta.kubernetes.io/arch: amd64
    beta.kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: node-1
    kubernetes.io/os: linux
  name: node-1
  uid: a8f0b558-215c-43d9-a9b8-f74b445e0639
spec: {}
status:
  addresses:
  - address: 10.0.0.15
    type: InternalIP
  - address: 127.0.0.1
    type: Hostname
  allocatable:
    cpu: "1"
    ephemeral-storage: "7575666266"
    hugepages-2Mi: "0"
    memory: 2953964Ki
    pods: "110"
  capacity:
    cpu: "1"
    ephemeral-storage: 8220124Ki
    hugepages-2Mi: "0"
    memory: 3056364Ki
    pods: "110"
  conditions:
  - lastHeartbeatTime: "2026-06-01T11:59:26Z"
    lastTransitionTime: "2026-06-01T11:58:54Z"
    message: kubelet is posting ready status
    reason: KubeletReady
    status: "True"
    type: Ready
  - lastHeartbeatTime: "2026-06-01T11:59:26Z"
    lastTransitionTime: "2026-06-01T11:58:54Z"
    message: kubelet has sufficient memory available
    reason: KubeletHasSufficientMemory
    status: "False"
    type: MemoryPressure
  - lastHeartbeatTime: "2026-06-01T11:59:26Z"
    lastTransitionTime: "2026-06-01T11:58:54Z"
    message: kubelet has no disk pressure
    reason: KubeletHasNoDiskPressure
    status: "False"
    type: DiskPressure
  - lastHeartbeatTime: "2026-06-01T11:59:26Z"
    lastTransitionTime: "2026-06-01T11:58:54Z"
    message: kubelet has sufficient PID available
    reason: KubeletHasSufficientPID
    status: "False"
    type: PIDPressure
  daemonEndpoints:
    kubeletEndpoint:
      Port: 36343
  images:
  - names:
    - registry.example.com/web@sha256:08ab37dc771f7065f170c140f3462d2f13a2dd619af506f2daabcb431a48e4f1
    - registry.example.com/busybox:1
    - registry.example.com/web:1
    sizeBytes: 2130899
  nodeInfo:
    architecture: amd64
    bootID: e561e953-1911-4c93-b144-ffbe79e709ce
    containerRuntimeVersion: containerd://1.6.20
    kernelVersion: 6.1.0-61-cloud-amd64
    kubeProxyVersion: ""
    kubeletVersion: v1.34.3
    machineID: "00000000000000000000000000000001"
    operatingSystem: linux
    osImage: Unknown
    systemUUID: "00000000000000000000000000000001"
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:59:36Z"
  labels:
    kubernetes.io/metadata.name: image-wrong-password
  name: image-wrong-password
  uid: 22e8884e-153c-447f-bb73-e78325663f17
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:58:53Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:58:53Z"
message: Starting kubelet.
metadata:
  creationTimestamp: "2026-06-01T11:58:55Z"
  name: node-1.18f7776faf7eb71e
  namespace: default
  uid: 17aa5682-3304-465c-8e20-c626159f6365
reason: Starting
reportingComponent: kubelet
reportingInstance: node-1
source:
  component: kubelet
  host: node-1
type: Normal
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:58:54Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:58:54Z"
message: invalid capacity 0 on image filesystem
metadata:
  creationTimestamp: "2026-06-01T11:58:55Z"
  name: node-1.18f7776fc9b2d1ba
  namespace: default
  uid: 537351ca-9e57-47b7-957c-1343531775dc
reason: InvalidDiskCapacity
reportingComponent: kubelet
reportingInstance: node-1
source:
  component: kubelet
  host: node-1
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:58:54Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:58:54Z"
message: Updated Node Allocatable limit across pods
metadata:
  creationTimestamp: "2026-06-01T11:58:55Z"
  name: node-1.18f7776fd1ea7fe9
  namespace: default
  uid: ad7be02a-6e02-400e-95ef-45acf06301f8
reason: NodeAllocatableEnforced
reportingComponent: kubelet
reportingInstance: node-1
source:
  component: kubelet
  host: node-1
type: Normal
---
apiVersion: v1
count: 2
eventTime: null
firstTimestamp: "2026-06-01T11:58:54Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:58:54Z"
message: 'Node node-1 status is now: NodeHasSufficientMemory'
metadata:
  creationTimestamp: "2026-06-01T11:58:55Z"
  name: node-1.18f7776fd759fd3b
  namespace: default
  uid: 1c7e5612-ad76-41a5-b87b-ac8c5311ea41
reason: NodeHasSufficientMemory
reportingComponent: kubelet
reportingInstance: node-1
source:
  component: kubelet
  host: node-1
type: Normal
---
apiVersion: v1
count: 2
eventTime: null
firstTimestamp: "2026-06-01T11:58:54Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:58:54Z"
message: 'Node node-1 status is now: NodeHasNoDiskPressure'
metadata:
  creationTimestamp: "2026-06-01T11:58:55Z"
  name: node-1.18f7776fd762fd97
  namespace: default
  uid: 29b788ec-e2d4-4c92-9b39-02097239f178
reason: NodeHasNoDiskPressure
reportingComponent: kubelet
reportingInstance: node-1
source:
  component: kubelet
  host: node-1
type: Normal
---
apiVersion: v1
count: 2
eventTime: null
firstTimestamp: "2026-06-01T11:58:54Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:58:54Z"
message: 'Node node-1 status is now: NodeHasSufficientPID'
metadata:
  creationTimestamp: "2026-06-01T11:58:55Z"
  name: node-1.18f7776fd768f4ca
  namespace: default
  uid: b5c64163-0efa-478a-8daa-632543837b15
reason: NodeHasSufficientPID
reportingComponent: kubelet
reportingInstance: node-1
source:
  component: kubelet
  host: node-1
type: Normal
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:58:54Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:58:54Z"
message: 'Node node-1 status is now: NodeReady'
metadata:
  creationTimestamp: "2026-06-01T11:58:55Z"
  name: node-1.18f7776fd9f2b2d6
  namespace: default
  uid: b86709f2-c01a-48a8-9c29-f806543f3d2e
reason: NodeReady
reportingComponent: kubelet
reportingInstance: node-1
source:
  component: kubelet
  host: node-1
type: Normal
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:59:57Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{web}
  kind: Pod
  name: web-85f4946d79-zxj89
  namespace: image-wrong-password
  resourceVersion: "722"
  uid: 9ee3e0ef-30ff-4abc-8f5a-c0461219d03d
kind: Event
lastTimestamp: "2026-06-01T11:59:57Z"
message: Pulling image "registry.example.com/private:1"
metadata:
  creationTimestamp: "2026-06-01T11:59:59Z"
  name: web-85f4946d79-zxj89.18f7777e9d71256c
  namespace: image-wrong-password
  uid: 68392b09-0e85-4c8b-8df1-8e693ad1701f
reason: Pulling
reportingComponent: kubelet
reportingInstance: node-1
source:
  component: kubelet
  host: node-1
type: Normal
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:59:58Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{web}
  kind: Pod
  name: web-85f4946d79-zxj89
  namespace: image-wrong-password
  resourceVersion: "722"
  uid: 9ee3e0ef-30ff-4abc-8f5a-c0461219d03d
kind: Event
lastTimestamp: "2026-06-01T11:59:58Z"
message: 'Failed to pull image "registry.example.com/private:1": failed to pull and
  unpack image "registry.example.com/private:1": failed to resolve reference "registry.example.com/private:1":
  pulling from host registry.example.com failed with status code [manifests 1]: 401
  Unauthorized'
metadata:
  creationTimestamp: "2026-06-01T11:59:59Z"
  name: web-85f4946d79-zxj89.18f7777eb2b06516
  namespace: image-wrong-password
  uid: f47708ac-c626-4e85-b17a-02f8b66a12b8
reason: Failed
reportingComponent: kubelet
reportingInstance: node-1
source:
  component: kubelet
  host: node-1
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:59:58Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{web}
  kind: Pod
  name: web-85f4946d79-zxj89
  namespace: image-wrong-password
  resourceVersion: "722"
  uid: 9ee3e0ef-30ff-4abc-8f5a-c0461219d03d
kind: Event
lastTimestamp: "2026-06-01T11:59:58Z"
message: 'Error: ErrImagePull'
metadata:
  creationTimestamp: "2026-06-01T11:59:59Z"
  name: web-85f4946d79-zxj89.18f7777eb2b78c41
  namespace: image-wrong-password
  uid: e138f7de-812e-41f2-9c5c-816226b52b88
reason: Failed
reportingComponent: kubelet
reportingInstance: node-1
source:
  component: kubelet
  host: node-1
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:59:58Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{web}
  kind: Pod
  name: web-85f4946d79-zxj89
  namespace: image-wrong-password
  resourceVersion: "722"
  uid: 9ee3e0ef-30ff-4abc-8f5a-c0461219d03d
kind: Event
lastTimestamp: "2026-06-01T11:59:58Z"
message: Back-off pulling image "registry.example.com/private:1"
metadata:
  creationTimestamp: "2026-06-01T12:00:00Z"
  name: web-85f4946d79-zxj89.18f7777edb2cdb05
  namespace: image-wrong-password
  uid: acb6afaf-c442-4f52-aa84-c0948c600c18
reason: BackOff
reportingComponent: kubelet
reportingInstance: node-1
source:
  component: kubelet
  host: node-1
type: Normal
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:59:58Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{web}
  kind: Pod
  name: web-85f4946d79-zxj89
  namespace: image-wrong-password
  resourceVersion: "722"
  uid: 9ee3e0ef-30ff-4abc-8f5a-c0461219d03d
kind: Event
lastTimestamp: "2026-06-01T11:59:58Z"
message: 'Error: ImagePullBackOff'
metadata:
  creationTimestamp: "2026-06-01T12:00:00Z"
  name: web-85f4946d79-zxj89.18f7777edb2e95c3
  namespace: image-wrong-password
  uid: c5f7de9f-111b-4f36-9474-642ca1d2935a
reason: Failed
reportingComponent: kubelet
reportingInstance: node-1
source:
  component: kubelet
  host: node-1
type: Warning
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  annotations:
    storage.alpha.kubernetes.io/migrated-plugins: kubernetes.io/aws-ebs,kubernetes.io/azure-disk,kubernetes.io/azure-file,kubernetes.io/cinder,kubernetes.io/gce-pd,kubernetes.io/portworx-volume,kubernetes.io/vsphere-volume
  creationTimestamp: "2026-06-01T11:58:55Z"
  name: node-1
  ownerReferences:
  - apiVersion: v1
    kind: Node
    name: node-1
    uid: a8f0b558-215c-43d9-a9b8-f74b445e0639
  uid: eb50ab2c-63d5-49bd-b495-7ccd23492b04
spec:
  drivers: null
---
apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:59:36Z"
  name: default
  namespace: image-wrong-password
  uid: 036b1043-9384-4195-a943-17b23c0de911
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:59:36Z"
  generation: 1
  name: web
  namespace: image-wrong-password
  uid: 6bc977f4-863a-4fab-91f5-59b27e53f6ec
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
      - image: registry.example.com/private:1
        imagePullPolicy: Always
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      imagePullSecrets:
      - name: login
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 2
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:59:36Z"
    lastUpdateTime: "2026-06-01T11:59:36Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-06-01T11:59:36Z"
    lastUpdateTime: "2026-06-01T11:59:36Z"
    message: ReplicaSet "web-85f4946d79" is progressing.
    reason: ReplicaSetUpdated
    status: "True"
    type: Progressing
  observedGeneration: 1
  replicas: 1
  unavailableReplicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:59:36Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 85f4946d79
  name: web-85f4946d79
  namespace: image-wrong-password
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 6bc977f4-863a-4fab-91f5-59b27e53f6ec
  uid: 659a55a1-331d-415a-aff4-6e751c8f7cba
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 85f4946d79
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 85f4946d79
    spec:
      containers:
      - image: registry.example.com/private:1
        imagePullPolicy: Always
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      imagePullSecrets:
      - name: login
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 2
status:
  fullyLabeledReplicas: 1
  observedGeneration: 1
  replicas: 1
