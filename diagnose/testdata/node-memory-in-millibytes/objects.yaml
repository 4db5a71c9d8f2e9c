# want: stuck crash-loop
# Recorded by TestRealNode/memory-in-millibytes.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:59:29Z"
  generateName: web-865b4f568f-
  generation: 1
  labels:
    app: web
    pod-template-hash: 865b4f568f
  name: web-865b4f568f-v4pfb
  namespace: memory-in-millibytes
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-865b4f568f
    uid: d6b8ffdc-b272-4b4e-a50f-757d29826879
  uid: 8f6ae193-bf83-4529-be12-c41f84109541
spec:
  containers:
  - image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    resources:
      limits:
        memory: 128m
      requests:
        memory: 128m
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
    lastTransitionTime: "2026-06-01T11:59:30Z"
    observedGeneration: 1
    status: "False"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:59:30Z"
    observedGeneration: 1
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:59:30Z"
    message: 'containers with unready status: [web]'
    observedGeneration: 1
    reason: ContainersNotReady
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:59:30Z"
    message: 'containers with unready status: [web]'
    observedGeneration: 1
    reason: ContainersNotReady
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:59:29Z"
    observedGeneration: 1
    status: "True"
    type: PodScheduled
  containerStatuses:
  - image: registry.example.com/busybox:1
    imageID: ""
    lastState: {}
    name: web
    ready: false
    restartCount: 0
    started: false
    state:
      waiting:
        reason: ContainerCreating
  hostIP: 10.0.0.15
  hostIPs:
  - ip: 10.0.0.15
  observedGeneration: 1
  phase: Pending
  qosClass: Burstable
  startTime: "2026-06-01T11:59:30Z"
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    alpha.kubernetes.io/provided-node-ip: 10.0.0.15
    volumes.kubernetes.io/controller-managed-attach-detach: "true"
  creationTimestamp: "2026-06-01T11:52:56Z"
  labels:
    beta.kubernetes.io/arch: amd64
    beta.kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: node-1
    kubernetes.io/os: linux
  name: node-1
  uid: 124d53fc-a050-47cc-970d-26ef2aa1243e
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
  - lastHeartbeatTime: "2026-06-01T11:59:02Z"
    lastTransitionTime: "2026-06-01T11:53:56Z"
    message: kubelet is posting ready status
    reason: KubeletReady
    status: "True"
    type: Ready
  - lastHeartbeatTime: "2026-06-01T11:59:02Z"
    lastTransitionTime: "2026-06-01T11:53:56Z"
    message: kubelet has sufficient memory available
    reason: KubeletHasSufficientMemory
    status: "False"
    type: MemoryPressure
  - lastHeartbeatTime: "2026-06-01T11:59:02Z"
    lastTransitionTime: "2026-06-01T11:53:56Z"
    message: kubelet has no disk pressure
    reason: KubeletHasNoDiskPressure
    status: "False"
    type: DiskPressure
  - lastHeartbeatTime: "2026-06-01T11:59:02Z"
    lastTransitionTime: "2026-06-01T11:53:56Z"
    message: kubelet has sufficient PID available
    reason: KubeletHasSufficientPID
    status: "False"
    type: PIDPressure
  daemonEndpoints:
    kubeletEndpoint:
      Port: 37169
  images:
  - names:
    - registry.example.com/busybox:1
    sizeBytes: 2130899
  nodeInfo:
    architecture: amd64
    bootID: f4c04dc5-c14f-4861-86eb-42df877097d2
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
  creationTimestamp: "2026-06-01T11:59:29Z"
  labels:
    kubernetes.io/metadata.name: memory-in-millibytes
  name: memory-in-millibytes
  uid: 1bff0a56-d599-4ba0-aa8e-f536fb30fb61
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:53:48Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:53:48Z"
message: Starting kubelet.
metadata:
  creationTimestamp: "2026-06-01T11:53:50Z"
  name: node-1.18f779f5fc71b60c
  namespace: default
  uid: 2a4f083d-ae41-428d-9c6d-900eb74c8268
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
firstTimestamp: "2026-06-01T11:53:52Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:53:52Z"
message: invalid capacity 0 on image filesystem
metadata:
  creationTimestamp: "2026-06-01T11:53:54Z"
  name: node-1.18f779f6fc69b10a
  namespace: default
  uid: 23342140-dd02-4fd5-b41b-78cd0f1cb9a9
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
firstTimestamp: "2026-06-01T11:53:55Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:53:55Z"
message: Updated Node Allocatable limit across pods
metadata:
  creationTimestamp: "2026-06-01T11:53:56Z"
  name: node-1.18f779f78f83ae82
  namespace: default
  uid: b9951006-16c9-4ecf-b5fa-857677acdd51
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
firstTimestamp: "2026-06-01T11:53:56Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:53:57Z"
message: 'Node node-1 status is now: NodeHasSufficientMemory'
metadata:
  creationTimestamp: "2026-06-01T11:53:57Z"
  name: node-1.18f779f7cdbaeb1d
  namespace: default
  uid: 8c1e54c0-dff5-46a0-82e0-5256afae2480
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
firstTimestamp: "2026-06-01T11:53:56Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:53:57Z"
message: 'Node node-1 status is now: NodeHasNoDiskPressure'
metadata:
  creationTimestamp: "2026-06-01T11:53:57Z"
  name: node-1.18f779f7d43f264a
  namespace: default
  uid: ed54a339-91e4-435b-93f9-f8b7569684d5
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
firstTimestamp: "2026-06-01T11:53:56Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:53:57Z"
message: 'Node node-1 status is now: NodeHasSufficientPID'
metadata:
  creationTimestamp: "2026-06-01T11:53:58Z"
  name: node-1.18f779f7d445c815
  namespace: default
  uid: 305dae6f-e526-4989-9326-ecbab6100eff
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
firstTimestamp: "2026-06-01T11:53:56Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:53:56Z"
message: 'Node node-1 status is now: NodeReady'
metadata:
  creationTimestamp: "2026-06-01T11:53:58Z"
  name: node-1.18f779f7d62b00b7
  namespace: default
  uid: e17031d3-461f-4d5a-9d67-490d67ffd1d9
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
firstTimestamp: "2026-06-01T11:59:56Z"
involvedObject:
  apiVersion: v1
  kind: Pod
  name: web-865b4f568f-v4pfb
  namespace: memory-in-millibytes
  resourceVersion: "1750"
  uid: 8f6ae193-bf83-4529-be12-c41f84109541
