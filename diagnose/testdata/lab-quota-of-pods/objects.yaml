# want: stuck namespace-quota
# Recorded by TestPendingPods/a_quota_with_no_room.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:50:00Z"
  generateName: web-7fc574699b-
  generation: 1
  labels:
    app: web
    pod-template-hash: 7fc574699b
  name: web-7fc574699b-kwlph
  namespace: full
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-7fc574699b
    uid: b3fe2369-b8ef-425c-92a4-7745b2145fcb
  uid: 99c395a9-bd0f-45e6-9255-46853841c69a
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
      name: kube-api-access-4j8mt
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
  - name: kube-api-access-4j8mt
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
    lastTransitionTime: "2026-06-01T11:50:00Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:50:00Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:50:00Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:50:00Z"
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
        startedAt: "2026-06-01T11:50:00Z"
  phase: Running
  podIP: 198.18.85.156
  podIPs:
  - ip: 198.18.85.156
  qosClass: BestEffort
  startTime: "2026-06-01T11:50:00Z"
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:49:59Z"
  labels:
    kubernetes.io/hostname: node-1
    kubernetes.io/os: linux
  name: node-1
  uid: 3d4337f1-11b6-48d3-9dfb-b3b6994da47a
spec: {}
status:
  allocatable:
    cpu: "64"
    memory: 256Gi
    pods: "500"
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
  creationTimestamp: "2026-06-01T11:49:59Z"
  labels:
    kubernetes.io/metadata.name: full
  name: full
  uid: 08a36821-1ffe-426e-92f0-d9b227369a4f
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:50:00Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-7fc574699b
  namespace: full
  resourceVersion: "207"
  uid: b3fe2369-b8ef-425c-92a4-7745b2145fcb
kind: Event
lastTimestamp: "2026-06-01T11:50:00Z"
message: 'Error creating: pods "web-7fc574699b-gg6kr" is forbidden: exceeded quota:
  team, requested: pods=1, used: pods=1, limited: pods=1'
metadata:
  creationTimestamp: "2026-06-01T11:50:00Z"
  name: web-7fc574699b.18f776a7153ed476
  namespace: full
  uid: d94f53d1-df00-4c32-9d0d-27bada4b1c35
reason: FailedCreate
reportingComponent: replicaset-controller
reportingInstance: ""
source:
  component: replicaset-controller
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:50:00Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-7fc574699b
  namespace: full
  resourceVersion: "207"
  uid: b3fe2369-b8ef-425c-92a4-7745b2145fcb
kind: Event
lastTimestamp: "2026-06-01T11:50:00Z"
message: 'Error creating: pods "web-7fc574699b-mccnn" is forbidden: exceeded quota:
  team, requested: pods=1, used: pods=1, limited: pods=1'
metadata:
  creationTimestamp: "2026-06-01T11:50:00Z"
  name: web-7fc574699b.18f776a7153f33ae
  namespace: full
  uid: a7e993d5-8477-42d0-9209-59f49c78a9f8
reason: FailedCreate
reportingComponent: replicaset-controller
reportingInstance: ""
source:
  component: replicaset-controller
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:50:00Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-7fc574699b
  namespace: full
  resourceVersion: "220"
  uid: b3fe2369-b8ef-425c-92a4-7745b2145fcb
kind: Event
lastTimestamp: "2026-06-01T11:50:00Z"
message: 'Error creating: pods "web-7fc574699b-chv7h" is forbidden: exceeded quota:
  team, requested: pods=1, used: pods=1, limited: pods=1'
metadata:
  creationTimestamp: "2026-06-01T11:50:00Z"
  name: web-7fc574699b.18f776a71a9cb188
  namespace: full
  uid: 2f0343c1-5ff3-4b5d-b17a-5842ccbdab13
reason: FailedCreate
reportingComponent: replicaset-controller
reportingInstance: ""
source:
  component: replicaset-controller
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:50:00Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-7fc574699b
  namespace: full
  resourceVersion: "232"
  uid: b3fe2369-b8ef-425c-92a4-7745b2145fcb
kind: Event
lastTimestamp: "2026-06-01T11:50:00Z"
message: 'Error creating: pods "web-7fc574699b-qkj45" is forbidden: exceeded quota:
  team, requested: pods=1, used: pods=1, limited: pods=1'
