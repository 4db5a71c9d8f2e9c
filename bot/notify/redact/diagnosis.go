package redact

import (
	"slices"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Diagnosis changes d and the lists that it holds.
func (r *Redactor) Diagnosis(d *v1alpha1.Diagnosis) {
	if r.foreignRef(d.Subject) {
		d.Subject = state.Ref{Kind: d.Subject.Kind, Name: hiddenName}
	}
	if r.shared() {
		r.reword(d)
	}
	d.Wordings = nil
	r.legacyDiagnosis(d)

	// Half a command is of no use, so a step whose command touches another team's object goes whole.
	steps, fixes := len(d.Advice), len(d.Offers)
	d.Advice = slices.DeleteFunc(d.Advice, func(advice v1alpha1.Advice) bool { return r.hidesPartOf(advice.Command) })
	if hidden := steps - len(d.Advice); hidden > 0 {
		note := text.Sprintf("Hidden: %s on another team's objects. An approver can see more.", text.Count(hidden, "step"))
		d.Advice = append(d.Advice, v1alpha1.Advice{Text: note})
	}
	d.Offers, d.PullRequestOffers = r.Offers(d.Offers), r.pullRequestOffers(d.PullRequestOffers)
	if hidden := fixes - len(d.Offers); hidden > 0 {
		note := text.Sprintf("Hidden: %s for another team, which is offered on their card.", text.Count(hidden, "change"))
		d.Withheld = append(d.Withheld, note)
	}
	for i := range d.Gaps {
		// A gap's reason is an API's error.
		d.Gaps[i].Reason = r.quote(d.Gaps[i].Reason)
		// A key may name another team's object, and is never shown.
		d.Gaps[i].Key = ""
	}
	everySentence(r, d)
}

// reword leaves only the audience's objects in a diagnosis that teams share, and words it for one of them.
// The stored words may be about another team's object, with its PVCs, images and labels, so they are replaced whole.
func (r *Redactor) reword(d *v1alpha1.Diagnosis) {
	own := v1alpha1.Wording{
		Summary: text.Sprintf("The cause lies with %s.", d.Subject),
		Advice:  []v1alpha1.Advice{{Text: "For your own figures, diagnose one of your workloads."}},
	}
	wordings := slices.DeleteFunc(slices.Clone(d.Wordings), func(wording v1alpha1.Wording) bool { return r.foreignRef(wording.Object) })
	if len(wordings) > 0 {
		own = wordings[0]
	}
	d.Summary, d.Chain, d.Evidence, d.Advice = own.Summary, own.Chain, own.Evidence, own.Advice
	d.Gaps, d.Withheld, d.Form = own.Gaps, own.Withheld, nil

	all := max(d.WorkloadCount, len(d.Workloads))
	d.Workloads = slices.DeleteFunc(slices.Clone(d.Workloads), r.foreignRef)
	d.AffectedCount, d.Transfers, d.WorkloadCount = 0, 0, 0
	for _, wording := range wordings {
		d.AffectedCount += wording.AffectedCount
		d.Transfers += wording.Transfers
		d.WorkloadCount += wording.WorkloadCount
	}
	others := all - max(d.WorkloadCount, len(d.Workloads))
	d.Summary += text.Sprintf(" It also blocks %s of other teams, not shown.", text.Count(others, "workload"))

	switch affected := slices.DeleteFunc(slices.Clone(d.Affected), r.foreignRef); {
	case len(affected) > 0 || len(d.Affected) == 0:
		d.Affected = affected
	case own.Object.Kind == d.Affected[0].Kind:
		d.Affected = []state.Ref{own.Object}
	default:
		// The headline takes its noun from here.
		d.Affected = []state.Ref{{Kind: d.Affected[0].Kind, Name: hiddenName}}
	}
	if d.AffectedCount == 0 {
		// With no counts of the team's own, there are at least those that are named.
		d.AffectedCount = max(len(d.Affected), len(d.Workloads))
	}
}
