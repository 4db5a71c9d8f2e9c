//go:build long

package node

import (
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/test/oncall"
)

// jobWithProxy returns a Job whose work is the script, beside a container that never ends.
func jobWithProxy(work string) string {
	return `{apiVersion: batch/v1, kind: Job, metadata: {name: report, namespace: $CASE}, spec: {template: {spec: {restartPolicy: Never,
  automountServiceAccountToken: false, containers: [` + container("work", script(work)) + `, ` + container("proxy", "") + `]}}}}`
}

func pod(metadata, spec string) string {
	return `{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: $CASE, ` + metadata + `},
  spec: {automountServiceAccountToken: false, terminationGracePeriodSeconds: 2, ` + spec + `}}`
}

// follow is a fix that runs the advised command which holds the phrase.
func follow(phrase string) func(*oncall.Case, diagnose.Finding) {
	return func(c *oncall.Case, finding diagnose.Finding) { c.Follow(finding, phrase) }
}

const (
	workEnded = `"running":.*"terminated":`
	ready     = `"ready":true`
	stopped   = `"phase":"(Succeeded|Failed)"`
)

var endings = []failure{
	{
		name: "job-outlived", short: true, manifests: jobWithProxy("echo done"), sign: workEnded, later: longAfter,
		want: "stuck job-stuck", says: []string{"work finished", "sidecar proxy"}, fix: follow(" delete "), goes: true,
	},
	{
		name: "failed-job-lingers", manifests: jobWithProxy("echo no database; exit 1"), sign: workEnded, later: longAfter,
		want: "stuck job-stuck", says: []string{"exit code 1"}, logged: "no database",
	},
	{
		name: "pod-finalizer", manifests: pod(`finalizers: [example.com/hold]`, busybox("")), deleteAt: ready, sign: stopped, later: longAfter,
		want: "stuck deletion-stuck", says: []string{"example.com/hold"}, fix: follow(" patch "), goes: true,
	},
	{
		// The container leaves a mount in its volume, so the kubelet cannot remove the volume.
		name: "volume-busy", short: true,
		manifests: pod("", `volumes: [{name: data, emptyDir: {}}], `+busybox(script("mkdir /data/cache; mount -t tmpfs cache /data/cache; sleep 86400")+
			`, securityContext: {privileged: true}, volumeMounts: [{name: data, mountPath: /data, mountPropagation: Bidirectional}]`)),
		deleteAt: ready, sign: stopped, later: longAfter,
		// Seen from later, any pod that another case has just deleted shares this finding, and the advice may name that pod.
		want: "stuck deletion-stuck", says: []string{"volume-busy/web is", "has not cleaned up"}, fix: follow("--force"), goes: true,
	},
}
