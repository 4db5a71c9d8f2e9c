// Package rollout tells a workload's old and new revisions apart, says why a controller does not go on replacing pods,
// and puts the rollout in the chain of whatever else holds it up.
package rollout

import (
	"cmp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/podspec"
)

// Progress is how far a rollout has got.
type Progress struct {
	Workload state.Ref `json:"-"`
	Desired  int32     `json:"desired"`
	New      Revision  `json:"new"`
	// Old counts the pods of all earlier revisions, and names the one to go back to: that with most ready pods, or else the latest.
	Old          Revision `json:"old"`
	Changes      []Change `json:"changes,omitempty"`
	Paused       bool     `json:"paused,omitempty"`
	PastDeadline bool     `json:"pastDeadline,omitempty"`

	// compared is set where both templates are known, so that Changes holds all that Unstick can tell apart.
	compared bool
}

// Revision is one side of a rollout.
type Revision struct {
	// Number is that of kubectl rollout history. It is 0 where it is not known.
	Number int64 `json:"revision,omitempty"`
	// Name is that of the ReplicaSet or ControllerRevision, or "".
	Name text.Text `json:"name,omitempty"`
	Pods int32     `json:"pods"`
	// Ready is nil where it is not known which of the ready pods are new.
	Ready *int32 `json:"ready,omitempty"`
}

// Of returns the progress of the workload's rollout, or nil if none is under way. The result is shared, and must not be changed.
func Of(facts *diagnose.Facts, ref state.Ref) *Progress {
	workload := facts.Cluster.Workload(ref)
	if workload == nil || workload.Rollout == nil || !mayBeRolling(workload) {
		return nil
	}
	if !ref.Is(state.Deployments) {
		facts.Has(state.ControllerRevisions)
	}
	type key state.Ref
	return diagnose.Memo(facts, key(ref), func() *Progress {
		progress := &Progress{
			Workload: ref, Desired: workload.Desired, Paused: workload.Paused, PastDeadline: workload.PastDeadline,
			New: Revision{Pods: workload.Updated}, Old: Revision{Pods: max(0, workload.Existing-workload.Updated)},
		}
		if ref.Is(state.Deployments) {
			progress.readReplicaSets(facts, workload)
		} else {
			progress.readControllerRevisions(facts, workload)
		}
		if progress.Old.Pods == 0 && progress.Old.Name == "" {
			return nil
		}
		return progress
	})
}

// mayBeRolling holds too where the old pods have all gone, and the new ones have never all been ready.
func mayBeRolling(workload *state.Workload) bool {
	rollout := workload.Rollout
	unfinished := !rollout.Completed && !rollout.Progressed.IsZero() || rollout.CurrentRevision != rollout.UpdateRevision
	return workload.Updated < workload.Existing || unfinished && workload.Ready < workload.Desired
}

// ReplicaSetsOf returns a Deployment's ReplicaSets, by name.
func ReplicaSetsOf(facts *diagnose.Facts, deployment state.Ref) []*state.Workload {
	type key struct{}
	return diagnose.Lookup(facts, key{}, facts.Cluster.ReplicaSets, func(set *state.Workload) state.Ref { return set.Owner }, deployment)
}

// newReplicaSet returns the one that has the Deployment's template. There is none while a change is paused.
func newReplicaSet(facts *diagnose.Facts, deployment *state.Workload) *state.Workload {
	sets := ReplicaSetsOf(facts, deployment.Ref)
	if len(sets) == 0 {
		return nil
	}
	latest := slices.MaxFunc(sets, byRevision)
	if latest.Settings != deployment.Settings || deployment.Paused && deployment.Updated == 0 && latest.Existing > 0 {
		return nil
	}
	return latest
}

func byRevision(a, b *state.Workload) int {
	return cmp.Or(cmp.Compare(a.Revision, b.Revision), a.Created.Compare(b.Created))
}

func (p *Progress) readReplicaSets(facts *diagnose.Facts, deployment *state.Workload) {
	latest := newReplicaSet(facts, deployment)
	switch {
	case latest != nil:
		p.New.Number, p.New.Name = latest.Revision, text.Of(latest.Namespace, latest.Name)
		p.countReady(deployment, latest.Ready)
	case deployment.Updated == 0:
		p.countReady(deployment, 0)
	}
	old := previousReplicaSet(facts, deployment, latest)
	if old == nil {
		return
	}
	p.Old.Number, p.Old.Name = old.Revision, text.Of(old.Namespace, old.Name)
	p.compare(old.Settings, deployment.Settings)
}

func (p *Progress) countReady(workload *state.Workload, newReady int32) {
	p.New.Ready, p.Old.Ready = new(max(0, newReady)), new(min(p.Old.Pods, max(0, workload.Ready-newReady)))
}

func (p *Progress) compare(from, to podspec.Settings) {
	if p.compared = !from.Empty() && !to.Empty(); p.compared {
		p.Changes = changesBetween(p.Workload.Namespace, from, to)
	}
}

