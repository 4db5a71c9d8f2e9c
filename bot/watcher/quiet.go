package watcher

import (
	"slices"

	"github.com/unstick-bot/unstick/diagnose"
)

// QuietCauses are diagnosed on request and open no incident. A list, even an empty one, is obeyed as written; nil is the default.
type QuietCauses []diagnose.Cause

// usuallyQuiet are the causes that a team meets every day, and mostly fixes before anyone could be told.
var usuallyQuiet = QuietCauses{"image-pull", "crash-loop", "not-ready", "service-unbacked", "hpa-inactive"}

// Silence reports whether the finding is to open no incident. By default a quiet cause does open one
// once it has stalled a rollout past its deadline, or has left a workload with no ready pod.
func (q QuietCauses) Silence(finding *diagnose.Finding) bool {
	if q != nil {
		return slices.Contains(q, finding.Cause)
	}
	return slices.Contains(usuallyQuiet, finding.Cause) && len(finding.Impact.Down) == 0 && len(finding.Impact.Stalled) == 0
}
