# want: stuck runtime-refused
# input: saved
# Written by kubelet 1.34.3 on containerd 1.6.20.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-06-01T11:57:14Z'
  generateName: web-5c6b95db8-
  generation: 1
  labels: {app: web, pod-template-hash: 5c6b95db8}
  name: web-5c6b95db8-ch956
  namespace: unknown-runtime-handler
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-5c6b95db8, uid: 3bbee975-3e53-4bd8-8a11-ae4864d41ccb}
  uid: d35c7d2e-d374-47f7-b289-fc77f8fc50e6
spec:
  containers:
  - image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-t9zmk, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-1
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  runtimeClassName: gvisor
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 2
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: kube-api-access-t9zmk
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken: {expirationSeconds: 3607, path: token}
      - configMap:
          items:
          - {key: ca.crt, path: ca.crt}
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}
            path: namespace
status:
  conditions:
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:57:55Z', observedGeneration: 1, status: 'False', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:57:55Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:57:55Z', message: 'containers with unready status: [web]', observedGeneration: 1, reason: ContainersNotReady, status: 'False', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:57:55Z', message: 'containers with unready status: [web]', observedGeneration: 1, reason: ContainersNotReady, status: 'False', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:57:14Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  containerStatuses:
  - image: registry.example.com/busybox:1
    imageID: ''
    lastState: {}
    name: web
    ready: false
    restartCount: 0
    started: false
    state:
      waiting: {reason: ContainerCreating}
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-t9zmk, readOnly: true, recursiveReadOnly: Disabled}
  hostIP: 10.0.0.15
  hostIPs:
  - {ip: 10.0.0.15}
  observedGeneration: 1
  phase: Pending
  qosClass: BestEffort
  startTime: '2026-06-01T11:57:55Z'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-06-01T11:57:14Z'
  generation: 1
  name: web
  namespace: unknown-runtime-handler
  uid: f48e915a-dab3-400a-86d5-80b2fc8e670d
spec:
  progressDeadlineSeconds: 120
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: web}
  strategy:
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
    type: RollingUpdate
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      runtimeClassName: gvisor
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 2
status:
  conditions:
  - {lastTransitionTime: '2026-06-01T11:57:14Z', lastUpdateTime: '2026-06-01T11:57:14Z', message: Deployment does not have minimum availability., reason: MinimumReplicasUnavailable, status: 'False', type: Available}
  - {lastTransitionTime: '2026-06-01T11:59:15Z', lastUpdateTime: '2026-06-01T11:59:15Z', message: ReplicaSet "web-5c6b95db8" has timed out progressing., reason: ProgressDeadlineExceeded, status: 'False',
    type: Progressing}
  observedGeneration: 1
  replicas: 1
  unavailableReplicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations: {deployment.kubernetes.io/desired-replicas: '1', deployment.kubernetes.io/max-replicas: '2', deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-06-01T11:57:14Z'
  generation: 1
  labels: {app: web, pod-template-hash: 5c6b95db8}
  name: web-5c6b95db8
  namespace: unknown-runtime-handler
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: web, uid: f48e915a-dab3-400a-86d5-80b2fc8e670d}
  uid: 3bbee975-3e53-4bd8-8a11-ae4864d41ccb
spec:
  replicas: 1
  selector:
    matchLabels: {app: web, pod-template-hash: 5c6b95db8}
  template:
    metadata:
      labels: {app: web, pod-template-hash: 5c6b95db8}
    spec:
      containers:
      - image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      runtimeClassName: gvisor
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 2
status: {fullyLabeledReplicas: 1, observedGeneration: 1, replicas: 1}
---
apiVersion: v1
count: 10
eventTime: null
firstTimestamp: '2026-06-01T11:58:02Z'
involvedObject: {apiVersion: v1, kind: Pod, name: web-5c6b95db8-ch956, namespace: unknown-runtime-handler, resourceVersion: '392', uid: d35c7d2e-d374-47f7-b289-fc77f8fc50e6}
kind: Event
lastTimestamp: '2026-06-01T11:59:55Z'
message: 'Failed to create pod sandbox: rpc error: code = Unknown desc = failed to get sandbox runtime: no runtime for "runsc" is configured'
metadata: {creationTimestamp: '2026-06-01T11:58:03Z', name: web-5c6b95db8-ch956.18f77705c64c9042, namespace: unknown-runtime-handler, uid: fc7e90a7-9a88-4bf4-89be-1fb2a7d5a7b7}
reason: FailedCreatePodSandBox
reportingComponent: kubelet
reportingInstance: node-1
source: {component: kubelet, host: node-1}
type: Warning
---
apiVersion: v1
kind: Node
metadata:
  annotations: {alpha.kubernetes.io/provided-node-ip: 10.0.0.15, volumes.kubernetes.io/controller-managed-attach-detach: 'true'}
  creationTimestamp: '2026-06-01T11:56:01Z'
  labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: node-1, kubernetes.io/os: linux}
  name: node-1
  uid: 4008f59d-703b-4b7e-9921-de13d9b731ec
spec: {}
status:
  allocatable: {cpu: '1', ephemeral-storage: '7575666266', hugepages-2Mi: '0', memory: 2953964Ki, pods: '110'}
  conditions:
  - {lastHeartbeatTime: '2026-06-01T11:56:10Z', lastTransitionTime: '2026-06-01T11:56:10Z', message: kubelet is posting ready status, reason: KubeletReady, status: 'True', type: Ready}
---
apiVersion: node.k8s.io/v1
handler: runsc
kind: RuntimeClass
metadata:
  annotations: {}
  creationTimestamp: '2026-06-01T11:57:08Z'
  name: gvisor
  uid: 63ce5328-6942-48da-a8be-50d2af9c93eb
