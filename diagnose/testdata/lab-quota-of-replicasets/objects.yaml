# want: stuck namespace-quota
# Recorded by TestAdmission/a_quota_on_ReplicaSets.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  labels:
    kubernetes.io/metadata.name: counted
  name: counted
  uid: 454121b9-8d23-47c4-9c43-7dbcc921b200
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
  resourceVersion: "325"
  uid: a12bb67e-eb0a-4a1d-9bc6-e4c0bd62db8b
kind: Event
lastTimestamp: "2026-06-01T11:55:00Z"
message: 'Failed to create new replica set "web-7fc574699b": replicasets.apps "web-7fc574699b"
  is forbidden: exceeded quota: objects, requested: count/replicasets.apps=1, used:
  count/replicasets.apps=0, limited: count/replicasets.apps=0'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web.18f777c4690b3773
  namespace: counted
  uid: 24c24ff9-d16f-4117-94d3-6bc726afde60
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
  uid: 4f6dd22e-7580-4acd-9bc3-55a851d65b96
---
apiVersion: v1
kind: ResourceQuota
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: objects
  namespace: counted
  uid: a640d208-cf0e-4338-9afe-f087719e0413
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
  uid: a12bb67e-eb0a-4a1d-9bc6-e4c0bd62db8b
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
