package eviction

import (
	"time"

	"github.com/unstick-bot/unstick/k8s/state"
)

// DoNotDisrupt reports whether the pod's annotation keeps Karpenter from evicting it now, and until when. A zero time is for ever.
// Karpenter counts a duration from the pod's start. Its creation stands in for that, and is a little earlier.
func DoNotDisrupt(pod *state.Pod, now time.Time) (until time.Time, holds bool) {
	value := pod.Protection.DoNotDisrupt
	if pod.Terminating || pod.Finished() || value == "" {
		return time.Time{}, false
	}
	if value == "true" {
		return time.Time{}, true
	}
	duration, err := time.ParseDuration(value)
	until = pod.Created.Add(duration)
	return until, err == nil && until.After(now)
}
