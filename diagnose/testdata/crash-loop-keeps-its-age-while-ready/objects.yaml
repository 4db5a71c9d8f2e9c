# want: stuck crash-loop
# input: saved
# Written by kubelet 1.34.3 on containerd 1.6.20.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-06-01T11:54:21Z'
  generateName: web-6d7b9fcddb-
  generation: 1
  labels: {app: web, pod-template-hash: 6d7b9fcddb}
  name: web-6d7b9fcddb-tv7xm
  namespace: crash-loop
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-6d7b9fcddb, uid: e4319187-6134-45a0-9cea-e0aac7ed2f4c}
  uid: ce9d3c29-701f-45e6-857e-7f9377bb5778
spec:
  containers:
  - command: [sh, -c, echo no database; sleep 15; exit 1]
    image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-qwp96, readOnly: true}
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
  terminationGracePeriodSeconds: 2
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: kube-api-access-qwp96
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken: {expirationSeconds: 3607, path: token}
      - configMap:
          items:
          - {key: ca.crt, path: ca.crt}
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}
            path: namespace
status:
  conditions:
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:56:14Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:54:38Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T12:00:00Z', observedGeneration: 1, status: 'True', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T12:00:00Z', observedGeneration: 1, status: 'True', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:54:21Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  containerStatuses:
  - containerID: containerd://453e7ff7f5e12d1615beff51e803440cdb5f6aca4cd97a104af080dbd1febce2
    image: registry.example.com/busybox:1
    imageID: sha256:2a306231c3722d90689346a182dab09a6d9641a56bcbe471bd2d4c8659645326
    lastState:
      terminated: {containerID: 'containerd://375cf118944200afb53ae5cfffe474963b5b23716df52b6887cc24e882f4d67b', exitCode: 1, finishedAt: '2026-06-01T11:59:17Z', reason: Error, startedAt: '2026-06-01T11:59:01Z'}
    name: web
    ready: true
    resources: {}
    restartCount: 4
    started: true
    state:
      running: {startedAt: '2026-06-01T12:00:00Z'}
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-qwp96, readOnly: true, recursiveReadOnly: Disabled}
  hostIP: 10.0.0.15
  hostIPs:
  - {ip: 10.0.0.15}
  observedGeneration: 1
  phase: Running
  podIP: 10.0.0.39
  podIPs:
  - {ip: 10.0.0.39}
  qosClass: BestEffort
  startTime: '2026-06-01T11:54:38Z'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-06-01T11:54:21Z'
  generation: 1
  name: web
  namespace: crash-loop
  uid: 7f3258d1-c9d3-44bf-96c4-cd4555de431c
spec:
  progressDeadlineSeconds: 120
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels: {app: web}
  strategy:
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
    type: RollingUpdate
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - command: [sh, -c, echo no database; sleep 15; exit 1]
        image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 2
status:
  availableReplicas: 1
  conditions:
  - {lastTransitionTime: '2026-06-01T11:54:21Z', lastUpdateTime: '2026-06-01T11:56:14Z', message: ReplicaSet "web-6d7b9fcddb" has successfully progressed., reason: NewReplicaSetAvailable, status: 'True',
    type: Progressing}
  - {lastTransitionTime: '2026-06-01T12:00:00Z', lastUpdateTime: '2026-06-01T12:00:00Z', message: Deployment has minimum availability., reason: MinimumReplicasAvailable, status: 'True', type: Available}
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations: {deployment.kubernetes.io/desired-replicas: '1', deployment.kubernetes.io/max-replicas: '2', deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-06-01T11:54:21Z'
  generation: 1
  labels: {app: web, pod-template-hash: 6d7b9fcddb}
  name: web-6d7b9fcddb
  namespace: crash-loop
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: web, uid: 7f3258d1-c9d3-44bf-96c4-cd4555de431c}
  uid: e4319187-6134-45a0-9cea-e0aac7ed2f4c
spec:
  replicas: 1
  selector:
    matchLabels: {app: web, pod-template-hash: 6d7b9fcddb}
  template:
    metadata:
      labels: {app: web, pod-template-hash: 6d7b9fcddb}
    spec:
      containers:
      - command: [sh, -c, echo no database; sleep 15; exit 1]
        image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 2
status: {availableReplicas: 1, fullyLabeledReplicas: 1, observedGeneration: 1, readyReplicas: 1, replicas: 1}
---
apiVersion: v1
count: 4
eventTime: null
firstTimestamp: '2026-06-01T11:56:52Z'
involvedObject: {apiVersion: v1, fieldPath: 'spec.containers{web}', kind: Pod, name: web-6d7b9fcddb-tv7xm, namespace: crash-loop, resourceVersion: '350', uid: ce9d3c29-701f-45e6-857e-7f9377bb5778}
kind: Event
lastTimestamp: '2026-06-01T11:59:47Z'
message: Back-off restarting failed container web in pod web-6d7b9fcddb-tv7xm_crash-loop(ce9d3c29-701f-45e6-857e-7f9377bb5778)
metadata: {creationTimestamp: '2026-06-01T11:56:52Z', name: web-6d7b9fcddb-tv7xm.18f7771d37b83828, namespace: crash-loop, uid: afe4eaa6-80d5-4459-a835-a48ff3f09f56}
reason: BackOff
reportingComponent: kubelet
reportingInstance: node-1
source: {component: kubelet, host: node-1}
type: Warning
---
apiVersion: v1
kind: Node
metadata:
  annotations: {alpha.kubernetes.io/provided-node-ip: 10.0.0.15, volumes.kubernetes.io/controller-managed-attach-detach: 'true'}
  creationTimestamp: '2026-06-01T11:53:10Z'
  labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: node-1, kubernetes.io/os: linux}
  name: node-1
  uid: 4008f59d-703b-4b7e-9921-de13d9b731ec
spec: {}
status:
  allocatable: {cpu: '1', ephemeral-storage: '7575666266', hugepages-2Mi: '0', memory: 2953964Ki, pods: '110'}
  conditions:
  - {lastHeartbeatTime: '2026-06-01T11:58:28Z', lastTransitionTime: '2026-06-01T11:53:19Z', message: kubelet is posting ready status, reason: KubeletReady, status: 'True', type: Ready}
---
apiVersion: node.k8s.io/v1
handler: runsc
kind: RuntimeClass
metadata:
  annotations: {}
  creationTimestamp: '2026-06-01T11:54:17Z'
  name: gvisor
  uid: 63ce5328-6942-48da-a8be-50d2af9c93eb
