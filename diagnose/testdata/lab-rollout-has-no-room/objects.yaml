# want: stuck insufficient-resources
# Recorded by TestRollouts/a_new_revision_with_no_room.
apiVersion: v1
kind: Pod
metadata:
  annotations:
    lab/kubelet: ""
  creationTimestamp: "2026-06-01T11:54:58Z"
  generateName: web-764d596c9f-
  generation: 1
  labels:
    app: web
    pod-template-hash: 764d596c9f
  name: web-764d596c9f-hbmrb
  namespace: large
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-764d596c9f
    uid: c9315b82-e24f-4d77-b325-4c94c6fbf8da
  uid: 528c7744-3acb-4e67-8ffc-6ee787f11d60
spec:
  containers:
  - image: web
    imagePullPolicy: Always
    name: web
    resources:
      requests:
        cpu: "100"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-hjzgq
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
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
  - name: kube-api-access-hjzgq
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
    lastTransitionTime: "2026-06-01T11:54:58Z"
    message: '0/2 nodes are available: 1 Insufficient cpu, 1 node(s) were unschedulable.
      no new claims to deallocate, preemption: 0/2 nodes are available: 2 Preemption
      is not helpful for scheduling.'
    observedGeneration: 1
    reason: Unschedulable
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: Burstable
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    lab/kubelet: ""
  creationTimestamp: "2026-06-01T11:54:57Z"
  generateName: web-f5b74d6bb-
  generation: 1
  labels:
    app: web
    pod-template-hash: f5b74d6bb
  name: web-f5b74d6bb-6crbq
  namespace: large
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-f5b74d6bb
    uid: fbb84028-fdc9-49f7-ae19-b0e9783db515
  uid: baa51364-8f40-413c-8ef5-eb7fa5d2ef9e
spec:
  containers:
  - image: web
    imagePullPolicy: Always
    name: web
    resources:
      requests:
        cpu: 100m
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-stvkc
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-1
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
  - name: kube-api-access-stvkc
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
    lastTransitionTime: "2026-06-01T11:54:57Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:54:57Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:54:57Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:54:57Z"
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
        startedAt: "2026-06-01T11:54:57Z"
  phase: Running
  podIP: 198.18.86.27
  podIPs:
  - ip: 198.18.86.27
  qosClass: Burstable
  startTime: "2026-06-01T11:54:57Z"
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:54:47Z"
  labels:
    kubernetes.io/hostname: node-1
    kubernetes.io/os: linux
  name: node-1
  uid: 8fe141ce-45bb-4f02-9f3e-3eedf52c61e5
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
  creationTimestamp: "2026-06-01T11:54:57Z"
  labels:
    kubernetes.io/metadata.name: large
  name: large
  uid: dacb921d-fa8c-48bd-908f-cfdfefd3a9a2
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
action: Scheduling
apiVersion: v1
eventTime: "2026-06-01T11:54:58.473086Z"
firstTimestamp: null
involvedObject:
  apiVersion: v1
  kind: Pod
  name: web-764d596c9f-hbmrb
  namespace: large
  resourceVersion: "376"
  uid: 528c7744-3acb-4e67-8ffc-6ee787f11d60
kind: Event
lastTimestamp: null
message: '0/2 nodes are available: 1 Insufficient cpu, 1 node(s) had untolerated taint(s).
  no new claims to deallocate, preemption: 0/2 nodes are available: 2 Preemption is
  not helpful for scheduling.'
metadata:
  creationTimestamp: "2026-06-01T11:54:58Z"
  name: web-764d596c9f-hbmrb.18f77887b8bca2fd
  namespace: large
  uid: ca28ae12-5b29-494c-9ccc-7b047140a470
reason: FailedScheduling
reportingComponent: default-scheduler
reportingInstance: default-scheduler-vm
source: {}
type: Warning
---
action: Scheduling
apiVersion: v1
eventTime: "2026-06-01T11:54:59.087982Z"
firstTimestamp: null
involvedObject:
  apiVersion: v1
  kind: Pod
  name: web-764d596c9f-hbmrb
  namespace: large
  resourceVersion: "383"
  uid: 528c7744-3acb-4e67-8ffc-6ee787f11d60
kind: Event
lastTimestamp: null
message: '0/2 nodes are available: 1 Insufficient cpu, 1 node(s) were unschedulable.
  no new claims to deallocate, preemption: 0/2 nodes are available: 2 Preemption is
  not helpful for scheduling.'
metadata:
  creationTimestamp: "2026-06-01T11:54:59Z"
  name: web-764d596c9f-hbmrb.18f77887dd6330c7
  namespace: large
  uid: 53f8f69d-61fe-46b7-95d4-774ded1e68bf
reason: FailedScheduling
reportingComponent: default-scheduler
reportingInstance: default-scheduler-vm
source: {}
type: Warning
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:54:57Z"
  name: default
  namespace: large
  uid: 0cb963eb-d183-4a6f-95d4-4179b5f69bbb
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "2"
  creationTimestamp: "2026-06-01T11:54:57Z"
  generation: 2
  name: web
  namespace: large
  uid: 0ab667c2-7c67-40f1-bf74-26f5824952a1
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
      annotations:
        lab/kubelet: ""
      labels:
        app: web
    spec:
      containers:
      - image: web
        imagePullPolicy: Always
        name: web
        resources:
          requests:
            cpu: "100"
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2026-06-01T11:54:57Z"
    lastUpdateTime: "2026-06-01T11:54:57Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-06-01T11:54:57Z"
    lastUpdateTime: "2026-06-01T11:54:58Z"
    message: ReplicaSet "web-764d596c9f" is progressing.
    reason: ReplicaSetUpdated
    status: "True"
    type: Progressing
  observedGeneration: 2
  readyReplicas: 1
  replicas: 2
  unavailableReplicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "2"
  creationTimestamp: "2026-06-01T11:54:58Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 764d596c9f
  name: web-764d596c9f
  namespace: large
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 0ab667c2-7c67-40f1-bf74-26f5824952a1
  uid: c9315b82-e24f-4d77-b325-4c94c6fbf8da
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 764d596c9f
  template:
    metadata:
      annotations:
        lab/kubelet: ""
      labels:
        app: web
        pod-template-hash: 764d596c9f
    spec:
      containers:
      - image: web
        imagePullPolicy: Always
        name: web
        resources:
          requests:
            cpu: "100"
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  fullyLabeledReplicas: 1
  observedGeneration: 1
  replicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:54:57Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: f5b74d6bb
  name: web-f5b74d6bb
  namespace: large
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 0ab667c2-7c67-40f1-bf74-26f5824952a1
  uid: fbb84028-fdc9-49f7-ae19-b0e9783db515
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: f5b74d6bb
  template:
    metadata:
      annotations:
        lab/kubelet: ""
      labels:
        app: web
        pod-template-hash: f5b74d6bb
    spec:
      containers:
      - image: web
        imagePullPolicy: Always
        name: web
        resources:
          requests:
            cpu: 100m
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  availableReplicas: 1
  fullyLabeledReplicas: 1
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
