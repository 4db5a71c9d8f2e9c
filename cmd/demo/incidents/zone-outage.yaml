# Zone c has lost its nodes, and twelve services are tied to it.
apiVersion: v1
kind: Node
metadata:
  name: web-b
  creationTimestamp: {{ago "72h"}}
  labels: {topology.kubernetes.io/zone: europe-west1-b}
status:
  allocatable: {cpu: '8', memory: 32Gi, pods: '110'}
  conditions: [{type: Ready, status: 'True'}]
{{range $shard := 12}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: cart-{{$shard}}, namespace: shop, creationTimestamp: {{ago "72h"}}}
spec:
  replicas: 3
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: cart-{{$shard}}}}
  template:
    metadata: {labels: {app: cart-{{$shard}}}}
    spec:
      nodeSelector: {topology.kubernetes.io/zone: europe-west1-c}
      containers: [{name: main}]
status: {observedGeneration: 1, replicas: 3, currentReplicas: 3, updatedReplicas: 3}
{{range $replica := 3}}
---
apiVersion: v1
kind: Pod
metadata:
  name: cart-{{$shard}}-{{$replica}}
  namespace: shop
  creationTimestamp: {{ago "6m"}}
  labels: {app: cart-{{$shard}}}
  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: cart-{{$shard}}, controller: true}]
spec:
  nodeSelector: {topology.kubernetes.io/zone: europe-west1-c}
  containers: [{name: main}]
status:
  phase: Pending
  conditions: [{type: PodScheduled, status: 'False', lastTransitionTime: {{ago "6m"}}}]
{{end}}{{end}}
---
apiVersion: v1
kind: Namespace
metadata: {name: shop}
