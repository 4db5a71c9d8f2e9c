# want: stuck scheduler-down
apiVersion: v1
kind: Node
metadata: {name: node-1, creationTimestamp: "2026-05-01T12:00:00Z"}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: volcano-scheduler, namespace: batch, creationTimestamp: "2026-05-01T12:00:00Z"}
spec:
  replicas: 0
  template: {metadata: {labels: {app: hook}}, spec: {containers: [{name: app, image: "example.com/hook:2", ports: [{name: https, containerPort: 9443}]}]}}
status: {replicas: 0, readyReplicas: 0, updatedReplicas: 0}
---
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: shop, creationTimestamp: "2026-06-01T11:30:00Z"}
spec: {schedulerName: volcano, containers: [{name: app, image: "example.com/app:1", resources: {requests: {cpu: 1}}}]}
status: {phase: Pending}
