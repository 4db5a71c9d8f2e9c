# want: stuck not-ready
# input: saved
# Written by kubelet 1.34.3 on containerd 1.6.20, and diagnosed 12 minutes later.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-06-01T11:45:18Z'
  generateName: web-55f6556588-
  generation: 1
  labels: {app: web, pod-template-hash: 55f6556588}
  name: web-55f6556588-8xfls
  namespace: readiness-wrong-port
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-55f6556588, uid: 5d3f3236-a7a0-464d-b5bd-69a71ffe80e1}
  uid: 3dc8fc73-55fb-479b-8e59-154eadb99dc4
spec:
  containers:
  - command: [sh, -c, echo ok >/tmp/healthz; exec httpd -f -p 8080 -h /tmp]
    image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    ports:
    - {containerPort: 8080, name: http, protocol: TCP}
    readinessProbe:
      failureThreshold: 3
      httpGet: {path: /healthz, port: 8081, scheme: HTTP}
      periodSeconds: 10
      successThreshold: 1
      timeoutSeconds: 5
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-bv2l9, readOnly: true}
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
  - name: kube-api-access-bv2l9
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
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:47:04Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:45:18Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:45:18Z', message: 'containers with unready status: [web]', observedGeneration: 1, reason: ContainersNotReady, status: 'False', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:45:18Z', message: 'containers with unready status: [web]', observedGeneration: 1, reason: ContainersNotReady, status: 'False', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:45:18Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  containerStatuses:
  - containerID: containerd://beed47288f3da4ea3145cc3d54f7e238a425474ea9bcbae925451b97d5072385
    image: registry.example.com/busybox:1
    imageID: sha256:2a306231c3722d90689346a182dab09a6d9641a56bcbe471bd2d4c8659645326
    lastState: {}
    name: web
    ready: false
    resources: {}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-06-01T11:47:03Z'}
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-bv2l9, readOnly: true, recursiveReadOnly: Disabled}
  hostIP: 10.0.0.15
  hostIPs:
  - {ip: 10.0.0.15}
  observedGeneration: 1
  phase: Running
  podIP: 10.0.0.33
  podIPs:
  - {ip: 10.0.0.33}
  qosClass: BestEffort
  startTime: '2026-06-01T11:45:18Z'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-06-01T11:45:18Z'
  generation: 1
  name: web
  namespace: readiness-wrong-port
  uid: bbc30763-de01-4b3d-9a75-b425eed547e2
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
      - command: [sh, -c, echo ok >/tmp/healthz; exec httpd -f -p 8080 -h /tmp]
        image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        ports:
        - {containerPort: 8080, name: http, protocol: TCP}
        readinessProbe:
          failureThreshold: 3
          httpGet: {path: /healthz, port: 8081, scheme: HTTP}
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 5
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 2
status:
  conditions:
  - {lastTransitionTime: '2026-06-01T11:45:18Z', lastUpdateTime: '2026-06-01T11:45:18Z', message: Deployment does not have minimum availability., reason: MinimumReplicasUnavailable, status: 'False', type: Available}
  - {lastTransitionTime: '2026-06-01T11:47:19Z', lastUpdateTime: '2026-06-01T11:47:19Z', message: ReplicaSet "web-55f6556588" has timed out progressing., reason: ProgressDeadlineExceeded, status: 'False',
    type: Progressing}
  observedGeneration: 1
  replicas: 1
  unavailableReplicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations: {deployment.kubernetes.io/desired-replicas: '1', deployment.kubernetes.io/max-replicas: '2', deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-06-01T11:45:18Z'
  generation: 1
  labels: {app: web, pod-template-hash: 55f6556588}
  name: web-55f6556588
  namespace: readiness-wrong-port
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: web, uid: bbc30763-de01-4b3d-9a75-b425eed547e2}
  uid: 5d3f3236-a7a0-464d-b5bd-69a71ffe80e1
spec:
  replicas: 1
  selector:
    matchLabels: {app: web, pod-template-hash: 55f6556588}
  template:
    metadata:
      labels: {app: web, pod-template-hash: 55f6556588}
    spec:
      containers:
      - command: [sh, -c, echo ok >/tmp/healthz; exec httpd -f -p 8080 -h /tmp]
        image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        ports:
        - {containerPort: 8080, name: http, protocol: TCP}
        readinessProbe:
          failureThreshold: 3
          httpGet: {path: /healthz, port: 8081, scheme: HTTP}
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 5
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 2
status: {fullyLabeledReplicas: 1, observedGeneration: 1, replicas: 1}
---
apiVersion: v1
count: 7
eventTime: null
firstTimestamp: '2026-06-01T11:47:04Z'
involvedObject: {apiVersion: v1, fieldPath: 'spec.containers{web}', kind: Pod, name: web-55f6556588-8xfls, namespace: readiness-wrong-port, resourceVersion: '253', uid: 3dc8fc73-55fb-479b-8e59-154eadb99dc4}
kind: Event
lastTimestamp: '2026-06-01T11:47:55Z'
message: 'Readiness probe failed: Get "http://10.0.0.33:8081/healthz": dial tcp 10.0.0.33:8081: connect: connection refused'
metadata: {creationTimestamp: '2026-06-01T11:47:03Z', name: web-55f6556588-8xfls.18f77711efb3ecee, namespace: readiness-wrong-port, uid: 60d701a9-8275-4a65-ae65-8e5d77f0136d}
reason: Unhealthy
reportingComponent: kubelet
reportingInstance: node-1
source: {component: kubelet, host: node-1}
type: Warning
---
apiVersion: v1
kind: Node
metadata:
  annotations: {alpha.kubernetes.io/provided-node-ip: 10.0.0.15, volumes.kubernetes.io/controller-managed-attach-detach: 'true'}
  creationTimestamp: '2026-06-01T11:44:10Z'
  labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: node-1, kubernetes.io/os: linux}
  name: node-1
  uid: 4008f59d-703b-4b7e-9921-de13d9b731ec
spec: {}
status:
  allocatable: {cpu: '1', ephemeral-storage: '7575666266', hugepages-2Mi: '0', memory: 2953964Ki, pods: '110'}
  conditions:
  - {lastHeartbeatTime: '2026-06-01T11:44:19Z', lastTransitionTime: '2026-06-01T11:44:19Z', message: kubelet is posting ready status, reason: KubeletReady, status: 'True', type: Ready}
---
apiVersion: node.k8s.io/v1
handler: runsc
kind: RuntimeClass
metadata:
  annotations: {}
  creationTimestamp: '2026-06-01T11:45:17Z'
  name: gvisor
  uid: 63ce5328-6942-48da-a8be-50d2af9c93eb
