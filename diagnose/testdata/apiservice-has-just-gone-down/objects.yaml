# want: waiting apiservice-down
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1beta1.metrics.k8s.io, creationTimestamp: "2026-05-01T12:00:00Z"}
spec: {group: metrics.k8s.io, version: v1beta1, service: {namespace: policy, name: hook}}
status: {conditions: [{type: Available, status: "False", reason: FailedDiscoveryCheck, message: 'connect: connection refused', lastTransitionTime: "2026-06-01T11:59:00Z"}]}
---
apiVersion: v1
kind: Service
metadata: {name: hook, namespace: policy, creationTimestamp: "2026-05-01T12:00:00Z"}
spec: {selector: {app: hook}, ports: [{port: 443, targetPort: https}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  name: hook-a
  namespace: policy
  creationTimestamp: "2026-05-01T12:00:00Z"
  labels: {kubernetes.io/service-name: hook}
  annotations: {endpoints.kubernetes.io/last-change-trigger-time: "2026-06-01T11:20:00Z"}
addressType: IPv4
ports: [{port: 9443}]
endpoints: [{addresses: [10.0.0.1], conditions: {ready: true}, targetRef: {kind: Pod, name: hook-0}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: hook, namespace: policy, creationTimestamp: "2026-05-01T12:00:00Z"}
spec:
  replicas: 1
  template: {metadata: {labels: {app: hook}}, spec: {containers: [{name: app, image: "example.com/hook:2", ports: [{name: https, containerPort: 9443}]}]}}
status: {replicas: 1, readyReplicas: 1, updatedReplicas: 1}
