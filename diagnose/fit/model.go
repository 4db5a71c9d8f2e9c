// Package fit works out which nodes can take a pod, as the scheduler's filters do.
//
// The scheduler stops at the first filter that a node fails. This package runs them all,
// since a fix is worth offering only when it leaves none.
package fit

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/unstick-bot/unstick/diagnose/census"
	"github.com/unstick-bot/unstick/diagnose/lazy"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Model is a cluster indexed for placement. It is not safe for concurrent use.
type Model struct {
	cluster *state.Cluster
	// bound holds the cluster's pods, and placed those that Place has added.
	bound, placed *boundPods
	numbers       numbering
	// promised holds the volumes that Place has handed to PVCs.
	promised map[string]*corev1.PersistentVolume
	// pinned holds the node on which Place settled each PVC that was waiting for a consumer.
	pinned map[state.Key]binding

	// The rest is worked out when it is first needed.
	nodeIndex
	loadIndex
	selectors  lazy.Map[*metav1.LabelSelector, labels.Selector]
	affinities lazy.Map[*corev1.PersistentVolume, *nodeaffinity.LazyErrorNodeSelector]
	unbound    lazy.Map[string, *unboundVolumes]
	attached   map[string][]*corev1.PersistentVolume
}

// loadIndex holds what depends on where the pods are.
type loadIndex struct {
	hosts      []host
	shortOf    lazy.Map[request, []nodeSet]
	portTaken  lazy.Map[state.HostPort, nodeSet]
	nearlyFull lazy.Map[int, nodeSet]
	disks      lazy.Map[nodeDriver, heldDisks]
	presences  lazy.Map[presenceQuestion, *presence]
}

// New indexes the cluster's nodes and the pods that are bound to them.
func New(cluster *state.Cluster) *Model { return FromCensus(cluster, census.Of(cluster.Pods)) }

// FromCensus is New for a caller that has the census of the cluster's pods.
func FromCensus(cluster *state.Cluster, pods *census.Pods) *Model {
	numbers := numbering{}
	return newModel(cluster, indexBound(pods, numbers), numbers)
}

// Fork is New for a cluster with the same pods as the model's, at next to no cost. It leaves out what was placed in the model.
func (m *Model) Fork(cluster *state.Cluster) *Model {
	fork := newModel(cluster, m.bound, m.numbers)
	fork.selectors = m.selectors
	return fork
}

// Twin is Fork for the model's own cluster, in which nothing may have been placed. The two share what they learn of the nodes,
// except for their callers' traits, which may depend on more than the cluster.
func (m *Model) Twin() *Model {
	twin := m.Fork(m.cluster)
	twin.hosts, twin.shortOf = m.allHosts(), m.shortOf.Shared()
	twin.nodeIndex = nodeIndex{nodes: m.nodes, places: m.places, ownTraits: m.ownTraits.Shared(), groupings: m.groupings.Shared()}
	return twin
}

func newModel(cluster *state.Cluster, bound *boundPods, numbers numbering) *Model {
	return &Model{
		cluster: cluster, bound: bound, placed: newBoundPods(), numbers: numbers,
		promised: map[string]*corev1.PersistentVolume{}, pinned: map[state.Key]binding{},
		selectors: lazy.Map[*metav1.LabelSelector, labels.Selector]{},
	}
}

// host is a node, with what it offers and what its pods take.
type host struct {
	*corev1.Node
	load
	offered amounts
	// statesAny and statesPods say what the node reports as allocatable.
	statesAny, statesPods bool
}

// allHosts are in the order of Nodes.
func (m *Model) allHosts() []host {
	if m.hosts == nil {
		hosts := make([]host, len(m.Nodes()))
		for i, node := range m.Nodes() {
			hosts[i] = *m.hostOf(node)
		}
		m.hosts = hosts
	}
	return m.hosts
}

func (m *Model) hostsWhere(test func(*host) bool) nodeSet {
	passed, hosts := m.noNodes(), m.allHosts()
	for i := range hosts {
		if test(&hosts[i]) {
			passed.Set(uint(i))
		}
	}
	return passed
}

// hostOf also takes a node that is not in the cluster.
func (m *Model) hostOf(node *corev1.Node) *host {
	if place, known := m.places[node.Name]; known && m.hosts != nil && m.hosts[place].Node == node {
		return &m.hosts[place]
	}
	h := &host{Node: node, load: m.loadOn(node.Name), offered: make(amounts, len(m.numbers))}
	for name, quantity := range node.Status.Allocatable {
		h.offered.add(m.numbers.of(name), state.AmountOf(name, quantity))
		h.statesAny, h.statesPods = true, h.statesPods || name == corev1.ResourcePods
	}
	return h
}

// Place puts the pod on the node, using up its room. A PodInfo made earlier is out of date afterwards.
func (m *Model) Place(info *PodInfo, node *corev1.Node) {
	bindings, _ := info.bind(node)
	for _, bound := range bindings {
		m.pinned[state.KeyOf(bound.claim)] = bound
		if bound.volume != nil {
			m.promised[bound.volume.Name] = bound.volume
		}
	}
	m.place(&state.Pod{Footprint: info.Footprint, Name: info.Pod.Name, Node: node.Name})
	m.loadIndex = loadIndex{}
}

func (h *host) free(number int) int64 { return h.offered.at(number) - h.used.at(number) }

// PodsOn returns the pods that take room on a node, in no order.
func (m *Model) PodsOn(node string) []*state.Pod { return m.loadOn(node).pods }

// UsersOf returns the bound pods that mount a PVC, by name.
func (m *Model) UsersOf(namespace, claim string) []*state.Pod {
	var users []*state.Pod
	for _, group := range m.groupsIn(namespace) {
		if slices.Contains(group.PVCs, claim) {
			users = append(users, group.pods...)
		}
	}
	slices.SortFunc(users, comparePods)
	return users
}

func comparePods(a, b *state.Pod) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}
