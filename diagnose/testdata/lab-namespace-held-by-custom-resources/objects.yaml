# want: stuck deletion-stuck
# Recorded by TestDeletions/a_namespace_whose_operator_is_scaled_to_zero.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:29:42Z"
  deletionTimestamp: "2026-06-01T11:29:47Z"
  labels:
    kubernetes.io/metadata.name: orphans
  name: orphans
  uid: 1ce1918f-7f7a-4e57-ad95-4f36f53d7fb9
spec:
  finalizers:
  - kubernetes
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:29:58Z"
    message: All resources successfully discovered
    reason: ResourcesDiscovered
    status: "False"
    type: NamespaceDeletionDiscoveryFailure
  - lastTransitionTime: "2026-06-01T11:29:58Z"
    message: All legacy kube types successfully parsed
    reason: ParsedGroupVersions
    status: "False"
    type: NamespaceDeletionGroupVersionParsingFailure
  - lastTransitionTime: "2026-06-01T11:29:58Z"
    message: All content successfully deleted, may be waiting on finalization
    reason: ContentDeleted
    status: "False"
    type: NamespaceDeletionContentFailure
  - lastTransitionTime: "2026-06-01T11:29:58Z"
    message: 'Some resources are remaining: buckets.storage.widgets.io has 2 resource
      instances'
    reason: SomeResourcesRemain
    status: "True"
    type: NamespaceContentRemaining
  - lastTransitionTime: "2026-06-01T11:29:58Z"
    message: 'Some content in the namespace has finalizers remaining: widgets.io/cleanup
      in 2 resource instances'
    reason: SomeFinalizersRemain
    status: "True"
    type: NamespaceFinalizersRemaining
  phase: Terminating
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:29:42Z"
  labels:
    kubernetes.io/metadata.name: orphans-system
  name: orphans-system
  uid: 4516588b-ac29-47f5-b17e-81ca3e41c740
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:29:42Z"
  name: default
  namespace: orphans-system
  uid: 35fef760-81a0-4f57-aa27-c79d0f613829
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:29:46Z"
  generation: 1
  name: widgets-operator
  namespace: orphans-system
  uid: c5a877d0-8dab-41b2-9176-8353b4df9b85
spec:
  progressDeadlineSeconds: 600
  replicas: 0
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: op
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: op
    spec:
      containers:
      - image: app
        imagePullPolicy: Always
        name: app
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
  - lastTransitionTime: "2026-06-01T11:29:46Z"
    lastUpdateTime: "2026-06-01T11:29:46Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-06-01T11:29:46Z"
    lastUpdateTime: "2026-06-01T11:29:46Z"
    message: ReplicaSet "widgets-operator-9fcb9ff6c" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "0"
    deployment.kubernetes.io/max-replicas: "0"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:29:46Z"
  generation: 1
  labels:
    app: op
    pod-template-hash: 9fcb9ff6c
  name: widgets-operator-9fcb9ff6c
  namespace: orphans-system
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: widgets-operator
    uid: c5a877d0-8dab-41b2-9176-8353b4df9b85
  uid: 0c54a997-849f-4488-bad9-f2b6c8db3e16
spec:
  replicas: 0
  selector:
    matchLabels:
      app: op
      pod-template-hash: 9fcb9ff6c
  template:
    metadata:
      labels:
        app: op
        pod-template-hash: 9fcb9ff6c
    spec:
      containers:
      - image: app
        imagePullPolicy: Always
        name: app
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  observedGeneration: 1
  replicas: 0
