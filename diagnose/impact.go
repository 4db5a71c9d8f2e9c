package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/k8s/state"
)

// Severity says how urgent a finding is.
type Severity string

const (
	// Info means that nothing that serves is affected.
	Info Severity = "info"
	// Warning means that something that serves is degraded.
	Warning Severity = "warning"
	// Critical means that something that serves has no ready pod left, or that there is a deadline.
	Critical Severity = "critical"
)

// Severities lists them from the lowest.
var Severities = []Severity{Info, Warning, Critical}

// Compare orders severities from the lowest. The zero value is below them all.
func (s Severity) Compare(other Severity) int {
	return cmp.Compare(slices.Index(Severities, s), slices.Index(Severities, other))
}

// Impact sorts a finding's workloads by how they are doing.
type Impact struct {
	// Down workloads want pods, and have none that is ready. Jobs are among them.
	Down []state.Ref
	// Degraded workloads have fewer ready pods than they want.
	Degraded []state.Ref
	// Stalled workloads are past the deadline of their rollout.
	Stalled []state.Ref
	// BlocksDrain is the one part that a rule sets: a node's drain waits for this finding to end.
	BlocksDrain bool

	// floor is the lowest severity of the finding's cause.
	floor Severity
}

// impactOf fetches nothing. An owner that Unstick does not read is judged by its pods if all are at hand, and is degraded otherwise.
func (f *Facts) impactOf(finding *Finding) Impact {
	impact := Impact{BlocksDrain: finding.Impact.BlocksDrain, floor: f.Detectors.infoOn(finding.Cause).AtLeast}
	for _, ref := range finding.Workloads {
		workload := f.Cluster.Workload(ref)
		if workload == nil {
			workload = f.countPodsOf(ref)
		}
		switch {
		case workload.Terminating:
		case workload.Ready == 0 && workload.Desired > 0:
			impact.Down = append(impact.Down, ref)
		case workload.Ready < workload.Desired:
			impact.Degraded = append(impact.Degraded, ref)
		}
		if workload.PastDeadline {
			impact.Stalled = append(impact.Stalled, ref)
		}
	}
	return impact
}

// countPodsOf stands in for the record of an owner that is not read, such as a custom resource.
func (f *Facts) countPodsOf(owner state.Ref) *state.Workload {
	type key struct{ namespace string }
	counted := Memo(f, key{owner.Namespace}, func() map[state.Ref]*state.Workload {
		complete := f.Cluster.Coverage(state.Pods).Completeness >= state.InScope
		counts := map[state.Ref]*state.Workload{}
		for _, pod := range f.PodsIn(owner.Namespace) {
			if pod.Owner == (state.Ref{}) || pod.Terminating || pod.Finished() {
				continue
			}
			workload := f.WorkloadOf(pod)
			if counts[workload] == nil {
				counts[workload] = &state.Workload{}
				if !complete {
					// A pod that was not read may be ready.
					counts[workload].Desired, counts[workload].Ready = 1, 1
				}
			}
			counts[workload].Desired++
			if pod.Ready {
				counts[workload].Ready++
			}
		}
		return counts
	})
	return cmp.Or(counted[owner], &state.Workload{})
}

// rate sets the severity from the impact.
func (f *Finding) rate() {
	switch impact := f.Impact; {
	case f.State == Waiting:
		f.Severity = Info
		return
	case f.Deadline != nil, slices.ContainsFunc(impact.Down, serves):
		f.Severity = Critical
	case len(impact.Stalled) > 0, impact.BlocksDrain, slices.ContainsFunc(impact.Degraded, serves):
		f.Severity = Warning
	default:
		f.Severity = Info
	}
	if f.Severity.Compare(f.Impact.floor) < 0 {
		f.Severity = f.Impact.floor
	}
}

// serves is false for work that runs to an end. Custom resources for such work are named like Volcano's Job, a PyTorchJob,
// an Argo Workflow or a Tekton TaskRun.
func serves(workload state.Ref) bool {
	return !slices.ContainsFunc([]string{"Job", "JobSet", "Workflow", "Run", "Runner", "SparkApplication"}, func(suffix string) bool {
		return strings.HasSuffix(workload.Kind, suffix)
	})
}

// narrowed returns the impact on the workloads that keep leaves.
func (i Impact) narrowed(keep func([]state.Ref) []state.Ref) Impact {
	i.Down, i.Degraded, i.Stalled = keep(i.Down), keep(i.Degraded), keep(i.Stalled)
	return i
}
