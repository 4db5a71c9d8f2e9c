# want: stuck crash-loop
# Recorded by TestRealNode/liveness-too-early.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:56:43Z"
  generateName: web-67cb48f758-
  generation: 1
  labels:
    app: web
    pod-template-hash: 67cb48f758
  name: web-67cb48f758-6q66s
  namespace: liveness-too-early
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-67cb48f758
    uid: d56fc086-9502-4624-b5d5-655b16900a78
  uid: d845d08a-a271-4d95-aafb-0acbb1d885be
spec:
  containers:
  - command:
    - sh
    - -c
    - sleep 90; echo ok >/tmp/healthz; exec httpd -f -p 8080 -h /tmp
    image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    livenessProbe:
      failureThreshold: 3
      httpGet:
        path: /healthz
        port: 8080
        scheme: HTTP
      periodSeconds: 5
      successThreshold: 1
      timeoutSeconds: 10
    name: web
    ports:
    - containerPort: 8080
      protocol: TCP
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
    lastTransitionTime: "2026-06-01T11:57:30Z"
    observedGeneration: 1
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:56:55Z"
    observedGeneration: 1
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:57:30Z"
    observedGeneration: 1
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:57:30Z"
    observedGeneration: 1
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:56:43Z"
    observedGeneration: 1
    status: "True"
    type: PodScheduled
  containerStatuses:
  - containerID: containerd://ad9cf32c657e12fc714d55f5cbec46700e0bdd54b938b53ef1be138e442b89ce
    image: registry.example.com/busybox:1
    imageID: sha256:2a306231c3722d90689346a182dab09a6d9641a56bcbe471bd2d4c8659645326
    lastState:
      terminated:
        containerID: containerd://0aef6463a8a96cf289e33a1e59ae027af2cca012ab46ebc56c3b06eddc1bfb7d
        exitCode: 137
        finishedAt: "2026-06-01T11:59:45Z"
        reason: Error
        startedAt: "2026-06-01T11:59:25Z"
    name: web
    ready: true
    resources: {}
    restartCount: 3
    started: true
    state:
      running:
        startedAt: "2026-06-01T11:59:58Z"
  hostIP: 10.0.0.15
  hostIPs:
  - ip: 10.0.0.15
  observedGeneration: 1
  phase: Running
  podIP: 10.0.0.40
  podIPs:
  - ip: 10.0.0.40
  qosClass: BestEffort
  startTime: "2026-06-01T11:56:55Z"
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    alpha.kubernetes.io/provided-node-ip: 10.0.0.15
    volumes.kubernetes.io/controller-managed-attach-detach: "true"
  creationTimestamp: "2026-06-01T11:51:56Z"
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
    lastTransitionTime: "2026-06-01T11:52:56Z"
    message: kubelet is posting ready status
    reason: KubeletReady
    status: "True"
    type: Ready
  - lastHeartbeatTime: "2026-06-01T11:59:02Z"
    lastTransitionTime: "2026-06-01T11:52:56Z"
    message: kubelet has sufficient memory available
    reason: KubeletHasSufficientMemory
    status: "False"
    type: MemoryPressure
  - lastHeartbeatTime: "2026-06-01T11:59:02Z"
    lastTransitionTime: "2026-06-01T11:52:56Z"
    message: kubelet has no disk pressure
    reason: KubeletHasNoDiskPressure
    status: "False"
    type: DiskPressure
  - lastHeartbeatTime: "2026-06-01T11:59:02Z"
    lastTransitionTime: "2026-06-01T11:52:56Z"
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
  creationTimestamp: "2026-06-01T11:56:43Z"
  labels:
    kubernetes.io/metadata.name: liveness-too-early
  name: liveness-too-early
  uid: f703cc3f-cccb-40fa-ab74-2f9db40d6ff2
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:52:48Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:52:48Z"
message: Starting kubelet.
metadata:
  creationTimestamp: "2026-06-01T11:52:50Z"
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
firstTimestamp: "2026-06-01T11:52:52Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:52:52Z"
message: invalid capacity 0 on image filesystem
metadata:
  creationTimestamp: "2026-06-01T11:52:54Z"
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
firstTimestamp: "2026-06-01T11:52:55Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:52:55Z"
message: Updated Node Allocatable limit across pods
metadata:
  creationTimestamp: "2026-06-01T11:52:56Z"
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
firstTimestamp: "2026-06-01T11:52:56Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:52:57Z"
message: 'Node node-1 status is now: NodeHasSufficientMemory'
metadata:
  creationTimestamp: "2026-06-01T11:52:57Z"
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
firstTimestamp: "2026-06-01T11:52:56Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:52:57Z"
message: 'Node node-1 status is now: NodeHasNoDiskPressure'
metadata:
  creationTimestamp: "2026-06-01T11:52:57Z"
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
firstTimestamp: "2026-06-01T11:52:56Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:52:57Z"
message: 'Node node-1 status is now: NodeHasSufficientPID'
metadata:
  creationTimestamp: "2026-06-01T11:52:58Z"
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
firstTimestamp: "2026-06-01T11:52:56Z"
involvedObject:
  kind: Node
  name: node-1
  uid: node-1
