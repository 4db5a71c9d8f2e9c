package scheduling_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/test/scenario"
)

// pendingPod needs 2 CPUs.
func pendingPod(spec string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop, creationTimestamp: "2026-06-01T11:00:00Z"},
  spec: {containers: [{name: app, resources: {requests: {cpu: 2}}}], %s}, status: {phase: Pending}}`, spec)
}

// fillerPod takes 3 CPUs.
func fillerPod(namespace, node string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s-filler, namespace: %s},
  spec: {nodeName: %[1]s, containers: [{name: app, resources: {requests: {cpu: 3}}}]}, status: {phase: Running}}`, node, namespace)
}

func taintSpec(key, value string) string {
	return fmt.Sprintf("taints: [{key: %s, value: %q, effect: NoSchedule}]", key, value)
}

func affinitySpec(expressions string) string {
	return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [" + expressions + "]}]}}}"
}

const cordonSpec = "unschedulable: true"

var taintCommands = []string{"kubectl patch", "kubectl taint", "uncordon"}

func TestADrainsTaintIsNeverToleratedOrRemoved(t *testing.T) {
	for mark, drainer := range map[string]string{
		"eks.amazonaws.com/nodegroup=unschedulable":     "an EKS node group update",
		"karpenter.sh/disrupted":                        "Karpenter",
		"karpenter.sh/disruption=disrupting":            "Karpenter",
		"ToBeDeletedByClusterAutoscaler=1780315200":     "the cluster autoscaler",
		"aws-node-termination-handler/spot-itn=abc":     "the AWS node termination handler",
		"cloud.google.com/impending-node-termination":   "GKE",
		"autoscaling.gke.io/defrag-candidate=178031520": "GKE",
		"remediator.kubernetes.azure.com/unschedulable": "AKS",
		"aks-node-termination-handler/preempt=abc":      "the AKS node termination handler",
		"atlassian.com/escalator=1780315200":            "Escalator",
		"autoscaling.cast.ai/draining=true":             "CAST AI",
	} {
		key, value, _ := strings.Cut(mark, "=")
		t.Run(mark, scenario.AdviceCase{
			Objects: []string{scenario.ReadyNode("a", "", taintSpec(key, value)), pendingPod("")},
			Want:    "stuck node-cordoned", Says: []string{"drained by " + drainer}, Never: taintCommands,
		}.Run)
	}
}

func TestTaintAdvice(t *testing.T) {
	system := scenario.ReadyNode("a-system", "", taintSpec("CriticalAddonsOnly", "true"))
	never := append([]string{"tolerate the taint"}, taintCommands...)
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"only system nodes": {Objects: []string{system, pendingPod("")}, Want: "stuck taint", Says: []string{"system add-ons", "Add a node"}, Never: never},
		"a cordoned system node": {
			Objects: []string{scenario.ReadyNode("a", "", cordonSpec+", "+taintSpec("CriticalAddonsOnly", "")), pendingPod("")}, Want: "stuck taint", Never: never,
		},
		"a system node and a team's": {
			Objects: []string{system, scenario.ReadyNode("b", "", taintSpec("team", "ml")), pendingPod("")},
			Want:    "stuck taint", Says: []string{"kubectl taint node b team"}, Never: []string{"CriticalAddonsOnly"},
		},
		"an empty system node and a full worker": {
			Objects: []string{system, scenario.ReadyNode("b", "", ""), fillerPod("shop", "b"), pendingPod("")},
			Want:    "stuck insufficient-resources", Never: []string{"CriticalAddonsOnly"},
		},
		"the drain of an unlisted program": {Objects: []string{scenario.ReadyNode("a", "", taintSpec("example.com/draining", "")), pendingPod("")}, Want: "stuck taint", Never: never},
		"a node for GKE's own components": {
			Objects: []string{scenario.ReadyNode("a", "", taintSpec("components.gke.io/gke-managed-components", "true")), pendingPod("")},
			Want:    "stuck taint", Says: []string{"system add-ons"}, Never: never,
		},
		"Cluster API's start-up taint": {
			Objects: []string{scenario.ReadyNode("a", "", taintSpec("node.cluster.x-k8s.io/uninitialized", "")), pendingPod("")},
			Want:    "stuck node-not-ready", Never: never,
		},
		"a site's own start-up taint": {
			Objects: []string{scenario.ReadyNode("a", "", taintSpec("example.com/gpu-not-ready", "")), pendingPod("")},
			Want:    "stuck taint", Says: []string{"Check the agent"}, Never: never,
		},
		"a team's node that is being drained, and one that stays": {
			Objects: []string{
				scenario.ReadyNode("a", "cloud.google.com/active-node-maintenance: ONGOING", taintSpec("team", "ml")), scenario.ReadyNode("b", "", taintSpec("team", "ml")), pendingPod(""),
			},
			Want: "stuck taint", Says: []string{"kubectl taint node b team"},
		},
	})
}

