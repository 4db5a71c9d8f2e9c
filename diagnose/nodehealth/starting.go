package nodehealth

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// networkPlugins are words in the names of the DaemonSets that give a node its pod network.
var networkPlugins = []string{
	"cni", "aws-node", "azure-cns", "netd", "anetd", "calico", "canal", "cilium", "flannel", "weave", "antrea", "kindnet", "kube-router",
	"ovn", "ovnkube", "multus",
}

// neverInitialized reports whether the node is one of Karpenter's that has yet to finish starting for the first time.
func neverInitialized(node *corev1.Node) bool {
	return node.Labels[nodepool.PoolLabel] != "" && node.Labels[nodepool.InitializedLabel] != "true" &&
		// A node that Karpenter has adopted, or one saved without the label, has been ready if its condition has changed since.
		downSince(node).Sub(node.CreationTimestamp.Time) < diagnose.NodeStartTime &&
		state.ReadyCondition(node).Status != corev1.ConditionUnknown
}

// StartupTaints returns the keys of the taints that an agent has yet to remove, with those that only Karpenter's objects call so.
func StartupTaints(facts *diagnose.Facts, node *corev1.Node) []string {
	keys := fit.StartupTaints(node)
	if !neverInitialized(node) || !facts.HasIfReadable(state.NodeClaims) || facts.NodeClaimOf(node.Name) == nil {
		return keys
	}
	initialized := meta.FindStatusCondition(facts.NodeClaimOf(node.Name).Status.Conditions, "Initialized")
	if initialized == nil || initialized.Reason != "StartupTaintsExist" {
		return keys
	}
	// The NodeClaim names only the first that is left. The others are those that the pool does not keep on its nodes.
	facts.HasIfReadable(state.NodePools)
	pool := facts.Cluster.NodePools.Named(node.Labels[nodepool.PoolLabel])
	for _, taint := range fit.PersistentTaints(node) {
		temporary := pool != nil && !slices.ContainsFunc(pool.Spec.Template.Spec.Taints, func(kept corev1.Taint) bool { return kept.Key == taint.Key })
		if temporary || strings.Contains(initialized.Message, `"`+taint.Key+":") || strings.Contains(initialized.Message, `"`+taint.Key+"=") {
			keys = append(keys, taint.Key)
		}
	}
	return diagnose.Distinct(keys)
}

// StillStarting reports whether the node is one of Karpenter's, and the taints all go once it has started.
func StillStarting(facts *diagnose.Facts, node *corev1.Node, taints []corev1.Taint) bool {
	keys := StartupTaints(facts, node)
	return neverInitialized(node) && !slices.ContainsFunc(taints, func(taint corev1.Taint) bool { return !slices.Contains(keys, taint.Key) })
}

// keepsStartupTaint is for a node that is ready. Other start-up taints than these are also left on for good, to keep pods away.
func keepsStartupTaint(facts *diagnose.Facts, node *corev1.Node) bool {
	if len(node.Spec.Taints) == 0 || IsNew(facts, node) {
		return false
	}
	return slices.ContainsFunc(StartupTaints(facts, node), func(key string) bool {
		return neverInitialized(node) || strings.HasSuffix(key, "/uninitialized") || strings.HasSuffix(key, "/agent-not-ready") ||
			key == corev1.TaintNodeNetworkUnavailable && longWithoutRoute(facts, node)
	})
}

func longWithoutRoute(facts *diagnose.Facts, node *corev1.Node) bool {
	return slices.ContainsFunc(node.Status.Conditions, func(condition corev1.NodeCondition) bool {
		unavailable := condition.Type == corev1.NodeNetworkUnavailable && condition.Status == corev1.ConditionTrue
		return unavailable && facts.Age(condition.LastTransitionTime.Time) > lostTime
	})
}

