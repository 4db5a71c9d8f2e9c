# want: stuck kubelet-rejected
# Recorded by TestRealNode/evicted-for-storage.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:58:53Z"
  generateName: web-d8479c4f6-
  generation: 1
  labels:
    app: web
    pod-template-hash: d8479c4f6
  name: web-d8479c4f6-fknhq
  namespace: evicted-for-storage
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-d8479c4f6
    uid: b3f4f3a9-0384-404c-b440-bd50ed50b5d6
  uid: 57169329-e381-43a3-8295-b587dde8c278
spec:
  containers:
  - command:
    - sh
    - -c
    - dd if=/dev/zero of=/tmp/cache bs=1M count=4; sleep 86400
    image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    resources:
      limits:
        ephemeral-storage: 1Mi
      requests:
        ephemeral-storage: 1Mi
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
    lastTransitionTime: "2026-06-01T11:59:38Z"
    observedGeneration: 1
    status: "False"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:58:52Z"
    observedGeneration: 1
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:59:38Z"
    observedGeneration: 1
    reason: PodFailed
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:59:38Z"
    observedGeneration: 1
    reason: PodFailed
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:58:53Z"
    observedGeneration: 1
    status: "True"
    type: PodScheduled
  containerStatuses:
  - image: registry.example.com/busybox:1
    imageID: ""
    lastState:
      terminated:
        exitCode: 137
        finishedAt: null
        message: The container could not be located when the pod was deleted.  The
          container used to be Running
        reason: ContainerStatusUnknown
        startedAt: null
    name: web
    ready: false
    restartCount: 1
    started: false
    state:
      terminated:
        exitCode: 137
        finishedAt: null
        message: The container could not be located when the pod was terminated
        reason: ContainerStatusUnknown
        startedAt: null
  hostIP: 10.0.0.15
  hostIPs:
  - ip: 10.0.0.15
  message: 'Pod ephemeral local storage usage exceeds the total limit of containers
    1Mi. '
  observedGeneration: 1
  phase: Failed
  podIP: 10.0.0.50
  podIPs:
  - ip: 10.0.0.50
  qosClass: BestEffort
  reason: Evicted
  startTime: "2026-06-01T11:58:52Z"
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:59:39Z"
  generateName: web-d8479c4f6-
  generation: 1
  labels:
    app: web
    pod-template-hash: d8479c4f6
  name: web-d8479c4f6-g97pt
  namespace: evicted-for-storage
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-d8479c4f6
    uid: b3f4f3a9-0384-404c-b440-bd50ed50b5d6
  uid: 5d08b3d8-82af-41d6-b5a8-3da7351a733e
spec:
  containers:
  - command:
    - sh
    - -c
    - dd if=/dev/zero of=/tmp/cache bs=1M count=4; sleep 86400
    image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    resources:
      limits:
        ephemeral-storage: 1Mi
      requests:
        ephemeral-storage: 1Mi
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
    lastTransitionTime: "2026-06-01T11:59:58Z"
    observedGeneration: 1
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:59:38Z"
    observedGeneration: 1
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:59:58Z"
    observedGeneration: 1
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:59:58Z"
    observedGeneration: 1
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:59:39Z"
    observedGeneration: 1
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      ephemeral-storage: 1Mi
    containerID: containerd://fdc345805ed8b3cd3dc6a58c19f8ead15db20632f1faa2f59828e3ad7d84bc3c
    image: registry.example.com/busybox:1
    imageID: sha256:2a306231c3722d90689346a182dab09a6d9641a56bcbe471bd2d4c8659645326
    lastState: {}
    name: web
    ready: true
    resources:
      limits:
        ephemeral-storage: 1Mi
      requests:
        ephemeral-storage: 1Mi
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2026-06-01T11:59:57Z"
  hostIP: 10.0.0.15
  hostIPs:
  - ip: 10.0.0.15
  observedGeneration: 1
  phase: Running
  podIP: 10.0.0.52
  podIPs:
  - ip: 10.0.0.52
  qosClass: BestEffort
  startTime: "2026-06-01T11:59:38Z"
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:55:15Z"
  generateName: web-d8479c4f6-
  generation: 1
  labels:
    app: web
    pod-template-hash: d8479c4f6
  name: web-d8479c4f6-k4knc
  namespace: evicted-for-storage
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-d8479c4f6
    uid: b3f4f3a9-0384-404c-b440-bd50ed50b5d6
  uid: a53e12fd-f004-4c3b-a9c9-d097eacde36b
