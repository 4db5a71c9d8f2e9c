# want: stuck drain-blocked
# Recorded by TestDrainsAndNodes/a_budget_that_needs_the_only_replica.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:29:57Z"
  generateName: web-7f77745548-
  generation: 1
  labels:
    app: web
    pod-template-hash: 7f77745548
  name: web-7f77745548-qp2rg
  namespace: single
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-7f77745548
    uid: 017701eb-5b23-4f88-bc82-f3afaae7a041
  uid: 9f1e34cb-8f31-4f82-b85c-c87fefdb1c66
spec:
  containers:
  - image: web
    imagePullPolicy: Always
    name: web
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-gfb8j
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: single-old
  nodeSelector:
    case: single
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - key: case
    operator: Exists
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-gfb8j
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
    lastTransitionTime: "2026-06-01T11:29:57Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:57Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:57Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:57Z"
    status: "True"
    type: Ready
  containerStatuses:
  - image: web
    imageID: ""
    lastState: {}
    name: web
    ready: true
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2026-06-01T11:29:57Z"
  phase: Running
  podIP: 198.18.70.130
  podIPs:
  - ip: 198.18.70.130
  qosClass: BestEffort
  startTime: "2026-06-01T11:29:57Z"
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:29:57Z"
  labels:
    case: single
  name: single-new
  uid: 05a86d59-68cd-4aa9-93b3-6aaf929d7be9
spec:
  taints:
  - effect: NoSchedule
    key: case
status:
  allocatable:
    cpu: "4"
    pods: "10"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: null
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: ""
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:29:57Z"
  labels:
    case: single
  name: single-old
  uid: cb61194d-c802-4562-84af-4e4745161520
spec:
  taints:
  - effect: NoSchedule
    key: case
  unschedulable: true
status:
  allocatable:
    cpu: "4"
    pods: "10"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: null
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: ""
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:29:57Z"
  labels:
    kubernetes.io/metadata.name: single
  name: single
  uid: 8edc7637-5fef-4cfa-b411-d9a19aca68bb
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 2
eventTime: null
firstTimestamp: "2026-06-01T11:29:57Z"
involvedObject:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  name: web
  namespace: single
  resourceVersion: "206"
  uid: 6f5f4c07-1ad2-413c-ae4c-7cbea9e1c842
kind: Event
lastTimestamp: "2026-06-01T11:29:57Z"
message: No matching pods found
metadata:
  creationTimestamp: "2026-06-01T11:29:57Z"
  name: web.18f778ddd2076e56
  namespace: single
  uid: 6411b660-7f81-46ec-a3b7-bffd6f7ee80d
reason: NoPods
reportingComponent: controllermanager
reportingInstance: ""
source:
  component: controllermanager
type: Normal
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:29:57Z"
  name: default
  namespace: single
  uid: 33d03c97-7b5e-4a0a-acfc-a6d9e707b986
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:29:57Z"
  generation: 1
  name: web
  namespace: single
  uid: 587c4f46-f2cd-4f9e-bfa1-7f6ba7f1c09f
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
      - image: web
        imagePullPolicy: Always
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        case: single
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - key: case
        operator: Exists
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2026-06-01T11:29:57Z"
    lastUpdateTime: "2026-06-01T11:29:57Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-06-01T11:29:57Z"
    lastUpdateTime: "2026-06-01T11:29:57Z"
    message: ReplicaSet "web-7f77745548" has successfully progressed.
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
  creationTimestamp: "2026-06-01T11:29:57Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 7f77745548
  name: web-7f77745548
  namespace: single
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 587c4f46-f2cd-4f9e-bfa1-7f6ba7f1c09f
  uid: 017701eb-5b23-4f88-bc82-f3afaae7a041
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 7f77745548
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 7f77745548
    spec:
      containers:
      - image: web
        imagePullPolicy: Always
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        case: single
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - key: case
        operator: Exists
status:
  availableReplicas: 1
  fullyLabeledReplicas: 1
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  creationTimestamp: "2026-06-01T11:29:57Z"
  generation: 1
  name: web
  namespace: single
  uid: 6f5f4c07-1ad2-413c-ae4c-7cbea9e1c842
spec:
  minAvailable: 1
  selector:
    matchLabels:
      app: web
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:29:57Z"
    message: ""
    observedGeneration: 1
    reason: InsufficientPods
    status: "False"
    type: DisruptionAllowed
  currentHealthy: 1
  desiredHealthy: 1
  disruptionsAllowed: 0
  expectedPods: 1
  observedGeneration: 1
