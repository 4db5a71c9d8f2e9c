# want: stuck job-stuck
# Recorded by TestJobs/a_Job's_own_pods_hold_the_room.
apiVersion: v1
kind: Pod
metadata:
  annotations:
    batch.kubernetes.io/job-completion-index: "0"
  creationTimestamp: "2026-06-01T11:29:55Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: train-0-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 828c9f5d-226f-48c0-a3d5-fa8df62c9dfc
    batch.kubernetes.io/job-completion-index: "0"
    batch.kubernetes.io/job-name: train
    controller-uid: 828c9f5d-226f-48c0-a3d5-fa8df62c9dfc
    job-name: train
  name: train-0-l4mmp
  namespace: gang
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: train
    uid: 828c9f5d-226f-48c0-a3d5-fa8df62c9dfc
  uid: 4a3d1fc2-95c2-4f13-86bd-ad6832f12f34
spec:
  containers:
  - env:
    - name: JOB_COMPLETION_INDEX
      valueFrom:
        fieldRef:
          apiVersion: v1
          fieldPath: metadata.labels['batch.kubernetes.io/job-completion-index']
    image: app
    imagePullPolicy: Always
    name: app
    resources:
      limits:
        nvidia.com/gpu: "1"
      requests:
        nvidia.com/gpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-7cr9l
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-0
  nodeName: gang
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - key: gang
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-7cr9l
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
    lastTransitionTime: "2026-06-01T11:29:55Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:55Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:55Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:55Z"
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
        startedAt: "2026-06-01T11:29:55Z"
  phase: Running
  podIP: 198.18.35.96
  podIPs:
  - ip: 198.18.35.96
  qosClass: BestEffort
  startTime: "2026-06-01T11:29:55Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    batch.kubernetes.io/job-completion-index: "1"
  creationTimestamp: "2026-06-01T11:29:55Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: train-1-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 828c9f5d-226f-48c0-a3d5-fa8df62c9dfc
    batch.kubernetes.io/job-completion-index: "1"
    batch.kubernetes.io/job-name: train
    controller-uid: 828c9f5d-226f-48c0-a3d5-fa8df62c9dfc
    job-name: train
  name: train-1-98tbv
  namespace: gang
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: train
    uid: 828c9f5d-226f-48c0-a3d5-fa8df62c9dfc
  uid: e484f77f-b2d9-4804-870a-eb740d057704
spec:
  containers:
  - env:
    - name: JOB_COMPLETION_INDEX
      valueFrom:
        fieldRef:
          apiVersion: v1
          fieldPath: metadata.labels['batch.kubernetes.io/job-completion-index']
    image: app
    imagePullPolicy: Always
    name: app
    resources:
      limits:
        nvidia.com/gpu: "1"
      requests:
        nvidia.com/gpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-7nrlk
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-1
  nodeName: gang
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - key: gang
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-7nrlk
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
    lastTransitionTime: "2026-06-01T11:29:55Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:55Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:55Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:55Z"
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
        startedAt: "2026-06-01T11:29:55Z"
  phase: Running
  podIP: 198.18.207.61
  podIPs:
  - ip: 198.18.207.61
  qosClass: BestEffort
  startTime: "2026-06-01T11:29:55Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    batch.kubernetes.io/job-completion-index: "2"
  creationTimestamp: "2026-06-01T11:29:55Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: train-2-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 828c9f5d-226f-48c0-a3d5-fa8df62c9dfc
    batch.kubernetes.io/job-completion-index: "2"
    batch.kubernetes.io/job-name: train
    controller-uid: 828c9f5d-226f-48c0-a3d5-fa8df62c9dfc
    job-name: train
  name: train-2-g8fk7
  namespace: gang
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: train
    uid: 828c9f5d-226f-48c0-a3d5-fa8df62c9dfc
  uid: fc0305c6-73ad-463b-839b-0447ea658adb
spec:
  containers:
  - env:
    - name: JOB_COMPLETION_INDEX
      valueFrom:
        fieldRef:
          apiVersion: v1
          fieldPath: metadata.labels['batch.kubernetes.io/job-completion-index']
    image: app
    imagePullPolicy: Always
    name: app
    resources:
      limits:
        nvidia.com/gpu: "1"
      requests:
        nvidia.com/gpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-hwdhj
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-2
  nodeName: gang
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - key: gang
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-hwdhj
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
    lastTransitionTime: "2026-06-01T11:29:55Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:55Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:55Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:55Z"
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
        startedAt: "2026-06-01T11:29:55Z"
  phase: Running
  podIP: 198.18.30.111
  podIPs:
  - ip: 198.18.30.111
  qosClass: BestEffort
  startTime: "2026-06-01T11:29:55Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    batch.kubernetes.io/job-completion-index: "3"
  creationTimestamp: "2026-06-01T11:29:55Z"
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: train-3-
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 828c9f5d-226f-48c0-a3d5-fa8df62c9dfc
    batch.kubernetes.io/job-completion-index: "3"
    batch.kubernetes.io/job-name: train
    controller-uid: 828c9f5d-226f-48c0-a3d5-fa8df62c9dfc
    job-name: train
  name: train-3-wfj7z
  namespace: gang
  ownerReferences:
  - apiVersion: batch/v1
    blockOwnerDeletion: true
    controller: true
    kind: Job
    name: train
    uid: 828c9f5d-226f-48c0-a3d5-fa8df62c9dfc
  uid: 4c360f54-e2d0-4b08-b839-361cb77af498
