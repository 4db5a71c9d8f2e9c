# want: stuck webhook-down, stuck image-pull
apiVersion: v1
kind: Node
metadata: {name: node-1, creationTimestamp: "2026-05-01T12:00:00Z"}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Namespace
metadata: {name: shop, creationTimestamp: "2026-05-01T12:00:00Z", labels: {}}
---
apiVersion: v1
kind: Namespace
metadata: {name: policy, creationTimestamp: "2026-05-01T12:00:00Z", labels: {}}
---
apiVersion: v1
kind: Namespace
metadata: {name: ml, creationTimestamp: "2026-05-01T12:00:00Z", labels: {}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: policy, creationTimestamp: "2026-05-01T12:00:00Z"}
webhooks:
  - name: validating.example.com
    clientConfig: {service: {namespace: policy, name: hook}}
    namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [policy]}]}
    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: defaults, creationTimestamp: "2026-05-01T12:00:00Z"}
webhooks:
  - name: mutating.example.com
    clientConfig: {service: {namespace: policy, name: hook}}
    namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [policy]}]}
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
endpoints: [{addresses: [10.0.0.1], conditions: {ready: false}, targetRef: {kind: Pod, name: hook-0}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: hook, namespace: policy, creationTimestamp: "2026-05-01T12:00:00Z"}
spec:
  replicas: 1
  template: {metadata: {labels: {app: hook}}, spec: {containers: [{name: app, image: "example.com/hook:2", ports: [{name: https, containerPort: 9443}]}]}}
status: {replicas: 1, readyReplicas: 0, updatedReplicas: 1}
---
apiVersion: v1
kind: Pod
metadata:
  name: hook-0
  namespace: policy
  creationTimestamp: "2026-06-01T11:20:00Z"
  labels: {app: hook}
  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: hook, controller: true}]
spec: {nodeName: node-1, containers: [{name: app, image: "example.com/hook:2"}]}
status:
  phase: Pending
  conditions: [{type: PodScheduled, status: "True", lastTransitionTime: "2026-06-01T11:20:00Z"}]
  containerStatuses: [{name: app, image: "example.com/hook:2", state: {waiting: {reason: ErrImagePull, message: "example.com/hook:2: not found"}}}]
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
message: 'Internal error occurred: failed calling webhook "validating.example.com": failed to call webhook: Post "https://hook.policy.svc:443/?timeout=10s": no endpoints available for service "hook"'
firstTimestamp: "2026-06-01T11:25:00Z"
lastTimestamp: "2026-06-01T11:58:00Z"
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: cache, namespace: ml, creationTimestamp: "2026-06-01T11:25:00Z"}
spec:
  replicas: 1
  template: {spec: {containers: [{name: app, image: "example.com/app:1"}]}}
status: {replicas: 0}
---
apiVersion: v1
kind: Event
metadata: {namespace: ml, name: cache-1}
involvedObject: {kind: StatefulSet, namespace: ml, name: cache}
type: Warning
reason: FailedCreate
message: 'Internal error occurred: failed calling webhook "mutating.example.com": failed to call webhook: Post "https://hook.policy.svc:443/?timeout=10s": no endpoints available for service "hook"'
firstTimestamp: "2026-06-01T11:25:00Z"
lastTimestamp: "2026-06-01T11:58:00Z"
