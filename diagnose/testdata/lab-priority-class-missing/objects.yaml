# want: stuck admission-denied
# Recorded by TestAdmission/priority-class-missing.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:54:58Z"
  labels:
    kubernetes.io/metadata.name: urgent
  name: urgent
  uid: 283f94cb-2aa8-4fb0-bc93-b31e2b606295
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 7
eventTime: null
firstTimestamp: "2026-06-01T11:54:59Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-768d74bb67
  namespace: urgent
  resourceVersion: "644"
  uid: 39dc10af-90f3-4d39-8d70-17afd8edea43
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-768d74bb67-" is forbidden: no PriorityClass with
  name urgent was found'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-768d74bb67.18f7796aa48d2366
  namespace: urgent
  uid: e1ce2a5f-3a75-44bf-9670-491fd7504818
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
  namespace: urgent
  uid: 31a14eac-b499-4473-a270-f615ecae8442
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:54:58Z"
  generation: 1
  name: web
  namespace: urgent
  uid: e13d913e-5073-4ec6-a498-26008decc528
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
      priorityClassName: urgent
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:54:58Z"
    lastUpdateTime: "2026-06-01T11:54:58Z"
    message: Created new replica set "web-768d74bb67"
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
    message: 'pods "web-768d74bb67-" is forbidden: no PriorityClass with name urgent
      was found'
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
    pod-template-hash: 768d74bb67
  name: web-768d74bb67
  namespace: urgent
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: e13d913e-5073-4ec6-a498-26008decc528
  uid: 39dc10af-90f3-4d39-8d70-17afd8edea43
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 768d74bb67
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 768d74bb67
    spec:
      containers:
      - image: web
        imagePullPolicy: Always
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      priorityClassName: urgent
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:54:59Z"
    message: 'pods "web-768d74bb67-" is forbidden: no PriorityClass with name urgent
      was found'
    reason: FailedCreate
    status: "True"
    type: ReplicaFailure
  observedGeneration: 1
  replicas: 0
