package remediate

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate/internal/action"
)

// Journal keeps the receipts of changes, and must outlive the process.
type Journal interface {
	// History returns every receipt that is kept, whatever its incident or cluster.
	History(context.Context) (History, error)
	// Begin stores a new receipt by compare-and-swap. It fails if the id is taken or the approvals have been used.
	// A journal that prunes old receipts gives it an id that none of those had.
	Begin(context.Context, *v1alpha1.Receipt) error
	// Save stores a receipt's progress.
	Save(context.Context, *v1alpha1.Receipt) error
}

// History is a set of receipts.
type History []v1alpha1.Receipt

// Find returns the receipt with the id, or nil.
func (h History) Find(id string) *v1alpha1.Receipt {
	if i := slices.IndexFunc(h, func(receipt v1alpha1.Receipt) bool { return receipt.ID == id }); i >= 0 {
		return &h[i]
	}
	return nil
}

// UndoOf returns the offer that reverses a receipt, built from the journal's own values.
func (h History) UndoOf(id string) (v1alpha1.Offer, error) {
	receipt := h.Find(id)
	switch {
	case receipt == nil:
		return v1alpha1.Offer{}, refuse(NotAllowed, "there is no receipt %q", id)
	case receipt.Offer.Undoes != "":
		return v1alpha1.Offer{}, refuse(NotAllowed, "receipt %s is itself an undo", id)
	case !receipt.Offer.Reversible:
		return v1alpha1.Offer{}, refuse(NotAllowed, "%s cannot be undone", receipt.Offer.Plan.Action)
	case receipt.Outcome == v1alpha1.Failed:
		return v1alpha1.Offer{}, refuse(NotAllowed, "receipt %s changed nothing", id)
	case receipt.RevertedAt != nil:
		return v1alpha1.Offer{}, refuse(NotAllowed, "something else has already put back what receipt %s changed", id)
	case h.undone(id):
		return v1alpha1.Offer{}, refuse(NotAllowed, "receipt %s has already been undone", id)
	}
	plan := receipt.Offer.Plan.Reversed()
	return v1alpha1.Offer{
		Plan: plan, Undoes: id, Summary: action.SummarizeUndo(actions.forPlan(plan), plan),
		Expect: v1alpha1.Expectation{Workloads: receipt.Offer.Expect.Workloads},
	}, nil
}

func (h History) undone(id string) bool {
	return slices.ContainsFunc(h, func(receipt v1alpha1.Receipt) bool {
		return receipt.Offer.Undoes == id && receipt.Outcome == v1alpha1.Undone
	})
}

// pendingChange returns the unfinished change that blocks the offer's target, or nil.
func (h History) pendingChange(offer *v1alpha1.Offer, policy *Policy, now time.Time) *v1alpha1.Receipt {
	for i := range h {
		receipt := &h[i]
		if !receipt.Pending() {
			continue
		}
		if mayShareTarget(receipt, offer.Plan, now) { // guard: one request for a regional quota
			return receipt
		}
		if !sameTarget(receipt.Offer.Plan, offer.Plan) {
			continue
		}
		// A change that is in place may be undone while its effect is still awaited.
		if receipt.ID == offer.Undoes && receipt.Outcome == v1alpha1.Verifying {
			continue
		}
		// A command line that was killed never finishes its receipt, so it stops blocking the target at its deadline.
		if a := actions.forPlan(receipt.Offer.Plan); a == nil || now.Before(policy.settingsOf(a).deadline(receipt)) {
			return receipt
		}
	}
	return nil
}

// deadline is when a change should have taken effect.
func (s settings) deadline(receipt *v1alpha1.Receipt) time.Time {
	return receipt.StartedAt.Add(s.SettleWithin + s.VerifyWithin)
}

// firstValue returns what the field held before the earliest change to it.
func (h History) firstValue(plan v1alpha1.Plan, change v1alpha1.Change) string {
	value := change.Before
	var earliest time.Time
	for _, receipt := range h {
		past := action.ChangeOf(receipt.Offer.Plan, change.Field)
		if past == nil || !sameTarget(receipt.Offer.Plan, plan) || receipt.Outcome == v1alpha1.Failed {
			continue
		}
		if earliest.IsZero() || receipt.StartedAt.Time.Before(earliest) {
			value, earliest = past.Before, receipt.StartedAt.Time
		}
	}
	return value
}

// nextID numbers the changes to each target, so that two that race for one target also race for one id.
func (h History) nextID(plan v1alpha1.Plan) string {
	target := sha256.Sum256(fmt.Appendf(nil, "%q", []string{plan.Target.Kind, plan.Target.Namespace, plan.Target.Name, plan.TargetID}))
	prefix := fmt.Sprintf("r%x-", target[:4])
	var last int64
	for _, receipt := range h {
		if suffix, same := strings.CutPrefix(receipt.ID, prefix); same {
			last = max(last, action.Number(suffix))
		}
	}
	return prefix + strconv.FormatInt(last+1, 10)
}

// sameTarget goes by identity and not by cluster, since two clusters can share a quota or a bucket.
func sameTarget(a, b v1alpha1.Plan) bool { return a.Target == b.Target && a.TargetID == b.TargetID }

// mayShareTarget reports whether the receipt's write may have gone to the plan's target under another id, and may not show yet.
func mayShareTarget(receipt *v1alpha1.Receipt, plan v1alpha1.Plan, now time.Time) bool {
	a := actions.forPlan(plan)
	sharer, shares := a.(action.Sharer)
	return shares && sharer.MayShareTarget(receipt.Offer.Plan, plan) && now.Sub(receipt.StartedAt.Time) < a.Traits().SettleWithin
}

// Covers reports whether the receipt's change makes another incident's plan unnecessary.
// A raise covers any other raise of the same limits. Other changes must set the same values.
func Covers(receipt *v1alpha1.Receipt, plan v1alpha1.Plan) bool {
	made, a := receipt.Offer.Plan, actions.forPlan(plan)
	if a == nil || receipt.Offer.Undoes != "" || made.Action != plan.Action || !sameTarget(made, plan) {
		return false
	}
	return slices.EqualFunc(made.Changes, plan.Changes, func(done, needed v1alpha1.Change) bool {
		return done.Field == needed.Field && (a.Traits().Raises || done.After == needed.After)
	})
}

// MadeBefore returns an earlier change with the very same plan, which has since been undone or put back, or nil.
func (h History) MadeBefore(plan v1alpha1.Plan) *v1alpha1.Receipt {
	hash := plan.Hash()
	for i := range h {
		if h[i].Outcome != v1alpha1.Failed && h[i].Offer.Plan.Hash() == hash {
			return &h[i]
		}
	}
	return nil
}

// UnfinishedReplacement returns the unfinished replacement that has the id, or is for the finding with that id, or nil.
// Until Advance has finished it, something may have been deleted that only the receipt can bring back.
func (h History) UnfinishedReplacement(id string) *v1alpha1.Receipt {
	i := slices.IndexFunc(h, func(receipt v1alpha1.Receipt) bool {
		return receipt.Replacing() && (receipt.ID == id || receipt.Offer.Expect.FindingID == id)
	})
	if i < 0 {
		return nil
	}
	return &h[i]
}
