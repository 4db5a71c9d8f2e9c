// Package rejection finds the controllers whose pods a kubelet rejects or evicts one after another, so that no pod is ever old.
package rejection

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/podspec"
)

// KubeletRejected is the cause that this package introduces.
const KubeletRejected diagnose.Cause = "kubelet-rejected"

const (
	// minRounds is how many pods in a row make a pattern. A node's reboot or a spike in its memory takes one round of pods.
	minRounds = 3
	// lookBack is how old a failure may be to count, and longestGap is the most time between two that belong together.
	lookBack, longestGap = 6 * time.Hour, 2 * time.Hour
)

// Detector explains a controller, such as a ReplicaSet, by the pods that it has lost.
type Detector struct{}

// Kinds implements [diagnose.Detector].
func (Detector) Kinds() diagnose.Kinds {
	return diagnose.Kinds{Prefetch: state.WorkloadKinds, OnDemand: []*state.Kind{state.Events}}
}

var causes = []diagnose.CauseInfo{{Cause: KubeletRejected, Title: "Rejection by the kubelet"}}

// Causes implements [diagnose.Detector].
func (Detector) Causes() []diagnose.CauseInfo { return causes }

// Status leaves a workload's health to package workload.
func (Detector) Status(*diagnose.Facts, state.Ref, *diagnose.Blocked) diagnose.Status {
	return diagnose.Status{}
}

// Detect yields each such controller, under the name of its owner if it has one.
func (Detector) Detect(facts *diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(yield func(diagnose.Symptom) bool) {
		controllers := slices.Collect(maps.Keys(failedPodsByOwner(facts)))
		for _, table := range []state.Table[*state.Workload]{facts.Cluster.StatefulSets, facts.Cluster.DaemonSets} {
			for _, workload := range table {
				if workload.Ready < workload.Desired {
					controllers = append(controllers, workload.Ref)
				}
			}
		}
		slices.SortFunc(controllers, state.Ref.Compare)
		for _, controller := range slices.Compact(controllers) {
			if !facts.Scope.Covers(controller.Namespace) || facts.IsTemporary(controller) {
				continue
			}
			streak := streakOf(facts, controller)
			if streak == nil {
				continue
			}
			symptom := diagnose.Symptom{Object: streak.workload, Workload: streak.workload, Source: controller, Related: []state.Ref{controller}}
			if !yield(symptom) {
				return
			}
		}
	}
}

// Explain returns why a controller's pods keep failing.
func (Detector) Explain(facts *diagnose.Facts, object state.Ref) []diagnose.Finding {
	if streak := streakOf(facts, object); streak != nil {
		return []diagnose.Finding{streak.finding(facts)}
	}
	return nil
}

// streak is a controller's latest consecutive pod failures that have the same reason.
type streak struct {
	controller, workload state.Ref
	// failures are oldest first.
	failures []failure
}

func (r *streak) last() failure { return r.failures[len(r.failures)-1] }

// streakOf returns nil unless the controller's pods fail one after another, and that has not ended.
func streakOf(facts *diagnose.Facts, controller state.Ref) *streak {
	failures := failuresOf(facts, controller)
	if len(failures) == 0 {
		return nil
	}
	r := &streak{controller: controller, workload: controller}
	if pods := failedPodsByOwner(facts)[controller]; len(pods) > 0 {
		r.workload = facts.WorkloadOf(pods[0])
	} else if owner := facts.Cluster.Workload(controller).Owner; owner != (state.Ref{}) {
		r.workload = owner
	}
	slices.SortFunc(failures, func(a, b failure) int { return cmp.Or(a.at.Compare(b.at), cmp.Compare(a.pod.Name, b.pod.Name)) })
	latest := failures[len(failures)-1]
	for _, failed := range failures {
		if failed.reason != latest.reason || facts.Age(failed.at) > lookBack {
			continue
		}
		if len(r.failures) > 0 && failed.at.Sub(r.last().at) > longestGap {
			r.failures = nil
		}
		r.failures = append(r.failures, failed)
	}
	if rounds := r.rounds(facts); rounds == 0 || rounds < minRounds && !r.isKnownToRepeat(facts) || !r.isOngoing(facts, rounds) {
		return nil
	}
	return r
}

