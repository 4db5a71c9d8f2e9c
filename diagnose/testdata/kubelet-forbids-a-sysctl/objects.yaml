# want: stuck kubelet-rejected, waiting unknown
# input: saved
# Written by kubelet 1.34.3 on containerd 1.6.20.
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-06-01T12:00:00Z'
  generateName: web-5f7b4859ff-
  generation: 1
  labels: {app: web, pod-template-hash: 5f7b4859ff}
  name: web-5f7b4859ff-4ksq7
  namespace: sysctl-churn
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-5f7b4859ff, uid: df7b4705-6000-46bc-8fd0-c462a5ac4d23}
  uid: 8a5d334d-7bfe-4dd4-bb26-698139acd965
spec:
  containers:
  - image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-5m49l, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-1
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext:
    sysctls:
    - {name: net.core.somaxconn, value: '1024'}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 2
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: kube-api-access-5m49l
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
status: {message: 'Pod was rejected: forbidden sysctl: "net.core.somaxconn" not allowlisted', observedGeneration: 1, phase: Failed, qosClass: BestEffort, reason: SysctlForbidden, startTime: '2026-06-01T12:00:00Z'}
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-06-01T12:00:00Z'
  generateName: web-5f7b4859ff-
  generation: 1
  labels: {app: web, pod-template-hash: 5f7b4859ff}
  name: web-5f7b4859ff-8wrvh
  namespace: sysctl-churn
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-5f7b4859ff, uid: df7b4705-6000-46bc-8fd0-c462a5ac4d23}
  uid: 7e7b6e2b-73d2-4e6a-b751-1ad96d016049
spec:
  containers:
  - image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-g6lfp, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-1
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext:
    sysctls:
    - {name: net.core.somaxconn, value: '1024'}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 2
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: kube-api-access-g6lfp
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
status: {message: 'Pod was rejected: forbidden sysctl: "net.core.somaxconn" not allowlisted', observedGeneration: 1, phase: Failed, qosClass: BestEffort, reason: SysctlForbidden, startTime: '2026-06-01T12:00:00Z'}
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-06-01T12:00:00Z'
  generateName: web-5f7b4859ff-
  generation: 1
  labels: {app: web, pod-template-hash: 5f7b4859ff}
  name: web-5f7b4859ff-f2bxv
  namespace: sysctl-churn
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-5f7b4859ff, uid: df7b4705-6000-46bc-8fd0-c462a5ac4d23}
  uid: c5868ed4-b0e4-4020-8508-68466038b8dc
spec:
  containers:
  - image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-bz4dm, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-1
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext:
    sysctls:
    - {name: net.core.somaxconn, value: '1024'}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 2
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: kube-api-access-bz4dm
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
  - {lastProbeTime: null, lastTransitionTime: '2026-06-01T12:00:00Z', status: 'True', type: PodScheduled}
  phase: Pending
  qosClass: BestEffort
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-06-01T11:59:59Z'
  generateName: web-5f7b4859ff-
  generation: 1
  labels: {app: web, pod-template-hash: 5f7b4859ff}
  name: web-5f7b4859ff-jzjjb
  namespace: sysctl-churn
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-5f7b4859ff, uid: df7b4705-6000-46bc-8fd0-c462a5ac4d23}
  uid: a673dcb8-da96-4978-b834-e68b4cb1cb5c
spec:
  containers:
  - image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-9zkfw, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-1
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext:
    sysctls:
    - {name: net.core.somaxconn, value: '1024'}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 2
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: kube-api-access-9zkfw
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
status: {message: 'Pod was rejected: forbidden sysctl: "net.core.somaxconn" not allowlisted', observedGeneration: 1, phase: Failed, qosClass: BestEffort, reason: SysctlForbidden, startTime: '2026-06-01T12:00:00Z'}
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-06-01T11:59:59Z'
  generateName: web-5f7b4859ff-
  generation: 1
  labels: {app: web, pod-template-hash: 5f7b4859ff}
  name: web-5f7b4859ff-xw9q6
  namespace: sysctl-churn
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: ReplicaSet, name: web-5f7b4859ff, uid: df7b4705-6000-46bc-8fd0-c462a5ac4d23}
  uid: 7fcc64f0-cc62-41c1-b0f1-be971f26a13f
