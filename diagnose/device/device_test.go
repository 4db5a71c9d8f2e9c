package device_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/test/scenario"
)

const (
	old     = `creationTimestamp: "2026-06-01T10:00:00Z"`
	stuck   = "stuck device-unavailable"
	waiting = "waiting device-unavailable"
	class   = `{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu.nvidia.com}, spec: {selectors: [{cel: {expression: "device.driver == 'gpu.nvidia.com'"}}]}}`
	refusal = `conditions: [{type: PodScheduled, status: "False", message: "0/2 nodes are available: 2 cannot allocate all claims."}]`
)

func node(name, metadata, spec, capacity, allocatable string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Node, metadata: {name: %s, %s}, spec: {%s},
  status: {capacity: {%s}, allocatable: {cpu: 4, pods: 110, %s}, conditions: [{type: Ready, status: "True"}]}}`, name, metadata, spec, capacity, allocatable)
}

const hasGPU = `labels: {nvidia.com/gpu.present: "true"}`

var (
	cpuNode = node("cpu", old, "", "", "")
	gpuNode = node("gpu", old+", "+hasGPU, "", "", "")
)

func pod(spec, status string) string {
	return `{apiVersion: v1, kind: Pod, metadata: {name: infer, namespace: ml, ` + old + `}, spec: {` + spec + `}, status: {phase: Pending, ` + status + `}}`
}

const usesClaim = `containers: [{name: app}], resourceClaims: [{name: gpu, resourceClaimName: gpu}]`

func claim(name, devices, status string) string {
	return fmt.Sprintf(`{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: %s, namespace: ml}, spec: {devices: {%s}}, status: {%s}}`, name, devices, status)
}

func asking(more string) string {
	return `requests: [{name: gpu, exactly: {deviceClassName: gpu.nvidia.com, allocationMode: ExactCount, ` + more + `}}]`
}

const allocated = `reservedFor: [{resource: pods, name: first, uid: u}], allocation: {devices: {results: [{request: gpu, driver: gpu.nvidia.com, pool: gpu, device: gpu-0}]},
  nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [gpu]}]}]}}`

func slice(devices string) string {
	return `{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: gpu},
  spec: {driver: gpu.nvidia.com, nodeName: gpu, pool: {name: gpu, resourceSliceCount: 1}, devices: [` + devices + `]}}`
}

var twoGPUs = slice(`{name: gpu-0, attributes: {numa: {int: 0}}}, {name: gpu-1, attributes: {numa: {int: 1}}}`)

func daemonSet(name, spec string) string {
	return `{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: ` + name + `, namespace: kube-system, ` + old + `}, spec: {template: {spec: {` + spec + `}}}}`
}

func agentPod(set, status string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s-x, namespace: kube-system, %s, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: %[1]s, uid: u, controller: true}]},
  spec: {nodeName: gpu, containers: [{name: agent, image: agent}]}, status: {phase: Running, %[3]s}}`, set, old, status)
}

const (
	ready    = `conditions: [{type: Ready, status: "True"}]`
	crashing = `containerStatuses: [{name: agent, restartCount: 9, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1}}}]`
)

