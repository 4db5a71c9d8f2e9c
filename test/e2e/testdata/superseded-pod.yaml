# The StatefulSet's pod asks for more than the node has. Lowering the request does not replace it.
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: v1
kind: Node
metadata: {name: stateful, labels: {for: databases}}
status:
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  conditions: [{type: Ready, status: 'True'}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop}
spec:
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      nodeSelector: {for: databases}
      containers: [{name: main, image: example.com/db:1, readinessProbe: {tcpSocket: {port: 8080}}, resources: {requests: {memory: 100Gi}}}]
