# The pool's one node is busy, and a second render needs a node of its own.
apiVersion: v1
kind: Node
metadata:
  name: batch-1
  creationTimestamp: {{ago "72h"}}
  labels: {kubernetes.io/hostname: batch-1, cloud.google.com/gke-nodepool: batch}
status:
  capacity: {cpu: '44', memory: 176Gi, pods: '110'}
  allocatable: {cpu: 43820m, memory: 162Gi, pods: '110'}
  conditions: [{type: Ready, status: 'True'}]
---
apiVersion: v1
kind: Pod
metadata: {name: render-1, namespace: batch, creationTimestamp: {{ago "18m"}}}
spec:
  nodeSelector: {cloud.google.com/gke-nodepool: batch}
  nodeName: batch-1
  containers: [{name: main, image: example.com/render, resources: {requests: {cpu: '32', memory: 64Gi}}}]
status:
  phase: Running
  conditions: [{type: Ready, status: 'True'}]
---
apiVersion: v1
kind: Pod
metadata: {name: render-2, namespace: batch, creationTimestamp: {{ago "18m"}}}
spec:
  nodeSelector: {cloud.google.com/gke-nodepool: batch}
  containers: [{name: main, image: example.com/render, resources: {requests: {cpu: '32', memory: 64Gi}}}]
status:
  phase: Pending
  conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '0/1 nodes are available: 1 Insufficient cpu.'}]
---
apiVersion: v1
kind: Namespace
metadata: {name: batch}
