package drain

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/eviction"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

const (
	karpenter          = "Karpenter"
	karpenterFinalizer = "karpenter.sh/termination"
	autoscalerTaint    = "ToBeDeletedByClusterAutoscaler"
)

const (
	// blockedTime is how long a drain may stand still. An EKS node group update fails after 15 minutes of it.
	blockedTime = 5 * time.Minute
	// reportTime is how long a drainer's warning shows that it is still trying.
	reportTime = 30 * time.Minute
	// driftTime is how long Karpenter gets to come round to a drifted node, since it replaces only a few at a time.
	driftTime = 4 * time.Hour
)

// stage says how sure it is that something is evicting a node's pods.
type stage int

const (
	// announced is a cordon, or a mark that comes before the drain. The pods show whether evictions have begun.
	announced stage = iota
	// evicting is a deletion, or a mark that is set for the drain itself.
	evicting
	// drifted is a node that Karpenter would replace. It begins only once every pod could be evicted.
	drifted
)

// nodeDrain is an attempt to evict a node's pods.
type nodeDrain struct {
	node  *corev1.Node
	by    string
	stage stage
	// since is zero where nothing records the start.
	since time.Time
	// pods have yet to leave.
	pods []*state.Pod
}

// markedDrain goes by the node alone. It returns nil for one that nothing has cordoned, marked or deleted.
func markedDrain(node *corev1.Node) *nodeDrain {
	r := &nodeDrain{node: node, by: fit.Drainer(node), since: CordonedAt(node)}
	switch {
	case node.DeletionTimestamp != nil:
		r.stage, r.since = evicting, node.DeletionTimestamp.Time
		if deletedByKarpenter(node) {
			r.by = karpenter
		}
	case r.by == "" && !node.Spec.Unschedulable:
		return nil
	case r.by == "":
		r.by = UnknownDrainer
	case r.by == karpenter && !node.Spec.Unschedulable:
		// Karpenter taints the node, waits for its replacement, and evicts only once it has deleted it.
		return nil
	case fit.IsEvicting(node):
		r.stage = evicting
	}
	for _, taint := range node.Spec.Taints {
		// The autoscaler puts the time in the taint's value.
		if seconds, err := strconv.ParseInt(taint.Value, 10, 64); err == nil && taint.Key == autoscalerTaint {
			r.since = cmp.Or(r.since, time.Unix(seconds, 0))
		}
		if taint.TimeAdded != nil && fit.IsDrainTaint(taint) {
			r.since = cmp.Or(r.since, taint.TimeAdded.Time)
		}
	}
	return r
}

// IsMarked reports whether the node is cordoned, deleted or marked for a drain.
func IsMarked(node *corev1.Node) bool { return markedDrain(node) != nil }

func deletedByKarpenter(node *corev1.Node) bool {
	managed := slices.Contains(node.Finalizers, karpenterFinalizer) || fit.Drainer(node) == karpenter
	return node.DeletionTimestamp != nil && managed
}

// Remaining returns the pods that the node's drainer still waits for, by namespace and name.
func Remaining(facts *diagnose.Facts, node *corev1.Node) []*state.Pod {
	if !facts.Has(state.Pods) {
		return nil
	}
	if !deletedByKarpenter(node) {
		return EvictablePods(facts, node.Name)
	}
	return sortByName(slices.DeleteFunc(slices.Clone(facts.PodsOn(node.Name)), func(pod *state.Pod) bool {
		_, protected := eviction.DoNotDisrupt(pod, facts.Now)
		// Karpenter gives up on a pod a minute after its grace period.
		abandoned := pod.Terminating && facts.Age(pod.Stopped.DeletionTimestamp.Time) > time.Minute
		return abandoned || pod.Protection.ToleratesDisruption || IsNodeAgent(pod) && !protected
	}))
}

// activeDrains returns the drains that have begun and not finished, the oldest first.
func activeDrains(facts *diagnose.Facts) []*nodeDrain {
	var marked []*nodeDrain
	var onKarpenter bool
	for _, node := range facts.Cluster.Nodes {
		onKarpenter = onKarpenter || node.Labels[nodepool.PoolLabel] != ""
		// What keeps pods on a node that is down is reported with the node.
		if r := markedDrain(node); r != nil && !IsSilent(node) {
			marked = append(marked, r)
		}
	}
	// For one namespace, every NodeClaim is worth reading only if something there could hold a drain.
	if narrow := facts.Cluster.Coverage(state.Nodes).Completeness == state.InScope; onKarpenter && narrow {
		onKarpenter = len(facts.TerminatingPods()) > 0 || anyBudgetMayRefuse(facts)
	}
	if onKarpenter {
		marked = append(marked, driftedNodes(facts)...)
	}
	var begun []*nodeDrain
	for _, r := range marked {
		if !r.mayBeBlocked(facts) {
			continue
		}
		r.pods = Remaining(facts, r.node)
		if r.stage == announced && r.since.IsZero() && len(r.pods) > 0 {
			r.since = cordonEventTime(facts, r.node)
		}
		if r.stage != announced || r.hasBegun(facts) {
			begun = append(begun, r)
		}
	}
	slices.SortFunc(begun, func(a, b *nodeDrain) int {
		return cmp.Or(a.since.Compare(b.since), cmp.Compare(a.node.Name, b.node.Name))
	})
	return begun
}

// IsSilent reports whether the node's kubelet has stopped reporting.
func IsSilent(node *corev1.Node) bool {
	return state.ReadyCondition(node).Status == corev1.ConditionUnknown
}