spec:
  containers:
  - command:
    - sh
    - -c
    - dd if=/dev/zero of=/tmp/cache bs=1M count=4; sleep 86400
    image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    resources:
      limits:
        ephemeral-storage: 1Mi
      requests:
        ephemeral-storage: 1Mi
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
    lastTransitionTime: "2026-06-01T11:56:50Z"
    observedGeneration: 1
    status: "False"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:55:41Z"
    observedGeneration: 1
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:56:50Z"
    observedGeneration: 1
    reason: PodFailed
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:56:50Z"
    observedGeneration: 1
    reason: PodFailed
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:55:15Z"
    observedGeneration: 1
    status: "True"
    type: PodScheduled
  containerStatuses:
  - image: registry.example.com/busybox:1
    imageID: ""
    lastState:
      terminated:
        exitCode: 137
        finishedAt: null
        message: The container could not be located when the pod was deleted.  The
          container used to be Running
        reason: ContainerStatusUnknown
        startedAt: null
    name: web
    ready: false
    restartCount: 1
    started: false
    state:
      terminated:
        exitCode: 137
        finishedAt: null
        message: The container could not be located when the pod was terminated
        reason: ContainerStatusUnknown
        startedAt: null
  hostIP: 10.0.0.15
  hostIPs:
  - ip: 10.0.0.15
  message: 'Pod ephemeral local storage usage exceeds the total limit of containers
    1Mi. '
  observedGeneration: 1
  phase: Failed
  podIP: 10.0.0.38
  podIPs:
  - ip: 10.0.0.38
  qosClass: BestEffort
  reason: Evicted
  startTime: "2026-06-01T11:55:41Z"
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:56:51Z"
  generateName: web-d8479c4f6-
  generation: 1
  labels:
    app: web
    pod-template-hash: d8479c4f6
  name: web-d8479c4f6-nfrxd
  namespace: evicted-for-storage
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-d8479c4f6
    uid: b3f4f3a9-0384-404c-b440-bd50ed50b5d6
  uid: 5174e721-40c0-4391-b282-e7404278a929