func TestAClaimThatCannotBeAllocated(t *testing.T) {
	pending, one := pod(usesClaim, refusal), claim("gpu", asking("count: 1"), "")
	with := func(objects ...string) []string { return append(objects, class, cpuNode) }
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"it does not exist": {Objects: with(pod(usesClaim, "")), Want: stuck, Says: []string{"ResourceClaim ml/gpu, which does not exist"}},
		"more than a node has": {
			Objects: with(gpuNode, twoGPUs, pending, claim("gpu", asking("count: 4"), "")), Want: stuck, Says: []string{"has 2, short by 2", "at most 2"},
		},
		"another claim has one of the two": {
			Objects: with(gpuNode, twoGPUs, pending, claim("gpu", asking("count: 2"), ""), claim("other", asking("count: 1"), allocated)),
			Want:    stuck, Says: []string{"has 1 of 2 free, short by 1"},
		},
		"a constraint": {
			Objects: with(gpuNode, twoGPUs, pending, claim("gpu", asking("count: 2")+", constraints: [{matchAttribute: gpu.nvidia.com/numa}]", "")),
			Want:    stuck, Says: []string{"the same gpu.nvidia.com/numa"},
		},
		"all devices under a constraint": {
			Objects: with(gpuNode, twoGPUs, pending,
				claim("gpu", strings.Replace(asking(""), "ExactCount,", "All", 1)+", constraints: [{matchAttribute: gpu.nvidia.com/numa}]", "")),
			Want: stuck, Says: []string{"all of a node's devices"},
		},
		"a tainted device": {
			Objects: with(gpuNode, slice(`{name: gpu-0, taints: [{key: xid, effect: NoSchedule}]}`), pending, one), Want: stuck, Says: []string{"tainted them xid"},
		},
		"half a pool": {
			Objects: with(gpuNode, strings.Replace(twoGPUs, "Count: 1", "Count: 2", 1), pending, one), Want: stuck, Says: []string{"only a part of their pool"},
		},
		"the node with the devices is tainted": {
			Objects: with(node("gpu", old, "taints: [{key: nvidia.com/gpu, effect: NoSchedule}]", "", ""), twoGPUs, pending, one), Want: "stuck taint",
		},
		"the node with the devices is cordoned": {Objects: with(node("gpu", old, "unschedulable: true", "", ""), twoGPUs, pending, one), Want: "stuck node-cordoned"},
		"the pod selects other nodes": {
			Objects: with(gpuNode, twoGPUs, node("arm", "labels: {arch: arm}", "", "", ""), pod("nodeSelector: {arch: arm}, "+usesClaim, refusal), one),
			Want:    stuck, Says: []string{"such as gpu: it lacks arch=arm"},
		},
		"a shared claim is on a node that the pod does not select": {
			Objects: with(gpuNode, twoGPUs, node("arm", "labels: {arch: arm}", "", "", ""), pod("nodeSelector: {arch: arm}, "+usesClaim, refusal), claim("gpu", asking("count: 1"), allocated)),
			Want:    stuck, Says: []string{"whose devices are on node gpu"},
		},
		"the driver crashes": {
			Objects: with(gpuNode, pending, one, agentPod("nvidia-dra-driver-gpu-kubelet-plugin", crashing)),
			Want:    "stuck crash-loop, " + stuck, Says: []string{"node gpu publishes no ResourceSlice", "--previous"},
		},
		"a selector that is too costly is left to the scheduler": {
			Objects: with(gpuNode, twoGPUs, pending, claim("gpu", asking(`count: 1, selectors: [{cel: {expression: "`+
				strings.Repeat("[1,2,3,4,5,6,7,8,9,10].all(x, ", 4)+"x < 0"+strings.Repeat(")", 4)+`"}}]`), "")),
			Want: stuck, Says: []string{"cannot confirm"},
		},
	})
	t.Run("a cluster that serves only a beta of the API", scenario.AdviceCase{
		Objects: []string{cpuNode, pending}, Want: stuck, Says: []string{"cannot confirm"}, Never: []string{"does not exist"},
	}.Run)
}

func TestAClaimThatCannotBePrepared(t *testing.T) {
	bound := pod("nodeName: gpu, "+usesClaim, "")
	failed := func(message string) string {
		return `{apiVersion: v1, kind: Event, metadata: {name: e, namespace: ml}, involvedObject: {kind: Pod, namespace: ml, name: infer}, type: Warning,
  reason: FailedPrepareDynamicResources, lastTimestamp: "2026-06-01T11:59:00Z", message: "Failed to prepare dynamic resources: ` + message + `"}`
	}
	with := func(objects ...string) []string {
		return append(objects, class, gpuNode, bound, claim("gpu", asking("count: 1"), allocated))
	}
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"the driver is not registered": {
			Objects: with(failed("DRA driver gpu.nvidia.com is not registered")), Want: stuck, Says: []string{"has not registered with the kubelet"},
		},
		"the driver refuses": {
			Objects: with(failed("error preparing devices"), daemonSet("nvidia-dra-driver", ""), agentPod("nvidia-dra-driver", ready)),
			Want:    stuck, Says: []string{"kubectl logs pod/nvidia-dra-driver-x"},
		},
		"the driver crashes, and the events have expired": {
			Objects: with(agentPod("nvidia-dra-driver", crashing)), Want: "stuck crash-loop, " + stuck, Says: []string{"cannot prepare them"},
		},
		"nothing points to the devices": {Objects: with(), Want: "stuck unknown"},
		"the pod skips the scheduler": {
			Objects: []string{class, gpuNode, bound, claim("gpu", asking("count: 1"), "")}, Want: stuck, Says: []string{"Replace nodeName"},
		},
	})
}

