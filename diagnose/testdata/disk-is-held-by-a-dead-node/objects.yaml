# want: stuck node-not-ready, stuck volume-in-use
apiVersion: v1
kind: Node
metadata:
  name: node-a
  creationTimestamp: "2026-05-31T21:00:00Z"
  labels: {kubernetes.io/hostname: node-a, topology.kubernetes.io/zone: zone-a}
status:
  allocatable: {cpu: 4, memory: "8Gi", pods: 110}
  conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-06-01T11:00:00Z"}]
---
apiVersion: v1
kind: Pod
metadata:
  name: web-5d-aaa
  namespace: shop
  creationTimestamp: "2026-06-01T11:15:00Z"
  labels: {app: web, pod-template-hash: h5d}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-h5d, uid: u1, controller: true}]
spec:
  containers: [{name: app, image: "example.com/app:1"}]
  nodeName: node-a
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: ContainerCreating}}}]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: shop, creationTimestamp: "2026-06-01T11:15:00Z"}
spec:
  storageClassName: fast
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: "10Gi"}}
  volumeName: pv-1
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1, creationTimestamp: "2026-06-01T11:15:00Z"}
spec:
  storageClassName: fast
  capacity: {storage: "10Gi"}
  accessModes: [ReadWriteOnce]
  claimRef: {namespace: shop, name: data}
  csi: {driver: pd.csi.storage.gke.io, volumeHandle: pv-1}
status: {phase: Bound}
---
apiVersion: v1
kind: Node
metadata:
  name: node-b
  creationTimestamp: "2026-05-31T21:00:00Z"
  labels: {kubernetes.io/hostname: node-b, topology.kubernetes.io/zone: zone-b}
status:
  allocatable: {cpu: 4, memory: "8Gi", pods: 110}
  conditions: [{type: Ready, status: Unknown, lastTransitionTime: "2026-06-01T11:00:00Z"}]
---
apiVersion: v1
kind: Pod
metadata:
  name: web-5d-old
  namespace: shop
  creationTimestamp: "2026-06-01T11:15:00Z"
  labels: {app: web, pod-template-hash: h5d}
  deletionTimestamp: "2026-06-01T11:15:00Z"
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-h5d, uid: u1, controller: true}]
spec:
  containers: [{name: app, image: "example.com/app:1"}]
  nodeName: node-b
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: attachment-b, creationTimestamp: "2026-06-01T11:15:00Z"}
spec: {attacher: pd.csi.storage.gke.io, nodeName: node-b, source: {persistentVolumeName: pv-1}}
status: {attached: true}
