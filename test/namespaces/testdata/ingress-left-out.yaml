apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: nginx}
spec: {controller: k8s.io/ingress-nginx}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: ingress-nginx, namespace: edge, creationTimestamp: "2020-01-01T00:00:00Z"}
spec:
  selector: {matchLabels: {app.kubernetes.io/name: ingress-nginx}}
  template:
    metadata: {labels: {app.kubernetes.io/name: ingress-nginx}}
    spec: {containers: [{name: controller, image: example.com/controller}]}
status: {desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 1, numberReady: 1, numberAvailable: 1}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: status-page, namespace: edge, creationTimestamp: "2020-01-01T00:00:00Z"}
spec: {ingressClassName: nginx}
status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: storefront, namespace: shop, creationTimestamp: "2020-01-01T00:00:00Z"}
spec: {ingressClassName: nginx}
