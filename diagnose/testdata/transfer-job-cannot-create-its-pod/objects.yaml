# want: stuck admission-denied
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: hyperdisk-ml, creationTimestamp: "2026-05-30T09:00:00Z"}
provisioner: pd.csi.storage.gke.io
---
apiVersion: datalayer.gke.io/v1
kind: GCPDataSource
metadata: {name: corpus-source, namespace: ml, creationTimestamp: "2026-06-01T11:00:00Z"}
spec:
  cloudStorage: {serviceAccountName: reader, uri: "gs://corpora/wiki/"}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: corpus, namespace: ml, uid: 7c1e0a52-3b9d-4f60-8a41-5d2c9e6b7f10, creationTimestamp: "2026-06-01T11:00:00Z"}
spec:
  storageClassName: hyperdisk-ml
  accessModes: [ReadOnlyMany]
  resources: {requests: {storage: 80Gi}}
  dataSourceRef: {apiGroup: datalayer.gke.io, kind: GCPDataSource, name: corpus-source}
status: {phase: Pending}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: prime-7c1e0a52-3b9d-4f60-8a41-5d2c9e6b7f10, namespace: gke-managed-volumepopulator, creationTimestamp: "2026-06-01T11:00:00Z"}
spec: {storageClassName: hyperdisk-ml, resources: {requests: {storage: 80Gi}}}
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: prime-7c1e0a52-3b9d-4f60-8a41-5d2c9e6b7f10-us-central1-c
  namespace: ml
  creationTimestamp: "2026-06-01T11:01:00Z"
  annotations: {volume-populator.datalayer.gke.io/pd-transfer-requestid: populator-job-c, pv.kubernetes.io/bind-completed: "yes"}
spec: {volumeName: disk-c}
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk-c, creationTimestamp: "2026-06-01T11:01:00Z"}
spec:
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [us-central1-c]}]}]}}
---
apiVersion: v1
kind: Node
metadata:
  name: transfer-1
  creationTimestamp: "2026-05-30T09:00:00Z"
  labels: {topology.kubernetes.io/zone: us-central1-c, cloud.google.com/gke-nodepool: transfer, iam.gke.io/gke-metadata-server-enabled: 'true'}
status:
  allocatable: {cpu: "44", memory: 176Gi, pods: "110"}
  conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-06-01T11:30:00Z"}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: populator-job-c, namespace: ml, creationTimestamp: "2026-06-01T11:01:00Z"}
spec:
  template:
    spec:
      serviceAccountName: reader
      containers: [{name: copy, image: copy}]
      volumes: [{name: data, persistentVolumeClaim: {claimName: prime-7c1e0a52-3b9d-4f60-8a41-5d2c9e6b7f10-us-central1-c}}]
status: {}
---
apiVersion: v1
kind: Event
metadata: {name: failedcreate, namespace: ml}
involvedObject: {kind: Job, namespace: ml, name: populator-job-c}
type: Warning
reason: FailedCreate
firstTimestamp: "2026-06-01T11:05:00Z"
lastTimestamp: "2026-06-01T11:58:00Z"
message: >-
  Error creating: pods "populator-job-c-" is forbidden: error looking up service account ml/reader: serviceaccount "reader" not found
