# want: stuck crash-loop
# Recorded by TestRealNode/directory-over-file.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:56:16Z"
  generateName: web-786d5955c4-
  generation: 1
  labels:
    app: web
    pod-template-hash: 786d5955c4
  name: web-786d5955c4-69x4x
  namespace: directory-over-file
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-786d5955c4
    uid: ebde1e9c-6c34-48f2-b0fd-5cdb9b13de9e
  uid: 9ca6b7f2-7979-40a4-bae9-ab0bcbc07e3e
spec:
  containers:
  - image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /bin/busybox
      name: data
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
  volumes:
  - emptyDir: {}
    name: data
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:58:49Z"
    observedGeneration: 1
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:56:20Z"
    observedGeneration: 1
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:56:20Z"
    message: 'containers with unready status: [web]'
    observedGeneration: 1
    reason: ContainersNotReady
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:56:20Z"
    message: 'containers with unready status: [web]'
    observedGeneration: 1
    reason: ContainersNotReady
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:56:16Z"
    observedGeneration: 1
    status: "True"
    type: PodScheduled
  containerStatuses:
  - containerID: containerd://82aba1a3e0de7effd4e00274e4bffa52c0421ad2801ee7a537c98306d426fa58
    image: registry.example.com/busybox:1
    imageID: sha256:2a306231c3722d90689346a182dab09a6d9641a56bcbe471bd2d4c8659645326
    lastState:
      terminated:
        containerID: containerd://82aba1a3e0de7effd4e00274e4bffa52c0421ad2801ee7a537c98306d426fa58
        exitCode: 128
        finishedAt: "2026-06-01T11:59:44Z"
        message: 'failed to create containerd task: failed to create shim task: OCI
          runtime create failed: runc create failed: unable to start container process:
          error during container init: error mounting "/var/lib/kubelet/pods/9ca6b7f2-7979-40a4-bae9-ab0bcbc07e3e/volumes/kubernetes.io~empty-dir/data"
          to rootfs at "/bin/busybox": mount /var/lib/kubelet/pods/9ca6b7f2-7979-40a4-bae9-ab0bcbc07e3e/volumes/kubernetes.io~empty-dir/data:/bin/busybox
          (via /proc/self/fd/6), flags: 0x5000: not a directory: unknown'
        reason: StartError
        startedAt: "1969-05-29T06:24:52Z"
    name: web
    ready: false
    resources: {}
    restartCount: 2
    started: false
    state:
      waiting:
        message: back-off 20s restarting failed container=web pod=web-786d5955c4-69x4x_directory-over-file(9ca6b7f2-7979-40a4-bae9-ab0bcbc07e3e)
        reason: CrashLoopBackOff
    volumeMounts:
    - mountPath: /bin/busybox
      name: data
  hostIP: 10.0.0.15
  hostIPs:
  - ip: 10.0.0.15
  observedGeneration: 1
  phase: Running
  podIP: 10.0.0.33
  podIPs:
  - ip: 10.0.0.33
  qosClass: BestEffort
  startTime: "2026-06-01T11:56:20Z"
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    alpha.kubernetes.io/provided-node-ip: 10.0.0.15
    volumes.kubernetes.io/controller-managed-attach-detach: "true"
  creationTimestamp: "2026-06-01T11:55:13Z"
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
  - lastHeartbeatTime: "2026-06-01T11:56:13Z"
    lastTransitionTime: "2026-06-01T11:56:13Z"
    message: kubelet is posting ready status
    reason: KubeletReady
    status: "True"
    type: Ready
  - lastHeartbeatTime: "2026-06-01T11:56:13Z"
    lastTransitionTime: "2026-06-01T11:56:13Z"
    message: kubelet has sufficient memory available
    reason: KubeletHasSufficientMemory
    status: "False"
    type: MemoryPressure
  - lastHeartbeatTime: "2026-06-01T11:56:13Z"
    lastTransitionTime: "2026-06-01T11:56:13Z"
    message: kubelet has no disk pressure
    reason: KubeletHasNoDiskPressure
    status: "False"
    type: DiskPressure
  - lastHeartbeatTime: "2026-06-01T11:56:13Z"
    lastTransitionTime: "2026-06-01T11:56:13Z"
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
  creationTimestamp: "2026-06-01T11:56:16Z"
  labels:
    kubernetes.io/metadata.name: directory-over-file
  name: directory-over-file
  uid: 73aeab3c-115b-47ad-8a3e-24faf2c590f9
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:56:05Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:56:05Z"
message: Starting kubelet.
metadata:
  creationTimestamp: "2026-06-01T11:56:07Z"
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
firstTimestamp: "2026-06-01T11:56:09Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:56:09Z"
message: invalid capacity 0 on image filesystem
metadata:
  creationTimestamp: "2026-06-01T11:56:11Z"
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
firstTimestamp: "2026-06-01T11:56:12Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:56:12Z"
message: Updated Node Allocatable limit across pods
metadata:
  creationTimestamp: "2026-06-01T11:56:13Z"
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
firstTimestamp: "2026-06-01T11:56:13Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:56:14Z"
message: 'Node node-1 status is now: NodeHasSufficientMemory'
metadata:
  creationTimestamp: "2026-06-01T11:56:14Z"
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
firstTimestamp: "2026-06-01T11:56:13Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:56:14Z"
message: 'Node node-1 status is now: NodeHasNoDiskPressure'
metadata:
  creationTimestamp: "2026-06-01T11:56:14Z"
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
firstTimestamp: "2026-06-01T11:56:13Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:56:14Z"
message: 'Node node-1 status is now: NodeHasSufficientPID'
metadata:
  creationTimestamp: "2026-06-01T11:56:15Z"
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
firstTimestamp: "2026-06-01T11:56:13Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:56:13Z"
message: 'Node node-1 status is now: NodeReady'
metadata:
  creationTimestamp: "2026-06-01T11:56:15Z"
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
count: 3
eventTime: null
firstTimestamp: "2026-06-01T11:58:43Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{web}
  kind: Pod
  name: web-786d5955c4-69x4x
  namespace: directory-over-file
  resourceVersion: "253"
  uid: 9ca6b7f2-7979-40a4-bae9-ab0bcbc07e3e
