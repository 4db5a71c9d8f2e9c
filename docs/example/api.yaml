apiVersion: v1
kind: ConfigMap
metadata: {name: api}
data: {DATABASE_HOST: db}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  selector:
    matchLabels: {app: api}
  template:
    metadata:
      labels: {app: api}
    spec:
      containers:
        - name: api
          image: api:1.0
          envFrom:
            - configMapRef: {name: api}
            - secretRef: {name: database}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: api}
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: api}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: api}
spec: {secretName: api-tls, dnsNames: [api.example.com], issuerRef: {name: internal}}
