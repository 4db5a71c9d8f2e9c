package remediate

import (
	"context"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate/internal/action"
)

// AwaitsUndo reports whether the receipt's change is temporary, and its planned undo has yet to be made or given up.
// An undo is tried again only if it is known to have changed nothing. A later fix of the same target takes the change over.
func (h History) AwaitsUndo(receipt *v1alpha1.Receipt) bool {
	settles := func(other v1alpha1.Receipt) bool {
		isLaterFix := other.Offer.Plan.Until != nil && receipt.StartedAt.Before(&other.StartedAt)
		return (other.Offer.Undoes == receipt.ID || isLaterFix) && other.Outcome != v1alpha1.Failed &&
			sameTarget(other.Offer.Plan, receipt.Offer.Plan)
	}
	return receipt.Offer.Plan.Until != nil && receipt.KeptAt == nil && h.MayBeInPlace(receipt) && !slices.ContainsFunc(h, settles)
}

// buildsOnTemporary returns the temporary change that the plan starts from, which could then no longer be undone, or nil.
func (h History) buildsOnTemporary(plan v1alpha1.Plan, now time.Time) *v1alpha1.Receipt {
	for i := range h {
		earlier := h[i].Offer.Plan
		startsFromIt := earlier.Until != nil && sameTarget(earlier, plan) && slices.EqualFunc(earlier.Changes, plan.Changes,
			func(made, next v1alpha1.Change) bool { return made.Field == next.Field && made.After == next.Before })
		// A command line that was stopped never makes its undo.
		if startsFromIt && h.AwaitsUndo(&h[i]) && now.Sub(h[i].StartedAt.Time) < earlier.Until.AtMost.Duration {
			return &h[i]
		}
	}
	return nil
}

// IsUndoDue reports whether a temporary change is no longer needed. It spares a caller the executor's live check, which decides.
func IsUndoDue(ctx context.Context, from gather.Gatherer, receipt *v1alpha1.Receipt) (bool, error) {
	lapse, err := action.LapseOf(ctx, from, actions.forPlan(receipt.Offer.Plan), receipt)
	return lapse.Why != "", err
}

// StartPlannedUndo is Start for the undo that was approved as part of a temporary change.
func (e *Executor) StartPlannedUndo(ctx context.Context, cluster *Cluster, journal Journal, of *v1alpha1.Receipt) (*v1alpha1.Receipt, error) {
	offer, err := History{*of}.UndoOf(of.ID)
	if err != nil {
		return nil, err
	}
	return e.Start(ctx, Request{Cluster: cluster, Journal: journal, Offer: offer, Consent: Consent{Planned: of.By}})
}

// refuseIfOvertaken stops a person's undo of a temporary change whose value something else now decides.
// What cannot be read does not stop it, since that undo is also the way out when the planned one has to wait.
func refuseIfOvertaken(ctx context.Context, cluster *Cluster, receipt *v1alpha1.Receipt) error {
	if lapse, _ := action.LapseOf(ctx, cluster.Live, actions.forPlan(receipt.Offer.Plan), receipt); lapse.Overtaken { // guard: undo and an autoscaler
		return refuse(NoLongerRight, "%s", lapse.Why)
	}
	return nil
}

// asPlanned checks, against the journal and the live state, that the approval of the change covers its undo now.
func asPlanned(ctx context.Context, cluster *Cluster, history History, undo *v1alpha1.Offer) error {
	// After a conflict this runs again, with the undo's own intent in the journal. Another's would have stopped it at step 1.
	history = slices.DeleteFunc(slices.Clone(history), func(other v1alpha1.Receipt) bool {
		return other.Offer.Undoes == undo.Undoes && other.Outcome == v1alpha1.Writing
	})
	receipt := history.Find(undo.Undoes)
	if !history.AwaitsUndo(receipt) { // guard: only a planned undo needs no approval
		return refuse(NotApproved, "no undo of change %s is planned", receipt.ID)
	}
	switch lapse, err := action.LapseOf(ctx, cluster.Live, actions.forPlan(undo.Plan), receipt); {
	case err != nil:
		return refuse(NoLongerRight, "cannot tell whether change %s is still needed: %s", receipt.ID, err)
	case lapse.Overtaken: // guard: planned undo and a new owner
		return refuse(Overtaken, "%s", lapse.Why)
	case lapse.Why == "": // guard: planned undo is due
		return refuse(NoLongerRight, "change %s is still needed", receipt.ID)
	default:
		undo.AsPlanned, undo.Summary = true, text.Sprintf("%s as planned, since %s", undo.Summary, lapse.Why)
		return nil
	}
}
