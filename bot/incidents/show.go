package incidents

import (
	"slices"
	"time"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// ShowChange brings the incident up to date with the ledger's entry for one of its own changes.
func ShowChange(incident *v1alpha1.Incident, entry *remediate.Entry, now time.Time) {
	receipt := &entry.Receipt
	shown := shownReceipt(incident, receipt)
	if shown == nil {
		if startMissed := entry.Round == incident.Status.Round && !IsAutoHold(receipt); !startMissed && !receipt.Pending() {
			return
		}
		ShowStarted(incident, receipt, now)
		shown = incident.Status.LastReceipt()
		shown.Outcome = v1alpha1.Writing
	}
	if shown.Outcome != receipt.Outcome && !receipt.Pending() {
		switch {
		case receipt.RevertedAt != nil:
			shown.RevertedAt = Stamp(receipt.RevertedAt.Time)
			AddEntry(incident, now, v1alpha1.Entry{
				Reason: v1alpha1.ReasonChangeReverted, Receipt: receipt.ID, Notify: true,
				Text: Conclusion(&shown.Offer, receipt),
			})
		case receipt.Outcome != v1alpha1.Held || !isRepeatedHold(incident, receipt):
			AddEntry(incident, now, v1alpha1.Entry{
				Reason: v1alpha1.ReasonChangeEnded, Receipt: receipt.ID,
				Text: Conclusion(&shown.Offer, receipt),
			})
		}
		if receipt.Outcome == v1alpha1.Fixed {
			incident.Status.ClearedAt = Stamp(receipt.EndedAt.Time)
		}
		shown.EndedAt = Stamp(receipt.EndedAt.Time)
	}
	if receipt.KeptAt != nil && shown.KeptAt == nil {
		shown.KeptAt = Stamp(receipt.KeptAt.Time)
		AddEntry(incident, now, v1alpha1.Entry{
			Reason: v1alpha1.ReasonChangeKept, Receipt: receipt.ID, Notify: true,
			Text: text.Sprintf("Change %s is no longer Unstick's to undo. %s", receipt.ID, Conclusion(&shown.Offer, receipt)),
		})
	}
	shown.Outcome, shown.Detail, shown.Operation, shown.Replacement = receipt.Outcome, receipt.Detail, receipt.Operation, receipt.Replacement
}

// Conclusion says how a change ended, with details only for the teams that its offer is for.
// offer is the incident's copy, since the ledger drops an offer's effects once the change has ended.
func Conclusion(offer *v1alpha1.Offer, receipt *v1alpha1.Receipt) text.Text {
	restricted := *receipt
	restricted.Detail = offer.Restrict(receipt.Detail)
	return remediate.Conclusion(&restricted)
}

// shownReceipt returns the incident's copy of the receipt, or nil. Ids start again if the ledger is lost, so the start must match too.
func shownReceipt(incident *v1alpha1.Incident, receipt *v1alpha1.Receipt) *v1alpha1.Receipt {
	for i := range incident.Status.Receipts {
		if shown := &incident.Status.Receipts[i]; shown.ID == receipt.ID && shown.StartedAt.Unix() == receipt.StartedAt.Unix() {
			return shown
		}
	}
	return nil
}

// ShowStarted adds a new receipt to the incident, and withdraws the offers and approvals that it uses up.
func ShowStarted(incident *v1alpha1.Incident, receipt *v1alpha1.Receipt, now time.Time) {
	if !IsAutoHold(receipt) {
		NextRound(incident)
	}
	if !isRepeatedHold(incident, receipt) {
		AddEntry(incident, now, v1alpha1.Entry{
			Reason: v1alpha1.ReasonChangeStarted, Receipt: receipt.ID,
			Text: text.Sprintf("Checked again and running, as change %s: %s.", receipt.ID, receipt.Offer.Restrict(receipt.Offer.Summary)),
		})
	}
	incident.Spec.Form, incident.Status.Choice = nil, nil
	dropOldHolds(incident, now)
	incident.Status.Receipts = append(incident.Status.Receipts, *receipt.DeepCopy())
	if receipt.Offer.Undoes == "" && !receipt.Offer.Holds {
		keepAppliedOffer(incident, receipt.Offer.Plan)
		unfollowIfTakenBack(&incident.Status, receipt)
	}
	if receipt.Offer.Undoes == "" {
		// A hold leaves the fixes as they are.
		incident.Spec.Offers = slices.DeleteFunc(incident.Spec.Offers, func(offer v1alpha1.Offer) bool {
			return offer.Holds || !receipt.Offer.Holds
		})
	}
}

// sharedChangeMaxAge is how long after its end another incident's change still gets a timeline entry.
const sharedChangeMaxAge = 10 * time.Minute

// ShowSharedChange tells an incident of a change that another made for both. Its own approvals lapse, so that it cannot repeat the
// write.
func ShowSharedChange(incident *v1alpha1.Incident, entry *remediate.Entry, now time.Time) {
	receipt := &entry.Receipt
	if !receipt.Pending() && now.Sub(receipt.EndedAt.Time) > sharedChangeMaxAge {
		return
	}
	started := v1alpha1.Entry{Reason: v1alpha1.ReasonSharedChangeStarted, Receipt: receipt.ID, Incident: entry.Incident}
	warning, ended := started, started
	warning.Reason, ended.Reason = v1alpha1.ReasonRevertExpected, v1alpha1.ReasonSharedChangeEnded
	if !HasEntry(incident, started) {
		NextRound(incident)
		started.Text = text.Sprintf("Waiting for change %s of incident %s, which is the change that this one needs: %s.",
			receipt.ID, entry.Incident, receipt.Offer.Summary)
		AddEntry(incident, now, started)
		if owner := receipt.Offer.Owner; owner != nil {
			warning.Text = text.Sprintf("%s %s", owner.Warning, owner.Commit)
			AddEntry(incident, now, warning)
		}
	}
	if !receipt.Pending() && !HasEntry(incident, ended) {
		// Its detail is about the other incident's workloads, which may be another team's.
		ended.Text = text.Sprintf("Change %s of incident %s has ended. Its outcome there: %s.", receipt.ID, entry.Incident, receipt.Outcome)
		AddEntry(incident, now, ended)
	}
}

// isRepeatedHold reports whether the receipt is an automatic hold that repeats an earlier one. It gets no timeline entry.
func isRepeatedHold(incident *v1alpha1.Incident, receipt *v1alpha1.Receipt) bool {
	return IsAutoHold(receipt) && slices.ContainsFunc(incident.Status.Receipts, func(earlier v1alpha1.Receipt) bool {
		return earlier.Outcome == v1alpha1.Held && earlier.Offer.Plan.Hash() == receipt.Offer.Plan.Hash()
	})
}

// dropOldHolds keeps repeated holds from filling the incident.
func dropOldHolds(incident *v1alpha1.Incident, now time.Time) {
	incident.Status.Receipts = slices.DeleteFunc(incident.Status.Receipts, func(receipt v1alpha1.Receipt) bool {
		return IsAutoHold(&receipt) && now.Sub(receipt.StartedAt.Time) > remediate.HoldRetention
	})
}
