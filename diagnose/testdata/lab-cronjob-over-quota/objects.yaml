# want: stuck namespace-quota
# Recorded by TestJobs/a_quota_refuses_a_CronJob's_Jobs.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:44:54Z"
  labels:
    kubernetes.io/metadata.name: counted
  name: counted
  uid: c6eee442-743f-4598-9cfc-e511ab350196
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 6
eventTime: null
firstTimestamp: "2026-06-01T11:44:57Z"
involvedObject:
  apiVersion: batch/v1
  kind: CronJob
  name: report
  namespace: counted
  resourceVersion: "230"
  uid: 7171f6d1-40a0-474c-9df0-099873fa6082
kind: Event
lastTimestamp: "2026-06-01T11:44:58Z"
message: 'Error creating job: jobs.batch "report-29983987" is forbidden: exceeded
  quota: team, requested: count/jobs.batch=1, used: count/jobs.batch=0, limited: count/jobs.batch=0'
metadata:
  creationTimestamp: "2026-06-01T11:44:57Z"
  name: report.18f778a3d91122d6
  namespace: counted
  uid: 64c7cfde-c480-4740-989e-be1ab34f5823
reason: FailedCreate
reportingComponent: cronjob-controller
reportingInstance: ""
source:
  component: cronjob-controller
type: Warning
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:44:54Z"
  name: default
  namespace: counted
  uid: 581b889d-436e-4f7b-939a-17907b33ef84
---
apiVersion: v1
kind: ResourceQuota
metadata:
  creationTimestamp: "2026-06-01T11:44:54Z"
  name: team
  namespace: counted
  uid: 0d9e3e63-f5be-4e00-a693-33bbde664d9c
spec:
  hard:
    count/jobs.batch: "0"
status:
  hard:
    count/jobs.batch: "0"
  used:
    count/jobs.batch: "0"
---
apiVersion: batch/v1
kind: CronJob
metadata:
  creationTimestamp: "2026-06-01T11:44:55Z"
  generation: 1
  name: report
  namespace: counted
  uid: 7171f6d1-40a0-474c-9df0-099873fa6082
spec:
  concurrencyPolicy: Forbid
  failedJobsHistoryLimit: 1
  jobTemplate:
    metadata: {}
    spec:
      template:
        metadata: {}
        spec:
          containers:
          - image: app
            imagePullPolicy: Always
            name: app
            resources: {}
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          restartPolicy: Never
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
  schedule: '@every 2s'
  successfulJobsHistoryLimit: 3
  suspend: false
status: {}
