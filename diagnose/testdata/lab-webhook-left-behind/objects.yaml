# want: stuck webhook-down
# Recorded by TestAdmission/a_webhook_left_behind.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:54:58Z"
  labels:
    kubernetes.io/metadata.name: uninstalled
  name: uninstalled
  uid: 98cf20c6-a313-4b14-9191-f71977d994a5
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 6
eventTime: null
firstTimestamp: "2026-06-01T11:54:59Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: api-7764b4dc9d
  namespace: uninstalled
  resourceVersion: "430"
  uid: 3a740647-8a27-446f-b32f-fc8bab405a68
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: Internal error occurred: failed calling webhook "pods.example.com":
  failed to call webhook: Post "https://hook.uninstalled.svc:443/?timeout=10s": service
  "hook" not found'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: api-7764b4dc9d.18f7796852c9feef
  namespace: uninstalled
  uid: 66fd5015-6e5f-4045-93b8-a9287f715d25
reason: FailedCreate
reportingComponent: replicaset-controller
reportingInstance: ""
source:
  component: replicaset-controller
type: Warning
---
apiVersion: v1
count: 5
eventTime: null
firstTimestamp: "2026-06-01T11:54:58Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-7fc574699b
  namespace: uninstalled
  resourceVersion: "429"
  uid: 5ee9462f-149f-4081-bd68-7042550d0fa8
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: Internal error occurred: failed calling webhook "pods.example.com":
  failed to call webhook: Post "https://hook.uninstalled.svc:443/?timeout=10s": service
  "hook" not found'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-7fc574699b.18f779684a12fd74
  namespace: uninstalled
  uid: faa6682a-1c53-4e2a-b6d9-6d4f967959e4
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
  namespace: uninstalled
  uid: 10b621f4-dfd7-43d5-b92d-15504878029c
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  creationTimestamp: "2026-06-01T11:54:58Z"
  generation: 1
  name: uninstalled
  uid: 9414bc99-de52-4001-81db-d379694d5cd3
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: hook
      namespace: uninstalled
      port: 443
  failurePolicy: Fail
  matchPolicy: Equivalent
  name: pods.example.com
  namespaceSelector:
    matchLabels:
      kubernetes.io/metadata.name: uninstalled
  objectSelector: {}
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - CREATE
    resources:
    - pods
    scope: '*'
  sideEffects: None
  timeoutSeconds: 10
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:54:58Z"
  generation: 1
  name: api
  namespace: uninstalled
  uid: 84ab437e-065f-4963-98f6-5ec90a82a9f3
spec:
  progressDeadlineSeconds: 600
  replicas: 2
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: api
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: api
    spec:
      containers:
      - image: api
        imagePullPolicy: Always
        name: api
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:54:58Z"
    lastUpdateTime: "2026-06-01T11:54:58Z"
    message: Created new replica set "api-7764b4dc9d"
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
    message: 'Internal error occurred: failed calling webhook "pods.example.com":
      failed to call webhook: Post "https://hook.uninstalled.svc:443/?timeout=10s":
      service "hook" not found'
    reason: FailedCreate
    status: "True"
    type: ReplicaFailure
  observedGeneration: 1
  unavailableReplicas: 2
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:54:58Z"
  generation: 1
  name: web
  namespace: uninstalled
  uid: dcbc883f-f364-4ce8-8456-2f099a818bd5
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
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:54:58Z"
    lastUpdateTime: "2026-06-01T11:54:58Z"
    message: Created new replica set "web-7fc574699b"
    reason: NewReplicaSetCreated
    status: "True"
    type: Progressing
  - lastTransitionTime: "2026-06-01T11:54:59Z"
    lastUpdateTime: "2026-06-01T11:54:59Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-06-01T11:54:58Z"
    lastUpdateTime: "2026-06-01T11:54:58Z"
    message: 'Internal error occurred: failed calling webhook "pods.example.com":
      failed to call webhook: Post "https://hook.uninstalled.svc:443/?timeout=10s":
      service "hook" not found'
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
    deployment.kubernetes.io/desired-replicas: "2"
    deployment.kubernetes.io/max-replicas: "3"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:54:58Z"
  generation: 1
  labels:
    app: api
    pod-template-hash: 7764b4dc9d
  name: api-7764b4dc9d
  namespace: uninstalled
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: api
    uid: 84ab437e-065f-4963-98f6-5ec90a82a9f3
  uid: 3a740647-8a27-446f-b32f-fc8bab405a68
spec:
  replicas: 2
  selector:
    matchLabels:
      app: api
      pod-template-hash: 7764b4dc9d
  template:
    metadata:
      labels:
        app: api
        pod-template-hash: 7764b4dc9d
    spec:
      containers:
      - image: api
        imagePullPolicy: Always
        name: api
        resources: {}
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
    message: 'Internal error occurred: failed calling webhook "pods.example.com":
      failed to call webhook: Post "https://hook.uninstalled.svc:443/?timeout=10s":
      service "hook" not found'
    reason: FailedCreate
    status: "True"
    type: ReplicaFailure
  observedGeneration: 1
  replicas: 0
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
    pod-template-hash: 7fc574699b
  name: web-7fc574699b
  namespace: uninstalled
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: dcbc883f-f364-4ce8-8456-2f099a818bd5
  uid: 5ee9462f-149f-4081-bd68-7042550d0fa8
spec:
  replicas: 1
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
  conditions:
  - lastTransitionTime: "2026-06-01T11:54:59Z"
    message: 'Internal error occurred: failed calling webhook "pods.example.com":
      failed to call webhook: Post "https://hook.uninstalled.svc:443/?timeout=10s":
      service "hook" not found'
    reason: FailedCreate
    status: "True"
    type: ReplicaFailure
  observedGeneration: 1
  replicas: 0
