# Nothing is stuck, but the quota has room for only one more node like this.
apiVersion: v1
kind: Node
metadata:
  name: batch-1
  creationTimestamp: {{ago "72h"}}
  labels: {kubernetes.io/hostname: batch-1, cloud.google.com/gke-nodepool: batch}
status:
  capacity: {cpu: '44', memory: 176Gi, pods: '110'}
  allocatable: {cpu: 43820m, memory: 162Gi, pods: '110'}
  conditions: [{type: Ready, status: 'True'}]
