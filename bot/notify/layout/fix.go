package layout

import (
	"cmp"
	"strings"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// Fix is a change that someone may approve: a fix, or the undo of one.
type Fix struct {
	Summary Field
	// Check says what the simulation found, and whether the fix can be undone.
	Check Field
	// Owner warns that a tool such as Argo CD will revert the fix. Its code is what to commit.
	Owner Field
	Plan  Plan

	// IsUndo is set for an undo, and IsHold for a change that only buys time.
	IsUndo, IsHold bool
	// StillInPlace names the change that an undo reverses, unless the incident's attempts already show it.
	StillInPlace Field
	// Blocked says why it cannot be approved now.
	Blocked string
	// Notice says that this is a dry run, or why it does not run automatically.
	Notice                          string
	ApprovalsGiven, ApprovalsNeeded int
}

// Plan is exactly what a fix changes.
type Plan struct {
	// Hash is what an approval refers to.
	Hash                    string
	Action, Cluster, Target string
	Changes                 []Change
}

// Change is one field of a plan's target. Neither value is empty.
type Change struct{ Field, Before, After string }

// OfOffer lays out one fix.
func OfOffer(offer *v1alpha1.Offer) Fix {
	fix := Fix{
		Summary:         Field{Label: LabelFix, Text: offer.Summary.String()},
		Check:           optional(LabelCheck, strings.TrimSpace(offer.Check.String()+" "+offer.UndoNote.String())),
		Plan:            planOf(offer.Plan),
		IsUndo:          offer.Undoes != "",
		IsHold:          offer.Holds,
		Blocked:         offer.Barred.String(),
		Notice:          offer.Notice.String(),
		ApprovalsNeeded: offer.Approvals,
	}
	if offer.Owner != nil {
		fix.Owner = revertWarning(*offer.Owner)
	}
	return fix
}

func revertWarning(owner v1alpha1.Owner) Field {
	return Field{Label: LabelOwner, Text: owner.Warning.String(), Code: owner.Commit.String()}
}

func planOf(stored v1alpha1.Plan) Plan {
	const unset = "(not set)"
	plan := Plan{Hash: stored.Hash(), Action: stored.Action, Cluster: stored.Cluster, Target: stored.Target.String()}
	for _, change := range stored.Changes {
		plan.Changes = append(plan.Changes, Change{change.Field, cmp.Or(change.Before, unset), cmp.Or(change.After, unset)})
	}
	return plan
}

// Attempt is a change that has been started, and how it stands.
type Attempt struct {
	State   AttemptState
	Summary string
	Plan    Plan
	By      []v1alpha1.Principal
	// Outcome is labeled with the result, such as "Fixed" or "Not undone", once there is one.
	Outcome Field
	// Progress is set while something has been deleted and its replacement is not yet in place.
	Progress string
	// ToCommit says how to make a reverted change last, if a tool manages its target.
	ToCommit Field
}

// AttemptState is how far an attempt has got.
type AttemptState int

// The states of an attempt.
const (
	Running AttemptState = iota
	Finished
	// Reverted means that something other than Unstick has put the change back.
	Reverted
)

func attemptOf(receipt *v1alpha1.Receipt) Attempt {
	attempt := Attempt{State: Finished, Summary: receipt.Offer.Summary.String(), Plan: planOf(receipt.Offer.Plan), By: receipt.By}
	if receipt.Pending() {
		attempt.State, attempt.Outcome = Running, Field{Text: remediate.Conclusion(receipt).String()}
		if receipt.Replacing() {
			attempt.Progress = receipt.Detail.String()
		}
		return attempt
	}
	result, detail := remediate.ConclusionParts(receipt)
	attempt.Outcome = Field{Label: Label(result), Text: detail.String()}
	if receipt.RevertedAt != nil {
		attempt.State = Reverted
		if owner := receipt.Offer.Owner; owner != nil {
			attempt.ToCommit = Field{Label: "To make it last", Text: owner.Tool + " manages it.", Code: owner.Commit.String()}
		}
	}
	return attempt
}

func attemptsOf(receipts []v1alpha1.Receipt) []Attempt {
	var attempts []Attempt
	for i := range receipts {
		attempts = append(attempts, attemptOf(&receipts[i]))
	}
	return attempts
}

func fixesOf(offers []v1alpha1.Offer) []Fix {
	var fixes []Fix
	for i := range offers {
		fix := OfOffer(&offers[i])
		if fix.IsUndo {
			fix.Summary.Label = LabelUndo
		}
		fixes = append(fixes, fix)
	}
	return fixes
}
