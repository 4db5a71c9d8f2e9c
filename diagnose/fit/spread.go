package fit

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose/lazy"
)

// spread is one DoNotSchedule constraint, with the matching pods counted in each domain.
type spread struct {
	Skew
	counts map[string]int
	// self is 1 if the pod matches its own selector, and so would add to the count.
	self int
}

// Skew is a spread constraint that the pod would break on a node.
type Skew struct {
	Constraint corev1.TopologySpreadConstraint
	// Unlabelled is set when the node lacks the topology key.
	Unlabelled bool
	// Domain is the node's, and Count the matching pods that it would then hold.
	Domain string
	Count  int
	// Emptiest is the domain with the fewest matching pods, and Fewest their number.
	// With fewer Domains than minDomains, Emptiest is "" and Fewest is 0.
	Emptiest string
	Fewest   int
	Domains  int
}

// Skew returns the first spread constraint that the pod would break on the node, or nil.
func (d *PodInfo) Skew(node *corev1.Node) *Skew {
	for i := range d.spreads {
		s := &d.spreads[i]
		value, labelled := node.Labels[s.Constraint.TopologyKey]
		count := s.counts[value] + s.self
		if !labelled || count-s.Fewest > int(s.Constraint.MaxSkew) {
			skew := s.Skew
			skew.Unlabelled, skew.Domain, skew.Count = !labelled, value, count
			return &skew
		}
	}
	return nil
}

// WithDomains returns the pod as it would be if its spreads over the key also counted domains that have no node yet.
func (d *PodInfo) WithDomains(key string, domainsFor func(corev1.TopologySpreadConstraint) []string) *PodInfo {
	changed := *d
	changed.spreads = slices.Clone(d.spreads)
	for i := range changed.spreads {
		s := &changed.spreads[i]
		if s.Constraint.TopologyKey != key {
			continue
		}
		counts := map[string]int{}
		for _, domain := range domainsFor(s.Constraint) {
			counts[domain] = 0
		}
		maps.Copy(counts, s.counts)
		s.counts = counts
		s.findEmptiest()
	}
	return &changed
}

func (d *PodInfo) prepareSpreads() {
	var required []corev1.TopologySpreadConstraint
	for _, constraint := range d.Pod.Spec.TopologySpreadConstraints {
		if constraint.WhenUnsatisfiable == corev1.DoNotSchedule {
			required = append(required, constraint)
		}
	}
	for _, constraint := range required {
		s := spread{Skew: Skew{Constraint: constraint}}
		selector := d.spreadSelector(constraint)
		if selector.Matches(labels.Set(d.Labels)) {
			s.self = 1
		}
		s.counts = d.countInDomains(selector, constraint.TopologyKey, d.countingToward(constraint, required))
		s.findEmptiest()
		d.spreads = append(d.spreads, s)
	}
}

// spreadPartitions set apart the domains with different counts.
func (d *PodInfo) spreadPartitions() (partitions []nodeSet) {
	for _, s := range d.spreads {
		byCount := lazy.Map[int, sets.Set[string]]{}
		for value, count := range s.counts {
			if count > 0 {
				byCount.Get(count, func(int) sets.Set[string] { return sets.New[string]() }).Insert(value)
			}
		}
		partitions = append(partitions, d.model.having(Labelled(s.Constraint.TopologyKey)))
		for _, values := range byCount {
			partitions = append(partitions, d.model.withValues(s.Constraint.TopologyKey, values))
		}
	}
	return partitions
}

func (s *spread) findEmptiest() {
	s.Domains = len(s.counts)
	if s.Domains < int(ptr.Deref(s.Constraint.MinDomains, 1)) {
		return
	}
	first := true
	for value, count := range s.counts {
		if first || count < s.Fewest || count == s.Fewest && value < s.Emptiest {
			s.Emptiest, s.Fewest, first = value, count, false
		}
	}
}

func (d *PodInfo) spreadSelector(constraint corev1.TopologySpreadConstraint) labels.Selector {
	selector := d.model.selector(constraint.LabelSelector)
	own := labels.Set{}
	for _, key := range constraint.MatchLabelKeys {
		if value, labelled := d.Labels[key]; labelled {
			own[key] = value
		}
	}
	requirements, _ := labels.SelectorFromSet(own).Requirements()
	return selector.Add(requirements...)
}

// countInDomains counts the matching pods on the nodes, for each value that those have for the key.
func (d *PodInfo) countInDomains(selector labels.Selector, key string, nodes nodeSet) map[string]int {
	m, counts := d.model, map[string]int{}
	for value, members := range m.groupedBy(byLabel(key)) {
		if overlap(nodes, members) {
			counts[value] = 0
		}
	}
	// The scheduler counts no pod for an empty selector.
	if selector.Empty() {
		return counts
	}
	for _, group := range m.groupsIn(d.Namespace) {
		if !selector.Matches(labels.Set(group.Labels)) {
			continue
		}
		for _, pod := range group.pods {
			if place, known := m.places[pod.Node]; known && nodes.Test(place) && !pod.Terminating {
				counts[m.nodes[place].Labels[key]]++
			}
		}
	}
	return counts
}

// countingToward returns the nodes that have every required key and pass the constraint's policies.
// By default a node that the pod cannot tolerate still forms a domain.
func (d *PodInfo) countingToward(constraint corev1.TopologySpreadConstraint, required []corev1.TopologySpreadConstraint) nodeSet {
	const honor, ignore = corev1.NodeInclusionPolicyHonor, corev1.NodeInclusionPolicyIgnore
	m, nodes := d.model, d.model.allNodes()
	for _, other := range required {
		nodes.InPlaceIntersection(m.having(Labelled(other.TopologyKey)))
	}
	if nodes.Any() && ptr.Deref(constraint.NodeAffinityPolicy, honor) == honor {
		nodes = m.whereAlike(splitBy([]nodeSet{nodes}, d.selectorPartitions()), d.Selects)
	}
	if ptr.Deref(constraint.NodeTaintsPolicy, ignore) == honor {
		nodes = m.where(nodes, func(node *corev1.Node) bool {
			return !slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return KeepsOff(&taint, d.Pod.Spec.Tolerations) })
		})
	}
	return nodes
}
