# want: stuck deletion-stuck
# Written by kubelet 1.34.3 with containerd.
apiVersion: v1
kind: Pod
metadata:
  annotations: {}
  creationTimestamp: '2026-06-01T11:09:16Z'
  deletionGracePeriodSeconds: 5
  deletionTimestamp: '2026-06-01T11:10:14Z'
  generation: 2
  name: web
  namespace: past-grace-volume-busy
  uid: 321e501b-e5ce-4504-89f4-aa32bced9226
spec:
  containers:
  - command:
    - sh
    - -c
    - mkdir /data/x; mount -t tmpfs x /data/x; sleep 9999
    image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    resources: {}
    securityContext:
      privileged: true
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /data
      mountPropagation: Bidirectional
      name: data
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-zrhc2
      readOnly: true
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
  terminationGracePeriodSeconds: 5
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
  - name: kube-api-access-zrhc2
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
    lastTransitionTime: '2026-06-01T11:11:05Z'
    observedGeneration: 2
    status: 'False'
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: '2026-06-01T11:09:17Z'
    observedGeneration: 2
    status: 'True'
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: '2026-06-01T11:11:05Z'
    observedGeneration: 2
    reason: PodFailed
    status: 'False'
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: '2026-06-01T11:11:05Z'
    observedGeneration: 2
    reason: PodFailed
    status: 'False'
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: '2026-06-01T11:09:16Z'
    observedGeneration: 2
    status: 'True'
    type: PodScheduled
  containerStatuses:
  - containerID: containerd://91024f317b22e5722332538f31023186dbe1f332c28a6ef3dc19ac272df28f9a
    image: registry.example.com/busybox:1
    imageID: sha256:2a306231c3722d90689346a182dab09a6d9641a56bcbe471bd2d4c8659645326
    lastState: {}
    name: web
    ready: false
    resources: {}
    restartCount: 0
    started: false
    state:
      terminated:
        containerID: containerd://91024f317b22e5722332538f31023186dbe1f332c28a6ef3dc19ac272df28f9a
        exitCode: 137
        finishedAt: '2026-06-01T11:10:32Z'
        reason: Error
        startedAt: '2026-06-01T11:09:42Z'
    volumeMounts:
    - mountPath: /data
      name: data
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-zrhc2
      readOnly: true
      recursiveReadOnly: Disabled
  hostIP: 10.0.0.15
  hostIPs:
  - ip: 10.0.0.15
  observedGeneration: 2
  phase: Failed
  podIP: 10.0.0.48
  podIPs:
  - ip: 10.0.0.48
  qosClass: BestEffort
  startTime: '2026-06-01T11:09:17Z'
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    alpha.kubernetes.io/provided-node-ip: 10.0.0.15
    volumes.kubernetes.io/controller-managed-attach-detach: 'true'
  creationTimestamp: '2026-06-01T11:06:19Z'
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
  - lastHeartbeatTime: '2026-06-01T11:11:37Z'
    lastTransitionTime: '2026-06-01T11:06:28Z'
    message: kubelet is posting ready status
    reason: KubeletReady
    status: 'True'
    type: Ready
  - lastHeartbeatTime: '2026-06-01T11:11:37Z'
    lastTransitionTime: '2026-06-01T11:06:28Z'
    message: kubelet has sufficient memory available
    reason: KubeletHasSufficientMemory
    status: 'False'
    type: MemoryPressure
  - lastHeartbeatTime: '2026-06-01T11:11:37Z'
    lastTransitionTime: '2026-06-01T11:06:28Z'
    message: kubelet has no disk pressure
    reason: KubeletHasNoDiskPressure
    status: 'False'
    type: DiskPressure
  - lastHeartbeatTime: '2026-06-01T11:11:37Z'
    lastTransitionTime: '2026-06-01T11:06:28Z'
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
  creationTimestamp: '2026-06-01T11:07:26Z'
  name: gvisor
  uid: 63ce5328-6942-48da-a8be-50d2af9c93eb
