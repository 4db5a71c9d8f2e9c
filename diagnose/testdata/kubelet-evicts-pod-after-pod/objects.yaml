# want: stuck kubelet-rejected, waiting unknown
# input: saved
# Written by kubelet 1.34.3 on containerd 1.6.20.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-06-01T11:58:44Z'
  generateName: web-65c989c88d-
  generation: 1
  labels: {app: web, pod-template-hash: 65c989c88d}
  name: web-65c989c88d-bpk48
  namespace: ephemeral-eviction-churn
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-65c989c88d, uid: 53c45ff2-2457-4a88-8a37-77fb7ed4d1cb}
  uid: 6ccaf262-f632-4557-8fcb-f8fc64aa2f8b
spec:
  containers:
  - command: [sh, -c, dd if=/dev/zero of=/tmp/big bs=1M count=4; sleep 86400]
    image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    resources:
      limits: {ephemeral-storage: 1Mi}
      requests: {ephemeral-storage: 1Mi}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-d2jgb, readOnly: true}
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
  - name: kube-api-access-d2jgb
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
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:00Z', observedGeneration: 1, status: 'False', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:58:45Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:00Z', observedGeneration: 1, reason: PodFailed, status: 'False', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:00Z', observedGeneration: 1, reason: PodFailed, status: 'False', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:58:44Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  containerStatuses:
  - image: registry.example.com/busybox:1
    imageID: ''
    lastState:
      terminated: {exitCode: 137, finishedAt: null, message: The container could not be located when the pod was deleted.  The container used to be Running, reason: ContainerStatusUnknown, startedAt: null}
    name: web
    ready: false
    restartCount: 1
    started: false
    state:
      terminated: {exitCode: 137, finishedAt: null, message: The container could not be located when the pod was terminated, reason: ContainerStatusUnknown, startedAt: null}
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-d2jgb, readOnly: true, recursiveReadOnly: Disabled}
  hostIP: 10.0.0.15
  hostIPs:
  - {ip: 10.0.0.15}
  message: 'Pod ephemeral local storage usage exceeds the total limit of containers 1Mi. '
  observedGeneration: 1
  phase: Failed
  podIP: 10.0.0.55
  podIPs:
  - {ip: 10.0.0.55}
  qosClass: BestEffort
  reason: Evicted
  startTime: '2026-06-01T11:58:45Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-06-01T11:59:59Z'
  generateName: web-65c989c88d-
  generation: 1
  labels: {app: web, pod-template-hash: 65c989c88d}
  name: web-65c989c88d-c7j4c
  namespace: ephemeral-eviction-churn
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-65c989c88d, uid: 53c45ff2-2457-4a88-8a37-77fb7ed4d1cb}
  uid: 3a4a5d3f-e087-4e1a-bd4c-3dedc368892d
spec:
  containers:
  - command: [sh, -c, dd if=/dev/zero of=/tmp/big bs=1M count=4; sleep 86400]
    image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    resources:
      limits: {ephemeral-storage: 1Mi}
      requests: {ephemeral-storage: 1Mi}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-mcc8j, readOnly: true}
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
  - name: kube-api-access-mcc8j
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
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:59Z', observedGeneration: 1, status: 'False', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:59Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:59Z', message: 'containers with unready status: [web]', observedGeneration: 1, reason: ContainersNotReady, status: 'False', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:59Z', message: 'containers with unready status: [web]', observedGeneration: 1, reason: ContainersNotReady, status: 'False', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:59Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  containerStatuses:
  - image: registry.example.com/busybox:1
    imageID: ''
    lastState: {}
    name: web
    ready: false
    restartCount: 0
    started: false
    state:
      waiting: {reason: ContainerCreating}
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-mcc8j, readOnly: true, recursiveReadOnly: Disabled}
  hostIP: 10.0.0.15
  hostIPs:
  - {ip: 10.0.0.15}
  observedGeneration: 1
  phase: Pending
  qosClass: BestEffort
  startTime: '2026-06-01T11:59:59Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-06-01T11:59:00Z'
  generateName: web-65c989c88d-
  generation: 1
  labels: {app: web, pod-template-hash: 65c989c88d}
  name: web-65c989c88d-rmsbm
  namespace: ephemeral-eviction-churn
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-65c989c88d, uid: 53c45ff2-2457-4a88-8a37-77fb7ed4d1cb}
  uid: 98a7e078-6e1e-4eff-9412-a1ad67a63f39
