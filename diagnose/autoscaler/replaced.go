package autoscaler

import (
	"cmp"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// failedStarts is how many nodes must have come and gone before the next is no longer given the benefit of the doubt.
const failedStarts = 2

// NodesKeepFailing finds pods whose node is always new, because each is removed before it has finished starting.
func NodesKeepFailing(facts *diagnose.Facts, u *scheduling.Unschedulable) []diagnose.Finding {
	if facts.Age(u.Pod.Created) <= diagnose.NodeStartTime {
		return nil
	}
	starting := u.Nodes.Exactly(fit.NotReady).Having(nodehealth.NewNodes(facts))
	if len(starting) == 0 {
		return nil
	}
	node := starting.First()
	earlier := max(nodesNeverReady(facts, u.Pod.Created), nominatedNodesGone(facts, u))
	if earlier < failedStarts {
		return nil
	}
	group := groupDetails(node)
	if pool := node.Labels[nodepool.PoolLabel]; pool != "" {
		group.Group, group.IsNodePool = pool, true
	}
	return []diagnose.Finding{{
		Cause: nodehealth.NotJoining, Subject: group.Subject(u), Key: nodehealth.JoinKey, Details: &group,
		Related: []state.Ref{state.Nodes.RefTo(node)},
		Summary: text.Sprintf("%s has waited %s for a node of %s. %d joined and were removed before it could use them, and %s is the next.",
			u.Workload, text.Duration(facts.Age(u.Pod.Created)), group.GroupName(), earlier, node.Name),
		Evidence: []text.Text{nodehealth.WhyNotStarted(facts, node)},
		Advice: []diagnose.Advice{diagnose.NodePodsAdvice(facts, node.Name,
			"The next node will most likely fail too. Before it goes, find the agent that does not start on it, and read its log:")},
	}}
}

// nodesNeverReady counts the nodes that have registered since the time, and have been removed without ever having been ready.
func nodesNeverReady(facts *diagnose.Facts, since time.Time) (count int) {
	facts.Has(state.Events)
	type key struct{}
	for _, registered := range diagnose.Memo(facts, key{}, func() (times []time.Time) {
		seen := map[state.Ref]bool{}
		for _, event := range facts.Cluster.Events {
			gone := event.Object == state.Nodes.Ref("", event.Object.Name) && facts.Cluster.Nodes.Named(event.Object.Name) == nil
			if !gone || seen[event.Object] {
				continue
			}
			seen[event.Object] = true
			said := facts.EventsOf(event.Object, "")
			// The controller registers every node again when it restarts, but only a kubelet that starts says so.
			started := said.WithReason("Starting", "NodeAllocatableEnforced")
			if len(started) > 0 && said.Latest("RemovingNode", "DeletingNode") != nil && said.Latest("NodeReady") == nil {
				times = append(times, started.FirstSeen())
			}
		}
		return times
	}) {
		if registered.After(since) {
			count++
		}
	}
	return count
}

// nominatedNodesGone counts the nodes that Karpenter promised to the oldest pod, and that joined and are no longer there.
func nominatedNodesGone(facts *diagnose.Facts, u *scheduling.Unschedulable) int {
	var gone []string
	for _, nomination := range facts.EventsOf(u.Pod.Ref(), u.Pod.UID).WithReason("Nominated") {
		claim, node := message.NominatedClaim(nomination.Message), message.NominatedNode(nomination.Message)
		said := facts.EventsOf(state.NodeClaims.Ref("", claim), "")
		nodeGone := node != "" && facts.Cluster.Nodes.Named(node) == nil
		claimGone := said.Latest("Registered") != nil && facts.HasIfReadable(state.NodeClaims) && facts.Cluster.NodeClaims.Named(claim) == nil
		if name := cmp.Or(claim, node); (nodeGone || claimGone) && !slices.Contains(gone, name) {
			gone = append(gone, name)
		}
	}
	return len(gone)
}
