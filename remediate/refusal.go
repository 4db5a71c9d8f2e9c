package remediate

import (
	"github.com/unstick-bot/unstick/internal/text"
)

// Refusal means that a guard stopped a change before anything was written.
type Refusal struct {
	Guard  Guard
	Reason text.Text
	// Fresh is the fix as it stands now, where the approved one is out of date.
	Fresh *Fix
}

// Guard names the step that refused.
type Guard string

// The steps that come before a write.
const (
	NotAllowed  Guard = "not allowed"
	NotApproved Guard = "not approved"
	// NoLongerRight means that the world has changed since the plan was made, or cannot be read.
	NoLongerRight Guard = "no longer right"
	// Overtaken means that something else has changed the target of a planned undo, which is then not to be tried again.
	Overtaken Guard = "overtaken"
	// DryRun means that every other guard let the change through.
	DryRun Guard = "dry run"
)

func (r *Refusal) Error() string { return r.Reason.String() }

// Text is Error with its spans.
func (r *Refusal) Text() text.Text { return r.Reason }

func refuse(guard Guard, format string, values ...any) error {
	return &Refusal{Guard: guard, Reason: text.Sprintf(format, values...)}
}
