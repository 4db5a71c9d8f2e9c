# want: stuck admission-denied
# Recorded by TestAdmission/a_LimitRange_whose_default_is_below_the_request.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:54:58Z"
  labels:
    kubernetes.io/metadata.name: ranged
  name: ranged
  uid: 01307bb6-8c4b-43bd-b8a1-19f051ade3bd
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:54:59Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-59879dffb7
  namespace: ranged
  resourceVersion: "588"
  uid: 4dbd95e5-80fc-4660-bcc4-4d37a71c9e95
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: Pod "web-59879dffb7-j7qcw" is invalid: spec.containers[0].resources.requests:
  Invalid value: "700m": must be less than or equal to cpu limit of 500m'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-59879dffb7.18f77969f03efff4
  namespace: ranged
  uid: 7398a962-5f05-4994-b1e4-f03f862cd25d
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
firstTimestamp: "2026-06-01T11:54:59Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-59879dffb7
  namespace: ranged
  resourceVersion: "588"
  uid: 4dbd95e5-80fc-4660-bcc4-4d37a71c9e95
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: Pod "web-59879dffb7-4c2qk" is invalid: spec.containers[0].resources.requests:
  Invalid value: "700m": must be less than or equal to cpu limit of 500m'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-59879dffb7.18f77969fab46a0e
  namespace: ranged
  uid: e761cba8-3f98-427b-b486-506a6e0bb0df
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
firstTimestamp: "2026-06-01T11:54:59Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-59879dffb7
  namespace: ranged
  resourceVersion: "596"
  uid: 4dbd95e5-80fc-4660-bcc4-4d37a71c9e95
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: Pod "web-59879dffb7-qmcdh" is invalid: spec.containers[0].resources.requests:
  Invalid value: "700m": must be less than or equal to cpu limit of 500m'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-59879dffb7.18f7796a0726e340
  namespace: ranged
  uid: 23c5f69c-c912-4b7f-a577-7a0724edea84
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
firstTimestamp: "2026-06-01T11:54:59Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-59879dffb7
  namespace: ranged
  resourceVersion: "596"
  uid: 4dbd95e5-80fc-4660-bcc4-4d37a71c9e95
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: Pod "web-59879dffb7-tfrwx" is invalid: spec.containers[0].resources.requests:
  Invalid value: "700m": must be less than or equal to cpu limit of 500m'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-59879dffb7.18f7796a096da85f
  namespace: ranged
  uid: c6585631-5ba3-4c00-89e6-2f110c01f433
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
firstTimestamp: "2026-06-01T11:54:59Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-59879dffb7
  namespace: ranged
  resourceVersion: "596"
  uid: 4dbd95e5-80fc-4660-bcc4-4d37a71c9e95
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: Pod "web-59879dffb7-bqhx4" is invalid: spec.containers[0].resources.requests:
  Invalid value: "700m": must be less than or equal to cpu limit of 500m'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-59879dffb7.18f7796a0b3f1ffc
  namespace: ranged
  uid: 920a2f28-f862-46a6-bdff-d3492ff3c78c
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
firstTimestamp: "2026-06-01T11:54:59Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-59879dffb7
  namespace: ranged
  resourceVersion: "596"
  uid: 4dbd95e5-80fc-4660-bcc4-4d37a71c9e95
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: Pod "web-59879dffb7-n6f7l" is invalid: spec.containers[0].resources.requests:
  Invalid value: "700m": must be less than or equal to cpu limit of 500m'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-59879dffb7.18f7796a0ca45c4a
  namespace: ranged
  uid: b4890c28-b25e-40bd-8eb1-309a028259b2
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
  creationTimestamp: "2026-06-01T11:54:58Z"
  name: default
  namespace: ranged
  uid: a9c272fe-620f-4821-b76d-712fc8aa9a3c
---
apiVersion: v1
kind: LimitRange
metadata:
  creationTimestamp: "2026-06-01T11:54:58Z"
  name: defaults
  namespace: ranged
  uid: 335af8ba-7cc8-45ad-8476-7d5ba5ec3dd6
spec:
  limits:
  - default:
      cpu: 500m
    defaultRequest:
      cpu: 500m
    type: Container
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:54:58Z"
  generation: 1
  name: web
  namespace: ranged
  uid: 8117c862-0ee4-4371-8567-488b2c1ed5a4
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
        resources:
          requests:
            cpu: 700m
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:54:59Z"
    lastUpdateTime: "2026-06-01T11:54:59Z"
    message: Created new replica set "web-59879dffb7"
    reason: NewReplicaSetCreated
    status: "True"
    type: Progressing
  - lastTransitionTime: "2026-06-01T11:54:59Z"
    lastUpdateTime: "2026-06-01T11:54:59Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-06-01T11:54:59Z"
    lastUpdateTime: "2026-06-01T11:54:59Z"
    message: 'Pod "web-59879dffb7-j7qcw" is invalid: spec.containers[0].resources.requests:
      Invalid value: "700m": must be less than or equal to cpu limit of 500m'
    reason: FailedCreate
    status: "True"
    type: ReplicaFailure
  observedGeneration: 1
  unavailableReplicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:54:58Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 59879dffb7
  name: web-59879dffb7
  namespace: ranged
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 8117c862-0ee4-4371-8567-488b2c1ed5a4
  uid: 4dbd95e5-80fc-4660-bcc4-4d37a71c9e95
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 59879dffb7
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 59879dffb7
    spec:
      containers:
      - image: web
        imagePullPolicy: Always
        name: web
        resources:
          requests:
            cpu: 700m
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:54:59Z"
    message: 'Pod "web-59879dffb7-4c2qk" is invalid: spec.containers[0].resources.requests:
      Invalid value: "700m": must be less than or equal to cpu limit of 500m'
    reason: FailedCreate
    status: "True"
    type: ReplicaFailure
  observedGeneration: 1
  replicas: 0
