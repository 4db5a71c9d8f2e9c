# want: stuck admission-denied
# Recorded by TestAdmission/the_restricted_level.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:54:58Z"
  labels:
    kubernetes.io/metadata.name: strict
    pod-security.kubernetes.io/enforce: restricted
  name: strict
  uid: 64efa439-78b0-4444-8706-d153b7b5f644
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
  resourceVersion: "212"
  uid: ed9ef0b0-50a4-4bfe-b1f4-c04bf37b23b5
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-6fdb74c758-jrxkg" is forbidden: violates PodSecurity
  "restricted:latest": allowPrivilegeEscalation != false (containers "migrate", "web"
  must set securityContext.allowPrivilegeEscalation=false), unrestricted capabilities
  (containers "migrate", "web" must set securityContext.capabilities.drop=["ALL"]),
  runAsNonRoot != true (pod or containers "migrate", "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or containers "migrate", "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-6fdb74c758.18f7796638eef4bb
  namespace: strict
  uid: ba88cee8-319e-44ee-a8df-5f26cd70a4df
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
  resourceVersion: "216"
  uid: ed9ef0b0-50a4-4bfe-b1f4-c04bf37b23b5
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-6fdb74c758-6zpbw" is forbidden: violates PodSecurity
  "restricted:latest": allowPrivilegeEscalation != false (containers "migrate", "web"
  must set securityContext.allowPrivilegeEscalation=false), unrestricted capabilities
  (containers "migrate", "web" must set securityContext.capabilities.drop=["ALL"]),
  runAsNonRoot != true (pod or containers "migrate", "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or containers "migrate", "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-6fdb74c758.18f779664e572fbf
  namespace: strict
  uid: 1d9cf44d-fedf-433a-8a3d-68ed92e2da95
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
  resourceVersion: "216"
  uid: ed9ef0b0-50a4-4bfe-b1f4-c04bf37b23b5
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-6fdb74c758-gxgrr" is forbidden: violates PodSecurity
  "restricted:latest": allowPrivilegeEscalation != false (containers "migrate", "web"
  must set securityContext.allowPrivilegeEscalation=false), unrestricted capabilities
  (containers "migrate", "web" must set securityContext.capabilities.drop=["ALL"]),
  runAsNonRoot != true (pod or containers "migrate", "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or containers "migrate", "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-6fdb74c758.18f7796654a8ac50
  namespace: strict
  uid: 4eb11c63-5623-4778-b9d0-84684e40ae8c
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
  resourceVersion: "216"
  uid: ed9ef0b0-50a4-4bfe-b1f4-c04bf37b23b5
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-6fdb74c758-qnd56" is forbidden: violates PodSecurity
  "restricted:latest": allowPrivilegeEscalation != false (containers "migrate", "web"
  must set securityContext.allowPrivilegeEscalation=false), unrestricted capabilities
  (containers "migrate", "web" must set securityContext.capabilities.drop=["ALL"]),
  runAsNonRoot != true (pod or containers "migrate", "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or containers "migrate", "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-6fdb74c758.18f7796656503fa3
  namespace: strict
  uid: 3a74c6a2-2369-4299-97d6-2c21f594640a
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
  resourceVersion: "216"
  uid: ed9ef0b0-50a4-4bfe-b1f4-c04bf37b23b5
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-6fdb74c758-4chv2" is forbidden: violates PodSecurity
  "restricted:latest": allowPrivilegeEscalation != false (containers "migrate", "web"
  must set securityContext.allowPrivilegeEscalation=false), unrestricted capabilities
  (containers "migrate", "web" must set securityContext.capabilities.drop=["ALL"]),
  runAsNonRoot != true (pod or containers "migrate", "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or containers "migrate", "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-6fdb74c758.18f7796657349436
  namespace: strict
  uid: fa24b759-1b82-4144-a0fa-6a44c9da4bc6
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
  resourceVersion: "216"
  uid: ed9ef0b0-50a4-4bfe-b1f4-c04bf37b23b5
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-6fdb74c758-dhpqw" is forbidden: violates PodSecurity
  "restricted:latest": allowPrivilegeEscalation != false (containers "migrate", "web"
  must set securityContext.allowPrivilegeEscalation=false), unrestricted capabilities
  (containers "migrate", "web" must set securityContext.capabilities.drop=["ALL"]),
  runAsNonRoot != true (pod or containers "migrate", "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or containers "migrate", "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-6fdb74c758.18f779665f21c777
  namespace: strict
  uid: 3d42f446-8ba5-40f4-aa26-425894a398ae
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
  resourceVersion: "216"
  uid: ed9ef0b0-50a4-4bfe-b1f4-c04bf37b23b5
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-6fdb74c758-jh7nb" is forbidden: violates PodSecurity
  "restricted:latest": allowPrivilegeEscalation != false (containers "migrate", "web"
  must set securityContext.allowPrivilegeEscalation=false), unrestricted capabilities
  (containers "migrate", "web" must set securityContext.capabilities.drop=["ALL"]),
  runAsNonRoot != true (pod or containers "migrate", "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or containers "migrate", "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:55:00Z"
  name: web-6fdb74c758.18f779666b612936
  namespace: strict
  uid: 373e93a7-ad82-41c2-b23e-ff5fdce6d528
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
  namespace: strict
  uid: 0d79220b-5507-402c-be58-7ed4148acabd
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:54:58Z"
  generation: 1
  name: web
  namespace: strict
  uid: f99d3d20-ebae-4056-a563-3bd039b7e994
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
    message: 'pods "web-6fdb74c758-jrxkg" is forbidden: violates PodSecurity "restricted:latest":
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
    uid: f99d3d20-ebae-4056-a563-3bd039b7e994
  uid: ed9ef0b0-50a4-4bfe-b1f4-c04bf37b23b5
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
    message: 'pods "web-6fdb74c758-jrxkg" is forbidden: violates PodSecurity "restricted:latest":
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
