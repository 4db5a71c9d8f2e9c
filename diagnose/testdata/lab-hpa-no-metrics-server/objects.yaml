# want: stuck hpa-inactive
# Recorded by TestServicesAutoscalersAndResizes/two_autoscalers_on_one_Deployment.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:39:51Z"
  generateName: web-595f79f5c8-
  generation: 1
  labels:
    app: web
    pod-template-hash: 595f79f5c8
  name: web-595f79f5c8-8p4hh
  namespace: rivals
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-595f79f5c8
    uid: b36e3df8-d41f-4d42-926e-3541ff052f67
  uid: 163ec39c-6bb3-4cb2-93df-032c7ff7c967
spec:
  containers:
  - image: web
    imagePullPolicy: Always
    name: web
    ports:
    - containerPort: 8080
      name: http
      protocol: TCP
    resources:
      requests:
        cpu: 100m
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-5vtzc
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
  - name: kube-api-access-5vtzc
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
    lastTransitionTime: "2026-06-01T11:39:51Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:39:51Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:39:51Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:39:51Z"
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
        startedAt: "2026-06-01T11:39:51Z"
  phase: Running
  podIP: 198.18.9.55
  podIPs:
  - ip: 198.18.9.55
  qosClass: Burstable
  startTime: "2026-06-01T11:39:51Z"
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:39:46Z"
  labels:
    kubernetes.io/hostname: node-1
    kubernetes.io/os: linux
  name: node-1
  uid: 87355716-0182-49e0-9bb2-a14c105a8751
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
  creationTimestamp: "2026-06-01T11:39:51Z"
  labels:
    kubernetes.io/metadata.name: rivals
  name: rivals
  uid: c8b3d38f-441b-4a94-8ea0-021ec95af110
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 3
eventTime: null
firstTimestamp: "2026-06-01T11:39:52Z"
involvedObject:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  name: web-old
  namespace: rivals
  resourceVersion: "268"
  uid: 5398d4e0-bdc2-4c92-8a84-be7f51c4be50
kind: Event
lastTimestamp: "2026-06-01T11:39:55Z"
message: 'pods by selector app=web are controlled by multiple HPAs: [rivals/web rivals/web-old]'
metadata:
  creationTimestamp: "2026-06-01T11:39:52Z"
  name: web-old.18f7786edb5b79b7
  namespace: rivals
  uid: 695c71f9-88e5-4fc4-bc48-2917eee7018b
reason: AmbiguousSelector
reportingComponent: horizontal-pod-autoscaler
reportingInstance: ""
source:
  component: horizontal-pod-autoscaler
type: Warning
---
apiVersion: v1
count: 3
eventTime: null
firstTimestamp: "2026-06-01T11:39:52Z"
involvedObject:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  name: web-old
  namespace: rivals
  resourceVersion: "268"
  uid: 5398d4e0-bdc2-4c92-8a84-be7f51c4be50
kind: Event
lastTimestamp: "2026-06-01T11:39:55Z"
message: 'pods by selector app=web are controlled by multiple HPAs: [rivals/web rivals/web-old]'
metadata:
  creationTimestamp: "2026-06-01T11:39:52Z"
  name: web-old.18f7786edf2b8b61
  namespace: rivals
  uid: aa0cfd26-1cd1-4715-abb7-79087e44b3dc
reason: FailedComputeMetricsReplicas
reportingComponent: horizontal-pod-autoscaler
reportingInstance: ""
source:
  component: horizontal-pod-autoscaler
type: Warning
---
apiVersion: v1
count: 2
eventTime: null
firstTimestamp: "2026-06-01T11:39:53Z"
involvedObject:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  name: web-old
  namespace: rivals
  resourceVersion: "283"
  uid: 5398d4e0-bdc2-4c92-8a84-be7f51c4be50
kind: Event
lastTimestamp: "2026-06-01T11:39:56Z"
message: 'pods by selector app=web are controlled by multiple HPAs: [rivals/web-old
  rivals/web]'
metadata:
  creationTimestamp: "2026-06-01T11:39:53Z"
  name: web-old.18f7786f1c009d73
  namespace: rivals
  uid: bf9bdd2a-b293-4965-8598-a7e5cf2d8901
