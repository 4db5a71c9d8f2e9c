package drain

import (
	"iter"
	"slices"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/eviction"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// PDBDetector says how a PodDisruptionBudget is doing. One that allows no eviction is a problem only once a drain waits for it.
type PDBDetector struct{}

var pdbKinds = diagnose.Kinds{Targets: []diagnose.Target{{Kind: state.PDBs, Word: "pdb"}}}

// Kinds implements [diagnose.Detector].
func (PDBDetector) Kinds() diagnose.Kinds { return pdbKinds }

// Causes implements [diagnose.Detector].
func (PDBDetector) Causes() []diagnose.CauseInfo { return nil }

// Detect implements [diagnose.Detector].
func (PDBDetector) Detect(*diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(func(diagnose.Symptom) bool) {}
}

// Explain implements [diagnose.Detector].
func (PDBDetector) Explain(*diagnose.Facts, state.Ref) []diagnose.Finding { return nil }

// Status calls a PodDisruptionBudget healthy while it would let one of its pods be evicted.
func (PDBDetector) Status(facts *diagnose.Facts, object state.Ref, _ *diagnose.Blocked) diagnose.Status {
	if !object.Is(state.PDBs) {
		return diagnose.Status{}
	}
	if !facts.Has(state.PDBs) {
		return diagnose.Status{Health: diagnose.HealthUnknown}
	}
	for _, budget := range BudgetsIn(facts, object.Namespace) {
		if budget.Name == object.Name {
			return statusOfBudget(facts, budget)
		}
	}
	return diagnose.Status{Health: diagnose.Gone}
}

func statusOfBudget(facts *diagnose.Facts, budget *eviction.Budget) diagnose.Status {
	status := budget.Status
	counts := text.Sprintf("it has %d healthy and needs %d", status.CurrentHealthy, status.DesiredHealthy)
	var members []*state.Pod
	if facts.Has(state.Pods) {
		members = MembersOf(facts, budget)
	}
	var refused []eviction.Verdict
	for _, pod := range members {
		switch verdict := VerdictOn(facts, pod); verdict.Refusal {
		case "":
		case eviction.SeveralBudgets:
			return diagnose.Status{Health: diagnose.Unhealthy, Summary: "would block a drain. " + BlockedEviction{verdict}.Evidence().TrimSuffix(".")}
		default:
			refused = append(refused, verdict)
		}
	}
	switch {
	case len(refused) > 0:
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: "would block a drain: " + refusalOf(facts, refused).why}
	case budget.Refusal() == "":
		return diagnose.Status{
			Health:  diagnose.Healthy,
			Summary: text.Sprintf("is healthy: %s, and so allows %s", counts, text.Count(int(status.DisruptionsAllowed), "eviction")),
		}
	case len(members) == 0 && status.ExpectedPods == 0 && status.CurrentHealthy == 0:
		return diagnose.Status{Health: diagnose.Gone, Summary: "selects no pod"}
	}
	return diagnose.Status{Health: diagnose.Unhealthy, Summary: "lets no ready pod be evicted: " + counts}
}

// WaitsFor reports whether the eviction would be allowed once the pod, and any other replica that is down, is ready.
func (e BlockedEviction) WaitsFor(facts *diagnose.Facts, pod *state.Pod) bool {
	r := refusalOf(facts, []eviction.Verdict{e.Verdict})
	return r.details.Reason == ReplicasUnhealthy && slices.Contains(r.members, pod)
}
