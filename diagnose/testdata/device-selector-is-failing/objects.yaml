# want: stuck device-unavailable
# Recorded by TestDevices/a_selector_that_is_failing.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  generateName: web-c57d4f478-
  generation: 1
  labels:
    app: web
    pod-template-hash: c57d4f478
  name: web-c57d4f478-skkwm
  namespace: failing
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-c57d4f478
    uid: d7a08c0d-b3ce-4d19-a652-675b1e979899
  uid: fd879624-2690-420e-a42c-70cc2c754364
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
      name: kube-api-access-bzv77
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    pool: failing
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
  - name: kube-api-access-bzv77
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
    message: 'running "DynamicResources" filter plugin: claim failing/web-c57d4f478-skkwm-gpu-875h6:
      selector #0: CEL runtime error: no such key: product'
    observedGeneration: 1
    reason: SchedulerError
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: BestEffort
  resourceClaimStatuses:
  - name: gpu
    resourceClaimName: web-c57d4f478-skkwm-gpu-875h6
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:39:56Z"
  labels:
    nvidia.com/gpu.present: "true"
    pool: failing
  name: failing-gpu
  uid: d3066182-8f86-4e82-8344-6f21107487ca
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
  creationTimestamp: "2026-06-01T11:39:56Z"
  labels:
    kubernetes.io/metadata.name: failing
  name: failing
  uid: 11ec2701-d949-4cef-b380-3fd36ba8ce43
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
action: Scheduling
apiVersion: v1
eventTime: "2026-06-01T11:39:58.182686Z"
firstTimestamp: null
involvedObject:
  apiVersion: v1
  kind: Pod
  name: web-c57d4f478-skkwm
  namespace: failing
  resourceVersion: "386"
  uid: fd879624-2690-420e-a42c-70cc2c754364
kind: Event
lastTimestamp: null
message: 'running "DynamicResources" filter plugin: claim failing/web-c57d4f478-skkwm-gpu-875h6:
  selector #0: CEL runtime error: no such key: product'
metadata:
  creationTimestamp: "2026-06-01T11:39:58Z"
  name: web-c57d4f478-skkwm.18f779c0cfacc5ae
  namespace: failing
  uid: 7946c80d-a914-440d-9821-ca90dcf07971
reason: FailedScheduling
reportingComponent: default-scheduler
reportingInstance: default-scheduler-vm
source: {}
type: Warning
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:39:56Z"
  name: default
  namespace: failing
  uid: b061c3bb-d048-43a8-9271-a9f17ff72bad
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:39:57Z"
  generation: 1
  name: web
  namespace: failing
  uid: 622bca9b-8310-47d8-9386-9d8f9fa00ca3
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
        pool: failing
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
  - lastTransitionTime: "2026-06-01T11:39:57Z"
    lastUpdateTime: "2026-06-01T11:39:57Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-06-01T11:39:57Z"
    lastUpdateTime: "2026-06-01T11:39:58Z"
    message: ReplicaSet "web-c57d4f478" is progressing.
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
    pod-template-hash: c57d4f478
  name: web-c57d4f478
  namespace: failing
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 622bca9b-8310-47d8-9386-9d8f9fa00ca3
  uid: d7a08c0d-b3ce-4d19-a652-675b1e979899
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: c57d4f478
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: c57d4f478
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
        pool: failing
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
  creationTimestamp: "2026-06-01T11:39:57Z"
  generateName: web-c57d4f478-skkwm-gpu-
  name: web-c57d4f478-skkwm-gpu-875h6
  namespace: failing
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Pod
    name: web-c57d4f478-skkwm
    uid: fd879624-2690-420e-a42c-70cc2c754364
  uid: 66e21447-8538-43e2-bb04-3b08631246ab
spec:
  devices:
    requests:
    - exactly:
        allocationMode: ExactCount
        count: 1
        deviceClassName: failing.example.com
        selectors:
        - cel:
            expression: device.attributes['failing.example.com'].product == 'L4'
      name: gpu
status: {}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  name: gpu
  namespace: failing
  uid: a3d8b619-3f0d-4c78-9272-5eb94391d37a
spec:
  metadata: {}
  spec:
    devices:
      requests:
      - exactly:
          allocationMode: ExactCount
          count: 1
          deviceClassName: failing.example.com
          selectors:
          - cel:
              expression: device.attributes['failing.example.com'].product == 'L4'
        name: gpu
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata:
  creationTimestamp: "2026-06-01T11:39:56Z"
  generation: 1
  name: failing.example.com
  uid: 23a66b52-ecaf-4078-962a-e6a9d3c16781
spec:
  selectors:
  - cel:
      expression: device.driver == 'failing.example.com'
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  generation: 1
  name: failing-gpu
  uid: d3161708-5a83-464b-b7d1-394660236bc9
spec:
  devices:
  - attributes:
      model:
        string: L4
    name: gpu-0
  driver: failing.example.com
  nodeName: failing-gpu
  pool:
    generation: 1
    name: failing-gpu
    resourceSliceCount: 1
