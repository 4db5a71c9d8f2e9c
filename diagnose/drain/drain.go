// Package drain tells a node that is being drained from one that is only cordoned, and finds what keeps a drain from finishing.
package drain

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Drain says why a node seems to be in a drain, or in the maintenance that follows one.
type Drain struct {
	// By names the program.
	By string
	// Summary follows the node's name: "is being drained by Karpenter".
	Summary text.Text
	// Blocked is set where a PodDisruptionBudget blocks the drain.
	Blocked *BlockedEviction
}

// UnknownDrainer is Drain.By for a drain that left no taint, label or annotation on the node.
const UnknownDrainer = "kubectl drain or an upgrade"

const (
	// evictionTime is how long after its cordon a drain may take to begin evicting.
	evictionTime = 2 * time.Minute
	// cordonSlack is how far apart the timestamps of two steps of one command may be.
	cordonSlack = time.Minute
	// rebootTime is how long a cordoned node with no workload left is assumed to be in maintenance, whichever pods wait.
	rebootTime = time.Hour
	// maintenanceTime replaces rebootTime while a pod that the drain may have evicted waits. After it, the cordon counts as forgotten.
	maintenanceTime = 4 * time.Hour
)

// Of returns the node's drain, or nil if the node is schedulable or was only cordoned.
func Of(facts *diagnose.Facts, node *corev1.Node) *Drain {
	if fit.Drainer(node) == "" && facts.Has(state.Pods) && len(EvictablePods(facts, node.Name)) > 0 {
		facts.Has(state.PDBs)
	}
	return drainOfNode(facts, node)
}

// Draining selects the nodes that are being drained. It uses the pods that have already been read.
func Draining(facts *diagnose.Facts) fit.Trait {
	return fit.Trait{Name: "draining", Has: func(node *corev1.Node) bool { return drainOfNode(facts, node) != nil }}
}

// Stalled selects the nodes whose drain a PodDisruptionBudget shows to be under way, though nothing has marked them.
func Stalled(facts *diagnose.Facts) fit.Trait {
	return fit.Trait{Name: "stalled", Has: func(node *corev1.Node) bool {
		drain := drainOfNode(facts, node)
		return drain != nil && drain.Blocked != nil
	}}
}

func drainOfNode(facts *diagnose.Facts, node *corev1.Node) *Drain {
	if drainer := fit.Drainer(node); drainer != "" {
		return &Drain{By: drainer, Summary: text.Sprintf("is being drained by %s", drainer)}
	}
	if !node.Spec.Unschedulable {
		return nil
	}
	type key struct{}
	return diagnose.Memo(facts, key{}, func() map[*corev1.Node]*Drain { return unmarkedDrains(facts) })[node]
}

// unmarkedDrains tells a drain from a plain cordon by what has become of the pods.
func unmarkedDrains(facts *diagnose.Facts) map[*corev1.Node]*Drain {
	cordoned := facts.Cluster.Nodes.Where(func(node *corev1.Node) bool { return node.Spec.Unschedulable && fit.Drainer(node) == "" })
	terminating := map[string]int{}
	for _, pod := range facts.TerminatingPods() {
		terminating[pod.Node]++
	}
	drains := map[*corev1.Node]*Drain{}
	var evicting []*corev1.Node
	for _, node := range cordoned {
		if drain := evictionsFrom(facts, node, terminating[node.Name]); drain != nil {
			drains[node], evicting = drain, append(evicting, node)
		}
	}
	for _, node := range cordoned {
		at := CordonedAt(node)
		if drains[node] != nil || at.IsZero() {
			continue
		}
		// Given several nodes, kubectl drain cordons them all and then empties one at a time.
		together := func(other *corev1.Node) bool { return CordonedAt(other).Sub(at).Abs() <= cordonSlack }
		if i := slices.IndexFunc(evicting, together); i >= 0 {
			drains[node] = unmarked("was cordoned together with %s, which is being drained", evicting[i].Name)
		} else if facts.Age(at) < evictionTime && len(EvictablePods(facts, node.Name)) > 0 {
			drains[node] = unmarked("has only just been cordoned, as at the start of a drain")
		}
	}
	return drains
}

