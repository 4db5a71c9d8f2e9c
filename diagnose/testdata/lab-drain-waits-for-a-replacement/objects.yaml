# want: stuck insufficient-resources
# Recorded by TestDrainsAndNodes/a_replacement_that_has_no_room.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:29:57Z"
  generateName: web-5589595658-
  generation: 1
  labels:
    app: web
    pod-template-hash: "5589595658"
  name: web-5589595658-bfqsk
  namespace: tight
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-5589595658
    uid: a072511d-cdeb-468d-921d-3f3318463f00
  uid: 2fce5ff3-b00f-4837-b66a-3bc9b692a26b
spec:
  containers:
  - image: web
    imagePullPolicy: Always
    name: web
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-nzf5f
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: tight-old
  nodeSelector:
    case: tight
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - key: case
    operator: Exists
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-nzf5f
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
    lastTransitionTime: "2026-06-01T11:29:57Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:57Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:57Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:57Z"
    status: "True"
    type: Ready
  containerStatuses:
  - image: web
    imageID: ""
    lastState: {}
    name: web
    ready: true
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2026-06-01T11:29:57Z"
  phase: Running
  podIP: 198.18.162.35
  podIPs:
  - ip: 198.18.162.35
  qosClass: BestEffort
  startTime: "2026-06-01T11:29:57Z"
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:29:59Z"
  generateName: web-5589595658-
  generation: 1
  labels:
    app: web
    pod-template-hash: "5589595658"
  name: web-5589595658-tljpj
  namespace: tight
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-5589595658
    uid: a072511d-cdeb-468d-921d-3f3318463f00
  uid: e300d4ec-ff48-4393-b839-74a27141577e
spec:
  containers:
  - image: web
    imagePullPolicy: Always
    name: web
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-w4pxz
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: tight-new
  nodeSelector:
    case: tight
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - key: case
    operator: Exists
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-w4pxz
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
    lastTransitionTime: "2026-06-01T11:29:59Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:59Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:59Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:59Z"
    status: "True"
    type: Ready
  containerStatuses:
  - image: web
    imageID: ""
    lastState: {}
    name: web
    ready: true
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2026-06-01T11:29:59Z"
  phase: Running
  podIP: 198.18.171.145
  podIPs:
  - ip: 198.18.171.145
  qosClass: BestEffort
  startTime: "2026-06-01T11:29:59Z"
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:29:59Z"
  generateName: web-5589595658-
  generation: 1
  labels:
    app: web
    pod-template-hash: "5589595658"
  name: web-5589595658-xtjlg
  namespace: tight
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-5589595658
    uid: a072511d-cdeb-468d-921d-3f3318463f00
  uid: e262cf4c-421d-4318-b32e-08e77fba5698
spec:
  containers:
  - image: web
    imagePullPolicy: Always
    name: web
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-pc7v6
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    case: tight
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - key: case
    operator: Exists
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-pc7v6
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
    lastTransitionTime: "2026-06-01T11:29:59Z"
    message: '0/9 nodes are available: 1 Too many pods, 4 node(s) didn''t match Pod''s
      node affinity/selector, 4 node(s) were unschedulable. no new claims to deallocate,
      preemption: 0/9 nodes are available: 1 No preemption victims found for incoming
      pod, 8 Preemption is not helpful for scheduling.'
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
  creationTimestamp: "2026-06-01T11:29:58Z"
  labels:
    case: tight
  name: tight-new
  uid: 795d4764-2c84-4be1-bd5c-fc152d55706c
spec:
  taints:
  - effect: NoSchedule
    key: case
status:
  allocatable:
    cpu: "4"
    pods: "1"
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
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:29:57Z"
  labels:
    case: tight
  name: tight-old
  uid: f121ec81-efbf-4a30-8862-d932519400e3
spec:
  taints:
  - effect: NoSchedule
    key: case
  unschedulable: true
status:
  allocatable:
    cpu: "4"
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
  creationTimestamp: "2026-06-01T11:29:57Z"
  labels:
    kubernetes.io/metadata.name: tight
  name: tight
  uid: 31122bb6-d3c0-4ca9-a7be-82f613e66d65
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
action: Scheduling
apiVersion: v1
eventTime: "2026-06-01T11:29:59.661442Z"
firstTimestamp: null
involvedObject:
  apiVersion: v1
  kind: Pod
  name: web-5589595658-xtjlg
  namespace: tight
  resourceVersion: "405"
  uid: e262cf4c-421d-4318-b32e-08e77fba5698
kind: Event
lastTimestamp: null
message: '0/8 nodes are available: 1 Too many pods, 3 node(s) didn''t match Pod''s
  node affinity/selector, 4 node(s) were unschedulable. no new claims to deallocate,
  preemption: 0/8 nodes are available: 1 No preemption victims found for incoming
  pod, 7 Preemption is not helpful for scheduling.'
