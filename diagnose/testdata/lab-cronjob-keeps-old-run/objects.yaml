# want: stuck job-stuck
# Recorded by TestJobs/an_old_run_blocks_a_CronJob_that_has_been_corrected.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:44:52Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: report-29983987-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 2b8c37ac-819d-4aa3-bcd3-7acb1191117f
    batch.kubernetes.io/job-name: report-29983987
    controller-uid: 2b8c37ac-819d-4aa3-bcd3-7acb1191117f
    job-name: report-29983987
  name: report-29983987-srbrw
  namespace: outdated
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: report-29983987
    uid: 2b8c37ac-819d-4aa3-bcd3-7acb1191117f
  uid: b6d0bf8b-ee53-4dc0-a848-9a8bde726521
spec:
  containers:
  - image: app
    imagePullPolicy: Always
    name: app
    resources:
      requests:
        memory: 1000Gi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-qbzlk
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-qbzlk
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:44:52Z"
    message: '0/2 nodes are available: 1 Insufficient memory, 1 node(s) had untolerated
      taint(s). no new claims to deallocate, preemption: 0/2 nodes are available:
      2 Preemption is not helpful for scheduling.'
    observedGeneration: 1
    reason: Unschedulable
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: Burstable
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:44:50Z"
  labels:
    kubernetes.io/hostname: node-1
    kubernetes.io/os: linux
  name: node-1
  uid: c2ec0aea-45c0-4b38-a59e-f35f2683396c
spec: {}
status:
  allocatable:
    cpu: "64"
    memory: 256Gi
    pods: "500"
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
  creationTimestamp: "2026-06-01T11:44:50Z"
  labels:
    kubernetes.io/metadata.name: outdated
  name: outdated
  uid: e9417ca9-1fe9-400f-9d5a-2b9a2deefc12
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
action: Scheduling
apiVersion: v1
eventTime: "2026-06-01T11:44:52.243312Z"
firstTimestamp: null
involvedObject:
  apiVersion: v1
  kind: Pod
  name: report-29983987-srbrw
  namespace: outdated
  resourceVersion: "246"
  uid: b6d0bf8b-ee53-4dc0-a848-9a8bde726521
kind: Event
lastTimestamp: null
message: '0/2 nodes are available: 1 Insufficient memory, 1 node(s) had untolerated
  taint(s). no new claims to deallocate, preemption: 0/2 nodes are available: 2 Preemption
  is not helpful for scheduling.'
metadata:
  creationTimestamp: "2026-06-01T11:44:52Z"
  name: report-29983987-srbrw.18f778a39b993add
  namespace: outdated
  uid: 232a05a0-560b-4485-b9d0-c4eaf4a257f6
reason: FailedScheduling
reportingComponent: default-scheduler
reportingInstance: default-scheduler-vm
source: {}
type: Warning
---
action: Scheduling
apiVersion: v1
eventTime: "2026-06-01T11:44:56.699194Z"
firstTimestamp: null
involvedObject:
  apiVersion: v1
  kind: Pod
  name: report-29983987-srbrw
  namespace: outdated
  resourceVersion: "248"
  uid: b6d0bf8b-ee53-4dc0-a848-9a8bde726521
kind: Event
lastTimestamp: null
message: '0/2 nodes are available: 1 Insufficient memory, 1 node(s) had untolerated
  taint(s). no new claims to deallocate, preemption: 0/2 nodes are available: 2 Preemption
  is not helpful for scheduling.'
metadata:
  creationTimestamp: "2026-06-01T11:44:56Z"
  name: report-29983987-srbrw.18f778a4a530904a
  namespace: outdated
  uid: c30fb910-6810-40c8-a73d-49ad806e7ae0
reason: FailedScheduling
reportingComponent: default-scheduler
reportingInstance: default-scheduler-vm
source: {}
type: Warning
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:44:50Z"
  name: default
  namespace: outdated
  uid: 1c1dcae3-db21-416f-899b-7e4561da47ee
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    batch.kubernetes.io/cronjob-scheduled-timestamp: "2026-06-01T11:44:52Z"
  creationTimestamp: "2026-06-01T11:44:52Z"
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 2b8c37ac-819d-4aa3-bcd3-7acb1191117f
    batch.kubernetes.io/job-name: report-29983987
    controller-uid: 2b8c37ac-819d-4aa3-bcd3-7acb1191117f
    job-name: report-29983987
  name: report-29983987
  namespace: outdated
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: CronJob
    name: report
    uid: 95b8bb29-282a-43a2-9259-ad5a43001d41
  uid: 2b8c37ac-819d-4aa3-bcd3-7acb1191117f
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 2b8c37ac-819d-4aa3-bcd3-7acb1191117f
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 2b8c37ac-819d-4aa3-bcd3-7acb1191117f
        batch.kubernetes.io/job-name: report-29983987
        controller-uid: 2b8c37ac-819d-4aa3-bcd3-7acb1191117f
        job-name: report-29983987
    spec:
      containers:
      - image: app
        imagePullPolicy: Always
        name: app
        resources:
          requests:
            memory: 1000Gi
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  active: 1
  ready: 0
  startTime: "2026-06-01T11:44:52Z"
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  creationTimestamp: "2026-06-01T11:44:50Z"
  generation: 2
  name: report
  namespace: outdated
  uid: 95b8bb29-282a-43a2-9259-ad5a43001d41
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
            resources:
              requests:
                memory: 1Gi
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
status:
  active:
  - apiVersion: batch/v1
    kind: Job
    name: report-29983987
    namespace: outdated
    resourceVersion: "243"
    uid: 2b8c37ac-819d-4aa3-bcd3-7acb1191117f
  lastScheduleTime: "2026-06-01T11:44:52Z"
