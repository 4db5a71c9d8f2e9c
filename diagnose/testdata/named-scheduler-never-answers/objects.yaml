# want: stuck scheduler-down
apiVersion: v1
kind: Node
metadata:
  name: node-a
  creationTimestamp: "2026-05-31T21:00:00Z"
  labels: {kubernetes.io/hostname: node-a, topology.kubernetes.io/zone: zone-a}
status:
  allocatable: {cpu: 4, memory: "8Gi", pods: 110}
  conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-06-01T11:00:00Z"}]
---
apiVersion: v1
kind: Pod
metadata:
  name: web-5d-aaa
  namespace: shop
  creationTimestamp: "2026-06-01T11:15:00Z"
  labels: {app: web, pod-template-hash: h5d}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-h5d, uid: u1, controller: true}]
spec: {containers: [{name: app, image: "example.com/app:1"}], schedulerName: batch}
status: {phase: Pending}
