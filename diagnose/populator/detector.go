package populator

import (
	"iter"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Detector finds the transfers whose PVCs cannot be read, and for which no pod waits.
// Any other transfer is reached through its PVC, by the rule [Transfers.Blocked].
type Detector struct{ Transfers Transfers }

var _ diagnose.Delegator = Detector{}

var kinds = diagnose.Kinds{OnDemand: []*state.Kind{state.DataSources, state.PVCs, state.Jobs, state.Pods, state.Nodes, state.Events}}

// Kinds implements [diagnose.Detector].
func (Detector) Kinds() diagnose.Kinds { return kinds }

// Causes implements [diagnose.Detector].
func (Detector) Causes() []diagnose.CauseInfo { return causes }

// Detect implements [diagnose.Detector].
func (Detector) Detect(facts *diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(yield func(diagnose.Symptom) bool) {
		for _, placeholder := range placeholderPVCs(facts) {
			ref := state.PVCs.RefTo(placeholder)
			if !facts.Scope.Covers(ref.Namespace) || volume.HasStuckPod(facts, ref) {
				continue
			}
			if !yield(diagnose.Symptom{Object: ref, Workload: ref, Since: placeholder.CreationTimestamp.Time}) {
				return
			}
		}
	}
}

// Explain returns what blocks the transfer into a PVC that cannot be read.
func (d Detector) Explain(facts *diagnose.Facts, object state.Ref) []diagnose.Finding {
	if !object.Is(state.PVCs) || facts.Cluster.PVCs.Get(object.Namespace, object.Name) != nil {
		return nil
	}
	for _, placeholder := range placeholderPVCs(facts) {
		if state.PVCs.RefTo(placeholder) == object {
			return d.Transfers.ByEvents(facts, placeholder)
		}
	}
	return nil
}

// Status has no answer: a transfer is over when its PVC is bound, which the PVCs' detector judges.
func (Detector) Status(*diagnose.Facts, state.Ref, *diagnose.Blocked) diagnose.Status {
	return diagnose.Status{}
}

// OnBehalfOf returns the PVC that one of the populator's temporary PVCs, Jobs or pods is there to fill.
func (Detector) OnBehalfOf(facts *diagnose.Facts, temporary state.Ref) state.Ref {
	for _, name := range pvcsUsedBy(facts.Cluster, temporary) {
		if claim := targetOfPrimePVC(facts, temporary.Namespace, name); claim != nil {
			return state.PVCs.RefTo(claim)
		}
	}
	return state.Ref{}
}

// pvcsUsedBy names the PVCs that a transfer's pod or a Job mounts. For a PVC, it is that PVC.
func pvcsUsedBy(cluster *state.Cluster, object state.Ref) (names []string) {
	switch {
	case object.Is(state.PVCs):
		return []string{object.Name}
	case object.Is(state.Pods):
		if pod := cluster.Pods.Get(object.Namespace, object.Name); pod != nil && pod.Transfer != nil {
			return []string{pod.Transfer.PVC}
		}
	case object.Is(state.Jobs):
		// Only a Job that lacks pods keeps its template.
		job := cluster.Workload(object)
		if job == nil || job.Template == nil {
			return nil
		}
		for _, mounted := range job.Template.Spec.Volumes {
			if mounted.PersistentVolumeClaim != nil {
				names = append(names, mounted.PersistentVolumeClaim.ClaimName)
			}
		}
	}
	return names
}
