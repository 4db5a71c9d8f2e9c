# want: stuck admission-denied
# input: saved
apiVersion: v1
kind: Namespace
metadata: {name: shop, creationTimestamp: "2026-05-01T12:00:00Z", labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop, creationTimestamp: "2026-06-01T11:25:00Z"}
spec:
  replicas: 1
  template: {spec: {hostNetwork: true, containers: [{name: app, image: "example.com/app:1"}]}}
status: {replicas: 0}
