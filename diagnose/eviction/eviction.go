// Package eviction works out whether the eviction API would let a pod go, and what a PodDisruptionBudget would allow after a change.
// It reads only its arguments, so it serves a drain that is under way and one that is only planned.
package eviction

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/unstick-bot/unstick/k8s/state"
)

// Budget is a PodDisruptionBudget with its selector parsed.
type Budget struct {
	*policyv1.PodDisruptionBudget
	selector labels.Selector
}

// NewBudget parses the selector. An empty one selects every pod of the namespace, and a missing or invalid one none.
func NewBudget(pdb *policyv1.PodDisruptionBudget) *Budget {
	selector, err := metav1.LabelSelectorAsSelector(pdb.Spec.Selector)
	if err != nil {
		selector = labels.Nothing()
	}
	return &Budget{pdb, selector}
}

// Ref names the PodDisruptionBudget.
func (b *Budget) Ref() state.Ref { return state.PDBs.RefTo(b) }

// Selects reports whether the pod is one of the budget's.
func (b *Budget) Selects(pod *state.Pod) bool {
	return pod.Namespace == b.Namespace && b.selector.Matches(labels.Set(pod.Labels))
}

// MayOverlap is false where no pod could be selected by both budgets.
func (b *Budget) MayOverlap(other *Budget) bool {
	if b.Namespace != other.Namespace || b.Spec.Selector == nil || other.Spec.Selector == nil {
		return false
	}
	for key, value := range b.Spec.Selector.MatchLabels {
		if wanted, set := other.Spec.Selector.MatchLabels[key]; set && wanted != value {
			return false
		}
	}
	return true
}

// Condition returns the DisruptionAllowed condition, or a zero one.
func (b *Budget) Condition() metav1.Condition {
	if condition := meta.FindStatusCondition(b.Status.Conditions, policyv1.DisruptionAllowedCondition); condition != nil {
		return *condition
	}
	return metav1.Condition{}
}

// Refusal is why the eviction API refuses a pod. It is "" where the pod may go.
type Refusal string

const (
	// SeveralBudgets select the pod. The API then refuses it, whatever they allow.
	SeveralBudgets Refusal = "several-budgets"
	// NotCounted means that the controller cannot tell how many pods there should be, as for a Job's pods or those with no owner.
	NotCounted Refusal = "not-counted"
	// NotObserved means that the controller has yet to act on the budget's spec.
	NotObserved Refusal = "not-observed"
	// NoneToSpare means that the budget needs every healthy pod that it has.
	NoneToSpare Refusal = "none-to-spare"
)

// Refusal returns why the budget refuses a ready pod that only it selects.
func (b *Budget) Refusal() Refusal {
	stale := b.Status.ObservedGeneration < b.Generation
	switch {
	case !stale && b.Status.DisruptionsAllowed > 0:
		return ""
	case b.Condition().Reason == policyv1.SyncFailedReason:
		return NotCounted
	case stale:
		return NotObserved
	case b.Status.ExpectedPods == 0 && b.Status.DesiredHealthy == 0:
		return NotCounted
	}
	return NoneToSpare
}

// letsUnreadyPodsGo follows unhealthyPodEvictionPolicy, whose default lets them go only while enough others are healthy.
func (b *Budget) letsUnreadyPodsGo() bool {
	if policy := b.Spec.UnhealthyPodEvictionPolicy; policy != nil && *policy == policyv1.AlwaysAllow {
		return true
	}
	return b.Status.DesiredHealthy > 0 && b.Status.CurrentHealthy >= b.Status.DesiredHealthy
}

// Verdict is the eviction API's answer for one pod.
type Verdict struct {
	Pod     *state.Pod
	Refusal Refusal
	// Budgets are those that select the pod.
	Budgets []*Budget
}

// Check says whether the pod could be evicted now. budgets must hold every one of its namespace.
func Check(pod *state.Pod, budgets []*Budget) Verdict {
	verdict := Verdict{Pod: pod, Budgets: slices.DeleteFunc(slices.Clone(budgets), func(b *Budget) bool { return !b.Selects(pod) })}
	exempt := pod.Terminating || pod.Finished() || pod.Phase == corev1.PodPending
	switch {
	case exempt || len(verdict.Budgets) == 0:
	case len(verdict.Budgets) > 1:
		verdict.Refusal = SeveralBudgets
	case pod.Ready || !verdict.Budgets[0].letsUnreadyPodsGo():
		verdict.Refusal = verdict.Budgets[0].Refusal()
	}
	return verdict
}
