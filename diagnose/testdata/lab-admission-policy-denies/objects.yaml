# want: stuck admission-denied
# Recorded by TestAdmission/a_ValidatingAdmissionPolicy.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:54:58Z"
  labels:
    kubernetes.io/metadata.name: registries
  name: registries
  uid: 40913fd4-617a-4735-91b6-c5b69b69a923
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
  name: web-7fc574699b
  namespace: registries
  resourceVersion: "559"
  uid: 8bf952aa-b106-4da2-a174-71f42107d185
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-7fc574699b-5mppk" is forbidden: ValidatingAdmissionPolicy
  ''registries'' with binding ''registries'' denied request: images must come from
  trusted/'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-7fc574699b.18f77969a14273da
  namespace: registries
  uid: 26cdeaef-47eb-45c2-bca4-737b59994f82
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
  name: web-7fc574699b
  namespace: registries
  resourceVersion: "562"
  uid: 8bf952aa-b106-4da2-a174-71f42107d185
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-7fc574699b-tfwbj" is forbidden: ValidatingAdmissionPolicy
  ''registries'' with binding ''registries'' denied request: images must come from
  trusted/'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-7fc574699b.18f77969a7c98762
  namespace: registries
  uid: 0f9af0ea-bfad-4eec-9d9b-689a7ec1a8d2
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
  name: web-7fc574699b
  namespace: registries
  resourceVersion: "562"
  uid: 8bf952aa-b106-4da2-a174-71f42107d185
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-7fc574699b-7229p" is forbidden: ValidatingAdmissionPolicy
  ''registries'' with binding ''registries'' denied request: images must come from
  trusted/'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-7fc574699b.18f77969a87d0bdf
  namespace: registries
  uid: da8da8b4-52a9-40d7-9b74-ba2d68b3eaf3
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
  name: web-7fc574699b
  namespace: registries
  resourceVersion: "562"
  uid: 8bf952aa-b106-4da2-a174-71f42107d185
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-7fc574699b-7plm9" is forbidden: ValidatingAdmissionPolicy
  ''registries'' with binding ''registries'' denied request: images must come from
  trusted/'
metadata:
  creationTimestamp: "2026-06-01T11:55:00Z"
  name: web-7fc574699b.18f77969a96494e4
  namespace: registries
  uid: 02acd20f-1ad8-4c3a-a247-cad7213befdb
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
  name: web-7fc574699b
  namespace: registries
  resourceVersion: "562"
  uid: 8bf952aa-b106-4da2-a174-71f42107d185
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-7fc574699b-t6rm7" is forbidden: ValidatingAdmissionPolicy
  ''registries'' with binding ''registries'' denied request: images must come from
  trusted/'
metadata:
  creationTimestamp: "2026-06-01T11:55:00Z"
  name: web-7fc574699b.18f77969aadd7d02
  namespace: registries
  uid: c775524d-3717-437a-840f-b804e897fa2c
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
  name: web-7fc574699b
  namespace: registries
  resourceVersion: "562"
  uid: 8bf952aa-b106-4da2-a174-71f42107d185
kind: Event
lastTimestamp: "2026-06-01T11:55:00Z"
message: 'Error creating: pods "web-7fc574699b-mhldf" is forbidden: ValidatingAdmissionPolicy
  ''registries'' with binding ''registries'' denied request: images must come from
  trusted/'
metadata:
  creationTimestamp: "2026-06-01T11:55:00Z"
  name: web-7fc574699b.18f77969b42cf1e4
  namespace: registries
  uid: 5ffe9555-a1d6-4ea3-b963-3ccec3f0a914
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
  name: web-7fc574699b
  namespace: registries
  resourceVersion: "562"
  uid: 8bf952aa-b106-4da2-a174-71f42107d185
kind: Event
lastTimestamp: "2026-06-01T11:55:00Z"
message: 'Error creating: pods "web-7fc574699b-jmkx9" is forbidden: ValidatingAdmissionPolicy
  ''registries'' with binding ''registries'' denied request: images must come from
  trusted/'
metadata:
  creationTimestamp: "2026-06-01T11:55:00Z"
  name: web-7fc574699b.18f77969bfb47955
  namespace: registries
  uid: 7f4bc959-bb07-49ea-9411-11cd2e611e50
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
  namespace: registries
  uid: aec7962c-f507-4c57-9fa5-cf964fd9ef4b
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:54:59Z"
  generation: 1
  name: web
  namespace: registries
  uid: b6397b92-2d91-47d7-9a47-f0195b238c64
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
    message: 'pods "web-7fc574699b-5mppk" is forbidden: ValidatingAdmissionPolicy
      ''registries'' with binding ''registries'' denied request: images must come
      from trusted/'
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
  namespace: registries
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: b6397b92-2d91-47d7-9a47-f0195b238c64
  uid: 8bf952aa-b106-4da2-a174-71f42107d185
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
    message: 'pods "web-7fc574699b-5mppk" is forbidden: ValidatingAdmissionPolicy
      ''registries'' with binding ''registries'' denied request: images must come
      from trusted/'
    reason: FailedCreate
    status: "True"
    type: ReplicaFailure
  observedGeneration: 1
  replicas: 0