reason: AmbiguousSelector
reportingComponent: horizontal-pod-autoscaler
reportingInstance: ""
source:
  component: horizontal-pod-autoscaler
type: Warning
---
apiVersion: v1
count: 2
eventTime: null
firstTimestamp: "2026-06-01T11:39:53Z"
involvedObject:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  name: web-old
  namespace: rivals
  resourceVersion: "283"
  uid: 5398d4e0-bdc2-4c92-8a84-be7f51c4be50
kind: Event
lastTimestamp: "2026-06-01T11:39:57Z"
message: 'pods by selector app=web are controlled by multiple HPAs: [rivals/web-old
  rivals/web]'
metadata:
  creationTimestamp: "2026-06-01T11:39:53Z"
  name: web-old.18f7786f20236011
  namespace: rivals
  uid: 9af2c31e-b1aa-4721-ad6d-55f47582cb9f
reason: FailedComputeMetricsReplicas
reportingComponent: horizontal-pod-autoscaler
reportingInstance: ""
source:
  component: horizontal-pod-autoscaler
type: Warning
---
apiVersion: v1
count: 3
eventTime: null
firstTimestamp: "2026-06-01T11:39:52Z"
involvedObject:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  name: web
  namespace: rivals
  resourceVersion: "264"
  uid: 67221f9b-e72b-41f5-a0b2-cfb171eb6453
kind: Event
lastTimestamp: "2026-06-01T11:39:59Z"
message: 'failed to get cpu utilization: unable to get metrics for resource cpu: unable
  to fetch metrics from resource metrics API: the server could not find the requested
  resource (get pods.metrics.k8s.io)'
metadata:
  creationTimestamp: "2026-06-01T11:39:52Z"
  name: web.18f7786ed907c2d7
  namespace: rivals
  uid: 4bbc80d5-3446-47fe-8d59-486feb3d05a0
reason: FailedGetResourceMetric
reportingComponent: horizontal-pod-autoscaler
reportingInstance: ""
source:
  component: horizontal-pod-autoscaler
type: Warning
---
apiVersion: v1
count: 3
eventTime: null
firstTimestamp: "2026-06-01T11:39:52Z"
involvedObject:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  name: web
  namespace: rivals
  resourceVersion: "264"
  uid: 67221f9b-e72b-41f5-a0b2-cfb171eb6453
kind: Event
lastTimestamp: "2026-06-01T11:39:59Z"
message: 'invalid metrics (1 invalid out of 1), first error is: failed to get cpu
  resource metric value: failed to get cpu utilization: unable to get metrics for
  resource cpu: unable to fetch metrics from resource metrics API: the server could
  not find the requested resource (get pods.metrics.k8s.io)'
metadata:
  creationTimestamp: "2026-06-01T11:39:52Z"
  name: web.18f7786edf2852bf
  namespace: rivals
  uid: 1b24f5ad-1460-4a34-85a0-3883ba93f36e
reason: FailedComputeMetricsReplicas
reportingComponent: horizontal-pod-autoscaler
reportingInstance: ""
source:
  component: horizontal-pod-autoscaler
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:39:53Z"
involvedObject:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  name: web
  namespace: rivals
  resourceVersion: "284"
  uid: 67221f9b-e72b-41f5-a0b2-cfb171eb6453
kind: Event
lastTimestamp: "2026-06-01T11:39:53Z"
message: 'pods by selector app=web are controlled by multiple HPAs: [rivals/web-old
  rivals/web]'
metadata:
  creationTimestamp: "2026-06-01T11:39:53Z"
  name: web.18f7786f1cac50c3
  namespace: rivals
  uid: 70cd70ee-2c38-437e-b55b-6995146756d5
reason: AmbiguousSelector
reportingComponent: horizontal-pod-autoscaler
reportingInstance: ""
source:
  component: horizontal-pod-autoscaler
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:39:53Z"
involvedObject:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  name: web
  namespace: rivals
  resourceVersion: "284"
  uid: 67221f9b-e72b-41f5-a0b2-cfb171eb6453
kind: Event
lastTimestamp: "2026-06-01T11:39:53Z"
message: 'pods by selector app=web are controlled by multiple HPAs: [rivals/web-old
  rivals/web]'
metadata:
  creationTimestamp: "2026-06-01T11:39:53Z"
  name: web.18f7786f26a113fb
  namespace: rivals
  uid: 9b94b836-82b2-4f8e-92e9-6b18cfc81829
