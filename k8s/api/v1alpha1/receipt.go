package v1alpha1

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/internal/text"
)

// Approval is one person's approval of one plan.
type Approval struct {
	User     Principal   `json:"user"`
	PlanHash string      `json:"digest"`
	At       metav1.Time `json:"at"`
	// Group is the group that made the person an approver, if they are not listed themselves.
	// +optional
	Group Principal `json:"group,omitzero"`
}

// Receipt records one attempt at a change. It is stored before the write.
type Receipt struct {
	ID    string `json:"id"`
	Offer Offer  `json:"offer"`
	// By holds the approvers, the command line's user, or AutoPolicy.
	By      []Principal `json:"by"`
	Outcome Outcome     `json:"outcome"`
	Detail  text.Text   `json:"detail,omitempty"`
	// Operation is the cloud's name for a write that it carries out after accepting it.
	Operation string       `json:"operation,omitempty"`
	StartedAt metav1.Time  `json:"startedAt"`
	EndedAt   *metav1.Time `json:"endedAt,omitempty"`
	// UnansweredAt is when the wait for a clear answer to the write ended. The write may land later still.
	UnansweredAt *metav1.Time `json:"unansweredAt,omitempty"`
	// RevertedAt is when the change was found to have been put back by something else.
	RevertedAt *metav1.Time `json:"revertedAt,omitempty"`
	// KeptAt is when the planned undo of a temporary change was given up. Detail then says why.
	KeptAt *metav1.Time `json:"keptAt,omitempty"`
	// Replacement holds, as JSON, the objects that take the place of those that the change deletes.
	Replacement string `json:"replacement,omitempty"`
}

// Outcome is how far a change has got.
type Outcome string

// The outcomes. The first two are not final.
const (
	// Writing means that the write may or may not have happened.
	Writing Outcome = "writing"
	// Verifying means that it happened, and its effect has yet to be seen.
	Verifying Outcome = "verifying"
	Fixed     Outcome = "fixed"
	// Held is the success of a change that only buys time.
	Held Outcome = "held"
	// NotFixed means that the change is in place and the symptom stayed.
	NotFixed Outcome = "not-fixed"
	// Failed means that the change is not in place.
	Failed Outcome = "failed"
	// Undone is the success of a receipt that reverses another.
	Undone Outcome = "undone"
	// Unknown means that the change may be in place, and that what came of it could not be seen.
	Unknown Outcome = "unknown"
)

// Pending reports whether the outcome is still to come.
func (r *Receipt) Pending() bool { return r.Outcome == Writing || r.Outcome == Verifying }

// Replacing reports whether something may have been deleted whose replacement has yet to be seen in place.
func (r *Receipt) Replacing() bool { return r.Outcome == Writing && r.Replacement != "" }

// Keep records that a temporary change will not be undone as planned.
func (r *Receipt) Keep(at time.Time, why text.Text) {
	r.KeptAt = &metav1.Time{Time: at}
	r.Detail = text.Sprintf("%s. It will not be undone as planned: %s", r.Detail.TrimSuffix("."), why)
}

// Succeeded reports whether the change did what it was for.
func (r *Receipt) Succeeded() bool {
	return r.Outcome == Fixed || r.Outcome == Held || r.Outcome == Undone
}
