package nodehealth

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Details are the details of taint, node-cordoned and node-not-ready.
type Details struct {
	diagnose.BaseDetails
	// Nodes are the ones that come closest, the subject or best first.
	Nodes  []string `json:"nodes"`
	Taints []string `json:"taints,omitempty"`
	// DrainedBy names the program that is draining the node.
	DrainedBy string `json:"drainedBy,omitempty"`
}

// MaxNodesNamed is how many nodes a finding lists.
const MaxNodesNamed = 10

// NewDetails lists the nodes and the taints that a finding is about.
func NewDetails(names []string, taints []corev1.Taint) *Details {
	named := &Details{Nodes: names}
	for _, taint := range taints {
		named.Taints = append(named.Taints, taint.ToString())
	}
	return named
}

// NewNodes selects the nodes for which IsNew holds.
func NewNodes(facts *diagnose.Facts) fit.Trait {
	return fit.Trait{Name: "new", Has: func(node *corev1.Node) bool { return IsNew(facts, node) }}
}

// IsNew reports whether the node is young enough to be still starting, and its kubelet has not gone silent.
func IsNew(facts *diagnose.Facts, node *corev1.Node) bool {
	return facts.Age(node.CreationTimestamp.Time) < diagnose.NodeStartTime && state.ReadyCondition(node).Status != corev1.ConditionUnknown
}

// ExplainUnready explains a node that is down or has not finished starting.
func ExplainUnready(facts *diagnose.Facts, node *corev1.Node) diagnose.Finding {
	ready := state.ReadyCondition(node)
	finding := diagnose.Finding{
		Cause: NotReady, Subject: state.Nodes.RefTo(node), Details: NewDetails([]string{node.Name}, node.Spec.Taints),
		Advice: []diagnose.Advice{{Text: "Check the machine and its kubelet, or replace the node:",
			Command: facts.Kubectl("describe", "node", node.Name)}},
	}
	if ready.Status != corev1.ConditionTrue {
		finding.Evidence = []text.Text{diagnose.Quote("Node", ready.Message)}
	}
	if waiting := recentDowntime(facts, node); waiting != "" && !IsNew(facts, node) {
		return diagnose.AsWaiting(finding, waiting)
	}
	lasted := text.Duration(facts.Age(downSince(node)))
	switch fault := readinessFault(node); {
	case IsNew(facts, node):
		finding.State, finding.Advice = diagnose.Waiting, nil
		finding.Summary = text.Sprintf("Node %s joined %s ago and is still starting.",
			node.Name, text.Duration(facts.Age(node.CreationTimestamp.Time)))
		if fault == message.Runtime {
			finding.Summary += " Its container runtime is not up yet."
		}
		return finding
	case ready.Status == corev1.ConditionTrue:
		finding.Summary = text.Sprintf("Node %s reports Ready but still carries the taint %s.",
			node.Name, text.List(StartupTaints(facts, node)))
		finding.Advice[0].Text = "Check the network, storage or cloud agent that should remove the taint:"
	case ready.Status == corev1.ConditionUnknown:
		finding.Summary = text.Sprintf("Node %s is not ready: its kubelet has been silent for %s.", node.Name, lasted)
	case fault == message.Runtime:
		finding.Summary = text.Sprintf("Node %s has not been ready for %s: its container runtime is down or does not answer.",
			node.Name, lasted)
		finding.Advice[0].Text = "Check the container runtime on the machine (containerd or CRI-O) and restart it, or replace the node:"
	case fault == message.NetworkPlugin:
		finding.Summary = text.Sprintf("Node %s has not been ready for %s: its network plugin is not ready.", node.Name, lasted)
		finding.Advice = []diagnose.Advice{
			diagnose.NodePodsAdvice(facts, node.Name, "Find the plugin's pod on that node and read its log. If there is none, install the plugin:"),
		}
	default:
		finding.Summary = text.Sprintf("Node %s has not been ready for %s.", node.Name, lasted)
	}
	if shared := outageOf(facts, node); shared != nil {
		shared.share(facts, node, &finding)
	}
	if agent := failingAgent(facts, node); agent != nil {
		finding.Advice = slices.Insert(finding.Advice, 0, diagnose.Advice{
			Text:    text.Sprintf("The node waits for %s, which is not ready. See why:", agent.Ref()),
			Command: facts.KubectlOn("describe", agent.Ref()),
		})
	}
	if neverInitialized(node) {
		asPoolFault(facts, node, &finding)
	} else if !state.IsReady(node) {
		addTerminatingPods(facts, node, &finding)
	}
	return finding
}

