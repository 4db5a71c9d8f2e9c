# want: stuck device-unavailable
# Recorded by TestDevices/a_class_that_no_driver_has_brought.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  generateName: web-569986cf97-
  generation: 1
  labels:
    app: web
    pod-template-hash: 569986cf97
  name: web-569986cf97-25ml2
  namespace: classless
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-569986cf97
    uid: 4a7101b8-f893-4eda-8599-fa0b906578cc
  uid: a9200325-972c-42ba-a00d-7e7b49a4b1e4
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
      name: kube-api-access-qqqqz
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    pool: classless
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  resourceClaims:
  - name: gpu
    resourceClaimTemplateName: gpu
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
  - name: kube-api-access-qqqqz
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
    lastTransitionTime: "2026-06-01T11:39:58Z"
    message: '0/7 nodes are available: request gpu: device class classless.example.com
      does not exist. no new claims to deallocate, preemption: 0/7 nodes are available:
      7 Preemption is not helpful for scheduling.'
    observedGeneration: 1
    reason: Unschedulable
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: BestEffort
  resourceClaimStatuses:
  - name: gpu
    resourceClaimName: web-569986cf97-25ml2-gpu-9r5fr
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  labels:
    nvidia.com/gpu.present: "true"
    pool: classless
  name: classless-gpu
  uid: 07a9d5db-0660-4d48-b639-5212086a9977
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
  creationTimestamp: "2026-06-01T11:39:57Z"
  labels:
    kubernetes.io/metadata.name: classless
  name: classless
  uid: 9f0bd566-0816-4781-bf8c-154fe7fe362d
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
action: Scheduling
apiVersion: v1
eventTime: "2026-06-01T11:39:58.243565Z"
firstTimestamp: null
involvedObject:
  apiVersion: v1
  kind: Pod
  name: web-569986cf97-25ml2
  namespace: classless
  resourceVersion: "431"
  uid: a9200325-972c-42ba-a00d-7e7b49a4b1e4
kind: Event
lastTimestamp: null
message: '0/7 nodes are available: request gpu: device class classless.example.com
  does not exist. no new claims to deallocate, preemption: 0/7 nodes are available:
  7 Preemption is not helpful for scheduling.'
metadata:
  creationTimestamp: "2026-06-01T11:39:58Z"
  name: web-569986cf97-25ml2.18f779c238ee6e0c
  namespace: classless
  uid: f97f4b86-f84d-44a3-a59d-5faf91afea51
reason: FailedScheduling
reportingComponent: default-scheduler
reportingInstance: default-scheduler-vm
source: {}
type: Warning
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  name: default
  namespace: classless
  uid: 9164c2d0-0a27-47c0-98ca-3783a47d5660
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:39:57Z"
  generation: 1
  name: web
  namespace: classless
  uid: b58ada90-d260-4120-b5f1-bbf94d25beeb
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
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        pool: classless
      resourceClaims:
      - name: gpu
        resourceClaimTemplateName: gpu
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - key: nvidia.com/gpu
        operator: Exists
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:39:58Z"
    lastUpdateTime: "2026-06-01T11:39:58Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-06-01T11:39:57Z"
    lastUpdateTime: "2026-06-01T11:39:58Z"
    message: ReplicaSet "web-569986cf97" is progressing.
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
  creationTimestamp: "2026-06-01T11:39:57Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 569986cf97
  name: web-569986cf97
  namespace: classless
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: b58ada90-d260-4120-b5f1-bbf94d25beeb
  uid: 4a7101b8-f893-4eda-8599-fa0b906578cc
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 569986cf97
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 569986cf97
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
        pool: classless
      resourceClaims:
      - name: gpu
        resourceClaimTemplateName: gpu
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
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  annotations:
    resource.kubernetes.io/pod-claim-name: gpu
  creationTimestamp: "2026-06-01T11:39:58Z"
  generateName: web-569986cf97-25ml2-gpu-
  name: web-569986cf97-25ml2-gpu-9r5fr
  namespace: classless
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Pod
    name: web-569986cf97-25ml2
    uid: a9200325-972c-42ba-a00d-7e7b49a4b1e4
  uid: 926a84cf-43a8-41c9-a175-d400b8536f40
spec:
  devices:
    requests:
    - exactly:
        allocationMode: ExactCount
        count: 1
        deviceClassName: classless.example.com
        selectors:
        - cel:
            expression: "true"
      name: gpu
status: {}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  name: gpu
  namespace: classless
  uid: 78f1a790-7df8-460a-9143-62dcfbcde221
spec:
  metadata: {}
  spec:
    devices:
      requests:
      - exactly:
          allocationMode: ExactCount
          count: 1
          deviceClassName: classless.example.com
          selectors:
          - cel:
              expression: "true"
        name: gpu
