package v1alpha1

import "slices"

// Severity is how much a problem hurts.
type Severity string

// The severities.
const (
	// SeverityInfo means that nothing that serves is affected.
	SeverityInfo Severity = "info"
	// SeverityWarning means that a workload is degraded.
	SeverityWarning Severity = "warning"
	// SeverityCritical means that a workload has no ready pod left, or that there is a deadline.
	SeverityCritical Severity = "critical"
)

// Severities are in rising order.
var Severities = []Severity{SeverityInfo, SeverityWarning, SeverityCritical}

// Compare orders severities, the lowest first. One that is not set is below all.
func (s Severity) Compare(other Severity) int {
	return slices.Index(Severities, s) - slices.Index(Severities, other)
}

// Max returns the higher of the two.
func (s Severity) Max(other Severity) Severity {
	if s.Compare(other) < 0 {
		return other
	}
	return s
}
