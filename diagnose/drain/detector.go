package drain

import (
	"iter"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Detector finds the drains that cannot finish. It goes before the detectors whose findings it follows a drain to,
// since the first to get a finding words it.
type Detector struct {
	// HeldByHook, if set, reports whether a lifecycle hook's finding already explains the node.
	HeldByHook func(*diagnose.Facts, *corev1.Node) bool
}

var kinds = diagnose.Kinds{Prefetch: []*state.Kind{state.Nodes}, OnDemand: Reads}

// Kinds implements [diagnose.Detector].
func (Detector) Kinds() diagnose.Kinds { return kinds }

// Causes implements [diagnose.Detector].
func (Detector) Causes() []diagnose.CauseInfo { return causes }

// source is the synthetic Ref that Explain takes for a blockage. The blocked pods are healthy, so their own Refs would give no finding.
func (b *blockage) source() state.Ref {
	return state.Ref{Kind: sourceKind, Namespace: b.subject.Namespace, Name: b.subject.GroupKind() + "/" + b.subject.Name + "/" + b.key}
}

const sourceKind = "Drain"

// blockages are worked out together, since one PodDisruptionBudget may hold pods on many nodes.
func (d Detector) blockages(facts *diagnose.Facts) []*blockage {
	type key struct{}
	return diagnose.Memo(facts, key{}, func() []*blockage {
		drains := slices.DeleteFunc(activeDrains(facts), func(r *nodeDrain) bool { return d.HeldByHook != nil && d.HeldByHook(facts, r.node) })
		all := blockagesOf(facts, drains)
		for _, b := range all {
			facts.RecoverFor(func() { b.findings = facts.WithGaps(func() []diagnose.Finding { return b.explain(facts) }) }, b.subject)
		}
		return slices.DeleteFunc(all, func(b *blockage) bool { return len(b.findings) == 0 })
	})
}

// Detect yields the pods that cannot leave, or the replica that they wait for, and then the nodes.
func (d Detector) Detect(facts *diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(yield func(diagnose.Symptom) bool) {
		if !SeesNodes(facts) {
			return
		}
		for _, b := range d.blockages(facts) {
			symptoms := slices.Clone(b.symptoms)
			var since time.Time
			if len(symptoms) > 0 {
				since = symptoms[0].Since
			}
			for _, r := range b.drains {
				node := state.Nodes.RefTo(r.node)
				if facts.Scope.Namespace == "" {
					symptoms = append(symptoms, diagnose.Symptom{Object: node, Workload: node, Since: since})
				} else if len(symptoms) > 0 {
					symptoms[0].Related = append(slices.Clip(symptoms[0].Related), node)
				}
			}
			for _, symptom := range symptoms {
				if symptom.Source = b.source(); !yield(symptom) {
					return
				}
			}
		}
	}
}

// SeesNodes asks for the nodes. Someone who looks at one namespace may have no right to them, and gets no gap for that.
func SeesNodes(facts *diagnose.Facts) bool {
	if facts.Scope.Namespace != "" {
		return facts.Cluster.Coverage(state.Nodes).Completeness != state.Unreadable && facts.HasIn(facts.Scope.Namespace, state.Nodes)
	}
	return facts.Has(state.Nodes)
}

// Explain implements [diagnose.Detector].
func (d Detector) Explain(facts *diagnose.Facts, object state.Ref) []diagnose.Finding {
	if object.Kind != sourceKind {
		return nil
	}
	type key struct{}
	return diagnose.Memo(facts, key{}, func() map[state.Ref][]diagnose.Finding {
		bySource := map[state.Ref][]diagnose.Finding{}
		for _, b := range d.blockages(facts) {
			bySource[b.source()] = b.findings
		}
		return bySource
	})[object]
}

// Status calls a node unhealthy while its drain has pods left to move.
func (Detector) Status(facts *diagnose.Facts, object state.Ref, _ *diagnose.Blocked) diagnose.Status {
	node := facts.Cluster.Nodes.Named(object.Name)
	if !object.Is(state.Nodes) || node == nil {
		return diagnose.Status{}
	}
	r := markedDrain(node)
	if r == nil {
		return diagnose.Status{}
	}
	if r.pods = Remaining(facts, node); !facts.Has(state.Pods) || len(r.pods) > 0 && !facts.Has(state.PDBs) {
		return diagnose.Status{Health: diagnose.HealthUnknown, Summary: "is cordoned or being drained, and what it still runs cannot be judged"}
	}
	if len(r.pods) == 0 || r.stage == announced && !r.hasBegun(facts) {
		return diagnose.Status{}
	}
	return diagnose.Status{
		Health:  diagnose.Unhealthy,
		Summary: text.Sprintf("is being drained by %s, with %s left", r.by, text.Count(len(r.pods), "pod")),
	}
}
