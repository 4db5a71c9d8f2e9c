# want: stuck crash-loop
# Recorded by TestRealNode/exit-1.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:58:21Z"
  generateName: web-7fb54bf66-
  generation: 1
  labels:
    app: web
    pod-template-hash: 7fb54bf66
  name: web-7fb54bf66-g4r4x
  namespace: exit-1
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-7fb54bf66
    uid: 807918ba-d4fe-48af-a30d-d3cf65b189dc
  uid: cf0d3c47-1549-45b8-a1eb-3c1510917985
spec:
  containers:
  - command:
    - sh
    - -c
    - echo no database; exit 1
    image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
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
    lastTransitionTime: "2026-06-01T11:58:55Z"
    observedGeneration: 1
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:58:20Z"
    observedGeneration: 1
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:59:43Z"
    message: 'containers with unready status: [web]'
    observedGeneration: 1
    reason: ContainersNotReady
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:59:43Z"
    message: 'containers with unready status: [web]'
    observedGeneration: 1
    reason: ContainersNotReady
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:58:21Z"
    observedGeneration: 1
    status: "True"
    type: PodScheduled
  containerStatuses:
  - containerID: containerd://7b6584faa0234e605a873523a287185273f5e16694e9276532caa47fdd6845b3
    image: registry.example.com/busybox:1
    imageID: registry.example.com/private@sha256:08ab37dc771f7065f170c140f3462d2f13a2dd619af506f2daabcb431a48e4f1
    lastState:
      terminated:
        containerID: containerd://7b6584faa0234e605a873523a287185273f5e16694e9276532caa47fdd6845b3
        exitCode: 1
        finishedAt: "2026-06-01T11:59:41Z"
        reason: Error
        startedAt: "2026-06-01T11:59:41Z"
    name: web
    ready: false
    resources: {}
    restartCount: 2
    started: false
    state:
      waiting:
        message: back-off 20s restarting failed container=web pod=web-7fb54bf66-g4r4x_exit-1(cf0d3c47-1549-45b8-a1eb-3c1510917985)
        reason: CrashLoopBackOff
  hostIP: 10.0.0.15
  hostIPs:
  - ip: 10.0.0.15
  observedGeneration: 1
  phase: Running
  podIP: 10.0.0.35
  podIPs:
  - ip: 10.0.0.35
  qosClass: BestEffort
  startTime: "2026-06-01T11:58:20Z"
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    alpha.kubernetes.io/provided-node-ip: 10.0.0.15
    volumes.kubernetes.io/controller-managed-attach-detach: "true"
  creationTimestamp: "2026-06-01T11:58:11Z"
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
  - lastHeartbeatTime: "2026-06-01T11:59:53Z"
    lastTransitionTime: "2026-06-01T11:58:19Z"
    message: kubelet is posting ready status
    reason: KubeletReady
    status: "True"
    type: Ready
  - lastHeartbeatTime: "2026-06-01T11:59:53Z"
    lastTransitionTime: "2026-06-01T11:58:19Z"
    message: kubelet has sufficient memory available
    reason: KubeletHasSufficientMemory
    status: "False"
    type: MemoryPressure
  - lastHeartbeatTime: "2026-06-01T11:59:53Z"
    lastTransitionTime: "2026-06-01T11:58:19Z"
    message: kubelet has no disk pressure
    reason: KubeletHasNoDiskPressure
    status: "False"
    type: DiskPressure
  - lastHeartbeatTime: "2026-06-01T11:59:53Z"
    lastTransitionTime: "2026-06-01T11:58:19Z"
    message: kubelet has sufficient PID available
    reason: KubeletHasSufficientPID
    status: "False"
    type: PIDPressure
  daemonEndpoints:
    kubeletEndpoint:
      Port: 36343
  images:
  - names:
    - registry.example.com/private@sha256:08ab37dc771f7065f170c140f3462d2f13a2dd619af506f2daabcb431a48e4f1
    - registry.example.com/web@sha256:08ab37dc771f7065f170c140f3462d2f13a2dd619af506f2daabcb431a48e4f1
    - registry.example.com/busybox:1
    - registry.example.com/private:1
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
  creationTimestamp: "2026-06-01T11:58:21Z"
  labels:
    kubernetes.io/metadata.name: exit-1
  name: exit-1
  uid: 0459de30-337b-40e9-abdb-69dc716e3e68
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:58:18Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:58:18Z"
message: Starting kubelet.
metadata:
  creationTimestamp: "2026-06-01T11:58:20Z"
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
firstTimestamp: "2026-06-01T11:58:19Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:58:19Z"
message: invalid capacity 0 on image filesystem
metadata:
  creationTimestamp: "2026-06-01T11:58:20Z"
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
firstTimestamp: "2026-06-01T11:58:19Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:58:19Z"
message: Updated Node Allocatable limit across pods
metadata:
  creationTimestamp: "2026-06-01T11:58:20Z"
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
firstTimestamp: "2026-06-01T11:58:19Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:58:19Z"
message: 'Node node-1 status is now: NodeHasSufficientMemory'
metadata:
  creationTimestamp: "2026-06-01T11:58:20Z"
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
firstTimestamp: "2026-06-01T11:58:19Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:58:19Z"
message: 'Node node-1 status is now: NodeHasNoDiskPressure'
metadata:
  creationTimestamp: "2026-06-01T11:58:20Z"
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
firstTimestamp: "2026-06-01T11:58:19Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:58:19Z"
message: 'Node node-1 status is now: NodeHasSufficientPID'
metadata:
  creationTimestamp: "2026-06-01T11:58:20Z"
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
firstTimestamp: "2026-06-01T11:58:19Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:58:19Z"
message: 'Node node-1 status is now: NodeReady'
metadata:
  creationTimestamp: "2026-06-01T11:58:20Z"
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
count: 4
eventTime: null
firstTimestamp: "2026-06-01T11:59:18Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{web}
  kind: Pod
  name: web-7fb54bf66-g4r4x
  namespace: exit-1
  resourceVersion: "278"
  uid: cf0d3c47-1549-45b8-a1eb-3c1510917985
