// Package nodefault tells a fault of one node from one that would follow a pod to any node.
// A message only says what kind of fault to look for. Whether the node is to blame is decided by the state of pods.
package nodefault

import (
	"maps"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/rejection"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/placement"
)

// Fault is what a finding's pods meet on a node.
type Fault struct {
	// Node is nil where the fault lies in the pods' spec.
	Node *corev1.Node
	// WhyUncertain says why the fault may not be the node's own. It is "" where that has been shown.
	WhyUncertain text.Text
	// Stuck are the finding's pods that stay on the node until they are deleted, oldest first.
	Stuck []*state.Pod
	// Rejected holds, for each controller whose pods the kubelet rejects, the latest of those.
	Rejected []*state.Pod

	symptom symptom
	// nodes names every node on which pods meet the same, whatever their finding.
	nodes map[string]bool
}

const (
	inTheSpec text.Text = "the fault lies in the pod's spec, and would follow it to any node"
	unproven  text.Text = "nothing shows that the pods would start on another node"
	// minRejected is how many failed pods must show what events alone could otherwise claim.
	minRejected = 2
)

// Of returns the fault on each node that the finding concerns, by the node's name. It is empty for a cause that no node could have.
func Of(facts *diagnose.Facts, finding *diagnose.Finding) []Fault {
	if details, rejects := finding.Details.(*rejection.Details); rejects {
		return []Fault{ofRejections(facts, finding, details)}
	}
	s := symptomOf(finding)
	switch s.kind {
	case none:
		return nil
	case ofSpec:
		return []Fault{{WhyUncertain: inTheSpec}}
	}
	facts.Has(state.Nodes, state.Pods)
	byNode := map[string][]*state.Pod{}
	for _, ref := range finding.Affected {
		if pod := facts.Cluster.Pods.Get(ref.Namespace, ref.Name); ref.Is(state.Pods) && pod != nil && symptomOfPod(facts, pod) == s {
			byNode[pod.Node] = append(byNode[pod.Node], pod)
		}
	}
	var faults []Fault
	for _, name := range slices.Sorted(maps.Keys(byNode)) {
		if fault := faultOn(facts, name, s, byNode[name]); fault != nil {
			faults = append(faults, *fault)
		}
	}
	return faults
}

// MayBe reports whether the finding is of a kind that a node's fault causes in a pod that stays there.
func MayBe(finding *diagnose.Finding) bool { return symptomOf(finding).kind > ofSpec }

// OfPod returns the fault that keeps a pod from starting on its node, or nil.
func OfPod(facts *diagnose.Facts, pod *state.Pod) *Fault {
	s := symptomOfPod(facts, pod)
	if s.kind <= ofSpec || !facts.Has(state.Nodes, state.Pods) {
		return nil
	}
	return faultOn(facts, pod.Node, s, []*state.Pod{pod})
}

func faultOn(facts *diagnose.Facts, name string, s symptom, stuck []*state.Pod) *Fault {
	node, everywhere := facts.Cluster.Nodes.Named(name), podsBySymptom(facts)[s]
	if node == nil || len(everywhere.byNode[name]) == 0 {
		return nil
	}
	fault := &Fault{Node: node, Stuck: stuck, symptom: s, nodes: everywhere.nodes}
	// Other teams' pods count as evidence too.
	fault.WhyUncertain = fault.whyUncertain(facts, everywhere.byNode[name])
	return fault
}

// IsSpecificToNode reports whether a pod that goes to another node can be expected to start there.
// After a cordon the stuck pods are deleted one by one, so the last has no other pod to show that the node's sandboxes fail.
// The cordon then counts as that evidence.
func (f *Fault) IsSpecificToNode() bool {
	return f.WhyUncertain == "" || f.WhyUncertain == unproven && f.symptom.kind == noSandbox && f.Node.Spec.Unschedulable && !mayWaitForVolume(f.Stuck[0].Suspect)
}

func ofRejections(facts *diagnose.Facts, finding *diagnose.Finding, details *rejection.Details) Fault {
	facts.Has(state.Nodes, state.Pods)
	if !details.NodeAtFault {
		if len(details.Nodes) > 1 {
			return Fault{WhyUncertain: "the pods have failed on several nodes, so the fault would follow them"}
		}
		return Fault{WhyUncertain: inTheSpec}
	}
	fault := Fault{Node: facts.Cluster.Nodes.Named(finding.Subject.Name), nodes: map[string]bool{}}
	latest, count := map[state.Ref]*state.Pod{}, 0
	for _, pod := range facts.FailedPods() {
		if pod.Stopped.Status.Reason != details.Reason || facts.Age(pod.Created) > diagnose.RetryTime {
			continue
		}
		fault.nodes[pod.Node] = true
		if pod.Node == finding.Subject.Name && slices.Contains(finding.Workloads, facts.WorkloadOf(pod)) {
			if count++; latest[pod.Owner] == nil || pod.Created.After(latest[pod.Owner].Created) {
				latest[pod.Owner] = pod
			}
		}
	}
	for _, owner := range slices.SortedFunc(maps.Keys(latest), state.Ref.Compare) {
		fault.Rejected = append(fault.Rejected, latest[owner])
	}
	switch {
	case fault.Node == nil:
		fault.WhyUncertain = text.Sprintf("Unstick cannot see node %s", finding.Subject.Name)
	case count < minRejected: // guard: rejections seen in pods
		fault.WhyUncertain = "the rejections are known only from events, which anyone can write"
	case !rejection.IsAboutNode(&fault.Rejected[0].Stopped.Status) && !fault.anyRunsElsewhere(facts, fault.Rejected):
		// The scheduler picks the same node again and again, so one node's rejections alone prove nothing.
		fault.WhyUncertain = unproven
	}
	return fault
}

