package remediate

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

const (
	// maxLedgerBytes leaves pending entries room to grow within a ConfigMap's 1 MiB.
	maxLedgerBytes = 768 << 10
	// HoldRetention is the longest timeout that a hold can start.
	HoldRetention = 2 * time.Hour
)

var errLedgerFull = errors.New("the ledger is full of changes that limits are still counted from; wait for those under way to end, " +
	"or shorten the cooldowns")

// prune makes room for the last entry. It drops the oldest entries: first those that nothing needs, then those that
// could be undone or were reverted. It never drops one that is pending or awaits its undo, or that a hold, an hourly budget, a cooldown
// or a ceiling is counted from.
func (l *Ledger) prune(policy *Policy, now time.Time) error {
	if err := l.Entries[len(l.Entries)-1].trimToSize(); err != nil {
		return err
	}
	l.Entries = slices.DeleteFunc(l.Entries, func(entry Entry) bool {
		return entry.Receipt.Offer.Holds && !entry.Receipt.Pending() && now.Sub(entry.Receipt.StartedAt.Time) > HoldRetention
	})
	excess := encodedSize(l) - maxLedgerBytes
	if excess <= 0 {
		return nil
	}
	history, pruned := l.History(), sets.New[string]()
	counted := max(time.Hour, policy.longest(func(s settings) time.Duration { return s.cooldown }))
	for _, keepUseful := range []bool{true, false} {
		for i := 0; i < len(history) && excess > 0; i++ {
			receipt := &history[i]
			needed := receipt.Pending() || now.Sub(receipt.StartedAt.Time) < counted || // guard: budget outlives pruning
				history.AwaitsUndo(receipt) || // guard: planned undo outlives pruning
				history[:i].setsCeiling(receipt) // guard: ceiling outlives pruning
			// Keep an undo for as long as the change that it undid, which would otherwise look as if it were still in place.
			undoesKept := history.Find(receipt.Offer.Undoes) != nil && !pruned.Has(receipt.Offer.Undoes)
			_, notUndoable := history.UndoOf(receipt.ID)
			useful := keepUseful && (notUndoable == nil || receipt.RevertedAt != nil)
			if needed || undoesKept || useful || pruned.Has(receipt.ID) {
				continue
			}
			pruned.Insert(receipt.ID)
			excess -= encodedSize(&l.Entries[i])
		}
	}
	l.Entries = slices.DeleteFunc(l.Entries, func(entry Entry) bool { return pruned.Has(entry.Receipt.ID) })
	if excess > 0 {
		return errLedgerFull
	}
	return nil
}

func encodedSize[T Ledger | Entry | state.Ref](value *T) int {
	encoded, _ := json.Marshal(value) // None holds anything that JSON cannot.
	return len(encoded)
}

// setsCeiling reports whether the receipt is the first raise of one of its fields. h holds the receipts before it.
func (h History) setsCeiling(receipt *v1alpha1.Receipt) bool {
	plan := receipt.Offer.Plan
	if a := actions.forPlan(plan); a == nil || !a.Traits().Raises || receipt.Outcome == v1alpha1.Failed {
		return false
	}
	return slices.ContainsFunc(plan.Changes, func(change v1alpha1.Change) bool {
		return h.firstValue(plan, v1alpha1.Change{Field: change.Field}) == ""
	})
}

// longest returns the largest value of a duration setting among all actions.
func (p *Policy) longest(span func(settings) time.Duration) (longest time.Duration) {
	for _, a := range actions {
		longest = max(longest, span(p.settingsOf(a)))
	}
	return longest
}
