package scheduling

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// PortDetails are the details of host-port.
type PortDetails struct {
	diagnose.BaseDetails
	Port     int32           `json:"port"`
	Protocol corev1.Protocol `json:"protocol"`
	Node     string          `json:"node"`
	HeldBy   state.Ref       `json:"heldBy"`
	Nodes    int             `json:"nodes"`
}

// hostPortTaken explains nodes on which another pod listens on the pod's host port.
func hostPortTaken(facts *diagnose.Facts, u *Unschedulable, nodes fit.FilterResults) diagnose.Finding {
	conflict := u.Info.PortConflict(nodes.First())
	port := fmt.Sprintf("%d/%s", conflict.Port.Port, conflict.Port.Protocol)
	finding := diagnose.Finding{
		Cause: HostPort, Subject: u.Workload, Key: port,
		Details: &PortDetails{
			Port: conflict.Port.Port, Protocol: conflict.Port.Protocol, Node: nodes.First().Name, HeldBy: conflict.Holder.Ref(), Nodes: nodes.Size(),
		},
		Summary: text.Sprintf("%s needs host port %s, which %s holds on %s.", u.Workload, port, conflict.Holder.Ref(), andOthers(nodes)),
	}
	finding.Advice = append(ownReplicaAdvice(facts, u, conflict.Holder),
		facts.EditAdvice(u.Workload, "Use another host port, or a Service in its place"),
		diagnose.Advice{Text: "See the pod that holds it:", Command: facts.KubectlOn("get", conflict.Holder.Ref(), "-o", "wide")})
	return finding
}

// andOthers gives "node-a", or "node-a, as others do on 2 more nodes".
func andOthers(nodes fit.FilterResults) string {
	if nodes.Size() == 1 {
		return nodes.First().Name
	}
	return fmt.Sprintf("%s, as others do on %s", nodes.First().Name, text.Count(nodes.Size()-1, "more node"))
}

// ownReplicaAdvice covers a workload that is blocked by its own replicas.
func ownReplicaAdvice(facts *diagnose.Facts, u *Unschedulable, other *state.Pod) []diagnose.Advice {
	if facts.WorkloadOf(other) != u.Workload {
		return nil
	}
	if u.Workload.Is(state.Deployments) && other.Owner != u.Pod.Owner {
		return []diagnose.Advice{facts.RollWithoutSurge(u.Workload,
			"The rollout's new pod waits for an old one to leave, and the old one for the new. Let one old pod stop first:")}
	}
	return []diagnose.Advice{{Text: "Its own replicas already use every suitable node. Add a node where it has none, or run fewer replicas."}}
}

// AffinityDetails are the details of pod-affinity.
type AffinityDetails struct {
	diagnose.BaseDetails
	// Rule is "affinity", "anti-affinity", or "anti-affinity of another pod".
	Rule        string     `json:"rule"`
	TopologyKey text.Text  `json:"topologyKey"`
	Selector    text.Text  `json:"selector"`
	Pod         *state.Ref `json:"pod,omitempty"`
}

// antiAffinityViolated explains nodes that an anti-affinity rules out.
func antiAffinityViolated(facts *diagnose.Facts, u *Unschedulable, nodes fit.FilterResults) diagnose.Finding {
	conflict := u.Info.AntiAffinityConflict(nodes.First())
	other, key := conflict.Other.Ref(), conflict.Term.TopologyKey
	selector := text.Plain(metav1.FormatLabelSelector(conflict.Term.LabelSelector))
	rule := &AffinityDetails{Rule: "anti-affinity", TopologyKey: text.Plain(key), Selector: selector, Pod: &other}
	finding := diagnose.Finding{
		Cause: PodAffinity, Subject: u.Workload, Key: "anti " + key, Details: rule,
		Summary: text.Sprintf("%s may not share a %s with pods matching %s (anti-affinity), which rules out %s.",
			u.Workload, key, rule.Selector, remainingNodes(nodes)),
		Evidence: []text.Text{text.Sprintf("Node %s is ruled out by %s.", nodes.First().Name, other)},
	}
	owner, change := u.Workload, text.Text("Make the anti-affinity preferred instead of required")
	if conflict.Theirs {
		owner, rule.Rule = facts.WorkloadOf(conflict.Other), "anti-affinity of another pod"
		rule.TopologyKey, rule.Selector = rule.TopologyKey.In(other.Namespace), rule.Selector.In(other.Namespace)
		excludes := text.Sprintf(", which excludes %s per %s", rule.Selector, rule.TopologyKey)
		if owner.Namespace != u.Workload.Namespace {
			// The rule may be another team's. A step on their workload is shown only to those who may see it.
			change, excludes = text.Sprintf("Make the anti-affinity%s, preferred instead of required", excludes), ""
		}
		finding.Summary = text.Sprintf("%s is kept off %s by the anti-affinity of %s%s.",
			u.Workload, remainingNodes(nodes), owner, excludes)
	}
	finding.Advice = append(ownReplicaAdvice(facts, u, conflict.Other), facts.EditAdvice(owner, change))
	return finding
}

