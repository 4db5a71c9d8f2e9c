{{- if and (include "unstick.createsServiceAccount" .) (not .Values.member.user) }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- set (include "unstick.metadata" . | fromYaml) "name" (include "unstick.serviceAccount" .) | toYaml | nindent 2 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}

{{- $rights := .Files.Get "rights.yaml" | fromYaml }}
{{- include "unstick.grant" (dict "root" . "purpose" "read" "rules" (concat $rights.read $rights.inspect)) }}
{{- if not .Values.member.cluster }}
  {{- include "unstick.grant" (dict "root" . "purpose" "state" "rules" $rights.state "namespace" .Release.Namespace) }}
{{- end }}

{{- $followsMarks := false }}
{{- range ((.Values.config).pullRequests).repositories }}
  {{- if .paths }}
    {{- $followsMarks = true }}
  {{- end }}
{{- end }}
{{- if $followsMarks }}
  {{- include "unstick.grant" (dict "root" . "purpose" "pull-requests" "rules" $rights.pullRequests) }}
{{- end }}

{{- range $name, $action := include "unstick.actions" . | fromYaml }}
  {{- $needs := get $rights.actions $name }}
  {{- if and $needs.namespaced (kindIs "slice" $action.namespaces) }}
    {{- range uniq $action.namespaces }}
      {{- include "unstick.grant" (dict "root" $ "purpose" $name "rules" $needs.rules "namespace" .) }}
    {{- end }}
  {{- else if $needs.rules }}
    {{- include "unstick.grant" (dict "root" $ "purpose" $name "rules" $needs.rules) }}
  {{- end }}
{{- end }}
