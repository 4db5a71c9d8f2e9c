package scheduling

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/k8s/state"
)

// NewNodeName names a simulated node. It is not valid as a real node's name.
const NewNodeName = "(new)"

// MachineTypeOf returns the node's instance type, or "".
func MachineTypeOf(node *corev1.Node) string {
	return cmp.Or(node.Labels[corev1.LabelInstanceTypeStable], node.Labels[corev1.LabelInstanceType])
}

// FreshNode returns a node like the given one as it would join: ready, empty and not cordoned.
func FreshNode(like *corev1.Node) *corev1.Node {
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Labels: like.Labels},
		Spec:       corev1.NodeSpec{Taints: fit.PersistentTaints(like)},
		Status:     corev1.NodeStatus{Capacity: like.Status.Capacity, Allocatable: like.Status.Allocatable},
	}
	return CopyNode(node, NewNodeName)
}

// byFreshNode groups the nodes for which FreshNode gives the same, so that a pod is tried once on each group.
var byFreshNode = fit.Grouping{Name: "fresh", Of: func(node *corev1.Node) string {
	// Marshalling generated types cannot fail, and sorts their maps.
	content, _ := FreshNode(node).Marshal()
	return string(content)
}}

// CopyNode returns a copy of the node under another name, with labels of its own.
func CopyNode(like *corev1.Node, name string) *corev1.Node {
	node := *like
	node.Name, node.Labels = name, map[string]string{}
	maps.Copy(node.Labels, like.Labels)
	node.Labels[corev1.LabelHostname] = name
	return &node
}

// WithoutDaemonSets subtracts from a new node what the DaemonSet and static pods on an existing one request.
func WithoutDaemonSets(facts *diagnose.Facts, node *corev1.Node, existing string) *corev1.Node {
	facts.Has(state.Pods)
	var requests []state.Amounts
	for _, pod := range facts.PodsOn(existing) {
		if drain.IsNodeAgent(pod) && !pod.Terminating {
			requests = append(requests, pod.Requests)
		}
	}
	return without(node, requests)
}

// WithoutMatchingDaemonSets is WithoutDaemonSets for a group that has no node. It goes by the templates of the DaemonSets that can be seen.
func WithoutMatchingDaemonSets(facts *diagnose.Facts, node *corev1.Node) *corev1.Node {
	if facts.Cluster.Coverage(state.DaemonSets).Completeness == state.Unread {
		facts.AddNeed(diagnose.NeedKind{Kind: state.DaemonSets})
	}
	type key struct{}
	daemons := diagnose.Memo(facts, key{}, func() (daemons []*fit.PodInfo) {
		for _, set := range facts.Cluster.DaemonSets.Sorted() {
			daemons = append(daemons, facts.Model().PodInfo(&corev1.Pod{Spec: set.Template.Spec}))
		}
		return daemons
	})
	var requests []state.Amounts
	for _, daemon := range daemons {
		if daemon.Obstacles(node)&(fit.Selector|fit.Taint) == 0 {
			requests = append(requests, daemon.Requests)
		}
	}
	return without(node, requests)
}

// without returns a copy of the node that offers less by each of the requests.
func without(node *corev1.Node, requests []state.Amounts) *corev1.Node {
	left := state.AmountsOf(node.Status.Allocatable)
	for _, request := range requests {
		for name, amount := range left {
			left[name] = max(0, amount-request[name])
		}
	}
	smaller := *node
	smaller.Status.Allocatable = left.List()
	return &smaller
}

// AgentHoldsPort reports whether a DaemonSet or static pod holds one of the pod's host ports on the node, as it would on a new one.
func AgentHoldsPort(info *fit.PodInfo, node *corev1.Node) bool {
	conflict := info.PortConflict(node)
	return conflict != nil && drain.IsNodeAgent(conflict.Holder)
}

// NextNodeLike returns a new node like the given one, with the room that its DaemonSets leave. It is shared, and must not be changed.
func NextNodeLike(facts *diagnose.Facts, like *corev1.Node) *corev1.Node {
	type key struct{ like *corev1.Node }
	facts.Has(state.Pods)
	return diagnose.Memo(facts.OfCluster(), key{like}, func() *corev1.Node { return WithoutDaemonSets(facts, FreshNode(like), like.Name) })
}

// NextNodesLike returns the next node of a group with these members, in each of their zones.
func NextNodesLike(facts *diagnose.Facts, members []*corev1.Node) (models []*corev1.Node) {
	modelled := map[string]bool{}
	for _, member := range members {
		if zone := state.ZoneOf(member); !modelled[zone] {
			modelled[zone], models = true, append(models, NextNodeLike(facts, member))
		}
	}
	return models
}

// MaxNewNodes bounds a simulation, and so how many nodes one fix is sized for.
const MaxNewNodes = 50

// SimulateOnNewNodes places the pods on up to count new nodes, made like each of the models in turn. It returns how many they use.
func SimulateOnNewNodes(facts *diagnose.Facts, pods []*state.Pod, count int, models ...*corev1.Node) (outcome Simulation, used int) {
	var nodes []*corev1.Node
	var names []string
	for i := range min(count, len(pods)*len(models), MaxNewNodes) {
		names = append(names, fmt.Sprintf("%s-%d", NewNodeName, i))
		nodes = append(nodes, CopyNode(models[i%len(models)], names[i]))
	}
	facts.WhatIf(
		func(changed *diagnose.Facts) { changed.Cluster = changed.Cluster.WithNode(nodes...) },
		func(changed *diagnose.Facts) {
			model := facts.Model().Fork(changed.Cluster)
			outcome = simulateIn(changed, model, pods, names)
			used = len(slices.DeleteFunc(names, func(name string) bool { return len(model.PodsOn(name)) == 0 }))
		},
	)
	return outcome, used
}
