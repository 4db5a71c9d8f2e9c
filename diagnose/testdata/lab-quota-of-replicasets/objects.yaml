# want: stuck namespace-quota
# Recorded by TestAdmission/a_quota_on_ReplicaSets.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  labels:
    kubernetes.io/metadata.name: counted
  name: counted
  uid: 3d51ba46-b5d9-4782-9c01-e18d860c3606
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 7
eventTime: null
firstTimestamp: "2026-06-01T11:54:59Z"
involvedObject:
  apiVersion: apps/v1
  kind: Deployment
  name: web
  namespace: counted
  resourceVersion: "315"
  uid: 5d00e75d-1250-4f86-8938-bbc5e62f589e
kind: Event
lastTimestamp: "2026-06-01T11:54:59Z"
message: 'Failed to create new replica set "web-7fc574699b": replicasets.apps "web-7fc574699b"
  is forbidden: exceeded quota: objects, requested: count/replicasets.apps=1, used:
  count/replicasets.apps=0, limited: count/replicasets.apps=0'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web.18f779672efd81ba
  namespace: counted
  uid: f685652f-bfde-4b37-a76d-70a4437c1f0e
reason: ReplicaSetCreateError
reportingComponent: deployment-controller
reportingInstance: ""
source:
  component: deployment-controller
type: Warning
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: default
  namespace: counted
  uid: 7db8b549-4bce-42f3-8bd9-028228618f93
---
apiVersion: v1
kind: ResourceQuota
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: objects
  namespace: counted
  uid: 7499f2b4-9cca-4c57-a2dd-6e3f70e0129a
spec:
  hard:
    count/replicasets.apps: "0"
status:
  hard:
    count/replicasets.apps: "0"
  used:
    count/replicasets.apps: "0"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  generation: 1
  name: web
  namespace: counted
  uid: 5d00e75d-1250-4f86-8938-bbc5e62f589e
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
    message: 'Failed to create new replica set "web-7fc574699b": replicasets.apps
      "web-7fc574699b" is forbidden: exceeded quota: objects, requested: count/replicasets.apps=1,
      used: count/replicasets.apps=0, limited: count/replicasets.apps=0'
    reason: ReplicaSetCreateError
    status: "False"
    type: Progressing