spec:
  containers:
  - command: [sh, -c, dd if=/dev/zero of=/tmp/big bs=1M count=4; sleep 86400]
    image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    resources:
      limits: {ephemeral-storage: 1Mi}
      requests: {ephemeral-storage: 1Mi}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-zkq4j, readOnly: true}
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
  - name: kube-api-access-zkq4j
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
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:15Z', observedGeneration: 1, status: 'False', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:00Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:15Z', observedGeneration: 1, reason: PodFailed, status: 'False', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:15Z', observedGeneration: 1, reason: PodFailed, status: 'False', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:00Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  containerStatuses:
  - image: registry.example.com/busybox:1
    imageID: ''
    lastState:
      terminated: {exitCode: 137, finishedAt: null, message: The container could not be located when the pod was deleted.  The container used to be Running, reason: ContainerStatusUnknown, startedAt: null}
    name: web
    ready: false
    restartCount: 1
    started: false
    state:
      terminated: {exitCode: 137, finishedAt: null, message: The container could not be located when the pod was terminated, reason: ContainerStatusUnknown, startedAt: null}
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-zkq4j, readOnly: true, recursiveReadOnly: Disabled}
  hostIP: 10.0.0.15
  hostIPs:
  - {ip: 10.0.0.15}
  message: 'Pod ephemeral local storage usage exceeds the total limit of containers 1Mi. '
  observedGeneration: 1
  phase: Failed
  podIP: 10.0.0.56
  podIPs:
  - {ip: 10.0.0.56}
  qosClass: BestEffort
  reason: Evicted
  startTime: '2026-06-01T11:59:00Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-06-01T11:59:15Z'
  generateName: web-65c989c88d-
  generation: 1
  labels: {app: web, pod-template-hash: 65c989c88d}
  name: web-65c989c88d-srhz8
  namespace: ephemeral-eviction-churn
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-65c989c88d, uid: 53c45ff2-2457-4a88-8a37-77fb7ed4d1cb}
  uid: a7575679-3861-4184-9ebf-6178e7ac77ec
spec:
  containers:
  - command: [sh, -c, dd if=/dev/zero of=/tmp/big bs=1M count=4; sleep 86400]
    image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    resources:
      limits: {ephemeral-storage: 1Mi}
      requests: {ephemeral-storage: 1Mi}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-qtppx, readOnly: true}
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
  - name: kube-api-access-qtppx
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
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:33Z', observedGeneration: 1, status: 'False', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:15Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:33Z', observedGeneration: 1, reason: PodFailed, status: 'False', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:33Z', observedGeneration: 1, reason: PodFailed, status: 'False', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:15Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  containerStatuses:
  - image: registry.example.com/busybox:1
    imageID: ''
    lastState:
      terminated: {exitCode: 137, finishedAt: null, message: The container could not be located when the pod was deleted.  The container used to be Running, reason: ContainerStatusUnknown, startedAt: null}
    name: web
    ready: false
    restartCount: 1
    started: false
    state:
      terminated: {exitCode: 137, finishedAt: null, message: The container could not be located when the pod was terminated, reason: ContainerStatusUnknown, startedAt: null}
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-qtppx, readOnly: true, recursiveReadOnly: Disabled}
  hostIP: 10.0.0.15
  hostIPs:
  - {ip: 10.0.0.15}
  message: 'Pod ephemeral local storage usage exceeds the total limit of containers 1Mi. '
  observedGeneration: 1
  phase: Failed
  podIP: 10.0.0.57
  podIPs:
  - {ip: 10.0.0.57}
  qosClass: BestEffort
  reason: Evicted
  startTime: '2026-06-01T11:59:15Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-06-01T11:59:32Z'
  generateName: web-65c989c88d-
  generation: 1
  labels: {app: web, pod-template-hash: 65c989c88d}
  name: web-65c989c88d-z8csg
  namespace: ephemeral-eviction-churn
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-65c989c88d, uid: 53c45ff2-2457-4a88-8a37-77fb7ed4d1cb}
  uid: a9551735-79f2-4e67-a384-2f69c113c104
