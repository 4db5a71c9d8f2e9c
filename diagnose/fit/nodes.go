package fit

import (
	"fmt"
	"strconv"

	"github.com/bits-and-blooms/bitset"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose/lazy"
)

// nodeSet holds nodes by their places in Model.Nodes. Sets are shared, so none is changed once it has been made.
type nodeSet = *bitset.BitSet

// Trait is something that a node has or lacks. A model asks each node once, and remembers the answer by Name.
type Trait struct {
	Name string
	Has  func(*corev1.Node) bool
	// own is set for this package's traits, which depend on the node alone.
	own bool
}

func ownTrait(name string, has func(*corev1.Node) bool) Trait { return Trait{name, has, true} }

// Grouping sorts nodes by a value that depends on the node alone. A model asks each node once, and remembers the answer by Name.
type Grouping struct {
	Name string
	Of   func(*corev1.Node) string
}

// nodeIndex holds what depends on the nodes alone.
type nodeIndex struct {
	nodes []*corev1.Node
	// places holds each node's place in nodes, by name.
	places            map[string]uint
	traits, ownTraits lazy.Map[string, nodeSet]
	groupings         lazy.Map[string, map[string]nodeSet]
}

// Nodes are sorted by name.
func (m *Model) Nodes() []*corev1.Node {
	if m.nodes == nil {
		nodes := m.cluster.Nodes.Sorted()
		m.places = make(map[string]uint, len(nodes))
		for i, node := range nodes {
			m.places[node.Name] = uint(i)
		}
		m.nodes = nodes
	}
	return m.nodes
}

func newNodeSet() nodeSet { return bitset.New(0) }

func (m *Model) noNodes() nodeSet { return bitset.New(uint(len(m.Nodes()))) }

func (m *Model) allNodes() nodeSet { return m.noNodes().SetAll() }

func (m *Model) firstOf(nodes nodeSet) *corev1.Node {
	place, _ := nodes.NextSet(0)
	return m.nodes[place]
}

// where asks each of the nodes.
func (m *Model) where(nodes nodeSet, test func(*corev1.Node) bool) nodeSet {
	passed := m.noNodes()
	for place := range nodes.EachSet() {
		passed.SetTo(place, test(m.nodes[place]))
	}
	return passed
}

// whereAlike asks only the first of each set, for a test that cannot tell its nodes apart.
func (m *Model) whereAlike(alike []nodeSet, test func(*corev1.Node) bool) nodeSet {
	passed := m.noNodes()
	for _, nodes := range alike {
		if test(m.firstOf(nodes)) {
			passed.InPlaceUnion(nodes)
		}
	}
	return passed
}

func (m *Model) having(trait Trait) nodeSet {
	known := &m.traits
	if trait.own {
		known = &m.ownTraits
	}
	return known.Get(trait.Name, func(string) nodeSet { return m.where(m.allNodes(), trait.Has) })
}

func (m *Model) groupedBy(grouping Grouping) map[string]nodeSet {
	return m.groupings.Get(grouping.Name, func(string) map[string]nodeSet {
		groups := lazy.Map[string, nodeSet]{}
		for i, node := range m.Nodes() {
			groups.Get(grouping.Of(node), func(string) nodeSet { return m.noNodes() }).Set(uint(i))
		}
		return groups
	})
}

// Labelled is the trait of having the label, with any value.
func Labelled(key string) Trait {
	return ownTrait("label "+key, func(node *corev1.Node) bool {
		_, labelled := node.Labels[key]
		return labelled
	})
}

// byLabel puts the nodes that lack the label with those whose value is empty.
func byLabel(key string) Grouping {
	return Grouping{"label " + key, func(node *corev1.Node) string { return node.Labels[key] }}
}

var byTaints = Grouping{"taints", func(node *corev1.Node) string {
	var text string
	for _, taint := range taintsOf(node) {
		text += strconv.Quote(taint.ToString())
	}
	return text
}}

// withValues returns the nodes that have one of the values for the label.
func (m *Model) withValues(key string, values sets.Set[string]) nodeSet {
	nodes, groups := m.noNodes(), m.groupedBy(byLabel(key))
	for value := range values {
		if group := groups[value]; group != nil {
			nodes.InPlaceUnion(group)
		}
	}
	nodes.InPlaceIntersection(m.having(Labelled(key)))
	return nodes
}

func (m *Model) named(names ...string) nodeSet {
	nodes := m.noNodes()
	for _, name := range names {
		if place, known := m.places[name]; known {
			nodes.Set(place)
		}
	}
	return nodes
}

// partitionsFor returns sets of nodes such that two nodes which are in the same sets both meet the requirement, or both miss it.
func (m *Model) partitionsFor(wanted corev1.NodeSelectorRequirement) []nodeSet {
	labelled := m.having(Labelled(wanted.Key))
	switch {
	case wanted.Key == metav1.ObjectNameField:
		// This can be the name of a label too.
		return []nodeSet{labelled, m.withValues(wanted.Key, sets.New(wanted.Values...)), m.named(wanted.Values...)}
	case wanted.Operator == corev1.NodeSelectorOpGt || wanted.Operator == corev1.NodeSelectorOpLt:
		return []nodeSet{labelled, m.having(ownTrait(fmt.Sprintf("%s %s %q", wanted.Key, wanted.Operator, wanted.Values), onLabel(wanted).metBy))}
	}
	return []nodeSet{labelled, m.withValues(wanted.Key, sets.New(wanted.Values...))}
}

// splitBy splits the sets until each one is either wholly inside or wholly outside every partition. It returns no empty set.
func splitBy(groups []nodeSet, partitions []nodeSet) []nodeSet {
	for _, partition := range partitions {
		for i, group := range groups {
			if inside := group.IntersectionCardinality(partition); inside > 0 && inside < group.Count() {
				groups[i] = group.Intersection(partition)
				groups = append(groups, group.Difference(partition))
			}
		}
	}
	return groups
}

func overlap(a, b nodeSet) bool { return a.IntersectionCardinality(b) > 0 }
