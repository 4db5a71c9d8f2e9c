# want: stuck admission-denied
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop, creationTimestamp: "2026-06-01T11:25:00Z"}
spec:
  replicas: 1
  template: {spec: {containers: [{name: app, image: "example.com/app:1"}]}}
status: {replicas: 0}
---
apiVersion: v1
kind: Event
metadata: {namespace: shop, name: db-1}
involvedObject: {kind: StatefulSet, namespace: shop, name: db}
type: Warning
reason: FailedCreate
message: "admission webhook \"validation.gatekeeper.sh\" denied the request: [need-limits] container <app> has no resource limits\n[allowed-repos] container <app> has an invalid image repo"
firstTimestamp: "2026-06-01T11:25:00Z"
lastTimestamp: "2026-06-01T11:58:00Z"
