// Package jobs explains Jobs that cannot end, and CronJobs that start no new Job.
package jobs

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Stuck is the cause that this package introduces.
const Stuck diagnose.Cause = "job-stuck"

var causes = []diagnose.CauseInfo{{Cause: Stuck, Title: "Stuck Job"}}

// Reason tells the kinds of job-stuck apart.
type Reason string

// The reasons.
const (
	// SidecarRuns means that the work has ended, and another container keeps the pod running.
	SidecarRuns Reason = "sidecar"
	// OldRunBlocks means that a Job which will not end keeps a CronJob from starting the next.
	OldRunBlocks Reason = "old-run"
	// NoJobCreated means that a run is due, and the CronJob's controller has not created its Job.
	NoJobCreated Reason = "not-created"
	// OwnPodsHold means that a Job's running pods have what its other pods wait for.
	OwnPodsHold Reason = "own-pods"
)

// Details are the details of job-stuck.
type Details struct {
	diagnose.BaseDetails
	Reason Reason `json:"reason"`
	Run    *Run   `json:"run,omitempty"`

	// CronJob is set where its runs are missed. MissedRuns stops counting at maxMissed.
	CronJob    *state.Ref `json:"cronJob,omitempty"`
	MissedRuns int        `json:"missedRuns,omitempty"`
	FirstDue   time.Time  `json:"firstDue,omitzero"`
	// Outdated is set where the CronJob's template has changed in a way that bears on PodCause, which is what blocks the run's pod.
	Outdated bool           `json:"outdated,omitempty"`
	PodCause diagnose.Cause `json:"podCause,omitempty"`

	// Ended and Running name the containers of a pod whose sidecar outlives the work.
	Ended   []string `json:"ended,omitempty"`
	Running []string `json:"running,omitempty"`

	// Placed of the Wanted pods have started, where those hold what the rest need.
	Placed int `json:"placed,omitempty"`
	Wanted int `json:"wanted,omitempty"`
}

// Run is a Job that is in the way, with what decides whether it can be deleted without losing work.
type Run struct {
	Job state.Ref `json:"job"`
	UID types.UID `json:"uid,omitempty"`
	// Idle is set where every pod was seen, and none has a container that has started and not finished.
	Idle bool `json:"idle"`
}

// RunOf describes a Job.
func RunOf(facts *diagnose.Facts, job *state.Workload) *Run {
	seen := facts.Has(state.Pods)
	pods := PodsOf(facts, job.Ref)
	unfinished := len(slices.DeleteFunc(slices.Clone(pods), (*state.Pod).Finished))
	return &Run{Job: job.Ref, UID: job.UID, Idle: seen && unfinished >= int(job.Existing) && !slices.ContainsFunc(pods, isWorking)}
}

// isWorking counts a container that has crashed and will be started again.
func isWorking(pod *state.Pod) bool {
	if pod.Finished() || pod.Phase == corev1.PodRunning || pod.Object() == nil {
		return !pod.Finished()
	}
	status := &pod.Object().Status
	return slices.ContainsFunc(slices.Concat(status.InitContainerStatuses, status.ContainerStatuses), func(c corev1.ContainerStatus) bool {
		return c.State.Running != nil || c.RestartCount > 0 && c.State.Terminated == nil
	})
}

// PodsOf returns a controller's pods among those that were read, by name. The result is shared.
func PodsOf(facts *diagnose.Facts, owner state.Ref) []*state.Pod {
	type key string
	return diagnose.Memo(facts, key(owner.Namespace), func() map[state.Ref][]*state.Pod {
		byOwner := map[state.Ref][]*state.Pod{}
		for _, pod := range slices.SortedFunc(slices.Values(facts.PodsIn(owner.Namespace)), func(a, b *state.Pod) int { return a.Ref().Compare(b.Ref()) }) {
			byOwner[pod.Owner] = append(byOwner[pod.Owner], pod)
		}
		return byOwner
	})[owner]
}

func isStuck(finding diagnose.Finding) bool { return finding.State != diagnose.Waiting }
