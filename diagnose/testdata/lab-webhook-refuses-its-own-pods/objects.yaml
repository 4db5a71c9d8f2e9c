# want: stuck webhook-down
# Recorded by TestAdmission/a_webhook_that_refuses_its_own_pods.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:54:58Z"
  labels:
    kubernetes.io/metadata.name: circle
  name: circle
  uid: c9e44b36-3f85-45a3-851c-88a2593cc445
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 5
eventTime: null
firstTimestamp: "2026-06-01T11:54:58Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: hook-6799f77787
  namespace: circle
  resourceVersion: "384"
  uid: da82fb11-d23d-4c7b-bb9f-59c69ad86717
kind: Event
lastTimestamp: "2026-06-01T11:54:58Z"
message: 'Error creating: Internal error occurred: failed calling webhook "pods.example.com":
  failed to call webhook: Post "https://hook.circle.svc:443/?timeout=10s": no endpoints
  available for service "hook"'
metadata:
  creationTimestamp: "2026-06-01T11:54:58Z"
  name: hook-6799f77787.18f777c510a5829c
  namespace: circle
  uid: f49dbdf3-9425-4383-8627-8836f033746e
reason: FailedCreate
reportingComponent: replicaset-controller
reportingInstance: ""
source:
  component: replicaset-controller
type: Warning
---
apiVersion: v1
count: 4
eventTime: null
firstTimestamp: "2026-06-01T11:54:58Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-7fc574699b
  namespace: circle
  resourceVersion: "380"
  uid: 4bea1577-da28-4b43-9abc-b137f98b3ab1
kind: Event
lastTimestamp: "2026-06-01T11:54:58Z"
message: 'Error creating: Internal error occurred: failed calling webhook "pods.example.com":
  failed to call webhook: Post "https://hook.circle.svc:443/?timeout=10s": no endpoints
  available for service "hook"'
metadata:
  creationTimestamp: "2026-06-01T11:54:58Z"
  name: web-7fc574699b.18f777c50d490823
  namespace: circle
  uid: 79ba7109-ef44-4184-8de5-c93e95002eaa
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
  namespace: circle
  uid: e97ffc7a-205b-4e08-a2c6-0ee94c5c7fdc
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2026-06-01T11:54:58Z"
  name: hook
  namespace: circle
  uid: 8b5bf30f-caf4-457e-84ed-8110f874b5eb
spec:
  clusterIP: 10.0.0.118
  clusterIPs:
  - 10.0.0.118
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - port: 443
    protocol: TCP
    targetPort: 443
  selector:
    app: hook
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
addressType: IPv4
apiVersion: discovery.k8s.io/v1
endpoints: null
kind: EndpointSlice
metadata:
  annotations:
    endpoints.kubernetes.io/last-change-trigger-time: "2026-06-01T11:54:58Z"
  creationTimestamp: "2026-06-01T11:54:58Z"
  generateName: hook-
  generation: 1
  labels:
    endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
    kubernetes.io/service-name: hook
  name: hook-ncwfn
  namespace: circle
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Service
    name: hook
    uid: 8b5bf30f-caf4-457e-84ed-8110f874b5eb
  uid: 168d4ebd-4a9d-427b-b89c-9f67f2a84b3b
ports: null
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  creationTimestamp: "2026-06-01T11:54:58Z"
  generation: 1
  name: circle
  uid: bb7a7fd6-be85-4385-a644-97f1d57aafc7
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: hook
      namespace: circle
      port: 443
  failurePolicy: Fail
  matchPolicy: Equivalent
  name: pods.example.com
  namespaceSelector:
    matchLabels:
      kubernetes.io/metadata.name: circle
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
  name: hook
  namespace: circle
  uid: 391d4eda-7d27-48ee-97a3-bd06282cbf87
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: hook
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        lab/kubelet: untouched
      labels:
        app: hook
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
    message: Created new replica set "hook-6799f77787"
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
      failed to call webhook: Post "https://hook.circle.svc:443/?timeout=10s": no
      endpoints available for service "hook"'
    reason: FailedCreate
    status: "True"
    type: ReplicaFailure
  observedGeneration: 1
  unavailableReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:54:58Z"
  generation: 1
  name: web
  namespace: circle
  uid: ba2b960e-5b0f-4a99-a421-994ff6996f19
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
      failed to call webhook: Post "https://hook.circle.svc:443/?timeout=10s": no
      endpoints available for service "hook"'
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
    app: hook
    pod-template-hash: 6799f77787
  name: hook-6799f77787
  namespace: circle
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: hook
    uid: 391d4eda-7d27-48ee-97a3-bd06282cbf87
  uid: da82fb11-d23d-4c7b-bb9f-59c69ad86717
spec:
  replicas: 1
  selector:
    matchLabels:
      app: hook
      pod-template-hash: 6799f77787
  template:
    metadata:
      annotations:
        lab/kubelet: untouched
      labels:
        app: hook
        pod-template-hash: 6799f77787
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
      failed to call webhook: Post "https://hook.circle.svc:443/?timeout=10s": no
      endpoints available for service "hook"'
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
  namespace: circle
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: ba2b960e-5b0f-4a99-a421-994ff6996f19
  uid: 4bea1577-da28-4b43-9abc-b137f98b3ab1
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
      failed to call webhook: Post "https://hook.circle.svc:443/?timeout=10s": no
      endpoints available for service "hook"'
    reason: FailedCreate
    status: "True"
    type: ReplicaFailure
  observedGeneration: 1
  replicas: 0
