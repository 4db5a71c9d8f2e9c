# want: stuck not-ready
# Recorded by TestRealNode/probe-wrong-port.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:38:58Z"
  generateName: web-7796f8c67b-
  generation: 1
  labels:
    app: web
    pod-template-hash: 7796f8c67b
  name: web-7796f8c67b-smrn4
  namespace: probe-wrong-port
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-7796f8c67b
    uid: 4c4824ad-1e07-4d31-a7f0-2446337a181c
  uid: 9d5070cd-fa79-4dcf-824b-812a3b25278b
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
        path: /healthz
        port: 8081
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
    lastTransitionTime: "2026-06-01T11:39:58Z"
    observedGeneration: 1
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:39:24Z"
    observedGeneration: 1
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:39:24Z"
    message: 'containers with unready status: [web]'
    observedGeneration: 1
    reason: ContainersNotReady
    status: "False"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:39:24Z"
    message: 'containers with unready status: [web]'
    observedGeneration: 1
    reason: ContainersNotReady
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:38:59Z"
    observedGeneration: 1
    status: "True"
    type: PodScheduled
  containerStatuses:
  - containerID: containerd://0c18c1d36d7a08ace03cee4800b5a78c91ba5333a7b62de64e34ee949d21ed40
    image: registry.example.com/busybox:1
    imageID: sha256:2a306231c3722d90689346a182dab09a6d9641a56bcbe471bd2d4c8659645326
    lastState: {}
    name: web
    ready: false
    resources: {}
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2026-06-01T11:39:57Z"
  hostIP: 10.0.0.15
  hostIPs:
  - ip: 10.0.0.15
  observedGeneration: 1
  phase: Running
  podIP: 10.0.0.39
  podIPs:
  - ip: 10.0.0.39
  qosClass: BestEffort
  startTime: "2026-06-01T11:39:24Z"
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    alpha.kubernetes.io/provided-node-ip: 10.0.0.15
    volumes.kubernetes.io/controller-managed-attach-detach: "true"
  creationTimestamp: "2026-06-01T11:34:26Z"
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
  - lastHeartbeatTime: "2026-06-01T11:35:26Z"
    lastTransitionTime: "2026-06-01T11:35:26Z"
    message: kubelet is posting ready status
    reason: KubeletReady
    status: "True"
    type: Ready
  - lastHeartbeatTime: "2026-06-01T11:35:26Z"
    lastTransitionTime: "2026-06-01T11:35:26Z"
    message: kubelet has sufficient memory available
    reason: KubeletHasSufficientMemory
    status: "False"
    type: MemoryPressure
  - lastHeartbeatTime: "2026-06-01T11:35:26Z"
    lastTransitionTime: "2026-06-01T11:35:26Z"
    message: kubelet has no disk pressure
    reason: KubeletHasNoDiskPressure
    status: "False"
    type: DiskPressure
  - lastHeartbeatTime: "2026-06-01T11:35:26Z"
    lastTransitionTime: "2026-06-01T11:35:26Z"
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
  creationTimestamp: "2026-06-01T11:38:58Z"
  labels:
    kubernetes.io/metadata.name: probe-wrong-port
  name: probe-wrong-port
  uid: 70d5a7cf-efd0-4ba2-80fd-404f62919082
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:35:18Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:35:18Z"
message: Starting kubelet.
metadata:
  creationTimestamp: "2026-06-01T11:35:20Z"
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
firstTimestamp: "2026-06-01T11:35:22Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:35:22Z"
message: invalid capacity 0 on image filesystem
metadata:
  creationTimestamp: "2026-06-01T11:35:24Z"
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
firstTimestamp: "2026-06-01T11:35:25Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:35:25Z"
message: Updated Node Allocatable limit across pods
metadata:
  creationTimestamp: "2026-06-01T11:35:26Z"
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
firstTimestamp: "2026-06-01T11:35:26Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:35:27Z"
message: 'Node node-1 status is now: NodeHasSufficientMemory'
metadata:
  creationTimestamp: "2026-06-01T11:35:27Z"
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
firstTimestamp: "2026-06-01T11:35:26Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:35:27Z"
message: 'Node node-1 status is now: NodeHasNoDiskPressure'
metadata:
  creationTimestamp: "2026-06-01T11:35:27Z"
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
firstTimestamp: "2026-06-01T11:35:26Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:35:27Z"
message: 'Node node-1 status is now: NodeHasSufficientPID'
metadata:
  creationTimestamp: "2026-06-01T11:35:28Z"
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
firstTimestamp: "2026-06-01T11:35:26Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:35:26Z"
message: 'Node node-1 status is now: NodeReady'
metadata:
  creationTimestamp: "2026-06-01T11:35:28Z"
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
firstTimestamp: "2026-06-01T11:39:58Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{web}
  kind: Pod
  name: web-7796f8c67b-smrn4
  namespace: probe-wrong-port
  resourceVersion: "1284"
  uid: 9d5070cd-fa79-4dcf-824b-812a3b25278b
kind: Event
lastTimestamp: "2026-06-01T11:39:58Z"
message: 'Readiness probe failed: Get "http://10.0.0.39:8081/healthz": dial tcp 10.0.0.39:8081:
  connect: connection refused'
metadata:
  creationTimestamp: "2026-06-01T11:39:59Z"
  name: web-7796f8c67b-smrn4.18f77a37221e2f53
  namespace: probe-wrong-port
  uid: 8cb523fa-a193-44a3-bb4a-4960a4e16934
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
  creationTimestamp: "2026-06-01T11:35:21Z"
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
  creationTimestamp: "2026-06-01T11:38:58Z"
  name: default
  namespace: probe-wrong-port
  uid: ecad291d-756e-40f0-aecf-afc6b68a1634
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:38:58Z"
  generation: 1
  name: web
  namespace: probe-wrong-port
  uid: 0426a364-9d19-4fa8-8f2a-36391c2ee011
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
            path: /healthz
            port: 8081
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
  - lastTransitionTime: "2026-06-01T11:38:59Z"
    lastUpdateTime: "2026-06-01T11:38:59Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-06-01T11:38:58Z"
    lastUpdateTime: "2026-06-01T11:38:59Z"
    message: ReplicaSet "web-7796f8c67b" is progressing.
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
  creationTimestamp: "2026-06-01T11:38:58Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 7796f8c67b
  name: web-7796f8c67b
  namespace: probe-wrong-port
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 0426a364-9d19-4fa8-8f2a-36391c2ee011
  uid: 4c4824ad-1e07-4d31-a7f0-2446337a181c
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 7796f8c67b
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 7796f8c67b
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
            path: /healthz
            port: 8081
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