// readinessFault returns the fault that the kubelet or a node problem detector reports.
func readinessFault(node *corev1.Node) message.Fault {
	for _, condition := range node.Status.Conditions {
		switch condition.Type {
		case "ContainerRuntimeUnhealthy", "ContainerRuntimeProblem":
			if condition.Status == corev1.ConditionTrue {
				return message.Runtime
			}
		case "ContainerRuntimeReady":
			if condition.Status == corev1.ConditionFalse {
				return message.Runtime
			}
		}
	}
	return message.NodeFault(state.ReadyCondition(node).Message)
}

func nodeNamedLike(facts *diagnose.Facts, name string) string {
	type key string
	return diagnose.Memo(facts, key(name), func() string { return typo.Nearest(name, typo.NamesOf(facts.Model().Nodes())) })
}

// PodOnLostNode finds pods that were given a node which is not there to start them.
func PodOnLostNode(facts *diagnose.Facts, pod *state.Pod) []diagnose.Finding {
	if !facts.HasIn(pod.Namespace, state.Nodes) {
		return nil
	}
	node := facts.Cluster.Nodes.Named(pod.Node)
	if node == nil && facts.HasAll(state.Nodes) {
		return []diagnose.Finding{{
			Cause: NotReady, Subject: state.Nodes.Ref("", pod.Node),
			Summary: text.Sprintf("Node %s does not exist, and pods are assigned to it.%s",
				pod.Node, typo.Hint(nodeNamedLike(facts, pod.Node))),
			Advice: []diagnose.Advice{{Text: "Such pods are removed within a minute. If they come back, look for nodeName in their template:",
				Command: facts.KubectlOn("get", facts.WorkloadOf(pod), "-o", "yaml")}},
		}}
	}
	if node == nil || state.IsReady(node) {
		return nil
	}
	// A kubelet that has reported on the pod is running, even if the saved node has no conditions.
	if state.ReadyCondition(node).Status == "" && len(pod.Suspect.Status.ContainerStatuses) > 0 {
		return nil
	}
	// A kubelet that still answers runs host-network pods, and one of those failing may be why the node is not ready.
	if pod.Suspect.Spec.HostNetwork && state.ReadyCondition(node).Status == corev1.ConditionFalse {
		return nil
	}
	return []diagnose.Finding{ExplainUnready(facts, node)}
}

// OutOfServiceAdvice says how to release the pods and volumes of a node that is down.
func OutOfServiceAdvice(facts *diagnose.Facts, node string) diagnose.Advice {
	return diagnose.Advice{
		Text:    "Make sure that the machine is powered off, or two writers may corrupt the disk. Then have its pods and volumes released:",
		Command: facts.Kubectl("taint", "node", node, corev1.TaintNodeOutOfService+"=nodeshutdown:NoExecute"),
	}
}

// titleOf names what keeps a node out of use, for a headline that would otherwise say that a node blocks a node.
func titleOf(node *corev1.Node) string {
	switch {
	case state.IsReady(node):
		return "Start-up taint"
	case state.ReadyCondition(node).Status == corev1.ConditionUnknown:
		return "Silent kubelet"
	case readinessFault(node) == message.NetworkPlugin:
		return "Unready network plugin"
	case readinessFault(node) == message.Runtime:
		return "Unready container runtime"
	}
	return "Unready kubelet"
}
