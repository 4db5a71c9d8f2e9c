# want: stuck deletion-stuck
# Recorded by TestDeletions/a_pod_that_does_not_stop_holds_up_a_rollout.
apiVersion: v1
kind: Pod
metadata:
  annotations:
    lab/kubelet: never-stops
  creationTimestamp: "2026-06-01T11:29:51Z"
  deletionGracePeriodSeconds: 30
  deletionTimestamp: "2026-06-01T11:30:25Z"
  generateName: web-55f5645b79-
  generation: 2
  labels:
    app: web
    pod-template-hash: 55f5645b79
  name: web-55f5645b79-l9r56
  namespace: recreate
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-55f5645b79
    uid: 7dc025a6-829e-434e-8b6f-845b174f2526
  uid: 9e4ca631-343d-4a9b-88f5-fb196d52eafe
spec:
  containers:
  - image: app
    imagePullPolicy: Always
    name: app
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-wst7k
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
  - name: kube-api-access-wst7k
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
    lastTransitionTime: "2026-06-01T11:29:52Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:52Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:52Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:52Z"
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
        startedAt: "2026-06-01T11:29:52Z"
  phase: Running
  podIP: 198.18.77.21
  podIPs:
  - ip: 198.18.77.21
  qosClass: BestEffort
  startTime: "2026-06-01T11:29:52Z"
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:29:50Z"
  labels:
    kubernetes.io/hostname: node-1
    kubernetes.io/os: linux
  name: node-1
  uid: fe02ace4-75be-4ea5-a90a-c72b00e44a59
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
  creationTimestamp: "2026-06-01T11:29:50Z"
  labels:
    kubernetes.io/metadata.name: recreate
  name: recreate
  uid: 2cfaf730-5ed3-4ed9-8057-5ef58e519bba
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:29:50Z"
  name: default
  namespace: recreate
  uid: 9f50f428-5a9c-4062-8aa0-31023fd6f6e8
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:29:50Z"
  generation: 2
  name: web
  namespace: recreate
  uid: c979bc71-a453-47bd-935f-203ecccc2cf4
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: web
  strategy:
    type: Recreate
  template:
    metadata:
      annotations:
        lab/kubelet: never-stops
      labels:
        app: web
    spec:
      containers:
      - image: app:2
        imagePullPolicy: Always
        name: app
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:29:50Z"
    lastUpdateTime: "2026-06-01T11:29:52Z"
    message: ReplicaSet "web-55f5645b79" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  - lastTransitionTime: "2026-06-01T11:29:56Z"
    lastUpdateTime: "2026-06-01T11:29:56Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  observedGeneration: 2
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "1"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:29:50Z"
  generation: 2
  labels:
    app: web
    pod-template-hash: 55f5645b79
  name: web-55f5645b79
  namespace: recreate
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: c979bc71-a453-47bd-935f-203ecccc2cf4
  uid: 7dc025a6-829e-434e-8b6f-845b174f2526
spec:
  replicas: 0
  selector:
    matchLabels:
      app: web
      pod-template-hash: 55f5645b79
  template:
    metadata:
      annotations:
        lab/kubelet: never-stops
      labels:
        app: web
        pod-template-hash: 55f5645b79
    spec:
      containers:
      - image: app
        imagePullPolicy: Always
        name: app
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  observedGeneration: 2
  replicas: 0
