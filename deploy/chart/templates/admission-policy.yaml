{{- if .Values.admissionPolicy.enabled }}
{{- $namespace := .Release.Namespace }}
{{- $text := .Files.Get "files/admission-policy.yaml"
  | replace "\r\n" "\n"
  | replace "system:serviceaccount:unstick:unstick" (include "unstick.user" .)
  | replace "kubernetes.io/metadata.name: unstick" (printf "kubernetes.io/metadata.name: %q" $namespace) }}

{{- /* Variables of these names follow the configuration. */}}
{{- $lists := dict "actions" (include "unstick.actions" . | fromYaml | keys | sortAlpha) }}
{{- $nodeLabels := (((.Values.config).policy).allow).nodeLabels }}
{{- if kindIs "slice" $nodeLabels }}
  {{- $_ := set $lists "nodeLabels" $nodeLabels }}
{{- end }}

{{- range splitList "\n---\n" $text }}
  {{- $object := fromYaml . }}
  {{- /* A member cluster holds no Incidents. */}}
  {{- if not (and $.Values.member.cluster (has $object.metadata.name (list "unstick-records" "unstick-approvals"))) }}
    {{- $_ := set $object.metadata "name" (printf "%s.%s" $object.metadata.name $namespace) }}
    {{- if $object.spec.policyName }}
      {{- $_ = set $object.spec "policyName" (printf "%s.%s" $object.spec.policyName $namespace) }}
    {{- end }}
    {{- range $object.spec.variables }}
      {{- if hasKey $lists .name }}
        {{- $_ = set . "expression" (get $lists .name | toJson) }}
      {{- end }}
    {{- end }}
---
{{ toYaml $object }}
  {{- end }}
{{- end }}
{{- end }}
