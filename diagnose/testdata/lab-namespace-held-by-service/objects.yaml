# want: stuck deletion-stuck
# Recorded by TestDeletions/a_namespace_that_waits_for_its_load_balancer.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-06-01T11:29:43Z"
  deletionTimestamp: "2026-06-01T11:29:45Z"
  labels:
    kubernetes.io/metadata.name: balanced
  name: balanced
  uid: d19ef0a5-5019-47e0-a337-f1d4a854bf98
spec:
  finalizers:
  - kubernetes
status:
  conditions:
  - lastTransitionTime: "2026-06-01T11:29:57Z"
    message: All resources successfully discovered
    reason: ResourcesDiscovered
    status: "False"
    type: NamespaceDeletionDiscoveryFailure
  - lastTransitionTime: "2026-06-01T11:29:57Z"
    message: All legacy kube types successfully parsed
    reason: ParsedGroupVersions
    status: "False"
    type: NamespaceDeletionGroupVersionParsingFailure
  - lastTransitionTime: "2026-06-01T11:29:57Z"
    message: All content successfully deleted, may be waiting on finalization
    reason: ContentDeleted
    status: "False"
    type: NamespaceDeletionContentFailure
  - lastTransitionTime: "2026-06-01T11:29:57Z"
    message: 'Some resources are remaining: services. has 1 resource instances'
    reason: SomeResourcesRemain
    status: "True"
    type: NamespaceContentRemaining
  - lastTransitionTime: "2026-06-01T11:29:57Z"
    message: 'Some content in the namespace has finalizers remaining: service.k8s.aws/resources
      in 1 resource instances'
    reason: SomeFinalizersRemain
    status: "True"
    type: NamespaceFinalizersRemaining
  phase: Terminating
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2026-06-01T11:29:43Z"
  deletionGracePeriodSeconds: 0
  deletionTimestamp: "2026-06-01T11:29:53Z"
  finalizers:
  - service.k8s.aws/resources
  name: web
  namespace: balanced
  uid: e2dbf5b0-5943-4a71-bfde-923ffb0af5b7
spec:
  allocateLoadBalancerNodePorts: true
  clusterIP: 10.0.0.191
  clusterIPs:
  - 10.0.0.191
  externalTrafficPolicy: Cluster
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - nodePort: 31687
    port: 80
    protocol: TCP
    targetPort: 80
  sessionAffinity: None
  type: LoadBalancer
status:
  loadBalancer: {}
