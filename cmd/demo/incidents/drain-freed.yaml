# The gateway's second replica is ready on the new node.
apiVersion: v1
kind: Pod
metadata:
  name: gateway-5d8c-w9b2t
  namespace: mesh
  labels: {app: gateway, pod-template-hash: 5d8c}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: gateway-5d8c, controller: true}]
spec: {nodeName: pool-new, containers: [{name: main, image: 'example.com/gateway:1'}]}
status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}
