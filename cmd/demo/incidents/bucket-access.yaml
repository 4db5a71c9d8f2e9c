# GKE Volume Populator's pod has failed, since the service account may not read the bucket. The model server waits for the PVC.
apiVersion: v1
kind: Node
metadata:
  name: transfer-c
  creationTimestamp: {{ago "72h"}}
  labels: {cloud.google.com/gke-nodepool: transfer, iam.gke.io/gke-metadata-server-enabled: 'true', topology.kubernetes.io/zone: us-central1-c}
status:
  allocatable: {cpu: '44', memory: 176Gi, pods: '110'}
  conditions: [{type: Ready, status: 'True'}]
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: hyperdisk-ml}
provisioner: pd.csi.storage.gke.io
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: model-reader, namespace: serving}
---
apiVersion: datalayer.gke.io/v1
kind: GCPDataSource
metadata: {name: gemma, namespace: serving}
spec:
  cloudStorage: {serviceAccountName: model-reader, uri: 'gs://team-models/gemma-27b/'}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: gemma-weights
  namespace: serving
  uid: 4f8a2c6e-91d3-4b57-a0e8-3c7d5b1f9a24
  creationTimestamp: {{ago "22m"}}
spec:
  storageClassName: hyperdisk-ml
  accessModes: [ReadOnlyMany]
  resources: {requests: {storage: 100Gi}}
  dataSourceRef: {apiGroup: datalayer.gke.io, kind: GCPDataSource, name: gemma}
status: {phase: Pending}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: prime-4f8a2c6e-91d3-4b57-a0e8-3c7d5b1f9a24, namespace: gke-managed-volumepopulator}
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: prime-4f8a2c6e-91d3-4b57-a0e8-3c7d5b1f9a24-us-central1-c
  namespace: serving
  annotations: {volume-populator.datalayer.gke.io/pd-transfer-requestid: populator-job-d2b7e915}
status: {phase: Bound}
---
apiVersion: v1
kind: Pod
metadata:
  name: populator-job-d2b7e915-k4x9t
  namespace: serving
  creationTimestamp: {{ago "20m"}}
spec:
  nodeName: transfer-c
  serviceAccountName: model-reader
  containers: [{name: transfer, image: transfer}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: prime-4f8a2c6e-91d3-4b57-a0e8-3c7d5b1f9a24-us-central1-c}}]
status:
  phase: Failed
  containerStatuses:
  - name: transfer
    state:
      terminated:
        exitCode: 1
        reason: Error
        message: 'ERROR: (gcloud.storage.cp) Caller does not have storage.objects.list access to the Google Cloud Storage bucket.'
---
apiVersion: v1
kind: Pod
metadata:
  name: model-server
  namespace: serving
  creationTimestamp: {{ago "22m"}}
spec:
  containers: [{name: server, image: server}]
  volumes: [{name: weights, persistentVolumeClaim: {claimName: gemma-weights}}]
status: {phase: Pending}
---
apiVersion: v1
kind: Namespace
metadata: {name: serving}
---
apiVersion: v1
kind: Namespace
metadata: {name: gke-managed-volumepopulator}