// OtherNodes names the other schedulable nodes on which pods meet the same fault.
func (f *Fault) OtherNodes(facts *diagnose.Facts) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(f.nodes)) {
		if node := facts.Cluster.Nodes.Named(name); node != nil && name != f.Node.Name && !node.Spec.Unschedulable {
			names = append(names, name)
		}
	}
	return names
}

// HealthyNodesFor returns the nodes that could take a new pod, or else a clause on why it would not start.
// The scheduler may pick any of them, so none may have the fault.
func (f *Fault) HealthyNodesFor(facts *diagnose.Facts, info *fit.PodInfo) (nodes []*corev1.Node, obstacle text.Text) {
	nodes, obstacle = placement.NodesFor(facts, info)
	for _, node := range nodes {
		lacksDriver := f.symptom.kind == noDriver && volume.DriverAbsentFrom(facts, node.Name, f.symptom.detail)
		switch {
		case node.Name == f.Node.Name:
			return nil, text.Sprintf("it could go to node %s again", node.Name)
		case f.nodes[node.Name] || lacksDriver:
			return nil, text.Sprintf("it could go to node %s, which has the same fault", node.Name)
		}
	}
	return nodes, obstacle
}

// What follows the node's name, as in "sets up no pod sandbox".
func (f *Fault) What() text.Text {
	if f.Rejected != nil {
		return "rejects pod after pod"
	}
	return descriptions[f.symptom.kind]
}

// whyUncertain returns the value for Fault.WhyUncertain, given all the pods that have the symptom on the node.
func (f *Fault) whyUncertain(facts *diagnose.Facts, stuck []*state.Pod) text.Text {
	switch f.symptom.kind {
	case noDriver:
		if !volume.DriverAbsentFrom(facts, f.Node.Name, f.symptom.detail) {
			return "the node's CSINode does not show that the driver is missing"
		}
	case noSlot:
		var withoutEvents bool
		facts.WhatIfOnSameCluster((*diagnose.Facts).IgnoreEvents, func(facts *diagnose.Facts) { withoutEvents = symptomOfPod(facts, stuck[0]) == f.symptom })
		if !withoutEvents {
			return "the node's limit is known only from events, which anyone can write"
		}
	case noSandbox:
		if startedSince(facts, f.Node, stuck[len(stuck)-1].Created) {
			return "a newer pod has started on the node"
		}
		otherTeam := func(pod *state.Pod) bool { return pod.Namespace != stuck[0].Namespace }
		if !slices.ContainsFunc(stuck, otherTeam) && !f.anyRunsElsewhere(facts, stuck) {
			return unproven
		}
	default:
		if !f.anyRunsElsewhere(facts, stuck) {
			return unproven
		}
	}
	return ""
}

func startedSince(facts *diagnose.Facts, node *corev1.Node, moment time.Time) bool {
	// Many DaemonSets use the node's own network, and so start where no other pod can.
	return slices.ContainsFunc(facts.PodsOn(node.Name), func(pod *state.Pod) bool {
		return pod.Phase == corev1.PodRunning && pod.Created.After(moment) && !pod.Owner.Is(state.DaemonSets) && !pod.Owner.Is(state.Nodes)
	})
}

// anyRunsElsewhere looks for a ready pod of the same revision on another node.
func (f *Fault) anyRunsElsewhere(facts *diagnose.Facts, stuck []*state.Pod) bool {
	return slices.ContainsFunc(stuck, func(pod *state.Pod) bool {
		return slices.ContainsFunc(facts.PodsIn(pod.Namespace), func(sibling *state.Pod) bool { return f.proves(facts, pod, sibling) })
	})
}

func (f *Fault) proves(facts *diagnose.Facts, pod, sibling *state.Pod) bool {
	const revision = appsv1.ControllerRevisionHashLabelKey
	if sibling.Owner != pod.Owner || pod.Owner == (state.Ref{}) || sibling.Labels[revision] != pod.Labels[revision] {
		return false
	}
	node := facts.Cluster.Nodes.Named(sibling.Node)
	if !sibling.Ready || sibling.Object() != nil || node == nil || node == f.Node {
		return false
	}
	// A pod also has no sandbox while it waits for a Secret or a disk, which an older sibling had when it started.
	if awaitsSandbox(pod) && sibling.Created.Before(pod.Created.Add(-time.Minute)) && mayWaitForVolume(pod.Suspect) { // guard: more than an event
		return false
	}
	// Compare within one pool: if the whole pool lacks something, the pod's node selector is at fault, not the node.
	return f.symptom.kind == noSandbox || PoolOf(node) == PoolOf(f.Node)
}

func awaitsSandbox(pod *state.Pod) bool {
	return pod.Suspect != nil && state.PodCondition(pod.Suspect, corev1.PodReadyToStartContainers).Status != corev1.ConditionTrue
}

// mayWaitForVolume leaves out ConfigMaps, whose absence is a finding of its own.
func mayWaitForVolume(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool {
		projectsSecret := v.Projected != nil && slices.ContainsFunc(v.Projected.Sources, func(p corev1.VolumeProjection) bool { return p.Secret != nil })
		return projectsSecret || v.Secret != nil || v.PersistentVolumeClaim != nil || v.Ephemeral != nil || v.CSI != nil || v.NFS != nil
	})
}
