# Lets only Unstick's service account write Incidents and the ledger. Needs Kubernetes 1.30 or later.
# For another namespace or service account, change the lines that are marked.
# The API server's defaults are written out, since Argo CD would show them as drift.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: unstick-records
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      # Deleting an Incident lifts no limit, so that is left to RBAC.
      - apiGroups: [unstick-bot.github.io]
        apiVersions: ["*"]
        resources: [incidents]
        operations: [CREATE, UPDATE]
        scope: "*"
      # Only the bot answers a request for approval.
      - apiGroups: [unstick-bot.github.io]
        apiVersions: ["*"]
        resources: [approvalrequests, approvalrequests/status]
        operations: [UPDATE]
        scope: "*"
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE, UPDATE, DELETE]
        scope: "*"
  matchConditions:
    # By the object's name, since a request to delete a whole collection has none.
    - name: is-a-record
      expression: >-
        request.resource.resource != 'configmaps' ||
        (request.operation == 'DELETE' ? oldObject : object).metadata.name == 'unstick-ledger'
  variables:
    - name: byUnstick
      expression: request.userInfo.username == 'system:serviceaccount:unstick:unstick' # namespace and service account
    # The garbage collector removes finalizers, and backup tools add labels.
    - name: metadataOnly
      expression: >-
        request.operation == 'UPDATE' &&
        ['spec', 'status', 'data', 'binaryData', 'immutable'].all(field,
          field in dyn(object) ? field in dyn(oldObject) && dyn(object)[field] == dyn(oldObject)[field] : !(field in dyn(oldObject)))
    - name: namespaceEnding
      expression: request.operation == 'DELETE' && has(namespaceObject.metadata.deletionTimestamp)
  validations:
    - expression: variables.byUnstick || variables.metadataOnly || variables.namespaceEnding
      reason: Forbidden
      message: only Unstick's service account may write Incidents and the ledger
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: unstick-records
spec:
  policyName: unstick-records
  validationActions: [Deny]
  matchResources:
    matchPolicy: Equivalent
    objectSelector: {}
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: unstick # namespace
---
# Vouches for who approves from the command line. The bot knows that it is in force by this message, and takes no such approval without it.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: unstick-approvals
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups: [unstick-bot.github.io]
        apiVersions: ["*"]
        resources: [approvalrequests]
        operations: [CREATE]
        scope: "*"
  validations:
    - expression: object.spec.user == request.userInfo.username
      reason: Forbidden
      message: an approval must be given in the caller's own name
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: unstick-approvals
spec:
  policyName: unstick-approvals
  validationActions: [Deny]
  matchResources:
    matchPolicy: Equivalent
    objectSelector: {}
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: unstick # namespace
---
# RBAC can only grant all of a node. This leaves Unstick the fields that its actions change.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: unstick-nodes
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [nodes]
        operations: [UPDATE]
        scope: "*"
  matchConditions:
    - name: by-unstick
      expression: request.userInfo.username == 'system:serviceaccount:unstick:unstick' # namespace and service account
  variables:
    # These two follow policy.allow.nodeLabels and the actions that are not off.
    - name: nodeLabels
      expression: "['cloud.google.com/compute-class']"
    - name: actions
      expression: "['label-node']"
    - name: labels
      expression: object.metadata.?labels.orValue({})
    - name: oldLabels
      expression: oldObject.metadata.?labels.orValue({})
  validations:
    - expression: >-
        [variables.labels, variables.oldLabels].all(labels, labels.all(key,
          variables.labels[?key] == variables.oldLabels[?key] ||
          'label-node' in variables.actions && key in variables.nodeLabels))
      reason: Forbidden
      message: Unstick may change only the node labels that its admission policy lists
    - expression: >-
        [dyn(object).spec, dyn(oldObject).spec].all(spec, spec.all(field,
          dyn(object).spec[?field] == dyn(oldObject).spec[?field] ||
          ('uncordon-node' in variables.actions || 'cordon-node' in variables.actions) && field == 'unschedulable')) &&
        ['annotations', 'finalizers', 'ownerReferences'].all(field,
          dyn(object).metadata[?field] == dyn(oldObject).metadata[?field])
      reason: Forbidden
      message: Unstick may change nothing of a node but what its admission policy lists
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: unstick-nodes
spec:
  policyName: unstick-nodes
  validationActions: [Deny]
