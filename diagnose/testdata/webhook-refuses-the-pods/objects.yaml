# want: stuck admission-denied
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop, creationTimestamp: "2026-06-01T11:15:00Z"}
spec:
  replicas: 2
  template: {spec: {containers: [{name: app, image: "example.com/app:1", resources: {requests: {cpu: 1}}}]}}
status: {replicas: 0}
---
apiVersion: v1
kind: Event
metadata: {namespace: shop, name: event-1}
involvedObject: {kind: StatefulSet, namespace: shop, name: db}
type: Warning
reason: FailedCreate
message: "admission webhook \"policy.example.com\" denied the request"
firstTimestamp: "2026-06-01T11:16:00Z"
lastTimestamp: "2026-06-01T11:59:00Z"
