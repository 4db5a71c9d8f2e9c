# want: stuck not-ready
# input: saved
# Written by kubelet 1.34.3 on containerd 1.6.20, and diagnosed 12 minutes later.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-06-01T11:45:16Z'
  generateName: web-67465d46b8-
  generation: 1
  labels: {app: web, pod-template-hash: 67465d46b8}
  name: web-67465d46b8-tnzn7
  namespace: readiness-gate
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-67465d46b8, uid: ee0a53ee-1a97-4cbb-94b0-c2ee2908ed26}
  uid: 35b5c353-ae5f-4583-9c70-252c78ee9a06
spec:
  containers:
  - image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-8gl5b, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-1
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  readinessGates:
  - {conditionType: target-health.elbv2.k8s.aws/web}
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 2
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: kube-api-access-8gl5b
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
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:47:06Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:45:19Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:45:19Z', message: corresponding condition of pod readiness gate "target-health.elbv2.k8s.aws/web" does not exist., observedGeneration: 1, reason: ReadinessGatesNotReady,
    status: 'False', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:47:06Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:45:16Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  containerStatuses:
  - containerID: containerd://ebdbd22c795f2f6f525e71306cea325506799adf37746a000e08608af0b71f33
    image: registry.example.com/busybox:1
    imageID: sha256:2a306231c3722d90689346a182dab09a6d9641a56bcbe471bd2d4c8659645326
    lastState: {}
    name: web
    ready: true
    resources: {}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-06-01T11:47:04Z'}
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-8gl5b, readOnly: true, recursiveReadOnly: Disabled}
  hostIP: 10.0.0.15
  hostIPs:
  - {ip: 10.0.0.15}
  observedGeneration: 1
  phase: Running
  podIP: 10.0.0.36
  podIPs:
  - {ip: 10.0.0.36}
  qosClass: BestEffort
  startTime: '2026-06-01T11:45:19Z'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-06-01T11:45:16Z'
  generation: 1
  name: web
  namespace: readiness-gate
  uid: 5a0efe13-3570-4580-a79d-5fa46ffe1108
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
      readinessGates:
      - {conditionType: target-health.elbv2.k8s.aws/web}
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 2
status:
  conditions:
  - {lastTransitionTime: '2026-06-01T11:45:16Z', lastUpdateTime: '2026-06-01T11:45:16Z', message: Deployment does not have minimum availability., reason: MinimumReplicasUnavailable, status: 'False', type: Available}
  - {lastTransitionTime: '2026-06-01T11:47:17Z', lastUpdateTime: '2026-06-01T11:47:17Z', message: ReplicaSet "web-67465d46b8" has timed out progressing., reason: ProgressDeadlineExceeded, status: 'False',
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
  creationTimestamp: '2026-06-01T11:45:16Z'
  generation: 1
  labels: {app: web, pod-template-hash: 67465d46b8}
  name: web-67465d46b8
  namespace: readiness-gate
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: web, uid: 5a0efe13-3570-4580-a79d-5fa46ffe1108}
  uid: ee0a53ee-1a97-4cbb-94b0-c2ee2908ed26
spec:
  replicas: 1
  selector:
    matchLabels: {app: web, pod-template-hash: 67465d46b8}
  template:
    metadata:
      labels: {app: web, pod-template-hash: 67465d46b8}
    spec:
      containers:
      - image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      readinessGates:
      - {conditionType: target-health.elbv2.k8s.aws/web}
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 2
status: {fullyLabeledReplicas: 1, observedGeneration: 1, replicas: 1}
---
apiVersion: v1
kind: Node
metadata:
  annotations: {alpha.kubernetes.io/provided-node-ip: 10.0.0.15, volumes.kubernetes.io/controller-managed-attach-detach: 'true'}
  creationTimestamp: '2026-06-01T11:44:06Z'
  labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: node-1, kubernetes.io/os: linux}
  name: node-1
  uid: 4008f59d-703b-4b7e-9921-de13d9b731ec
spec: {}
status:
  allocatable: {cpu: '1', ephemeral-storage: '7575666266', hugepages-2Mi: '0', memory: 2953964Ki, pods: '110'}
  conditions:
  - {lastHeartbeatTime: '2026-06-01T11:44:15Z', lastTransitionTime: '2026-06-01T11:44:15Z', message: kubelet is posting ready status, reason: KubeletReady, status: 'True', type: Ready}
---
apiVersion: node.k8s.io/v1
handler: runsc
kind: RuntimeClass
metadata:
  annotations: {}
  creationTimestamp: '2026-06-01T11:45:13Z'
  name: gvisor
  uid: 63ce5328-6942-48da-a8be-50d2af9c93eb
