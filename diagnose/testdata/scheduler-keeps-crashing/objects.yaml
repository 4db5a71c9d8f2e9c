# want: stuck scheduler-down, stuck crash-loop
apiVersion: v1
kind: Node
metadata: {name: node-1, creationTimestamp: "2026-05-01T12:00:00Z"}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: kube-scheduler, namespace: kube-system, creationTimestamp: "2026-05-01T12:00:00Z"}
spec: {holderIdentity: control-1_5f2c, renewTime: "2026-06-01T11:14:58.000000Z"}
---
apiVersion: v1
kind: Pod
metadata: {name: kube-scheduler-node-1, namespace: kube-system, creationTimestamp: "2026-05-01T12:00:00Z", labels: {component: kube-scheduler}}
spec: {nodeName: node-1, hostNetwork: true, restartPolicy: Always, containers: [{name: kube-scheduler, image: "example.com/kube-scheduler:1"}]}
status:
  phase: Running
  conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-06-01T11:15:00Z"}]
  containerStatuses:
    - name: kube-scheduler
      restartCount: 12
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {exitCode: 1, startedAt: "2026-06-01T11:57:00Z", finishedAt: "2026-06-01T11:57:00Z"}}
---
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: shop, creationTimestamp: "2026-06-01T11:30:00Z"}
spec: {containers: [{name: app, image: "example.com/app:1", resources: {requests: {cpu: 1}}}]}
status: {phase: Pending}
---
apiVersion: v1
kind: Pod
metadata: {name: train, namespace: ml, creationTimestamp: "2026-06-01T11:30:00Z"}
spec: {containers: [{name: app, image: "example.com/app:1", resources: {requests: {cpu: 64}}}]}
status: {phase: Pending}
