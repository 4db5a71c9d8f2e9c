# want: stuck deletion-stuck
# Recorded by TestDeletions/a_preemption's_victim_with_a_day_of_grace.
apiVersion: v1
kind: Pod
metadata:
  annotations:
    lab/kubelet: never-stops
  creationTimestamp: "2026-06-01T11:29:51Z"
  deletionGracePeriodSeconds: 86400
  deletionTimestamp: "2026-06-02T11:29:54Z"
  generation: 2
  name: batch
  namespace: victim
  uid: ff9c26b3-7e31-4c18-ae0a-f823db4508de
spec:
  containers:
  - image: app
    imagePullPolicy: Always
    name: app
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-zw9h6
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: victim
  nodeSelector:
    pool: victim
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 86400
  tolerations:
  - key: victim
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-zw9h6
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
    lastTransitionTime: "2026-06-01T11:29:51Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:51Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:51Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:51Z"
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:54Z"
    message: 'default-scheduler: preempting to accommodate a higher priority pod'
    observedGeneration: 1
    reason: PreemptionByScheduler
    status: "True"
    type: DisruptionTarget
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
        startedAt: "2026-06-01T11:29:51Z"
  phase: Running
  podIP: 198.18.58.232
  podIPs:
  - ip: 198.18.58.232
  qosClass: Burstable
  startTime: "2026-06-01T11:29:51Z"
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:29:53Z"
  generation: 1
  name: urgent
  namespace: victim
  uid: 2476f610-4a6d-46d2-914a-59978f4675c4
spec:
  containers:
  - image: app
    imagePullPolicy: Always
    name: app
    resources:
      requests:
        cpu: "1"
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-985jj
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeSelector:
    pool: victim
  preemptionPolicy: PreemptLowerPriority
  priority: 1000
  priorityClassName: victim
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - key: victim
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-985jj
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
    lastTransitionTime: "2026-06-01T11:29:53Z"
    message: '0/3 nodes are available: 1 Insufficient cpu, 1 node(s) didn''t match
      Pod''s node affinity/selector, 1 node(s) were unschedulable.'
    observedGeneration: 1
    reason: Unschedulable
    status: "False"
    type: PodScheduled
  nominatedNodeName: victim
  phase: Pending
  qosClass: Burstable
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:29:50Z"
  labels:
    pool: victim
  name: victim
  uid: 4942e59b-6563-45ac-b6c3-90836ece8fe7
spec:
  taints:
  - effect: NoSchedule
    key: victim
status:
  allocatable:
    cpu: "1"
    pods: "10"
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
    kubernetes.io/metadata.name: victim
  name: victim
  uid: c98e8cb9-7969-4ac4-b325-256cf2e0a5ac
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
action: Preempting
apiVersion: v1
eventTime: "2026-06-01T11:29:54.884881Z"
firstTimestamp: null
involvedObject:
  apiVersion: v1
  kind: Pod
  name: batch
  namespace: victim
  resourceVersion: "258"
  uid: ff9c26b3-7e31-4c18-ae0a-f823db4508de
kind: Event
lastTimestamp: null
message: Preempted by pod 2476f610-4a6d-46d2-914a-59978f4675c4 on node victim
metadata:
  creationTimestamp: "2026-06-01T11:29:54Z"
  name: batch.18f7789d014e24b8
  namespace: victim
  uid: 37e32492-f56f-4e3a-a1a4-86b9dd211333
reason: Preempted
related:
  apiVersion: v1
  kind: Pod
  name: urgent
  namespace: victim
  resourceVersion: "285"
  uid: 2476f610-4a6d-46d2-914a-59978f4675c4
reportingComponent: default-scheduler
reportingInstance: default-scheduler-vm
source: {}
type: Normal
---
action: Scheduling
apiVersion: v1
eventTime: "2026-06-01T11:29:53.994866Z"
firstTimestamp: null
involvedObject:
  apiVersion: v1
  kind: Pod
  name: urgent
  namespace: victim
  resourceVersion: "285"
  uid: 2476f610-4a6d-46d2-914a-59978f4675c4
kind: Event
lastTimestamp: null
message: '0/3 nodes are available: 1 Insufficient cpu, 1 node(s) didn''t match Pod''s
  node affinity/selector, 1 node(s) were unschedulable.'
metadata:
  creationTimestamp: "2026-06-01T11:29:54Z"
  name: urgent.18f7789ccc415e8b
  namespace: victim
  uid: 62b16f64-695d-4432-b916-9671f1823f3e
reason: FailedScheduling
reportingComponent: default-scheduler
reportingInstance: default-scheduler-vm
source: {}
type: Warning
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:29:50Z"
  name: default
  namespace: victim
  uid: 1336de60-a183-4b07-bb36-652cfe16dec9
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  creationTimestamp: "2026-06-01T11:29:50Z"
  generation: 1
  name: victim
  uid: e8507709-1e9f-4517-8d95-e19526d77eb1
preemptionPolicy: PreemptLowerPriority
value: 1000
