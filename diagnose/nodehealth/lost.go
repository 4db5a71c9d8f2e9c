package nodehealth

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

const (
	// lostTime is how long a node gets to come back, as from a reboot. Kubernetes evicts its pods after the same.
	lostTime = 5 * time.Minute
	// maintenanceTime replaces lostTime for a node that was drained before it went down.
	maintenanceTime = time.Hour

	shutdownTaint = "node.cloudprovider.kubernetes.io/shutdown"
)

// downSince returns when the node last became ready or unready.
func downSince(node *corev1.Node) time.Time {
	return cmp.Or(state.ReadyCondition(node).LastTransitionTime.Time, node.CreationTimestamp.Time)
}

func hasTaint(node *corev1.Node, key string) bool {
	return slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == key })
}

// suspectPodsOn returns the node's suspect and terminating pods. A node that is down has no others, so this avoids listing every pod.
func suspectPodsOn(facts *diagnose.Facts, node string) []*state.Pod {
	type key struct{}
	return diagnose.Memo(facts.Actual(), key{}, func() map[string][]*state.Pod {
		byNode := map[string][]*state.Pod{}
		for _, pod := range slices.Concat(facts.TerminatingPods(), facts.Suspects()) {
			byNode[pod.Node] = append(byNode[pod.Node], pod)
		}
		return byNode
	})[node]
}

// awaitsKubelet reports whether the pod is being deleted, and only its kubelet can confirm that it has stopped.
func awaitsKubelet(pod *state.Pod) bool {
	if !pod.Terminating || pod.Finished() {
		return false
	}
	// With no grace period left, only a finalizer keeps it.
	grace := pod.Stopped.DeletionGracePeriodSeconds
	return grace == nil || *grace > 0 || len(pod.Stopped.Finalizers) == 0
}

func runsOnlyAgents(facts *diagnose.Facts, node *corev1.Node) bool {
	return !slices.ContainsFunc(suspectPodsOn(facts, node.Name), func(pod *state.Pod) bool { return !drain.IsNodeAgent(pod) })
}

// recentDowntime returns the summary for a node that has not been down for long, or "" for any other.
func recentDowntime(facts *diagnose.Facts, node *corev1.Node) text.Text {
	down := facts.Age(downSince(node))
	drained := (node.Spec.Unschedulable || fit.Drainer(node) != "") && runsOnlyAgents(facts, node)
	switch {
	case state.IsReady(node):
	case drained && down < maintenanceTime:
		return text.Sprintf("Node %s was taken out of service and has been down for %s, as in an upgrade or a reboot.", node.Name, text.Duration(down))
	case down < lostTime:
		return text.Sprintf("Node %s has not been ready for %s, and may be restarting.", node.Name, text.Duration(down))
	}
	return ""
}

// isDeallocated reports whether AKS has stopped the node in order to start it again at the next scale-up, as its Deallocate mode does.
func isDeallocated(facts *diagnose.Facts, node *corev1.Node) bool {
	return strings.HasPrefix(node.Spec.ProviderID, "azure://") && hasTaint(node, shutdownTaint) && runsOnlyAgents(facts, node)
}

// addTerminatingPods says which pods cannot terminate on a node that is down, and how to release them.
func addTerminatingPods(facts *diagnose.Facts, node *corev1.Node, finding *diagnose.Finding) {
	held := slices.DeleteFunc(slices.Clone(suspectPodsOn(facts, node.Name)), func(pod *state.Pod) bool { return !awaitsKubelet(pod) })
	if i := slices.IndexFunc(held, (*state.Pod).MayBeStuckTerminating); i >= 0 {
		finding.Summary += text.Sprintf(" %s cannot replace pod %s.", held[i].Owner, text.Of(held[i].Namespace, held[i].Name))
	} else if len(held) > 0 {
		finding.Summary += text.Sprintf(" %s cannot finish terminating on it.", text.Count(len(held), "pod"))
	}
	if !drain.IsSilent(node) {
		return
	}
	if hasTaint(node, shutdownTaint) {
		finding.Evidence = append(finding.Evidence, "The cloud reports that its machine is shut down.")
	}
	switch {
	case len(held) > 0 && !hasTaint(node, corev1.TaintNodeOutOfService):
		finding.Advice = append(finding.Advice, OutOfServiceAdvice(facts, node.Name))
	case node.DeletionTimestamp == nil && !state.IsControlPlane(node) && outageOf(facts, node) == nil:
		finding.Advice = append(finding.Advice, diagnose.Advice{
			Text:    "Only if the machine is powered off for good, remove its Node, which also deletes the pods that it still has:",
			Command: facts.Kubectl("delete", "node", node.Name),
		})
	}
}
