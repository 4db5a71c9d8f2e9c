# want: nothing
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
metadata: {name: open, creationTimestamp: "2026-05-01T12:00:00Z"}
webhooks:
  - name: validating.example.com
    clientConfig: {service: {namespace: policy, name: hook}}
    namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [policy]}]}
    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
    failurePolicy: Ignore
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: opt-in, creationTimestamp: "2026-05-01T12:00:00Z"}
webhooks:
  - name: validating.example.com
    clientConfig: {service: {namespace: policy, name: hook}}
    namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [policy]}]}
    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
    objectSelector: {matchLabels: {inject: "true"}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: no-namespace, creationTimestamp: "2026-05-01T12:00:00Z"}
webhooks:
  - name: validating.example.com
    clientConfig: {service: {namespace: policy, name: hook}}
    namespaceSelector: {matchLabels: {mesh: old}}
    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: removed-kind, creationTimestamp: "2026-05-01T12:00:00Z"}
webhooks:
  - name: validating.example.com
    clientConfig: {service: {namespace: policy, name: hook}}
    namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [policy]}]}
    rules: [{apiGroups: [gone.example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets]}]