---
# RBAC can only grant the deletion of every pod or Job in the action's namespaces. This leaves Unstick those that its actions may delete.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: unstick-deletions
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        operations: [DELETE]
        scope: "*"
      - apiGroups: [batch]
        apiVersions: [v1]
        resources: [jobs]
        operations: [DELETE]
        scope: "*"
  matchConditions:
    - name: by-unstick
      expression: request.userInfo.username == 'system:serviceaccount:unstick:unstick' # namespace and service account
  variables:
    # This follows the actions that are not off.
    - name: actions
      expression: "['label-node']"
    - name: ofPod
      expression: request.kind.kind == 'Pod'
    - name: target
      expression: dyn(oldObject)
    - name: controllers
      expression: variables.target.metadata.?ownerReferences.orValue([]).filter(owner, owner.?controller.orValue(false)).map(owner, owner.kind)
    - name: conditions
      expression: variables.target.?status.?conditions.orValue([]).filter(c, c.status == 'True').map(c, c.type)
  validations:
    - expression: >-
        (variables.ofPod ? 'delete-pod' : 'delete-job') in variables.actions &&
        request.options.?preconditions.?uid.orValue('') == variables.target.metadata.uid &&
        request.options.?propagationPolicy.orValue('') == 'Background'
      reason: Forbidden
      message: Unstick may delete only what an enabled action names by its UID, together with what that owns
    - expression: >-
        !variables.ofPod ||
        !('Ready' in variables.conditions) && variables.controllers.exists(kind, kind in ['ReplicaSet', 'StatefulSet', 'DaemonSet'])
      reason: Forbidden
      message: Unstick may delete only a pod that is not ready, and that a ReplicaSet, StatefulSet or DaemonSet controls
    # The API server has filled in the grace period by now. It gives none to a pod that has no node.
    - expression: >-
        !variables.ofPod || variables.target.spec.?nodeName.orValue('') == '' ||
        request.options.?gracePeriodSeconds.orValue(variables.target.spec.terminationGracePeriodSeconds) >=
          variables.target.spec.terminationGracePeriodSeconds
      reason: Forbidden
      message: Unstick may delete a pod only with its whole grace period
    # Admission cannot see a Job's pods, only how many of them are ready.
    - expression: >-
        variables.ofPod ||
        variables.target.?status.?ready.orValue(0) == 0 &&
        ('CronJob' in variables.controllers || variables.conditions.exists(ended, ended in ['Complete', 'Failed', 'SuccessCriteriaMet', 'FailureTarget']))
      reason: Forbidden
      message: Unstick may delete only a Job that has no ready pod, and that has ended or is a CronJob's
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: unstick-deletions
spec:
  policyName: unstick-deletions
  validationActions: [Deny]
---
# RBAC can only grant all of a workload, in the action's namespaces. This leaves Unstick what its actions change.
# A validation that is about one resource starts by letting the others pass.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: unstick-workloads
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [deployments, deployments/scale]
        operations: [UPDATE]
        scope: "*"
  matchConditions:
    - name: by-unstick
      expression: request.userInfo.username == 'system:serviceaccount:unstick:unstick' # namespace and service account
  variables:
    # This follows the actions that are not off.
    - name: actions
      expression: "['label-node']"
    - name: ofDeployment
      expression: request.kind.kind == 'Deployment'
    # What each action may change of a Deployment.
    - name: specFields
      expression: >-
        ('rollback-deployment' in variables.actions ? ['template'] : [])
    - name: annotationKeys
      expression: >-
        ('rollback-deployment' in variables.actions ? ['kubernetes.io/change-cause'] : [])
    - name: annotations
      expression: "[dyn(object), dyn(oldObject)].map(each, each.metadata.?annotations.orValue({}))"
    - name: pods
      expression: "[dyn(object), dyn(oldObject)].map(each, each.spec.template.spec)"
    - name: containers
      expression: variables.pods.map(pod, pod.containers + pod.?initContainers.orValue([]))
  validations:
    - expression: >-
        !variables.ofDeployment ||
        [dyn(object).spec, dyn(oldObject).spec].all(spec, spec.all(field,
          dyn(object).spec[?field] == dyn(oldObject).spec[?field] || field in variables.specFields)) &&
        variables.annotations.all(each, each.all(key,
          variables.annotations[0][?key] == variables.annotations[1][?key] || key in variables.annotationKeys)) &&
        ['labels', 'finalizers', 'ownerReferences'].all(field,
          dyn(object).metadata[?field] == dyn(oldObject).metadata[?field])
      reason: Forbidden
      message: Unstick may change nothing of a Deployment but what its admission policy lists
    # Admission cannot see whether a template is an earlier revision's. It can keep the pods' identity and their access to the node.
    - expression: >-
        !variables.ofDeployment ||
        [variables.pods.map(pod, pod.?serviceAccountName.orValue('default'))].all(pair, pair[0] == pair[1]) &&
        ['hostNetwork', 'hostPID', 'hostIPC'].all(field, variables.pods[0][?field] == variables.pods[1][?field]) &&
        [variables.pods.map(pod, pod.?volumes.orValue([]).filter(v, has(v.hostPath)).map(v, v.hostPath.path))].all(pair,
          sets.equivalent(pair[0], pair[1])) &&
        [variables.containers.map(list, list.exists(c, c.?securityContext.?privileged.orValue(false)))].all(pair, pair[0] == pair[1]) &&
        [variables.pods.map(pod, pod.?securityContext.?windowsOptions.?hostProcess.orValue(false))].all(pair, pair[0] == pair[1]) &&
        [variables.containers.map(list, list.exists(c, c.?securityContext.?windowsOptions.?hostProcess.orValue(false)))].all(pair,
          pair[0] == pair[1]) &&
        variables.containers.all(list, list.all(c, c.?securityContext.?capabilities.?add.orValue([]).all(added,
          variables.containers.all(other, other.exists(o, added in o.?securityContext.?capabilities.?add.orValue([]))))))
      reason: Forbidden
      message: Unstick may change neither the service account of a Deployment's pods nor their access to the node
    # Admission cannot see whether a replica that is taken away is one that Unstick added.
    - expression: >-
        request.kind.kind != 'Scale' ||
        'add-replica' in variables.actions &&
        [[dyn(object), dyn(oldObject)].map(each, each.?spec.?replicas.orValue(0))].all(pair,
          pair[0] >= 1 && pair[1] >= 1 && pair[0] - pair[1] in [-1, 1])
      reason: Forbidden
      message: Unstick may scale a Deployment only by one replica, and neither from nor to zero
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: unstick-workloads
spec:
  policyName: unstick-workloads
  validationActions: [Deny]
