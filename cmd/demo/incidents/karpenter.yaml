# Prometheus asks for 350Gi of an r5.12xlarge's 384, and Karpenter says that it does not fit.
apiVersion: v1
kind: Node
metadata:
  name: system-a
  creationTimestamp: {{ago "72h"}}
  labels: {node.kubernetes.io/instance-type: m5.large, topology.kubernetes.io/zone: us-west-2a}
spec: {providerID: "aws:///us-west-2a/i-0d41c7e2a95b8f013"}
status:
  allocatable: {cpu: 1930m, memory: 6903Mi, pods: '29'}
  conditions: [{type: Ready, status: 'True'}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: default}
spec:
  amiSelectorTerms: [{alias: al2023@latest}]
status:
  subnets: [{id: subnet-0a7c3e91, zone: us-west-2a}]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: metrics
  annotations: {argocd.argoproj.io/tracking-id: "platform:karpenter.sh/NodePool:karpenter/metrics"}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      requirements: [{key: node.kubernetes.io/instance-type, operator: In, values: [r5.12xlarge]}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: log-shipper, namespace: kube-system}
spec:
  template:
    spec:
      containers: [{name: main, resources: {requests: {cpu: '2', memory: 10352Mi}}}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: node-agent, namespace: kube-system}
spec:
  template:
    spec:
      containers: [{name: main, resources: {requests: {cpu: 840m, memory: 1750Mi}}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: prometheus, namespace: monitoring, uid: prometheus, creationTimestamp: {{ago "26m"}}}
spec:
  replicas: 1
  selector: {matchLabels: {app: prometheus}}
  template:
    metadata: {labels: {app: prometheus}}
    spec:
      containers: [{name: prometheus, resources: {requests: {cpu: '40', memory: 358450Mi}}}]
status: {observedGeneration: 1, replicas: 1, currentReplicas: 1, updatedReplicas: 1}
---
apiVersion: v1
kind: Pod
metadata:
  name: prometheus-0
  labels: {app: prometheus}
  namespace: monitoring
  creationTimestamp: {{ago "26m"}}
  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: prometheus, uid: prometheus, controller: true}]
spec:
  containers: [{name: prometheus, resources: {requests: {cpu: '40', memory: 358450Mi}}}]
status: {phase: Pending}
---
apiVersion: v1
kind: Event
metadata: {name: prometheus-0.refused, namespace: monitoring}
involvedObject: {kind: Pod, namespace: monitoring, name: prometheus-0}
source: {component: karpenter}
type: Warning
reason: FailedScheduling
lastTimestamp: {{ago "1m"}}
message: Failed to schedule pod, no instance type has enough resources, requirements=karpenter.sh/nodepool In [metrics]
---
apiVersion: v1
kind: Namespace
metadata: {name: kube-system}
---
apiVersion: v1
kind: Namespace
metadata: {name: monitoring}