spec:
  containers:
  - command:
    - sh
    - -c
    - dd if=/dev/zero of=/tmp/cache bs=1M count=4; sleep 86400
    image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    resources:
      limits:
        ephemeral-storage: 1Mi
      requests:
        ephemeral-storage: 1Mi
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
    lastTransitionTime: "2026-06-01T11:58:52Z"
    observedGeneration: 1
    status: "False"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:56:52Z"
    observedGeneration: 1
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:58:52Z"
    observedGeneration: 1
    reason: PodFailed
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:58:52Z"
    observedGeneration: 1
    reason: PodFailed
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:56:51Z"
    observedGeneration: 1
    status: "True"
    type: PodScheduled
  containerStatuses:
  - image: registry.example.com/busybox:1
    imageID: ""
    lastState:
      terminated:
        exitCode: 137
        finishedAt: null
        message: The container could not be located when the pod was deleted.  The
          container used to be Running
        reason: ContainerStatusUnknown
        startedAt: null
    name: web
    ready: false
    restartCount: 1
    started: false
    state:
      terminated:
        exitCode: 137
        finishedAt: null
        message: The container could not be located when the pod was terminated
        reason: ContainerStatusUnknown
        startedAt: null
  hostIP: 10.0.0.15
  hostIPs:
  - ip: 10.0.0.15
  message: 'Pod ephemeral local storage usage exceeds the total limit of containers
    1Mi. '
  observedGeneration: 1
  phase: Failed
  podIP: 10.0.0.44
  podIPs:
  - ip: 10.0.0.44
  qosClass: BestEffort
  reason: Evicted
  startTime: "2026-06-01T11:56:52Z"
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    alpha.kubernetes.io/provided-node-ip: 10.0.0.15
    volumes.kubernetes.io/controller-managed-attach-detach: "true"
  creationTimestamp: "2026-06-01T11:50:55Z"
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
  - lastHeartbeatTime: "2026-06-01T11:58:01Z"
    lastTransitionTime: "2026-06-01T11:51:55Z"
    message: kubelet is posting ready status
    reason: KubeletReady
    status: "True"
    type: Ready
  - lastHeartbeatTime: "2026-06-01T11:58:01Z"
    lastTransitionTime: "2026-06-01T11:51:55Z"
    message: kubelet has sufficient memory available
    reason: KubeletHasSufficientMemory
    status: "False"
    type: MemoryPressure
  - lastHeartbeatTime: "2026-06-01T11:58:01Z"
    lastTransitionTime: "2026-06-01T11:51:55Z"
    message: kubelet has no disk pressure
    reason: KubeletHasNoDiskPressure
    status: "False"
    type: DiskPressure
  - lastHeartbeatTime: "2026-06-01T11:58:01Z"
    lastTransitionTime: "2026-06-01T11:51:55Z"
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
  - names:
    - registry.example.com/arm-manifest@sha256:6af7e0067aaf384890dab6f933f7acc0eb362014033082ee964aad16b134ecc3
    - registry.example.com/arm-manifest:1
    sizeBytes: 2130595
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
  creationTimestamp: "2026-06-01T11:55:15Z"
  labels:
    kubernetes.io/metadata.name: evicted-for-storage
  name: evicted-for-storage
  uid: 263cb51f-42d2-4d82-bbcc-d244dc48388b
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:51:47Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:51:47Z"
message: Starting kubelet.
metadata:
  creationTimestamp: "2026-06-01T11:51:49Z"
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
firstTimestamp: "2026-06-01T11:51:51Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:51:51Z"
message: invalid capacity 0 on image filesystem
metadata:
  creationTimestamp: "2026-06-01T11:51:53Z"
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
firstTimestamp: "2026-06-01T11:51:54Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:51:54Z"
message: Updated Node Allocatable limit across pods
metadata:
  creationTimestamp: "2026-06-01T11:51:55Z"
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
firstTimestamp: "2026-06-01T11:51:55Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:51:56Z"
message: 'Node node-1 status is now: NodeHasSufficientMemory'
metadata:
  creationTimestamp: "2026-06-01T11:51:56Z"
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
firstTimestamp: "2026-06-01T11:51:55Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:51:56Z"
message: 'Node node-1 status is now: NodeHasNoDiskPressure'
metadata:
  creationTimestamp: "2026-06-01T11:51:56Z"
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
firstTimestamp: "2026-06-01T11:51:55Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:51:56Z"
message: 'Node node-1 status is now: NodeHasSufficientPID'
metadata:
  creationTimestamp: "2026-06-01T11:51:57Z"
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
firstTimestamp: "2026-06-01T11:51:55Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:51:55Z"
message: 'Node node-1 status is now: NodeReady'
metadata:
  creationTimestamp: "2026-06-01T11:51:57Z"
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
firstTimestamp: "2026-06-01T11:59:32Z"
involvedObject:
  apiVersion: v1
  kind: Pod
  name: web-d8479c4f6-fknhq
  namespace: evicted-for-storage
  resourceVersion: "1924"
  uid: 57169329-e381-43a3-8295-b587dde8c278
kind: Event
lastTimestamp: "2026-06-01T11:59:32Z"
message: 'Pod ephemeral local storage usage exceeds the total limit of containers
  1Mi. '
metadata:
  creationTimestamp: "2026-06-01T11:59:33Z"
  name: web-d8479c4f6-fknhq.18f77a62417ccf89
  namespace: evicted-for-storage
  uid: 5e4292cc-ba84-4fa4-9ef4-78a8720fe9e4
