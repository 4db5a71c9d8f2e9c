# The nodes that run Prometheus.
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: metrics
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      requirements:
        - key: node.kubernetes.io/instance-type
          operator: In
          values:
            - r5.12xlarge # 384 GiB
