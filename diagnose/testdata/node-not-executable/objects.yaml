# want: stuck crash-loop
# Recorded by TestRealNode/not-executable.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:54:47Z"
  generateName: web-757859fcd7-
  generation: 1
  labels:
    app: web
    pod-template-hash: 757859fcd7
  name: web-757859fcd7-q7k7x
  namespace: not-executable
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-757859fcd7
    uid: dda5382b-5477-4158-a998-7b1e28c0f94d
  uid: 351a3774-c2b1-428f-9efe-bb9eb2b2fe0a
spec:
  containers:
  - command:
    - /etc/hosts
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
    lastTransitionTime: "2026-06-01T11:58:08Z"
    observedGeneration: 1
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:54:48Z"
    observedGeneration: 1
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:54:48Z"
    message: 'containers with unready status: [web]'
    observedGeneration: 1
    reason: ContainersNotReady
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:54:48Z"
    message: 'containers with unready status: [web]'
    observedGeneration: 1
    reason: ContainersNotReady
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:54:47Z"
    observedGeneration: 1
    status: "True"
    type: PodScheduled
  containerStatuses:
  - containerID: containerd://3d140e7d8802e4a4302a423f8fd8efed20955e38afd36c89fb3e70b00040046f
    image: registry.example.com/busybox:1
    imageID: registry.example.com/private@sha256:08ab37dc771f7065f170c140f3462d2f13a2dd619af506f2daabcb431a48e4f1
    lastState:
      terminated:
        containerID: containerd://3d140e7d8802e4a4302a423f8fd8efed20955e38afd36c89fb3e70b00040046f
        exitCode: 128
        finishedAt: "2026-06-01T11:59:21Z"
        message: 'failed to create containerd task: failed to create shim task: OCI
          runtime create failed: runc create failed: unable to start container process:
          exec: "/etc/hosts": permission denied: unknown'
        reason: StartError
        startedAt: "1969-05-29T06:52:11Z"
    name: web
    ready: false
    resources: {}
    restartCount: 2
    started: false
    state:
      waiting:
        message: back-off 20s restarting failed container=web pod=web-757859fcd7-q7k7x_not-executable(351a3774-c2b1-428f-9efe-bb9eb2b2fe0a)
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
  startTime: "2026-06-01T11:54:48Z"
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    alpha.kubernetes.io/provided-node-ip: 10.0.0.15
    volumes.kubernetes.io/controller-managed-attach-detach: "true"
  creationTimestamp: "2026-06-01T11:54:10Z"
  labels:
    beta.kubernetes.io/arch: amd64
    beta.kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: node-1
    kubernetes.io/os: linux
  name: node-1
  uid: 4f563400-fe36-47c2-af64-2790cc05dfae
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
    memory: 2953968Ki
    pods: "110"
  capacity:
    cpu: "1"
    ephemeral-storage: 8220124Ki
    hugepages-2Mi: "0"
    memory: 3056368Ki
    pods: "110"
  conditions:
  - lastHeartbeatTime: "2026-06-01T11:57:57Z"
    lastTransitionTime: "2026-06-01T11:54:45Z"
    message: kubelet is posting ready status
    reason: KubeletReady
    status: "True"
    type: Ready
  - lastHeartbeatTime: "2026-06-01T11:57:57Z"
    lastTransitionTime: "2026-06-01T11:54:45Z"
    message: kubelet has sufficient memory available
    reason: KubeletHasSufficientMemory
    status: "False"
    type: MemoryPressure
  - lastHeartbeatTime: "2026-06-01T11:57:57Z"
    lastTransitionTime: "2026-06-01T11:54:45Z"
    message: kubelet has no disk pressure
    reason: KubeletHasNoDiskPressure
    status: "False"
    type: DiskPressure
  - lastHeartbeatTime: "2026-06-01T11:57:57Z"
    lastTransitionTime: "2026-06-01T11:54:45Z"
    message: kubelet has sufficient PID available
    reason: KubeletHasSufficientPID
    status: "False"
    type: PIDPressure
  daemonEndpoints:
    kubeletEndpoint:
      Port: 37479
  images:
  - names:
    - registry.example.com/private@sha256:08ab37dc771f7065f170c140f3462d2f13a2dd619af506f2daabcb431a48e4f1
    - registry.example.com/busybox:1
    - registry.example.com/private:1
    sizeBytes: 2130899
  nodeInfo:
    architecture: amd64
    bootID: fb238db3-f65e-4936-96d5-8a753afb6ab2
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
  creationTimestamp: "2026-06-01T11:54:47Z"
  labels:
    kubernetes.io/metadata.name: not-executable
  name: not-executable
  uid: 54f8f20f-65f2-4379-812d-9c4dbd0a7cee
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:54:41Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:54:41Z"
message: Starting kubelet.
metadata:
  creationTimestamp: "2026-06-01T11:54:42Z"
  name: node-1.18f77864d7f1c359
  namespace: default
  uid: 425a79cd-63d8-46ff-9a46-31f8644cdeeb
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
firstTimestamp: "2026-06-01T11:54:43Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:54:43Z"
message: invalid capacity 0 on image filesystem
metadata:
  creationTimestamp: "2026-06-01T11:54:43Z"
  name: node-1.18f778653597b6d1
  namespace: default
  uid: 157b62b6-0965-408e-a0c0-863b82f0d983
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
firstTimestamp: "2026-06-01T11:54:45Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:54:45Z"
message: Updated Node Allocatable limit across pods
metadata:
  creationTimestamp: "2026-06-01T11:54:45Z"
  name: node-1.18f77865a3613ed6
  namespace: default
  uid: 7ecbd2ae-70aa-47ce-b6f0-825b663d28f4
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
firstTimestamp: "2026-06-01T11:54:45Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:54:45Z"
message: 'Node node-1 status is now: NodeHasSufficientMemory'
metadata:
  creationTimestamp: "2026-06-01T11:54:46Z"
  name: node-1.18f77865b9de2c86
  namespace: default
  uid: d9e9ed13-050a-46f1-b365-b45bc401920f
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
firstTimestamp: "2026-06-01T11:54:45Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:54:45Z"
message: 'Node node-1 status is now: NodeHasNoDiskPressure'
metadata:
  creationTimestamp: "2026-06-01T11:54:46Z"
  name: node-1.18f77865ba186b3d
  namespace: default
  uid: c8a89e31-4fa2-4b54-8f43-42b5751a3488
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
firstTimestamp: "2026-06-01T11:54:45Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:54:45Z"
message: 'Node node-1 status is now: NodeHasSufficientPID'
metadata:
  creationTimestamp: "2026-06-01T11:54:46Z"
  name: node-1.18f77865ba43e8c2
  namespace: default
  uid: 486d7462-ec8f-47f0-be4a-1abcdbe9fd31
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
firstTimestamp: "2026-06-01T11:54:45Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:54:45Z"
message: 'Node node-1 status is now: NodeReady'
metadata:
  creationTimestamp: "2026-06-01T11:54:46Z"
  name: node-1.18f77865ba51de86
  namespace: default
  uid: 534cc812-e8e5-475e-b8fa-10e39891c870
