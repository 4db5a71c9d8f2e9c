# want: stuck job-stuck
# Written by kubelet 1.34.3 with containerd.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-06-01T11:12:13Z'
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: report-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 913d39dc-3d54-466b-b152-34947a8594f3
    batch.kubernetes.io/job-name: report
    controller-uid: 913d39dc-3d54-466b-b152-34947a8594f3
    job-name: report
  name: report-h7f4d
  namespace: job-sidecar-outlives
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: report
    uid: 913d39dc-3d54-466b-b152-34947a8594f3
  uid: d1ac5666-3940-4a8d-9462-894cf1aee434
spec:
  containers:
  - command:
    - sh
    - -c
    - 'true'
    image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: work
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-5rck6
      readOnly: true
  - image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: proxy
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-5rck6
      readOnly: true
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
  volumes:
  - name: kube-api-access-5rck6
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: '2026-06-01T11:14:16Z'
    observedGeneration: 1
    status: 'True'
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: '2026-06-01T11:12:58Z'
    observedGeneration: 1
    status: 'True'
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: '2026-06-01T11:14:17Z'
    message: 'containers with unready status: [work]'
    observedGeneration: 1
    reason: ContainersNotReady
    status: 'False'
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: '2026-06-01T11:14:17Z'
    message: 'containers with unready status: [work]'
    observedGeneration: 1
    reason: ContainersNotReady
    status: 'False'
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: '2026-06-01T11:12:13Z'
    observedGeneration: 1
    status: 'True'
    type: PodScheduled
  containerStatuses:
  - containerID: containerd://8042b75f3f952aff641edfdbbb79cffe1d059efc4ace8bdcc7a6b24974aa801d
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
        startedAt: '2026-06-01T11:14:15Z'
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-5rck6
      readOnly: true
      recursiveReadOnly: Disabled
  - containerID: containerd://aa483c83b8f510c0be989543d1b59008a1eecaa3a461c50a823c789fa22b803d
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
        containerID: containerd://aa483c83b8f510c0be989543d1b59008a1eecaa3a461c50a823c789fa22b803d
        exitCode: 0
        finishedAt: '2026-06-01T11:14:06Z'
        reason: Completed
        startedAt: '2026-06-01T11:14:06Z'
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-5rck6
      readOnly: true
      recursiveReadOnly: Disabled
  hostIP: 10.0.0.15
  hostIPs:
  - ip: 10.0.0.15
  observedGeneration: 1
  phase: Running
  podIP: 10.0.0.42
  podIPs:
  - ip: 10.0.0.42
  qosClass: BestEffort
  startTime: '2026-06-01T11:12:58Z'
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations: {}
  creationTimestamp: '2026-06-01T11:12:13Z'
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 913d39dc-3d54-466b-b152-34947a8594f3
    batch.kubernetes.io/job-name: report
    controller-uid: 913d39dc-3d54-466b-b152-34947a8594f3
    job-name: report
  name: report
  namespace: job-sidecar-outlives
  uid: 913d39dc-3d54-466b-b152-34947a8594f3
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 913d39dc-3d54-466b-b152-34947a8594f3
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 913d39dc-3d54-466b-b152-34947a8594f3
        batch.kubernetes.io/job-name: report
        controller-uid: 913d39dc-3d54-466b-b152-34947a8594f3
        job-name: report
    spec:
      containers:
      - command:
        - sh
        - -c
        - 'true'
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
  startTime: '2026-06-01T11:12:13Z'
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    alpha.kubernetes.io/provided-node-ip: 10.0.0.15
    volumes.kubernetes.io/controller-managed-attach-detach: 'true'
  creationTimestamp: '2026-06-01T11:11:00Z'
  labels:
    beta.kubernetes.io/arch: amd64
    beta.kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: node-1
    kubernetes.io/os: linux
  name: node-1
  uid: 4008f59d-703b-4b7e-9921-de13d9b731ec
spec: {}
status:
  addresses:
  - address: 10.0.0.15
    type: InternalIP
  - address: 127.0.0.1
    type: Hostname
  allocatable:
    cpu: '1'
    ephemeral-storage: '7575666266'
    hugepages-2Mi: '0'
    memory: 2953964Ki
    pods: '110'
  capacity:
    cpu: '1'
    ephemeral-storage: 8220124Ki
    hugepages-2Mi: '0'
    memory: 3056364Ki
    pods: '110'
  conditions:
  - lastHeartbeatTime: '2026-06-01T11:11:09Z'
    lastTransitionTime: '2026-06-01T11:11:09Z'
    message: kubelet is posting ready status
    reason: KubeletReady
    status: 'True'
    type: Ready
  - lastHeartbeatTime: '2026-06-01T11:11:09Z'
    lastTransitionTime: '2026-06-01T11:11:09Z'
    message: kubelet has sufficient memory available
    reason: KubeletHasSufficientMemory
    status: 'False'
    type: MemoryPressure
  - lastHeartbeatTime: '2026-06-01T11:11:09Z'
    lastTransitionTime: '2026-06-01T11:11:09Z'
    message: kubelet has no disk pressure
    reason: KubeletHasNoDiskPressure
    status: 'False'
    type: DiskPressure
  - lastHeartbeatTime: '2026-06-01T11:11:09Z'
    lastTransitionTime: '2026-06-01T11:11:09Z'
    message: kubelet has sufficient PID available
    reason: KubeletHasSufficientPID
    status: 'False'
    type: PIDPressure
  daemonEndpoints:
    kubeletEndpoint:
      Port: 36629
  nodeInfo:
    architecture: amd64
    bootID: 2673b59d-3689-494f-bb9d-d3c205fdc467
    containerRuntimeVersion: containerd://1.6.20
    kernelVersion: 6.1.0-61-cloud-amd64
    kubeProxyVersion: ''
    kubeletVersion: v1.34.3
    machineID: '00000000000000000000000000000001'
    operatingSystem: linux
    osImage: Unknown
    systemUUID: '00000000000000000000000000000001'
---
apiVersion: node.k8s.io/v1
handler: runsc
kind: RuntimeClass
metadata:
  annotations: {}
  creationTimestamp: '2026-06-01T11:12:07Z'
  name: gvisor
  uid: 63ce5328-6942-48da-a8be-50d2af9c93eb