// driftedNodes finds those that Karpenter has long wanted to replace.
func driftedNodes(facts *diagnose.Facts) []*nodeDrain {
	if !facts.HasIfReadable(state.NodeClaims) {
		return nil
	}
	var found []*nodeDrain
	for _, claim := range facts.Cluster.NodeClaims {
		drift := meta.FindStatusCondition(claim.Status.Conditions, "Drifted")
		if drift == nil || drift.Status != metav1.ConditionTrue || facts.Age(drift.LastTransitionTime.Time) < driftTime {
			continue
		}
		node := facts.Cluster.Nodes.Named(claim.Status.NodeName)
		if node != nil && markedDrain(node) == nil && node.Annotations[wellknown.DoNotDisruptAnnotation] != "true" {
			found = append(found, &nodeDrain{node: node, by: karpenter, stage: drifted, since: drift.LastTransitionTime.Time})
		}
	}
	return found
}

// mayBeBlocked is a cheap first check, so that a node that is only cordoned does not cause every pod to be listed.
func (r *nodeDrain) mayBeBlocked(facts *diagnose.Facts) bool {
	onNode := func(pod *state.Pod) bool { return pod.Node == r.node.Name }
	return r.stage == evicting || slices.ContainsFunc(facts.TerminatingPods(), onNode) || anyBudgetMayRefuse(facts)
}

func anyBudgetMayRefuse(facts *diagnose.Facts) bool {
	if !facts.HasIn(facts.Scope.Namespace, state.PDBs) {
		return false
	}
	type key struct{}
	return diagnose.Memo(facts, key{}, func() bool {
		seen := map[string]bool{}
		for name := range facts.Cluster.PDBs {
			if !seen[name.Namespace] && facts.Scope.Covers(name.Namespace) && anyMayRefuse(BudgetsIn(facts, name.Namespace)) {
				return true
			}
			seen[name.Namespace] = true
		}
		return false
	})
}

func anyMayRefuse(budgets []*eviction.Budget) bool {
	for i, budget := range budgets {
		if budget.Refusal() != "" || slices.ContainsFunc(budgets[:i], budget.MayOverlap) {
			return true
		}
	}
	return false
}

// cordonEventTime is for a cordon whose taint has no time.
func cordonEventTime(facts *diagnose.Facts, node *corev1.Node) time.Time {
	if !facts.HasIfReadable(state.Events) {
		return time.Time{}
	}
	if event := facts.EventsOf(state.Nodes.RefTo(node), "").Latest("NodeNotSchedulable"); event != nil {
		return event.Last
	}
	return time.Time{}
}

// hasBegun tells a drain from a plain cordon, and from a node that waits its turn in an upgrade.
// A drain evicts at once every pod that it may, so one such pod that is still there speaks against it.
func (r *nodeDrain) hasBegun(facts *diagnose.Facts) bool {
	return r.onlyHeldPodsLeft(facts) || r.isReportedBlocked(facts)
}

// isReportedBlocked is for a drainer that evicts pod by pod, and so leaves others behind the one that it cannot. AKS warns on the node.
func (r *nodeDrain) isReportedBlocked(facts *diagnose.Facts) bool {
	if len(blockedEvictions(facts, r.pods)) == 0 || !facts.HasIfReadable(state.Events) {
		return false
	}
	event := facts.EventsOf(state.Nodes.RefTo(r.node), "").Latest("Drain", "FailedDraining")
	return event != nil && event.Warning && event.Last.After(r.since) && facts.Age(event.Last) < reportTime
}

func (r *nodeDrain) onlyHeldPodsLeft(facts *diagnose.Facts) bool {
	return !slices.ContainsFunc(r.pods, func(pod *state.Pod) bool {
		// A pod that is newer than the cordon tolerates it, and may have been evicted and have come back.
		returned := !r.since.IsZero() && pod.Created.After(r.since)
		verdict := VerdictOn(facts, pod)
		if pod.Terminating || returned || verdict.Refusal != "" {
			return false
		}
		if len(verdict.Budgets) == 0 || !pod.Ready {
			return true
		}
		// The drainer has yet to try again if the budget has only just made room.
		return facts.Age(verdict.Budgets[0].Condition().LastTransitionTime.Time) > evictionTime
	})
}

// annotationHolding returns the annotation for which the node's drainer leaves the pod alone, or "".
func (r *nodeDrain) annotationHolding(facts *diagnose.Facts, pod *state.Pod) string {
	if _, holds := eviction.DoNotDisrupt(pod, facts.Now); holds && deletedByKarpenter(r.node) {
		return wellknown.DoNotDisruptAnnotation
	}
	byAutoscaler := slices.ContainsFunc(r.node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == autoscalerTaint })
	if byAutoscaler && pod.Protection.NotSafeToEvict && !pod.Terminating {
		return wellknown.SafeToEvictAnnotation
	}
	return ""
}

// AnnotationHolding returns the annotation for which the drain of the pod's node leaves it alone, or "".
func AnnotationHolding(facts *diagnose.Facts, pod *state.Pod) string {
	if node := facts.Cluster.Nodes.Named(pod.Node); node != nil {
		return (&nodeDrain{node: node}).annotationHolding(facts, pod)
	}
	return ""
}

// forcedAt returns when Karpenter ends the drain whatever holds it. It is zero for never, and known is false without the NodeClaim.
func (r *nodeDrain) forcedAt(facts *diagnose.Facts) (at time.Time, known bool) {
	if !deletedByKarpenter(r.node) || !facts.Has(state.NodeClaims) {
		return time.Time{}, false
	}
	claim := facts.NodeClaimOf(r.node.Name)
	if claim == nil {
		return time.Time{}, false
	}
	if at, err := time.Parse(time.RFC3339, claim.Annotations[wellknown.TerminationTimeAnnotation]); err == nil {
		return at, true
	}
	if grace, err := time.ParseDuration(claim.Spec.TerminationGracePeriod); err == nil {
		return r.since.Add(grace), true
	}
	return time.Time{}, true
}
