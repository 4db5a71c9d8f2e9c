//go:build long

package node

// faultyNetworks gives containerd two more handlers, each with a pod network of its own.
// The one address of the first has leaked, and the bridge of the second is no bridge.
var faultyNetworks = map[string]string{
	"/etc/containerd/config.toml": `
[plugins."io.containerd.grpc.v1.cri".containerd.runtimes]
runc = {runtime_type = "io.containerd.runc.v2"}
full = {runtime_type = "io.containerd.runc.v2", cni_conf_dir = "/etc/cni/full.d"}
broken = {runtime_type = "io.containerd.runc.v2", cni_conf_dir = "/etc/cni/broken.d"}
`,
	"/etc/cni/full.d/full.conflist": `{"cniVersion": "1.0.0", "name": "full",
  "plugins": [{"type": "bridge", "bridge": "cni1", "ipam": {"type": "host-local", "subnet": "192.0.2.0/30"}}]}`,
	"/var/lib/cni/networks/full/192.0.2.2": "leaked",
	"/etc/cni/broken.d/broken.conflist":    `{"cniVersion": "1.0.0", "name": "broken", "plugins": [{"type": "bridge", "bridge": "eth0"}]}`,
}

// handledBy returns a RuntimeClass with the handler, and a Deployment that uses it.
func handledBy(handler string) string {
	return `{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: $CASE}, handler: ` + handler + `}
---
` + deployment(`runtimeClassName: $CASE, `+busybox(""))
}

const (
	sandboxFailed = `(?s)ContainerCreating.*FailedCreatePodSandBox: `
	createFailed  = `"reason":"CreateContainerError"`
)

var sandboxFailures = []failure{
	{
		name: "addresses-used-up", manifests: handledBy("full"), sign: sandboxFailed, later: longAfter,
		want: "stuck ip-exhausted", says: []string{"no IP address"},
	},
	{
		name: "network-plugin-fails", manifests: handledBy("broken"), sign: sandboxFailed, later: longAfter,
		want: "stuck unknown", says: []string{"network plugin on node node-1 fails"},
	},
	{
		name: "handler-unknown", short: true, manifests: handledBy("runsc"), sign: sandboxFailed, later: longAfter,
		want: "stuck runtime-refused", says: []string{"no handler for RuntimeClass"}, fix: edit(`/runtimeClassName:/d`),
	},
	{
		name:      "sysctl-value-invalid",
		manifests: deployment(`securityContext: {sysctls: [{name: net.ipv4.tcp_syncookies, value: "on"}]}, ` + busybox("")),
		sign:      sandboxFailed, later: longAfter, want: "stuck runtime-refused", says: []string{"sysctls cannot be set"},
	},
	{
		name:      "seccomp-profile-missing",
		manifests: deployment(busybox(`securityContext: {seccompProfile: {type: Localhost, localhostProfile: audit.json}}`)),
		sign:      createFailed, want: "stuck runtime-refused", says: []string{"seccomp profile"},
	},
}

var runtimeFailures = []failure{
	{
		name: "root-image", manifests: deployment(`securityContext: {runAsNonRoot: true}, ` + busybox("")), sign: configRefused,
		want: "stuck runtime-refused", says: []string{"runAsNonRoot"}, fix: edit(`s/^( +)runAsNonRoot: true/&\n\1runAsUser: 1000/`),
	},
	{
		name: "executable-missing", manifests: deployment(busybox(`command: [/app/server]`)), sign: backingOff,
		want: "stuck crash-loop", says: []string{"not in the image"},
	},
	{
		name: "not-executable", manifests: deployment(busybox(`command: [/etc/hosts]`)), sign: backingOff,
		want: "stuck crash-loop", says: []string{"not executable"},
	},
	{
		name: "directory-over-file", sign: backingOff,
		manifests: deployment(`volumes: [{name: data, emptyDir: {}}], ` + busybox(`volumeMounts: [{name: data, mountPath: /bin/busybox}]`)),
		want:      "stuck crash-loop", says: []string{"cannot be mounted"},
	},
}
