# want: stuck queue-not-admitted
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: a100}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: batch, namespace: ml}
spec: {clusterQueue: vision}
---
apiVersion: batch/v1
kind: Job
metadata: {name: train, namespace: ml, uid: u1, creationTimestamp: "2026-06-01T10:00:00Z", labels: {kueue.x-k8s.io/queue-name: batch}}
spec: {suspend: true, parallelism: 4}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata:
  name: job-train-5e3de
  namespace: ml
  creationTimestamp: "2026-06-01T10:00:00Z"
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: train, uid: u1, controller: true}]
spec:
  queueName: batch
  podSets: [{name: main, count: 4, template: {spec: {containers: [{resources: {limits: {nvidia.com/gpu: 1}}}]}}}]
status:
  conditions:
  - type: QuotaReserved
    status: "False"
    reason: Pending
    message: "couldn't assign flavors to pod set main: insufficient unused quota for nvidia.com/gpu in flavor a100, 2 more needed"
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: vision, creationTimestamp: "2026-05-01T00:00:00Z"}
spec:
  cohortName: research
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [nvidia.com/gpu]
    flavors: [{name: a100, resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}]
status:
  conditions: [{type: Active, status: "True", reason: Ready}]
  flavorsReservation: [{name: a100, resources: [{name: nvidia.com/gpu, total: 0}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: audio, creationTimestamp: "2026-05-01T00:00:00Z"}
spec:
  cohortName: research
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [nvidia.com/gpu]
    flavors: [{name: a100, resources: [{name: nvidia.com/gpu, nominalQuota: 4}]}]
status:
  conditions: [{type: Active, status: "True", reason: Ready}]
  flavorsReservation: [{name: a100, resources: [{name: nvidia.com/gpu, total: 10}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata:
  name: rayjob-sweep-0b8e9
  namespace: speech
  creationTimestamp: "2026-06-01T06:00:00Z"
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: sweep, uid: u2, controller: true}]
spec: {queueName: experiments}
status:
  conditions:
  - {type: QuotaReserved, status: "True", lastTransitionTime: "2026-06-01T06:00:00Z"}
  - {type: Admitted, status: "True", lastTransitionTime: "2026-06-01T06:00:00Z"}
  admission:
    clusterQueue: audio
    podSetAssignments: [{flavors: {nvidia.com/gpu: a100}, resourceUsage: {nvidia.com/gpu: 10}}]
