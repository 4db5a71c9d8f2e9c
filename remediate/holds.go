package remediate

import (
	"time"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate/internal/action"
)

// Holdable is an instance that holds could keep waiting, with its Deadline and the Bound on holding it.
type Holdable = action.Holdable

func isHold(a action.Action) bool {
	_, holds := a.(action.Holder)
	return holds
}

// Holdable returns the finding's instances that the policy lets Unstick hold, whether or not a hold is due yet.
func (p *Policy) Holdable(finding *diagnose.Finding, now time.Time) (holdable []Holdable) {
	for _, a := range newActions(p) {
		if holder, holds := a.(action.Holder); holds {
			holdable = append(holdable, holder.Holdable(finding, p.settingsOf(a).Limits, now)...)
		}
	}
	return holdable
}

// Heartbeats returns when each hold was last extended.
func (h History) Heartbeats() diagnose.Heartbeats {
	last := diagnose.Heartbeats{}
	for i := range h {
		receipt := &h[i]
		if receipt.Outcome != v1alpha1.Held {
			continue
		}
		holder, holds := actions.forPlan(receipt.Offer.Plan).(action.Holder)
		if !holds {
			continue
		}
		for _, hold := range holder.Held(receipt.Offer.Plan) {
			if receipt.StartedAt.After(last[hold]) {
				last[hold] = receipt.StartedAt.Time
			}
		}
	}
	return last
}
