# want: stuck node-not-joining
# One NodeClaim is gone and the next not yet created. The id stays.
apiVersion: v1
kind: Node
metadata:
  name: system
  creationTimestamp: '2026-06-01T08:00:00Z'
  labels: {topology.kubernetes.io/zone: us-west-2a, node.kubernetes.io/instance-type: m5.large}
status:
  allocatable: {cpu: '2', memory: 7Gi, pods: '29'}
  conditions: [{type: Ready, status: 'True'}]
---
apiVersion: v1
kind: Pod
metadata:
  name: worker-a
  namespace: shop
  creationTimestamp: '2026-06-01T11:30:00Z'
  labels: {app: worker}
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: worker, controller: true}]
spec:
  containers: [{name: main, resources: {requests: {cpu: '3'}}}]
status: {phase: Pending}
---
apiVersion: v1
kind: Event
metadata: {name: worker-a-nominated-114450, namespace: shop}
involvedObject: {kind: Pod, namespace: shop, name: worker-a}
source: {component: karpenter}
reason: Nominated
firstTimestamp: '2026-06-01T11:44:50Z'
lastTimestamp: '2026-06-01T11:59:00Z'
message: 'Pod should schedule on: nodeclaim/apps-aaaaa'
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: apps, creationTimestamp: '2026-06-01T08:00:00Z'}
spec:
  template:
    spec:
      nodeClassRef: {kind: EC2NodeClass, name: default}
      requirements:
      - {key: node.kubernetes.io/instance-type, operator: In, values: [m5.xlarge]}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: default, creationTimestamp: '2026-06-01T08:00:00Z'}
status:
  subnets: [{id: subnet-0a1a1a1a, zone: us-west-2a}, {id: subnet-0b2b2b2b, zone: us-west-2b}]
---
InstanceTypes:
- {InstanceType: m5.xlarge, ProcessorInfo: {SupportedArchitectures: [x86_64]}, VCpuInfo: {DefaultVCpus: 4}, MemoryInfo: {SizeInMiB: 16384},
   NetworkInfo: {MaximumNetworkInterfaces: 4, Ipv4AddressesPerInterface: 15}}