metadata:
  creationTimestamp: "2026-06-01T11:50:00Z"
  name: web-7fc574699b.18f776a71d835082
  namespace: full
  uid: 1b65cf08-6879-4c7c-96c5-606ce2bccd13
reason: FailedCreate
reportingComponent: replicaset-controller
reportingInstance: ""
source:
  component: replicaset-controller
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:50:00Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-7fc574699b
  namespace: full
  resourceVersion: "236"
  uid: b3fe2369-b8ef-425c-92a4-7745b2145fcb
kind: Event
lastTimestamp: "2026-06-01T11:50:00Z"
message: 'Error creating: pods "web-7fc574699b-hgr5m" is forbidden: exceeded quota:
  team, requested: pods=1, used: pods=1, limited: pods=1'
metadata:
  creationTimestamp: "2026-06-01T11:50:00Z"
  name: web-7fc574699b.18f776a71e75d4b3
  namespace: full
  uid: 0f93da16-13d2-44b6-a9a8-6468b00ac425
reason: FailedCreate
reportingComponent: replicaset-controller
reportingInstance: ""
source:
  component: replicaset-controller
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:50:00Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-7fc574699b
  namespace: full
  resourceVersion: "236"
  uid: b3fe2369-b8ef-425c-92a4-7745b2145fcb
kind: Event
lastTimestamp: "2026-06-01T11:50:00Z"
message: 'Error creating: pods "web-7fc574699b-t5bhl" is forbidden: exceeded quota:
  team, requested: pods=1, used: pods=1, limited: pods=1'
metadata:
  creationTimestamp: "2026-06-01T11:50:00Z"
  name: web-7fc574699b.18f776a71febdb88
  namespace: full
  uid: 30701e8d-b3d8-4010-a480-e4ae5e5f4834
reason: FailedCreate
reportingComponent: replicaset-controller
reportingInstance: ""
source:
  component: replicaset-controller
type: Warning
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:49:59Z"
  name: default
  namespace: full
  uid: 6ee67104-1617-4e77-937b-1903c4d2261f
---
apiVersion: v1
kind: ResourceQuota
metadata:
  creationTimestamp: "2026-06-01T11:49:59Z"
  name: team
  namespace: full
  uid: 873646da-a908-47c3-970d-d12f7bdef8b4
spec:
  hard:
    pods: "1"
status:
  hard:
    pods: "1"
  used:
    pods: "1"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:50:00Z"
  generation: 1
  name: web
  namespace: full
  uid: e607ea18-be6e-4ae4-b6d4-27e54c208559
spec:
  progressDeadlineSeconds: 600
  replicas: 3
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
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2026-06-01T11:50:00Z"
    lastUpdateTime: "2026-06-01T11:50:00Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-06-01T11:50:00Z"
    lastUpdateTime: "2026-06-01T11:50:00Z"
    message: 'pods "web-7fc574699b-gg6kr" is forbidden: exceeded quota: team, requested:
      pods=1, used: pods=1, limited: pods=1'
    reason: FailedCreate
    status: "True"
    type: ReplicaFailure
  - lastTransitionTime: "2026-06-01T11:50:00Z"
    lastUpdateTime: "2026-06-01T11:50:00Z"
    message: ReplicaSet "web-7fc574699b" is progressing.
    reason: ReplicaSetUpdated
    status: "True"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  unavailableReplicas: 2
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "3"
    deployment.kubernetes.io/max-replicas: "4"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:50:00Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 7fc574699b
  name: web-7fc574699b
  namespace: full
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: e607ea18-be6e-4ae4-b6d4-27e54c208559
  uid: b3fe2369-b8ef-425c-92a4-7745b2145fcb
spec:
  replicas: 3
  selector:
    matchLabels:
      app: web
      pod-template-hash: 7fc574699b
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 7fc574699b
    spec:
      containers:
      - image: web
        imagePullPolicy: Always
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2026-06-01T11:50:00Z"
    message: 'pods "web-7fc574699b-gg6kr" is forbidden: exceeded quota: team, requested:
      pods=1, used: pods=1, limited: pods=1'
    reason: FailedCreate
    status: "True"
    type: ReplicaFailure
  fullyLabeledReplicas: 1
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