// evictionsFrom recognises each stage of a drain: pods are terminating, then only those with a PodDisruptionBudget are left, then none.
func evictionsFrom(facts *diagnose.Facts, node *corev1.Node, terminating int) *Drain {
	if terminating > 0 {
		return unmarked("seems to be in a drain, with %s shutting down", text.Count(terminating, "pod"))
	}
	at, pods := CordonedAt(node), EvictablePods(facts, node.Name)
	// A pod that is newer than the cordon tolerates it, and may have been evicted and have come back.
	older := slices.DeleteFunc(slices.Clone(pods), func(pod *state.Pod) bool { return pod.Created.After(at) })
	age, blocked := facts.Age(at), blockedEvictions(facts, pods)
	// A drain evicts at once every pod that it may, so one that is still there speaks against a drain.
	// A pod with a PodDisruptionBudget may be waiting for its turn, though not for hours once its eviction is allowed.
	stayed := !at.IsZero() && slices.ContainsFunc(older, func(pod *state.Pod) bool {
		if age < maintenanceTime {
			return len(VerdictOn(facts, pod).Budgets) == 0
		}
		return !slices.ContainsFunc(blocked, func(refused BlockedEviction) bool { return refused.Pod == pod })
	})
	if len(blocked) > 0 && (!stayed || replacementWaitsSince(facts, at)) {
		drain := unmarked("seems to be in a drain that PodDisruptionBudget %s blocks", blocked[0].names()[0])
		drain.Blocked = &blocked[0]
		return drain
	}
	if at.IsZero() || stayed || age >= maintenanceTime {
		return nil
	}
	switch replacementWaits := replacementWaitsSince(facts, at); {
	case !replacementWaits && age >= rebootTime:
		return nil
	case len(older) > 0:
		// kubectl retries a refused eviction every few seconds, so for a moment the PodDisruptionBudget allows one and the
		// pod is still there.
		return unmarked("may be in a drain, with only pods that have a PodDisruptionBudget left")
	case replacementWaits:
		return unmarked("was drained %s ago and may still be in maintenance", text.Duration(age))
	}
	return unmarked("was cordoned %s ago and seems drained, so it may be in maintenance", text.Duration(age))
}

func unmarked(format string, values ...any) *Drain {
	return &Drain{By: UnknownDrainer, Summary: text.Sprintf(format, values...)}
}

// replacementWaitsSince reports whether a workload from before the cordon has since created a pod that has no node.
// An owner that Unstick does not read, such as an operator's custom resource, is assumed to be old enough.
func replacementWaitsSince(facts *diagnose.Facts, cordon time.Time) bool {
	return slices.ContainsFunc(facts.Suspects(), func(pod *state.Pod) bool {
		if pod.Node != "" || pod.Owner == (state.Ref{}) || pod.Created.Before(cordon.Add(-cordonSlack)) {
			return false
		}
		// A rollout creates a new ReplicaSet, so the Deployment's age is what counts.
		workload := cmp.Or(facts.Cluster.Workload(facts.WorkloadOf(pod)), facts.Cluster.Workload(pod.Owner))
		if workload == nil {
			return true
		}
		return workload.Created.Before(cordon) && workload.Created.Before(pod.Created)
	})
}

// CordonedAt returns when the node was cordoned, or the zero time if its taint does not say.
func CordonedAt(node *corev1.Node) time.Time {
	for _, taint := range node.Spec.Taints {
		if taint.Key == corev1.TaintNodeUnschedulable && taint.TimeAdded != nil {
			return taint.TimeAdded.Time
		}
	}
	return time.Time{}
}
