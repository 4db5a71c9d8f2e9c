# want: stuck scheduler-down
apiVersion: v1
kind: Node
metadata: {name: node-1, creationTimestamp: "2026-05-01T12:00:00Z"}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: kube-scheduler, namespace: kube-system, creationTimestamp: "2026-05-01T12:00:00Z"}
spec: {holderIdentity: control-1_5f2c, renewTime: "2026-06-01T11:59:58.000000Z"}
---
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: shop, creationTimestamp: "2026-06-01T11:30:00Z"}
spec: {containers: [{name: app, image: "example.com/app:1", resources: {requests: {cpu: 1}}}]}
status: {phase: Pending}
