package workload

import (
	"slices"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/action"
)

// Verify looks for a further ready pod, and for no eviction that is still refused. It cannot wait for every replica to be ready:
// the drain evicts a pod as soon as it may, and there need be no room for that one's replacement.
func (AddReplica) Verify(facts *diagnose.Facts, receipt *v1alpha1.Receipt) (action.Result, error) {
	plan := receipt.Offer.Plan
	if plan.Until == nil || !facts.Has(state.Pods, state.Nodes, state.PDBs, state.Deployments, state.ReplicaSets) {
		return action.Result{}, action.ErrUnreadable
	}
	nodes, ready := plan.Until.Drained, readyPods(facts, plan.Target)
	allReady := int64(len(ready)) >= action.Number(plan.Changes[0].After)
	if !allReady && len(podsOff(ready, nodes)) <= receipt.Offer.Expect.Bound {
		return action.Result{Detail: text.Sprintf("the extra pod of %s is not ready", plan.Target)}, nil
	}
	lead := text.Sprintf("the extra pod of %s is ready", plan.Target)
	left := podsOn(facts.PodsOf([]state.Ref{plan.Target}), nodes)
	if len(left) == 0 {
		return action.Result{Fixed: true, Detail: text.Sprintf("%s, and its pods have been evicted from %s", lead, describeNodes(nodes))}, nil
	}
	for _, pod := range left {
		if drain.VerdictOn(facts, pod).Refusal != "" || drain.AnnotationHolding(facts, pod) != "" {
			return action.Result{Detail: text.Sprintf("%s, and %s still cannot be evicted", lead, pod.Ref())}, nil
		}
	}
	return action.Result{Fixed: true, Detail: lead + ", and its PodDisruptionBudget allows the eviction. A drain that has given up can be run again"}, nil
}

// Lapse keeps the replica while a drain has one of the Deployment's pods to move. An upgrade may have gone on to the extra pod's node.
// It does not wait for other workloads' pods, which may need the room.
func (AddReplica) Lapse(facts *diagnose.Facts, receipt *v1alpha1.Receipt) (action.Lapse, error) {
	plan := receipt.Offer.Plan
	if !facts.Has(state.Pods, state.Nodes, state.HPAs, state.PDBs, state.Deployments, state.ReplicaSets) { // guard: planned undo and missing data
		return action.Lapse{}, action.ErrUnreadable
	}
	if autoscaler := drain.AutoscalerOf(facts, plan.Target); autoscaler != nil {
		return action.Lapse{Overtaken: true, Why: text.Sprintf("%s now sets its replicas", state.HPAs.RefTo(autoscaler))}, nil
	}
	why := text.Sprintf("its pods have left %s", describeNodes(plan.Until.Drained))
	for _, pod := range facts.PodsOf([]state.Ref{plan.Target}) {
		node := facts.Cluster.Nodes.Named(pod.Node)
		switch planned := slices.Contains(plan.Until.Drained, pod.Node); {
		case node == nil || pod.Finished():
		case drain.IsMarked(node) && (planned || drain.Of(facts, node) != nil):
			return action.Lapse{}, nil
		case planned:
			why = "the drain is over or was called off"
		}
	}
	return action.Lapse{Why: why}, nil
}
