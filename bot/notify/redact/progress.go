package redact

import (
	"slices"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Progress changes status and the lists that it holds.
func (r *Redactor) Progress(status *v1alpha1.Progress) {
	r.legacyProgress(status)
	for i := range status.Timeline {
		r.entry(&status.Timeline[i])
	}
	for i := range status.Receipts {
		r.receipt(&status.Receipts[i])
	}
	r.pullRequest(status)
	status.Lost = slices.DeleteFunc(status.Lost, func(loss v1alpha1.Loss) bool { return r.foreignRef(loss.Object) })
	status.Unready = slices.DeleteFunc(status.Unready, r.foreignRef)
	for i := range status.Routings {
		status.Routings[i].Namespaces = slices.DeleteFunc(status.Routings[i].Namespaces, r.foreign)
	}
	for i := range status.Deliveries {
		audience := &status.Deliveries[i].Audience
		audience.Namespaces = slices.DeleteFunc(audience.Namespaces, r.foreign)
	}

	if r.shared() {
		status.Choice = nil
		if status.FrozenReason == v1alpha1.FrozenFactUnreadable {
			// The fact may have been needed for another team's object alone.
			status.Frozen = "Cannot see something that the diagnosis rests on."
		}
	}
	// What is on its way is another finding, which teams may share though they do not share this one.
	if _, hidden := r.beforeForeignSummary(status.WaitingFor); hidden {
		status.WaitingFor = "Something that was stuck is still on its way."
	}
	everySentence(r, status)
}

// entry leaves only the label of "Reopened: SUMMARY" where the summary is about another team's object.
func (r *Redactor) entry(entry *v1alpha1.Entry) {
	switch entry.Reason {
	case v1alpha1.ReasonReopened, v1alpha1.ReasonStuckAgain, v1alpha1.ReasonCauseChanged, v1alpha1.ReasonStillUnready:
		if label, hidden := r.beforeForeignSummary(entry.Text); hidden && label != "" {
			entry.Text = label.TrimSuffix(": ") + "."
		}
	}
}

// beforeForeignSummary returns what comes before the sentence's first span, if that is hidden. A summary is one span as a whole.
func (r *Redactor) beforeForeignSummary(sentence text.Text) (before text.Text, hidden bool) {
	spans := sentence.Spans()
	if len(spans) == 0 || !r.hides(spans[0]) {
		return "", false
	}
	return sentence.Cut(spans[0].Start), true
}

func (r *Redactor) receipt(receipt *v1alpha1.Receipt) {
	whole := &receipt.Offer
	if !r.hidesOffer(whole) {
		receipt.Offer = r.offer(whole)
		return
	}
	receipt.Offer = v1alpha1.Offer{Plan: v1alpha1.Plan{Action: whole.Plan.Action}, Summary: v1alpha1.HiddenChange, Undoes: whole.Undoes}
	receipt.Detail, receipt.Operation, receipt.Replacement = "the details are hidden", "", ""
}
