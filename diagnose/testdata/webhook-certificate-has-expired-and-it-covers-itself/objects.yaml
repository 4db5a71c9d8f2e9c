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
    namespaceSelector: {}
    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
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
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop, creationTimestamp: "2026-06-01T11:25:00Z"}
spec:
  replicas: 1
  template: {spec: {containers: [{name: app, image: "example.com/app:1"}]}}
status: {replicas: 0}
---
apiVersion: v1
kind: Event
metadata: {namespace: shop, name: db-1}
involvedObject: {kind: StatefulSet, namespace: shop, name: db}
type: Warning
reason: FailedCreate
message: 'Internal error occurred: failed calling webhook "validating.example.com": failed to call webhook: Post "https://hook.policy.svc:443/?timeout=10s": tls: failed to verify certificate: x509: certificate has expired or is not yet valid'
firstTimestamp: "2026-06-01T11:25:00Z"
lastTimestamp: "2026-06-01T11:58:00Z"
