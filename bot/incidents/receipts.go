package incidents

import (
	"slices"
	"time"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// CurrentReceipts returns the changes that say how the incident stands now, oldest first.
// That is the latest. An undo that did not work comes with the change that it left in place, and a planned one
// with the change that it completes.
func CurrentReceipts(incident *v1alpha1.Incident) remediate.History {
	history := remediate.History(incident.Status.Receipts)
	for _, receipt := range slices.Backward(history) {
		switch left := history.Find(receipt.Offer.Undoes); {
		case receipt.Outcome == v1alpha1.Held && !stillHeld(incident, &receipt):
		case left != nil && (receipt.Outcome == v1alpha1.Failed || receipt.Offer.AsPlanned):
			return remediate.History{*left, receipt}
		default:
			return remediate.History{receipt}
		}
	}
	return nil
}

// stillHeld reports whether everything that the hold was for is still waiting.
func stillHeld(incident *v1alpha1.Incident, hold *v1alpha1.Receipt) bool {
	status := &incident.Status
	lost := func(loss v1alpha1.Loss) bool { return slices.Contains(hold.Offer.Expect.Workloads, loss.Object) }
	return status.ClearedAt == nil && status.Ending == nil && !slices.ContainsFunc(status.Lost, lost)
}

// RevertWarnings returns a warning for each change that is approved, under way or in place, and that another tool will put back.
func RevertWarnings(incident *v1alpha1.Incident) []v1alpha1.Owner {
	var owners []v1alpha1.Owner
	add := func(offer *v1alpha1.Offer) {
		now := OwnerNow(&incident.Status, offer)
		if now != nil && !slices.ContainsFunc(owners, func(listed v1alpha1.Owner) bool { return listed.Equal(now) }) {
			owners = append(owners, *now)
		}
	}
	history := remediate.History(incident.Status.Receipts)
	for i := range history {
		if history.MayBeInPlace(&history[i]) {
			add(&history[i].Offer)
		}
	}
	// While an approval is being checked there is no receipt yet, and the offer is no longer shown.
	for _, offer := range incident.Spec.Offers {
		approved := func(approval v1alpha1.Approval) bool { return approval.PlanHash == offer.Plan.Hash() }
		if incident.Status.Phase == v1alpha1.PhaseApproved && slices.ContainsFunc(incident.Status.Approvals, approved) {
			add(&offer)
		}
	}
	return owners
}

// FixedShownFor is how long after a fix an incident whose workloads are not ready goes on being called Fixed.
const FixedShownFor = 10 * time.Minute

// isFixed reports whether a fix is why the incident's cause has gone.
func isFixed(incident *v1alpha1.Incident, now time.Time) bool {
	current, status := CurrentReceipts(incident), &incident.Status
	if len(current) == 0 || current[0].Outcome != v1alpha1.Fixed || current[0].EndedAt.Before(status.ClearedAt) {
		return false
	}
	return !status.StillUnready() || now.Sub(current[0].EndedAt.Time) < FixedShownFor
}

// IsAutoHold reports whether the receipt is an automatic hold. Such a change must not keep people from approving a fix.
func IsAutoHold(receipt *v1alpha1.Receipt) bool {
	return receipt.Offer.Holds && remediate.ByAuto(receipt)
}

// IsBusy reports whether a change is under way that people have to wait for.
func IsBusy(incident *v1alpha1.Incident) bool {
	pending := incident.Status.PendingReceipt()
	return pending != nil && !IsAutoHold(pending)
}