kind: Event
lastTimestamp: "2026-06-01T11:52:56Z"
message: 'Node node-1 status is now: NodeReady'
metadata:
  creationTimestamp: "2026-06-01T11:52:58Z"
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
count: 9
eventTime: null
firstTimestamp: "2026-06-01T11:57:31Z"
involvedObject:
  apiVersion: v1
  fieldPath: spec.containers{web}
  kind: Pod
  name: web-67cb48f758-6q66s
  namespace: liveness-too-early
  resourceVersion: "1322"
  uid: d845d08a-a271-4d95-aafb-0acbb1d885be
kind: Event
lastTimestamp: "2026-06-01T11:59:40Z"
message: 'Liveness probe failed: Get "http://10.0.0.40:8080/healthz": dial tcp 10.0.0.40:8080:
  connect: connection refused'
metadata:
  creationTimestamp: "2026-06-01T11:57:32Z"
  name: web-67cb48f758-6q66s.18f77a37c70e9ac7
  namespace: liveness-too-early
  uid: f93dd778-2258-45ee-84d5-42583a14ec44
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
  creationTimestamp: "2026-06-01T11:52:51Z"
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
  creationTimestamp: "2026-06-01T11:56:43Z"
  name: default
  namespace: liveness-too-early
  uid: 67695c22-3d66-4134-9d1f-e9e817fd4dbc
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:56:43Z"
  generation: 1
  name: web
  namespace: liveness-too-early
  uid: 70f60043-546b-41dc-816d-6e84a9948535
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
        - sleep 90; echo ok >/tmp/healthz; exec httpd -f -p 8080 -h /tmp
        image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 10
        name: web
        ports:
        - containerPort: 8080
          protocol: TCP
        resources: {}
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
  - lastTransitionTime: "2026-06-01T11:57:32Z"
    lastUpdateTime: "2026-06-01T11:57:32Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-06-01T11:56:43Z"
    lastUpdateTime: "2026-06-01T11:57:32Z"
    message: ReplicaSet "web-67cb48f758" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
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
  creationTimestamp: "2026-06-01T11:56:43Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 67cb48f758
  name: web-67cb48f758
  namespace: liveness-too-early
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 70f60043-546b-41dc-816d-6e84a9948535
  uid: d56fc086-9502-4624-b5d5-655b16900a78
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 67cb48f758
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 67cb48f758
    spec:
      containers:
      - command:
        - sh
        - -c
        - sleep 90; echo ok >/tmp/healthz; exec httpd -f -p 8080 -h /tmp
        image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 8080
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 10
        name: web
        ports:
        - containerPort: 8080
          protocol: TCP
        resources: {}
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
