# want: stuck device-unavailable
# Recorded by TestDevices/a_rollout_that_waits_for_its_own_device.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:39:52Z"
  generateName: web-68574dfd77-
  generation: 1
  labels:
    app: web
    pod-template-hash: 68574dfd77
  name: web-68574dfd77-vpczm
  namespace: rollout
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-68574dfd77
    uid: 6be132f6-ded8-44b7-ae3e-1880569889bf
  uid: 535be4aa-b1f6-44be-ae4e-60882775c0d2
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
      name: kube-api-access-jqxhj
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: rollout-gpu
  nodeSelector:
    pool: rollout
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
  - name: kube-api-access-jqxhj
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
    lastTransitionTime: "2026-06-01T11:39:53Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:39:53Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:39:53Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:39:53Z"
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
        startedAt: "2026-06-01T11:39:53Z"
  phase: Running
  podIP: 198.18.175.218
  podIPs:
  - ip: 198.18.175.218
  qosClass: BestEffort
  resourceClaimStatuses:
  - name: gpu
    resourceClaimName: web-68574dfd77-vpczm-gpu-cf8lq
  startTime: "2026-06-01T11:39:53Z"
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:39:55Z"
  generateName: web-7bf8bb5bbf-
  generation: 1
  labels:
    app: web
    pod-template-hash: 7bf8bb5bbf
  name: web-7bf8bb5bbf-ps8r5
  namespace: rollout
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-7bf8bb5bbf
    uid: fb7162ee-07ed-4246-b2ef-813652742b21
  uid: 10b9baf2-0ba2-465f-8185-1191f449abef
spec:
  containers:
  - image: web:2
    imagePullPolicy: Always
    name: web
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-gjr5d
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    pool: rollout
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
  - name: kube-api-access-gjr5d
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
    lastTransitionTime: "2026-06-01T11:39:55Z"
    message: '0/5 nodes are available: 1 cannot allocate all claims, 4 node(s) didn''t
      match Pod''s node affinity/selector. still not schedulable, preemption: 0/5
      nodes are available: 5 Preemption is not helpful for scheduling.'
    observedGeneration: 1
    reason: Unschedulable
    status: "False"
    type: PodScheduled
  phase: Pending
  qosClass: BestEffort
  resourceClaimStatuses:
  - name: gpu
    resourceClaimName: web-7bf8bb5bbf-ps8r5-gpu-skvvd
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:39:52Z"
  labels:
    nvidia.com/gpu.present: "true"
    pool: rollout
  name: rollout-gpu
  uid: 81b88f12-5bec-4489-981c-04c103bb29b6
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
  creationTimestamp: "2026-06-01T11:39:52Z"
  labels:
    kubernetes.io/metadata.name: rollout
  name: rollout
  uid: 1a433ae6-e40a-4322-910d-034eaace6ed4
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
action: Scheduling
apiVersion: v1
eventTime: "2026-06-01T11:39:55.779288Z"
firstTimestamp: null
involvedObject:
  apiVersion: v1
  kind: Pod
  name: web-7bf8bb5bbf-ps8r5
  namespace: rollout
  resourceVersion: "345"
  uid: 10b9baf2-0ba2-465f-8185-1191f449abef
kind: Event
lastTimestamp: null
message: '0/5 nodes are available: 1 cannot allocate all claims, 4 node(s) didn''t
  match Pod''s node affinity/selector. still not schedulable, preemption: 0/5 nodes
  are available: 5 Preemption is not helpful for scheduling.'
metadata:
  creationTimestamp: "2026-06-01T11:39:55Z"
  name: web-7bf8bb5bbf-ps8r5.18f779c004d118ea
  namespace: rollout
  uid: d6703544-588e-4547-8786-4d61a4959859
reason: FailedScheduling
reportingComponent: default-scheduler
reportingInstance: default-scheduler-vm
source: {}
type: Warning
---
action: Scheduling
apiVersion: v1
eventTime: "2026-06-01T11:39:56.804193Z"
firstTimestamp: null
involvedObject:
  apiVersion: v1
  kind: Pod
  name: web-7bf8bb5bbf-ps8r5
  namespace: rollout
  resourceVersion: "348"
  uid: 10b9baf2-0ba2-465f-8185-1191f449abef
kind: Event
lastTimestamp: null
message: '0/5 nodes are available: 1 cannot allocate all claims, 4 node(s) didn''t
  match Pod''s node affinity/selector. still not schedulable, preemption: 0/5 nodes
  are available: 5 Preemption is not helpful for scheduling.'
metadata:
  creationTimestamp: "2026-06-01T11:39:56Z"
  name: web-7bf8bb5bbf-ps8r5.18f779c041e7d3a7
  namespace: rollout
  uid: b613caae-78f4-4af6-bd0a-ddc31a1e409b
