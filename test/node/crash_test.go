//go:build long

package node

// backingOff waits for the second restart, after which the state holds for long enough to be recorded.
const backingOff = `"reason":"CrashLoopBackOff".*"restartCount":([2-9]|\d\d)`

var crashFailures = []failure{
	{
		name: "exit-1", short: true, manifests: deployment(busybox(script("echo no database; exit 1"))), sign: backingOff,
		want: "stuck crash-loop", says: []string{"exit code 1"}, logged: "no database",
	},
	{
		name: "exit-0", manifests: deployment(busybox(script("echo started in the background"))), sign: backingOff,
		want: "stuck crash-loop", says: []string{"exit code 0"},
	},
	{
		name: "command-not-found", manifests: deployment(busybox(script("server"))), sign: backingOff,
		want: "stuck crash-loop", says: []string{"exit code 127"},
	},
	{
		name: "segfault", manifests: deployment(busybox(script("sleep 60 & kill -SEGV $!; wait $!"))), sign: backingOff,
		want: "stuck crash-loop", says: []string{"segmentation fault"},
	},
	{
		name: "binary-for-arm", manifests: pulling("registry.example.com/arm-manifest:1", ""), sign: backingOff,
		want: "stuck crash-loop", logged: "exec format error",
	},
	{
		name: "init-crashes", manifests: deployment(`initContainers: [` + container("migrate", script("exit 3")) + `], ` + busybox("")), sign: backingOff,
		want: "stuck crash-loop", says: []string{"nit container migrate", "exit code 3"},
	},
	{
		name:      "sidecar-crashes",
		manifests: deployment(`initContainers: [` + container("proxy", `restartPolicy: Always, `+script("exit 2")) + `], ` + busybox("")),
		sign:      backingOff, want: "stuck crash-loop", says: []string{"idecar proxy", "exit code 2"},
	},
	{
		name: "hook-fails", manifests: deployment(busybox(`lifecycle: {postStart: {exec: {command: [/bin/false]}}}`)), sign: backingOff,
		want: "stuck crash-loop", says: []string{"postStart hook"}, fix: edit(`s,/bin/false,/bin/true,`),
	},
}

var memoryFailures = []failure{
	{
		name: "out-of-memory", short: true, sign: backingOff,
		manifests: deployment(busybox(`command: [dd, if=/dev/zero, of=/dev/null, bs=64M, count=1], resources: {limits: {memory: 32Mi}}`)),
		want:      "stuck crash-loop", says: []string{"runs out of memory at its limit of 32"},
	},
	{
		name: "memory-in-millibytes", manifests: deployment(busybox(`resources: {limits: {memory: 128m}}`)), sign: `FailedCreatePodSandBox: `,
		want: "stuck crash-loop", says: []string{"128m is too low", "128Mi"}, fix: mergePatch,
	},
	{
		name: "memory-too-low-to-start", sign: `Failed: Error: `,
		manifests: deployment(`containers: [` + container("web", `resources: {limits: {memory: 100Ki}}`) + `, ` + container("proxy", "") + `]`),
		want:      "stuck crash-loop", says: []string{"too low to start it"},
	},
}