spec:
  containers:
  - command: [sh, -c, dd if=/dev/zero of=/tmp/big bs=1M count=4; sleep 86400]
    image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    resources:
      limits: {ephemeral-storage: 1Mi}
      requests: {ephemeral-storage: 1Mi}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-bdvcz, readOnly: true}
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
  - name: kube-api-access-bdvcz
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
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:59Z', observedGeneration: 1, status: 'False', type: PodReadyToStartContainers}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:33Z', observedGeneration: 1, status: 'True', type: Initialized}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:59Z', observedGeneration: 1, reason: PodFailed, status: 'False', type: Ready}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:59Z', observedGeneration: 1, reason: PodFailed, status: 'False', type: ContainersReady}
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T11:59:32Z', observedGeneration: 1, status: 'True', type: PodScheduled}
  containerStatuses:
  - image: registry.example.com/busybox:1
    imageID: ''
    lastState:
      terminated: {exitCode: 137, finishedAt: null, message: The container could not be located when the pod was deleted.  The container used to be Running, reason: ContainerStatusUnknown, startedAt: null}
    name: web
    ready: false
    restartCount: 1
    started: false
    state:
      terminated: {exitCode: 137, finishedAt: null, message: The container could not be located when the pod was terminated, reason: ContainerStatusUnknown, startedAt: null}
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-bdvcz, readOnly: true, recursiveReadOnly: Disabled}
  hostIP: 10.0.0.15
  hostIPs:
  - {ip: 10.0.0.15}
  message: 'Pod ephemeral local storage usage exceeds the total limit of containers 1Mi. '
  observedGeneration: 1
  phase: Failed
  podIP: 10.0.0.58
  podIPs:
  - {ip: 10.0.0.58}
  qosClass: BestEffort
  reason: Evicted
  startTime: '2026-06-01T11:59:33Z'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-06-01T11:52:35Z'
  generation: 1
  name: web
  namespace: ephemeral-eviction-churn
  uid: 0dbd07ce-4276-4002-b3d0-73dee375782d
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
      - command: [sh, -c, dd if=/dev/zero of=/tmp/big bs=1M count=4; sleep 86400]
        image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        resources:
          limits: {ephemeral-storage: 1Mi}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 2
status:
  conditions:
  - {lastTransitionTime: '2026-06-01T11:52:35Z', lastUpdateTime: '2026-06-01T11:54:31Z', message: ReplicaSet "web-65c989c88d" has successfully progressed., reason: NewReplicaSetAvailable, status: 'True',
    type: Progressing}
  - {lastTransitionTime: '2026-06-01T11:59:59Z', lastUpdateTime: '2026-06-01T11:59:59Z', message: Deployment does not have minimum availability., reason: MinimumReplicasUnavailable, status: 'False', type: Available}
  observedGeneration: 1
  replicas: 1
  unavailableReplicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations: {deployment.kubernetes.io/desired-replicas: '1', deployment.kubernetes.io/max-replicas: '2', deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-06-01T11:52:35Z'
  generation: 1
  labels: {app: web, pod-template-hash: 65c989c88d}
  name: web-65c989c88d
  namespace: ephemeral-eviction-churn
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: web, uid: 0dbd07ce-4276-4002-b3d0-73dee375782d}
  uid: 53c45ff2-2457-4a88-8a37-77fb7ed4d1cb
