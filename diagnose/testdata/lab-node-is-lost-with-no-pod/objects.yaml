# want: stuck node-not-ready
# Recorded by TestDrainsAndNodes/a_lost_node.
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:29:59Z"
  labels:
    case: lost
  name: lost-old
  uid: dbdde08b-d038-4252-9107-9ec16f3b154c
spec:
  taints:
  - effect: NoSchedule
    key: case
status:
  allocatable:
    cpu: "4"
    pods: "10"
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: "2026-06-01T11:29:59Z"
    message: Kubelet stopped posting node status.
    status: Unknown
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: ""
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:29:59Z"
  labels:
    kubernetes.io/metadata.name: lost
  name: lost
  uid: 63a76754-93c1-46e8-af8a-db1ebdcccfce
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:29:59Z"
  name: default
  namespace: lost
  uid: f187c34d-a2f4-479c-b6ed-4997149bbab3
