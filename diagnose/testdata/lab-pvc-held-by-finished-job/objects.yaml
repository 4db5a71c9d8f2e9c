# want: stuck deletion-stuck
# Recorded by TestDeletions/a_PVC_that_a_finished_Job_names.
apiVersion: v1
kind: Pod
metadata:
  annotations:
    lab/kubelet: succeeds
  creationTimestamp: "2026-06-01T11:29:52Z"
  generateName: load-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 18b597c7-ab42-4d57-b4ba-393e1439217f
    batch.kubernetes.io/job-name: load
    controller-uid: 18b597c7-ab42-4d57-b4ba-393e1439217f
    job-name: load
  name: load-cc76r
  namespace: finished
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: load
    uid: 18b597c7-ab42-4d57-b4ba-393e1439217f
  uid: 50de7b19-e331-444f-b10c-df97b4c32048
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
      name: kube-api-access-zqxsf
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
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: kube-api-access-zqxsf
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
    lastTransitionTime: "2026-06-01T11:29:53Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:53Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:53Z"
    reason: PodCompleted
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:53Z"
    reason: PodCompleted
    status: "False"
    type: Ready
  containerStatuses:
  - image: app
    imageID: ""
    lastState: {}
    name: app
    ready: false
    restartCount: 0
    started: false
    state:
      terminated:
        exitCode: 0
        finishedAt: "2026-06-01T11:29:53Z"
        reason: Completed
        startedAt: "2026-06-01T11:29:53Z"
  phase: Succeeded
  podIP: 198.18.174.217
  podIPs:
  - ip: 198.18.174.217
  qosClass: BestEffort
  startTime: "2026-06-01T11:29:53Z"
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:29:50Z"
  labels:
    kubernetes.io/hostname: node-1
    kubernetes.io/os: linux
  name: node-1
  uid: fe02ace4-75be-4ea5-a90a-c72b00e44a59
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
  creationTimestamp: "2026-06-01T11:29:50Z"
  labels:
    kubernetes.io/metadata.name: finished
  name: finished
  uid: 644c37f2-7fd6-430c-97e0-795e169417f2
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
action: Scheduling
apiVersion: v1
eventTime: "2026-06-01T11:29:52.257116Z"
firstTimestamp: null
involvedObject:
  apiVersion: v1
  kind: Pod
  name: load-cc76r
  namespace: finished
  resourceVersion: "254"
  uid: 50de7b19-e331-444f-b10c-df97b4c32048
kind: Event
lastTimestamp: null
message: '0/3 nodes are available: pod has unbound immediate PersistentVolumeClaims.
  not found'
metadata:
  creationTimestamp: "2026-06-01T11:29:52Z"
  name: load-cc76r.18f7789c64ad66c3
  namespace: finished
  uid: d8af63e1-4e53-4703-bc41-1965f424c83c
reason: FailedScheduling
reportingComponent: default-scheduler
reportingInstance: default-scheduler-vm
source: {}
type: Warning
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    pv.kubernetes.io/bind-completed: "yes"
  creationTimestamp: "2026-06-01T11:29:50Z"
  deletionGracePeriodSeconds: 0
  deletionTimestamp: "2026-06-01T11:29:56Z"
  finalizers:
  - kubernetes.io/pvc-protection
  name: data
  namespace: finished
  uid: bbf6c5dc-14a3-4ffb-ab6f-37fb6e0f8558
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeMode: Filesystem
  volumeName: finished
status:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-06-01T11:29:50Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: finished
  uid: d27b06fa-ad13-4bbe-9911-4882a5d97a1d
spec:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: data
    namespace: finished
    resourceVersion: "232"
    uid: bbf6c5dc-14a3-4ffb-ab6f-37fb6e0f8558
  csi:
    driver: disk.example.com
    volumeHandle: finished
  persistentVolumeReclaimPolicy: Delete
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-06-01T11:29:51Z"
  phase: Bound
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:29:50Z"
  name: default
  namespace: finished
  uid: 8c40e9d4-417f-4c8b-9bfe-6c0d38bdf094
---
apiVersion: batch/v1
kind: Job
metadata:
  creationTimestamp: "2026-06-01T11:29:51Z"
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 18b597c7-ab42-4d57-b4ba-393e1439217f
    batch.kubernetes.io/job-name: load
    controller-uid: 18b597c7-ab42-4d57-b4ba-393e1439217f
    job-name: load
  name: load
  namespace: finished
  uid: 18b597c7-ab42-4d57-b4ba-393e1439217f
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 18b597c7-ab42-4d57-b4ba-393e1439217f
  suspend: false
  template:
    metadata:
      annotations:
        lab/kubelet: succeeds
      labels:
        batch.kubernetes.io/controller-uid: 18b597c7-ab42-4d57-b4ba-393e1439217f
        batch.kubernetes.io/job-name: load
        controller-uid: 18b597c7-ab42-4d57-b4ba-393e1439217f
        job-name: load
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
      volumes:
      - name: data
        persistentVolumeClaim:
          claimName: data
status:
  completionTime: "2026-06-01T11:29:54Z"
  conditions:
  - lastProbeTime: "2026-06-01T11:29:54Z"
    lastTransitionTime: "2026-06-01T11:29:54Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: SuccessCriteriaMet
  - lastProbeTime: "2026-06-01T11:29:54Z"
    lastTransitionTime: "2026-06-01T11:29:54Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: Complete
  ready: 0
  startTime: "2026-06-01T11:29:51Z"
  succeeded: 1
  terminating: 0
  uncountedTerminatedPods: {}