// remainingNodes gives "the one node left" or "all 3 nodes left".
func remainingNodes(nodes fit.FilterResults) string {
	if nodes.Size() == 1 {
		return "the one node left"
	}
	return fmt.Sprintf("all %d nodes left", nodes.Size())
}

// affinityUnmet explains nodes that are not near the pods that this one must run with.
func affinityUnmet(facts *diagnose.Facts, u *Unschedulable, nodes fit.FilterResults) diagnose.Finding {
	term := u.Info.UnmetAffinity(nodes.First())
	selector := metav1.FormatLabelSelector(term.LabelSelector)
	rule := &AffinityDetails{Rule: "affinity", TopologyKey: text.Plain(term.TopologyKey), Selector: text.Plain(selector)}
	why := "no such pod is running"
	if _, labelled := nodes.First().Labels[term.TopologyKey]; !labelled {
		why = "node " + nodes.First().Name + " has no such label"
	} else if u.Info.HasAffinityMatch() {
		why = "no node near them can take it"
	}
	return diagnose.Finding{
		Cause: PodAffinity, Subject: u.Workload, Key: term.TopologyKey, Details: rule,
		Summary: text.Sprintf("%s must share a %s with pods matching %s (pod affinity), and %s.",
			u.Workload, term.TopologyKey, rule.Selector, why),
		Advice: []diagnose.Advice{
			{Text: "See where such pods are. Only the pod's own namespace counts, unless the rule names others:",
				Command: facts.Kubectl("get", "pods", "-A", "-o", "wide", "-l", selector)},
			facts.EditAdvice(u.Workload, "Or make the affinity preferred instead of required"),
		},
	}
}

// SpreadDetails are the details of topology-spread.
type SpreadDetails struct {
	diagnose.BaseDetails
	TopologyKey string `json:"topologyKey"`
	MaxSkew     int32  `json:"maxSkew"`
	// Skew is what placing the pod on the closest node would make it.
	Skew     int    `json:"skew,omitempty"`
	Domain   string `json:"domain,omitempty"`
	Emptiest string `json:"emptiest,omitempty"`
	Domains  int    `json:"domains"`
}

// skewed explains nodes that would spread the pods too unevenly.
func skewed(facts *diagnose.Facts, u *Unschedulable, nodes fit.FilterResults) diagnose.Finding {
	skew := leastSkew(u, nodes)
	key, maxSkew := skew.Constraint.TopologyKey, skew.Constraint.MaxSkew
	spread := &SpreadDetails{TopologyKey: key, MaxSkew: maxSkew, Domains: skew.Domains}
	finding := diagnose.Finding{Cause: TopologySpread, Subject: u.Workload, Key: key, Details: spread}
	var first diagnose.Advice
	if !skew.Unlabelled {
		spread.Skew, spread.Domain, spread.Emptiest = skew.Count-skew.Fewest, skew.Domain, skew.Emptiest
	}
	switch {
	case skew.Unlabelled:
		near := nearKey(facts, corev1.NodeSelectorRequirement{Key: key})
		finding.Summary = text.Sprintf("%s must spread over %s, a label that is missing from %s.%s",
			u.Workload, key, remainingNodes(nodes), typo.Hint(near))
		first.Text = "Label the nodes, or correct the topologyKey. See what they have:"
	case skew.Emptiest == "":
		finding.Summary = text.Sprintf("%s must spread over at least %d values of %s (minDomains), and its nodes have %d.",
			u.Workload, ptr.Deref(skew.Constraint.MinDomains, 1), key, skew.Domains)
		first.Text = text.Sprintf("Add a node with a new value of %s:", key)
	default:
		finding.Summary = text.Sprintf("%s would have %d pods in %s and %d in %s, a skew of %d where maxSkew is %d, and no node in %[5]s can take it.",
			u.Workload, skew.Count, skew.Domain, skew.Fewest, skew.Emptiest, spread.Skew, maxSkew)
		first.Text = text.Sprintf("Add a node that the pod can use in %s. Tainted nodes count in the spread too, unless nodeTaintsPolicy is Honor:",
			skew.Emptiest)
	}
	first.Command = facts.Kubectl("get", "nodes", "-L", key)
	finding.Advice = []diagnose.Advice{first, facts.EditAdvice(u.Workload, "Or set whenUnsatisfiable to ScheduleAnyway")}
	return finding
}

func leastSkew(u *Unschedulable, nodes fit.FilterResults) *fit.Skew {
	least := u.Info.Skew(nodes.First())
	for _, class := range nodes[1:] {
		if skew := u.Info.Skew(class.First); !skew.Unlabelled && (least.Unlabelled || skew.Count < least.Count) {
			least = skew
		}
	}
	return least
}
