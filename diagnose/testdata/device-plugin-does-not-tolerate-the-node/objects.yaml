# want: stuck device-unavailable
# Recorded by TestDevices/a_device_plugin_that_does_not_tolerate_the_node.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:39:56Z"
  generateName: web-6dc8d5b8d7-
  generation: 1
  labels:
    app: web
    pod-template-hash: 6dc8d5b8d7
  name: web-6dc8d5b8d7-sc56b
  namespace: plugin
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-6dc8d5b8d7
    uid: 4ce20619-0e1a-4741-bc37-d5fe2f12e0cf
  uid: 0854a67a-868f-4661-a531-d99fc70e56a3
spec:
  containers:
  - image: web
    imagePullPolicy: Always
    name: web
    resources:
      limits:
        nvidia.com/gpu: "1"
      requests:
        nvidia.com/gpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-cw8w7
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    pool: plugin
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - key: nvidia.com/gpu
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
  - name: kube-api-access-cw8w7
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
    lastTransitionTime: "2026-06-01T11:39:57Z"
    message: '0/4 nodes are available: 1 Insufficient nvidia.com/gpu, 3 node(s) didn''t
      match Pod''s node affinity/selector. no new claims to deallocate, preemption:
      0/4 nodes are available: 4 Preemption is not helpful for scheduling.'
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
  creationTimestamp: "2026-06-01T11:39:55Z"
  labels:
    nvidia.com/gpu.present: "true"
    pool: plugin
  name: plugin-gpu
  uid: 21e29be7-7e75-445b-9403-84f48100a330
spec:
  taints:
  - effect: NoSchedule
    key: nvidia.com/gpu
status:
  allocatable:
    cpu: "8"
    pods: "110"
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
  creationTimestamp: "2026-06-01T11:39:55Z"
  labels:
    kubernetes.io/metadata.name: plugin
  name: plugin
  uid: fe819ee1-0d96-4eea-ab8d-a87a6695ad43
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
action: Scheduling
apiVersion: v1
eventTime: "2026-06-01T11:39:57.135452Z"
firstTimestamp: null
involvedObject:
  apiVersion: v1
  kind: Pod
  name: web-6dc8d5b8d7-sc56b
  namespace: plugin
  resourceVersion: "300"
  uid: 0854a67a-868f-4661-a531-d99fc70e56a3
kind: Event
lastTimestamp: null
message: '0/4 nodes are available: 1 Insufficient nvidia.com/gpu, 3 node(s) didn''t
  match Pod''s node affinity/selector. no new claims to deallocate, preemption: 0/4
  nodes are available: 4 Preemption is not helpful for scheduling.'
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  name: web-6dc8d5b8d7-sc56b.18f779bef005b66f
  namespace: plugin
  uid: 86628a0c-1901-4097-aa70-f07dc325b394
reason: FailedScheduling
reportingComponent: default-scheduler
reportingInstance: default-scheduler-vm
source: {}
type: Warning
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:39:55Z"
  name: default
  namespace: plugin
  uid: 2772d179-b948-42b9-84b4-d4d8b8810f12
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:39:56Z"
  generation: 1
  name: web
  namespace: plugin
  uid: 0a9ea003-81ec-4ecb-aff0-73b4615234be
spec:
  progressDeadlineSeconds: 600
  replicas: 1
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
        resources:
          limits:
            nvidia.com/gpu: "1"
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        pool: plugin
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - key: nvidia.com/gpu
        operator: Exists
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:39:57Z"
    lastUpdateTime: "2026-06-01T11:39:57Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-06-01T11:39:56Z"
    lastUpdateTime: "2026-06-01T11:39:57Z"
    message: ReplicaSet "web-6dc8d5b8d7" is progressing.
    reason: ReplicaSetUpdated
    status: "True"
    type: Progressing
  observedGeneration: 1
  replicas: 1
  unavailableReplicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:39:56Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 6dc8d5b8d7
  name: web-6dc8d5b8d7
  namespace: plugin
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 0a9ea003-81ec-4ecb-aff0-73b4615234be
  uid: 4ce20619-0e1a-4741-bc37-d5fe2f12e0cf
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 6dc8d5b8d7
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 6dc8d5b8d7
    spec:
      containers:
      - image: web
        imagePullPolicy: Always
        name: web
        resources:
          limits:
            nvidia.com/gpu: "1"
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        pool: plugin
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - key: nvidia.com/gpu
        operator: Exists
status:
  fullyLabeledReplicas: 1
  observedGeneration: 1
  replicas: 1
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  annotations:
    deprecated.daemonset.template.generation: "1"
  creationTimestamp: "2026-06-01T11:39:55Z"
  generation: 1
  name: nvidia-device-plugin
  namespace: plugin
  uid: bb3ee13f-9654-424e-b797-7f7de3519de4
spec:
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: plugin
  template:
    metadata:
      labels:
        app: plugin
    spec:
      containers:
      - image: plugin
        imagePullPolicy: Always
        name: plugin
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        pool: plugin
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - key: gpu
        operator: Exists
  updateStrategy:
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 1
    type: RollingUpdate
status:
  currentNumberScheduled: 0
  desiredNumberScheduled: 0
  numberMisscheduled: 0
  numberReady: 0
  observedGeneration: 1
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      metadata:
        labels:
          app: plugin
      spec:
        containers:
        - image: plugin
          imagePullPolicy: Always
          name: plugin
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        nodeSelector:
          pool: plugin
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
        tolerations:
        - key: gpu
          operator: Exists
kind: ControllerRevision
metadata:
  annotations:
    deprecated.daemonset.template.generation: "1"
  creationTimestamp: "2026-06-01T11:39:55Z"
  labels:
    app: plugin
    controller-revision-hash: 6d99665c4
  name: nvidia-device-plugin-6d99665c4
  namespace: plugin
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: DaemonSet
    name: nvidia-device-plugin
    uid: bb3ee13f-9654-424e-b797-7f7de3519de4
  uid: 6f60f021-d2b7-48a7-8e98-eb0a94410877
revision: 1
