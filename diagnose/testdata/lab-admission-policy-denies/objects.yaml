# want: stuck admission-denied
# Recorded by TestAdmission/a_ValidatingAdmissionPolicy.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:54:58Z"
  labels:
    kubernetes.io/metadata.name: registries
  name: registries
  uid: 50b33f62-4e59-42f6-80c2-ffd75d12a518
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
  resourceVersion: "331"
  uid: 5a90cfaf-2dd8-4640-8fa4-fcf3110db195
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-7fc574699b-kkjjq" is forbidden: ValidatingAdmissionPolicy
  ''registries'' with binding ''registries'' denied request: images must come from
  trusted/'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-7fc574699b.18f777c4708f2bff
  namespace: registries
  uid: 460acfc7-07ba-42e2-bffb-970d937f5f53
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
  resourceVersion: "333"
  uid: 5a90cfaf-2dd8-4640-8fa4-fcf3110db195
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-7fc574699b-h8lpb" is forbidden: ValidatingAdmissionPolicy
  ''registries'' with binding ''registries'' denied request: images must come from
  trusted/'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-7fc574699b.18f777c4775f4483
  namespace: registries
  uid: 03fcec7d-efe3-421a-a5be-1d5623d2beb4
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
  resourceVersion: "333"
  uid: 5a90cfaf-2dd8-4640-8fa4-fcf3110db195
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-7fc574699b-fwx7p" is forbidden: ValidatingAdmissionPolicy
  ''registries'' with binding ''registries'' denied request: images must come from
  trusted/'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-7fc574699b.18f777c478ba08ac
  namespace: registries
  uid: 7c848e5e-14b7-4663-99ee-5aceb67311e7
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
  resourceVersion: "333"
  uid: 5a90cfaf-2dd8-4640-8fa4-fcf3110db195
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-7fc574699b-nwqsv" is forbidden: ValidatingAdmissionPolicy
  ''registries'' with binding ''registries'' denied request: images must come from
  trusted/'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-7fc574699b.18f777c47a1450a8
  namespace: registries
  uid: 16b90e1f-f20f-4744-a05d-123422e856a0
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
  resourceVersion: "333"
  uid: 5a90cfaf-2dd8-4640-8fa4-fcf3110db195
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Error creating: pods "web-7fc574699b-hxv5p" is forbidden: ValidatingAdmissionPolicy
  ''registries'' with binding ''registries'' denied request: images must come from
  trusted/'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-7fc574699b.18f777c47ba4d686
  namespace: registries
  uid: d280ab29-6bd0-4c4a-aa1c-a14cf9909d6b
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
  resourceVersion: "333"
  uid: 5a90cfaf-2dd8-4640-8fa4-fcf3110db195
kind: Event
lastTimestamp: "2026-06-01T11:55:00Z"
message: 'Error creating: pods "web-7fc574699b-tzsfc" is forbidden: ValidatingAdmissionPolicy
  ''registries'' with binding ''registries'' denied request: images must come from
  trusted/'
metadata:
  creationTimestamp: "2026-06-01T11:55:00Z"
  name: web-7fc574699b.18f777c4825f6235
  namespace: registries
  uid: 54464290-94d2-4e9b-9ca4-99138ed50c42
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
  namespace: registries
  uid: fdaf7e70-e318-426e-b6e7-d1a3d250aad8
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
  uid: 3f58cc86-b572-4650-8160-15153460a78b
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
    message: 'pods "web-7fc574699b-kkjjq" is forbidden: ValidatingAdmissionPolicy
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
    uid: 3f58cc86-b572-4650-8160-15153460a78b
  uid: 5a90cfaf-2dd8-4640-8fa4-fcf3110db195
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
    message: 'pods "web-7fc574699b-kkjjq" is forbidden: ValidatingAdmissionPolicy
      ''registries'' with binding ''registries'' denied request: images must come
      from trusted/'
    reason: FailedCreate
    status: "True"
    type: ReplicaFailure
  observedGeneration: 1
  replicas: 0
