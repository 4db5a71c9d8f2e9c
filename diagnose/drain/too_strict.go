package drain

import (
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/eviction"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// WouldBlockEveryDrain finds a budget that refuses the pod's eviction, given facts in which every replica is healthy.
func WouldBlockEveryDrain(facts *diagnose.Facts, pod *state.Pod) []diagnose.Finding {
	verdict := VerdictOn(facts, pod)
	if verdict.Refusal == "" {
		return nil
	}
	r := refusalOf(facts, []eviction.Verdict{verdict})
	if scale := r.details.Scale; scale != nil {
		// The usual first step adds replicas only until a drain is over.
		words, scaled := text.Sprintf("If %s can run %d replicas, give it that many", shortName(scale.Workload), scale.To), scale.Workload
		if hpa := AutoscalerOf(facts, scale.Workload); hpa != nil {
			words, scaled = words+" as its autoscaler's minimum", state.HPAs.RefTo(hpa)
		}
		r.advice[0] = facts.EditAdvice(scaled, words)
	}
	return []diagnose.Finding{{
		Cause: Blocked, Title: "PodDisruptionBudget", Subject: r.budget.Ref(), Key: string(r.details.Reason), Details: &r.details,
		Summary: text.Sprintf("%s would block every drain: %s.", r.budget.Ref(), r.why), Advice: r.advice,
	}}
}