// rounds counts the generations of pods, each created after a pod of the one before had failed.
// Times are in whole seconds, so where pods fail faster than that, it goes by how many the controller wants at once.
func (r *streak) rounds(facts *diagnose.Facts) (count int) {
	var previous failure
	atOnce := 0
	for _, failed := range r.failures {
		if !failed.ran && failed.at.Sub(failed.created) < time.Minute {
			atOnce++
		}
		if count == 0 || failed.created.After(previous.created) && !failed.created.Before(previous.at) {
			count, previous = count+1, failed
		}
	}
	if controller := facts.Cluster.Workload(r.controller); controller != nil && controller.Desired > 0 {
		return max(count, atOnce/int(controller.Desired))
	}
	return count
}

// isKnownToRepeat finds proof of a pattern where too few pods are left to show it. A StatefulSet or DaemonSet keeps only the last.
func (r *streak) isKnownToRepeat(facts *diagnose.Facts) bool {
	controller, last := facts.Cluster.Workload(r.controller), r.last()
	if controller == nil || last.ran {
		return false
	}
	// The next pod gets the same answer, unless the template has changed.
	byTemplate := slices.Contains(templateReasons, last.reason) || controller.Settings.Value(podspec.NodeNameField) != ""
	if byTemplate && controller.IsUpdated() && facts.Age(controller.Created) > diagnose.ScheduleTime && facts.Age(last.created) < diagnose.StartTime {
		return true
	}
	if !r.controller.Is(state.StatefulSets) && !r.controller.Is(state.DaemonSets) {
		return false
	}
	keepsReplacing := func(event *state.Event) bool {
		return event.Last.Sub(event.First) > diagnose.ScheduleTime && facts.Age(event.Last) < diagnose.StartTime
	}
	// A DaemonSet deletes a node's first failed pod at once, and waits twice as long each time after that.
	backsOff := r.controller.Is(state.DaemonSets) && facts.Age(last.at) > time.Minute && last.at.Sub(last.created) < time.Minute &&
		slices.ContainsFunc(failedPodsByOwner(facts)[r.controller], func(pod *state.Pod) bool { return pod.Ref() == last.pod })
	return backsOff || slices.ContainsFunc(replacementsBy(facts, controller), keepsReplacing)
}

// isOngoing reports whether another failure is to be expected. Failed pods stay long after their cause has gone.
func (r *streak) isOngoing(facts *diagnose.Facts, rounds int) bool {
	controller, last := facts.Cluster.Workload(r.controller), r.last()
	if controller != nil && (controller.Desired == 0 || controller.Terminating) {
		return false
	}
	if last.ran {
		// An evicted pod's replacement is ready until its own turn comes.
		usualGap := last.at.Sub(r.failures[0].at) / time.Duration(rounds-1)
		return facts.Age(last.at) < min(max(diagnose.StartTime, 2*usualGap), longestGap)
	}
	// A DaemonSet waits up to 15 minutes before its next try.
	if facts.Age(last.at) > diagnose.RetryTime {
		return false
	}
	if controller == nil {
		isReplacement := func(pod *state.Pod) bool {
			return pod.Owner == r.controller && pod.Ready && !pod.Created.Before(last.created)
		}
		return facts.Age(last.at) < diagnose.StartTime && !slices.ContainsFunc(facts.PodsIn(r.controller.Namespace), isReplacement)
	}
	return int(controller.Desired-controller.Ready) > otherUnreadyPods(facts)[r.controller]
}

// otherUnreadyPods counts each controller's unready pods that a kubelet has admitted, or that no node will take.
func otherUnreadyPods(facts *diagnose.Facts) map[state.Ref]int {
	type key struct{}
	return diagnose.Memo(facts.Actual(), key{}, func() map[state.Ref]int {
		counts := map[state.Ref]int{}
		for _, pod := range facts.Suspects() {
			unschedulable := state.PodCondition(pod.Suspect, corev1.PodScheduled).Status == corev1.ConditionFalse
			if admitted := len(pod.Suspect.Status.ContainerStatuses) > 0; !pod.Ready && (admitted || unschedulable) {
				counts[pod.Owner]++
			}
		}
		return counts
	})
}
