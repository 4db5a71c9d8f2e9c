# want: stuck admission-denied
# Recorded by TestAdmission/a_pod_that_needs_the_host.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:55:00Z"
  labels:
    kubernetes.io/metadata.name: agents
    pod-security.kubernetes.io/enforce: restricted
  name: agents
  uid: 2ade34d4-c031-474a-b0bb-862252b479ce
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:55:00Z"
involvedObject:
  apiVersion: apps/v1
  kind: ReplicaSet
  name: web-798995885
  namespace: agents
  resourceVersion: "698"
  uid: 83df9206-d4ff-4b54-8189-98fdd2be91db
kind: Event
lastTimestamp: "2026-06-01T11:55:00Z"
message: 'Error creating: pods "web-798995885-9bng2" is forbidden: violates PodSecurity
  "restricted:latest": host namespaces (hostPID=true), allowPrivilegeEscalation !=
  false (container "web" must set securityContext.allowPrivilegeEscalation=false),
  unrestricted capabilities (container "web" must set securityContext.capabilities.drop=["ALL"]),
  restricted volume types (volume "root" uses restricted volume type "hostPath"),
  runAsNonRoot != true (pod or container "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or container "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:55:00Z"
  name: web-798995885.18f777c78edc8f2d
  namespace: agents
  uid: 5322cd6c-7590-403b-a1af-f7b034c2a5c4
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
  name: web-798995885
  namespace: agents
  resourceVersion: "702"
  uid: 83df9206-d4ff-4b54-8189-98fdd2be91db
kind: Event
lastTimestamp: "2026-06-01T11:55:00Z"
message: 'Error creating: pods "web-798995885-qdwbv" is forbidden: violates PodSecurity
  "restricted:latest": host namespaces (hostPID=true), allowPrivilegeEscalation !=
  false (container "web" must set securityContext.allowPrivilegeEscalation=false),
  unrestricted capabilities (container "web" must set securityContext.capabilities.drop=["ALL"]),
  restricted volume types (volume "root" uses restricted volume type "hostPath"),
  runAsNonRoot != true (pod or container "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or container "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:55:00Z"
  name: web-798995885.18f777c794fcf5c1
  namespace: agents
  uid: 925e2b46-0aed-4bd9-8b98-6d4df366c5aa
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
  name: web-798995885
  namespace: agents
  resourceVersion: "702"
  uid: 83df9206-d4ff-4b54-8189-98fdd2be91db
kind: Event
lastTimestamp: "2026-06-01T11:55:00Z"
message: 'Error creating: pods "web-798995885-mrsmx" is forbidden: violates PodSecurity
  "restricted:latest": host namespaces (hostPID=true), allowPrivilegeEscalation !=
  false (container "web" must set securityContext.allowPrivilegeEscalation=false),
  unrestricted capabilities (container "web" must set securityContext.capabilities.drop=["ALL"]),
  restricted volume types (volume "root" uses restricted volume type "hostPath"),
  runAsNonRoot != true (pod or container "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or container "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:55:00Z"
  name: web-798995885.18f777c795b79f6a
  namespace: agents
  uid: e0715172-719f-4216-9605-d67f79edf1b2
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
  name: web-798995885
  namespace: agents
  resourceVersion: "702"
  uid: 83df9206-d4ff-4b54-8189-98fdd2be91db
kind: Event
lastTimestamp: "2026-06-01T11:55:00Z"
message: 'Error creating: pods "web-798995885-rzk9h" is forbidden: violates PodSecurity
  "restricted:latest": host namespaces (hostPID=true), allowPrivilegeEscalation !=
  false (container "web" must set securityContext.allowPrivilegeEscalation=false),
  unrestricted capabilities (container "web" must set securityContext.capabilities.drop=["ALL"]),
  restricted volume types (volume "root" uses restricted volume type "hostPath"),
  runAsNonRoot != true (pod or container "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or container "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:55:00Z"
  name: web-798995885.18f777c796dfa2bd
  namespace: agents
  uid: 7e2489be-551c-4806-870b-68a9bc0d7c3a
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
  name: web-798995885
  namespace: agents
  resourceVersion: "702"
  uid: 83df9206-d4ff-4b54-8189-98fdd2be91db
kind: Event
lastTimestamp: "2026-06-01T11:55:00Z"
message: 'Error creating: pods "web-798995885-bzcw5" is forbidden: violates PodSecurity
  "restricted:latest": host namespaces (hostPID=true), allowPrivilegeEscalation !=
  false (container "web" must set securityContext.allowPrivilegeEscalation=false),
  unrestricted capabilities (container "web" must set securityContext.capabilities.drop=["ALL"]),
  restricted volume types (volume "root" uses restricted volume type "hostPath"),
  runAsNonRoot != true (pod or container "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or container "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:55:00Z"
  name: web-798995885.18f777c7976168d7
  namespace: agents
  uid: 71d1fc2b-28fb-4ff4-9464-d141f09cbfe3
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
  name: web-798995885
  namespace: agents
  resourceVersion: "702"
  uid: 83df9206-d4ff-4b54-8189-98fdd2be91db
kind: Event
lastTimestamp: "2026-06-01T11:55:00Z"
message: 'Error creating: pods "web-798995885-rftz2" is forbidden: violates PodSecurity
  "restricted:latest": host namespaces (hostPID=true), allowPrivilegeEscalation !=
  false (container "web" must set securityContext.allowPrivilegeEscalation=false),
  unrestricted capabilities (container "web" must set securityContext.capabilities.drop=["ALL"]),
  restricted volume types (volume "root" uses restricted volume type "hostPath"),
  runAsNonRoot != true (pod or container "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or container "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:55:00Z"
  name: web-798995885.18f777c79d5d29f6
  namespace: agents
  uid: 3d312b59-a7b2-4759-90c7-904382e6d215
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
  namespace: agents
  uid: 4a13799d-3005-45b3-b117-bb83ffffee7e
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:55:00Z"
  generation: 1
  name: web
  namespace: agents
  uid: ffd14732-ddc5-4e2f-bcca-9d6d6172eea6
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
      hostPID: true
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      volumes:
      - hostPath:
          path: /
          type: ""
        name: root
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:55:00Z"
    lastUpdateTime: "2026-06-01T11:55:00Z"
    message: Created new replica set "web-798995885"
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
    message: 'pods "web-798995885-9bng2" is forbidden: violates PodSecurity "restricted:latest":
      host namespaces (hostPID=true), allowPrivilegeEscalation != false (container
      "web" must set securityContext.allowPrivilegeEscalation=false), unrestricted
      capabilities (container "web" must set securityContext.capabilities.drop=["ALL"]),
      restricted volume types (volume "root" uses restricted volume type "hostPath"),
      runAsNonRoot != true (pod or container "web" must set securityContext.runAsNonRoot=true),
      seccompProfile (pod or container "web" must set securityContext.seccompProfile.type
      to "RuntimeDefault" or "Localhost")'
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
    pod-template-hash: "798995885"
  name: web-798995885
  namespace: agents
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: ffd14732-ddc5-4e2f-bcca-9d6d6172eea6
  uid: 83df9206-d4ff-4b54-8189-98fdd2be91db
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: "798995885"
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: "798995885"
    spec:
      containers:
      - image: web
        imagePullPolicy: Always
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      hostPID: true
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      volumes:
      - hostPath:
          path: /
          type: ""
        name: root
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:55:00Z"
    message: 'pods "web-798995885-9bng2" is forbidden: violates PodSecurity "restricted:latest":
      host namespaces (hostPID=true), allowPrivilegeEscalation != false (container
      "web" must set securityContext.allowPrivilegeEscalation=false), unrestricted
      capabilities (container "web" must set securityContext.capabilities.drop=["ALL"]),
      restricted volume types (volume "root" uses restricted volume type "hostPath"),
      runAsNonRoot != true (pod or container "web" must set securityContext.runAsNonRoot=true),
      seccompProfile (pod or container "web" must set securityContext.seccompProfile.type
      to "RuntimeDefault" or "Localhost")'
    reason: FailedCreate
    status: "True"
    type: ReplicaFailure
  observedGeneration: 1
  replicas: 0