reason: Evicted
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
firstTimestamp: "2026-06-01T11:56:33Z"
involvedObject:
  apiVersion: v1
  kind: Pod
  name: web-d8479c4f6-k4knc
  namespace: evicted-for-storage
  resourceVersion: "1250"
  uid: a53e12fd-f004-4c3b-a9c9-d097eacde36b
kind: Event
lastTimestamp: "2026-06-01T11:56:33Z"
message: 'Pod ephemeral local storage usage exceeds the total limit of containers
  1Mi. '
metadata:
  creationTimestamp: "2026-06-01T11:56:34Z"
  name: web-d8479c4f6-k4knc.18f77a3886297ffd
  namespace: evicted-for-storage
  uid: 728e214f-d1b7-4c73-9655-2464def617c1
reason: Evicted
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
firstTimestamp: "2026-06-01T11:56:43Z"
involvedObject:
  apiVersion: v1
  kind: Pod
  name: web-d8479c4f6-k4knc
  namespace: evicted-for-storage
  resourceVersion: "1250"
  uid: a53e12fd-f004-4c3b-a9c9-d097eacde36b
kind: Event
lastTimestamp: "2026-06-01T11:56:43Z"
message: Container runtime did not kill the pod within specified grace period.
metadata:
  creationTimestamp: "2026-06-01T11:56:44Z"
  name: web-d8479c4f6-k4knc.18f77a3ae260b6ab
  namespace: evicted-for-storage
  uid: fb96cdb0-e854-4a19-a651-20b73f8c78ae
reason: ExceededGracePeriod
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
firstTimestamp: "2026-06-01T11:58:42Z"
involvedObject:
  apiVersion: v1
  kind: Pod
  name: web-d8479c4f6-nfrxd
  namespace: evicted-for-storage
  resourceVersion: "1501"
  uid: 5174e721-40c0-4391-b282-e7404278a929
kind: Event
lastTimestamp: "2026-06-01T11:58:42Z"
message: 'Pod ephemeral local storage usage exceeds the total limit of containers
  1Mi. '
metadata:
  creationTimestamp: "2026-06-01T11:58:43Z"
  name: web-d8479c4f6-nfrxd.18f77a5684d64356
  namespace: evicted-for-storage
  uid: 398ab4a2-6318-4481-95a7-f6cc4cc7e5d2
reason: Evicted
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
  creationTimestamp: "2026-06-01T11:51:50Z"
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
  creationTimestamp: "2026-06-01T11:55:15Z"
  name: default
  namespace: evicted-for-storage
  uid: 319716df-a1bc-4e33-9618-3ab2786471f8
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:55:15Z"
  generation: 1
  name: web
  namespace: evicted-for-storage
  uid: 16f2cb5f-2e10-4fe6-8510-8bf3414ac2d6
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
        - dd if=/dev/zero of=/tmp/cache bs=1M count=4; sleep 86400
        image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        resources:
          limits:
            ephemeral-storage: 1Mi
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 2
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2026-06-01T11:55:15Z"
    lastUpdateTime: "2026-06-01T11:56:19Z"
    message: ReplicaSet "web-d8479c4f6" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  - lastTransitionTime: "2026-06-01T12:00:00Z"
    lastUpdateTime: "2026-06-01T12:00:00Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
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
  creationTimestamp: "2026-06-01T11:55:15Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: d8479c4f6
  name: web-d8479c4f6
  namespace: evicted-for-storage
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 16f2cb5f-2e10-4fe6-8510-8bf3414ac2d6
  uid: b3f4f3a9-0384-404c-b440-bd50ed50b5d6
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: d8479c4f6
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: d8479c4f6
    spec:
      containers:
      - command:
        - sh
        - -c
        - dd if=/dev/zero of=/tmp/cache bs=1M count=4; sleep 86400
        image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        resources:
          limits:
            ephemeral-storage: 1Mi
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 2
status:
  availableReplicas: 1
  fullyLabeledReplicas: 1
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
