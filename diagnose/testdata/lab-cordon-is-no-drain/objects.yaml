# want: nothing
# Recorded by TestDrainsAndNodes/a_plain_cordon.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T08:59:58Z"
  generateName: other-6f86c647cd-
  generation: 1
  labels:
    app: other
    pod-template-hash: 6f86c647cd
  name: other-6f86c647cd-56crw
  namespace: plain
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: other-6f86c647cd
    uid: fc34d23f-7592-4bcd-a427-58eeba01fc2b
  uid: 91ef07dc-eba1-4c8d-a0b9-dbc36dd75011
spec:
  containers:
  - image: other
    imagePullPolicy: Always
    name: other
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-pdz52
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: plain-old
  nodeSelector:
    case: plain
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
  - name: kube-api-access-pdz52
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
    lastTransitionTime: "2026-06-01T08:59:58Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T08:59:58Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T08:59:58Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T08:59:58Z"
    status: "True"
    type: Ready
  containerStatuses:
  - image: other
    imageID: ""
    lastState: {}
    name: other
    ready: true
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2026-06-01T08:59:58Z"
  phase: Running
  podIP: 198.18.147.79
  podIPs:
  - ip: 198.18.147.79
  qosClass: BestEffort
  startTime: "2026-06-01T08:59:58Z"
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T08:59:58Z"
  generateName: web-6cc6f76c6b-
  generation: 1
  labels:
    app: web
    pod-template-hash: 6cc6f76c6b
  name: web-6cc6f76c6b-xr9ht
  namespace: plain
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-6cc6f76c6b
    uid: 9e320d6b-0eb0-44ce-88cf-d880d9252ed1
  uid: 161b2190-c17c-4f13-9190-97cfb1acf8a4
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
      name: kube-api-access-2dtfx
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: plain-old
  nodeSelector:
    case: plain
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
  - name: kube-api-access-2dtfx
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
    lastTransitionTime: "2026-06-01T08:59:58Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T08:59:58Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T08:59:58Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T08:59:58Z"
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
        startedAt: "2026-06-01T08:59:58Z"
  phase: Running
  podIP: 198.18.34.168
  podIPs:
  - ip: 198.18.34.168
  qosClass: BestEffort
  startTime: "2026-06-01T08:59:58Z"
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T08:59:57Z"
  labels:
    case: plain
  name: plain-old
  uid: d2b793c1-ef54-4c76-bb89-54a2e3aa5842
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
  creationTimestamp: "2026-06-01T08:59:57Z"
  labels:
    kubernetes.io/metadata.name: plain
  name: plain
  uid: d607c319-0b82-47b6-bb29-b994c92c53be
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T08:59:57Z"
involvedObject:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  name: web
  namespace: plain
  resourceVersion: "297"
  uid: 4c17a08c-5f6d-467a-a0da-2da23eab40e2
kind: Event
lastTimestamp: "2026-06-01T08:59:57Z"
message: No matching pods found
metadata:
  creationTimestamp: "2026-06-01T08:59:58Z"
  name: web.18f778df9e5b5b4f
  namespace: plain
  uid: 3e178637-12be-417f-9e65-4de4bf3ceca9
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
  creationTimestamp: "2026-06-01T08:59:57Z"
  name: default
  namespace: plain
  uid: 8c86f82d-ebed-459e-a8b2-872217996360
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T08:59:58Z"
  generation: 1
  name: other
  namespace: plain
  uid: 0d4ed793-e79f-4f6a-8b3b-1514590acb86
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: other
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: other
    spec:
      containers:
      - image: other
        imagePullPolicy: Always
        name: other
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        case: plain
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
  - lastTransitionTime: "2026-06-01T08:59:58Z"
    lastUpdateTime: "2026-06-01T08:59:58Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-06-01T08:59:58Z"
    lastUpdateTime: "2026-06-01T08:59:58Z"
    message: ReplicaSet "other-6f86c647cd" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T08:59:57Z"
  generation: 1
  name: web
  namespace: plain
  uid: 19bf8712-41e2-4eba-af39-fd2809ca1500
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
        case: plain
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
  - lastTransitionTime: "2026-06-01T08:59:58Z"
    lastUpdateTime: "2026-06-01T08:59:58Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-06-01T08:59:57Z"
    lastUpdateTime: "2026-06-01T08:59:58Z"
    message: ReplicaSet "web-6cc6f76c6b" has successfully progressed.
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
  creationTimestamp: "2026-06-01T08:59:58Z"
  generation: 1
  labels:
    app: other
    pod-template-hash: 6f86c647cd
  name: other-6f86c647cd
  namespace: plain
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: other
    uid: 0d4ed793-e79f-4f6a-8b3b-1514590acb86
  uid: fc34d23f-7592-4bcd-a427-58eeba01fc2b
spec:
  replicas: 1
  selector:
    matchLabels:
      app: other
      pod-template-hash: 6f86c647cd
  template:
    metadata:
      labels:
        app: other
        pod-template-hash: 6f86c647cd
    spec:
      containers:
      - image: other
        imagePullPolicy: Always
        name: other
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        case: plain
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
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T08:59:57Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 6cc6f76c6b
  name: web-6cc6f76c6b
  namespace: plain
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 19bf8712-41e2-4eba-af39-fd2809ca1500
  uid: 9e320d6b-0eb0-44ce-88cf-d880d9252ed1
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 6cc6f76c6b
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 6cc6f76c6b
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
        case: plain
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
  creationTimestamp: "2026-06-01T08:59:57Z"
  generation: 1
  name: web
  namespace: plain
  uid: 4c17a08c-5f6d-467a-a0da-2da23eab40e2
spec:
  minAvailable: 1
  selector:
    matchLabels:
      app: web
status:
  conditions:
  - lastTransitionTime: "2026-06-01T08:59:57Z"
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