metadata:
  creationTimestamp: "2026-06-01T11:29:59Z"
  name: web-5589595658-xtjlg.18f778e03dba8bd7
  namespace: tight
  uid: a692cf63-7ef5-4547-8ed5-eb2f78274424
reason: FailedScheduling
reportingComponent: default-scheduler
reportingInstance: default-scheduler-vm
series:
  count: 2
  lastObservedTime: "2026-06-01T11:29:59.739084Z"
source: {}
type: Warning
---
action: Scheduling
apiVersion: v1
eventTime: "2026-06-01T11:29:59.813866Z"
firstTimestamp: null
involvedObject:
  apiVersion: v1
  kind: Pod
  name: web-5589595658-xtjlg
  namespace: tight
  resourceVersion: "414"
  uid: e262cf4c-421d-4318-b32e-08e77fba5698
kind: Event
lastTimestamp: null
message: '0/9 nodes are available: 1 Too many pods, 4 node(s) didn''t match Pod''s
  node affinity/selector, 4 node(s) were unschedulable. no new claims to deallocate,
  preemption: 0/9 nodes are available: 1 No preemption victims found for incoming
  pod, 8 Preemption is not helpful for scheduling.'
metadata:
  creationTimestamp: "2026-06-01T11:29:59Z"
  name: web-5589595658-xtjlg.18f778e046d05f50
  namespace: tight
  uid: 972ab89c-cc5c-4e36-a7f7-0c22100180b5
reason: FailedScheduling
reportingComponent: default-scheduler
reportingInstance: default-scheduler-vm
source: {}
type: Warning
---
apiVersion: v1
count: 2
eventTime: null
firstTimestamp: "2026-06-01T11:29:57Z"
involvedObject:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  name: web
  namespace: tight
  resourceVersion: "347"
  uid: a7a23dc6-aff4-45a7-adde-fe8cc988b6a1
kind: Event
lastTimestamp: "2026-06-01T11:29:57Z"
message: No matching pods found
metadata:
  creationTimestamp: "2026-06-01T11:29:57Z"
  name: web.18f778dfbfbf1bb0
  namespace: tight
  uid: 495bce57-8479-41a1-acf2-c824eecd8124
reason: NoPods
reportingComponent: controllermanager
reportingInstance: ""
source:
  component: controllermanager
type: Normal
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:29:57Z"
  name: default
  namespace: tight
  uid: 3870d02e-28d0-4b15-bdef-d9c862a8fc00
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:29:57Z"
  generation: 1
  name: web
  namespace: tight
  uid: e2d6c424-646f-4ff4-8a30-f116efd74ed9
spec:
  progressDeadlineSeconds: 600
  replicas: 3
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: web
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - image: web
        imagePullPolicy: Always
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        case: tight
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - key: case
        operator: Exists
status:
  availableReplicas: 2
  conditions:
  - lastTransitionTime: "2026-06-01T11:29:57Z"
    lastUpdateTime: "2026-06-01T11:29:57Z"
    message: ReplicaSet "web-5589595658" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  - lastTransitionTime: "2026-06-01T11:29:59Z"
    lastUpdateTime: "2026-06-01T11:29:59Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  observedGeneration: 1
  readyReplicas: 2
  replicas: 3
  unavailableReplicas: 1
  updatedReplicas: 3
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "3"
    deployment.kubernetes.io/max-replicas: "4"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:29:57Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: "5589595658"
  name: web-5589595658
  namespace: tight
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: e2d6c424-646f-4ff4-8a30-f116efd74ed9
  uid: a072511d-cdeb-468d-921d-3f3318463f00
spec:
  replicas: 3
  selector:
    matchLabels:
      app: web
      pod-template-hash: "5589595658"
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: "5589595658"
    spec:
      containers:
      - image: web
        imagePullPolicy: Always
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        case: tight
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - key: case
        operator: Exists
status:
  availableReplicas: 2
  fullyLabeledReplicas: 3
  observedGeneration: 1
  readyReplicas: 2
  replicas: 3
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  creationTimestamp: "2026-06-01T11:29:57Z"
  generation: 1
  name: web
  namespace: tight
  uid: a7a23dc6-aff4-45a7-adde-fe8cc988b6a1
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: web
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:29:59Z"
    message: ""
    observedGeneration: 1
    reason: InsufficientPods
    status: "False"
    type: DisruptionAllowed
  currentHealthy: 2
  desiredHealthy: 2
  disruptionsAllowed: 0
  expectedPods: 3
  observedGeneration: 1
