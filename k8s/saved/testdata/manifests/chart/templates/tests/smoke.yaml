apiVersion: v1
kind: Pod
metadata:
  generateName: smoke-
  annotations: {helm.sh/hook: test}
spec:
  containers: [{name: smoke, image: smoke}]
