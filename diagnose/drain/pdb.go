package drain

import (
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/eviction"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// IsNodeAgent reports whether a bound pod is a DaemonSet's or static. A drain leaves it, and a new node of the same kind runs one too.
func IsNodeAgent(pod *state.Pod) bool {
	static := pod.Owner == (state.Ref{}) && strings.HasSuffix(pod.Name, "-"+pod.Node)
	return static || pod.Owner.Kind == state.DaemonSets.Name
}

// EvictablePods returns the pods that a drain has to move. Those still shutting down count.
func EvictablePods(facts *diagnose.Facts, node string) []*state.Pod {
	return sortByName(slices.DeleteFunc(slices.Clone(facts.PodsOn(node)), IsNodeAgent))
}

func sortByName(pods []*state.Pod) []*state.Pod {
	slices.SortFunc(pods, func(a, b *state.Pod) int { return a.Ref().Compare(b.Ref()) })
	return pods
}

// BudgetsIn returns a namespace's PodDisruptionBudgets, by name. The result is shared, and must not be changed.
func BudgetsIn(facts *diagnose.Facts, namespace string) []*eviction.Budget {
	if !facts.HasIn(namespace, state.PDBs) {
		return nil
	}
	type key string
	return diagnose.Memo(facts, key(namespace), func() (budgets []*eviction.Budget) {
		for _, pdb := range diagnose.InNamespace(facts, state.PDBs, facts.Cluster.PDBs, namespace) {
			budgets = append(budgets, eviction.NewBudget(pdb))
		}
		return budgets
	})
}

// VerdictOn says whether the eviction API would let the pod go now.
func VerdictOn(facts *diagnose.Facts, pod *state.Pod) eviction.Verdict {
	return eviction.Check(pod, BudgetsIn(facts, pod.Namespace))
}

// BlockedEviction is a pod whose eviction the API refuses.
type BlockedEviction struct{ eviction.Verdict }

func blockedEvictions(facts *diagnose.Facts, pods []*state.Pod) []BlockedEviction {
	var blocked []BlockedEviction
	for _, pod := range pods {
		if verdict := VerdictOn(facts, pod); verdict.Refusal != "" {
			blocked = append(blocked, BlockedEviction{verdict})
		}
	}
	return blocked
}

func (e BlockedEviction) names() []text.Text {
	var names []text.Text
	for _, budget := range e.Budgets {
		names = append(names, budget.Ref().PathText())
	}
	return names
}

// Evidence says in a sentence why the eviction is refused.
func (e BlockedEviction) Evidence() text.Text {
	if e.Refusal == eviction.SeveralBudgets {
		return text.Sprintf("PodDisruptionBudgets %s all select %s, and a pod with more than one cannot be evicted.",
			text.List(e.names()), e.Pod.Ref())
	}
	status := e.Budgets[0].Status
	return text.Sprintf("PodDisruptionBudget %s allows no disruption: it has %d healthy and needs %d.",
		text.List(e.names()), status.CurrentHealthy, status.DesiredHealthy)
}

// Advice gives the first step towards letting the eviction through.
func (e BlockedEviction) Advice(facts *diagnose.Facts) diagnose.Advice {
	return refusalOf(facts, []eviction.Verdict{e.Verdict}).advice[0]
}
