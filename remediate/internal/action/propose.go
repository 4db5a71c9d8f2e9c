package action

import (
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate/lowroom"
)

// Propose asks the action for its proposal, with a person's values if there are any and the action takes them.
func Propose(a Action, facts *diagnose.Facts, finding *diagnose.Finding, limits Limits, choice *v1alpha1.Choice) Proposal {
	if short, isLow := finding.Details.(*lowroom.Details); isLow {
		return makeRoom(a, facts, short, limits)
	}
	editable, takesValues := a.(Editable)
	if choice == nil || !takesValues {
		return a.Propose(facts, finding, limits)
	}
	proposed := editable.ProposeWith(facts, finding, *choice)
	if proposed.Fix != nil {
		proposed.Fix.Choice = choice
	}
	if proposed.Form != nil {
		proposed.Form.Suggested, proposed.Form.Chosen = *choice, true
	}
	return proposed
}
