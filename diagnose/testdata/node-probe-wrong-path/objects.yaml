# want: stuck not-ready
# Recorded by TestRealNode/probe-wrong-path.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:38:04Z"
  generateName: web-7b695d9cb-
  generation: 1
  labels:
    app: web
    pod-template-hash: 7b695d9cb
  name: web-7b695d9cb-sn2pc
  namespace: probe-wrong-path
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-7b695d9cb
    uid: 3f53ec6d-e7b2-46cf-8ab9-3fcfdf66beca
  uid: 9d90d74d-af79-4486-8d75-ab86e1839ad5
spec:
  containers:
  - command:
    - sh
    - -c
    - echo ok >/tmp/healthz; exec httpd -f -p 8080 -h /tmp
    image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    ports:
    - containerPort: 8080
      protocol: TCP
    readinessProbe:
      failureThreshold: 3
      httpGet:
        path: /readyz
        port: 8080
        scheme: HTTP
      periodSeconds: 5
      successThreshold: 1
      timeoutSeconds: 10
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
    lastTransitionTime: "2026-06-01T11:39:50Z"
    observedGeneration: 1
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:38:05Z"
    observedGeneration: 1
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:38:05Z"
    message: 'containers with unready status: [web]'
    observedGeneration: 1
    reason: ContainersNotReady
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:38:05Z"
    message: 'containers with unready status: [web]'
    observedGeneration: 1
    reason: ContainersNotReady
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:38:04Z"
    observedGeneration: 1
    status: "True"
    type: PodScheduled
  containerStatuses:
  - containerID: containerd://716699aff3b3740ac66286028478b8ab6f50edd36bc5364be65f6965633da539
    image: registry.example.com/busybox:1
    imageID: registry.example.com/private@sha256:08ab37dc771f7065f170c140f3462d2f13a2dd619af506f2daabcb431a48e4f1
    lastState: {}
    name: web
    ready: false
    resources: {}
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2026-06-01T11:39:48Z"
  hostIP: 10.0.0.15
  hostIPs:
  - ip: 10.0.0.15
  observedGeneration: 1
  phase: Running
  podIP: 10.0.0.50
  podIPs:
  - ip: 10.0.0.50
  qosClass: BestEffort
  startTime: "2026-06-01T11:38:05Z"
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    alpha.kubernetes.io/provided-node-ip: 10.0.0.15
    volumes.kubernetes.io/controller-managed-attach-detach: "true"
  creationTimestamp: "2026-06-01T11:29:11Z"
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
  - lastHeartbeatTime: "2026-06-01T11:39:08Z"
    lastTransitionTime: "2026-06-01T11:29:46Z"
    message: kubelet is posting ready status
    reason: KubeletReady
    status: "True"
    type: Ready
  - lastHeartbeatTime: "2026-06-01T11:39:08Z"
    lastTransitionTime: "2026-06-01T11:29:46Z"
    message: kubelet has sufficient memory available
    reason: KubeletHasSufficientMemory
    status: "False"
    type: MemoryPressure
  - lastHeartbeatTime: "2026-06-01T11:39:08Z"
    lastTransitionTime: "2026-06-01T11:29:46Z"
    message: kubelet has no disk pressure
    reason: KubeletHasNoDiskPressure
    status: "False"
    type: DiskPressure
  - lastHeartbeatTime: "2026-06-01T11:39:08Z"
    lastTransitionTime: "2026-06-01T11:29:46Z"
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
  creationTimestamp: "2026-06-01T11:38:04Z"
  labels:
    kubernetes.io/metadata.name: probe-wrong-path
  name: probe-wrong-path
  uid: 240197b3-8bd0-4368-a99f-fb21abbe9deb
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:29:42Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:29:42Z"
message: Starting kubelet.
metadata:
  creationTimestamp: "2026-06-01T11:29:43Z"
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
firstTimestamp: "2026-06-01T11:29:44Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:29:44Z"
message: invalid capacity 0 on image filesystem
metadata:
  creationTimestamp: "2026-06-01T11:29:44Z"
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
firstTimestamp: "2026-06-01T11:29:46Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:29:46Z"
message: Updated Node Allocatable limit across pods
metadata:
  creationTimestamp: "2026-06-01T11:29:46Z"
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
firstTimestamp: "2026-06-01T11:29:46Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:29:46Z"
message: 'Node node-1 status is now: NodeHasSufficientMemory'
metadata:
  creationTimestamp: "2026-06-01T11:29:47Z"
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
firstTimestamp: "2026-06-01T11:29:46Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:29:46Z"
message: 'Node node-1 status is now: NodeHasNoDiskPressure'
metadata:
  creationTimestamp: "2026-06-01T11:29:47Z"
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
firstTimestamp: "2026-06-01T11:29:46Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:29:46Z"
message: 'Node node-1 status is now: NodeHasSufficientPID'
metadata:
  creationTimestamp: "2026-06-01T11:29:47Z"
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
firstTimestamp: "2026-06-01T11:29:46Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:29:46Z"
message: 'Node node-1 status is now: NodeReady'
metadata:
  creationTimestamp: "2026-06-01T11:29:47Z"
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
count: 2
eventTime: null
firstTimestamp: "2026-06-01T11:39:50Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{web}
  kind: Pod
  name: web-7b695d9cb-sn2pc
  namespace: probe-wrong-path
  resourceVersion: "2698"
  uid: 9d90d74d-af79-4486-8d75-ab86e1839ad5
