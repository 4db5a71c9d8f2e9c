# want: stuck crash-loop
# input: saved
# Written by kubelet 1.34.3 on containerd 1.6.20.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-06-01T11:52:29Z'
  generateName: web-f45bf5dc9-
  generation: 1
  labels: {app: web, pod-template-hash: f45bf5dc9}
  name: web-f45bf5dc9-fgk9t
  namespace: liveness-kills-slow-start
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-f45bf5dc9, uid: f60d5655-7f7e-45ed-b0fd-66e6cc2a59ce}
  uid: 7801207b-1113-43a9-b50a-45e9ed8029d9
spec:
  containers:
  - command: [sh, -c, sleep 300;echo ok >/tmp/healthz; exec httpd -f -p 8080 -h /tmp]
    image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    livenessProbe:
      failureThreshold: 3
      httpGet: {path: /healthz, port: 8080, scheme: HTTP}
      initialDelaySeconds: 5
      periodSeconds: 10
      successThreshold: 1
      timeoutSeconds: 5
    name: web
    ports:
    - {containerPort: 8080, name: http, protocol: TCP}
    readinessProbe:
      failureThreshold: 3
      httpGet: {path: /healthz, port: 8080, scheme: HTTP}
      periodSeconds: 10
      successThreshold: 1
      timeoutSeconds: 5
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-zr4gm, readOnly: true}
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
  - name: kube-api-access-zr4gm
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
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:54:22Z', observedGeneration: 1, status: 'True', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:52:33Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:52:33Z', message: 'containers with unready status: [web]', observedGeneration: 1, reason: ContainersNotReady, status: 'False', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:52:33Z', message: 'containers with unready status: [web]', observedGeneration: 1, reason: ContainersNotReady, status: 'False', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:52:29Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  containerStatuses:
  - containerID: containerd://c6adc207e39896afb7fea0d91df29829b65b0167b2aa164267f9441cf0e67d2a
    image: registry.example.com/busybox:1
    imageID: sha256:2a306231c3722d90689346a182dab09a6d9641a56bcbe471bd2d4c8659645326
    lastState:
      terminated: {containerID: 'containerd://4b8bc6118ed2c286541147685eb6aabc5ac15d890c9989f4d46136a3458624b7', exitCode: 137, finishedAt: '2026-06-01T11:58:49Z', reason: Error, startedAt: '2026-06-01T11:58:20Z'}
    name: web
    ready: false
    resources: {}
    restartCount: 6
    started: true
    state:
      running: {startedAt: '2026-06-01T11:59:41Z'}
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-zr4gm, readOnly: true, recursiveReadOnly: Disabled}
  hostIP: 10.0.0.15
  hostIPs:
  - {ip: 10.0.0.15}
  observedGeneration: 1
  phase: Running
  podIP: 10.0.0.37
  podIPs:
  - {ip: 10.0.0.37}
  qosClass: BestEffort
  startTime: '2026-06-01T11:52:33Z'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-06-01T11:52:29Z'
  generation: 1
  name: web
  namespace: liveness-kills-slow-start
  uid: 89824b3b-ec00-45fa-abf2-08b03d7cdc4b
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
      - command: [sh, -c, sleep 300;echo ok >/tmp/healthz; exec httpd -f -p 8080 -h /tmp]
        image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 3
          httpGet: {path: /healthz, port: 8080, scheme: HTTP}
          initialDelaySeconds: 5
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 5
        name: web
        ports:
        - {containerPort: 8080, name: http, protocol: TCP}
        readinessProbe:
          failureThreshold: 3
          httpGet: {path: /healthz, port: 8080, scheme: HTTP}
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
  - {lastTransitionTime: '2026-06-01T11:52:30Z', lastUpdateTime: '2026-06-01T11:52:30Z', message: Deployment does not have minimum availability., reason: MinimumReplicasUnavailable, status: 'False', type: Available}
  - {lastTransitionTime: '2026-06-01T11:54:30Z', lastUpdateTime: '2026-06-01T11:54:30Z', message: ReplicaSet "web-f45bf5dc9" has timed out progressing., reason: ProgressDeadlineExceeded, status: 'False',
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
  creationTimestamp: '2026-06-01T11:52:29Z'
  generation: 1
  labels: {app: web, pod-template-hash: f45bf5dc9}
  name: web-f45bf5dc9
  namespace: liveness-kills-slow-start
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: web, uid: 89824b3b-ec00-45fa-abf2-08b03d7cdc4b}
  uid: f60d5655-7f7e-45ed-b0fd-66e6cc2a59ce
