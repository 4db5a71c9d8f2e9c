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
// once it has stalled a rollout past its deadline, left a workload with no ready pod, or blocked a drain.
func (q QuietCauses) Silence(finding *diagnose.Finding) bool {
	if q != nil {
		return slices.Contains(q, finding.Cause)
	}
	impact := finding.Impact
	harmless := len(impact.Down) == 0 && len(impact.Stalled) == 0 && !impact.BlocksDrain
	return harmless && slices.Contains(usuallyQuiet, finding.Cause)
}
