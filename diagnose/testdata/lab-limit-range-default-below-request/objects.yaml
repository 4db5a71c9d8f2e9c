# want: stuck admission-denied
# Recorded by TestAdmission/a_LimitRange_whose_default_is_below_the_request.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  labels:
    kubernetes.io/metadata.name: ranged
  name: ranged
  uid: 86f8184c-5cb2-4d48-8eb5-6ed54d85aa62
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
  resourceVersion: "594"
  uid: 3591d5d7-01c4-45cd-abf5-28e05d526b04
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: Pod "web-59879dffb7-r78gl" is invalid: spec.containers[0].resources.requests:
  Invalid value: "700m": must be less than or equal to cpu limit of 500m'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-59879dffb7.18f777c695f1ba01
  namespace: ranged
  uid: 6bc8815e-edc0-44e8-b43f-22c2b134d34a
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
firstTimestamp: "2026-06-01T11:55:00Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-59879dffb7
  namespace: ranged
  resourceVersion: "598"
  uid: 3591d5d7-01c4-45cd-abf5-28e05d526b04
kind: Event
lastTimestamp: "2026-06-01T11:55:00Z"
message: 'Error creating: Pod "web-59879dffb7-6gdds" is invalid: spec.containers[0].resources.requests:
  Invalid value: "700m": must be less than or equal to cpu limit of 500m'
metadata:
  creationTimestamp: "2026-06-01T11:55:00Z"
  name: web-59879dffb7.18f777c69a7125f0
  namespace: ranged
  uid: 1c166a2f-8862-4179-9861-d845649caf01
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
firstTimestamp: "2026-06-01T11:55:00Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-59879dffb7
  namespace: ranged
  resourceVersion: "598"
  uid: 3591d5d7-01c4-45cd-abf5-28e05d526b04
kind: Event
lastTimestamp: "2026-06-01T11:55:00Z"
message: 'Error creating: Pod "web-59879dffb7-lz2dz" is invalid: spec.containers[0].resources.requests:
  Invalid value: "700m": must be less than or equal to cpu limit of 500m'
metadata:
  creationTimestamp: "2026-06-01T11:55:00Z"
  name: web-59879dffb7.18f777c69ac7fac4
  namespace: ranged
  uid: 55750d68-23cd-4b7a-bc6c-01d515f90dec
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
firstTimestamp: "2026-06-01T11:55:00Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-59879dffb7
  namespace: ranged
  resourceVersion: "598"
  uid: 3591d5d7-01c4-45cd-abf5-28e05d526b04
kind: Event
lastTimestamp: "2026-06-01T11:55:00Z"
message: 'Error creating: Pod "web-59879dffb7-9bkgg" is invalid: spec.containers[0].resources.requests:
  Invalid value: "700m": must be less than or equal to cpu limit of 500m'
metadata:
  creationTimestamp: "2026-06-01T11:55:00Z"
  name: web-59879dffb7.18f777c69d0bdf28
  namespace: ranged
  uid: e7c8b6c2-070a-4405-a82b-cb09d9e57ab8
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
firstTimestamp: "2026-06-01T11:55:00Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-59879dffb7
  namespace: ranged
  resourceVersion: "598"
  uid: 3591d5d7-01c4-45cd-abf5-28e05d526b04
kind: Event
lastTimestamp: "2026-06-01T11:55:00Z"
message: 'Error creating: Pod "web-59879dffb7-fnsd2" is invalid: spec.containers[0].resources.requests:
  Invalid value: "700m": must be less than or equal to cpu limit of 500m'
metadata:
  creationTimestamp: "2026-06-01T11:55:00Z"
  name: web-59879dffb7.18f777c6a11986c0
  namespace: ranged
  uid: 99b52cc9-d776-4a66-8344-a0f25eb88767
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
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: default
  namespace: ranged
  uid: e09b6f8b-0f36-4124-a893-fbb70e909cd3
---
apiVersion: v1
kind: LimitRange
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: defaults
  namespace: ranged
  uid: 78458588-b3a0-4b6a-94c0-29080f29ae6b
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
  creationTimestamp: "2026-06-01T11:54:59Z"
  generation: 1
  name: web
  namespace: ranged
  uid: 1960cab1-ad80-4f3b-81fa-8f334cb371ce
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
  - lastTransitionTime: "2026-06-01T11:55:00Z"
    lastUpdateTime: "2026-06-01T11:55:00Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-06-01T11:54:59Z"
    lastUpdateTime: "2026-06-01T11:54:59Z"
    message: 'Pod "web-59879dffb7-r78gl" is invalid: spec.containers[0].resources.requests:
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
  creationTimestamp: "2026-06-01T11:54:59Z"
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
    uid: 1960cab1-ad80-4f3b-81fa-8f334cb371ce
  uid: 3591d5d7-01c4-45cd-abf5-28e05d526b04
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
    message: 'Pod "web-59879dffb7-r78gl" is invalid: spec.containers[0].resources.requests:
      Invalid value: "700m": must be less than or equal to cpu limit of 500m'
    reason: FailedCreate
    status: "True"
    type: ReplicaFailure
  observedGeneration: 1
  replicas: 0
