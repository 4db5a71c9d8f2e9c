# want: stuck webhook-down
# Recorded by TestAdmission/a_webhook_that_refuses_its_own_pods.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:54:58Z"
  labels:
    kubernetes.io/metadata.name: circle
  name: circle
  uid: 63511559-44bb-451f-9642-7fcef29f5f12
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
  name: hook-6799f77787
  namespace: circle
  resourceVersion: "384"
  uid: 90c46428-a873-4a14-b16b-56652f5ca35a
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: Internal error occurred: failed calling webhook "pods.example.com":
  failed to call webhook: Post "https://hook.circle.svc:443/?timeout=10s": no endpoints
  available for service "hook"'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: hook-6799f77787.18f77967dc6a7236
  namespace: circle
  uid: 7b1a94f0-48a9-4082-8233-1d182c276fc0
reason: FailedCreate
reportingComponent: replicaset-controller
reportingInstance: ""
source:
  component: replicaset-controller
type: Warning
---
apiVersion: v1
count: 8
eventTime: null
firstTimestamp: "2026-06-01T11:54:58Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-7fc574699b
  namespace: circle
  resourceVersion: "379"
  uid: dcd215ef-173a-4847-9ea4-d1775bf0661b
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: Internal error occurred: failed calling webhook "pods.example.com":
  failed to call webhook: Post "https://hook.circle.svc:443/?timeout=10s": no endpoints
  available for service "hook"'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-7fc574699b.18f77967d0bf627e
  namespace: circle
  uid: 1f6b6185-45c7-42ee-9cd2-193ce7f31fc3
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
  uid: 983e93a3-20e6-4ccd-a508-51873ecfeb0c
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2026-06-01T11:54:58Z"
  name: hook
  namespace: circle
  uid: c8009197-fe82-43c3-9575-45dfa6ad4d0a
spec:
  clusterIP: 10.0.0.168
  clusterIPs:
  - 10.0.0.168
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
  name: hook-74cjd
  namespace: circle
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Service
    name: hook
    uid: c8009197-fe82-43c3-9575-45dfa6ad4d0a
  uid: 5a5289ca-cd7c-4166-8926-7c2e8d43bd71
ports: null
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  creationTimestamp: "2026-06-01T11:54:58Z"
  generation: 1
  name: circle
  uid: eadd8923-43fc-4752-9869-98cb40b39f70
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
  uid: 7ff755bf-0428-4a0d-accf-1f4b651b53f7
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
  - lastTransitionTime: "2026-06-01T11:54:59Z"
    lastUpdateTime: "2026-06-01T11:54:59Z"
    message: Created new replica set "hook-6799f77787"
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
  uid: 2b3ab3e1-9e12-4e57-af70-a115b4c2d7b7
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
    uid: 7ff755bf-0428-4a0d-accf-1f4b651b53f7
  uid: 90c46428-a873-4a14-b16b-56652f5ca35a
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
  - lastTransitionTime: "2026-06-01T11:54:59Z"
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
    uid: 2b3ab3e1-9e12-4e57-af70-a115b4c2d7b7
  uid: dcd215ef-173a-4847-9ea4-d1775bf0661b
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
