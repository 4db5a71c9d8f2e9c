package scheduling

import (
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// cordoned explains unschedulable nodes. Its subject is one that is safe to uncordon, if there is any.
func cordoned(facts *diagnose.Facts, u *Unschedulable, nodes fit.FilterResults) diagnose.Finding {
	var related []state.Ref
	for node := range nodes.Nodes() {
		related = append(related, state.Nodes.RefTo(node))
	}
	draining := drain.Draining(facts)
	nodes = preferring(nodes.Lacking(draining), nodes)
	node := nodes.First()
	named := nodehealth.NewDetails(nodes.Names(nodehealth.MaxNodesNamed), nil)
	finding := diagnose.Finding{Cause: NodeCordoned, Subject: state.Nodes.RefTo(node), Details: named, Related: related}

	if underWay := drain.Of(facts, node); underWay != nil {
		named.DrainedBy = underWay.By
		finding.Summary = text.Sprintf("Node %s %s, and no other node suits the pods.", node.Name, underWay.Summary)
		finding.Advice = []diagnose.Advice{{Text: "Leave the cordon alone. Add a node, or wait for the replacement:",
			Command: facts.Kubectl("get", "nodes", "--watch")}}
		if underWay.By == drain.UnknownDrainer {
			finding.Advice[0].Text = "Leave the cordon to whoever set it, and ask them when the node will be back. Or add a node:"
		}
		if underWay.Blocked != nil {
			finding.Evidence = []text.Text{underWay.Blocked.Evidence()}
			finding.Advice = append(finding.Advice, underWay.Blocked.Advice(facts))
			if underWay.Blocked.WaitsFor(facts, u.Pod) {
				finding.Advice = []diagnose.Advice{{
					Text:    "The drain waits for this pod, and the pod for a node, so waiting will not help. Add a node like this one, with its size, zone and labels:",
					Command: facts.Kubectl("describe", "node", node.Name),
				}}
			}
		}
		return finding
	}

	finding.Summary = text.Sprintf("Node %s is cordoned, and no schedulable node can take the pods.", node.Name)
	if nodes.Size() > 1 {
		finding.Summary = text.Sprintf("Node %s and %d more are cordoned, and no schedulable node can take the pods.",
			node.Name, nodes.Size()-1)
	}
	finding.Advice = []diagnose.Advice{{Text: "Find out why it was cordoned. If that reason is gone, uncordon it:",
		Command: facts.Kubectl("uncordon", node.Name)}}
	if state.IsControlPlane(node) && u.Info.BelongsOnWorkers() {
		finding.Advice = []diagnose.Advice{{
			Text:    "It belongs to the control plane, and only it has the pod's device or reaches its volume. Add a worker that does, or ask why it was cordoned:",
			Command: facts.Kubectl("describe", "node", node.Name),
		}}
	}
	return finding
}