// awaits reports whether the DaemonSet's name shows it to be the agent that the node waits for.
func awaits(facts *diagnose.Facts, node *corev1.Node, daemonSet state.Ref) bool {
	var words []string
	switch {
	case !daemonSet.Is(state.DaemonSets):
	case state.IsReady(node):
		for _, key := range StartupTaints(facts, node) {
			// node.cilium.io, ebs.csi.aws.com and cni.istio.io are removed by cilium, ebs-csi-node and istio-cni-node.
			domain, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(key, "node."), "cni."), ".")
			words = append(words, domain)
		}
	case readinessFault(node) == message.NetworkPlugin:
		words = networkPlugins
	}
	name := "-" + strings.Replace(daemonSet.Name, "aws-node-termination", "", 1) + "-"
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, "-"+word+"-") })
}

// failingAgent returns the unready pod of the agent that the node waits for, or nil.
func failingAgent(facts *diagnose.Facts, node *corev1.Node) *state.Pod {
	pods := suspectPodsOn(facts, node.Name)
	if i := slices.IndexFunc(pods, func(pod *state.Pod) bool { return pod.Suspect != nil && awaits(facts, node, pod.Owner) }); i >= 0 {
		return pods[i]
	}
	return nil
}

// agentStuck returns why the agent that the node waits for does not run: its pod fails, or cannot be created.
func agentStuck(facts *diagnose.Facts, node *corev1.Node) []diagnose.Finding {
	var agents []state.Ref
	if pod := failingAgent(facts, node); pod != nil {
		agents = append(agents, pod.Ref())
	}
	for _, daemonSet := range facts.Cluster.DaemonSets.Where((*state.Workload).LacksPods) {
		if awaits(facts, node, daemonSet.Ref) {
			agents = append(agents, daemonSet.Ref)
		}
	}
	for _, agent := range agents {
		roots := slices.DeleteFunc(facts.Explain(agent), func(root diagnose.Finding) bool {
			return root.Cause == NotReady || root.Cause == NotJoining || root.Cause == diagnose.Unknown
		})
		if roots = diagnose.Behind(text.Sprintf("node %s waits for %s", node.Name, agent), roots); len(roots) > 0 {
			for i := range roots {
				roots[i].Impact.BlocksDrain = true
			}
			return roots
		}
	}
	return nil
}

// whyUnusable is a clause on why a node has not finished starting.
func whyUnusable(facts *diagnose.Facts, node *corev1.Node) text.Text {
	switch {
	case state.IsReady(node):
		return text.Sprintf("it still has the start-up taint %s", text.List(StartupTaints(facts, node)))
	case readinessFault(node) == message.NetworkPlugin:
		return "its network plugin is not ready"
	case readinessFault(node) == message.Runtime:
		return "its container runtime is down"
	}
	return "it is not ready"
}

// WhyNotStarted says in a sentence why a node has not finished starting.
func WhyNotStarted(facts *diagnose.Facts, node *corev1.Node) text.Text {
	return text.Sprintf("Node %s is not usable yet: %s.", node.Name, whyUnusable(facts, node))
}

// NeverStarted explains a node of Karpenter's that is overdue to finish starting. It returns nil for any other.
func NeverStarted(facts *diagnose.Facts, node *corev1.Node) []diagnose.Finding {
	if !neverInitialized(node) || IsNew(facts, node) || !isUnusable(facts, node) {
		return nil
	}
	return []diagnose.Finding{ExplainUnready(facts, node)}
}

// asPoolFault makes the finding one of the node's pool, since the pool's next node would fail in the same way.
func asPoolFault(facts *diagnose.Facts, node *corev1.Node, finding *diagnose.Finding) {
	pool := state.NodePools.Ref("", node.Labels[nodepool.PoolLabel])
	finding.Cause, finding.Subject, finding.Key = NotJoining, pool, startKey
	finding.Related = append(finding.Related, state.Nodes.RefTo(node))
	finding.Summary = text.Sprintf("%s launched node %s %s ago, and it has never become usable: %s.",
		pool, node.Name, text.Duration(facts.Age(node.CreationTimestamp.Time)), whyUnusable(facts, node))
	finding.Evidence = append(finding.Evidence, "Karpenter goes on counting on the node, and launches no other for its pods.")
}
