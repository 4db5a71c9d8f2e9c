# want: stuck drain-blocked
# Recorded by TestDrainsAndNodes/two_budgets_on_one_pod.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:29:59Z"
  generateName: web-6f59875778-
  generation: 1
  labels:
    app: web
    pod-template-hash: 6f59875778
  name: web-6f59875778-8hxbm
  namespace: twice
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-6f59875778
    uid: 69c1fd88-5e61-4825-835c-348be999efad
  uid: b2f9cc36-e7fe-47b4-92c6-cc80a266f2e6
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
      name: kube-api-access-8gtgk
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: twice-old
  nodeSelector:
    case: twice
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
  - name: kube-api-access-8gtgk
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
  podIP: 198.18.60.206
  podIPs:
  - ip: 198.18.60.206
  qosClass: BestEffort
  startTime: "2026-06-01T11:29:59Z"
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:30:00Z"
  labels:
    case: twice
  name: twice-new
  uid: ab86cef3-4c35-4886-a112-f4aaedce0525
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
    case: twice
  name: twice-old
  uid: 6853b170-c506-4c23-94b7-ea0e91570e17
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
    kubernetes.io/metadata.name: twice
  name: twice
  uid: 006b9964-026c-48cd-bd26-4ad1f07bb261
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:29:59Z"
involvedObject:
  apiVersion: v1
  kind: Pod
  name: web-6f59875778-8hxbm
  namespace: twice
  resourceVersion: "435"
  uid: b2f9cc36-e7fe-47b4-92c6-cc80a266f2e6
kind: Event
lastTimestamp: "2026-06-01T11:29:59Z"
message: Pod "twice"/"web-6f59875778-8hxbm" matches multiple PodDisruptionBudgets.  Chose
  "web" arbitrarily.
metadata:
  creationTimestamp: "2026-06-01T11:29:59Z"
  name: web-6f59875778-8hxbm.18f778e0503b1b22
  namespace: twice
  uid: 39c76e6d-2ea7-44b4-891b-d93ccf089441
reason: MultiplePodDisruptionBudgets
reportingComponent: controllermanager
reportingInstance: ""
source:
  component: controllermanager
type: Warning
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:29:59Z"
  name: default
  namespace: twice
  uid: 38e28e76-62f0-4a56-b173-74f9d1a5955c
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:29:59Z"
  generation: 1
  name: web
  namespace: twice
  uid: dac04e6e-a4fb-46e8-a15d-cf665564451f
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
        case: twice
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
  - lastTransitionTime: "2026-06-01T11:30:00Z"
    lastUpdateTime: "2026-06-01T11:30:00Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-06-01T11:29:59Z"
    lastUpdateTime: "2026-06-01T11:30:00Z"
    message: ReplicaSet "web-6f59875778" has successfully progressed.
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
  creationTimestamp: "2026-06-01T11:29:59Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 6f59875778
  name: web-6f59875778
  namespace: twice
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: dac04e6e-a4fb-46e8-a15d-cf665564451f
  uid: 69c1fd88-5e61-4825-835c-348be999efad
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 6f59875778
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 6f59875778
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
        case: twice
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
  creationTimestamp: "2026-06-01T11:29:59Z"
  generation: 1
  name: web
  namespace: twice
  uid: 7336effe-568f-44e1-aa97-26838d0b9690
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: web
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:29:59Z"
    message: ""
    observedGeneration: 1
    reason: SufficientPods
    status: "True"
    type: DisruptionAllowed
  currentHealthy: 1
  desiredHealthy: 0
  disruptionsAllowed: 1
  expectedPods: 1
  observedGeneration: 1
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  creationTimestamp: "2026-06-01T11:29:59Z"
  generation: 1
  name: web-too
  namespace: twice
  uid: 025f68b4-2452-4911-ace8-9926b6f8c609
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: web
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:30:00Z"
    message: ""
    observedGeneration: 1
    reason: SufficientPods
    status: "True"
    type: DisruptionAllowed
  currentHealthy: 1
  desiredHealthy: 0
  disruptionsAllowed: 1
  expectedPods: 1
  observedGeneration: 1
