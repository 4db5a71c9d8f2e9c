apiVersion: v1
kind: List
items:
{{- range list "a" "b" }}
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: {{ . }}}
    data:
      alert.tmpl: |
        {{ "{{ .Labels.job }} is down" }}
        ---
{{- end }}
