# want: stuck apiservice-down
# Recorded by TestAdmission/an_APIService_left_behind.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  labels:
    kubernetes.io/metadata.name: scanner
  name: scanner
  uid: 6adeb59e-d000-4d3c-a77d-342e2ec9e45f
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
  uid: ef89a96e-71fe-4617-9dc9-473052df38b5
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: v1.scanner.example.com
  uid: 5b65c801-8847-4585-8305-b2cc8295db75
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
