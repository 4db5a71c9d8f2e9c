package startup_test

import (
	"fmt"
	"testing"

	"github.com/unstick-bot/unstick/test/scenario"
)

func TestOOMKilledAtCreationIsTheMemoryLimit(t *testing.T) {
	const (
		runc     = "failed to create containerd task: failed to create shim task: OCI runtime create failed: runc create failed: unable to start container process: "
		killed   = runc + "container init was OOM-killed (memory limit too low?): unknown"
		notFound = runc + `exec: "OOM-killed": executable file not found in $PATH: unknown`
		backOff  = "state: {waiting: {reason: CrashLoopBackOff, message: back-off 5m0s}}, "
		creating = "state: {waiting: {reason: ContainerCreating}}"
	)
	pod := func(containers, statuses string) string {
		return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop, creationTimestamp: "2026-06-01T11:00:00Z"},
  spec: {nodeName: a, containers: [%s]}, status: {phase: Pending, containerStatuses: [%s]}}`, containers, statuses)
	}
	limited := func(name, limit string) string {
		return fmt.Sprintf("{name: %s, resources: {limits: {memory: %s}}}", name, limit)
	}
	app := func(status string) string { return pod(limited("app", "2Mi"), "{name: app, "+status+"}") }
	waits := func(reason, said string) string {
		return fmt.Sprintf("state: {waiting: {reason: %s, message: %q}}", reason, said)
	}
	ended := func(reason, said string) string {
		return fmt.Sprintf("{terminated: {reason: %s, exitCode: 128, message: %q}}", reason, said)
	}
	event := func(reason, said string) string {
		return fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {name: e, namespace: shop}, involvedObject: {kind: Pod, namespace: shop, name: web},
  type: Warning, reason: %s, message: %q, lastTimestamp: "2026-06-01T11:59:00Z"}`, reason, said)
	}
	sandbox := event("FailedCreatePodSandBox", "Failed to create pod sandbox: rpc error: code = Unknown desc = "+killed)
	noCgroup := event("FailedCreatePodSandBox", runc+"unable to apply cgroup configuration: mkdir /sys/fs/cgroup/kubepods/x: cannot allocate memory")
	looping := func(says string, objects ...string) scenario.AdviceCase {
		return scenario.AdviceCase{Objects: append(objects, scenario.ReadyNode("a", "", "")), Want: "stuck crash-loop", Says: []string{says}}
	}
	isLimit := func(objects ...string) scenario.AdviceCase {
		c := looping("memory limit of 2Mi", objects...)
		c.Never = []string{"command", "sysctls"}
		return c
	}
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"the sandbox":          isLimit(app(creating), sandbox),
		"a sandbox, no status": isLimit(pod(limited("app", "2Mi"), ""), sandbox),
		"a waiting message":    isLimit(app(waits("RunContainerError", killed))),
		"CRI-O":                isLimit(app(waits("CreateContainerError", "set memory limit 2097152 too low; should be at least 12582912"))),
		"cgroup v1":            isLimit(app(waits("RunContainerError", runc+"unable to set memory limit to 2097152 (current usage: 3204224, peak usage: 3936832)"))),
		"an older runc":        isLimit(app(waits("RunContainerError", runc+`write /sys/fs/cgroup/memory/kubepods/x/memory.limit_in_bytes: device or resource busy`))),
		"Docker":               isLimit(app(waits("CreateContainerError", "Error response from daemon: Minimum memory limit allowed is 6MB"))),
		"the last termination": isLimit(app(backOff + "restartCount: 9, lastState: " + ended("StartError", killed))),
		"the first try":        isLimit(app("state: " + ended("StartError", killed))),
		"only an event":        isLimit(app(backOff+"lastState: "+ended("StartError", "")), event("Failed", "Error: "+killed)),
		"no record of a run":   isLimit(app(backOff), event("Failed", "Error: "+killed)),
		"a sandbox of two":     looping("memory limit of 3Mi", pod(limited("app", "2Mi")+", "+limited("proxy", "1Mi"), ""), sandbox),
		"m for Mi":             looping("Did you mean 128Mi?", pod(limited("app", "128m"), ""), sandbox),
		"no limit":             looping("node runs out of memory", pod("{name: app}", "{name: app, "+waits("RunContainerError", killed)+"}")),
		"a missing command":    looping("command is not in the image", app(waits("RunContainerError", notFound)), event("Failed", "Error: "+killed)),
		"a program's own log":  looping("exit code 128", app(backOff+"lastState: "+ended("Error", killed)), event("Failed", "Error: "+killed)),
		"no room for a cgroup": looping("Did you mean 128Mi?", pod(limited("app", "128m"), ""), noCgroup),
		"a node that has leaked cgroups": {
			Objects: []string{scenario.ReadyNode("a", "", ""), pod(limited("app", "128Mi"), ""), noCgroup},
			Want:    "stuck runtime-refused", Never: []string{"128Mi"},
		},
		"another container's event": {
			Objects: []string{scenario.ReadyNode("a", "", ""), event("Failed", "Error: "+killed), pod(limited("app", "2Mi")+", "+limited("proxy", "1Gi"),
				"{name: app, "+backOff+"lastState: "+ended("StartError", killed)+"}, {name: proxy, "+backOff+"lastState: "+ended("StartError", notFound)+"}")},
			Want: "stuck crash-loop, stuck crash-loop", Says: []string{"2Mi", "command is not in the image"}, Never: []string{"1Gi"},
		},
	})
}
