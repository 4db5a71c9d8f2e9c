package volume

import (
	"iter"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Detector finds the PVCs that are not bound.
type Detector struct {
	// Rules explain an unbound PVC. The first with an answer decides.
	Rules []diagnose.Rule[*corev1.PersistentVolumeClaim]
}

var kinds = diagnose.Kinds{
	Targets:  []diagnose.Target{{Kind: state.PVCs, Word: "pvc", Aliases: []string{"claim"}}},
	Prefetch: []*state.Kind{state.PVCs},
	OnDemand: []*state.Kind{state.PVs, state.StorageClasses, state.CSINodes, state.Events, state.Nodes, state.Pods},
}

// Kinds implements [diagnose.Detector].
func (*Detector) Kinds() diagnose.Kinds { return kinds }

// Causes implements [diagnose.Detector].
func (*Detector) Causes() []diagnose.CauseInfo { return causes }

// Detect yields the unbound PVCs that no stuck pod mounts. The others are explained through their pods.
func (*Detector) Detect(facts *diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(yield func(diagnose.Symptom) bool) {
		facts.HasIn(facts.Scope.Namespace, state.PVCs)
		unbound := func(claim *corev1.PersistentVolumeClaim) bool {
			return claim.Status.Phase != corev1.ClaimBound && claim.DeletionTimestamp == nil && facts.Scope.Covers(claim.Namespace)
		}
		for _, claim := range facts.Cluster.PVCs.Where(unbound) {
			ref := state.PVCs.RefTo(claim)
			if HasStuckPod(facts, ref) || facts.IsTemporary(ref) {
				continue
			}
			if !yield(diagnose.Symptom{Object: ref, Workload: ref, Since: claim.CreationTimestamp.Time}) {
				return
			}
		}
	}
}

// HasStuckPod reports whether the PVC is mounted by a pod that is itself being diagnosed.
func HasStuckPod(facts *diagnose.Facts, pvc state.Ref) bool {
	type key struct{}
	return diagnose.Memo(facts, key{}, func() sets.Set[state.Key] {
		// Pods that share a footprint mount the same PVCs, so one of them is enough.
		mounted, seen := sets.New[state.Key](), sets.New[*state.Footprint]()
		for _, pod := range facts.Suspects() {
			if len(pod.PVCs) == 0 || seen.Has(pod.Footprint) || facts.IsTemporary(pod.Ref()) {
				continue
			}
			seen.Insert(pod.Footprint)
			for _, name := range pod.PVCs {
				mounted.Insert(state.Key{Namespace: pod.Namespace, Name: name})
			}
		}
		return mounted
	}).Has(state.Key{Namespace: pvc.Namespace, Name: pvc.Name})
}

// Explain returns why a PVC is not bound.
func (d *Detector) Explain(facts *diagnose.Facts, object state.Ref) []diagnose.Finding {
	if !object.Is(state.PVCs) {
		return nil
	}
	claim := facts.Cluster.PVCs.Get(object.Namespace, object.Name)
	if claim == nil || claim.Status.Phase == corev1.ClaimBound || claim.DeletionTimestamp != nil {
		return nil
	}
	return d.ExplainPVC(facts, claim)
}

// ExplainPVC is Explain for an unbound PVC that may not be in the cluster's state, such as one known only from events.
func (d *Detector) ExplainPVC(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) []diagnose.Finding {
	return facts.ExplainOnce(state.PVCs.RefTo(claim), func() []diagnose.Finding { return diagnose.FirstAnswer(d.Rules, facts, claim) })
}

// Status calls a PVC healthy once it is bound.
func (*Detector) Status(facts *diagnose.Facts, object state.Ref, _ *diagnose.Blocked) diagnose.Status {
	if !object.Is(state.PVCs) {
		return diagnose.Status{}
	}
	readable, claim := facts.HasIn(object.Namespace, state.PVCs), facts.Cluster.PVCs.Get(object.Namespace, object.Name)
	switch {
	case claim == nil && !readable:
		return diagnose.Status{Health: diagnose.HealthUnknown}
	case claim == nil:
		return diagnose.Status{Health: diagnose.Gone}
	case claim.DeletionTimestamp != nil:
		return diagnose.Status{Health: diagnose.Gone, Summary: "is being deleted, once no pod uses it"}
	case claim.Status.Phase == corev1.ClaimBound:
		return diagnose.Status{Health: diagnose.Healthy, Summary: text.Sprintf("is healthy: bound to volume %s", claim.Spec.VolumeName)}
	}
	return diagnose.Status{Health: diagnose.Unhealthy, Summary: "is not bound yet"}
}
