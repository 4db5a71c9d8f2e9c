package incidents

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

const (
	// maxLines bounds each list of sentences.
	maxLines        = 12
	maxCommandBytes = 3000
	// maxOfferBytes does not count the objects that an offer is for, of which a few are enough.
	maxOfferBytes = 7000
	// fewWorkloads are kept before any team's wording is dropped.
	fewWorkloads = 20

	stepsLeftOut = "Some steps are left out, being too long to store. unstick diagnose prints them whole."
	fixLeftOut   = "A fix is left out, being too large to store. unstick diagnose shows it, and unstick fix runs it."
)

// FitDiagnosis drops what matters least until the diagnosis fits. A command or a plan is never cut: it is kept whole, or dropped with
// a note.
func FitDiagnosis(d *v1alpha1.Diagnosis, bytes int) {
	clipDiagnosis(d)
	over := func() bool { return jsonSize(d)+spansSize(d) > bytes }
	thinWorkloads := func(least int) {
		for len(d.Workloads) > least && over() {
			d.WorkloadCount = max(d.WorkloadCount, len(d.Workloads))
			d.Workloads = sampleOf(d.Workloads, max(least, len(d.Workloads)*3/4))
		}
	}
	inWordings := func(change func(*v1alpha1.Wording)) {
		for i := range d.Wordings {
			change(&d.Wordings[i])
		}
	}
	for _, shrink := range []func(){
		func() { d.Offers = mapped(d.Offers, withFewObjects) },
		func() { thinWorkloads(fewWorkloads) },
		func() { inWordings(func(w *v1alpha1.Wording) { w.Evidence, w.Chain, w.Gaps = nil, nil, nil }) },
		func() { d.Evidence, d.Chain, d.Affected = first(d.Evidence, 1), nil, firstAffected(d) },
		func() { thinWorkloads(1) },
		func() { d.PullRequestOffers = nil },
		func() {
			inWordings(func(w *v1alpha1.Wording) { w.Advice, w.Withheld = clipAdvice(w.Advice, 1), first(w.Withheld, 1) })
		},
		func() { inWordings(func(w *v1alpha1.Wording) { w.Advice = clipAdvice(w.Advice, 0) }) },
		func() {
			// The largest go first, so that one team's long words do not cost another its own.
			for len(d.Wordings) > 0 && over() {
				largest := slices.MaxFunc(d.Wordings, func(a, b v1alpha1.Wording) int { return jsonSize(a) - jsonSize(b) })
				d.Wordings = slices.DeleteFunc(d.Wordings, func(w v1alpha1.Wording) bool { return w.Object == largest.Object })
			}
		},
		func() {
			d.Advice, d.Withheld, d.Gaps, d.Evidence = clipAdvice(d.Advice, 0), first(d.Withheld, 1), first(d.Gaps, 1), nil
		},
		func() { withholdOffers(d, fixLeftOut, func(offer v1alpha1.Offer) bool { return !offer.Holds }) },
	} {
		if !over() {
			return
		}
		shrink()
	}
}

// firstAffected keeps them all if there is a deadline, since each is tracked until then.
func firstAffected(d *v1alpha1.Diagnosis) []state.Ref {
	if d.Deadline != nil {
		return d.Affected
	}
	return first(d.Affected, 1)
}

