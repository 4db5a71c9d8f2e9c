# want: stuck deletion-stuck
# Recorded by TestDeletions/an_empty_node_that_a_finalizer_holds.
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:29:52Z"
  deletionGracePeriodSeconds: 0
  deletionTimestamp: "2026-06-01T11:29:54Z"
  finalizers:
  - karpenter.sh/termination
  name: spare
  uid: 5ead0961-e607-48ed-9a3f-31164c098f9a
spec:
  unschedulable: true
status:
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: null
    status: "True"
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
  creationTimestamp: "2026-06-01T11:29:52Z"
  labels:
    kubernetes.io/metadata.name: spare
  name: spare
  uid: 69a42ed7-166a-4762-8ec9-6a2c18ac8c0a
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:29:52Z"
  name: default
  namespace: spare
  uid: b7f27bf3-7980-4f27-88d1-50cb9dba9dc9
