# want: stuck admission-denied
apiVersion: v1
kind: Node
metadata: {name: node-a, creationTimestamp: '2026-05-26T06:00:00Z', labels: {kubernetes.io/hostname: node-a, topology.kubernetes.io/zone: zone-a}}
status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-06-01T11:20:00Z'}]}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web-1, creationTimestamp: '2026-06-01T02:00:00Z', namespace: shop}
spec: {replicas: 1, template: {spec: {containers: [{name: app, image: i, resources: {requests: {cpu: '1'}}}], priorityClassName: high}}}
status: {conditions: [{type: ReplicaFailure, status: 'True', reason: FailedCreate, message: 'pods "web-1-" is forbidden: no PriorityClass with name high was found', lastTransitionTime: '2026-06-01T11:15:00Z'}]}
