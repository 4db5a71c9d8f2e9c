# want: stuck admission-denied
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-h5d
  namespace: shop
  creationTimestamp: "2026-06-01T11:15:00Z"
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: u1, controller: true}]
spec:
  replicas: 2
  template: {spec: {containers: [{name: app, image: "example.com/app:1", resources: {requests: {cpu: 1}}}], serviceAccountName: web}}
status:
  replicas: 0
  conditions: [{type: ReplicaFailure, status: "True", reason: FailedCreate, message: "serviceaccount \"web\" not found", lastTransitionTime: "2026-06-01T11:40:00Z"}]
