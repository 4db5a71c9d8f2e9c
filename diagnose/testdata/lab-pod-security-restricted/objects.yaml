# want: stuck admission-denied
# Recorded by TestAdmission/the_restricted_level.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  labels:
    kubernetes.io/metadata.name: strict
    pod-security.kubernetes.io/enforce: restricted
  name: strict
  uid: 26de8464-110c-459e-9ec0-95a9efd62524
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:54:59Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-6fdb74c758
  namespace: strict
  resourceVersion: "220"
  uid: 65643688-3683-4817-86ed-29666a748511
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-6fdb74c758-9lpt9" is forbidden: violates PodSecurity
  "restricted:latest": allowPrivilegeEscalation != false (containers "migrate", "web"
  must set securityContext.allowPrivilegeEscalation=false), unrestricted capabilities
  (containers "migrate", "web" must set securityContext.capabilities.drop=["ALL"]),
  runAsNonRoot != true (pod or containers "migrate", "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or containers "migrate", "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-6fdb74c758.18f777c3c3ee7b66
  namespace: strict
  uid: b2e79a5c-0af6-4b5d-abf5-05cf71ea8cde
reason: FailedCreate
reportingComponent: replicaset-controller
reportingInstance: ""
source:
  component: replicaset-controller
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:54:59Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-6fdb74c758
  namespace: strict
  resourceVersion: "225"
  uid: 65643688-3683-4817-86ed-29666a748511
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-6fdb74c758-tlrp2" is forbidden: violates PodSecurity
  "restricted:latest": allowPrivilegeEscalation != false (containers "migrate", "web"
  must set securityContext.allowPrivilegeEscalation=false), unrestricted capabilities
  (containers "migrate", "web" must set securityContext.capabilities.drop=["ALL"]),
  runAsNonRoot != true (pod or containers "migrate", "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or containers "migrate", "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-6fdb74c758.18f777c3c6ecc9c7
  namespace: strict
  uid: 63928e95-7891-4f62-be74-c1d93c2064de
reason: FailedCreate
reportingComponent: replicaset-controller
reportingInstance: ""
source:
  component: replicaset-controller
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:54:59Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-6fdb74c758
  namespace: strict
  resourceVersion: "225"
  uid: 65643688-3683-4817-86ed-29666a748511
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-6fdb74c758-kdjct" is forbidden: violates PodSecurity
  "restricted:latest": allowPrivilegeEscalation != false (containers "migrate", "web"
  must set securityContext.allowPrivilegeEscalation=false), unrestricted capabilities
  (containers "migrate", "web" must set securityContext.capabilities.drop=["ALL"]),
  runAsNonRoot != true (pod or containers "migrate", "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or containers "migrate", "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-6fdb74c758.18f777c3c79ddba9
  namespace: strict
  uid: 25071ad1-a768-4b30-8298-f73a0a4dd86f
reason: FailedCreate
reportingComponent: replicaset-controller
reportingInstance: ""
source:
  component: replicaset-controller
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:54:59Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-6fdb74c758
  namespace: strict
  resourceVersion: "225"
  uid: 65643688-3683-4817-86ed-29666a748511
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-6fdb74c758-bxbzv" is forbidden: violates PodSecurity
  "restricted:latest": allowPrivilegeEscalation != false (containers "migrate", "web"
  must set securityContext.allowPrivilegeEscalation=false), unrestricted capabilities
  (containers "migrate", "web" must set securityContext.capabilities.drop=["ALL"]),
  runAsNonRoot != true (pod or containers "migrate", "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or containers "migrate", "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-6fdb74c758.18f777c3c9494b8e
  namespace: strict
  uid: 84fe3208-88e6-44e6-a6b5-c62df8065dc0
reason: FailedCreate
reportingComponent: replicaset-controller
reportingInstance: ""
source:
  component: replicaset-controller
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:55:00Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-6fdb74c758
  namespace: strict
  resourceVersion: "225"
  uid: 65643688-3683-4817-86ed-29666a748511
kind: Event
lastTimestamp: "2026-06-01T11:55:00Z"
message: 'Error creating: pods "web-6fdb74c758-nl87m" is forbidden: violates PodSecurity
  "restricted:latest": allowPrivilegeEscalation != false (containers "migrate", "web"
  must set securityContext.allowPrivilegeEscalation=false), unrestricted capabilities
  (containers "migrate", "web" must set securityContext.capabilities.drop=["ALL"]),
  runAsNonRoot != true (pod or containers "migrate", "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or containers "migrate", "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:55:00Z"
  name: web-6fdb74c758.18f777c3cd6db725
  namespace: strict
  uid: 3504a7d2-330a-4c18-81a0-434f825d6e2b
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
  namespace: strict
  uid: 07c6d12d-9174-43a6-b0c5-d9d8718daba0
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:54:59Z"
  generation: 1
  name: web
  namespace: strict
  uid: d225f298-d035-4f73-8adc-1bf50bb8b58f
spec:
  progressDeadlineSeconds: 600
  replicas: 2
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
      initContainers:
      - image: web
        imagePullPolicy: Always
        name: migrate
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:54:59Z"
    lastUpdateTime: "2026-06-01T11:54:59Z"
    message: Created new replica set "web-6fdb74c758"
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
    message: 'pods "web-6fdb74c758-9lpt9" is forbidden: violates PodSecurity "restricted:latest":
      allowPrivilegeEscalation != false (containers "migrate", "web" must set securityContext.allowPrivilegeEscalation=false),
      unrestricted capabilities (containers "migrate", "web" must set securityContext.capabilities.drop=["ALL"]),
      runAsNonRoot != true (pod or containers "migrate", "web" must set securityContext.runAsNonRoot=true),
      seccompProfile (pod or containers "migrate", "web" must set securityContext.seccompProfile.type
      to "RuntimeDefault" or "Localhost")'
    reason: FailedCreate
    status: "True"
    type: ReplicaFailure
  observedGeneration: 1
  unavailableReplicas: 2
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "2"
    deployment.kubernetes.io/max-replicas: "3"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:54:59Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 6fdb74c758
  name: web-6fdb74c758
  namespace: strict
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: d225f298-d035-4f73-8adc-1bf50bb8b58f
  uid: 65643688-3683-4817-86ed-29666a748511
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
      pod-template-hash: 6fdb74c758
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 6fdb74c758
    spec:
      containers:
      - image: web
        imagePullPolicy: Always
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      initContainers:
      - image: web
        imagePullPolicy: Always
        name: migrate
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:54:59Z"
    message: 'pods "web-6fdb74c758-9lpt9" is forbidden: violates PodSecurity "restricted:latest":
      allowPrivilegeEscalation != false (containers "migrate", "web" must set securityContext.allowPrivilegeEscalation=false),
      unrestricted capabilities (containers "migrate", "web" must set securityContext.capabilities.drop=["ALL"]),
      runAsNonRoot != true (pod or containers "migrate", "web" must set securityContext.runAsNonRoot=true),
      seccompProfile (pod or containers "migrate", "web" must set securityContext.seccompProfile.type
      to "RuntimeDefault" or "Localhost")'
    reason: FailedCreate
    status: "True"
    type: ReplicaFailure
  observedGeneration: 1
  replicas: 0
