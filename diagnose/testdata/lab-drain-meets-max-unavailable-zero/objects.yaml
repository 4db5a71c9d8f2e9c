# want: stuck drain-blocked
# Recorded by TestDrainsAndNodes/a_budget_that_allows_nothing.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:29:59Z"
  generateName: web-7dd9d7b96b-
  generation: 1
  labels:
    app: web
    pod-template-hash: 7dd9d7b96b
  name: web-7dd9d7b96b-2nf6d
  namespace: zero
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-7dd9d7b96b
    uid: a6530379-23df-4673-a676-8c52b3295f77
  uid: c618dbfd-4605-41a3-97c5-c9bc9e734379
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
      name: kube-api-access-stflt
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: zero-old
  nodeSelector:
    case: zero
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
  - name: kube-api-access-stflt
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
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:59Z"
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
        startedAt: "2026-06-01T11:29:59Z"
  phase: Running
  podIP: 198.18.108.235
  podIPs:
  - ip: 198.18.108.235
  qosClass: BestEffort
  startTime: "2026-06-01T11:29:59Z"
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:29:59Z"
  generateName: web-7dd9d7b96b-
  generation: 1
  labels:
    app: web
    pod-template-hash: 7dd9d7b96b
  name: web-7dd9d7b96b-pqm6j
  namespace: zero
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-7dd9d7b96b
    uid: a6530379-23df-4673-a676-8c52b3295f77
  uid: 5b9d0b7f-6850-4ec1-b264-6fd79679f130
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
      name: kube-api-access-5v6mc
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: zero-old
  nodeSelector:
    case: zero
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
  - name: kube-api-access-5v6mc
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
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:59Z"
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
        startedAt: "2026-06-01T11:29:59Z"
  phase: Running
  podIP: 198.18.199.113
  podIPs:
  - ip: 198.18.199.113
  qosClass: BestEffort
  startTime: "2026-06-01T11:29:59Z"
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:29:59Z"
  labels:
    case: zero
  name: zero-new
  uid: d15ba485-643e-453a-97bc-7ef668035fe2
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
  creationTimestamp: "2026-06-01T11:29:59Z"
  labels:
    case: zero
  name: zero-old
  uid: 9113800e-532a-4d68-87e4-c85eab5a5711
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
  creationTimestamp: "2026-06-01T11:29:59Z"
  labels:
    kubernetes.io/metadata.name: zero
  name: zero
  uid: bdaa4917-8488-4ff7-bd4c-a8fb30c0977e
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
  namespace: zero
  resourceVersion: "478"
  uid: c4e1301b-1b40-4bff-a4b6-8292d6a1ef26
kind: Event
lastTimestamp: "2026-06-01T11:29:59Z"
message: No matching pods found
metadata:
  creationTimestamp: "2026-06-01T11:29:59Z"
  name: web.18f778e0d6f81c59
  namespace: zero
  uid: 46df624e-0380-45ed-b11d-111f25c69cd1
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
  creationTimestamp: "2026-06-01T11:29:59Z"
  name: default
  namespace: zero
  uid: 95c0174f-b7dd-4c1c-85a2-274e06bb58f0
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:29:59Z"
  generation: 1
  name: web
  namespace: zero
  uid: e6020801-6d32-4dd7-b3a6-7c8c37f68477
spec:
  progressDeadlineSeconds: 600
  replicas: 2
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
        case: zero
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - key: case
        operator: Exists
status:
  availableReplicas: 2
  conditions:
  - lastTransitionTime: "2026-06-01T11:29:59Z"
    lastUpdateTime: "2026-06-01T11:29:59Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-06-01T11:29:59Z"
    lastUpdateTime: "2026-06-01T11:29:59Z"
    message: ReplicaSet "web-7dd9d7b96b" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 2
  replicas: 2
  updatedReplicas: 2
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "2"
    deployment.kubernetes.io/max-replicas: "3"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:29:59Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 7dd9d7b96b
  name: web-7dd9d7b96b
  namespace: zero
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: e6020801-6d32-4dd7-b3a6-7c8c37f68477
  uid: a6530379-23df-4673-a676-8c52b3295f77
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
      pod-template-hash: 7dd9d7b96b
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 7dd9d7b96b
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
        case: zero
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - key: case
        operator: Exists
status:
  availableReplicas: 2
  fullyLabeledReplicas: 2
  observedGeneration: 1
  readyReplicas: 2
  replicas: 2
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  creationTimestamp: "2026-06-01T11:29:59Z"
  generation: 1
  name: web
  namespace: zero
  uid: c4e1301b-1b40-4bff-a4b6-8292d6a1ef26
spec:
  maxUnavailable: 0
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
  currentHealthy: 2
  desiredHealthy: 2
  disruptionsAllowed: 0
  expectedPods: 2
  observedGeneration: 1