func TestTheControlPlaneIsNotMeantForOrdinaryPods(t *testing.T) {
	for _, label := range []string{
		"node-role.kubernetes.io/control-plane: ''", "node-role.kubernetes.io/master: 'true'", "node-role.kubernetes.io/controlplane: 'true'",
		"node-role.kubernetes.io/etcd: 'true'", "kubernetes.io/role: master", "node.kubernetes.io/role: control-plane", "node.kubernetes.io/master: ''",
		"role: master", "node-role: control-plane",
	} {
		for condition, spec := range map[string]string{
			"cordoned": cordonSpec, "tainted": taintSpec("node-role.kubernetes.io/control-plane", ""), "reserved": taintSpec("dedicated", "master"), "full": "",
		} {
			controlPlane := []string{scenario.ReadyNode("cp", label+", disk: ssd", spec)}
			if condition == "full" {
				controlPlane = append(controlPlane, fillerPod("kube-system", "cp"))
			}
			never := []string{"uncordon", "node cp", "Node cp"}
			t.Run(label+" "+condition, func(t *testing.T) {
				scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
					"a worker's taint": {
						Objects: append([]string{scenario.ReadyNode("worker", "", taintSpec("team", "ml")), pendingPod("")}, controlPlane...),
						Want:    "stuck taint", Says: []string{"team=ml"}, Never: never,
					},
					"the pod's affinity": {
						Objects: append([]string{scenario.ReadyNode("worker", "disk: hdd", ""), pendingPod(affinitySpec("{key: disk, operator: NotIn, values: [hdd]}"))}, controlPlane...),
						Want:    "stuck node-selector", Says: []string{"node affinity", "no worker node"}, Never: never,
					},
					"a full worker": {
						Objects: append([]string{scenario.ReadyNode("worker", "", ""), fillerPod("shop", "worker"), pendingPod("")}, controlPlane...),
						Want:    "stuck insufficient-resources", Never: never,
					},
				})
			})
		}
	}
}

func TestPodsThatDoRunOnTheControlPlane(t *testing.T) {
	const role = "node-role.kubernetes.io/control-plane: ''"
	cordoned, worker, gpuWorker := scenario.ReadyNode("cp", role, cordonSpec), scenario.ReadyNode("worker", "", ""), scenario.ReadyNode("gpu", "", taintSpec("gpu", ""))
	isCordon := func(objects ...string) scenario.AdviceCase {
		return scenario.AdviceCase{Objects: objects, Want: "stuck node-cordoned", Says: []string{"Node cp "}}
	}
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"a single node":       isCordon(cordoned, pendingPod("")),
		"no workers":          isCordon(cordoned, scenario.ReadyNode("cp2", role, ""), fillerPod("shop", "cp2"), pendingPod("")),
		"a selector for it":   isCordon(cordoned, worker, pendingPod("nodeSelector: {"+role+"}")),
		"an affinity for it":  isCordon(cordoned, worker, pendingPod(affinitySpec("{key: node-role.kubernetes.io/control-plane, operator: Exists}"))),
		"a pod pinned to it":  isCordon(cordoned, worker, pendingPod("nodeSelector: {kubernetes.io/hostname: cp}")),
		"a toleration for it": isCordon(cordoned, gpuWorker, pendingPod("tolerations: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]")),
		"a volume on it": isCordon(cordoned, worker, pendingPod("volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]"),
			`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: shop, annotations: {pv.kubernetes.io/bind-completed: "yes"}},
  spec: {volumeName: local}, status: {phase: Bound}}`,
			`{apiVersion: v1, kind: PersistentVolume, metadata: {name: local}, status: {phase: Bound},
  spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [cp]}]}]}}}}`),
		"a schedulable server that workloads have filled": {
			Objects: []string{scenario.ReadyNode("cp", role, ""), fillerPod("shop", "cp"), gpuWorker, pendingPod("")}, Want: "stuck insufficient-resources",
		},
		"a schedulable server with room": {Objects: []string{scenario.ReadyNode("cp", role, ""), gpuWorker, pendingPod("")}, Want: "stuck scheduler-down", Says: []string{"no answer from scheduler"}},
		"its taint stays where there are workers": {
			Objects: []string{scenario.ReadyNode("cp", role, taintSpec("node-role.kubernetes.io/control-plane", "")), worker, pendingPod("nodeSelector: {" + role + "}")},
			Want:    "stuck taint", Says: []string{"kubectl patch"}, Never: []string{"kubectl taint"},
		},
	})
}

