# want: stuck job-stuck
# Recorded by TestJobs/a_run_hangs.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T07:59:57Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: report-29983987-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: ec984ec5-aa06-4f15-a195-fecdd2164aad
    batch.kubernetes.io/job-name: report-29983987
    controller-uid: ec984ec5-aa06-4f15-a195-fecdd2164aad
    job-name: report-29983987
  name: report-29983987-hxp44
  namespace: hung
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: report-29983987
    uid: ec984ec5-aa06-4f15-a195-fecdd2164aad
  uid: 6cf5a6d3-70bb-4a43-86c6-9c31e62d64b1
spec:
  containers:
  - image: app
    imagePullPolicy: Always
    name: app
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-rlr7g
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-1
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
  - name: kube-api-access-rlr7g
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
    lastTransitionTime: "2026-06-01T07:59:57Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T07:59:57Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T07:59:57Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T07:59:57Z"
    status: "True"
    type: Ready
  containerStatuses:
  - image: app
    imageID: ""
    lastState: {}
    name: app
    ready: true
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2026-06-01T07:59:57Z"
  phase: Running
  podIP: 198.18.7.251
  podIPs:
  - ip: 198.18.7.251
  qosClass: BestEffort
  startTime: "2026-06-01T07:59:57Z"
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T07:59:54Z"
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
  creationTimestamp: "2026-06-01T07:59:54Z"
  labels:
    kubernetes.io/metadata.name: hung
  name: hung
  uid: 9dbd48a2-f5b8-4368-90ab-d9808e61d2f8
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T07:59:54Z"
  name: default
  namespace: hung
  uid: 3a037a9a-ff00-473a-9a7e-7b5ba310cf6d
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    batch.kubernetes.io/cronjob-scheduled-timestamp: "2026-06-01T07:59:57Z"
  creationTimestamp: "2026-06-01T07:59:57Z"
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: ec984ec5-aa06-4f15-a195-fecdd2164aad
    batch.kubernetes.io/job-name: report-29983987
    controller-uid: ec984ec5-aa06-4f15-a195-fecdd2164aad
    job-name: report-29983987
  name: report-29983987
  namespace: hung
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: CronJob
    name: report
    uid: 5c38d534-15d1-4ece-b453-1b3b79a044dc
  uid: ec984ec5-aa06-4f15-a195-fecdd2164aad
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: ec984ec5-aa06-4f15-a195-fecdd2164aad
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: ec984ec5-aa06-4f15-a195-fecdd2164aad
        batch.kubernetes.io/job-name: report-29983987
        controller-uid: ec984ec5-aa06-4f15-a195-fecdd2164aad
        job-name: report-29983987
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
status:
  active: 1
  ready: 1
  startTime: "2026-06-01T07:59:57Z"
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  creationTimestamp: "2026-06-01T07:59:55Z"
  generation: 1
  name: report
  namespace: hung
  uid: 5c38d534-15d1-4ece-b453-1b3b79a044dc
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
status:
  active:
  - apiVersion: batch/v1
    kind: Job
    name: report-29983987
    namespace: hung
    resourceVersion: "252"
    uid: ec984ec5-aa06-4f15-a195-fecdd2164aad
  lastScheduleTime: "2026-06-01T07:59:57Z"
