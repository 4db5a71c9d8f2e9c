# want: stuck node-selector
# Recorded by TestPendingPods/a_mistyped_node_selector.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:50:00Z"
  generateName: web-687974b4d5-
  generation: 1
  labels:
    app: web
    pod-template-hash: 687974b4d5
  name: web-687974b4d5-6kwpd
  namespace: typo
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-687974b4d5
    uid: 4a81d516-8195-48ff-9859-67f0d2ce86d6
  uid: 900efb0b-688e-426a-9d18-0cc744525ab3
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
      name: kube-api-access-4pg4g
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    kubernetes.io/os: linus
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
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
  - name: kube-api-access-4pg4g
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
    lastTransitionTime: "2026-06-01T11:50:00Z"
    message: '0/1 nodes are available: 1 node(s) didn''t match Pod''s node affinity/selector.
      no new claims to deallocate, preemption: 0/1 nodes are available: 1 Preemption
      is not helpful for scheduling.'
    observedGeneration: 1
    reason: Unschedulable
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:50:00Z"
  generateName: web-687974b4d5-
  generation: 1
  labels:
    app: web
    pod-template-hash: 687974b4d5
  name: web-687974b4d5-6scch
  namespace: typo
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-687974b4d5
    uid: 4a81d516-8195-48ff-9859-67f0d2ce86d6
  uid: eb527cfd-6208-44cd-8fdc-9ac9e7e2aff9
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
      name: kube-api-access-7mdhj
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    kubernetes.io/os: linus
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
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
  - name: kube-api-access-7mdhj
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
    lastTransitionTime: "2026-06-01T11:50:00Z"
    message: '0/1 nodes are available: 1 node(s) didn''t match Pod''s node affinity/selector.
      no new claims to deallocate, preemption: 0/1 nodes are available: 1 Preemption
      is not helpful for scheduling.'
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
  creationTimestamp: "2026-06-01T11:49:59Z"
  labels:
    kubernetes.io/hostname: node-1
    kubernetes.io/os: linux
  name: node-1
  uid: 3d4337f1-11b6-48d3-9dfb-b3b6994da47a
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
  creationTimestamp: "2026-06-01T11:49:59Z"
  labels:
    kubernetes.io/metadata.name: typo
  name: typo
  uid: 8a92777f-9d7e-4a55-8055-e6fe1b60aa9c
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
action: Scheduling
apiVersion: v1
eventTime: "2026-06-01T11:50:00.103801Z"
firstTimestamp: null
involvedObject:
  apiVersion: v1
  kind: Pod
  name: web-687974b4d5-6kwpd
  namespace: typo
  resourceVersion: "210"
  uid: 900efb0b-688e-426a-9d18-0cc744525ab3
kind: Event
lastTimestamp: null
message: '0/1 nodes are available: 1 node(s) didn''t match Pod''s node affinity/selector.
  no new claims to deallocate, preemption: 0/1 nodes are available: 1 Preemption is
  not helpful for scheduling.'
metadata:
  creationTimestamp: "2026-06-01T11:50:00Z"
  name: web-687974b4d5-6kwpd.18f776a712bd3af3
  namespace: typo
  uid: 135e422b-d329-4bec-bbb4-ff13311ee57a
reason: FailedScheduling
reportingComponent: default-scheduler
reportingInstance: default-scheduler-vm
source: {}
type: Warning
---
action: Scheduling
apiVersion: v1
eventTime: "2026-06-01T11:50:00.171525Z"
firstTimestamp: null
involvedObject:
  apiVersion: v1
  kind: Pod
  name: web-687974b4d5-6scch
  namespace: typo
  resourceVersion: "218"
  uid: eb527cfd-6208-44cd-8fdc-9ac9e7e2aff9
kind: Event
lastTimestamp: null
message: '0/1 nodes are available: 1 node(s) didn''t match Pod''s node affinity/selector.
  no new claims to deallocate, preemption: 0/1 nodes are available: 1 Preemption is
  not helpful for scheduling.'
metadata:
  creationTimestamp: "2026-06-01T11:50:00Z"
  name: web-687974b4d5-6scch.18f776a716c68985
  namespace: typo
  uid: e6ad7627-b312-4c25-9721-2d896bff59da
reason: FailedScheduling
reportingComponent: default-scheduler
reportingInstance: default-scheduler-vm
source: {}
type: Warning
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:49:59Z"
  name: default
  namespace: typo
  uid: 00c5da13-1cae-40da-9e5c-f29ec8546a53
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:50:00Z"
  generation: 1
  name: web
  namespace: typo
  uid: 8ccea2a6-b36e-41a3-a73b-f286eabae53d
spec:
  progressDeadlineSeconds: 600
  replicas: 2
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
        kubernetes.io/os: linus
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:50:00Z"
    lastUpdateTime: "2026-06-01T11:50:00Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-06-01T11:50:00Z"
    lastUpdateTime: "2026-06-01T11:50:00Z"
    message: ReplicaSet "web-687974b4d5" is progressing.
    reason: ReplicaSetUpdated
    status: "True"
    type: Progressing
  observedGeneration: 1
  replicas: 2
  unavailableReplicas: 2
  updatedReplicas: 2
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "2"
    deployment.kubernetes.io/max-replicas: "3"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:50:00Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 687974b4d5
  name: web-687974b4d5
  namespace: typo
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 8ccea2a6-b36e-41a3-a73b-f286eabae53d
  uid: 4a81d516-8195-48ff-9859-67f0d2ce86d6
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
      pod-template-hash: 687974b4d5
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 687974b4d5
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
        kubernetes.io/os: linus
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  fullyLabeledReplicas: 2
  observedGeneration: 1
  replicas: 2