func TestASchedulingGateIsNeverRemoved(t *testing.T) {
	for gates, says := range map[string]string{
		"{name: kueue.x-k8s.io/admission}":                          "kubectl get workloads.kueue.x-k8s.io -n shop",
		"{name: example.com/scan}, {name: kueue.x-k8s.io/topology}": "Kueue",
		"{name: scheduling.volcano.sh/queue-allocation-gate}":       "kubectl get podgroups.scheduling.volcano.sh -n shop",
		"{name: example.com/fair-share}":                            "controller",
	} {
		t.Run(gates, scenario.AdviceCase{
			Objects: []string{scenario.ReadyNode("a", "", ""), pendingPod("schedulingGates: [" + gates + "]")},
			Want:    "stuck scheduling-gated", Says: []string{says}, Never: []string{"kubectl patch", "kubectl edit", "schedulingGates"},
		}.Run)
	}
}

func TestAffinityIsNotCalledASelector(t *testing.T) {
	ssd, west := scenario.ReadyNode("a", "disk: ssd", ""), scenario.ReadyNode("b", "rack: west", "")
	isAffinity := func(spec string) scenario.AdviceCase {
		return scenario.AdviceCase{Objects: []string{ssd, west, pendingPod(spec)}, Want: "stuck node-selector", Says: []string{"Unmatched node affinity blocks", "a node affinity", "the node affinity"}, Never: []string{"select"}}
	}
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"one value":             isAffinity(affinitySpec("{key: disk, operator: In, values: [nvme]}")),
		"labels on other nodes": isAffinity(affinitySpec("{key: disk, operator: Exists}, {key: rack, operator: Exists}")),
		"beside a selector":     isAffinity("nodeSelector: {disk: ssd}, " + affinitySpec("{key: gpu, operator: Exists}")),
		"a node's name": isAffinity(`affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
  {matchFields: [{key: metadata.name, operator: In, values: [gone]}]}]}}}`),
		"a selector beside an affinity": {
			Objects: []string{ssd, pendingPod("nodeSelector: {gpu: big}, " + affinitySpec("{key: disk, operator: Exists}"))},
			Want:    "stuck node-selector", Says: []string{"selects gpu=big", "the node selector"}, Never: []string{"affinity"},
		},
		"where only the scheduler reports it": {
			Objects: []string{ssd, strings.Replace(pendingPod(affinitySpec("{key: disk, operator: Exists}")), "phase: Pending", `phase: Pending, conditions: [{type: PodScheduled,
  status: "False", reason: Unschedulable, message: "0/1 nodes are available: 1 node(s) didn't match Pod's node affinity/selector."}]`, 1)},
			Want: "stuck node-selector", Says: []string{"unmatched node affinity"}, Never: []string{"select"},
		},
	})
}

func TestWhyANodeIsNotReady(t *testing.T) {
	const network = "container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:Network plugin returns error: cni plugin not initialized"
	unready := func(said, more string) []string {
		conditions := fmt.Sprintf(`status: "False", message: %q}, %s`, said, more)
		return []string{strings.Replace(scenario.ReadyNode("a", "", ""), `status: "True"}`, conditions, 1), pendingPod("")}
	}
	isRuntime := func(said, more string) scenario.AdviceCase {
		return scenario.AdviceCase{Objects: unready(said, more), Want: "stuck node-not-ready", Says: []string{": its container runtime", "Check the container runtime"}}
	}
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"down":             isRuntime("container runtime is down", ""),
		"never answered":   isRuntime("container runtime status check may not have completed yet", ""),
		"not ready":        isRuntime("container runtime not ready: RuntimeReady=false reason:DockerDaemonNotReady", ""),
		"lists no pods":    isRuntime("PLEG is not healthy: pleg was last seen active 9m ago; threshold is 3m0s", ""),
		"with the network": isRuntime("["+network+", container runtime is down]", ""),
		"by a monitor":     isRuntime("", `{type: ContainerRuntimeUnhealthy, status: "True"}`),
		"a new node": {
			Objects: []string{strings.Replace(unready("container runtime is down", "")[0], "name: a,", `name: a, creationTimestamp: "2026-06-01T11:58:00Z",`, 1), pendingPod("")},
			Want:    "waiting node-not-ready", Says: []string{"container runtime"},
		},
		"the network only": {Objects: unready(network, ""), Want: "stuck node-not-ready", Says: []string{"network plugin"}, Never: []string{"runtime"}},
		"something else":   {Objects: unready("node is shutting down", `{type: ContainerRuntimeReady, status: "True"}`), Want: "stuck node-not-ready", Never: []string{"runtime"}},
	})
}
