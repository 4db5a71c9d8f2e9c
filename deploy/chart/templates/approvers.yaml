{{- /* Only where a Kubernetes user is an approver. A route's are not bound, since whoever may list Incidents reads every team's. */}}
{{- $config := include "unstick.config" . | fromYaml }}
{{- $listed := $config.policy.approvers | default list }}
{{- range $config.policy.actions }}
  {{- $listed = concat $listed (.approvers | default list) }}
{{- end }}
{{- $anywhere := $listed }}
{{- range $config.routes }}
  {{- $anywhere = concat $anywhere (.approvers | default list) }}
{{- end }}

{{- if and (contains "\"Kubernetes:" (toJson $anywhere)) (not .Values.member.cluster) }}
{{- $rights := .Files.Get "rights.yaml" | fromYaml }}
{{- include "unstick.grant" (dict "root" . "purpose" "approvals" "rules" $rights.approvals "namespace" .Release.Namespace) }}
{{- $metadata := set (include "unstick.metadata" . | fromYaml) "name" "unstick-approver" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- toYaml $metadata | nindent 2 }}
rules:
  {{- toYaml $rights.approver | nindent 2 }}

{{- $subjects := list }}
{{- range $listed | toStrings | uniq }}
  {{- if hasPrefix "Kubernetes:" . }}
    {{- $subjects = append $subjects (dict "apiGroup" "rbac.authorization.k8s.io" "kind" "User" "name" (trimPrefix "Kubernetes:" .)) }}
  {{- end }}
{{- end }}
{{- with $subjects }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- toYaml $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: unstick-approver
subjects:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
