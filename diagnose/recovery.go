package diagnose

import (
	"cmp"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Blocked is what an earlier finding affected.
type Blocked struct {
	Workloads []state.Ref
	Affected  []state.Ref
	// Partial is set where Affected holds only the first few of the objects.
	Partial bool
	// Since is when the first symptom began, and Cleared is when the finding went away.
	Since, Cleared time.Time
	// Reported is a time at which the finding held, and no later than Affected was noted. It may be zero.
	Reported time.Time
}

// Recovery is how the blocked workloads are doing now. Having no finding proves nothing, so it goes by their Status.
// A workload that has been deleted, or wants no pods, is in none of its lists.
type Recovery struct {
	Ready, Unready, Failed []state.Ref
	// WaitingFor is a sentence on the first unready workload.
	WaitingFor text.Text
	// Replaced is when the pods that show the recovery were last replaced. The workloads cannot have been ready for longer.
	Replaced time.Time
	Gaps     []Gap

	statuses map[state.Ref]Status
}

// RecoveryOf asks the detectors for the status of each workload.
func (f *Facts) RecoveryOf(blocked Blocked) Recovery {
	recovery := Recovery{statuses: map[state.Ref]Status{}}
	gaps := f.GapsDuring(func() { f.Has(state.Pods) })
	for _, workload := range blocked.Workloads {
		var status Status
		met := f.GapsDuring(func() { status = f.statusOf(f.withGroup(workload), &blocked) })
		if status.Health != HealthUnknown {
			met = WithoutLaterKinds(met)
		}
		gaps = append(gaps, met...)
		recovery.add(workload, status)
	}
	recovery.Gaps = append(Distinct(gaps), f.BugsTouching(blocked.Workloads)...)
	return recovery
}

// withGroup restores the API group of a custom owner, which the first release did not store and its CRD prunes.
// Without it none of the owner's pods would be found, and the owner would count as gone.
func (f *Facts) withGroup(stored state.Ref) state.Ref {
	if stored.Group != "" || stored.Namespace == "" {
		return stored
	}
	kind := f.Detectors.KindOf(stored)
	if kind != nil && kind.Has(f.Cluster, state.Key{Namespace: stored.Namespace, Name: stored.Name}) {
		return stored
	}
	type key string
	owners := Memo(f, key(stored.Namespace), func() map[state.Ref]state.Ref {
		byStored := map[state.Ref]state.Ref{}
		for _, pod := range f.PodsIn(stored.Namespace) {
			if owner := f.WorkloadOf(pod); owner.Group != "" {
				byStored[state.Ref{Kind: owner.Kind, Namespace: owner.Namespace, Name: owner.Name}] = owner
			}
		}
		return byStored
	})
	return cmp.Or(owners[stored], stored)
}

// Of returns the recovery of some of the workloads.
func (r Recovery) Of(wanted func(workload state.Ref) bool) Recovery {
	part := Recovery{Gaps: r.Gaps, statuses: map[state.Ref]Status{}}
	for _, workload := range slices.Concat(r.Ready, r.Unready, r.Failed) {
		if wanted(workload) {
			part.add(workload, r.statuses[workload])
		}
	}
	return part
}

func (r *Recovery) add(workload state.Ref, status Status) {
	r.statuses[workload] = status
	switch status.Health {
	// An unknown status has left a gap. If the incident began with that gap, only this keeps it from ending unseen.
	case Unhealthy, HealthUnknown:
		r.Unready = append(r.Unready, workload)
		r.WaitingFor = cmp.Or(r.WaitingFor, sentence(workload, cmp.Or(status.WaitingFor, status.Summary)).In(workload.Namespace))
	case Failed:
		r.Failed = append(r.Failed, workload)
	case Healthy:
		r.Ready = append(r.Ready, workload)
		if status.Since.After(r.Replaced) {
			r.Replaced = status.Since
		}
	case Gone:
		// It goes in no list.
	}
}

// Loss is an object that stopped being stuck because its deadline passed, and not because it was fixed.
type Loss struct {
	Object state.Ref
	// Text is a sentence on what happened to it.
	Text text.Text
}

// LossReporter is a Detector whose objects can stop being stuck by running out of time.
type LossReporter interface {
	// Losses returns the lost ones among the objects that an earlier finding affected. It returns nothing for another detector's cause.
	Losses(facts *Facts, cause Cause, subject state.Ref, affected []state.Ref) []Loss
}

// Losses says which of the objects that an earlier finding affected were lost, and what could not be seen in deciding.
func (f *Facts) Losses(cause Cause, subject state.Ref, affected []state.Ref) (losses []Loss, gaps []Gap) {
	gaps = f.GapsDuring(func() {
		for _, detector := range f.Detectors {
			if reporter, ok := detector.(LossReporter); ok {
				f.Recover(func() { losses = append(losses, reporter.Losses(f, cause, subject, affected)...) })
			}
		}
	})
	return losses, gaps
}
