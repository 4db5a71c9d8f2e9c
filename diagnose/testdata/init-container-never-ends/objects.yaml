# want: stuck not-ready
apiVersion: v1
kind: Node
metadata: {name: node-a, creationTimestamp: '2026-05-26T06:00:00Z', labels: {kubernetes.io/hostname: node-a, topology.kubernetes.io/zone: zone-a}}
status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-06-01T11:20:00Z'}]}
---
apiVersion: v1
kind: Pod
metadata: {name: w, creationTimestamp: '2026-06-01T11:15:00Z', labels: {pod-template-hash: 7d9f8}, namespace: shop, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-7d9f8, uid: u, controller: true}]}
spec: {containers: [{name: app, image: 'example.com/app:1'}], initContainers: [{name: wait-db, image: i}], nodeName: node-a}
status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: PodInitializing}}}], initContainerStatuses: [{name: wait-db, state: {running: {startedAt: '2026-06-01T11:16:00Z'}}}]}