reason: NodeReady
reportingComponent: kubelet
reportingInstance: node-1
source:
  component: kubelet
  host: node-1
type: Normal
---
apiVersion: v1
count: 3
eventTime: null
firstTimestamp: "2026-06-01T11:58:03Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{web}
  kind: Pod
  name: web-757859fcd7-q7k7x
  namespace: not-executable
  resourceVersion: "275"
  uid: 351a3774-c2b1-428f-9efe-bb9eb2b2fe0a
kind: Event
lastTimestamp: "2026-06-01T11:59:23Z"
message: 'Error: failed to create containerd task: failed to create shim task: OCI
  runtime create failed: runc create failed: unable to start container process: exec:
  "/etc/hosts": permission denied: unknown'
metadata:
  creationTimestamp: "2026-06-01T11:58:04Z"
  name: web-757859fcd7-q7k7x.18f77893d07a0208
  namespace: not-executable
  uid: 00cb6736-cf82-4ed8-b15e-8adfe95bff07
reason: Failed
reportingComponent: kubelet
reportingInstance: node-1
source:
  component: kubelet
  host: node-1
type: Warning
---
apiVersion: v1
count: 2
eventTime: null
firstTimestamp: "2026-06-01T11:59:33Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{web}
  kind: Pod
  name: web-757859fcd7-q7k7x
  namespace: not-executable
  resourceVersion: "275"
  uid: 351a3774-c2b1-428f-9efe-bb9eb2b2fe0a
kind: Event
lastTimestamp: "2026-06-01T11:59:39Z"
message: Back-off restarting failed container web in pod web-757859fcd7-q7k7x_not-executable(351a3774-c2b1-428f-9efe-bb9eb2b2fe0a)
metadata:
  creationTimestamp: "2026-06-01T11:59:34Z"
  name: web-757859fcd7-q7k7x.18f778a8e33a4d9e
  namespace: not-executable
  uid: caba74d2-abd1-4cf9-897a-2bbc710f36ec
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
  creationTimestamp: "2026-06-01T11:54:43Z"
  name: node-1
  ownerReferences:
  - apiVersion: v1
    kind: Node
    name: node-1
    uid: 4f563400-fe36-47c2-af64-2790cc05dfae
  uid: 48dcdbba-3b0f-47ae-aec6-9804897a4de3
spec:
  drivers: null
---
apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:54:47Z"
  name: default
  namespace: not-executable
  uid: 2761603f-7855-4601-9e43-db42760f2818
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:54:47Z"
  generation: 1
  name: web
  namespace: not-executable
  uid: e15b158f-ab44-442a-8a34-4d7be355288c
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
        - /etc/hosts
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
  - lastTransitionTime: "2026-06-01T11:54:47Z"
    lastUpdateTime: "2026-06-01T11:54:47Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-06-01T11:54:47Z"
    lastUpdateTime: "2026-06-01T11:54:48Z"
    message: ReplicaSet "web-757859fcd7" is progressing.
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
  creationTimestamp: "2026-06-01T11:54:47Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 757859fcd7
  name: web-757859fcd7
  namespace: not-executable
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: e15b158f-ab44-442a-8a34-4d7be355288c
  uid: dda5382b-5477-4158-a998-7b1e28c0f94d
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 757859fcd7
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 757859fcd7
    spec:
      containers:
      - command:
        - /etc/hosts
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
