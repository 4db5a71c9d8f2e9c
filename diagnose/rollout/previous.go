package rollout

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Revisions are a Deployment's current ReplicaSet, and the one that it would go back to.
type Revisions struct {
	Deployment, Current, Previous *state.Workload
}

// RevisionsOf returns the Deployment's revisions, if it has two. The previous one is that with most ready pods, or else the latest.
func RevisionsOf(facts *diagnose.Facts, deployment *state.Workload) (r Revisions, found bool) {
	r = Revisions{Deployment: deployment, Current: newReplicaSet(facts, deployment)}
	r.Previous = previousReplicaSet(facts, deployment, r.Current)
	return r, r.Current != nil && r.Previous != nil
}

func previousReplicaSet(facts *diagnose.Facts, deployment, current *state.Workload) *state.Workload {
	earlier := slices.DeleteFunc(slices.Clone(ReplicaSetsOf(facts, deployment.Ref)), func(set *state.Workload) bool { return set == current })
	if len(earlier) == 0 {
		return nil
	}
	return slices.MaxFunc(earlier, func(a, b *state.Workload) int { return cmp.Or(cmp.Compare(a.Ready, b.Ready), byRevision(a, b)) })
}

// postRolloutTime is how soon after a rollout has ended a problem must begin to be attributed to it.
// Without a readiness probe, a rollout ends before its pods have had the time to crash.
const postRolloutTime = 15 * time.Minute

// JustEnded reports whether the rollout had ended by the moment, or has since, and not long before it.
func (r Revisions) JustEnded(moment time.Time) bool {
	rollout := r.Deployment.Rollout
	return rollout.Completed && !rollout.Progressed.IsZero() && moment.Sub(rollout.Progressed) < postRolloutTime
}

// Changes returns the first few of the settings that going back would change.
func (r Revisions) Changes() []Change {
	return changesBetween(r.Deployment.Namespace, r.Current.Settings, r.Previous.Settings)
}

// IsRestart reports whether the revisions are seen to differ in nothing but the time of a restart.
func (r Revisions) IsRestart() bool {
	return isRestart(r.Changes()) && *r.Current.Packed == *r.Previous.Packed
}

// MayExplain reports whether the cause is one that a template can bring about, and the revisions differ in what it depends on.
func (r Revisions) MayExplain(facts *diagnose.Facts, cause diagnose.Cause) bool {
	changes := r.Changes()
	// People restart a Deployment that a new variable has broken.
	if isRestart(changes) && !r.IsRestart() {
		changes = nil
	}
	from, to := r.Current.Packed.Unpack(r.Current.Settings), r.Previous.Packed.Unpack(r.Previous.Settings)
	for _, detector := range facts.Detectors {
		if own, isOwn := detector.(Detector); isOwn {
			return own.Dependences[cause].touchedBy(changes) || own.Dependences[cause].differsIn(&from.Spec, &to.Spec)
		}
	}
	return false
}

// HowItFailed says in a clause how the previous revision is known to have failed, or returns "".
func (r Revisions) HowItFailed(facts *diagnose.Facts) text.Text {
	previous := r.Previous
	if previous.CreateFailure != nil {
		return "the API server refuses its pods"
	}
	for _, pod := range suspectsOf(facts, r.Deployment.Ref) {
		if pod.Owner != previous.Ref {
			continue
		}
		for _, finding := range facts.Explain(pod.Ref()) {
			if finding.State != diagnose.Waiting {
				return text.Sprintf("its pod %s is stuck too (%s)", text.Of(pod.Namespace, pod.Name), finding.Cause)
			}
		}
	}
	switch {
	case previous.Ready > 0:
		return ""
	case previous.Existing > 0:
		return "none of its pods is ready"
	case wasRolledBack(facts, previous):
		return "the Deployment was rolled back from it"
	}
	if event := lastFailureOf(facts, previous); event != nil {
		return text.Sprintf("one of its pods had a %s event %s ago", event.Reason, text.Duration(facts.Age(event.Last)))
	}
	return ""
}

// wasRolledBack reports whether the Deployment has gone from the ReplicaSet, or past it, to one that it had before.
func wasRolledBack(facts *diagnose.Facts, set *state.Workload) bool {
	return slices.ContainsFunc(ReplicaSetsOf(facts, set.Owner), func(other *state.Workload) bool {
		return 0 < other.FormerRevision && other.FormerRevision < set.Revision && set.Revision < other.Revision
	})
}

// lastFailureOf goes by the events of pods that have gone. A forged one can only keep a rollback from being offered.
func lastFailureOf(facts *diagnose.Facts, set *state.Workload) *state.Event {
	facts.HasIn(set.Namespace, state.Events)
	type key struct{}
	return diagnose.Memo(facts.Actual(), key{}, func() map[state.Ref]*state.Event {
		latest := map[state.Ref]*state.Event{}
		for _, event := range facts.Cluster.Events {
			// A probe also fails for a moment while a pod starts or stops.
			keptFailing := event.Reason == "Unhealthy" && event.Last.Sub(event.First) > diagnose.ScheduleTime
			failed := keptFailing || event.Reason == "BackOff" || event.Reason == "Failed"
			end := strings.LastIndex(event.Object.Name, "-")
			if !failed || !event.Warning || !event.Object.Is(state.Pods) || end < 0 {
				continue
			}
			owner := state.ReplicaSets.Ref(event.Object.Namespace, event.Object.Name[:end])
			if last := latest[owner]; last == nil || event.Last.After(last.Last) {
				latest[owner] = event
			}
		}
		return latest
	})[set.Ref]
}
