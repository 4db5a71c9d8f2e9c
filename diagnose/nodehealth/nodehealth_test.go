package nodehealth_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/test/scenario"
)

// Each case is diagnosed at noon.
const (
	silent    = "status: Unknown"
	noNetwork = `status: "False", message: "container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady"`
	ofPool    = "karpenter.sh/nodepool: apps"
)

func node(name, created, labels, spec, ready, since string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Node, metadata: {name: %s, creationTimestamp: "2026-06-01T%s:00Z", labels: {%s}}, spec: {%s},
  status: {allocatable: {cpu: 4, pods: 110}, conditions: [{type: Ready, %s, lastTransitionTime: "2026-06-01T%s:00Z"}]}}`,
		name, created, labels, spec, ready, since)
}

func lost(spec, since string) string { return node("a", "01:00", "", spec, silent, since) }

const terminating = `{apiVersion: v1, kind: Pod, metadata: {name: web-1, namespace: shop, deletionTimestamp: "2026-06-01T11:40:00Z"},
  spec: {nodeName: a, containers: [{name: main, image: app}]}, status: {phase: Running}}`

const pending = `{apiVersion: v1, kind: Pod, metadata: {name: web-1, namespace: shop, creationTimestamp: "2026-06-01T11:00:00Z"},
  spec: {containers: [{name: main, image: app}]}, status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]}}`

func TestLostNodes(t *testing.T) {
	const stuck = "stuck node-not-ready"
	const noCloud = "taints: [{key: node.cloudprovider.kubernetes.io/uninitialized, effect: NoSchedule}]"
	const shutDown = "taints: [{key: node.cloudprovider.kubernetes.io/shutdown, effect: NoSchedule}]"
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"its terminating pods are in its finding": {
			Objects: []string{lost("", "11:30"), terminating}, Want: stuck,
			Says: []string{"1 pod cannot finish terminating", "out-of-service"}, Never: []string{"delete node"},
		},
		"a pod outlives its node":                    {Objects: []string{scenario.ReadyNode("b", "", ""), terminating}, Want: stuck, Says: []string{"no longer exists"}},
		"one that may be rebooting is not reported":  {Objects: []string{lost("", "11:58")}, Want: "nothing"},
		"nor is one that was drained for an upgrade": {Objects: []string{lost("unschedulable: true", "11:30")}, Want: "nothing"},
		"unless it does not come back":               {Objects: []string{lost("unschedulable: true", "09:00")}, Want: stuck},
		"or was not empty":                           {Objects: []string{lost("unschedulable: true", "11:30"), terminating}, Want: stuck},
		"nodes that fall silent together share a finding": {
			Objects: []string{lost("", "11:00"), node("b", "01:00", "", "", silent, "11:01"), node("c", "01:00", "", "", silent, "11:02")},
			Want:    stuck, Says: []string{"Silent kubelet blocks 3 nodes", "3 of 3 nodes fell silent together"}, Never: []string{"delete node"},
		},
		"those that do so hours apart do not": {
			Objects: []string{lost("", "11:00"), node("b", "01:00", "", "", silent, "09:00"), node("c", "01:00", "", "", silent, "07:00")},
			Want:    stuck + ", " + stuck + ", " + stuck,
		},
		"nodes without a network plugin share one too": {
			Objects: []string{node("a", "11:00", "", "", noNetwork, "11:00"), node("b", "11:10", "", "", noNetwork, "11:10"), pending},
			Want:    stuck, Says: []string{"2 of 2 nodes have no working network plugin"},
		},
		"and so do nodes that keep the same start-up taint": {
			Objects: []string{node("a", "11:00", "", noCloud, `status: "True"`, "11:00"), node("b", "11:10", "", noCloud, `status: "True"`, "11:10")},
			Want:    stuck, Says: []string{"2 of 2 nodes report Ready but still carry"},
		},
		"a ready node never gets its route": {
			Objects: []string{node("a", "11:00", "", "taints: [{key: node.kubernetes.io/network-unavailable, effect: NoSchedule}]",
				`status: "True"}, {type: NetworkUnavailable, status: "True"`, "11:00")},
			Want: stuck, Says: []string{"network-unavailable"},
		},
		"AKS stops nodes on purpose": {Objects: []string{lost(`providerID: "azure:///a", `+shutDown, "02:00")}, Want: "nothing"},
		"a control plane's Node is not to be deleted": {
			Objects: []string{node("a", "01:00", `node-role.kubernetes.io/control-plane: ""`, "", silent, "11:00")}, Want: stuck, Never: []string{"delete node"},
		},
	})
}

func TestNodesThatNeverStart(t *testing.T) {
	const notJoining = "stuck node-not-joining"
	claim := func(created, conditions string) string {
		return fmt.Sprintf(`{apiVersion: karpenter.sh/v1, kind: NodeClaim, metadata: {name: apps-a, creationTimestamp: "2026-06-01T%s:00Z"},
  status: {conditions: [{type: Launched, status: "True"}, %s]}}`, created, conditions)
	}
	history := func(name string, reasons ...string) string {
		var events []string
		for _, reason := range reasons {
			events = append(events, fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {name: %s.%s, namespace: default},
  involvedObject: {kind: Node, name: %[1]s}, reason: %[2]s, firstTimestamp: "2026-06-01T11:20:00Z"}`, name, reason))
		}
		return strings.Join(events, "\n---\n")
	}
	const plugin = `{apiVersion: v1, kind: Pod, metadata: {name: aws-node-1, namespace: kube-system, creationTimestamp: "2026-06-01T11:00:00Z",
  ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: aws-node, uid: u, controller: true}]},
  spec: {nodeName: a, hostNetwork: true, containers: [{name: main, image: cni}]},
  status: {phase: Pending, containerStatuses: [{name: main, state: {waiting: {reason: ImagePullBackOff, message: "manifest unknown"}}}]}}`
	newest := node("c", "11:57", "eks.amazonaws.com/nodegroup: workers", "", noNetwork, "11:57")
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"a NodePool's nodes share one finding": {
			Objects: []string{node("a", "11:00", ofPool, "", noNetwork, "11:00"), node("b", "11:10", ofPool, "", noNetwork, "11:10")},
			Want:    notJoining, Says: []string{"blocks 2 nodes", "network plugin"},
		},
		"the plugin's own fault is the root": {Objects: []string{node("a", "11:00", "", "", noNetwork, "11:00"), plugin}, Want: "stuck image-pull"},
		"a site's own start-up taint stays": {
			Objects: []string{
				node("a", "11:00", ofPool, "taints: [{key: example.com/warming, effect: NoSchedule}]", `status: "True"`, "11:01"), pending,
				strings.Replace(claim("11:00", `{type: Registered, status: "True"},
  {type: Initialized, status: Unknown, reason: StartupTaintsExist, message: 'StartupTaint "example.com/warming:NoSchedule" still exists'}`),
					"status: {", "status: {nodeName: a, ", 1),
				`{apiVersion: v1, kind: Event, metadata: {name: e, namespace: shop}, involvedObject: {kind: Pod, namespace: shop, name: web-1}, reason: Nominated,
  source: {component: karpenter}, message: "Pod should schedule on: nodeclaim/apps-a, node/a", firstTimestamp: "2026-06-01T11:00:00Z", lastTimestamp: "2026-06-01T11:59:00Z"}`,
			},
			Want: notJoining, Says: []string{"start-up taint example.com/warming"},
		},
		"two start-up taints stay, and the events have expired": {
			Objects: []string{
				node("a", "11:00", ofPool, "taints: [{key: example.com/hold, effect: NoSchedule}, {key: example.com/logs, effect: NoSchedule}]", `status: "True"`, "11:01"), pending,
				`{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: apps}}`,
				strings.Replace(claim("11:00", `{type: Registered, status: "True"},
  {type: Initialized, status: Unknown, reason: StartupTaintsExist, message: 'StartupTaint "example.com/hold:NoSchedule" still exists'}`),
					"status: {", "status: {nodeName: a, ", 1),
			},
			Want: notJoining, Says: []string{"example.com/hold and example.com/logs"}, Never: []string{"tolerat", "Check that Karpenter runs"},
		},
		"a node joins without Karpenter's taint": {
			Objects: []string{claim("11:48", `{type: Registered, status: "False", reason: UnregisteredTaintNotFound}`)},
			Want:    notJoining, Says: []string{"--register-with-taints"}, Never: []string{"security groups"},
		},
		"a node never offers its device, and no pod waits any more": {
			Objects: []string{strings.Replace(claim("10:00", `{type: Registered, status: "True"},
  {type: Initialized, status: Unknown, reason: ResourceNotRegistered, message: 'Resource "amd.com/gpu" was requested but not registered'}`),
				"status: {", "status: {nodeName: a, ", 1)},
			Want: notJoining, Says: []string{"never offered its amd.com/gpu"},
		},
		"a node that is still starting":      {Objects: []string{node("a", "11:55", ofPool, "", noNetwork, "11:55")}, Want: "nothing"},
		"an instance that no pod waits for":  {Objects: []string{claim("11:48", "")}, Want: notJoining, Says: []string{"has not joined"}},
		"an instance that was just launched": {Objects: []string{claim("11:58", "")}, Want: "nothing"},
		"each node is replaced before it is old": {
			Objects: []string{pending, newest, history("a", "Starting", "RemovingNode"), history("b", "Starting", "RemovingNode")},
			Want:    notJoining, Says: []string{"node group workers. 2 joined and were removed"},
		},
		"earlier nodes that did their work do not count": {
			Objects: []string{pending, newest, history("a", "Starting", "NodeReady", "RemovingNode"), history("b", "Starting", "NodeReady", "RemovingNode")},
			Want:    "waiting node-not-ready",
		},
	})
}
