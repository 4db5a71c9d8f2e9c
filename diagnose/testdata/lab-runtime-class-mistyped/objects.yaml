# want: stuck admission-denied
# Recorded by TestAdmission/runtime-class-mistyped.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:55:00Z"
  labels:
    kubernetes.io/metadata.name: gvisor
  name: gvisor
  uid: c4d3683d-1b61-42e4-aebb-076fe859b874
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
  name: web-7f85d849c8
  namespace: gvisor
  resourceVersion: "631"
  uid: 5da0f52d-8867-4713-8eaf-b50fb08532e4
kind: Event
lastTimestamp: "2026-06-01T11:55:00Z"
message: 'Error creating: pods "web-7f85d849c8-" is forbidden: pod rejected: RuntimeClass
  "gvisr" not found'
metadata:
  creationTimestamp: "2026-06-01T11:55:00Z"
  name: web-7f85d849c8.18f777c6ed59828d
  namespace: gvisor
  uid: e02abaf5-a18b-4446-8157-5c2cba50bedd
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
  creationTimestamp: "2026-06-01T11:55:00Z"
  name: default
  namespace: gvisor
  uid: 97fe548f-e990-4ac0-95db-bf4c99a0dfca
---
apiVersion: node.k8s.io/v1
handler: runsc
kind: RuntimeClass
metadata:
  creationTimestamp: "2026-06-01T11:55:00Z"
  name: gvisor
  uid: b302743b-a9cd-4a5a-b846-b4eb69bc0884
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:55:00Z"
  generation: 1
  name: web
  namespace: gvisor
  uid: f21d20a3-446d-4692-8cc6-ee828e5acd42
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
  - lastTransitionTime: "2026-06-01T11:55:00Z"
    lastUpdateTime: "2026-06-01T11:55:00Z"
    message: Created new replica set "web-7f85d849c8"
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
  creationTimestamp: "2026-06-01T11:55:00Z"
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
    uid: f21d20a3-446d-4692-8cc6-ee828e5acd42
  uid: 5da0f52d-8867-4713-8eaf-b50fb08532e4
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
  - lastTransitionTime: "2026-06-01T11:55:00Z"
    message: 'pods "web-7f85d849c8-" is forbidden: pod rejected: RuntimeClass "gvisr"
      not found'
    reason: FailedCreate
    status: "True"
    type: ReplicaFailure
  observedGeneration: 1
  replicas: 0