spec:
  containers:
  - image: registry.example.com/busybox:1
    imagePullPolicy: IfNotPresent
    name: web
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - {mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access-jzcbs, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: node-1
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext:
    sysctls:
    - {name: net.core.somaxconn, value: '1024'}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 2
  tolerations:
  - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
  - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
  volumes:
  - name: kube-api-access-jzcbs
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
status: {message: 'Pod was rejected: forbidden sysctl: "net.core.somaxconn" not allowlisted', observedGeneration: 1, phase: Failed, qosClass: BestEffort, reason: SysctlForbidden, startTime: '2026-06-01T12:00:00Z'}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-06-01T11:59:45Z'
  generation: 1
  name: web
  namespace: sysctl-churn
  uid: 7fab19c8-cb2c-4b8a-b2e0-8972f17dc54f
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
      - image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        sysctls:
        - {name: net.core.somaxconn, value: '1024'}
      terminationGracePeriodSeconds: 2
status:
  conditions:
  - {lastTransitionTime: '2026-06-01T11:59:45Z', lastUpdateTime: '2026-06-01T11:59:45Z', message: Deployment does not have minimum availability., reason: MinimumReplicasUnavailable, status: 'False', type: Available}
  - {lastTransitionTime: '2026-06-01T11:59:45Z', lastUpdateTime: '2026-06-01T12:00:01Z', message: ReplicaSet "web-5f7b4859ff" is progressing., reason: ReplicaSetUpdated, status: 'True', type: Progressing}
  observedGeneration: 1
  replicas: 1
  unavailableReplicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations: {deployment.kubernetes.io/desired-replicas: '1', deployment.kubernetes.io/max-replicas: '2', deployment.kubernetes.io/revision: '1'}
  creationTimestamp: '2026-06-01T11:59:45Z'
  generation: 1
  labels: {app: web, pod-template-hash: 5f7b4859ff}
  name: web-5f7b4859ff
  namespace: sysctl-churn
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: web, uid: 7fab19c8-cb2c-4b8a-b2e0-8972f17dc54f}
  uid: df7b4705-6000-46bc-8fd0-c462a5ac4d23
spec:
  replicas: 1
  selector:
    matchLabels: {app: web, pod-template-hash: 5f7b4859ff}
  template:
    metadata:
      labels: {app: web, pod-template-hash: 5f7b4859ff}
    spec:
      containers:
      - image: registry.example.com/busybox:1
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        sysctls:
        - {name: net.core.somaxconn, value: '1024'}
      terminationGracePeriodSeconds: 2
