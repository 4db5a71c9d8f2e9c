# want: stuck node-not-joining
apiVersion: v1
kind: Node
metadata:
  name: system
  labels: {topology.kubernetes.io/zone: us-west-2a, node.kubernetes.io/instance-type: m5.large}
spec: {providerID: 'aws:///us-west-2a/i-01'}
status:
  allocatable: {cpu: '2', memory: 7Gi, pods: '29'}
  conditions: [{type: Ready, status: 'True'}]
---
apiVersion: v1
kind: Pod
metadata: {name: busy, namespace: shop}
spec:
  nodeName: system
  containers: [{name: main, resources: {requests: {cpu: 1500m}}}]
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata: {name: worker, namespace: shop, creationTimestamp: '2026-06-01T11:30:00Z'}
spec:
  containers: [{name: main, resources: {requests: {cpu: '1'}}}]
status: {phase: Pending}
---
apiVersion: v1
kind: Event
metadata: {name: triggeredscaleup, namespace: shop}
involvedObject: {kind: Pod, namespace: shop, name: worker}
source: {component: cluster-autoscaler}
reason: TriggeredScaleUp
lastTimestamp: '2026-06-01T11:40:00Z'
message: 'pod triggered scale-up: [{workers 1->2 (max: 9)}]'
---
AutoScalingGroups:
- AutoScalingGroupName: workers
  MaxSize: 9
  DesiredCapacity: 2
  Tags: [{Key: kubernetes.io/cluster/shop, Value: owned}]
  Instances:
  - {InstanceId: i-01, LifecycleState: 'InService'}
  - {InstanceId: i-02, LifecycleState: 'InService'}
---
Activities:
- {AutoScalingGroupName: workers, ActivityId: a, Description: 'Launching a new EC2 instance: i-02', StatusCode: Successful, StartTime: '2026-06-01T11:40:00Z'}