kind: Event
lastTimestamp: "2026-06-01T11:59:57Z"
message: Back-off restarting failed container web in pod web-7fb54bf66-g4r4x_exit-1(cf0d3c47-1549-45b8-a1eb-3c1510917985)
metadata:
  creationTimestamp: "2026-06-01T11:59:19Z"
  name: web-7fb54bf66-g4r4x.18f7777d9cae3d4d
  namespace: exit-1
  uid: 2db2318c-ef3f-4865-a982-9acb91cf58c9
reason: BackOff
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
  creationTimestamp: "2026-06-01T11:58:20Z"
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
  creationTimestamp: "2026-06-01T11:58:21Z"
  name: default
  namespace: exit-1
  uid: 07489d26-b7fb-46fa-ba51-c87140025f6e
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:58:21Z"
  generation: 1
  name: web
  namespace: exit-1
  uid: 1d5b97cc-a8e6-4a42-aaeb-2e08d3f2ff0c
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
      - command:
        - sh
        - -c
        - echo no database; exit 1
        image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 2
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:58:21Z"
    lastUpdateTime: "2026-06-01T11:58:56Z"
    message: ReplicaSet "web-7fb54bf66" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  - lastTransitionTime: "2026-06-01T11:59:44Z"
    lastUpdateTime: "2026-06-01T11:59:44Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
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
  creationTimestamp: "2026-06-01T11:58:21Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 7fb54bf66
  name: web-7fb54bf66
  namespace: exit-1
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 1d5b97cc-a8e6-4a42-aaeb-2e08d3f2ff0c
  uid: 807918ba-d4fe-48af-a30d-d3cf65b189dc
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 7fb54bf66
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 7fb54bf66
    spec:
      containers:
      - command:
        - sh
        - -c
        - echo no database; exit 1
        image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 2
status:
  fullyLabeledReplicas: 1
  observedGeneration: 1
  replicas: 1