kind: Event
lastTimestamp: "2026-06-01T11:59:56Z"
message: 'Failed to create pod sandbox: rpc error: code = Unknown desc = failed to
  create containerd task: failed to create shim task: OCI runtime create failed: runc
  create failed: unable to start container process: unable to apply cgroup configuration:
  mkdir /sys/fs/cgroup/kubepods/burstable/pod8f6ae193-bf83-4529-be12-c41f84109541/9a9b0339ffb350860bf0f1a1231282d5d9770b9df1598a3bf2767735e3a892f2:
  cannot allocate memory: unknown'
metadata:
  creationTimestamp: "2026-06-01T11:59:58Z"
  name: web-865b4f568f-v4pfb.18f77a4b98beb8e0
  namespace: memory-in-millibytes
  uid: 7b438ab7-1925-43ad-87d5-8ae53574c89b
reason: FailedCreatePodSandBox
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
  creationTimestamp: "2026-06-01T11:53:51Z"
  name: node-1
  ownerReferences:
  - apiVersion: v1
    kind: Node
    name: node-1
    uid: 124d53fc-a050-47cc-970d-26ef2aa1243e
  uid: 792cfbee-89db-4b5c-89c2-eeaff88e7225
spec:
  drivers: null
---
apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:59:29Z"
  name: default
  namespace: memory-in-millibytes
  uid: 4b382af3-de7a-4be5-b293-abd41fb49eb1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:59:29Z"
  generation: 1
  name: web
  namespace: memory-in-millibytes
  uid: aa1248fd-5d70-4fe2-b935-69316fad18dd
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
      - image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        resources:
          limits:
            memory: 128m
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 2
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:59:29Z"
    lastUpdateTime: "2026-06-01T11:59:29Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-06-01T11:59:29Z"
    lastUpdateTime: "2026-06-01T11:59:29Z"
    message: ReplicaSet "web-865b4f568f" is progressing.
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
  creationTimestamp: "2026-06-01T11:59:29Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 865b4f568f
  name: web-865b4f568f
  namespace: memory-in-millibytes
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: aa1248fd-5d70-4fe2-b935-69316fad18dd
  uid: d6b8ffdc-b272-4b4e-a50f-757d29826879
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 865b4f568f
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 865b4f568f
    spec:
      containers:
      - image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        resources:
          limits:
            memory: 128m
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
