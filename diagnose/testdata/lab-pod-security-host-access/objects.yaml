# want: stuck admission-denied
# Recorded by TestAdmission/a_pod_that_needs_the_host.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  labels:
    kubernetes.io/metadata.name: agents
    pod-security.kubernetes.io/enforce: restricted
  name: agents
  uid: 3768bd12-fe7e-4e91-9cc7-ed91c10c3afc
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
  name: web-798995885
  namespace: agents
  resourceVersion: "713"
  uid: 5093dcd6-c3e3-47fb-84b1-96b8cddd3857
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-798995885-qvl9p" is forbidden: violates PodSecurity
  "restricted:latest": host namespaces (hostPID=true), allowPrivilegeEscalation !=
  false (container "web" must set securityContext.allowPrivilegeEscalation=false),
  unrestricted capabilities (container "web" must set securityContext.capabilities.drop=["ALL"]),
  restricted volume types (volume "root" uses restricted volume type "hostPath"),
  runAsNonRoot != true (pod or container "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or container "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-798995885.18f7796b79baf834
  namespace: agents
  uid: 52486abd-6dd5-4c80-aeca-1eb78a9bea71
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
  name: web-798995885
  namespace: agents
  resourceVersion: "717"
  uid: 5093dcd6-c3e3-47fb-84b1-96b8cddd3857
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-798995885-l4dmp" is forbidden: violates PodSecurity
  "restricted:latest": host namespaces (hostPID=true), allowPrivilegeEscalation !=
  false (container "web" must set securityContext.allowPrivilegeEscalation=false),
  unrestricted capabilities (container "web" must set securityContext.capabilities.drop=["ALL"]),
  restricted volume types (volume "root" uses restricted volume type "hostPath"),
  runAsNonRoot != true (pod or container "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or container "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-798995885.18f7796b82c93549
  namespace: agents
  uid: 621922bd-e916-4733-8698-460667accc77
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
  name: web-798995885
  namespace: agents
  resourceVersion: "717"
  uid: 5093dcd6-c3e3-47fb-84b1-96b8cddd3857
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-798995885-qml99" is forbidden: violates PodSecurity
  "restricted:latest": host namespaces (hostPID=true), allowPrivilegeEscalation !=
  false (container "web" must set securityContext.allowPrivilegeEscalation=false),
  unrestricted capabilities (container "web" must set securityContext.capabilities.drop=["ALL"]),
  restricted volume types (volume "root" uses restricted volume type "hostPath"),
  runAsNonRoot != true (pod or container "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or container "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-798995885.18f7796b83d15048
  namespace: agents
  uid: 67f37d9f-2b3f-41fc-b114-ba6449f7b018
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
  name: web-798995885
  namespace: agents
  resourceVersion: "717"
  uid: 5093dcd6-c3e3-47fb-84b1-96b8cddd3857
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-798995885-qs4qs" is forbidden: violates PodSecurity
  "restricted:latest": host namespaces (hostPID=true), allowPrivilegeEscalation !=
  false (container "web" must set securityContext.allowPrivilegeEscalation=false),
  unrestricted capabilities (container "web" must set securityContext.capabilities.drop=["ALL"]),
  restricted volume types (volume "root" uses restricted volume type "hostPath"),
  runAsNonRoot != true (pod or container "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or container "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-798995885.18f7796b84a7531e
  namespace: agents
  uid: 6c8b6d2a-b9c7-4c67-a1b2-0cbe81c38140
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
  name: web-798995885
  namespace: agents
  resourceVersion: "717"
  uid: 5093dcd6-c3e3-47fb-84b1-96b8cddd3857
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-798995885-j6jts" is forbidden: violates PodSecurity
  "restricted:latest": host namespaces (hostPID=true), allowPrivilegeEscalation !=
  false (container "web" must set securityContext.allowPrivilegeEscalation=false),
  unrestricted capabilities (container "web" must set securityContext.capabilities.drop=["ALL"]),
  restricted volume types (volume "root" uses restricted volume type "hostPath"),
  runAsNonRoot != true (pod or container "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or container "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-798995885.18f7796b868b3f23
  namespace: agents
  uid: c10437d9-e50d-4a24-bd1e-5f27f6be669f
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
  name: web-798995885
  namespace: agents
  resourceVersion: "717"
  uid: 5093dcd6-c3e3-47fb-84b1-96b8cddd3857
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-798995885-tlznm" is forbidden: violates PodSecurity
  "restricted:latest": host namespaces (hostPID=true), allowPrivilegeEscalation !=
  false (container "web" must set securityContext.allowPrivilegeEscalation=false),
  unrestricted capabilities (container "web" must set securityContext.capabilities.drop=["ALL"]),
  restricted volume types (volume "root" uses restricted volume type "hostPath"),
  runAsNonRoot != true (pod or container "web" must set securityContext.runAsNonRoot=true),
  seccompProfile (pod or container "web" must set securityContext.seccompProfile.type
  to "RuntimeDefault" or "Localhost")'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-798995885.18f7796b8b931f5e
  namespace: agents
  uid: c35661fb-f53f-434c-90df-598d1457b65a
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
  namespace: agents
  uid: fd134e87-670f-4762-abe9-6076856c990f
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:54:59Z"
  generation: 1
  name: web
  namespace: agents
  uid: 8653af36-cd31-4c57-81af-3b844af46e7b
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
  - lastTransitionTime: "2026-06-01T11:54:59Z"
    lastUpdateTime: "2026-06-01T11:54:59Z"
    message: Created new replica set "web-798995885"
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
    message: 'pods "web-798995885-qvl9p" is forbidden: violates PodSecurity "restricted:latest":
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
  creationTimestamp: "2026-06-01T11:54:59Z"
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
    uid: 8653af36-cd31-4c57-81af-3b844af46e7b
  uid: 5093dcd6-c3e3-47fb-84b1-96b8cddd3857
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
  - lastTransitionTime: "2026-06-01T11:54:59Z"
    message: 'pods "web-798995885-qvl9p" is forbidden: violates PodSecurity "restricted:latest":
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
