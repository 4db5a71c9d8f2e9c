# The CronJob's first run asks for more than the node has. Lowering the request starts no other while that one lasts.
apiVersion: v1
kind: Namespace
metadata: {name: reports}
---
apiVersion: v1
kind: Node
metadata: {name: scheduled, labels: {for: runs}}
status:
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  conditions: [{type: Ready, status: 'True'}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report, namespace: reports}
spec:
  schedule: '@every 2s'
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          nodeSelector: {for: runs}
          containers: [{name: main, image: example.com/report:1, readinessProbe: {tcpSocket: {port: 8080}}, resources: {requests: {memory: 100Gi}}}]
