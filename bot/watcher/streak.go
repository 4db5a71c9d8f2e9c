package watcher

import (
	"maps"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/k8s/state"
)

const (
	// longestBreak is how long a finding may be missing, as between a pod and its replacement, and still be the same streak.
	longestBreak = 2 * time.Minute
	// maxTrackedPods bounds, for each route, the pods that are checked for progress.
	maxTrackedPods = 50
)

// streak is how long a finding has lasted, across replacements of the pods that it blocks.
type streak struct {
	// began is when the first symptom did.
	began time.Time
	// scopes holds the same for each route, namespace and workload that it blocks.
	scopes map[scope]span
	// firstSeen is when the finding began to be seen without a break.
	firstSeen, lastSeen time.Time
	// waiting holds the oldest pods that were blocked when it was last seen.
	waiting []waitingPod
}

type span struct{ began, lastSeen time.Time }

type waitingPod struct {
	state.Ref
	route   string
	hadNode bool
}

// streaks are keyed by finding id.
type streaks map[string]streak

// after returns the streaks after one more scan, given the time of the scan before it.
func (old streaks) after(seen *scan, previous time.Time) streaks {
	current := make(streaks, len(seen.report.Findings))
	for id, s := range old {
		if seen.at.Sub(s.lastSeen) <= longestBreak {
			current[id] = s.withoutProgress(seen.cluster)
		}
	}
	for i := range seen.report.Findings {
		finding := &seen.report.Findings[i]
		if seen.ignores(finding) {
			continue
		}
		next := current[finding.ID].extended(seen.parts[finding.ID], seen.at)
		if s, known := old[finding.ID]; known && s.lastSeen.Equal(previous) {
			next.firstSeen = s.firstSeen
		}
		current[finding.ID] = next
	}
	return current
}

// extended returns the streak once the parts have been seen. It starts the streak's other fields afresh.
func (s streak) extended(parts []*part, now time.Time) streak {
	next := streak{began: now, firstSeen: now, lastSeen: now, scopes: map[scope]span{}}
	for each, earlier := range s.scopes {
		if now.Sub(earlier.lastSeen) <= longestBreak {
			next.scopes[each] = earlier
		}
	}
	for _, p := range parts {
		next.waiting = append(next.waiting, p.waiting...)
		for each, began := range p.since {
			if earlier, goesOn := next.scopes[each]; goesOn && earlier.began.Before(began) {
				began = earlier.began
			}
			next.scopes[each] = span{began, now}
			if began.Before(next.began) {
				next.began = began
			}
		}
	}
	return next
}

// withoutProgress forgets the routes on which a waiting pod has since been scheduled or become ready.
// A queue that moves is not stuck, even if it is never empty. Another team behind the same cause may be.
func (s streak) withoutProgress(cluster *state.Cluster) streak {
	moving := sets.New[string]()
	for _, waited := range s.waiting {
		if pod := cluster.Pods.Get(waited.Namespace, waited.Name); pod != nil && (isThrough(pod) || pod.Node != "" && !waited.hadNode) {
			moving.Insert(waited.route)
		}
	}
	if moving.Len() > 0 {
		s.scopes = maps.Clone(s.scopes)
		maps.DeleteFunc(s.scopes, func(each scope, _ span) bool { return moving.Has(each.route) })
	}
	return s
}

func isThrough(pod *state.Pod) bool { return pod.Ready && pod.Suspect == nil }
