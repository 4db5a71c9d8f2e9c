package layout

import (
	"cmp"
	"time"

	"github.com/unstick-bot/unstick/diagnose/order"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Urgency places a finding or an incident in a list. Its fields are in the order in which they count.
type Urgency struct {
	// Passing is set for what is on its way, or has lost its cause.
	Passing bool
	// Deadline is zero if there is none.
	Deadline time.Time
	Severity v1alpha1.Severity
	HasFix   bool
	Blocked  int
	Since    time.Time
}

// Compare puts the more urgent first.
func (u Urgency) Compare(other Urgency) int {
	return cmp.Or(
		order.FalseFirst(u.Passing, other.Passing),
		order.FalseFirst(u.Deadline.IsZero(), other.Deadline.IsZero()), u.Deadline.Compare(other.Deadline),
		other.Severity.Compare(u.Severity), order.FalseFirst(other.HasFix, u.HasFix), other.Blocked-u.Blocked, u.Since.Compare(other.Since),
	)
}

// WorstFirst orders a list of incidents by their urgency.
func WorstFirst(a, b *v1alpha1.Incident) int { return urgencyOf(a).Compare(urgencyOf(b)) }

func urgencyOf(incident *v1alpha1.Incident) Urgency {
	spec := &incident.Spec
	urgency := Urgency{
		Passing: incident.Status.ClearedAt != nil, Severity: spec.Severity, HasFix: len(spec.Offers) > 0,
		Blocked: spec.AffectedCount, Since: spec.Since.Time,
	}
	if spec.Deadline != nil {
		urgency.Deadline = spec.Deadline.At.Time
	}
	return urgency
}
