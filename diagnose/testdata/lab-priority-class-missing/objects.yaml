# want: stuck admission-denied
# Recorded by TestAdmission/priority-class-missing.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  labels:
    kubernetes.io/metadata.name: urgent
  name: urgent
  uid: 34187533-2027-41e3-98bc-11125b019a53
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 5
eventTime: null
firstTimestamp: "2026-06-01T11:54:59Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-768d74bb67
  namespace: urgent
  resourceVersion: "564"
  uid: a9dd550b-003a-466c-a0d5-5c4020b05759
kind: Event
lastTimestamp: "2026-06-01T11:55:00Z"
message: 'Error creating: pods "web-768d74bb67-" is forbidden: no PriorityClass with
  name urgent was found'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-768d74bb67.18f777c65bf545fc
  namespace: urgent
  uid: 0ec271f9-fc81-434b-a794-4ef86b0b36ad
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
  namespace: urgent
  uid: 3c8dd384-a788-4b3f-90af-832cc11e75a9
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:54:59Z"
  generation: 1
  name: web
  namespace: urgent
  uid: cd0ad9ef-d349-4418-bed8-3338163badcf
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
  - lastTransitionTime: "2026-06-01T11:54:59Z"
    lastUpdateTime: "2026-06-01T11:54:59Z"
    message: Created new replica set "web-768d74bb67"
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
  creationTimestamp: "2026-06-01T11:54:59Z"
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
    uid: cd0ad9ef-d349-4418-bed8-3338163badcf
  uid: a9dd550b-003a-466c-a0d5-5c4020b05759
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
