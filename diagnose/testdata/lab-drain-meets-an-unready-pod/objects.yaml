# want: stuck drain-blocked, stuck not-ready
# Recorded by TestDrainsAndNodes/a_budget_that_holds_an_unready_pod.
apiVersion: v1
kind: Pod
metadata:
  annotations:
    lab/kubelet: unready
  creationTimestamp: "2026-06-01T11:29:59Z"
  generateName: web-868b7658f7-
  generation: 1
  labels:
    app: web
    pod-template-hash: 868b7658f7
  name: web-868b7658f7-jml5x
  namespace: sick
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-868b7658f7
    uid: 5afcef12-6dd5-4f7a-8523-f63e01a0bdf5
  uid: 4651c43e-e9d5-4c94-9c3c-d38825de133a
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
      name: kube-api-access-r85l9
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: sick-old
  nodeSelector:
    case: sick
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
  - name: kube-api-access-r85l9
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
    lastTransitionTime: "2026-06-01T11:29:59Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:59Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:59Z"
    reason: ContainersNotReady
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:59Z"
    reason: ContainersNotReady
    status: "False"
    type: Ready
  containerStatuses:
  - image: web
    imageID: ""
    lastState: {}
    name: web
    ready: false
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2026-06-01T11:29:59Z"
  phase: Running
  podIP: 198.18.38.157
  podIPs:
  - ip: 198.18.38.157
  qosClass: BestEffort
  startTime: "2026-06-01T11:29:59Z"
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:29:59Z"
  labels:
    case: sick
  name: sick-new
  uid: b20daeb8-2b64-430b-ab4d-0dedaf26272a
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
  creationTimestamp: "2026-06-01T11:29:58Z"
  labels:
    case: sick
  name: sick-old
  uid: 3044d004-1944-4842-9640-e8e8a0101360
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
  creationTimestamp: "2026-06-01T11:29:58Z"
  labels:
    kubernetes.io/metadata.name: sick
  name: sick
  uid: 311ac0e0-267e-4bba-b280-8813f5846683
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 2
eventTime: null
firstTimestamp: "2026-06-01T11:29:59Z"
involvedObject:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  name: web
  namespace: sick
  resourceVersion: "234"
  uid: 889b3e99-02e1-4b7d-95b2-7bce3fa647bd
kind: Event
lastTimestamp: "2026-06-01T11:29:59Z"
message: No matching pods found
metadata:
  creationTimestamp: "2026-06-01T11:29:59Z"
  name: web.18f778de3c438f30
  namespace: sick
  uid: f8f13989-3ea3-47b0-a641-c551a3e7b207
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
  creationTimestamp: "2026-06-01T11:29:58Z"
  name: default
  namespace: sick
  uid: 20dd8e20-8028-4ebd-ac8a-1ad4d5c5a60a
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:29:58Z"
  generation: 1
  name: web
  namespace: sick
  uid: 9b997896-6ba0-4f94-b3b7-c0857ad0a4d0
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
      annotations:
        lab/kubelet: unready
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
        case: sick
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - key: case
        operator: Exists
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:29:59Z"
    lastUpdateTime: "2026-06-01T11:29:59Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-06-01T11:29:59Z"
    lastUpdateTime: "2026-06-01T11:29:59Z"
    message: ReplicaSet "web-868b7658f7" is progressing.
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
  creationTimestamp: "2026-06-01T11:29:59Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 868b7658f7
  name: web-868b7658f7
  namespace: sick
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 9b997896-6ba0-4f94-b3b7-c0857ad0a4d0
  uid: 5afcef12-6dd5-4f7a-8523-f63e01a0bdf5
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 868b7658f7
  template:
    metadata:
      annotations:
        lab/kubelet: unready
      labels:
        app: web
        pod-template-hash: 868b7658f7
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
        case: sick
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - key: case
        operator: Exists
status:
  fullyLabeledReplicas: 1
  observedGeneration: 1
  replicas: 1
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  creationTimestamp: "2026-06-01T11:29:59Z"
  generation: 1
  name: web
  namespace: sick
  uid: 889b3e99-02e1-4b7d-95b2-7bce3fa647bd
spec:
  minAvailable: 1
  selector:
    matchLabels:
      app: web
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:29:59Z"
    message: ""
    observedGeneration: 1
    reason: InsufficientPods
    status: "False"
    type: DisruptionAllowed
  currentHealthy: 0
  desiredHealthy: 1
  disruptionsAllowed: 0
  expectedPods: 1
  observedGeneration: 1
