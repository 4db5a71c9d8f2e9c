# want: stuck not-ready
# input: saved
# Written by kubelet 1.34.3 on containerd 1.6.20, and diagnosed 3 minutes later.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-06-01T11:54:16Z'
  generateName: web-b9d8bbb84-
  generation: 1
  labels: {app: web, pod-template-hash: b9d8bbb84}
  name: web-b9d8bbb84-7lkls
  namespace: readiness-https-against-http
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-b9d8bbb84, uid: 2572595e-aa9c-45e4-95cb-1208070141d9}
  uid: 862f2f9a-40c5-4f11-8323-17feca1b5846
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
      httpGet: {path: /healthz, port: 8080, scheme: HTTPS}
      periodSeconds: 10
      successThreshold: 1
      timeoutSeconds: 5
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-dh8ps, readOnly: true}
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
  - name: kube-api-access-dh8ps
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
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:56:15Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:54:19Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:54:19Z', message: 'containers with unready status: [web]', observedGeneration: 1, reason: ContainersNotReady, status: 'False', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:54:19Z', message: 'containers with unready status: [web]', observedGeneration: 1, reason: ContainersNotReady, status: 'False', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:54:16Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  containerStatuses:
  - containerID: containerd://f95c788777b93be847234485cc44287d8a0fe1c7c5916eecc64c3621c7343334
    image: registry.example.com/busybox:1
    imageID: sha256:2a306231c3722d90689346a182dab09a6d9641a56bcbe471bd2d4c8659645326
    lastState: {}
    name: web
    ready: false
    resources: {}
    restartCount: 0
    started: true
    state:
      running: {startedAt: '2026-06-01T11:56:14Z'}
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-dh8ps, readOnly: true, recursiveReadOnly: Disabled}
  hostIP: 10.0.0.15
  hostIPs:
  - {ip: 10.0.0.15}
  observedGeneration: 1
  phase: Running
  podIP: 10.0.0.35
  podIPs:
  - {ip: 10.0.0.35}
  qosClass: BestEffort
  startTime: '2026-06-01T11:54:19Z'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-06-01T11:54:16Z'
  generation: 1
  name: web
  namespace: readiness-https-against-http
  uid: 03dd0b48-bc11-4dfe-ba90-834039216ae7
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
          httpGet: {path: /healthz, port: 8080, scheme: HTTPS}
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
  - {lastTransitionTime: '2026-06-01T11:54:16Z', lastUpdateTime: '2026-06-01T11:54:16Z', message: Deployment does not have minimum availability., reason: MinimumReplicasUnavailable, status: 'False', type: Available}
  - {lastTransitionTime: '2026-06-01T11:56:17Z', lastUpdateTime: '2026-06-01T11:56:17Z', message: ReplicaSet "web-b9d8bbb84" has timed out progressing., reason: ProgressDeadlineExceeded, status: 'False',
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
  creationTimestamp: '2026-06-01T11:54:16Z'
  generation: 1
  labels: {app: web, pod-template-hash: b9d8bbb84}
  name: web-b9d8bbb84
  namespace: readiness-https-against-http
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: web, uid: 03dd0b48-bc11-4dfe-ba90-834039216ae7}
  uid: 2572595e-aa9c-45e4-95cb-1208070141d9
spec:
  replicas: 1
  selector:
    matchLabels: {app: web, pod-template-hash: b9d8bbb84}
  template:
    metadata:
      labels: {app: web, pod-template-hash: b9d8bbb84}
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
          httpGet: {path: /healthz, port: 8080, scheme: HTTPS}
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
firstTimestamp: '2026-06-01T11:56:16Z'
involvedObject: {apiVersion: v1, fieldPath: 'spec.containers{web}', kind: Pod, name: web-b9d8bbb84-7lkls, namespace: readiness-https-against-http, resourceVersion: '282', uid: 862f2f9a-40c5-4f11-8323-17feca1b5846}
kind: Event
lastTimestamp: '2026-06-01T11:56:56Z'
message: 'Readiness probe failed: Get "https://10.0.0.35:8080/healthz": http: server gave HTTP response to HTTPS client'
metadata: {creationTimestamp: '2026-06-01T11:56:16Z', name: web-b9d8bbb84-7lkls.18f7771585565bfa, namespace: readiness-https-against-http, uid: 5db44ad5-50fd-48ba-9b8f-fba467e7d115}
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
  creationTimestamp: '2026-06-01T11:53:07Z'
  labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: node-1, kubernetes.io/os: linux}
  name: node-1
  uid: 4008f59d-703b-4b7e-9921-de13d9b731ec
spec: {}
status:
  allocatable: {cpu: '1', ephemeral-storage: '7575666266', hugepages-2Mi: '0', memory: 2953964Ki, pods: '110'}
  conditions:
  - {lastHeartbeatTime: '2026-06-01T11:53:16Z', lastTransitionTime: '2026-06-01T11:53:16Z', message: kubelet is posting ready status, reason: KubeletReady, status: 'True', type: Ready}
---
apiVersion: node.k8s.io/v1
handler: runsc
kind: RuntimeClass
metadata:
  annotations: {}
  creationTimestamp: '2026-06-01T11:54:14Z'
  name: gvisor
  uid: 63ce5328-6942-48da-a8be-50d2af9c93eb