spec:
  replicas: 1
  selector:
    matchLabels: {app: web, pod-template-hash: f45bf5dc9}
  template:
    metadata:
      labels: {app: web, pod-template-hash: f45bf5dc9}
    spec:
      containers:
      - command: [sh, -c, sleep 300;echo ok >/tmp/healthz; exec httpd -f -p 8080 -h /tmp]
        image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 3
          httpGet: {path: /healthz, port: 8080, scheme: HTTP}
          initialDelaySeconds: 5
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 5
        name: web
        ports:
        - {containerPort: 8080, name: http, protocol: TCP}
        readinessProbe:
          failureThreshold: 3
          httpGet: {path: /healthz, port: 8080, scheme: HTTP}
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
count: 19
eventTime: null
firstTimestamp: '2026-06-01T11:54:22Z'
involvedObject: {apiVersion: v1, fieldPath: 'spec.containers{web}', kind: Pod, name: web-f45bf5dc9-fgk9t, namespace: liveness-kills-slow-start, resourceVersion: '298', uid: 7801207b-1113-43a9-b50a-45e9ed8029d9}
kind: Event
lastTimestamp: '2026-06-01T11:56:40Z'
message: 'Readiness probe failed: Get "http://10.0.0.37:8080/healthz": dial tcp 10.0.0.37:8080: connect: connection refused'
metadata: {creationTimestamp: '2026-06-01T11:54:22Z', name: web-f45bf5dc9-fgk9t.18f77713d8e0e5ee, namespace: liveness-kills-slow-start, uid: a8f656ea-5558-4d6c-a5af-013b79e84981}
reason: Unhealthy
reportingComponent: kubelet
reportingInstance: node-1
source: {component: kubelet, host: node-1}
type: Warning
---
apiVersion: v1
count: 6
eventTime: null
firstTimestamp: '2026-06-01T11:54:27Z'
involvedObject: {apiVersion: v1, fieldPath: 'spec.containers{web}', kind: Pod, name: web-f45bf5dc9-fgk9t, namespace: liveness-kills-slow-start, resourceVersion: '298', uid: 7801207b-1113-43a9-b50a-45e9ed8029d9}
kind: Event
lastTimestamp: '2026-06-01T11:55:17Z'
message: 'Liveness probe failed: Get "http://10.0.0.37:8080/healthz": dial tcp 10.0.0.37:8080: connect: connection refused'
metadata: {creationTimestamp: '2026-06-01T11:54:26Z', name: web-f45bf5dc9-fgk9t.18f77714faaa9e20, namespace: liveness-kills-slow-start, uid: 9e20944a-ef67-4665-a0a6-a56a02d2aaf6}
reason: Unhealthy
reportingComponent: kubelet
reportingInstance: node-1
source: {component: kubelet, host: node-1}
type: Warning
---
apiVersion: v1
count: 5
eventTime: null
firstTimestamp: '2026-06-01T11:58:49Z'
involvedObject: {apiVersion: v1, fieldPath: 'spec.containers{web}', kind: Pod, name: web-f45bf5dc9-fgk9t, namespace: liveness-kills-slow-start, resourceVersion: '298', uid: 7801207b-1113-43a9-b50a-45e9ed8029d9}
kind: Event
lastTimestamp: '2026-06-01T11:59:27Z'
message: Back-off restarting failed container web in pod web-f45bf5dc9-fgk9t_liveness-kills-slow-start(7801207b-1113-43a9-b50a-45e9ed8029d9)
metadata: {creationTimestamp: '2026-06-01T11:59:27Z', name: web-f45bf5dc9-fgk9t.18f777522c91cb9f, namespace: liveness-kills-slow-start, uid: b45c787f-b9ae-44b0-8cb4-b5d53dd28f0b}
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
  creationTimestamp: '2026-06-01T11:51:20Z'
  labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: node-1, kubernetes.io/os: linux}
  name: node-1
  uid: 4008f59d-703b-4b7e-9921-de13d9b731ec
spec: {}
status:
  allocatable: {cpu: '1', ephemeral-storage: '7575666266', hugepages-2Mi: '0', memory: 2953964Ki, pods: '110'}
  conditions:
  - {lastHeartbeatTime: '2026-06-01T11:56:38Z', lastTransitionTime: '2026-06-01T11:51:29Z', message: kubelet is posting ready status, reason: KubeletReady, status: 'True', type: Ready}
---
apiVersion: node.k8s.io/v1
handler: runsc
kind: RuntimeClass
metadata:
  annotations: {}
  creationTimestamp: '2026-06-01T11:52:27Z'
  name: gvisor
  uid: 63ce5328-6942-48da-a8be-50d2af9c93eb
