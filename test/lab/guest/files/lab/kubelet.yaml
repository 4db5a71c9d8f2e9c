apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
tlsCertFile: /lab/node.crt
tlsPrivateKeyFile: /lab/node.key
authentication:
  x509: {clientCAFile: /lab/authority.crt}
  webhook: {enabled: false}
authorization: {mode: AlwaysAllow}
clusterDNS: [10.0.0.3]
makeIPTablesUtilChains: false
# Under emulation everything is slow, and a CPU limit would leave a container no time at all.
runtimeRequestTimeout: 10m
cpuCFSQuota: false
# One slow registry must not hold up the pulls of other tests.
serializeImagePulls: false
registryPullQPS: 0
eventRecordQPS: 0
# A volume that outgrows its limit is noticed in seconds.
volumeStatsAggPeriod: 10s
