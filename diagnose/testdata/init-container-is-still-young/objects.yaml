# want: waiting not-ready
# input: saved
# Written by kubelet 1.34.3 on containerd 1.6.20.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-06-01T11:57:16Z'
  generateName: web-78cb88f999-
  generation: 1
  labels: {app: web, pod-template-hash: 78cb88f999}
  name: web-78cb88f999-ctlcv
  namespace: init-never-ends
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-78cb88f999, uid: 559affc8-240a-42b7-8116-2b9672caf2e3}
  uid: 0a21f04f-66b7-4b54-a5b7-594955f6e132
spec:
  containers:
  - image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-pc67q, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  initContainers:
  - command: [sh, -c, sleep 86400]
    image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: wait-for-db
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-pc67q, readOnly: true}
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
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: kube-api-access-pc67q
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
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:10Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:57:31Z', message: 'containers with incomplete status: [wait-for-db]', observedGeneration: 1, reason: ContainersNotInitialized, status: 'False',
    type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:57:31Z', message: 'containers with unready status: [web]', observedGeneration: 1, reason: ContainersNotReady, status: 'False', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:57:31Z', message: 'containers with unready status: [web]', observedGeneration: 1, reason: ContainersNotReady, status: 'False', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:57:16Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  containerStatuses:
  - image: registry.example.com/busybox:1
    imageID: ''
    lastState: {}
    name: web
    ready: false
    restartCount: 0
    started: false
    state:
      waiting: {reason: PodInitializing}
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-pc67q, readOnly: true, recursiveReadOnly: Disabled}
  hostIP: 10.0.0.15
  hostIPs:
  - {ip: 10.0.0.15}
  initContainerStatuses:
  - containerID: containerd://b71ad8e22fb0200daa1d8836476043fec0ff9de58a8c9cdc05d5f7d22e4b8a2d
    image: registry.example.com/busybox:1
    imageID: sha256:2a306231c3722d90689346a182dab09a6d9641a56bcbe471bd2d4c8659645326
    lastState: {}
    name: wait-for-db
    ready: false
    resources: {}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-06-01T11:59:10Z'}
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-pc67q, readOnly: true, recursiveReadOnly: Disabled}
  observedGeneration: 1
  phase: Pending
  podIP: 10.0.0.38
  podIPs:
  - {ip: 10.0.0.38}
  qosClass: BestEffort
  startTime: '2026-06-01T11:57:31Z'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-06-01T11:57:16Z'
  generation: 1
  name: web
  namespace: init-never-ends
  uid: 4441ca03-e9c1-4098-ac24-d05477c60043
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
      initContainers:
      - command: [sh, -c, sleep 86400]
        image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: wait-for-db
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 2
status:
  conditions:
  - {lastTransitionTime: '2026-06-01T11:57:16Z', lastUpdateTime: '2026-06-01T11:57:16Z', message: Deployment does not have minimum availability., reason: MinimumReplicasUnavailable, status: 'False', type: Available}
  - {lastTransitionTime: '2026-06-01T11:59:17Z', lastUpdateTime: '2026-06-01T11:59:17Z', message: ReplicaSet "web-78cb88f999" has timed out progressing., reason: ProgressDeadlineExceeded, status: 'False',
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
  creationTimestamp: '2026-06-01T11:57:16Z'
  generation: 1
  labels: {app: web, pod-template-hash: 78cb88f999}
  name: web-78cb88f999
  namespace: init-never-ends
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: web, uid: 4441ca03-e9c1-4098-ac24-d05477c60043}
  uid: 559affc8-240a-42b7-8116-2b9672caf2e3
spec:
  replicas: 1
  selector:
    matchLabels: {app: web, pod-template-hash: 78cb88f999}
  template:
    metadata:
      labels: {app: web, pod-template-hash: 78cb88f999}
    spec:
      containers:
      - image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      initContainers:
      - command: [sh, -c, sleep 86400]
        image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: wait-for-db
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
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
  creationTimestamp: '2026-06-01T11:56:05Z'
  labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: node-1, kubernetes.io/os: linux}
  name: node-1
  uid: 4008f59d-703b-4b7e-9921-de13d9b731ec
spec: {}
status:
  allocatable: {cpu: '1', ephemeral-storage: '7575666266', hugepages-2Mi: '0', memory: 2953964Ki, pods: '110'}
  conditions:
  - {lastHeartbeatTime: '2026-06-01T11:56:14Z', lastTransitionTime: '2026-06-01T11:56:14Z', message: kubelet is posting ready status, reason: KubeletReady, status: 'True', type: Ready}
---
apiVersion: node.k8s.io/v1
handler: runsc
kind: RuntimeClass
metadata:
  annotations: {}
  creationTimestamp: '2026-06-01T11:57:12Z'
  name: gvisor
  uid: 63ce5328-6942-48da-a8be-50d2af9c93eb
