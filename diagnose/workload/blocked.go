package workload

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
)

// sortedPods are the pods of one workload that a finding blocked, by how they are doing now, each list oldest first.
type sortedPods struct {
	diagnose.Blocked
	// listed counts the workload's objects among Affected. It is 0 where there was room for none of them.
	listed                        int
	serving, unready, terminating []*state.Pod
	// succeeded and failed leave out the pods that were not blocked and came before those that were.
	succeeded, failed []*state.Pod
}

func sortPods(facts *diagnose.Facts, workload state.Ref, blocked diagnose.Blocked) sortedPods {
	pods := podsOfWorkload(facts, workload)
	slices.SortFunc(pods, func(a, b *state.Pod) int { return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.Name, b.Name)) })
	sorted := sortedPods{Blocked: blocked}
	for _, object := range blocked.Affected {
		if belongsTo(facts, object, workload, blocked.Workloads) {
			sorted.listed++
		}
	}
	for _, pod := range pods {
		switch {
		case pod.Finished() && !pod.Created.After(blocked.Since) && !sorted.isListed(pod):
		case pod.Phase == corev1.PodFailed, inFailedJob(facts, pod):
			sorted.failed = append(sorted.failed, pod)
		case pod.Phase == corev1.PodSucceeded:
			sorted.succeeded = append(sorted.succeeded, pod)
		case pod.Terminating:
			sorted.terminating = append(sorted.terminating, pod)
		case IsServing(pod):
			sorted.serving = append(sorted.serving, pod)
		default:
			sorted.unready = append(sorted.unready, pod)
		}
	}
	return sorted
}

// belongsTo reports whether a blocked pod, or a controller that could not create one, is the workload's.
// One that has been deleted no longer shows its owner. It goes to the only workload in its namespace, or else by its name.
func belongsTo(facts *diagnose.Facts, object, workload state.Ref, all []state.Ref) bool {
	isPod := object.Is(state.Pods)
	if object.Namespace != workload.Namespace || !isPod && !slices.ContainsFunc(state.WorkloadKinds, object.Is) {
		return false
	}
	if pod := facts.Cluster.Pods.Get(object.Namespace, object.Name); isPod && pod != nil {
		return facts.WorkloadOf(pod) == workload
	}
	if controller := facts.Cluster.Workload(object); controller != nil {
		return object == workload || controller.Owner == workload
	}
	hasNeighbor := slices.ContainsFunc(all, func(other state.Ref) bool { return other.Namespace == workload.Namespace && other != workload })
	return !hasNeighbor || strings.HasPrefix(object.Name, workload.Name+"-")
}

func inFailedJob(facts *diagnose.Facts, pod *state.Pod) bool {
	job := facts.Cluster.Workload(pod.Owner)
	return job != nil && job.Outcome == state.JobFailed
}

func (p sortedPods) isListed(pod *state.Pod) bool { return slices.Contains(p.Affected, pod.Ref()) }

// allListed reports whether listed is the number of the workload's pods that were blocked.
func (p sortedPods) allListed() bool { return p.listed > 0 && !p.Partial }

// mayBeBlockedOrReplacement is false for a pod that is known to have run all along.
func (p sortedPods) mayBeBlockedOrReplacement(pod *state.Pod) bool {
	switch {
	case p.listed == 0, p.isListed(pod):
		return true
	case p.Partial:
		return !pod.Created.Before(p.Since)
	}
	return pod.Created.After(p.Since) && !pod.Created.Before(p.Reported)
}

// recovered returns the blocked pods and their replacements that are serving or have succeeded.
func (p sortedPods) recovered() []*state.Pod {
	return podsWhere(slices.Concat(p.serving, p.succeeded), p.mayBeBlockedOrReplacement)
}

// unreplaced returns the blocked pods and replacements among those that have stopped, unless enough others have recovered.
func (p sortedPods) unreplaced(stopped []*state.Pod) []*state.Pod {
	recovered := p.recovered()
	return podsWhere(stopped, func(pod *state.Pod) bool {
		if !p.isListed(pod) && pod.Created.Before(p.Since) {
			return false
		}
		if len(recovered) < p.listed {
			return true
		}
		return !p.allListed() && !slices.ContainsFunc(recovered, func(other *state.Pod) bool { return other.Created.After(pod.Created) })
	})
}

// unreadyAllAlong reports whether the pod has nothing to do with the finding, such as a standby or a pod on a dead node.
// It was created long before the first symptom, and has started and not crashed.
func (p sortedPods) unreadyAllAlong(pod *state.Pod) bool {
	return pod.RunsSteadily() && !p.isListed(pod) && p.Since.Sub(pod.Created) > diagnose.StartTime
}

// steadySince is the earliest time from which the recovered pods can have been serving: as many as were blocked, or most of them.
// Newer pods do not count, since a healthy workload may replace some all the time.
func (p sortedPods) steadySince() time.Time {
	serving := podsWhere(p.serving, p.mayBeBlockedOrReplacement)
	if len(serving) == 0 {
		return time.Time{}
	}
	enough := len(serving)/2 + 1
	if p.allListed() {
		enough = min(enough, p.listed)
	}
	return serving[enough-1].Created
}

func podsWhere(pods []*state.Pod, wanted func(*state.Pod) bool) []*state.Pod {
	return slices.DeleteFunc(slices.Clone(pods), func(pod *state.Pod) bool { return !wanted(pod) })
}
