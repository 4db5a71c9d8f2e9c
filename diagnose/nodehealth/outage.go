package nodehealth

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

const (
	// outageWindow is how far apart nodes may fall silent for one reason.
	outageWindow = 2 * time.Minute
	// minOutageNodes is how many nodes must fall silent together. In a large cluster, two may do so by chance.
	minOutageNodes = 3
)

// outage is several nodes that are down for one reason.
type outage struct {
	key   string
	nodes []*corev1.Node
	// what follows "3 of 9 nodes".
	what text.Text
}

// outageOf returns nil for a node that is down by itself.
func outageOf(facts *diagnose.Facts, node *corev1.Node) *outage {
	type key struct{}
	return diagnose.Memo(facts, key{}, func() map[string]*outage {
		byNode := map[string]*outage{}
		for _, o := range outages(facts) {
			for _, member := range o.nodes {
				byNode[member.Name] = o
			}
		}
		return byNode
	})[node.Name]
}

func outages(facts *diagnose.Facts) (all []*outage) {
	var silent, noNetwork []*corev1.Node
	byTaint := map[string][]*corev1.Node{}
	for _, node := range facts.Cluster.Nodes.Where(func(node *corev1.Node) bool { return isUnusable(facts, node) }) {
		switch {
		case IsNew(facts, node) || neverInitialized(node) || isDeallocated(facts, node) || recentDowntime(facts, node) != "":
		case state.IsReady(node):
			taint := StartupTaints(facts, node)[0]
			byTaint[taint] = append(byTaint[taint], node)
		case drain.IsSilent(node):
			silent = append(silent, node)
		case readinessFault(node) == message.NetworkPlugin:
			noNetwork = append(noNetwork, node)
		}
	}
	if len(noNetwork) > 1 {
		all = append(all, &outage{"network-plugin", noNetwork, "have no working network plugin"})
	}
	for taint, nodes := range byTaint {
		if len(nodes) > 1 {
			all = append(all, &outage{taint, nodes, text.Sprintf("report Ready but still carry the taint %s", taint)})
		}
	}
	slices.SortStableFunc(silent, func(a, b *corev1.Node) int { return downSince(a).Compare(downSince(b)) })
	for len(silent) > 0 {
		count := 1
		for count < len(silent) && downSince(silent[count]).Sub(downSince(silent[count-1])) <= outageWindow {
			count++
		}
		if count >= minOutageNodes {
			all = append(all, &outage{"silent", silent[:count], "fell silent together" + inOneZone(silent[:count])})
		}
		silent = silent[count:]
	}
	return all
}

func inOneZone(nodes []*corev1.Node) text.Text {
	zone := state.ZoneOf(nodes[0])
	if zone == "" || slices.ContainsFunc(nodes, func(node *corev1.Node) bool { return state.ZoneOf(node) != zone }) {
		return ""
	}
	return text.Sprintf(", all in %s", zone)
}

// share makes one node's finding that of the whole outage.
func (o *outage) share(facts *diagnose.Facts, node *corev1.Node, finding *diagnose.Finding) {
	var names []string
	for _, member := range o.nodes[:min(len(o.nodes), MaxNodesNamed)] {
		names = append(names, member.Name)
	}
	finding.Subject, finding.Key, finding.Details = facts.ClusterRef(), o.key, NewDetails(names, node.Spec.Taints)
	finding.Related = append(finding.Related, state.Nodes.RefTo(node))
	finding.Summary = text.Sprintf("%d of %d nodes %s. Node %s is one", len(o.nodes), len(facts.Cluster.Nodes), o.what, node.Name)
	if !state.IsReady(node) {
		finding.Summary += text.Sprintf(", and has not been ready for %s", text.Duration(facts.Age(downSince(node))))
	}
	finding.Summary += "."
	if drain.IsSilent(node) {
		finding.Advice[0] = diagnose.Advice{
			Text:    "Look first at what they share: their zone, their route to the API server, or their kubelets' certificates. See which they are:",
			Command: facts.Kubectl("get", "nodes", "-L", corev1.LabelTopologyZone),
		}
	}
}
