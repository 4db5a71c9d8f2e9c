# want: stuck admission-denied
# Recorded by TestAdmission/runtime-class-mistyped.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  labels:
    kubernetes.io/metadata.name: gvisor
  name: gvisor
  uid: 19cb12bc-7f13-402e-979d-7d8d83b98c82
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 8
eventTime: null
firstTimestamp: "2026-06-01T11:54:59Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-7f85d849c8
  namespace: gvisor
  resourceVersion: "659"
  uid: 512d3685-2532-4352-957f-c53900f57dbf
kind: Event
lastTimestamp: "2026-06-01T11:55:00Z"
message: 'Error creating: pods "web-7f85d849c8-" is forbidden: pod rejected: RuntimeClass
  "gvisr" not found'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-7f85d849c8.18f7796ac58b6b11
  namespace: gvisor
  uid: 71cbf2d6-d140-4f24-b501-76d3edc4cbeb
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
  namespace: gvisor
  uid: 6d7c845c-d78e-4aeb-bb6e-1a78e4ffbfbe
---
apiVersion: node.k8s.io/v1
handler: runsc
kind: RuntimeClass
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: gvisor
  uid: 7842460f-88c9-4101-a3cf-ea098645dfbc
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:54:59Z"
  generation: 1
  name: web
  namespace: gvisor
  uid: 0c60256e-2dbc-4976-ae47-c9ba55603284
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
      restartPolicy: Always
      runtimeClassName: gvisr
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:54:59Z"
    lastUpdateTime: "2026-06-01T11:54:59Z"
    message: Created new replica set "web-7f85d849c8"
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
    message: 'pods "web-7f85d849c8-" is forbidden: pod rejected: RuntimeClass "gvisr"
      not found'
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
    pod-template-hash: 7f85d849c8
  name: web-7f85d849c8
  namespace: gvisor
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 0c60256e-2dbc-4976-ae47-c9ba55603284
  uid: 512d3685-2532-4352-957f-c53900f57dbf
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 7f85d849c8
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 7f85d849c8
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
      runtimeClassName: gvisr
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:54:59Z"
    message: 'pods "web-7f85d849c8-" is forbidden: pod rejected: RuntimeClass "gvisr"
      not found'
    reason: FailedCreate
    status: "True"
    type: ReplicaFailure
  observedGeneration: 1
  replicas: 0
