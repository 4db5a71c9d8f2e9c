{{- /* A template, since Helm never upgrades what is in a chart's crds folder. They are kept on uninstall, since Incidents hold the receipts. */}}
{{- if and .Values.crd.install (not .Values.member.cluster) }}
{{- range list "files/crd.yaml" "files/requests-crd.yaml" }}
{{- $crd := $.Files.Get . | fromYaml }}
{{- $_ := set $crd.metadata.annotations "helm.sh/resource-policy" "keep" }}
---
{{ toYaml $crd }}
{{- end }}
{{- end }}
