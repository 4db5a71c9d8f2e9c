package action

import (
	"context"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Temporary is an action whose plans have an Until, and so include their own undo. Its Read sets Live.SetByOthers.
type Temporary interface {
	// Lapse says whether the receipt's change is still needed. An error means that it could not see. It does no I/O.
	Lapse(*diagnose.Facts, *v1alpha1.Receipt) (Lapse, error)
}

// Lapse is how a temporary change stands. The zero value means that it is still needed.
type Lapse struct {
	// Why is a clause on why it is no longer Unstick's to keep, such as "the drain was called off".
	Why text.Text
	// Overtaken is set where something else now decides the target's value, so that there is to be no undo.
	Overtaken bool
}

// LapseOf gathers what the action needs to tell how the receipt's temporary change stands.
func LapseOf(ctx context.Context, from gather.Gatherer, a Action, receipt *v1alpha1.Receipt) (lapse Lapse, err error) {
	temporary, isTemporary := a.(Temporary)
	until := receipt.Offer.Plan.Until
	if !isTemporary || until == nil {
		return Lapse{}, text.Errorf("change %s is not temporary", receipt.ID)
	}
	var unseen error
	err = from.Run(ctx, diagnose.Scope{}, func(facts *diagnose.Facts) {
		lapse, unseen = Lapse{}, ErrUnreadable
		facts.Recover(func() { lapse, unseen = temporary.Lapse(facts, receipt) })
		if gaps := facts.Gaps(); unseen != nil && len(gaps) > 0 {
			unseen = text.Errorf("%s", gaps[0].Text())
		}
		if lapse.Why == "" && facts.Age(receipt.StartedAt.Time) >= until.AtMost.Duration { // guard: undo no sooner than planned
			lapse.Why = text.Sprintf("its time of %s is up", text.Duration(until.AtMost.Duration))
		}
	})
	if err != nil {
		return Lapse{}, err
	}
	return lapse, unseen
}
