package scheduling

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Unschedulable is a pod class that fits no node, with the obstacles on each.
type Unschedulable struct {
	*PodClass
	Info  *fit.PodInfo
	Nodes fit.FilterResults
	// excluded are the control-plane nodes that are left out of the diagnosis.
	excluded fit.FilterResults
	// lacksDevices is set where a ClaimFilter left no node.
	lacksDevices bool

	// Blockers are the placement findings, which a capacity rule may replace.
	Blockers []diagnose.Finding
	facts    *diagnose.Facts
}

// AsReported returns the Unschedulable for a class whose nodes cannot be read.
// It has no filter results, and its one blocker is what the scheduler reports.
func AsReported(facts *diagnose.Facts, class *PodClass) *Unschedulable {
	return &Unschedulable{
		PodClass: class, Info: podInfoIn(facts, facts.Model(), class.Pod), Blockers: []diagnose.Finding{notPlaced(facts, class)}, facts: facts,
	}
}

// permanentObstacles would be the same on a new node like the one that has them.
const permanentObstacles = fit.Selector | fit.Taint | fit.VolumeZone | fit.NoVolume | fit.TooSmall | fit.PVCInUse

// SuitableNodes returns the nodes of which one more, running only its DaemonSets, would take the pod.
func (u *Unschedulable) SuitableNodes() fit.FilterResults {
	return u.Nodes.Without(permanentObstacles).InGroups(byFreshNode, func(node *corev1.Node) bool {
		return u.Info.Obstacles(NextNodeLike(u.facts, node)) == 0 && !AgentHoldsPort(u.Info, node)
	})
}

// ExplainedBy puts the reasons why no node comes in place of the blockers.
// A blocker stays if fixing it would place the pods with no new node.
func (u *Unschedulable) ExplainedBy(findings ...diagnose.Finding) []diagnose.Finding {
	var kept []diagnose.Finding
	var replaced []text.Text
	for _, blocker := range u.Blockers {
		if u.FixableInPlace(blocker) {
			kept = append(kept, blocker)
		} else {
			replaced = append(replaced, text.Capitalize(blocker.Summary))
		}
	}
	for i := range findings {
		findings[i].Evidence = append(findings[i].Evidence, replaced...)
	}
	return append(findings, kept...)
}

// FixableInPlace reports whether fixing the blocker on an existing node would place the pods, with no new node.
func (u *Unschedulable) FixableInPlace(blocker diagnose.Finding) bool {
	switch details := blocker.Details.(type) {
	case *nodehealth.Details:
		onlyCordoned := blocker.Cause == NodeCordoned && details.DrainedBy == ""
		return onlyCordoned || blocker.Cause == nodehealth.NotReady || blocker.Cause == nodehealth.NotJoining
	case *SelectorDetails:
		return u.facts.AllowedLabels.Allows(details.Key) && details.Operator == corev1.NodeSelectorOpIn &&
			slices.ContainsFunc(u.Nodes, func(class fit.EquivalenceClass) bool {
				return class.Obstacles&^fit.Spread == fit.Selector && !fit.Labelled(details.Key).Has(class.First) &&
					len(u.Info.Unmet(class.First)) == 1
			})
	}
	return false
}

// NeedsNewNode reports whether a new node could be of any use to the pod.
func (u *Unschedulable) NeedsNewNode() bool {
	local := func(pv *corev1.PersistentVolume) bool { return len(volume.PlaceOf(pv).Hosts) > 0 }
	return u.Pod.Owner.Kind != state.DaemonSets.Name && u.Info.Exclusive == nil && len(u.Info.Unready) == 0 &&
		!inDifferentZones(u.Info.Bound) && !slices.ContainsFunc(u.Info.Bound, local) &&
		!slices.ContainsFunc(u.Blockers, func(blocker diagnose.Finding) bool { return blocker.Cause == volume.PVCUnbindable })
}

// Waiting reports the first blocker as one that is expected to clear soon.
func (u *Unschedulable) Waiting(summary text.Text, evidence ...text.Text) []diagnose.Finding {
	finding := u.Blockers[0]
	finding.Evidence = slices.Concat(evidence, []text.Text{text.Capitalize(finding.Summary)})
	return []diagnose.Finding{diagnose.AsWaiting(finding, summary)}
}
