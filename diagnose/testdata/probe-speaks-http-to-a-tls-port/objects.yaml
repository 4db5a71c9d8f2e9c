# want: stuck not-ready
# input: saved
# Written by kubelet 1.34.3 on containerd 1.6.20, and diagnosed 12 minutes later.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-06-01T11:45:16Z'
  generateName: web-d54998f77-
  generation: 1
  labels: {app: web, pod-template-hash: d54998f77}
  name: web-d54998f77-bvpgs
  namespace: readiness-http-against-tls
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-d54998f77, uid: 97cdb6ef-884f-43b8-a395-20ff2a58e100}
  uid: d7b63af8-116a-482a-a75e-d303b98ff0cf
spec:
  containers:
  - command: [sh, -c, exec nc -ll -p 8443 -e nc 10.0.0.4 443]
    image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    ports:
    - {containerPort: 8443, name: https, protocol: TCP}
    readinessProbe:
      failureThreshold: 3
      httpGet: {path: /healthz, port: 8443, scheme: HTTP}
      periodSeconds: 10
      successThreshold: 1
      timeoutSeconds: 5
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-tkkfq, readOnly: true}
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
  - name: kube-api-access-tkkfq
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
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:47:16Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:45:18Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:45:18Z', message: 'containers with unready status: [web]', observedGeneration: 1, reason: ContainersNotReady, status: 'False', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:45:18Z', message: 'containers with unready status: [web]', observedGeneration: 1, reason: ContainersNotReady, status: 'False', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:45:16Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  containerStatuses:
  - containerID: containerd://eab66bc8ebf1ec969d02f1693995e8ca195d96293c2c32e1a2c28a2212f29faa
    image: registry.example.com/busybox:1
    imageID: sha256:2a306231c3722d90689346a182dab09a6d9641a56bcbe471bd2d4c8659645326
    lastState: {}
    name: web
    ready: false
    resources: {}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-06-01T11:47:15Z'}
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-tkkfq, readOnly: true, recursiveReadOnly: Disabled}
  hostIP: 10.0.0.15
  hostIPs:
  - {ip: 10.0.0.15}
  observedGeneration: 1
  phase: Running
  podIP: 10.0.0.34
  podIPs:
  - {ip: 10.0.0.34}
  qosClass: BestEffort
  startTime: '2026-06-01T11:45:18Z'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-06-01T11:45:16Z'
  generation: 1
  name: web
  namespace: readiness-http-against-tls
  uid: def0925a-00f7-45fb-9d3f-c1e2e2cc38d0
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
      - command: [sh, -c, exec nc -ll -p 8443 -e nc 10.0.0.4 443]
        image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        ports:
        - {containerPort: 8443, name: https, protocol: TCP}
        readinessProbe:
          failureThreshold: 3
          httpGet: {path: /healthz, port: 8443, scheme: HTTP}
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
  - {lastTransitionTime: '2026-06-01T11:45:16Z', lastUpdateTime: '2026-06-01T11:45:16Z', message: Deployment does not have minimum availability., reason: MinimumReplicasUnavailable, status: 'False', type: Available}
  - {lastTransitionTime: '2026-06-01T11:47:17Z', lastUpdateTime: '2026-06-01T11:47:17Z', message: ReplicaSet "web-d54998f77" has timed out progressing., reason: ProgressDeadlineExceeded, status: 'False',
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
  creationTimestamp: '2026-06-01T11:45:16Z'
  generation: 1
  labels: {app: web, pod-template-hash: d54998f77}
  name: web-d54998f77
  namespace: readiness-http-against-tls
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: web, uid: def0925a-00f7-45fb-9d3f-c1e2e2cc38d0}
  uid: 97cdb6ef-884f-43b8-a395-20ff2a58e100
spec:
  replicas: 1
  selector:
    matchLabels: {app: web, pod-template-hash: d54998f77}
  template:
    metadata:
      labels: {app: web, pod-template-hash: d54998f77}
    spec:
      containers:
      - command: [sh, -c, exec nc -ll -p 8443 -e nc 10.0.0.4 443]
        image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        ports:
        - {containerPort: 8443, name: https, protocol: TCP}
        readinessProbe:
          failureThreshold: 3
          httpGet: {path: /healthz, port: 8443, scheme: HTTP}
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
count: 6
eventTime: null
firstTimestamp: '2026-06-01T11:47:16Z'
involvedObject: {apiVersion: v1, fieldPath: 'spec.containers{web}', kind: Pod, name: web-d54998f77-bvpgs, namespace: readiness-http-against-tls, resourceVersion: '268', uid: d7b63af8-116a-482a-a75e-d303b98ff0cf}
kind: Event
lastTimestamp: '2026-06-01T11:47:49Z'
message: 'Readiness probe failed: HTTP probe failed with statuscode: 400'
metadata: {creationTimestamp: '2026-06-01T11:47:16Z', name: web-d54998f77-bvpgs.18f7771566d38f7d, namespace: readiness-http-against-tls, uid: 288a3227-1466-4200-9931-d990b084f092}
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
  creationTimestamp: '2026-06-01T11:44:08Z'
  labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: node-1, kubernetes.io/os: linux}
  name: node-1
  uid: 4008f59d-703b-4b7e-9921-de13d9b731ec
spec: {}
status:
  allocatable: {cpu: '1', ephemeral-storage: '7575666266', hugepages-2Mi: '0', memory: 2953964Ki, pods: '110'}
  conditions:
  - {lastHeartbeatTime: '2026-06-01T11:44:17Z', lastTransitionTime: '2026-06-01T11:44:17Z', message: kubelet is posting ready status, reason: KubeletReady, status: 'True', type: Ready}
---
apiVersion: node.k8s.io/v1
handler: runsc
kind: RuntimeClass
metadata:
  annotations: {}
  creationTimestamp: '2026-06-01T11:45:15Z'
  name: gvisor
  uid: 63ce5328-6942-48da-a8be-50d2af9c93eb
