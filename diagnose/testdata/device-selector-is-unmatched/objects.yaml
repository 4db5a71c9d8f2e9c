# want: stuck device-unavailable
# Recorded by TestDevices/a_selector_that_is_unmatched.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:39:58Z"
  generateName: web-84b789bfb5-
  generation: 1
  labels:
    app: web
    pod-template-hash: 84b789bfb5
  name: web-84b789bfb5-xkzvn
  namespace: unmatched
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-84b789bfb5
    uid: 129519ee-aa4c-4548-bee2-238450753945
  uid: 66517d4b-9893-4d29-8ea2-b55ae080b0c7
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
      name: kube-api-access-c8kkk
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    pool: unmatched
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
  - name: kube-api-access-c8kkk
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
    message: '0/3 nodes are available: 1 cannot allocate all claims, 2 node(s) didn''t
      match Pod''s node affinity/selector. still not schedulable, preemption: 0/3
      nodes are available: 3 Preemption is not helpful for scheduling.'
    observedGeneration: 1
    reason: Unschedulable
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: BestEffort
  resourceClaimStatuses:
  - name: gpu
    resourceClaimName: web-84b789bfb5-xkzvn-gpu-d64q5
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  labels:
    nvidia.com/gpu.present: "true"
    pool: unmatched
  name: unmatched-gpu
  uid: e94d758b-8ef9-4bd0-94e3-877afde8f6e1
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
    kubernetes.io/metadata.name: unmatched
  name: unmatched
  uid: c94cd3dd-58f9-4ec7-9546-00fbd883940d
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
action: Scheduling
apiVersion: v1
eventTime: "2026-06-01T11:39:58.784276Z"
firstTimestamp: null
involvedObject:
  apiVersion: v1
  kind: Pod
  name: web-84b789bfb5-xkzvn
  namespace: unmatched
  resourceVersion: "228"
  uid: 66517d4b-9893-4d29-8ea2-b55ae080b0c7
kind: Event
lastTimestamp: null
message: '0/3 nodes are available: 1 cannot allocate all claims, 2 node(s) didn''t
  match Pod''s node affinity/selector. still not schedulable, preemption: 0/3 nodes
  are available: 3 Preemption is not helpful for scheduling.'
metadata:
  creationTimestamp: "2026-06-01T11:39:58Z"
  name: web-84b789bfb5-xkzvn.18f779bd7576897a
  namespace: unmatched
  uid: 40bf6299-d1d3-430c-9e82-0fe6094223d8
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
  namespace: unmatched
  uid: cff36949-4b94-4e11-8419-d62ede3805f1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:39:57Z"
  generation: 1
  name: web
  namespace: unmatched
  uid: 7b32138f-3d11-4bfe-a07b-ad07ef7b1853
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
        pool: unmatched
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
    message: ReplicaSet "web-84b789bfb5" is progressing.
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
    pod-template-hash: 84b789bfb5
  name: web-84b789bfb5
  namespace: unmatched
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 7b32138f-3d11-4bfe-a07b-ad07ef7b1853
  uid: 129519ee-aa4c-4548-bee2-238450753945
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 84b789bfb5
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 84b789bfb5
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
        pool: unmatched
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
  generateName: web-84b789bfb5-xkzvn-gpu-
  name: web-84b789bfb5-xkzvn-gpu-d64q5
  namespace: unmatched
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Pod
    name: web-84b789bfb5-xkzvn
    uid: 66517d4b-9893-4d29-8ea2-b55ae080b0c7
  uid: 2a09ff17-abf5-4197-aa7a-0ad1d2ec298f
spec:
  devices:
    requests:
    - exactly:
        allocationMode: ExactCount
        count: 1
        deviceClassName: unmatched.example.com
        selectors:
        - cel:
            expression: device.attributes['unmatched.example.com'].model == 'H100'
      name: gpu
status: {}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  name: gpu
  namespace: unmatched
  uid: f7706f66-b1a6-49e5-b017-02ecb47676f2
spec:
  metadata: {}
  spec:
    devices:
      requests:
      - exactly:
          allocationMode: ExactCount
          count: 1
          deviceClassName: unmatched.example.com
          selectors:
          - cel:
              expression: device.attributes['unmatched.example.com'].model == 'H100'
        name: gpu
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  generation: 1
  name: unmatched.example.com
  uid: fd991647-8d9c-4d05-bf29-ca70aa408e09
spec:
  selectors:
  - cel:
      expression: device.driver == 'unmatched.example.com'
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  generation: 1
  name: unmatched-gpu
  uid: 1242dab8-dacf-4068-bb47-e4233d149c79
spec:
  devices:
  - attributes:
      model:
        string: L4
    name: gpu-0
  driver: unmatched.example.com
  nodeName: unmatched-gpu
  pool:
    generation: 1
    name: unmatched-gpu
    resourceSliceCount: 1
