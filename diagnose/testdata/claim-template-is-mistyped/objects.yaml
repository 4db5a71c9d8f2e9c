# want: stuck device-unavailable
# Recorded by TestDevices/a_mistyped_template.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:39:58Z"
  generateName: web-895c4c6c6-
  generation: 1
  labels:
    app: web
    pod-template-hash: 895c4c6c6
  name: web-895c4c6c6-rzf8c
  namespace: mistyped
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-895c4c6c6
    uid: 157ccbbb-6270-4d45-ad91-c2e416e80664
  uid: 7d5f51ca-b9ad-491e-a004-bf6d4554f917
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
      name: kube-api-access-cr4rf
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    pool: mistyped
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  resourceClaims:
  - name: gpu
    resourceClaimTemplateName: gpus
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
  - name: kube-api-access-cr4rf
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
  phase: Pending
  qosClass: BestEffort
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  labels:
    nvidia.com/gpu.present: "true"
    pool: mistyped
  name: mistyped-gpu
  uid: 37f4ebff-3795-4457-bee4-7e31c7ef6875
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
    kubernetes.io/metadata.name: mistyped
  name: mistyped
  uid: bc1c1600-9abb-496f-8769-4c8bcbbb5bb1
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 8
eventTime: null
firstTimestamp: "2026-06-01T11:39:58Z"
involvedObject:
  apiVersion: v1
  kind: Pod
  name: web-895c4c6c6-rzf8c
  namespace: mistyped
  resourceVersion: "218"
  uid: 7d5f51ca-b9ad-491e-a004-bf6d4554f917
kind: Event
lastTimestamp: "2026-06-01T11:39:59Z"
message: 'PodResourceClaim gpu: resource claim template "gpus": resourceclaimtemplate.resource.k8s.io
  "gpus" not found'
metadata:
  creationTimestamp: "2026-06-01T11:39:58Z"
  name: web-895c4c6c6-rzf8c.18f779bd695d5c10
  namespace: mistyped
  uid: cd4748c0-5ade-4fda-83f5-51a2bf9a03c1
reason: FailedResourceClaimCreation
reportingComponent: resource_claim
reportingInstance: ""
source:
  component: resource_claim
type: Warning
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  name: default
  namespace: mistyped
  uid: 23bbab89-52db-4a16-ad3f-c2e2fbd741e4
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:39:57Z"
  generation: 1
  name: web
  namespace: mistyped
  uid: 189d033d-8f9e-4cd2-85bb-347efaea0689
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
        pool: mistyped
      resourceClaims:
      - name: gpu
        resourceClaimTemplateName: gpus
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
  - lastTransitionTime: "2026-06-01T11:39:58Z"
    lastUpdateTime: "2026-06-01T11:39:58Z"
    message: ReplicaSet "web-895c4c6c6" is progressing.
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
  creationTimestamp: "2026-06-01T11:39:58Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 895c4c6c6
  name: web-895c4c6c6
  namespace: mistyped
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 189d033d-8f9e-4cd2-85bb-347efaea0689
  uid: 157ccbbb-6270-4d45-ad91-c2e416e80664
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 895c4c6c6
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 895c4c6c6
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
        pool: mistyped
      resourceClaims:
      - name: gpu
        resourceClaimTemplateName: gpus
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
kind: ResourceClaimTemplate
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  name: gpu
  namespace: mistyped
  uid: a3e1710d-4f90-4998-ac01-4640c35977d6
spec:
  metadata: {}
  spec:
    devices:
      requests:
      - exactly:
          allocationMode: ExactCount
          count: 1
          deviceClassName: mistyped.example.com
          selectors:
          - cel:
              expression: "true"
        name: gpu
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  generation: 1
  name: mistyped.example.com
  uid: 8970c938-8f4e-4b2b-9f77-e30d71fa2f54
spec:
  selectors:
  - cel:
      expression: device.driver == 'mistyped.example.com'
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  generation: 1
  name: mistyped-gpu
  uid: fc94b239-2109-437a-9a99-1b4624cbb8df
spec:
  devices:
  - attributes:
      model:
        string: L4
    name: gpu-0
  driver: mistyped.example.com
  nodeName: mistyped-gpu
  pool:
    generation: 1
    name: mistyped-gpu
    resourceSliceCount: 1
