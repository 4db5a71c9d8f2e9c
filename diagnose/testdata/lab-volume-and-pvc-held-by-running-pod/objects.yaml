# want: stuck deletion-stuck
# Recorded by TestDeletions/a_volume_and_its_PVC_wait_for_a_running_pod.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-06-01T11:29:44Z"
  generation: 1
  name: notebook
  namespace: mounted
  uid: 5de4912f-16c4-4b25-8cf8-98b9766eb22a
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
      name: kube-api-access-kfm5v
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
  - name: data
    persistentVolumeClaim:
      claimName: data
  - name: kube-api-access-kfm5v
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
    lastTransitionTime: "2026-06-01T11:29:46Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:46Z"
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:46Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-06-01T11:29:46Z"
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
        startedAt: "2026-06-01T11:29:46Z"
  phase: Running
  podIP: 198.18.206.109
  podIPs:
  - ip: 198.18.206.109
  qosClass: BestEffort
  startTime: "2026-06-01T11:29:46Z"
---
apiVersion: v1
kind: Node
metadata:
  creationTimestamp: "2026-06-01T11:29:43Z"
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
  creationTimestamp: "2026-06-01T11:29:43Z"
  labels:
    kubernetes.io/metadata.name: mounted
  name: mounted
  uid: 392a194d-0c3b-4d3f-8419-165625f90933
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
action: Scheduling
apiVersion: v1
eventTime: "2026-06-01T11:29:44.334561Z"
firstTimestamp: null
involvedObject:
  apiVersion: v1
  kind: Pod
  name: notebook
  namespace: mounted
  resourceVersion: "241"
  uid: 5de4912f-16c4-4b25-8cf8-98b9766eb22a
kind: Event
lastTimestamp: null
message: '0/3 nodes are available: pod has unbound immediate PersistentVolumeClaims.
  not found'
metadata:
  creationTimestamp: "2026-06-01T11:29:44Z"
  name: notebook.18f7789c2db055cf
  namespace: mounted
  uid: e399f351-dabf-47de-a7df-88d9c1e705fd
reason: FailedScheduling
reportingComponent: default-scheduler
reportingInstance: default-scheduler-vm
source: {}
type: Warning
---
action: Scheduling
apiVersion: v1
eventTime: "2026-06-01T11:29:45.138703Z"
firstTimestamp: null
involvedObject:
  apiVersion: v1
  kind: Pod
  name: notebook
  namespace: mounted
  resourceVersion: "250"
  uid: 5de4912f-16c4-4b25-8cf8-98b9766eb22a
kind: Event
lastTimestamp: null
message: '0/3 nodes are available: pod has unbound immediate PersistentVolumeClaims.
  not found'
metadata:
  creationTimestamp: "2026-06-01T11:29:45Z"
  name: notebook.18f7789c5d9e91c8
  namespace: mounted
  uid: 1fe8a264-2db4-4916-b30a-e7654f73b2dc
reason: FailedScheduling
reportingComponent: default-scheduler
reportingInstance: default-scheduler-vm
series:
  count: 2
  lastObservedTime: "2026-06-01T11:29:45.715425Z"
source: {}
type: Warning
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    pv.kubernetes.io/bind-completed: "yes"
  creationTimestamp: "2026-06-01T11:29:43Z"
  deletionGracePeriodSeconds: 0
  deletionTimestamp: "2026-06-01T11:29:58Z"
  finalizers:
  - kubernetes.io/pvc-protection
  name: data
  namespace: mounted
  uid: 8d4b23dc-af1c-40bb-872a-5a3db046e89d
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeMode: Filesystem
  volumeName: mounted
status:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  creationTimestamp: "2026-06-01T11:29:43Z"
  deletionGracePeriodSeconds: 0
  deletionTimestamp: "2026-06-01T11:29:51Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: mounted
  uid: 6951014c-77ed-4577-b4b3-ee79e352d9ab
spec:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: data
    namespace: mounted
    resourceVersion: "233"
    uid: 8d4b23dc-af1c-40bb-872a-5a3db046e89d
  csi:
    driver: disk.example.com
    volumeHandle: mounted
  persistentVolumeReclaimPolicy: Delete
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-06-01T11:29:45Z"
  phase: Bound
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:29:43Z"
  name: default
  namespace: mounted
  uid: 4a892d8d-b48c-4521-9d18-9db3cbe51b15
