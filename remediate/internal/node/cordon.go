package node

import (
	"context"
	"errors"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rollout"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/action"
	"github.com/unstick-bot/unstick/remediate/internal/nodefault"
	"github.com/unstick-bot/unstick/remediate/internal/placement"
	"github.com/unstick-bot/unstick/remediate/internal/workload"
)

// Cordon keeps new pods off a node that has a fault of its own. It evicts nothing.
type Cordon struct{}

var _ action.UndoSummarizer = Cordon{}

func (Cordon) Traits() action.Traits {
	return action.Traits{Name: "cordon-node", OptIn: true, MayAuto: true, SettleWithin: action.KubeSettleTime, VerifyWithin: workload.ReadyTime}
}

func (Cordon) Propose(facts *diagnose.Facts, finding *diagnose.Finding, _ action.Limits) action.Proposal {
	return action.WithGaps(facts, func() action.Proposal {
		faults := nodefault.Of(facts, finding)
		i := slices.IndexFunc(faults, func(fault nodefault.Fault) bool { return fault.Node == nil || !fault.Node.Spec.Unschedulable })
		switch {
		case i < 0:
			return action.Proposal{}
		case faults[i].Node == nil:
			return action.Withhold("No node is to be cordoned: %s.", faults[i].WhyUncertain)
		}
		return proposeCordon(facts, finding, &faults[i])
	})
}

func proposeCordon(facts *diagnose.Facts, finding *diagnose.Finding, fault *nodefault.Fault) action.Proposal {
	node := fault.Node
	withhold := func(why text.Text) action.Proposal {
		return action.Withhold("Node %s is not to be cordoned: %s.", node.Name, why)
	}
	if fault.WhyUncertain != "" { // guard: the node's own fault
		return withhold(fault.WhyUncertain)
	}
	if others := fault.OtherNodes(facts); len(others) > 0 { // guard: one node's fault
		return withhold(text.Sprintf("pods meet the same fault on %s, such as %s", text.Count(len(others), "other node"), others[0]))
	}
	if why := exceedsBounds(facts, node); why != "" {
		return withhold(why)
	}
	moved := simulateCordon(facts, fault)
	if moved.Placed == 0 { // guard: a sound node takes the pods
		return action.Withhold("Cordoning %s would not help: %s.", node.Name, moved.Obstacle)
	}

	fix := &action.Fix{Params: &nodeParams{Node: node.Name}, Offer: v1alpha1.Offer{
		Plan: v1alpha1.Plan{
			Target: state.Nodes.RefTo(node), TargetID: string(node.UID), Changes: []v1alpha1.Change{{Field: unschedulable, Before: "false", After: "true"}},
		},
		Summary:    text.Sprintf("cordon node %s, which %s", node.Name, fault.What()),
		Check:      placement.Describe(moved, "on another node", " elsewhere; for the rest, "+moved.Obstacle) + " Nothing is evicted.",
		Reversible: true, UndoNote: "Can be undone. The node stays cordoned until then, so undo it once the node is repaired.",
		Expect: v1alpha1.Expectation{Placed: moved.Placed, Bound: countUp(facts, finding.Workloads)},
	}}
	if stuck := fault.Stuck; len(stuck) > 0 {
		fix.Check = text.Sprintf("this is the first of two steps. New pods then go elsewhere, but nothing is evicted: %s there must then be deleted. "+
			"Other nodes have room for %d.", text.Count(len(stuck), "stuck pod"), moved.Placed)
		for _, pod := range stuck[:min(len(stuck), action.MaxExpectedPods)] {
			fix.Expect.Pods = append(fix.Expect.Pods, pod.Ref())
		}
	}
	return action.Proposal{Fix: fix}
}

func (Cordon) Permit(plan v1alpha1.Plan) error {
	if len(plan.Changes) != 1 || plan.Changes[0].Field != unschedulable || !plan.Target.Is(state.Nodes) {
		return errors.New("cordon-node changes one field of a node")
	}
	return nil
}

func (Cordon) Read(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan) (action.Live, error) {
	return Uncordon{}.Read(ctx, cluster, plan)
}

// cordoning lets one cordon at a time count the others, since a write to one node cannot be conditional on another.
var cordoning sync.Mutex

func (Cordon) Write(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan, target action.Live) (string, error) {
	cordoning.Lock()
	defer cordoning.Unlock()
	if isUndo := plan.Changes[0].After != "true"; !isUndo {
		err := action.LastLook(ctx, cluster, diagnose.Scope{}, func(facts *diagnose.Facts) text.Text {
			facts.Has(state.Nodes)
			if node := facts.Cluster.Nodes.Named(plan.Target.Name); node != nil {
				return exceedsBounds(facts, node)
			}
			return "it has gone"
		})
		if err != nil { // guard: last look before a cordon
			return "", outcome.Refused(text.Errorf("%s is not to be cordoned: %s", plan.Target, err))
		}
	}
	return Uncordon{}.Write(ctx, cluster, plan, target)
}

// Verify does not wait for pods that are stuck on the node: they stay, and their deletion is offered only once this has ended.
func (Cordon) Verify(facts *diagnose.Facts, receipt *v1alpha1.Receipt) (action.Result, error) {
	if !facts.Has(state.Pods) || !facts.Has(state.WorkloadKinds...) {
		return action.Result{}, action.ErrUnreadable
	}
	expect, node := receipt.Offer.Expect, receipt.Offer.Plan.Target
	stuck := 0
	for _, ref := range expect.Pods {
		if pod := facts.Cluster.Pods.Get(ref.Namespace, ref.Name); pod != nil && pod.Node == node.Name && pod.Suspect != nil {
			stuck++
		}
	}
	if stuck > 0 {
		return action.Result{Final: true, Detail: text.Sprintf("%s takes no new pods, and still has %s. The next step is to delete each (delete-pod)",
			node, text.Count(stuck, "stuck pod"))}, nil
	}
	more := max(0, countUp(facts, expect.Workloads)-expect.Bound)
	if more < expect.Placed {
		return action.Result{Detail: text.Sprintf("%s is cordoned, but %d of the %s expected are ready", node, more, text.Count(expect.Placed, "pod"))}, nil
	}
	return action.Result{Fixed: true, Detail: text.Sprintf("%s is cordoned, and %s became ready", node, text.Count(more, "more pod"))}, nil
}

// countUp counts the pods that are ready or have succeeded. It leaves out those of an earlier revision, since a rollout stops one for each that starts.
func countUp(facts *diagnose.Facts, workloads []state.Ref) (count int) {
	for _, pod := range facts.PodsOf(workloads) {
		if isUp := workload.IsUp(pod) && !rollout.IsOutdated(facts, pod); isUp || pod.Phase == corev1.PodSucceeded {
			count++
		}
	}
	return count
}

func (Cordon) SummarizeUndo(plan v1alpha1.Plan) text.Text {
	return text.Sprintf("uncordon %s", plan.Target)
}
