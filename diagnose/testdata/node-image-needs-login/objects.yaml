# want: stuck image-pull
# Recorded by TestRealNode/image-needs-login.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:59:37Z"
  generateName: web-75bdd64978-
  generation: 1
  labels:
    app: web
    pod-template-hash: 75bdd64978
  name: web-75bdd64978-875c8
  namespace: image-needs-login
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-75bdd64978
    uid: 29246cd4-fb27-4cf9-b4c9-4ccdf3a2c26b
  uid: 0fa4aed9-5e30-497e-af76-fef57d4e409a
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
    lastTransitionTime: "2026-06-01T11:59:37Z"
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
  podIP: 10.0.0.48
  podIPs:
  - ip: 10.0.0.48
  qosClass: BestEffort
  startTime: "2026-06-01T11:59:35Z"
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    alpha.kubernetes.io/provided-node-ip: 10.0.0.15
    volumes.kubernetes.io/controller-managed-attach-detach: "true"
  creationTimestamp: "2026-06-01T11:58:44Z"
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
  - lastHeartbeatTime: "2026-06-01T11:59:24Z"
    lastTransitionTime: "2026-06-01T11:58:52Z"
    message: kubelet is posting ready status
    reason: KubeletReady
    status: "True"
    type: Ready
  - lastHeartbeatTime: "2026-06-01T11:59:24Z"
    lastTransitionTime: "2026-06-01T11:58:52Z"
    message: kubelet has sufficient memory available
    reason: KubeletHasSufficientMemory
    status: "False"
    type: MemoryPressure
  - lastHeartbeatTime: "2026-06-01T11:59:24Z"
    lastTransitionTime: "2026-06-01T11:58:52Z"
    message: kubelet has no disk pressure
    reason: KubeletHasNoDiskPressure
    status: "False"
    type: DiskPressure
  - lastHeartbeatTime: "2026-06-01T11:59:24Z"
    lastTransitionTime: "2026-06-01T11:58:52Z"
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
  creationTimestamp: "2026-06-01T11:59:37Z"
  labels:
    kubernetes.io/metadata.name: image-needs-login
  name: image-needs-login
  uid: efa15fb1-4f24-4ff2-9554-e3aae7e21794
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:58:51Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:58:51Z"
message: Starting kubelet.
metadata:
  creationTimestamp: "2026-06-01T11:58:53Z"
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
firstTimestamp: "2026-06-01T11:58:52Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:58:52Z"
message: invalid capacity 0 on image filesystem
metadata:
  creationTimestamp: "2026-06-01T11:58:53Z"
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
firstTimestamp: "2026-06-01T11:58:52Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:58:52Z"
message: Updated Node Allocatable limit across pods
metadata:
  creationTimestamp: "2026-06-01T11:58:53Z"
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
firstTimestamp: "2026-06-01T11:58:52Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:58:52Z"
message: 'Node node-1 status is now: NodeHasSufficientMemory'
metadata:
  creationTimestamp: "2026-06-01T11:58:53Z"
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
firstTimestamp: "2026-06-01T11:58:52Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:58:52Z"
message: 'Node node-1 status is now: NodeHasNoDiskPressure'
metadata:
  creationTimestamp: "2026-06-01T11:58:53Z"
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
firstTimestamp: "2026-06-01T11:58:52Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:58:52Z"
message: 'Node node-1 status is now: NodeHasSufficientPID'
metadata:
  creationTimestamp: "2026-06-01T11:58:53Z"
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
firstTimestamp: "2026-06-01T11:58:52Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:58:52Z"
message: 'Node node-1 status is now: NodeReady'
metadata:
  creationTimestamp: "2026-06-01T11:58:53Z"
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
firstTimestamp: "2026-06-01T11:59:56Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{web}
  kind: Pod
  name: web-75bdd64978-875c8
  namespace: image-needs-login
  resourceVersion: "753"
  uid: 0fa4aed9-5e30-497e-af76-fef57d4e409a
