# want: stuck not-ready
# Recorded by TestRollouts/a_new_pod_that_is_never_ready.
apiVersion: v1
kind: Pod
metadata:
  annotations:
    lab/kubelet: ""
  creationTimestamp: "2026-06-01T11:58:53Z"
  generateName: web-8644cf698f-
  generation: 1
  labels:
    app: web
    pod-template-hash: 8644cf698f
  name: web-8644cf698f-ldkb6
  namespace: unready
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-8644cf698f
    uid: 33cc24da-43e7-4293-a407-26eee4225bf0
  uid: e1e6da67-490a-410c-bc4d-e17837ded651
spec:
  containers:
  - image: web:1
    imagePullPolicy: IfNotPresent
    name: web
    readinessProbe:
      failureThreshold: 3
      httpGet:
        path: /ready
        port: 8080
        scheme: HTTP
      periodSeconds: 10
      successThreshold: 1
      timeoutSeconds: 1
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-km5vs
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
  - name: kube-api-access-km5vs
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
    lastTransitionTime: "2026-06-01T11:58:53Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:58:53Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:58:53Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:58:53Z"
    status: "True"
    type: Ready
  containerStatuses:
  - image: web:1
    imageID: ""
    lastState: {}
    name: web
    ready: true
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2026-06-01T11:58:53Z"
  phase: Running
  podIP: 198.18.87.24
  podIPs:
  - ip: 198.18.87.24
  qosClass: BestEffort
  startTime: "2026-06-01T11:58:53Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    lab/kubelet: ""
  creationTimestamp: "2026-06-01T11:58:53Z"
  generateName: web-8644cf698f-
  generation: 1
  labels:
    app: web
    pod-template-hash: 8644cf698f
  name: web-8644cf698f-v22kq
  namespace: unready
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-8644cf698f
    uid: 33cc24da-43e7-4293-a407-26eee4225bf0
  uid: 1a006a8c-5888-4e9d-9215-8710ed5629e6
spec:
  containers:
  - image: web:1
    imagePullPolicy: IfNotPresent
    name: web
    readinessProbe:
      failureThreshold: 3
      httpGet:
        path: /ready
        port: 8080
        scheme: HTTP
      periodSeconds: 10
      successThreshold: 1
      timeoutSeconds: 1
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-fbt99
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
  - name: kube-api-access-fbt99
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
    lastTransitionTime: "2026-06-01T11:58:53Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:58:53Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:58:53Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:58:53Z"
    status: "True"
    type: Ready
  containerStatuses:
  - image: web:1
    imageID: ""
    lastState: {}
    name: web
    ready: true
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2026-06-01T11:58:53Z"
  phase: Running
  podIP: 198.18.255.129
  podIPs:
  - ip: 198.18.255.129
  qosClass: BestEffort
  startTime: "2026-06-01T11:58:53Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    lab/kubelet: unready
  creationTimestamp: "2026-06-01T11:58:54Z"
  generateName: web-8998cfdfd-
  generation: 1
  labels:
    app: web
    pod-template-hash: 8998cfdfd
  name: web-8998cfdfd-nshhr
  namespace: unready
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-8998cfdfd
    uid: bbe46a64-cf71-43c4-a38a-570b3cd37c2f
  uid: f2850474-afe9-4506-b916-e18faf3bf188
spec:
  containers:
  - image: web:2
    imagePullPolicy: IfNotPresent
    name: web
    readinessProbe:
      failureThreshold: 3
      httpGet:
        path: /ready
        port: 8080
        scheme: HTTP
      periodSeconds: 10
      successThreshold: 1
      timeoutSeconds: 1
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-njx9w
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
  - name: kube-api-access-njx9w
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
    lastTransitionTime: "2026-06-01T11:58:54Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:58:54Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:58:54Z"
    reason: ContainersNotReady
    status: "False"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:58:54Z"
    reason: ContainersNotReady
    status: "False"
    type: Ready
  containerStatuses:
  - image: web:2
    imageID: ""
    lastState: {}
    name: web
    ready: false
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2026-06-01T11:58:54Z"
  phase: Running
  podIP: 198.18.140.246
  podIPs:
  - ip: 198.18.140.246
  qosClass: BestEffort
  startTime: "2026-06-01T11:58:54Z"
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:58:52Z"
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
  creationTimestamp: "2026-06-01T11:58:52Z"
  labels:
    kubernetes.io/metadata.name: unready
  name: unready
  uid: f5aa6db4-ef97-41c5-bcfe-2848c658d01b
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:58:52Z"
  name: default
  namespace: unready
  uid: 80868ce7-28d8-4e58-b15d-4eec9b935be6
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "2"
  creationTimestamp: "2026-06-01T11:58:52Z"
  generation: 2
  name: web
  namespace: unready
  uid: 866db0c7-fd68-4141-8b7e-32482eef2ed6
spec:
  progressDeadlineSeconds: 5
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
      annotations:
        lab/kubelet: unready
      labels:
        app: web
    spec:
      containers:
      - image: web:2
        imagePullPolicy: IfNotPresent
        name: web
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /ready
            port: 8080
            scheme: HTTP
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 1
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  availableReplicas: 2
  conditions:
  - lastTransitionTime: "2026-06-01T11:58:53Z"
    lastUpdateTime: "2026-06-01T11:58:53Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-06-01T11:59:00Z"
    lastUpdateTime: "2026-06-01T11:59:00Z"
    message: ReplicaSet "web-8998cfdfd" has timed out progressing.
    reason: ProgressDeadlineExceeded
    status: "False"
    type: Progressing
  observedGeneration: 2
  readyReplicas: 2
  replicas: 3
  unavailableReplicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "2"
    deployment.kubernetes.io/max-replicas: "3"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:58:53Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 8644cf698f
  name: web-8644cf698f
  namespace: unready
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 866db0c7-fd68-4141-8b7e-32482eef2ed6
  uid: 33cc24da-43e7-4293-a407-26eee4225bf0
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
      pod-template-hash: 8644cf698f
  template:
    metadata:
      annotations:
        lab/kubelet: ""
      labels:
        app: web
        pod-template-hash: 8644cf698f
    spec:
      containers:
      - image: web:1
        imagePullPolicy: IfNotPresent
        name: web
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /ready
            port: 8080
            scheme: HTTP
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 1
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  availableReplicas: 2
  fullyLabeledReplicas: 2
  observedGeneration: 1
  readyReplicas: 2
  replicas: 2
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "2"
    deployment.kubernetes.io/max-replicas: "3"
    deployment.kubernetes.io/revision: "2"
  creationTimestamp: "2026-06-01T11:58:54Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 8998cfdfd
  name: web-8998cfdfd
  namespace: unready
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 866db0c7-fd68-4141-8b7e-32482eef2ed6
  uid: bbe46a64-cf71-43c4-a38a-570b3cd37c2f
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 8998cfdfd
  template:
    metadata:
      annotations:
        lab/kubelet: unready
      labels:
        app: web
        pod-template-hash: 8998cfdfd
    spec:
      containers:
      - image: web:2
        imagePullPolicy: IfNotPresent
        name: web
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /ready
            port: 8080
            scheme: HTTP
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 1
        resources: {}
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
