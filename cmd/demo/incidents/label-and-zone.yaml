# The transfer pod lacks a labelled node, and only transfer-c would fit it. The database's volume is in a zone with no nodes.
apiVersion: v1
kind: Node
metadata:
  name: general-a
  creationTimestamp: {{ago "72h"}}
  labels: {kubernetes.io/hostname: general-a, topology.kubernetes.io/zone: us-central1-a}
status:
  allocatable: {cpu: '8', memory: 32Gi, pods: '110'}
  conditions: [{type: Ready, status: 'True'}]
---
apiVersion: v1
kind: Node
metadata:
  name: general-b
  creationTimestamp: {{ago "72h"}}
  labels: {kubernetes.io/hostname: general-b, topology.kubernetes.io/zone: us-central1-b}
status:
  allocatable: {cpu: '44', memory: 176Gi, pods: '110'}
  conditions: [{type: Ready, status: 'True'}]
---
apiVersion: v1
kind: Node
metadata:
  name: general-c
  creationTimestamp: {{ago "72h"}}
  labels: {kubernetes.io/hostname: general-c, topology.kubernetes.io/zone: us-central1-c}
status:
  allocatable: {cpu: '8', memory: 32Gi, pods: '110'}
  conditions: [{type: Ready, status: 'True'}]
---
apiVersion: v1
kind: Node
metadata:
  name: indexer-c
  creationTimestamp: {{ago "72h"}}
  labels: {kubernetes.io/hostname: indexer-c, topology.kubernetes.io/zone: us-central1-c}
status:
  allocatable: {cpu: '44', memory: 176Gi, pods: '110'}
  conditions: [{type: Ready, status: 'True'}]
---
apiVersion: v1
kind: Node
metadata:
  name: training-c
  creationTimestamp: {{ago "72h"}}
  labels: {kubernetes.io/hostname: training-c, topology.kubernetes.io/zone: us-central1-c}
spec:
  taints: [{key: dedicated, value: training, effect: NoSchedule}]
status:
  allocatable: {cpu: '88', memory: 352Gi, pods: '110'}
  conditions: [{type: Ready, status: 'True'}]
---
apiVersion: v1
kind: Node
metadata:
  name: transfer-c
  creationTimestamp: {{ago "72h"}}
  labels: {kubernetes.io/hostname: transfer-c, topology.kubernetes.io/zone: us-central1-c}
status:
  allocatable: {cpu: '44', memory: 176Gi, pods: '110'}
  conditions: [{type: Ready, status: 'True'}]
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: weights-disk}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 200Gi}
  claimRef: {namespace: ml, name: llama-weights}
  csi: {driver: pd.csi.storage.gke.io, volumeHandle: weights-disk}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [us-central1-c]}]
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: llama-weights
  namespace: ml
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 200Gi}}
  volumeName: weights-disk
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: orders-disk}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 200Gi}
  claimRef: {namespace: shop, name: orders-data}
  csi: {driver: pd.csi.storage.gke.io, volumeHandle: orders-disk}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [us-central1-f]}]
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: orders-data
  namespace: shop
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 200Gi}}
  volumeName: orders-disk
status: {phase: Bound}
---
apiVersion: v1
kind: Pod
metadata:
  name: indexer
  namespace: search
  creationTimestamp: {{ago "5h"}}
spec:
  nodeName: indexer-c
  containers:
  - {name: main, image: example.com/indexer:1, resources: {requests: {cpu: '30'}}}
status:
  phase: Running
  conditions: [{type: Ready, status: 'True'}]
---
apiVersion: v1
kind: Pod
metadata:
  name: llama-weights-transfer
  namespace: ml
  creationTimestamp: {{ago "14m"}}
spec:
  nodeSelector: {cloud.google.com/compute-class: gcs-to-hdml-compute-class}
  containers:
  - {name: main, image: example.com/llama-weights-transfer:1, resources: {requests: {cpu: '24'}}}
  volumes: [{name: data, persistentVolumeClaim: {claimName: llama-weights}}]
status:
  phase: Pending
  conditions:
  - type: PodScheduled
    status: 'False'
    message: "0/6 nodes are available: 1 node(s) had untolerated taint(s), 5 node(s) didn't match Pod's node affinity/selector."
---
apiVersion: v1
kind: Pod
metadata:
  name: orders-db
  namespace: shop
  creationTimestamp: {{ago "9m"}}
spec:
  containers:
  - {name: main, image: example.com/orders-db:1, resources: {requests: {cpu: '1'}}}
  volumes: [{name: data, persistentVolumeClaim: {claimName: orders-data}}]
status:
  phase: Pending
  conditions:
  - type: PodScheduled
    status: 'False'
    message: "0/6 nodes are available: 1 node(s) had untolerated taint(s), 5 node(s) didn't match PersistentVolume's node affinity."
---
apiVersion: v1
kind: Namespace
metadata: {name: ml}
---
apiVersion: v1
kind: Namespace
metadata: {name: search}
---
apiVersion: v1
kind: Namespace
metadata: {name: shop}
