package remediate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate/internal/action"
)

// IsInPlace reports whether the receipt's change is taken to be in place, with no change of Unstick's own under way on its target.
// Only a reversible change has a value that could be put back.
func (h History) IsInPlace(receipt *v1alpha1.Receipt) bool {
	underWay := func(other v1alpha1.Receipt) bool {
		return other.Pending() && sameTarget(other.Offer.Plan, receipt.Offer.Plan)
	}
	return receipt.RevertedAt == nil && h.tookEffect(receipt) && !slices.ContainsFunc(h, underWay)
}

// MayBeInPlace reports whether the receipt is a fix that was or may have been made, and that nothing is known to have put back.
func (h History) MayBeInPlace(receipt *v1alpha1.Receipt) bool {
	return receipt.Offer.Undoes == "" && receipt.Outcome != v1alpha1.Failed && receipt.RevertedAt == nil && !h.undone(receipt.ID)
}

// tookEffect reports whether the receipt is a reversible fix that was seen in place, and that Unstick has not undone.
func (h History) tookEffect(receipt *v1alpha1.Receipt) bool {
	seen := receipt.Outcome == v1alpha1.Fixed || receipt.Outcome == v1alpha1.NotFixed || receipt.RevertedAt != nil
	return seen && receipt.Offer.Reversible && receipt.Offer.Undoes == "" && !h.undone(receipt.ID)
}

// ReadReverted reads the target of a change that IsInPlace, and returns the fields that have an earlier value again.
// A target that has been deleted has none.
func (h History) ReadReverted(ctx context.Context, cluster *Cluster, receipt *v1alpha1.Receipt) ([]v1alpha1.Change, error) {
	plan := receipt.Offer.Plan
	values, err := cluster.readValues(ctx, plan)
	if err != nil {
		return nil, err
	}
	var back []v1alpha1.Change
	for i, value := range values {
		if change := plan.Changes[i]; h.wasEarlierValue(receipt, change.Field, value) {
			back = append(back, v1alpha1.Change{Field: change.Field, Before: change.After, After: value})
		}
	}
	return back, nil
}

// readValues returns the live values of the plan's fields, and none for a target that has been deleted.
func (c *Cluster) readValues(ctx context.Context, plan v1alpha1.Plan) ([]string, error) {
	a := actions.forPlan(plan)
	if a == nil || len(plan.Changes) == 0 {
		return nil, fmt.Errorf("the plan for %s holds no change that this release can read", plan.Target)
	}
	if err := c.checkUID(ctx, plan); err != nil {
		return nil, err
	}
	target, err := a.Read(ctx, c.clients(), plan)
	if errors.Is(err, action.ErrTargetGone) {
		return nil, nil
	}
	return target.Values, err
}

// wasEarlierValue reports whether the receipt, or one that it built on, changed the field away from the value.
// After raises from 8 to 10 and from 10 to 12, an apply that sets 8 has reverted both.
func (h History) wasEarlierValue(receipt *v1alpha1.Receipt, field, value string) bool {
	own := action.ChangeOf(receipt.Offer.Plan, field)
	if own == nil || own.After == value {
		return false
	}
	return own.Before == value || slices.ContainsFunc(h, func(earlier v1alpha1.Receipt) bool {
		change := action.ChangeOf(earlier.Offer.Plan, field)
		return change != nil && change.Before == value && sameTarget(earlier.Offer.Plan, receipt.Offer.Plan) &&
			earlier.StartedAt.Before(&receipt.StartedAt) && h.tookEffect(&earlier)
	})
}

// RevertedBefore returns the change that the offer would make again after something else has put it back, or nil.
// An offer that starts from the old value shows that by itself, so it does not wait for RevertedAt to be set.
func (h History) RevertedBefore(offer *v1alpha1.Offer) *v1alpha1.Receipt {
	if offer.Undoes != "" {
		return nil
	}
	for _, change := range offer.Plan.Changes {
		last := h.lastFixOf(offer.Plan, change.Field)
		if last != nil && (last.RevertedAt != nil || h.wasEarlierValue(last, change.Field, change.Before)) {
			return last
		}
	}
	return nil
}

// lastFixOf returns the latest fix that took effect on a field of the plan's target, or nil.
func (h History) lastFixOf(plan v1alpha1.Plan, field string) *v1alpha1.Receipt {
	var last *v1alpha1.Receipt
	for i := range h {
		receipt := &h[i]
		sets := sameTarget(receipt.Offer.Plan, plan) && action.ChangeOf(receipt.Offer.Plan, field) != nil
		if sets && h.tookEffect(receipt) && (last == nil || !receipt.StartedAt.Before(&last.StartedAt)) {
			last = receipt
		}
	}
	return last
}

// RevertWarning says that the offer's change was made before and reverted, or returns "".
func (h History) RevertWarning(offer *v1alpha1.Offer) string {
	earlier := h.RevertedBefore(offer)
	if earlier == nil {
		return ""
	}
	return fmt.Sprintf("Reverted before: something put back change %s of %s, and may do so again. It does not run automatically.",
		earlier.ID, earlier.StartedAt.UTC().Format(time.DateOnly))
}