spec:
  containers:
  - env:
    - name: JOB_COMPLETION_INDEX
      valueFrom:
        fieldRef:
          apiVersion: v1
          fieldPath: metadata.labels['batch.kubernetes.io/job-completion-index']
    image: app
    imagePullPolicy: Always
    name: app
    resources:
      limits:
        nvidia.com/gpu: "1"
      requests:
        nvidia.com/gpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-t2nnm
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: train-3
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - key: gang
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-t2nnm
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
    lastTransitionTime: "2026-06-01T11:29:55Z"
    message: '0/2 nodes are available: 2 Insufficient nvidia.com/gpu. no new claims
      to deallocate, preemption: 0/2 nodes are available: 1 No preemption victims
      found for incoming pod, 1 Preemption is not helpful for scheduling.'
    observedGeneration: 1
    reason: Unschedulable
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: BestEffort
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:29:54Z"
  name: gang
  uid: 6bfcdccc-87ab-4f88-abad-98bb8db46bc5
spec:
  taints:
  - effect: NoSchedule
    key: gang
status:
  allocatable:
    nvidia.com/gpu: "3"
    pods: "10"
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
  creationTimestamp: "2026-06-01T11:29:54Z"
  labels:
    kubernetes.io/metadata.name: gang
  name: gang
  uid: 07cd89cc-d45a-44a6-bc6d-89272b411b08
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
action: Scheduling
apiVersion: v1
eventTime: "2026-06-01T11:29:55.705918Z"
firstTimestamp: null
involvedObject:
  apiVersion: v1
  kind: Pod
  name: train-3-wfj7z
  namespace: gang
  resourceVersion: "233"
  uid: 4c360f54-e2d0-4b08-b839-361cb77af498
kind: Event
lastTimestamp: null
message: '0/2 nodes are available: 2 Insufficient nvidia.com/gpu. no new claims to
  deallocate, preemption: 0/2 nodes are available: 1 No preemption victims found for
  incoming pod, 1 Preemption is not helpful for scheduling.'
metadata:
  creationTimestamp: "2026-06-01T11:29:55Z"
  name: train-3-wfj7z.18f778a37b91552d
  namespace: gang
  uid: c165a55b-52b3-489f-af33-d6050fd099aa
reason: FailedScheduling
reportingComponent: default-scheduler
reportingInstance: default-scheduler-vm
source: {}
type: Warning
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:29:54Z"
  name: default
  namespace: gang
  uid: 1317c2f9-b858-4219-8d01-05a4c47bc2a5
---
apiVersion: batch/v1
kind: Job
metadata:
  creationTimestamp: "2026-06-01T11:29:54Z"
  generation: 1
  labels:
    batch.kubernetes.io/controller-uid: 828c9f5d-226f-48c0-a3d5-fa8df62c9dfc
    batch.kubernetes.io/job-name: train
    controller-uid: 828c9f5d-226f-48c0-a3d5-fa8df62c9dfc
    job-name: train
  name: train
  namespace: gang
  uid: 828c9f5d-226f-48c0-a3d5-fa8df62c9dfc
spec:
  backoffLimit: 6
  completionMode: Indexed
  completions: 4
  manualSelector: false
  parallelism: 4
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 828c9f5d-226f-48c0-a3d5-fa8df62c9dfc
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 828c9f5d-226f-48c0-a3d5-fa8df62c9dfc
        batch.kubernetes.io/job-name: train
        controller-uid: 828c9f5d-226f-48c0-a3d5-fa8df62c9dfc
        job-name: train
    spec:
      containers:
      - image: app
        imagePullPolicy: Always
        name: app
        resources:
          limits:
            nvidia.com/gpu: "1"
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - key: gang
status:
  active: 4
  ready: 3
  startTime: "2026-06-01T11:29:55Z"
  terminating: 0
  uncountedTerminatedPods: {}
