# want: stuck namespace-quota
apiVersion: v1
kind: Node
metadata: {name: node-1, creationTimestamp: "2026-05-01T12:00:00Z"}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: objects, namespace: shop, creationTimestamp: "2026-05-01T12:00:00Z"}
spec: {hard: {count/configmaps: 10}}
status: {hard: {count/configmaps: 10}, used: {count/configmaps: 10}}
---
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: shop, creationTimestamp: "2026-06-01T11:30:00Z"}
spec: {nodeName: node-1, containers: [{name: app, image: "example.com/app:1"}], volumes: [{name: settings, configMap: {name: settings}}]}
status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: ContainerCreating}}}]}
