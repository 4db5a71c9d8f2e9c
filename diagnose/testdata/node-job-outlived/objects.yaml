# want: stuck job-stuck
# Recorded by TestRealNode/job-outlived.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:38:49Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: report-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: aa7f061b-4e44-4600-a6f0-0bf63057c18f
    batch.kubernetes.io/job-name: report
    controller-uid: aa7f061b-4e44-4600-a6f0-0bf63057c18f
    job-name: report
  name: report-nsv54
  namespace: job-outlived
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: report
    uid: aa7f061b-4e44-4600-a6f0-0bf63057c18f
  uid: 4d34d6e1-c40b-4d07-bc8e-315586b4f059
spec:
  automountServiceAccountToken: false
  containers:
  - command:
    - sh
    - -c
    - echo done
    image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: work
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  - image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: proxy
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-1
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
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
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:39:54Z"
    observedGeneration: 1
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:38:52Z"
    observedGeneration: 1
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:38:52Z"
    message: 'containers with unready status: [work]'
    observedGeneration: 1
    reason: ContainersNotReady
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:38:52Z"
    message: 'containers with unready status: [work]'
    observedGeneration: 1
    reason: ContainersNotReady
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:38:49Z"
    observedGeneration: 1
    status: "True"
    type: PodScheduled
  containerStatuses:
  - containerID: containerd://24e6683fd1dc3163e265653f01dfad5a42c0fcba9f4a041ea46f60781366b6d4
    image: registry.example.com/busybox:1
    imageID: sha256:2a306231c3722d90689346a182dab09a6d9641a56bcbe471bd2d4c8659645326
    lastState: {}
    name: proxy
    ready: true
    resources: {}
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2026-06-01T11:39:47Z"
  - containerID: containerd://3237a70dc51e06960be57189e50723b5ed245a65f123be1079678ef4dbd35600
    image: registry.example.com/busybox:1
    imageID: sha256:2a306231c3722d90689346a182dab09a6d9641a56bcbe471bd2d4c8659645326
    lastState: {}
    name: work
    ready: false
    resources: {}
    restartCount: 0
    started: false
    state:
      terminated:
        containerID: containerd://3237a70dc51e06960be57189e50723b5ed245a65f123be1079678ef4dbd35600
        exitCode: 0
        finishedAt: "2026-06-01T11:39:39Z"
        reason: Completed
        startedAt: "2026-06-01T11:39:39Z"
  hostIP: 10.0.0.15
  hostIPs:
  - ip: 10.0.0.15
  observedGeneration: 1
  phase: Running
  podIP: 10.0.0.37
  podIPs:
  - ip: 10.0.0.37
  qosClass: BestEffort
  startTime: "2026-06-01T11:38:52Z"
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    alpha.kubernetes.io/provided-node-ip: 10.0.0.15
    volumes.kubernetes.io/controller-managed-attach-detach: "true"
  creationTimestamp: "2026-06-01T11:35:04Z"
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
  - lastHeartbeatTime: "2026-06-01T11:36:04Z"
    lastTransitionTime: "2026-06-01T11:36:04Z"
    message: kubelet is posting ready status
    reason: KubeletReady
    status: "True"
    type: Ready
  - lastHeartbeatTime: "2026-06-01T11:36:04Z"
    lastTransitionTime: "2026-06-01T11:36:04Z"
    message: kubelet has sufficient memory available
    reason: KubeletHasSufficientMemory
    status: "False"
    type: MemoryPressure
  - lastHeartbeatTime: "2026-06-01T11:36:04Z"
    lastTransitionTime: "2026-06-01T11:36:04Z"
    message: kubelet has no disk pressure
    reason: KubeletHasNoDiskPressure
    status: "False"
    type: DiskPressure
  - lastHeartbeatTime: "2026-06-01T11:36:04Z"
    lastTransitionTime: "2026-06-01T11:36:04Z"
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
  creationTimestamp: "2026-06-01T11:38:48Z"
  labels:
    kubernetes.io/metadata.name: job-outlived
  name: job-outlived
  uid: ff82893b-2d4d-4034-8e2a-2d8411c80c64
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:35:56Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:35:56Z"
message: Starting kubelet.
metadata:
  creationTimestamp: "2026-06-01T11:35:58Z"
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
firstTimestamp: "2026-06-01T11:36:00Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:36:00Z"
message: invalid capacity 0 on image filesystem
metadata:
  creationTimestamp: "2026-06-01T11:36:02Z"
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
firstTimestamp: "2026-06-01T11:36:03Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:36:03Z"
message: Updated Node Allocatable limit across pods
metadata:
  creationTimestamp: "2026-06-01T11:36:04Z"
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
firstTimestamp: "2026-06-01T11:36:04Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:36:05Z"
message: 'Node node-1 status is now: NodeHasSufficientMemory'
metadata:
  creationTimestamp: "2026-06-01T11:36:05Z"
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
firstTimestamp: "2026-06-01T11:36:04Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:36:05Z"
message: 'Node node-1 status is now: NodeHasNoDiskPressure'
metadata:
  creationTimestamp: "2026-06-01T11:36:05Z"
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
firstTimestamp: "2026-06-01T11:36:04Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:36:05Z"
message: 'Node node-1 status is now: NodeHasSufficientPID'
metadata:
  creationTimestamp: "2026-06-01T11:36:06Z"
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
firstTimestamp: "2026-06-01T11:36:04Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:36:04Z"
message: 'Node node-1 status is now: NodeReady'
metadata:
  creationTimestamp: "2026-06-01T11:36:06Z"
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
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  annotations:
    storage.alpha.kubernetes.io/migrated-plugins: kubernetes.io/aws-ebs,kubernetes.io/azure-disk,kubernetes.io/azure-file,kubernetes.io/cinder,kubernetes.io/gce-pd,kubernetes.io/portworx-volume,kubernetes.io/vsphere-volume
  creationTimestamp: "2026-06-01T11:35:59Z"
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
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:38:48Z"
  name: default
  namespace: job-outlived
  uid: e18303aa-1a07-4f30-a1ae-7f6ef0b2e7c4
---
apiVersion: batch/v1
kind: Job
metadata:
  creationTimestamp: "2026-06-01T11:38:48Z"
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: aa7f061b-4e44-4600-a6f0-0bf63057c18f
    batch.kubernetes.io/job-name: report
    controller-uid: aa7f061b-4e44-4600-a6f0-0bf63057c18f
    job-name: report
  name: report
  namespace: job-outlived
  uid: aa7f061b-4e44-4600-a6f0-0bf63057c18f
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: aa7f061b-4e44-4600-a6f0-0bf63057c18f
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: aa7f061b-4e44-4600-a6f0-0bf63057c18f
        batch.kubernetes.io/job-name: report
        controller-uid: aa7f061b-4e44-4600-a6f0-0bf63057c18f
        job-name: report
    spec:
      automountServiceAccountToken: false
      containers:
      - command:
        - sh
        - -c
        - echo done
        image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: work
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      - image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: proxy
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  active: 1
  ready: 0
  startTime: "2026-06-01T11:38:49Z"
  terminating: 0
  uncountedTerminatedPods: {}
