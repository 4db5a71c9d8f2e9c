# Every RBAC rule that the bot has in a cluster. The chart grants them, and unstick doctor checks them.

# In every namespace of every cluster.
read:
  - apiGroups: [""]
    resources: [pods, nodes, namespaces, events, persistentvolumeclaims, persistentvolumes, serviceaccounts, resourcequotas, limitranges, configmaps]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [services]
    verbs: [list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses, ingressclasses]
    verbs: [list, watch]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [deployments, replicasets, statefulsets, daemonsets, controllerrevisions]
    verbs: [list, watch]
  - apiGroups: [batch]
    resources: [jobs, cronjobs]
    verbs: [list, watch]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list, watch]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses, csinodes, volumeattachments]
    verbs: [list, watch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations, mutatingwebhookconfigurations]
    verbs: [list, watch]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: [list, watch]
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    verbs: [list, watch]
  - apiGroups: [node.k8s.io]
    resources: [runtimeclasses]
    verbs: [list, watch]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [kube-scheduler]
    verbs: [list, watch]
  - apiGroups: [resource.k8s.io]
    resources: [resourceclaims, resourceclaimtemplates, deviceclasses, resourceslices]
    verbs: [list, watch]
  - apiGroups: [kueue.x-k8s.io]
    resources: [workloads, localqueues, clusterqueues, cohorts, resourceflavors]
    verbs: [list, watch]
  - apiGroups: [cloud.google.com]
    resources: [computeclasses]
    verbs: [list, watch]
  - apiGroups: [datalayer.gke.io]
    resources: [gcpdatasources]
    verbs: [list, watch]
  - apiGroups: [karpenter.sh]
    resources: [nodepools, nodeclaims]
    verbs: [list, watch]
  - apiGroups: [karpenter.k8s.aws]
    resources: [ec2nodeclasses]
    verbs: [list, watch]
  - apiGroups: [eks.amazonaws.com]
    resources: [nodeclasses]
    verbs: [list, watch]

# For unstick doctor, when it runs in the bot's pod.
inspect:
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [incidents.unstick-bot.github.io]
    verbs: [get]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
    verbs: [list]

# In every cluster, where a repository under pullRequests has paths: to follow an object to its source.
pullRequests:
  - apiGroups: [argoproj.io]
    resources: [applications]
    verbs: [get]
  - apiGroups: [kustomize.toolkit.fluxcd.io]
    resources: [kustomizations]
    verbs: [get]
  - apiGroups: [helm.toolkit.fluxcd.io]
    resources: [helmreleases]
    verbs: [get]
  - apiGroups: [source.toolkit.fluxcd.io]
    resources: [gitrepositories]
    verbs: [get]

# In the bot's own namespace, in the first cluster. RBAC cannot limit create to a name.
state:
  - apiGroups: [unstick-bot.github.io]
    resources: [incidents]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [unstick]
    verbs: [get, update]
  - apiGroups: [""]
    resources: [configmaps, events]
    verbs: [create]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [unstick-pause]
    verbs: [get, update, delete]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [unstick-ledger, unstick-digests, unstick-report]
    verbs: [get, update]

# In the same namespace, where a Kubernetes user is an approver. The bot creates a request only as a dry run, to check the admission policy.
approvals:
  - apiGroups: [unstick-bot.github.io]
    resources: [approvalrequests]
    verbs: [list, create, delete]
  - apiGroups: [unstick-bot.github.io]
    resources: [approvalrequests/status]
    verbs: [update]

# Not the bot's: the Role unstick-approver, for people who run unstick incidents and unstick approve.
approver:
  - apiGroups: [unstick-bot.github.io]
    resources: [incidents]
    verbs: [get, list, watch]
  - apiGroups: [unstick-bot.github.io]
    resources: [approvalrequests]
    verbs: [create, get]

# For each enabled action, in the clusters where it may act. One with no rules writes only to a cloud.
# The rules of a namespaced action are granted only in its namespaces, where the policy lists them.
# A write to a node or a workload also needs a place in the admission policy, which unstick doctor checks.
actions:
  label-node: &patchNodes
    rules:
      - apiGroups: [""]
        resources: [nodes]
        verbs: [get, patch]
  uncordon-node: *patchNodes
  cordon-node: *patchNodes
  delete-pod:
    namespaced: true
    rules:
      - apiGroups: [""]
        resources: [pods]
        verbs: [get, delete]
  delete-job:
    namespaced: true
    rules:
      - apiGroups: [batch]
        resources: [jobs]
        verbs: [get, delete]
  widen-nodepool: &patchNodePools
    rules:
      - apiGroups: [karpenter.sh]
        resources: [nodepools]
        verbs: [get, patch]
  raise-nodepool-limit: *patchNodePools
  rollback-deployment:
    namespaced: true
    rules:
      - apiGroups: [apps]
        resources: [deployments]
        verbs: [get, patch]
  restart-transfer:
    namespaced: true
    rules:
      - apiGroups: [""]
        resources: [persistentvolumeclaims]
        verbs: [get, create, delete]
      - apiGroups: [datalayer.gke.io]
        resources: [gcpdatasources]
        verbs: [get, create, delete]
  add-replica:
    namespaced: true
    rules:
      - apiGroups: [apps]
        resources: [deployments/scale]
        verbs: [patch]
  abandon-launch: {}
  add-node-zone: {}
  complete-lifecycle-action: {}
  enable-autoprovisioning: {}
  extend-lifecycle-action: {}
  grant-bucket-access: {}
  raise-autoprovisioning-limits: {}
  raise-node-group-max: {}
  request-quota: {}
