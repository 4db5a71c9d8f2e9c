# want: stuck webhook-down
# Recorded by TestAdmission/a_webhook_whose_certificate_is_not_trusted.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:54:58Z"
  labels:
    kubernetes.io/metadata.name: untrusted
  name: untrusted
  uid: c975c741-c6b5-478e-8f2e-a513c804ccba
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 8
eventTime: null
firstTimestamp: "2026-06-01T11:54:58Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-7fc574699b
  namespace: untrusted
  resourceVersion: "518"
  uid: 4d294cec-9d50-4292-9583-dcb893b785dd
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: Internal error occurred: failed calling webhook "pods.example.com":
  failed to call webhook: Post "https://127.0.0.1:36751/?timeout=10s": tls: failed
  to verify certificate: x509: certificate signed by unknown authority'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-7fc574699b.18f777c5dfb959a4
  namespace: untrusted
  uid: 8a4686e7-15e7-464b-a3d5-a02060d2aa12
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
  namespace: untrusted
  uid: 073f7c3f-907a-4bc0-b1ea-d26875c60ea3
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  creationTimestamp: "2026-06-01T11:54:58Z"
  generation: 1
  name: untrusted
  uid: b023a9c2-9b29-4494-a747-fe8c638cda4c
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    url: https://127.0.0.1:36751
  failurePolicy: Fail
  matchPolicy: Equivalent
  name: pods.example.com
  namespaceSelector:
    matchLabels:
      kubernetes.io/metadata.name: untrusted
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
  name: web
  namespace: untrusted
  uid: 9fade58d-631e-442c-865e-0df4d0afdf20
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
  - lastTransitionTime: "2026-06-01T11:54:58Z"
    lastUpdateTime: "2026-06-01T11:54:58Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-06-01T11:54:58Z"
    lastUpdateTime: "2026-06-01T11:54:58Z"
    message: 'Internal error occurred: failed calling webhook "pods.example.com":
      failed to call webhook: Post "https://127.0.0.1:36751/?timeout=10s": tls: failed
      to verify certificate: x509: certificate signed by unknown authority'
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
    pod-template-hash: 7fc574699b
  name: web-7fc574699b
  namespace: untrusted
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 9fade58d-631e-442c-865e-0df4d0afdf20
  uid: 4d294cec-9d50-4292-9583-dcb893b785dd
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
  - lastTransitionTime: "2026-06-01T11:54:58Z"
    message: 'Internal error occurred: failed calling webhook "pods.example.com":
      failed to call webhook: Post "https://127.0.0.1:36751/?timeout=10s": tls: failed
      to verify certificate: x509: certificate signed by unknown authority'
    reason: FailedCreate
    status: "True"
    type: ReplicaFailure
  observedGeneration: 1
  replicas: 0