kind: Event
lastTimestamp: "2026-06-01T11:59:56Z"
message: Pulling image "registry.example.com/private:1"
metadata:
  creationTimestamp: "2026-06-01T11:59:57Z"
  name: web-75bdd64978-875c8.18f7777ec6e63730
  namespace: image-needs-login
  uid: 335fecdc-45c2-4203-9f1f-9afae1e83738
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
firstTimestamp: "2026-06-01T11:59:56Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{web}
  kind: Pod
  name: web-75bdd64978-875c8
  namespace: image-needs-login
  resourceVersion: "753"
  uid: 0fa4aed9-5e30-497e-af76-fef57d4e409a
kind: Event
lastTimestamp: "2026-06-01T11:59:56Z"
message: 'Failed to pull image "registry.example.com/private:1": failed to pull and
  unpack image "registry.example.com/private:1": failed to resolve reference "registry.example.com/private:1":
  pulling from host registry.example.com failed with status code [manifests 1]: 401
  Unauthorized'
metadata:
  creationTimestamp: "2026-06-01T11:59:58Z"
  name: web-75bdd64978-875c8.18f7777ed9fcc4b2
  namespace: image-needs-login
  uid: 14992636-c286-43e4-a151-56e5485bc5af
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
firstTimestamp: "2026-06-01T11:59:56Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{web}
  kind: Pod
  name: web-75bdd64978-875c8
  namespace: image-needs-login
  resourceVersion: "753"
  uid: 0fa4aed9-5e30-497e-af76-fef57d4e409a
kind: Event
lastTimestamp: "2026-06-01T11:59:56Z"
message: 'Error: ErrImagePull'
metadata:
  creationTimestamp: "2026-06-01T11:59:58Z"
  name: web-75bdd64978-875c8.18f7777eda05b914
  namespace: image-needs-login
  uid: 1852ce79-6012-4595-9d65-6b8f02fca849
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
  name: web-75bdd64978-875c8
  namespace: image-needs-login
  resourceVersion: "753"
  uid: 0fa4aed9-5e30-497e-af76-fef57d4e409a
kind: Event
lastTimestamp: "2026-06-01T11:59:58Z"
message: Back-off pulling image "registry.example.com/private:1"
metadata:
  creationTimestamp: "2026-06-01T11:59:59Z"
  name: web-75bdd64978-875c8.18f7777f37651140
  namespace: image-needs-login
  uid: e6a2ec8e-8fd1-47a9-ad9b-828cfe112d21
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
  name: web-75bdd64978-875c8
  namespace: image-needs-login
  resourceVersion: "753"
  uid: 0fa4aed9-5e30-497e-af76-fef57d4e409a
kind: Event
lastTimestamp: "2026-06-01T11:59:58Z"
message: 'Error: ImagePullBackOff'
metadata:
  creationTimestamp: "2026-06-01T11:59:59Z"
  name: web-75bdd64978-875c8.18f7777f37673043
  namespace: image-needs-login
  uid: 8313a824-c910-4bfb-94f1-02f23881e29d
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
  creationTimestamp: "2026-06-01T11:58:53Z"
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
  creationTimestamp: "2026-06-01T11:59:37Z"
  name: default
  namespace: image-needs-login
  uid: cb506b6a-bebf-42a9-b440-c064bdcef327
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:59:37Z"
  generation: 1
  name: web
  namespace: image-needs-login
  uid: d53d232e-6958-4b08-927d-09fc65d624fa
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
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 2
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:59:37Z"
    lastUpdateTime: "2026-06-01T11:59:37Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-06-01T11:59:37Z"
    lastUpdateTime: "2026-06-01T11:59:37Z"
    message: ReplicaSet "web-75bdd64978" is progressing.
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
  creationTimestamp: "2026-06-01T11:59:37Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 75bdd64978
  name: web-75bdd64978
  namespace: image-needs-login
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: d53d232e-6958-4b08-927d-09fc65d624fa
  uid: 29246cd4-fb27-4cf9-b4c9-4ccdf3a2c26b
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 75bdd64978
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 75bdd64978
    spec:
      containers:
      - image: registry.example.com/private:1
        imagePullPolicy: Always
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
