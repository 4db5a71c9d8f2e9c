# want: stuck webhook-down
apiVersion: v1
kind: Namespace
metadata: {name: shop, creationTimestamp: "2026-05-01T12:00:00Z", labels: {}}
---
apiVersion: v1
kind: Namespace
metadata: {name: policy, creationTimestamp: "2026-05-01T12:00:00Z", labels: {}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: policy, creationTimestamp: "2026-05-01T12:00:00Z"}
webhooks:
  - name: validating.example.com
    clientConfig: {service: {namespace: policy, name: hook}}
    namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [policy]}]}
    rules: [{apiGroups: [networking.k8s.io], apiVersions: [v1], operations: [CREATE], resources: [ingresses]}]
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
endpoints: []
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: hook, namespace: policy, creationTimestamp: "2026-05-01T12:00:00Z"}
spec:
  replicas: 0
  template: {metadata: {labels: {app: hook}}, spec: {containers: [{name: app, image: "example.com/hook:2", ports: [{name: https, containerPort: 9443}]}]}}
status: {replicas: 0, readyReplicas: 0, updatedReplicas: 0}