func controllerRevisionsOf(facts *diagnose.Facts, owner state.Ref) []*state.ControllerRevision {
	type key struct{}
	ownerOf := func(revision *state.ControllerRevision) state.Ref { return revision.Owner }
	revisions := slices.Clone(diagnose.Lookup(facts, key{}, facts.Cluster.ControllerRevisions, ownerOf, owner))
	slices.SortStableFunc(revisions, func(a, b *state.ControllerRevision) int { return cmp.Compare(b.Revision, a.Revision) })
	return revisions
}

// updateRevisionOf names the ControllerRevision of a StatefulSet's or DaemonSet's template, or returns "".
func updateRevisionOf(facts *diagnose.Facts, workload *state.Workload) string {
	if workload.Is(state.StatefulSets) {
		return workload.Rollout.UpdateRevision
	}
	facts.Has(state.ControllerRevisions)
	if revisions := controllerRevisionsOf(facts, workload.Ref); len(revisions) > 0 {
		return revisions[0].Name
	}
	return ""
}

// revisionOf names the pod's ControllerRevision, or returns "". A DaemonSet's label holds only the end of the name.
func revisionOf(pod *state.Pod) string {
	label := pod.Labels[appsv1.ControllerRevisionHashLabelKey]
	if label != "" && pod.Owner.Is(state.DaemonSets) {
		return pod.Owner.Name + "-" + label
	}
	return label
}

func (p *Progress) readControllerRevisions(facts *diagnose.Facts, workload *state.Workload) {
	update, current := updateRevisionOf(facts, workload), workload.Rollout.CurrentRevision
	if update == "" {
		return
	}
	p.New.Name = text.Of(workload.Namespace, update)
	if current != "" && current != update {
		p.Old.Name = text.Of(workload.Namespace, current)
	}
	newReady := workload.Updated
	for _, pod := range suspectsOf(facts, workload.Ref) {
		if !pod.Ready && revisionOf(pod) == update {
			newReady--
		}
	}
	p.countReady(workload, min(newReady, workload.Ready))
	for _, revision := range controllerRevisionsOf(facts, workload.Ref) {
		switch {
		case revision.Name == update:
			p.New.Number = revision.Revision
		case revision.Name == current, p.Old.Name == "":
			p.Old.Number, p.Old.Name = revision.Revision, text.Of(workload.Namespace, revision.Name)
			p.compare(revision.Settings, workload.Settings)
		}
	}
}

// suspectsOf returns the workload's pods that may be stuck, oldest first.
func suspectsOf(facts *diagnose.Facts, workload state.Ref) []*state.Pod {
	type key struct{}
	return diagnose.Memo(facts.Actual(), key{}, func() map[state.Ref][]*state.Pod { return byWorkload(facts, facts.Suspects()) })[workload]
}

func terminatingPodsOf(facts *diagnose.Facts, workload state.Ref) []*state.Pod {
	type key struct{}
	return diagnose.Memo(facts.Actual(), key{}, func() map[state.Ref][]*state.Pod { return byWorkload(facts, facts.TerminatingPods()) })[workload]
}

func byWorkload(facts *diagnose.Facts, pods []*state.Pod) map[state.Ref][]*state.Pod {
	grouped := map[state.Ref][]*state.Pod{}
	for _, pod := range pods {
		workload := facts.WorkloadOf(pod)
		grouped[workload] = append(grouped[workload], pod)
	}
	return grouped
}

// IsOutdated reports whether the pod is known to be of an earlier revision than its workload's template.
func IsOutdated(facts *diagnose.Facts, pod *state.Pod) bool {
	workload := facts.Cluster.Workload(facts.WorkloadOf(pod))
	if workload == nil || workload.Rollout == nil || workload.Updated >= workload.Existing {
		return false
	}
	if workload.Is(state.Deployments) {
		latest := newReplicaSet(facts, workload)
		return latest == nil && workload.Updated == 0 || latest != nil && latest.Ref != pod.Owner
	}
	own, update := revisionOf(pod), updateRevisionOf(facts, workload)
	return own != "" && update != "" && own != update
}

// counts gives "revision 2 has 0 of 3 pods ready, and revision 1 has 3".
func (p *Progress) counts() text.Text {
	newer, older := p.New.title("the new revision"), p.Old.title("the old one")
	if p.New.Ready == nil {
		return text.Sprintf("%d of %s updated, with %d old", p.New.Pods, text.Count(int(p.Desired), "pod"), p.Old.Pods)
	}
	return text.Sprintf("%s has %d of %s ready, and %s has %d", newer, *p.New.Ready, text.Count(int(p.Desired), "pod"), older, *p.Old.Ready)
}

func (r Revision) title(unnumbered text.Text) text.Text {
	if r.Number == 0 {
		return unnumbered
	}
	return text.Sprintf("revision %d", r.Number)
}
