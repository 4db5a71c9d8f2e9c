package watcher

import (
	"cmp"
	"time"
)

// Alerting says which findings become incidents, and when those incidents end.
type Alerting struct {
	// GracePeriod is counted from the symptom's own start.
	GracePeriod time.Duration
	// ResolveAfter is how long workloads must stay healthy or absent.
	ResolveAfter time.Duration
	// KeepClosed is how long an ended incident is kept. Zero means a week.
	KeepClosed  time.Duration
	QuietCauses QuietCauses
	Ignore      []IgnoreRule
	Storm       Storm
}

// Storm says how many new incidents are too many to announce one by one.
type Storm struct {
	// Incidents is the most that one cluster may open on one route in a minute before they are grouped in a digest. Zero means three.
	Incidents int `json:"incidents"`
}

// Limit returns Incidents or its default.
func (s Storm) Limit() int { return cmp.Or(s.Incidents, 3) }

// Retention returns KeepClosed or its default.
func (a Alerting) Retention() time.Duration { return cmp.Or(a.KeepClosed, 7*24*time.Hour) }
