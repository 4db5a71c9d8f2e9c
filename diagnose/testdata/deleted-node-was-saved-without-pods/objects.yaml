# want: stuck deletion-stuck
# input: saved
apiVersion: v1
kind: Node
metadata: {name: node-a, creationTimestamp: '2026-05-26T06:00:00Z', deletionTimestamp: '2026-06-01T03:00:00Z', finalizers: [karpenter.sh/termination]}
status: {conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-05-26T06:01:00Z'}]}