reason: FailedComputeMetricsReplicas
reportingComponent: horizontal-pod-autoscaler
reportingInstance: ""
source:
  component: horizontal-pod-autoscaler
type: Warning
---
apiVersion: v1
count: 3
eventTime: null
firstTimestamp: "2026-06-01T11:39:55Z"
involvedObject:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  name: web
  namespace: rivals
  resourceVersion: "291"
  uid: 67221f9b-e72b-41f5-a0b2-cfb171eb6453
kind: Event
lastTimestamp: "2026-06-01T11:39:57Z"
message: 'pods by selector app=web are controlled by multiple HPAs: [rivals/web rivals/web-old]'
metadata:
  creationTimestamp: "2026-06-01T11:39:55Z"
  name: web.18f7786f667cc6d4
  namespace: rivals
  uid: 59ca8a40-3549-4269-8dae-d25d0ee8a1d5
reason: AmbiguousSelector
reportingComponent: horizontal-pod-autoscaler
reportingInstance: ""
source:
  component: horizontal-pod-autoscaler
type: Warning
---
apiVersion: v1
count: 3
eventTime: null
firstTimestamp: "2026-06-01T11:39:55Z"
involvedObject:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  name: web
  namespace: rivals
  resourceVersion: "291"
  uid: 67221f9b-e72b-41f5-a0b2-cfb171eb6453
kind: Event
lastTimestamp: "2026-06-01T11:39:57Z"
message: 'pods by selector app=web are controlled by multiple HPAs: [rivals/web rivals/web-old]'
metadata:
  creationTimestamp: "2026-06-01T11:39:55Z"
  name: web.18f7786f6d0bdddd
  namespace: rivals
  uid: 2aa456b8-9462-4236-81c7-e08519fd8001
reason: FailedComputeMetricsReplicas
reportingComponent: horizontal-pod-autoscaler
reportingInstance: ""
source:
  component: horizontal-pod-autoscaler
type: Warning
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:39:51Z"
  name: default
  namespace: rivals
  uid: 76091f4b-a81d-4443-ae1b-40770103216e
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  creationTimestamp: "2026-06-01T11:39:51Z"
  name: web
  namespace: rivals
  uid: 67221f9b-e72b-41f5-a0b2-cfb171eb6453
spec:
  maxReplicas: 5
  metrics:
  - resource:
      name: cpu
      target:
        averageUtilization: 80
        type: Utilization
    type: Resource
  minReplicas: 1
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:39:52Z"
    message: the HPA controller was able to get the target's current scale
    reason: SucceededGetScale
    status: "True"
    type: AbleToScale
  - lastTransitionTime: "2026-06-01T11:39:52Z"
    message: 'the HPA was unable to compute the replica count: failed to get cpu utilization:
      unable to get metrics for resource cpu: unable to fetch metrics from resource
      metrics API: the server could not find the requested resource (get pods.metrics.k8s.io)'
    reason: FailedGetResourceMetric
    status: "False"
    type: ScalingActive
  currentMetrics:
  - type: ""
  currentReplicas: 1
  desiredReplicas: 0
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:39:51Z"
  generation: 1
  name: web
  namespace: rivals
  uid: e806134a-f565-4a9c-ac93-8f37f3c77d52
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
        ports:
        - containerPort: 8080
          name: http
          protocol: TCP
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
  conditions:
  - lastTransitionTime: "2026-06-01T11:39:52Z"
    lastUpdateTime: "2026-06-01T11:39:52Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-06-01T11:39:51Z"
    lastUpdateTime: "2026-06-01T11:39:52Z"
    message: ReplicaSet "web-595f79f5c8" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-06-01T11:39:51Z"
  generation: 1
  labels:
    app: web
    pod-template-hash: 595f79f5c8
  name: web-595f79f5c8
  namespace: rivals
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: e806134a-f565-4a9c-ac93-8f37f3c77d52
  uid: b36e3df8-d41f-4d42-926e-3541ff052f67
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      pod-template-hash: 595f79f5c8
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 595f79f5c8
    spec:
      containers:
      - image: web
        imagePullPolicy: Always
        name: web
        ports:
        - containerPort: 8080
          name: http
          protocol: TCP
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
