# want: stuck queue-not-admitted
# input: saved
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
