# want: nothing
apiVersion: v1
kind: ResourceQuota
metadata: {name: objects, namespace: shop, creationTimestamp: "2026-05-01T12:00:00Z"}
spec: {hard: {services.loadbalancers: 3}}
status: {hard: {services.loadbalancers: 3}, used: {services.loadbalancers: 2}}
---
apiVersion: v1
kind: Event
metadata: {namespace: shop, name: edge-1}
involvedObject: {kind: Gateway, namespace: shop, name: edge}
type: Warning
reason: ReconcileFailed
message: 'services "edge" is forbidden: exceeded quota: objects, requested: services.loadbalancers=1, used: services.loadbalancers=2, limited: services.loadbalancers=2'
firstTimestamp: "2026-06-01T11:25:00Z"
lastTimestamp: "2026-06-01T11:58:00Z"
