# want: stuck resize-stuck
# Recorded by TestServicesAutoscalersAndResizes/a_resize_that_no_driver_takes_up.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  labels:
    kubernetes.io/metadata.name: grow
  name: grow
  uid: 82881a1d-a51a-4cc8-87da-bb51e88a908d
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
count: 1
eventTime: null
firstTimestamp: "2026-06-01T11:39:59Z"
involvedObject:
  apiVersion: v1
  kind: PersistentVolumeClaim
  name: data
  namespace: grow
  resourceVersion: "280"
  uid: 4ad124b2-abe1-4c87-8f19-b210e195f666
kind: Event
lastTimestamp: "2026-06-01T11:39:59Z"
message: waiting for an external controller to expand this PVC
metadata:
  creationTimestamp: "2026-06-01T11:39:59Z"
  name: data.18f7786ed764db32
  namespace: grow
  uid: d99b9b0d-6d6a-4391-a4a0-27f3a7d03b54
reason: ExternalExpanding
reportingComponent: volume_expand
reportingInstance: ""
source:
  component: volume_expand
type: Normal
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    pv.kubernetes.io/bind-completed: "yes"
    pv.kubernetes.io/bound-by-controller: "yes"
  creationTimestamp: "2026-06-01T11:39:57Z"
  finalizers:
  - kubernetes.io/pvc-protection
  name: data
  namespace: grow
  uid: 4ad124b2-abe1-4c87-8f19-b210e195f666
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 20Gi
  storageClassName: grow
  volumeMode: Filesystem
  volumeName: grow-1
status:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 10Gi
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  annotations:
    pv.kubernetes.io/bound-by-controller: "yes"
  creationTimestamp: "2026-06-01T11:39:57Z"
  finalizers:
  - kubernetes.io/pv-protection
  name: grow-1
  uid: fbbd7088-3de2-4d9b-9bd3-d3d2bbed7d60
spec:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 10Gi
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    name: data
    namespace: grow
    resourceVersion: "254"
    uid: 4ad124b2-abe1-4c87-8f19-b210e195f666
  csi:
    driver: disk.example.com
    volumeHandle: disk-1
  persistentVolumeReclaimPolicy: Retain
  storageClassName: grow
  volumeMode: Filesystem
status:
  lastPhaseTransitionTime: "2026-06-01T11:39:57Z"
  phase: Bound
---
allowVolumeExpansion: true
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  name: grow
  uid: 65e1e03f-addc-423b-ac00-e9f467b7ea37
provisioner: disk.example.com
reclaimPolicy: Delete
volumeBindingMode: Immediate
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-06-01T11:39:57Z"
  name: default
  namespace: grow
  uid: c4e023d7-8923-4feb-8403-b0e06d31f8d7
