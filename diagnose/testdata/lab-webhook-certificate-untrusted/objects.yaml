# want: stuck webhook-down
# Recorded by TestAdmission/a_webhook_whose_certificate_is_not_trusted.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  labels:
    kubernetes.io/metadata.name: untrusted
  name: untrusted
  uid: a09b9289-3621-431b-a8af-d83a17565dbe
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
  name: web-7fc574699b
  namespace: untrusted
  resourceVersion: "482"
  uid: 65164e3f-da31-4dc1-8766-9b8a2aee7627
kind: Event
lastTimestamp: "2026-06-01T11:55:00Z"
message: 'Error creating: Internal error occurred: failed calling webhook "pods.example.com":
  failed to call webhook: Post "https://127.0.0.1:37807/?timeout=10s": tls: failed
  to verify certificate: x509: certificate signed by unknown authority'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-7fc574699b.18f77968b320cf35
  namespace: untrusted
  uid: 77fa5287-9e1d-44ea-8b16-99b1a180d7fd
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
  namespace: untrusted
  uid: 0f132775-cedf-4de1-b584-aed74467638b
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  generation: 1
  name: untrusted
  uid: ff189385-d6a9-413e-a0ca-e2f3083aaf74
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    url: https://127.0.0.1:37807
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
  creationTimestamp: "2026-06-01T11:54:59Z"
  generation: 1
  name: web
  namespace: untrusted
  uid: ad2c6144-994b-4c3c-becb-72db89cbec3e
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
  - lastTransitionTime: "2026-06-01T11:54:59Z"
    lastUpdateTime: "2026-06-01T11:54:59Z"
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
  - lastTransitionTime: "2026-06-01T11:54:59Z"
    lastUpdateTime: "2026-06-01T11:54:59Z"
    message: 'Internal error occurred: failed calling webhook "pods.example.com":
      failed to call webhook: Post "https://127.0.0.1:37807/?timeout=10s": tls: failed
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
  creationTimestamp: "2026-06-01T11:54:59Z"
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
    uid: ad2c6144-994b-4c3c-becb-72db89cbec3e
  uid: 65164e3f-da31-4dc1-8766-9b8a2aee7627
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
      failed to call webhook: Post "https://127.0.0.1:37807/?timeout=10s": tls: failed
      to verify certificate: x509: certificate signed by unknown authority'
    reason: FailedCreate
    status: "True"
    type: ReplicaFailure
  observedGeneration: 1
  replicas: 0
