package node

import (
	"context"
	"errors"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/action"
	"github.com/unstick-bot/unstick/remediate/internal/gitops"
	"github.com/unstick-bot/unstick/remediate/internal/placement"
)

// Uncordon makes a cordoned node schedulable. It is opt-in, since whoever cordoned it may have had a reason.
type Uncordon struct{}

var (
	_ action.Patcher        = Uncordon{}
	_ action.UndoSummarizer = Uncordon{}
)

// unschedulable is the one field that a cordon or an uncordon changes.
const unschedulable = "unschedulable"

type nodeParams struct {
	action.ParamsMarker
	Node string `json:"node"`
}

func (Uncordon) Traits() action.Traits {
	return action.Traits{Name: "uncordon-node", OptIn: true, SettleWithin: action.KubeSettleTime, VerifyWithin: placement.ScheduleTime}
}

func (Uncordon) Propose(facts *diagnose.Facts, finding *diagnose.Finding, _ action.Limits) action.Proposal {
	node, pods := facts.Cluster.Nodes.Named(finding.Subject.Name), scheduling.PendingPods(facts, finding)
	if finding.Cause != scheduling.NodeCordoned || node == nil || len(pods) == 0 {
		return action.Proposal{}
	}
	var underWay *drain.Drain
	drainGaps := action.GapsOf(facts, func(facts *diagnose.Facts) { underWay = drain.Of(facts, node) })
	if underWay != nil {
		return action.Withhold("Node %s is not to be uncordoned: it %s.", node.Name, underWay.Summary)
	}
	needsControlPlane := func(pod *state.Pod) bool { return !scheduling.PodInfoOf(facts, pod).BelongsOnWorkers() }
	if state.IsControlPlane(node) && !slices.ContainsFunc(pods, needsControlPlane) {
		return action.Withhold("Node %s is not to be uncordoned: it belongs to the control plane.", node.Name)
	}
	if !node.Spec.Unschedulable {
		return action.Proposal{}
	}
	uncordoned := *node
	uncordoned.Spec.Unschedulable = false
	// The node controller removes this taint once the field is cleared.
	uncordoned.Spec.Taints = slices.DeleteFunc(slices.Clone(node.Spec.Taints), func(taint corev1.Taint) bool {
		return taint.Key == corev1.TaintNodeUnschedulable
	})

	simulated := simulateOn(facts, pods, &uncordoned)
	if simulated.Placed == 0 {
		return action.Withhold("Uncordoning %s would not help: %s.", node.Name, simulated.Obstacle)
	}
	fix := simulated.fix(facts, finding, node, v1alpha1.Change{Field: unschedulable, Before: "true", After: "false"})
	fix.Params, fix.Summary = &nodeParams{Node: node.Name}, text.Sprintf("uncordon node %s", node.Name)
	fix.Gaps = diagnose.JoinGaps(slices.Concat(fix.Gaps, drainGaps))
	return action.Proposal{Fix: fix}
}

func (Uncordon) Permit(plan v1alpha1.Plan) error {
	if len(plan.Changes) != 1 {
		return errors.New("uncordon-node changes one field")
	}
	return nil
}

func (Uncordon) Read(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan) (action.Live, error) {
	return action.ReadObject(ctx, plan, cluster.Kube.Node, func(node *corev1.Node, _ string) string {
		return strconv.FormatBool(node.Spec.Unschedulable)
	})
}

func (Uncordon) Write(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan, target action.Live) (string, error) {
	return "", cluster.Kube.CordonNode(ctx, plan.Target.Name, target.Version, plan.Changes[0].After == "true")
}

func (Uncordon) Verify(facts *diagnose.Facts, receipt *v1alpha1.Receipt) (action.Result, error) {
	return placement.Verify(facts, receipt)
}

func (Uncordon) Patches(facts *diagnose.Facts, plan v1alpha1.Plan) []manifest.Patch {
	const effect = gitops.Reverts + " if its source cordons the node"
	edit := gitops.LiteralEdit(manifest.Field("spec.unschedulable"), plan.Changes[0])
	return []manifest.Patch{gitops.ObjectPatch(state.Nodes, facts.Cluster.Nodes.Named(plan.Target.Name), effect, edit)}
}

func (Uncordon) SummarizeUndo(plan v1alpha1.Plan) text.Text {
	return text.Sprintf("cordon %s again", plan.Target)
}