spec:
  replicas: 1
  selector:
    matchLabels: {app: web, pod-template-hash: 65c989c88d}
  template:
    metadata:
      labels: {app: web, pod-template-hash: 65c989c88d}
    spec:
      containers:
      - command: [sh, -c, dd if=/dev/zero of=/tmp/big bs=1M count=4; sleep 86400]
        image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        resources:
          limits: {ephemeral-storage: 1Mi}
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
count: 1
eventTime: null
firstTimestamp: '2026-06-01T11:58:56Z'
involvedObject: {apiVersion: v1, kind: Pod, name: web-65c989c88d-bpk48, namespace: ephemeral-eviction-churn, resourceVersion: '1186', uid: 6ccaf262-f632-4557-8fcb-f8fc64aa2f8b}
kind: Event
lastTimestamp: '2026-06-01T11:58:56Z'
message: 'Pod ephemeral local storage usage exceeds the total limit of containers 1Mi. '
metadata: {creationTimestamp: '2026-06-01T11:58:56Z', name: web-65c989c88d-bpk48.18f777538c3471e2, namespace: ephemeral-eviction-churn, uid: d28ad8d0-8be1-4e37-87ad-e379b4019ca1}
reason: Evicted
reportingComponent: kubelet
reportingInstance: node-1
source: {component: kubelet, host: node-1}
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: '2026-06-01T11:59:12Z'
involvedObject: {apiVersion: v1, kind: Pod, name: web-65c989c88d-rmsbm, namespace: ephemeral-eviction-churn, resourceVersion: '1210', uid: 98a7e078-6e1e-4eff-9412-a1ad67a63f39}
kind: Event
lastTimestamp: '2026-06-01T11:59:12Z'
message: 'Pod ephemeral local storage usage exceeds the total limit of containers 1Mi. '
metadata: {creationTimestamp: '2026-06-01T11:59:11Z', name: web-65c989c88d-rmsbm.18f777571e0f640a, namespace: ephemeral-eviction-churn, uid: e1d778a6-96f0-4e18-8f67-d84453c2856c}
reason: Evicted
reportingComponent: kubelet
reportingInstance: node-1
source: {component: kubelet, host: node-1}
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: '2026-06-01T11:59:27Z'
involvedObject: {apiVersion: v1, kind: Pod, name: web-65c989c88d-srhz8, namespace: ephemeral-eviction-churn, resourceVersion: '1234', uid: a7575679-3861-4184-9ebf-6178e7ac77ec}
kind: Event
lastTimestamp: '2026-06-01T11:59:27Z'
message: 'Pod ephemeral local storage usage exceeds the total limit of containers 1Mi. '
metadata: {creationTimestamp: '2026-06-01T11:59:27Z', name: web-65c989c88d-srhz8.18f7775abe7e38e1, namespace: ephemeral-eviction-churn, uid: 394a9cef-798a-4156-967f-eb53dbaf6483}
reason: Evicted
reportingComponent: kubelet
reportingInstance: node-1
source: {component: kubelet, host: node-1}
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: '2026-06-01T11:59:55Z'
involvedObject: {apiVersion: v1, kind: Pod, name: web-65c989c88d-z8csg, namespace: ephemeral-eviction-churn, resourceVersion: '1613', uid: a9551735-79f2-4e67-a384-2f69c113c104}
kind: Event
lastTimestamp: '2026-06-01T11:59:55Z'
message: 'Pod ephemeral local storage usage exceeds the total limit of containers 1Mi. '
metadata: {creationTimestamp: '2026-06-01T11:59:55Z', name: web-65c989c88d-z8csg.18f777612d27f536, namespace: ephemeral-eviction-churn, uid: f1de81d4-5dfb-4235-8a3d-27f095f77422}
reason: Evicted
reportingComponent: kubelet
reportingInstance: node-1
source: {component: kubelet, host: node-1}
type: Warning
---
apiVersion: v1
kind: Node
metadata:
  annotations: {alpha.kubernetes.io/provided-node-ip: 10.0.0.15, volumes.kubernetes.io/controller-managed-attach-detach: 'true'}
  creationTimestamp: '2026-06-01T11:51:21Z'
  labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: node-1, kubernetes.io/os: linux}
  name: node-1
  uid: 4008f59d-703b-4b7e-9921-de13d9b731ec
spec: {}
status:
  allocatable: {cpu: '1', ephemeral-storage: '7575666266', hugepages-2Mi: '0', memory: 2953964Ki, pods: '110'}
  conditions:
  - {lastHeartbeatTime: '2026-06-01T11:56:39Z', lastTransitionTime: '2026-06-01T11:51:30Z', message: kubelet is posting ready status, reason: KubeletReady, status: 'True', type: Ready}
---
apiVersion: node.k8s.io/v1
handler: runsc
kind: RuntimeClass
metadata:
  annotations: {}
  creationTimestamp: '2026-06-01T11:52:28Z'
  name: gvisor
  uid: 63ce5328-6942-48da-a8be-50d2af9c93eb
