# want: stuck apiservice-down
# Recorded by TestAdmission/an_APIService_left_behind.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  labels:
    kubernetes.io/metadata.name: scanner
  name: scanner
  uid: 1b21cfa5-d7b3-46da-9fa9-5c1752b44eb7
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: default
  namespace: scanner
  uid: d773a3a8-428c-4a74-a701-a66d24ed85db
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: v1.scanner.example.com
  uid: 9256e7ea-48b9-4937-a627-fbaa7179ee84
spec:
  group: scanner.example.com
  groupPriorityMinimum: 100
  service:
    name: storage
    namespace: scanner
    port: 443
  version: v1
  versionPriority: 1
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:54:59Z"
    message: service/storage in "scanner" is not present
    reason: ServiceNotFound
    status: "False"
    type: Available
