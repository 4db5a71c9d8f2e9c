{{- /* The web server. */}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: web:{{ .Chart.Version }}
---
{{- if .Values.ingress }}
kind: Ingress
{{- end }}
# Nothing but a comment.