reason: FailedScheduling
reportingComponent: default-scheduler
reportingInstance: default-scheduler-vm
source: {}
type: Warning
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:39:52Z"
  name: default
  namespace: rollout
  uid: eeb71450-98cb-4fab-ba3b-3a02ba496d68
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "2"
  creationTimestamp: "2026-06-01T11:39:52Z"
  generation: 2
  name: web
  namespace: rollout
  uid: e4f29ae9-4b3c-4d3f-8534-d5ec80759a5a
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
      - image: web:2
        imagePullPolicy: Always
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        pool: rollout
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
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2026-06-01T11:39:53Z"
    lastUpdateTime: "2026-06-01T11:39:53Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-06-01T11:39:52Z"
    lastUpdateTime: "2026-06-01T11:39:55Z"
    message: ReplicaSet "web-7bf8bb5bbf" is progressing.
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
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:39:52Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 68574dfd77
  name: web-68574dfd77
  namespace: rollout
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: e4f29ae9-4b3c-4d3f-8534-d5ec80759a5a
  uid: 6be132f6-ded8-44b7-ae3e-1880569889bf
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 68574dfd77
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 68574dfd77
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
        pool: rollout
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
  availableReplicas: 1
  fullyLabeledReplicas: 1
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "2"
  creationTimestamp: "2026-06-01T11:39:55Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 7bf8bb5bbf
  name: web-7bf8bb5bbf
  namespace: rollout
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: e4f29ae9-4b3c-4d3f-8534-d5ec80759a5a
  uid: fb7162ee-07ed-4246-b2ef-813652742b21
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 7bf8bb5bbf
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 7bf8bb5bbf
    spec:
      containers:
      - image: web:2
        imagePullPolicy: Always
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        pool: rollout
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
  creationTimestamp: "2026-06-01T11:39:52Z"
  finalizers:
  - resource.kubernetes.io/delete-protection
  generateName: web-68574dfd77-vpczm-gpu-
  name: web-68574dfd77-vpczm-gpu-cf8lq
  namespace: rollout
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Pod
    name: web-68574dfd77-vpczm
    uid: 535be4aa-b1f6-44be-ae4e-60882775c0d2
  uid: 09a12359-3408-492c-9993-052f2a8725cb
spec:
  devices:
    requests:
    - exactly:
        allocationMode: ExactCount
        count: 1
        deviceClassName: rollout.example.com
        selectors:
        - cel:
            expression: "true"
      name: gpu
status:
  allocation:
    devices:
      results:
      - device: gpu-0
        driver: rollout.example.com
        pool: rollout-gpu
        request: gpu
    nodeSelector:
      nodeSelectorTerms:
      - matchFields:
        - key: metadata.name
          operator: In
          values:
          - rollout-gpu
  reservedFor:
  - name: web-68574dfd77-vpczm
    resource: pods
    uid: 535be4aa-b1f6-44be-ae4e-60882775c0d2
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  annotations:
    resource.kubernetes.io/pod-claim-name: gpu
  creationTimestamp: "2026-06-01T11:39:55Z"
  generateName: web-7bf8bb5bbf-ps8r5-gpu-
  name: web-7bf8bb5bbf-ps8r5-gpu-skvvd
  namespace: rollout
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Pod
    name: web-7bf8bb5bbf-ps8r5
    uid: 10b9baf2-0ba2-465f-8185-1191f449abef
  uid: 70867caf-fa63-4f7b-b17f-eed70e266f28
spec:
  devices:
    requests:
    - exactly:
        allocationMode: ExactCount
        count: 1
        deviceClassName: rollout.example.com
        selectors:
        - cel:
            expression: "true"
      name: gpu
status: {}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  creationTimestamp: "2026-06-01T11:39:52Z"
  name: gpu
  namespace: rollout
  uid: 2c6ba7e7-ff77-4837-9858-24416bf1f45f
spec:
  metadata: {}
  spec:
    devices:
      requests:
      - exactly:
          allocationMode: ExactCount
          count: 1
          deviceClassName: rollout.example.com
          selectors:
          - cel:
              expression: "true"
        name: gpu
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata:
  creationTimestamp: "2026-06-01T11:39:52Z"
  generation: 1
  name: rollout.example.com
  uid: a8386c65-eac2-456b-8608-e42ff8cbd7aa
spec:
  selectors:
  - cel:
      expression: device.driver == 'rollout.example.com'
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata:
  creationTimestamp: "2026-06-01T11:39:52Z"
  generation: 1
  name: rollout-gpu
  uid: 5af49000-cf36-4ccb-bef6-0e42b15fb994
spec:
  devices:
  - attributes:
      model:
        string: L4
    name: gpu-0
  driver: rollout.example.com
  nodeName: rollout-gpu
  pool:
    generation: 1
    name: rollout-gpu
    resourceSliceCount: 1
