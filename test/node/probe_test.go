//go:build long

package node

import (
	"github.com/unstick-bot/unstick/test/lab/guest"
)

const (
	serveHTTP = "echo ok >/tmp/healthz; exec httpd -f -p 8080 -h /tmp"
	// unready waits for a probe's answer from a program that is listening.
	unready = `(?s)"phase":"Running".*Unhealthy: Readiness probe [^\n]*`
)

// probed returns a Deployment that runs the script, declares port 8080, and has the probes.
func probed(command, probes string) string {
	return deployment(busybox(script(command) + `, ports: [{containerPort: 8080}], ` + probes))
}

// get returns the fields of an HTTP probe that allows for an emulated CPU.
func get(fields string) string {
	return `httpGet: {` + fields + `}, periodSeconds: 5, timeoutSeconds: 10`
}

var probeFailures = []failure{
	{
		name: "probe-wrong-port", short: true, manifests: probed(serveHTTP, `readinessProbe: {`+get(`path: /healthz, port: 8081`)+`}`),
		sign: unready + "refused", later: longAfter, want: "stuck not-ready", says: []string{"8081"}, fix: mergePatch,
	},
	{
		name: "probe-wrong-path", manifests: probed(serveHTTP, `readinessProbe: {`+get(`path: /readyz, port: 8080`)+`}`),
		sign: unready + "404", later: longAfter, want: "stuck not-ready", says: []string{"404"}, fix: edit(`s/readyz/healthz/`),
	},
	{
		name: "probe-tls-to-http", manifests: probed(serveHTTP, `readinessProbe: {`+get(`path: /healthz, port: 8080, scheme: HTTPS`)+`}`),
		sign: unready + "HTTPS client", later: longAfter, want: "stuck not-ready", says: []string{"no TLS"}, fix: mergePatch,
	},
	{
		// The container relays to the registry, which is a Go server with TLS.
		name: "probe-http-to-tls",
		manifests: deployment(busybox(script("exec nc -ll -p 8443 -e nc "+guest.HostIP+" 443") +
			`, ports: [{containerPort: 8443}], readinessProbe: {` + get(`path: /token, port: 8443`) + `}`)),
		sign: unready + "400", later: longAfter, want: "stuck not-ready", says: []string{"TLS"}, fix: edit(`s/scheme: HTTP/scheme: HTTPS/`),
	},
	{
		name: "probe-program-missing", manifests: deployment(busybox(`readinessProbe: {exec: {command: [curl]}, periodSeconds: 30, timeoutSeconds: 30}`)),
		sign: unready + "not found", later: longAfter, want: "stuck not-ready", says: []string{"not in the image"},
	},
	{
		name: "liveness-too-early", manifests: probed("sleep 90; "+serveHTTP, `livenessProbe: {`+get(`path: /healthz, port: 8080`)+`}`),
		sign: `"restartCount":[3-9]`, want: "stuck crash-loop", says: []string{"killed before it has started", "liveness"},
		fix: edit(`s/^( +)livenessProbe:/\1startupProbe: {tcpSocket: {port: 8080}, failureThreshold: 30}\n&/`),
	},
	{
		name: "startup-too-early", manifests: probed("sleep 3600; "+serveHTTP, `startupProbe: {failureThreshold: 2, `+get(`path: /healthz, port: 8080`)+`}`),
		sign: `"restartCount":[3-9]`, want: "stuck crash-loop", says: []string{"killed before it has started", "startup"},
	},
	{
		name: "readiness-gate", manifests: deployment(`readinessGates: [{conditionType: example.com/registered}], ` + busybox("")),
		sign: ready, later: longAfter, want: "stuck not-ready", says: []string{"readiness gate example.com/registered"},
		fix: edit(`/readinessGates:|conditionType:/d`),
	},
	{
		name:      "init-never-ends",
		manifests: deployment(`initContainers: [` + container("wait", script("echo waiting for db; sleep 86400")) + `], ` + busybox("")),
		sign:      `"running":`, later: longAfter, want: "stuck not-ready", says: []string{"nit container wait"}, logged: "waiting for db",
	},
}

var rejections = []failure{
	{
		name: "sysctl-forbidden", short: true,
		manifests: deployment(`securityContext: {sysctls: [{name: net.core.somaxconn, value: "1024"}]}, ` + busybox("")),
		sign:      `(?s)("reason":"SysctlForbidden".*){5}`, want: "stuck kubelet-rejected", says: []string{"net.core.somaxconn"},
		fix: edit(`/sysctls:|somaxconn|value: "1024"/d`),
	},
	{
		name: "evicted-for-storage",
		manifests: deployment(busybox(script("dd if=/dev/zero of=/tmp/cache bs=1M count=4; sleep 86400") +
			`, resources: {limits: {ephemeral-storage: 1Mi}}`)),
		sign: `(?s)("reason":"Evicted".*){3}`, want: "stuck kubelet-rejected", says: []string{"evicted", "1Mi"},
		fix: edit(`s/ephemeral-storage: 1Mi/ephemeral-storage: 100Mi/`),
	},
}