func TestANodeThatDoesNotOfferItsGPUs(t *testing.T) {
	asks := func(count string) string {
		return pod(`containers: [{name: app, resources: {requests: {nvidia.com/gpu: `+count+`}}}]`,
			`conditions: [{type: PodScheduled, status: "False", message: "0/1 nodes are available: 1 Insufficient nvidia.com/gpu."}]`)
	}
	const name = "nvidia-device-plugin"
	plugin, runs := daemonSet(name, ""), agentPod(name, ready)
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"no plugin is installed": {
			Objects: []string{node("gpu", old+", labels: {node.kubernetes.io/instance-type: g5.xlarge}", "", "", ""), asks("1")},
			Want:    stuck, Says: []string{"finds no device plugin"}, Never: []string{"Add a node"},
		},
		"the plugin selects other nodes": {
			Objects: []string{gpuNode, asks("1"), daemonSet(name, "nodeSelector: {accelerator: nvidia}")}, Want: stuck, Says: []string{"only on nodes with accelerator=nvidia"},
		},
		"the driver under the plugin crashes": {
			Objects: []string{gpuNode, asks("1"), plugin, runs, agentPod("nvidia-driver-installer", crashing)},
			Want:    stuck + ", stuck crash-loop", Says: []string{"its driver, pod kube-system/nvidia-driver-installer-x"},
		},
		"another maker's plugin and a storage driver crash": {
			Objects: []string{gpuNode, asks("1"), plugin, runs, agentPod("amd-gpu-device-plugin", crashing), agentPod("gpu-csi-driver", crashing)},
			Want:    stuck + ", stuck crash-loop, stuck crash-loop", Says: []string{"runs and reports no device"},
		},
		"one of four is unhealthy": {
			Objects: []string{node("gpu", old, "", "nvidia.com/gpu: 4", "nvidia.com/gpu: 3"), asks("4"), plugin, runs}, Want: stuck, Says: []string{"offers 3 of its 4"},
		},
		"all four would be too few": {
			Objects: []string{node("gpu", old, "", "nvidia.com/gpu: 4", "nvidia.com/gpu: 3"), asks("8"), plugin, runs}, Want: "stuck insufficient-resources",
		},
		"the GPUs are partitioned": {
			Objects: []string{node("gpu", old+", "+hasGPU, "", "", "nvidia.com/mig-1g.5gb: 7"), asks("1"), plugin, runs},
			Want:    stuck, Says: []string{"as nvidia.com/mig-1g.5gb instead"},
		},
		"the node has just joined": {
			Objects: []string{node("gpu", `creationTimestamp: "2026-06-01T11:57:00Z", `+hasGPU, "", "", ""), asks("1"), plugin, agentPod(name, crashing)},
			Want:    "stuck crash-loop, " + waiting,
		},
		"the plugin crashes on a node with no GPU": {
			Objects: []string{node("gpu", old+", labels: {node.kubernetes.io/instance-type: m5.large}", "", "", ""), asks("1"), plugin, agentPod(name, crashing)},
			Want:    "stuck insufficient-resources, stuck crash-loop",
		},
		"the plugin runs on a machine that no label describes": {
			Objects: []string{node("gpu", old, "", "", ""), asks("1"), plugin, runs}, Want: stuck, Says: []string{"reports no device", "No label shows"},
		},
		"such a machine has no plugin": {Objects: []string{node("gpu", old, "", "", ""), asks("1")}, Want: "stuck insufficient-resources"},
	})
}
