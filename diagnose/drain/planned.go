package drain

import (
	"slices"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/eviction"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Planned is a finding on a drain that has not begun, with the pods that would stay.
type Planned struct {
	diagnose.Finding
	Pods []*state.Pod
	// Uncertain is set where a controller may well lift the obstacle by itself.
	Uncertain bool
}

// plannedBlockages sorts pods by what would hold them.
type plannedBlockages []*blockage

func (all *plannedBlockages) add(facts *diagnose.Facts, held obstacle, verdict eviction.Verdict) {
	i := slices.IndexFunc(*all, func(b *blockage) bool { return b.obstacle == held })
	if i < 0 {
		i, *all = len(*all), append(*all, &blockage{obstacle: held})
	}
	b, node := (*all)[i], facts.Cluster.Nodes.Named(verdict.Pod.Node)
	if !slices.ContainsFunc(b.drains, func(r *nodeDrain) bool { return r.node == node }) {
		b.drains = append(b.drains, &nodeDrain{node: node, by: UnknownDrainer})
	}
	b.verdicts = append(b.verdicts, verdict)
}

func (b *blockage) planned(finding diagnose.Finding) Planned {
	planned := Planned{Finding: finding}
	for _, verdict := range b.verdicts {
		planned.Pods = append(planned.Pods, verdict.Pod)
	}
	return planned
}

// WouldBeRefused explains why the eviction API would go on refusing the pods. One that it would let go now is taken to wait for
// the replacement of a pod that went before it.
func WouldBeRefused(facts *diagnose.Facts, pods []*state.Pod) (findings []Planned) {
	var all plannedBlockages
	for _, pod := range pods {
		verdict := VerdictOn(facts, pod)
		all.add(facts, obstacle{budgetToChange(facts, verdict).Ref(), string(verdict.Refusal)}, verdict)
	}
	for _, b := range all {
		r := refusalOf(facts, b.verdicts)
		if r.details.Reason == ReplicasUnhealthy {
			if roots, _ := b.followReplicas(facts, r); len(roots) > 0 {
				r.evidence = append(r.evidence, text.Capitalize(roots[0].Summary).In(b.subject.Namespace))
			}
		}
		planned := b.planned(b.budgetFinding(facts, r, "would block the drain of "+b.nodes()))
		planned.Key, planned.Uncertain = string(r.details.Reason), r.details.Reason == NotObserved
		if resource := r.operatorResource(); resource != (state.Ref{}) && r.details.Reason != SeveralBudgets {
			planned.Uncertain = true
			planned.Evidence = append(planned.Evidence, text.Sprintf("The operator of %s may make way once it sees the cordon.", resource))
		}
		findings = append(findings, planned)
	}
	return findings
}

// explainReplacement is for a budget that allows an eviction now, but whose evicted pod would not be replaced.
func (r *refusal) explainReplacement(facts *diagnose.Facts) {
	status, replicas := r.budget.Status, r.replicas(facts)
	r.details.Reason = ReplacementStuck
	r.details.Counts = r.counts(replicas)
	r.why = text.Sprintf("it needs %s to stay, and the pods that go first would not be replaced", text.Count(int(status.DesiredHealthy), "healthy pod"))
	r.evidence = []text.Text{r.countsEvidence(replicas)}
	r.advice = []diagnose.Advice{{Text: "Let the replacements start before you drain. Loosening the budget would only take more pods down."}}
}

// WouldBeLeftAlone explains the annotations for which an autoscaler would not evict the pods. kubectl drain ignores them.
func WouldBeLeftAlone(facts *diagnose.Facts, pods []*state.Pod, annotation, autoscaler string) (findings []Planned) {
	var all plannedBlockages
	for _, pod := range pods {
		all.add(facts, obstacle{facts.WorkloadOf(pod), annotation}, eviction.Verdict{Pod: pod})
	}
	for _, b := range all {
		b.drains[0].by = autoscaler
		findings = append(findings, b.planned(b.annotationFinding(facts, "would block the drain of "+b.nodes())))
	}
	return findings
}