func clipDiagnosis(d *v1alpha1.Diagnosis) {
	d.Summary, d.Subject = clip(d.Summary, maxTextBytes), clipRef(d.Subject)
	d.Affected, d.Workloads = clipRefs(d.Affected), clipRefs(d.Workloads)
	d.Chain, d.Evidence, d.Withheld = clipLines(d.Chain), clipLines(d.Evidence), clipLines(d.Withheld)
	d.Advice, d.Gaps = clipAdvice(d.Advice, maxLines), clipGaps(d.Gaps)
	d.Wordings = mapped(d.Wordings, func(w v1alpha1.Wording) v1alpha1.Wording {
		w.Summary, w.Object = clip(w.Summary, maxTextBytes), clipRef(w.Object)
		w.Chain, w.Evidence, w.Withheld = clipLines(w.Chain), clipLines(w.Evidence), clipLines(w.Withheld)
		w.Advice, w.Gaps = clipAdvice(w.Advice, maxLines), clipGaps(w.Gaps)
		return w
	})
	d.Offers = mapped(d.Offers, func(offer v1alpha1.Offer) v1alpha1.Offer {
		offer.Barred = clip(offer.Barred, maxTextBytes)
		return offer
	})
	withholdOffers(d, fixLeftOut, func(offer v1alpha1.Offer) bool {
		offer.Expect, offer.Effects = v1alpha1.Expectation{}, nil
		return jsonSize(offer) > maxOfferBytes
	})
	d.PullRequestOffers = smallPullRequestOffers(d.PullRequestOffers)
	if d.Form != nil && jsonSize(d.Form) > maxOfferBytes {
		d.Form = nil
	}
}

func clipLines(lines []text.Text) []text.Text {
	return mapped(first(lines, maxLines), func(line text.Text) text.Text { return clip(line, maxTextBytes) })
}

func clipGaps(gaps []v1alpha1.Gap) []v1alpha1.Gap {
	return mapped(first(gaps, maxLines), func(gap v1alpha1.Gap) v1alpha1.Gap {
		return v1alpha1.Gap{
			Key: clipString(gap.Key, maxTextBytes), What: clip(gap.What, maxTextBytes), Reason: clipString(gap.Reason, maxTextBytes),
		}
	})
}

// clipAdvice keeps the first steps. It drops a step with its command, which is how redaction tells whose the step is.
func clipAdvice(steps []v1alpha1.Advice, most int) (kept []v1alpha1.Advice) {
	for _, step := range steps {
		if len(kept) < most && clip(step.Command, maxCommandBytes) == step.Command {
			kept = append(kept, v1alpha1.Advice{Text: clip(step.Text, maxTextBytes), Command: step.Command})
		}
	}
	if len(kept) < len(steps) {
		kept = append(kept, v1alpha1.Advice{Text: stepsLeftOut})
	}
	return kept
}

// withholdOffers removes the unwanted offers, and tells every team why. That line comes first, so it is the last to be dropped.
func withholdOffers(d *v1alpha1.Diagnosis, why text.Text, unwanted func(v1alpha1.Offer) bool) {
	if !slices.ContainsFunc(d.Offers, unwanted) {
		return
	}
	d.Offers, d.Form = slices.DeleteFunc(slices.Clone(d.Offers), unwanted), nil
	say := func(lines []text.Text) []text.Text {
		return first(slices.Compact(slices.Concat([]text.Text{why}, lines)), maxLines)
	}
	d.Withheld = say(d.Withheld)
	for i := range d.Wordings {
		d.Wordings[i].Withheld = say(d.Wordings[i].Withheld)
	}
}

// withFewObjects shortens the copy of an offer that an Incident shows. The executor plans afresh, and the ledger has its own copy.
func withFewObjects(offer v1alpha1.Offer) v1alpha1.Offer {
	const few, fewBytes = 20, 2000
	expect := &offer.Expect
	expect.Pods = nil
	if jsonSize(expect.Workloads) <= fewBytes {
		return offer
	}
	namespaces := sets.New[string]()
	for _, workload := range expect.Workloads {
		namespaces.Insert(workload.Namespace)
	}
	// An offer is hidden from a team that has none of its workloads, so there must be one of each namespace, or none at all.
	expect.Workloads = clipRefs(sampleOf(expect.Workloads, min(len(namespaces), few)))
	if len(namespaces) > few || jsonSize(expect.Workloads) > fewBytes {
		expect.Workloads = nil
	}
	return offer
}

// sampleOf takes count workloads, round-robin by namespace, and sorts them.
func sampleOf(workloads []state.Ref, count int) []state.Ref {
	sample := slices.Clone(first(Interleave(workloads, func(workload state.Ref) string { return workload.Namespace }), count))
	slices.SortFunc(sample, state.Ref.Compare)
	return sample
}