kind: Event
lastTimestamp: "2026-06-01T11:59:45Z"
message: 'Error: failed to create containerd task: failed to create shim task: OCI
  runtime create failed: runc create failed: unable to start container process: error
  during container init: error mounting "/var/lib/kubelet/pods/9ca6b7f2-7979-40a4-bae9-ab0bcbc07e3e/volumes/kubernetes.io~empty-dir/data"
  to rootfs at "/bin/busybox": mount /var/lib/kubelet/pods/9ca6b7f2-7979-40a4-bae9-ab0bcbc07e3e/volumes/kubernetes.io~empty-dir/data:/bin/busybox
  (via /proc/self/fd/6), flags: 0x5000: not a directory: unknown'
metadata:
  creationTimestamp: "2026-06-01T11:58:44Z"
  name: web-786d5955c4-69x4x.18f77a1ab9753704
  namespace: directory-over-file
  uid: 8c9e40d8-e12a-42d6-8f36-a9bd91ad0f42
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
firstTimestamp: "2026-06-01T11:59:49Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{web}
  kind: Pod
  name: web-786d5955c4-69x4x
  namespace: directory-over-file
  resourceVersion: "253"
  uid: 9ca6b7f2-7979-40a4-bae9-ab0bcbc07e3e
kind: Event
lastTimestamp: "2026-06-01T11:59:52Z"
message: Back-off restarting failed container web in pod web-786d5955c4-69x4x_directory-over-file(9ca6b7f2-7979-40a4-bae9-ab0bcbc07e3e)
metadata:
  creationTimestamp: "2026-06-01T11:59:50Z"
  name: web-786d5955c4-69x4x.18f77a2a292a108a
  namespace: directory-over-file
  uid: bd5062c7-ece6-41e4-a015-1951afa4d4af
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
  creationTimestamp: "2026-06-01T11:56:08Z"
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
  creationTimestamp: "2026-06-01T11:56:16Z"
  name: default
  namespace: directory-over-file
  uid: 8541290f-9b10-41ec-9988-04625724ee3b
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:56:16Z"
  generation: 1
  name: web
  namespace: directory-over-file
  uid: f41d866c-3d4e-4a7c-a33f-d24002a02156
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
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /bin/busybox
          name: data
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 2
      volumes:
      - emptyDir: {}
        name: data
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:56:16Z"
    lastUpdateTime: "2026-06-01T11:56:16Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-06-01T11:56:16Z"
    lastUpdateTime: "2026-06-01T11:56:16Z"
    message: ReplicaSet "web-786d5955c4" is progressing.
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
  creationTimestamp: "2026-06-01T11:56:16Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 786d5955c4
  name: web-786d5955c4
  namespace: directory-over-file
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: f41d866c-3d4e-4a7c-a33f-d24002a02156
  uid: ebde1e9c-6c34-48f2-b0fd-5cdb9b13de9e
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 786d5955c4
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 786d5955c4
    spec:
      containers:
      - image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /bin/busybox
          name: data
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 2
      volumes:
      - emptyDir: {}
        name: data
status:
  fullyLabeledReplicas: 1
  observedGeneration: 1
  replicas: 1
