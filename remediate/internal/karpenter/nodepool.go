// Package karpenter holds the actions that change a Karpenter NodePool.
package karpenter

import (
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/karpenter"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/action"
	"github.com/unstick-bot/unstick/remediate/internal/gitops"
	"github.com/unstick-bot/unstick/remediate/internal/placement"
)

const managedByLabel = "app.kubernetes.io/managed-by"

// whyReadOnly returns why a pool of EKS Auto Mode's own cannot be changed, or "".
func whyReadOnly(pool *nodepool.Pool) text.Text {
	if pool.Labels[managedByLabel] != "eks" {
		return ""
	}
	return text.Sprintf("%s is built into EKS Auto Mode and cannot be changed. Add a NodePool of your own.", pool.Ref())
}

// simulation is what a changed NodePool would launch for the pending pods.
type simulation struct {
	karpenter.PoolSimulation
	gaps []diagnose.Gap
}

func simulate(facts *diagnose.Facts, finding *diagnose.Finding, changed *nodepool.Pool) simulation {
	var result simulation
	result.gaps = action.GapsOf(facts, func(facts *diagnose.Facts) {
		facts.Has(state.Nodes, state.NodePools, state.DaemonSets, changed.ClassKind())
		result.PoolSimulation = karpenter.Simulate(facts, changed, scheduling.PendingPods(facts, finding))
	})
	return result
}

// fix completes an offer on the NodePool with what the simulation showed.
func (s simulation) fix(facts *diagnose.Facts, finding *diagnose.Finding, pool *nodepool.Pool, changes []v1alpha1.Change) *action.Fix {
	check := placement.DescribeNewNodes(s.Simulation, s.Nodes, text.List(s.Types)+" node") + " " + placement.EC2Caveat
	fix := fixOn(pool, changes, check)
	fix.Gaps, fix.Simulation, fix.Expect = s.gaps, s.Simulation, placement.Expect(facts, finding, scheduling.PendingPods(facts, finding), s.Placed)
	return fix
}

func fixOn(pool *nodepool.Pool, changes []v1alpha1.Change, check text.Text) *action.Fix {
	return &action.Fix{Offer: v1alpha1.Offer{
		Plan:  v1alpha1.Plan{Target: pool.Ref(), TargetID: string(pool.UID), Changes: changes},
		Check: check, Reversible: true, UndoNote: placement.UndoWhileUnused,
	}}
}

// poolPatches returns the patch that makes an edit for each of the plan's changes.
func poolPatches(facts *diagnose.Facts, plan v1alpha1.Plan, editFor func(v1alpha1.Change) manifest.Edit) []manifest.Patch {
	pool := facts.Cluster.NodePools.Named(plan.Target.Name)
	if pool == nil {
		return nil
	}
	var edits []manifest.Edit
	for _, change := range plan.Changes {
		edits = append(edits, editFor(change))
	}
	return []manifest.Patch{gitops.ObjectPatch(state.NodePools, pool, gitops.Reverts, edits...)}
}
