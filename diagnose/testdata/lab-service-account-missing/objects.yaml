# want: stuck admission-denied
# Recorded by TestAdmission/service-account-missing.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  labels:
    kubernetes.io/metadata.name: account
  name: account
  uid: ca5c2729-356d-4af1-a690-6187af4e8201
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 6
eventTime: null
firstTimestamp: "2026-06-01T11:55:00Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-6b88674996
  namespace: account
  resourceVersion: "539"
  uid: e25d7420-32f3-47bc-bfe0-e59142c57933
kind: Event
lastTimestamp: "2026-06-01T11:55:00Z"
message: 'Error creating: pods "web-6b88674996-" is forbidden: error looking up service
  account account/billing: serviceaccount "billing" not found'
metadata:
  creationTimestamp: "2026-06-01T11:55:00Z"
  name: web-6b88674996.18f7796943bbb219
  namespace: account
  uid: fabbcd4a-13d0-4ddc-a6f0-e4f4b4e24b82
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
  namespace: account
  uid: 10e1c31d-58ce-4078-9af8-18fcb0db9b5e
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:54:59Z"
  generation: 1
  name: web
  namespace: account
  uid: 6f777f73-29ad-445e-8d64-6cf011b06407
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
      schedulerName: default-scheduler
      securityContext: {}
      serviceAccount: billing
      serviceAccountName: billing
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:54:59Z"
    lastUpdateTime: "2026-06-01T11:54:59Z"
    message: Created new replica set "web-6b88674996"
    reason: NewReplicaSetCreated
    status: "True"
    type: Progressing
  - lastTransitionTime: "2026-06-01T11:55:00Z"
    lastUpdateTime: "2026-06-01T11:55:00Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-06-01T11:55:00Z"
    lastUpdateTime: "2026-06-01T11:55:00Z"
    message: 'pods "web-6b88674996-" is forbidden: error looking up service account
      account/billing: serviceaccount "billing" not found'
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
    pod-template-hash: 6b88674996
  name: web-6b88674996
  namespace: account
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 6f777f73-29ad-445e-8d64-6cf011b06407
  uid: e25d7420-32f3-47bc-bfe0-e59142c57933
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 6b88674996
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 6b88674996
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
      serviceAccount: billing
      serviceAccountName: billing
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:55:00Z"
    message: 'pods "web-6b88674996-" is forbidden: error looking up service account
      account/billing: serviceaccount "billing" not found'
    reason: FailedCreate
    status: "True"
    type: ReplicaFailure
  observedGeneration: 1
  replicas: 0
