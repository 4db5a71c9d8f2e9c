package action

import (
	"context"
	"time"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Configured is an action with settings of its own in the policy, such as an allowlist.
type Configured interface {
	// Validate returns the first mistake in the settings, starting with the name of its field under policy.
	Validate() error
}

// Editable is an action whose values a person may choose.
type Editable interface {
	// CheckChoice refuses a value that is not well formed. Whether it would work is for ProposeWith to say.
	CheckChoice(v1alpha1.Choice) error
	// ProposeWith is Propose, with the person's values in place of the action's own.
	ProposeWith(*diagnose.Facts, *diagnose.Finding, v1alpha1.Choice) Proposal
}

// Patcher is an action whose target may be defined in a repository.
type Patcher interface {
	// Patches returns what to change there, for a plan that Propose has just made from the same facts.
	Patches(*diagnose.Facts, v1alpha1.Plan) []manifest.Patch
}

// Asynchronous is an action whose Write may return an operation.
type Asynchronous interface {
	// OperationError returns the message with which the receipt's operation has failed, or "".
	OperationError(context.Context, *Clients, *v1alpha1.Receipt) (string, error)
}

// Replacer is an action that deletes its target and creates it again, which no API does in one step.
// Its Read supplies the replacement for the journal, and its Write only begins the change.
type Replacer interface {
	// CheckReplacement refuses a stored replacement that would create anything but what the receipt's plan says.
	CheckReplacement(*v1alpha1.Receipt) error
	// Resume takes the remaining steps, from the receipt. It says what it has to wait for, or "" if nothing is left to do.
	Resume(context.Context, *Clients, *v1alpha1.Receipt) (waitingFor text.Text, err error)
}

// Sharer is an action whose plans for different clusters may reach the same target, though their TargetIDs differ.
// Each such plan waits until the one before it has had SettleWithin to show in a read.
type Sharer interface {
	MayShareTarget(earlier, plan v1alpha1.Plan) bool
}

// UndoSummarizer is an action whose undo is unclear from the names and values of the fields alone.
type UndoSummarizer interface {
	// SummarizeUndo says what the undo's plan does, as in "cordon node a again". The plan has at least one change.
	SummarizeUndo(v1alpha1.Plan) text.Text
}

// UndoDescriber is an action whose undo may not leave the target exactly as it was.
type UndoDescriber interface {
	// DescribeUndo says how the target stands once the undo's plan is in place, or returns "" if it is as it was.
	DescribeUndo(v1alpha1.Plan) text.Text
}

// Holder is an action that postpones a deadline and fixes nothing. It may be repeated, within Limits.HoldFor.
type Holder interface {
	// Holdable returns what the action could keep waiting for the finding, whether or not a hold is due yet.
	Holdable(finding *diagnose.Finding, limits Limits, now time.Time) []Holdable
	// Held returns the waits whose timeouts the plan starts again.
	Held(v1alpha1.Plan) []diagnose.Hold
}

// Holdable is an instance that holds could keep waiting.
type Holdable struct {
	Instance string
	// Deadline is when it stops waiting if no further hold is made. Event comes before it, as in "Abandoned as early as".
	Deadline time.Time
	Event    string
	// Bound is when holds end in any case.
	Bound time.Time
}