status: {fullyLabeledReplicas: 1, observedGeneration: 1, replicas: 1}
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: '2026-06-01T12:00:00Z'
involvedObject: {apiVersion: v1, kind: Pod, name: web-5f7b4859ff-4ksq7, namespace: sysctl-churn, resourceVersion: '1818', uid: 8a5d334d-7bfe-4dd4-bb26-698139acd965}
kind: Event
lastTimestamp: '2026-06-01T12:00:00Z'
message: 'forbidden sysctl: "net.core.somaxconn" not allowlisted'
metadata: {creationTimestamp: '2026-06-01T12:00:00Z', name: web-5f7b4859ff-4ksq7.18f7775d78337fd0, namespace: sysctl-churn, uid: 0f9ff19d-e5b1-4f9d-b06c-2abba5c7080a}
reason: SysctlForbidden
reportingComponent: kubelet
reportingInstance: node-1
source: {component: kubelet, host: node-1}
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: '2026-06-01T12:00:00Z'
involvedObject: {apiVersion: v1, kind: Pod, name: web-5f7b4859ff-8wrvh, namespace: sysctl-churn, resourceVersion: '1831', uid: 7e7b6e2b-73d2-4e6a-b751-1ad96d016049}
kind: Event
lastTimestamp: '2026-06-01T12:00:00Z'
message: 'forbidden sysctl: "net.core.somaxconn" not allowlisted'
metadata: {creationTimestamp: '2026-06-01T12:00:00Z', name: web-5f7b4859ff-8wrvh.18f7775d8ff23028, namespace: sysctl-churn, uid: b7e6fab1-a1f6-45c7-9154-103be17dcd1e}
reason: SysctlForbidden
reportingComponent: kubelet
reportingInstance: node-1
source: {component: kubelet, host: node-1}
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: '2026-06-01T12:00:01Z'
involvedObject: {apiVersion: v1, kind: Pod, name: web-5f7b4859ff-f2bxv, namespace: sysctl-churn, resourceVersion: '1841', uid: c5868ed4-b0e4-4020-8508-68466038b8dc}
kind: Event
lastTimestamp: '2026-06-01T12:00:01Z'
message: 'forbidden sysctl: "net.core.somaxconn" not allowlisted'
metadata: {creationTimestamp: '2026-06-01T12:00:01Z', name: web-5f7b4859ff-f2bxv.18f7775da95d6f9d, namespace: sysctl-churn, uid: 4ef992cd-3f58-4969-ac12-c9bbf2d1ddd4}
reason: SysctlForbidden
reportingComponent: kubelet
reportingInstance: node-1
source: {component: kubelet, host: node-1}
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: '2026-06-01T12:00:00Z'
involvedObject: {apiVersion: v1, kind: Pod, name: web-5f7b4859ff-jzjjb, namespace: sysctl-churn, resourceVersion: '1799', uid: a673dcb8-da96-4978-b834-e68b4cb1cb5c}
kind: Event
lastTimestamp: '2026-06-01T12:00:00Z'
message: 'forbidden sysctl: "net.core.somaxconn" not allowlisted'
metadata: {creationTimestamp: '2026-06-01T11:59:59Z', name: web-5f7b4859ff-jzjjb.18f7775d5d2188dc, namespace: sysctl-churn, uid: c8bfb970-bb4d-47f4-8344-e4aa3faefd3b}
reason: SysctlForbidden
reportingComponent: kubelet
reportingInstance: node-1
source: {component: kubelet, host: node-1}
type: Warning
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: '2026-06-01T12:00:00Z'
involvedObject: {apiVersion: v1, kind: Pod, name: web-5f7b4859ff-xw9q6, namespace: sysctl-churn, resourceVersion: '1808', uid: 7fcc64f0-cc62-41c1-b0f1-be971f26a13f}
kind: Event
lastTimestamp: '2026-06-01T12:00:00Z'
message: 'forbidden sysctl: "net.core.somaxconn" not allowlisted'
metadata: {creationTimestamp: '2026-06-01T12:00:00Z', name: web-5f7b4859ff-xw9q6.18f7775d6a621485, namespace: sysctl-churn, uid: b438e82c-3637-4f1d-a37f-5f7ead7c24d8}
reason: SysctlForbidden
reportingComponent: kubelet
reportingInstance: node-1
source: {component: kubelet, host: node-1}
type: Warning
---
apiVersion: v1
kind: Node
metadata:
  annotations: {alpha.kubernetes.io/provided-node-ip: 10.0.0.15, volumes.kubernetes.io/controller-managed-attach-detach: 'true'}
  creationTimestamp: '2026-06-01T11:51:42Z'
  labels: {beta.kubernetes.io/arch: amd64, beta.kubernetes.io/os: linux, kubernetes.io/arch: amd64, kubernetes.io/hostname: node-1, kubernetes.io/os: linux}
  name: node-1
  uid: 4008f59d-703b-4b7e-9921-de13d9b731ec
spec: {}
status:
  allocatable: {cpu: '1', ephemeral-storage: '7575666266', hugepages-2Mi: '0', memory: 2953964Ki, pods: '110'}
  conditions:
  - {lastHeartbeatTime: '2026-06-01T11:57:00Z', lastTransitionTime: '2026-06-01T11:51:51Z', message: kubelet is posting ready status, reason: KubeletReady, status: 'True', type: Ready}
---
apiVersion: node.k8s.io/v1
handler: runsc
kind: RuntimeClass
metadata:
  annotations: {}
  creationTimestamp: '2026-06-01T11:52:49Z'
  name: gvisor
  uid: 63ce5328-6942-48da-a8be-50d2af9c93eb
