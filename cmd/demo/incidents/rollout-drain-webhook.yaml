# A release names an image that was never pushed. An upgrade cannot empty a node. A policy webhook has outlived its Service.
{{- range $name := (list "pool-old" "pool-new")}}
---
apiVersion: v1
kind: Node
metadata:
  name: {{$name}}
  creationTimestamp: {{ago "72h"}}
  labels: {kubernetes.io/hostname: {{$name}}}
{{- if eq $name "pool-old"}}
spec:
  unschedulable: true
  taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule, timeAdded: {{ago "95m"}}}]
{{- end}}
status:
  allocatable: {cpu: '8', memory: 32Gi, pods: '110'}
  conditions: [{type: Ready, status: 'True'}]
{{- end}}
{{- range $name := (list "shop" "mesh" "billing" "policy")}}
---
apiVersion: v1
kind: Namespace
metadata: {name: {{$name}}, labels: {kubernetes.io/metadata.name: {{$name}}}}
{{- end}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: shop
  uid: checkout-uid
  creationTimestamp: {{ago "72h"}}
  annotations: {deployment.kubernetes.io/revision: '8', argocd.argoproj.io/tracking-id: 'shop:apps/Deployment:shop/checkout'}
spec:
  replicas: 2
  selector: {matchLabels: {app: checkout}}
  template:
    metadata: {labels: {app: checkout}}
    spec: {dnsPolicy: ClusterFirst, containers: [{name: main, image: 'example.com/checkout:2.4.1'}]}
status:
  observedGeneration: 1
  replicas: 3
  updatedReplicas: 1
  readyReplicas: 2
  availableReplicas: 2
  conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded, lastUpdateTime: {{ago "8m"}}, lastTransitionTime: {{ago "8m"}}}]
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: checkout-6f7b
  namespace: shop
  creationTimestamp: {{ago "72h"}}
  annotations: {deployment.kubernetes.io/revision: '7'}
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: checkout, uid: checkout-uid, controller: true}]
  labels: {app: checkout}
spec:
  replicas: 2
  template: {metadata: {labels: {app: checkout}}, spec: {dnsPolicy: ClusterFirst, containers: [{name: main, image: 'example.com/checkout:2.4.0'}]}}
status: {observedGeneration: 1, replicas: 2, readyReplicas: 2}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: checkout-9c4d
  namespace: shop
  creationTimestamp: {{ago "18m"}}
  annotations: {deployment.kubernetes.io/revision: '8'}
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: checkout, uid: checkout-uid, controller: true}]
  labels: {app: checkout}
spec:
  replicas: 1
  template: {metadata: {labels: {app: checkout}}, spec: {dnsPolicy: ClusterFirst, containers: [{name: main, image: 'example.com/checkout:2.4.1'}]}}
status: {observedGeneration: 1, replicas: 1}
{{- range $suffix := (list "k2m8q" "x7w4z")}}
---
apiVersion: v1
kind: Pod
metadata:
  name: checkout-6f7b-{{$suffix}}
  namespace: shop
  creationTimestamp: {{ago "90m"}}
  labels: {app: checkout}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: checkout-6f7b, controller: true}]
spec: {nodeName: pool-new, containers: [{name: main, image: 'example.com/checkout:2.4.0'}]}
status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}
{{- end}}
---
apiVersion: v1
kind: Pod
metadata:
  name: checkout-9c4d-p5t9v
  namespace: shop
  creationTimestamp: {{ago "18m"}}
  labels: {app: checkout}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: checkout-9c4d, controller: true}]
spec: {nodeName: pool-new, containers: [{name: main, image: 'example.com/checkout:2.4.1'}]}
status:
  phase: Pending
  containerStatuses:
  - name: main
    image: example.com/checkout:2.4.1
    state:
      waiting:
        reason: ImagePullBackOff
        message: 'Back-off pulling image "example.com/checkout:2.4.1": ErrImagePull: rpc error: code = NotFound desc = failed to resolve reference "example.com/checkout:2.4.1": example.com/checkout:2.4.1: not found'
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: gateway, namespace: mesh, creationTimestamp: {{ago "72h"}}}
spec:
  replicas: 1
  selector: {matchLabels: {app: gateway}}
  template:
    metadata: {labels: {app: gateway}}
    spec: {containers: [{name: main, image: 'example.com/gateway:1'}]}
status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: gateway-5d8c
  namespace: mesh
  creationTimestamp: {{ago "72h"}}
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: gateway, controller: true}]
spec:
  replicas: 1
  template:
    metadata: {labels: {app: gateway, pod-template-hash: 5d8c}}
    spec: {containers: [{name: main, image: 'example.com/gateway:1'}]}
status: {observedGeneration: 1, replicas: 1, readyReplicas: 1}
---
apiVersion: v1
kind: Pod
metadata:
  name: gateway-5d8c-h3n6r
  namespace: mesh
  creationTimestamp: {{ago "72h"}}
  labels: {app: gateway, pod-template-hash: 5d8c}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: gateway-5d8c, controller: true}]
spec: {nodeName: pool-old, containers: [{name: main, image: 'example.com/gateway:1'}]}
status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: gateway, namespace: mesh, creationTimestamp: {{ago "72h"}}}
spec: {minAvailable: 1, selector: {matchLabels: {app: gateway}}}
status: {observedGeneration: 1, currentHealthy: 1, desiredHealthy: 1, disruptionsAllowed: 0, expectedPods: 1}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: image-policy, creationTimestamp: {{ago "72h"}}}
webhooks:
- name: images.policy.example.com
  failurePolicy: Fail
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: billing}}
  clientConfig: {service: {namespace: policy, name: image-policy, port: 443}}
  rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
{{- range $name := (list "invoices" "ledger")}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{$name}}, namespace: billing, creationTimestamp: {{ago "11m"}}}
spec:
  replicas: 2
  selector: {matchLabels: {app: {{$name}}}}
  template:
    metadata: {labels: {app: {{$name}}}}
    spec: {containers: [{name: main, image: 'example.com/{{$name}}:1'}]}
status:
  observedGeneration: 1
  conditions:
  - type: ReplicaFailure
    status: 'True'
    reason: FailedCreate
    lastTransitionTime: {{ago "11m"}}
    message: 'Internal error occurred: failed calling webhook "images.policy.example.com": failed to call webhook: Post "https://image-policy.policy.svc:443/?timeout=10s": service "image-policy" not found'
{{- end}}
