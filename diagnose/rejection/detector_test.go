package rejection_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/test/scenario"
)

func replicaSet(desired, ready int, podSpec string) []string {
	return []string{scenario.ReadyNode("node-a", "", ""), fmt.Sprintf(`{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web, namespace: shop, uid: u},
  spec: {replicas: %d, template: {spec: {%s}}}, status: {replicas: %[1]d, readyReplicas: %[3]d}}`, desired, podSpec, ready)}
}

// failed returns a pod for each pair of times of day, at which it was created and at which it failed.
func failed(reason, message string, times ...string) (pods []string) {
	for pair := range slices.Chunk(times, 2) {
		pods = append(pods, fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: web-%d, namespace: shop, creationTimestamp: "2026-06-01T%s:00Z",
  ownerReferences: [{kind: ReplicaSet, name: web, controller: true}]}, spec: {nodeName: node-a, containers: [{name: app}]},
  status: {phase: Failed, reason: %s, message: %q, startTime: "2026-06-01T%s:00Z"}}`, len(pods), pair[0], reason, message, pair[1]))
	}
	return pods
}

func TestFailedPods(t *testing.T) {
	const (
		stuck     = "stuck kubelet-rejected"
		noDevice  = "Pod was rejected: Allocate failed due to no healthy devices present"
		lowMemory = "The node was low on resource: memory. Threshold quantity: 100Mi, available: 20Mi."
	)
	inARow := []string{"11:57", "11:57", "11:58", "11:58", "11:59", "11:59"}
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"a lost device is the node's fault": {
			Objects: append(replicaSet(1, 0, ""), failed("UnexpectedAdmissionError", noDevice, inARow...)...),
			Want:    stuck, Says: []string{"rejected 3 pods", "kubectl cordon node-a"}, Never: []string{"kubectl edit"},
		},
		"a cordon does not stop pods that name their node": {
			Objects: append(replicaSet(1, 0, "nodeName: node-a"), failed("OutOfcpu", "Pod was rejected: Node didn't have enough resource: cpu", inARow...)...),
			Want:    stuck, Says: []string{"Remove nodeName"}, Never: []string{"cordon"},
		},
		"a reason that is new to Unstick": {
			Objects: append(replicaSet(1, 0, ""), failed("Novel", "Pod was rejected: no", inARow...)...), Want: stuck, Says: []string{"Novel"},
		},
		"evictions go on while the replacement is ready": {
			Objects: append(replicaSet(1, 1, ""), failed("Evicted", lowMemory, "10:30", "11:00", "11:00", "11:20", "11:20", "11:40")...),
			Want:    stuck, Says: []string{"evicted 3 pods", "low on memory"}, Never: []string{"cordon"},
		},
		"the replacement is ready": {
			Objects: append(replicaSet(1, 1, ""), failed("UnexpectedAdmissionError", noDevice, inARow...)...), Want: "nothing",
		},
		"the revision has been replaced": {Objects: append(replicaSet(0, 0, ""), failed("Evicted", lowMemory, inARow...)...), Want: "nothing"},
		"a reboot rejects old pods all at once": {
			Objects: append(replicaSet(3, 0, ""), failed("UnexpectedAdmissionError", noDevice, "08:00", "11:59", "09:00", "11:59", "10:00", "11:59")...),
			Want:    "nothing",
		},
		"the evictions ended hours ago": {
			Objects: append(replicaSet(1, 1, ""), failed("Evicted", lowMemory, "08:00", "08:10", "08:10", "08:20", "08:20", "08:30")...), Want: "nothing",
		},
		"a node shuts down": {
			Objects: append(replicaSet(1, 0, ""), failed("NodeShutdown", "Pod was rejected: Pod was rejected as the node is shutting down.", inARow...)...),
			Want:    "nothing",
		},
	})
}

func TestADaemonSetsFailedPodsAreKnownByTheirEvents(t *testing.T) {
	objects := []string{scenario.ReadyNode("node-a", "", ""), `{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent, namespace: shop},
  status: {desiredNumberScheduled: 1, currentNumberScheduled: 1}}`}
	event := func(kind, name, reason, message string) string {
		return fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {name: %s, namespace: shop}, involvedObject: {kind: %s, namespace: shop, name: %[1]s},
  type: Warning, reason: %[3]s, message: %[4]q, source: {host: node-a}, firstTimestamp: "2026-06-01T11:5%[5]d:00Z"}`, name, kind, reason, message, len(objects))
	}
	for _, name := range []string{"agent-a", "agent-b", "agent-c"} {
		objects = append(objects, event("Pod", name, "Evicted", "The node had condition: [DiskPressure]. "))
	}
	scenario.AdviceCase{Objects: objects, Want: "nothing"}.Run(t)
	objects = append(objects, event("DaemonSet", "agent", "FailedDaemonPod", "Found failed daemon pod shop/agent-c on node node-a, will try to kill it"))
	scenario.AdviceCase{Objects: objects, Want: "stuck kubelet-rejected", Says: []string{"Node node-a", "DiskPressure"}, Never: []string{"cordon"}}.Run(t)
}

func TestTheOnlyFailedPodThatIsLeft(t *testing.T) {
	const pressure, sysctl = "Pod was rejected: The node had condition: [DiskPressure]. ", `Pod was rejected: forbidden sysctl: "kernel.msgmax" not allowlisted`
	objects := func(kind, reason, message, at string, more ...string) []string {
		return append(more, scenario.ReadyNode("node-a", "", ""),
			fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: web, namespace: shop, creationTimestamp: "2026-06-01T09:00:00Z"},
  status: {replicas: 1, desiredNumberScheduled: 1, currentNumberScheduled: 1}}`, kind),
			strings.Replace(failed(reason, message, at, at)[0], "kind: ReplicaSet", "apiVersion: apps/v1, kind: "+kind, 1))
	}
	replaced := `{apiVersion: v1, kind: Event, metadata: {name: e, namespace: shop}, involvedObject: {kind: StatefulSet, namespace: shop, name: web},
  type: Warning, reason: RecreatingFailedPod, firstTimestamp: "2026-06-01T11:30:00Z", lastTimestamp: "2026-06-01T11:59:00Z"}`
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"a DaemonSet backs off": {
			Objects: objects("DaemonSet", "Evicted", pressure, "11:55"), Want: "stuck kubelet-rejected", Says: []string{"will reject the next", "DiskPressure"},
		},
		"a DaemonSet's first failure": {Objects: objects("DaemonSet", "Evicted", pressure, "12:00"), Want: "nothing"},
		"the template is to blame": {
			Objects: objects("StatefulSet", "SysctlForbidden", sysctl, "12:00"), Want: "stuck kubelet-rejected", Says: []string{"kernel.msgmax"},
		},
		"a StatefulSet keeps replacing it": {Objects: objects("StatefulSet", "Evicted", pressure, "12:00", replaced), Want: "stuck kubelet-rejected"},
		"a StatefulSet's first failure":    {Objects: objects("StatefulSet", "Evicted", pressure, "12:00"), Want: "nothing"},
	})
}
