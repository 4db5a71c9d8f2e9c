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
message: "admission webhook \"validate.kyverno.svc-fail\" denied the request: \n\nresource Pod/shop/db-0 was blocked due to the following policies \n\nrequire-team:\n  check: 'validation error: label team is required. rule check failed at path /metadata/labels/team/'\n"
firstTimestamp: "2026-06-01T11:25:00Z"
lastTimestamp: "2026-06-01T11:58:00Z"
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: queue, namespace: shop, creationTimestamp: "2026-06-01T11:25:00Z"}
spec:
  replicas: 1
  template: {spec: {containers: [{name: app, image: "example.com/app:1"}]}}
status: {replicas: 0}
---
apiVersion: v1
kind: Event
metadata: {namespace: shop, name: queue-1}
involvedObject: {kind: StatefulSet, namespace: shop, name: queue}
type: Warning
reason: FailedCreate
message: "admission webhook \"validate.kyverno.svc-fail\" denied the request: \n\nresource Pod/shop/queue-0 was blocked due to the following policies \n\nrequire-team:\n  check: 'validation error: label team is required. rule check failed at path /metadata/labels/team/'\n"
firstTimestamp: "2026-06-01T11:25:00Z"
lastTimestamp: "2026-06-01T11:58:00Z"
