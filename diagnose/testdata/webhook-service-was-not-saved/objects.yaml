# want: nothing
# input: saved
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: policy, creationTimestamp: "2026-05-01T12:00:00Z"}
webhooks:
  - name: validating.example.com
    clientConfig: {service: {namespace: policy, name: hook}}
    namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [policy]}]}
    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
---
apiVersion: v1
kind: Service
metadata: {name: other, namespace: policy, creationTimestamp: "2026-05-01T12:00:00Z"}
spec: {ports: [{port: 443, targetPort: https}]}
