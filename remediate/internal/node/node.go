// Package node holds the actions that change one node so that pending pods can be scheduled on it.
package node

import (
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/action"
	"github.com/unstick-bot/unstick/remediate/internal/placement"

	corev1 "k8s.io/api/core/v1"
)

// simulation is what a change to one node would do for the pending pods.
type simulation struct {
	scheduling.Simulation
	gaps []diagnose.Gap
}

// simulateOn simulates scheduling the pods on a node as a change would leave it.
func simulateOn(facts *diagnose.Facts, pods []*state.Pod, changed *corev1.Node) simulation {
	var result simulation
	result.gaps = facts.WhatIf(
		func(whatIf *diagnose.Facts) { whatIf.Cluster = whatIf.Cluster.WithNode(changed) },
		func(whatIf *diagnose.Facts) { result.Simulation = scheduling.Simulate(whatIf, pods, changed.Name) },
	)
	return result
}

// fix offers one change to the node, with what the simulation showed.
func (s simulation) fix(facts *diagnose.Facts, finding *diagnose.Finding, node *corev1.Node, change v1alpha1.Change) *action.Fix {
	return &action.Fix{Gaps: s.gaps, Simulation: s.Simulation, Offer: v1alpha1.Offer{
		Plan:       v1alpha1.Plan{Target: state.Nodes.RefTo(node), TargetID: string(node.UID), Changes: []v1alpha1.Change{change}},
		Check:      placement.Describe(s.Simulation, "there", " there; for the rest, "+s.Obstacle),
		Reversible: true, UndoNote: "Can be undone; pods already placed stay.",
		Expect: placement.Expect(facts, finding, scheduling.PendingPods(facts, finding), s.Placed),
	}}
}