kind: Event
lastTimestamp: "2026-06-01T11:39:52Z"
message: 'Readiness probe failed: Get "http://10.0.0.50:8080/readyz": dial tcp 10.0.0.50:8080:
  connect: connection refused'
metadata:
  creationTimestamp: "2026-06-01T11:39:51Z"
  name: web-7b695d9cb-sn2pc.18f778f27771d0ec
  namespace: probe-wrong-path
  uid: f7e4aaa9-9fe8-40a5-b8c8-72b07d10c33f
reason: Unhealthy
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
firstTimestamp: "2026-06-01T11:39:58Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{web}
  kind: Pod
  name: web-7b695d9cb-sn2pc
  namespace: probe-wrong-path
  resourceVersion: "2698"
  uid: 9d90d74d-af79-4486-8d75-ab86e1839ad5
kind: Event
lastTimestamp: "2026-06-01T11:39:58Z"
message: 'Readiness probe failed: HTTP probe failed with statuscode: 404'
metadata:
  creationTimestamp: "2026-06-01T11:39:59Z"
  name: web-7b695d9cb-sn2pc.18f778f448ffc20c
  namespace: probe-wrong-path
  uid: 1e6fe69f-7ddb-49ec-aef1-a5efb7ecbf29
reason: Unhealthy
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
  creationTimestamp: "2026-06-01T11:29:44Z"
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
  creationTimestamp: "2026-06-01T11:38:04Z"
  name: default
  namespace: probe-wrong-path
  uid: b346a367-9d42-42cd-a2ad-3d1a6f247ef8
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:38:04Z"
  generation: 1
  name: web
  namespace: probe-wrong-path
  uid: 0f0da5b2-5c73-4dda-9fd0-909af8d48d70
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
        - echo ok >/tmp/healthz; exec httpd -f -p 8080 -h /tmp
        image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        ports:
        - containerPort: 8080
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /readyz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 10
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
  - lastTransitionTime: "2026-06-01T11:38:04Z"
    lastUpdateTime: "2026-06-01T11:38:04Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-06-01T11:38:04Z"
    lastUpdateTime: "2026-06-01T11:38:04Z"
    message: ReplicaSet "web-7b695d9cb" is progressing.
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
  creationTimestamp: "2026-06-01T11:38:04Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 7b695d9cb
  name: web-7b695d9cb
  namespace: probe-wrong-path
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 0f0da5b2-5c73-4dda-9fd0-909af8d48d70
  uid: 3f53ec6d-e7b2-46cf-8ab9-3fcfdf66beca
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 7b695d9cb
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 7b695d9cb
    spec:
      containers:
      - command:
        - sh
        - -c
        - echo ok >/tmp/healthz; exec httpd -f -p 8080 -h /tmp
        image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        ports:
        - containerPort: 8080
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /readyz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 10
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
