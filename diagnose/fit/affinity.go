package fit

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose/lazy"
	"github.com/unstick-bot/unstick/k8s/state"
)

// neighbours is where the pods are that this one must be near to or far from.
type neighbours struct {
	wanted []corev1.PodAffinityTerm
	// affinity holds, for each required affinity term, the pods that match all such terms.
	affinity []*presence
	// mayBeFirst is set where the pod matches its own affinity, and so may go anywhere while no other pod matches.
	mayBeFirst bool
	// antiAffinity holds the pods that this pod's anti-affinity matches, and theirAntiAffinity those whose own matches it.
	antiAffinity, theirAntiAffinity []*presence
	// ReadsNamespaces is set if the answer depends on the labels of namespaces.
	ReadsNamespaces bool
}

// presence is where some pods are, by the values of one topology key, such as zones or hosts.
type presence struct {
	key string
	// first holds the first pod by name in each domain that has any, with the term that makes it matter.
	first map[string]neighbour
	// nodes are those of the domains. They are looked up when Filter needs them.
	nodes nodeSet
	// counts is set for one that the model keeps. It says whose coming or going puts it out of date.
	counts func(*state.Footprint) bool
}

type neighbour struct {
	pod  *state.Pod
	term *corev1.PodAffinityTerm
}

func (p *presence) near(node *corev1.Node) (found neighbour, present bool) {
	if value, labelled := node.Labels[p.key]; labelled {
		found, present = p.first[value]
	}
	return found, present
}

func (p *presence) add(pods []*state.Pod, term *corev1.PodAffinityTerm, nodes state.Table[*corev1.Node]) {
	for _, pod := range pods {
		node := nodes.Named(pod.Node)
		if node == nil {
			continue
		}
		if value, labelled := node.Labels[p.key]; labelled {
			if known, present := p.first[value]; !present || comparePods(pod, known.pod) < 0 {
				p.first[value] = neighbour{pod, term}
			}
		}
	}
}

// AntiAffinityConflict is an anti-affinity between the pod and one that is already placed.
type AntiAffinityConflict struct {
	Term  corev1.PodAffinityTerm
	Other *state.Pod
	// Theirs is set when the term is the other pod's.
	Theirs bool
}

// AntiAffinityConflict returns the anti-affinity that keeps the pod off the node, or nil.
// The pod's own comes before another's, since its owner can change that.
func (d *PodInfo) AntiAffinityConflict(node *corev1.Node) *AntiAffinityConflict {
	if own := firstNear(node, d.antiAffinity); own != nil {
		return &AntiAffinityConflict{Term: *own.term, Other: own.pod}
	}
	if theirs := firstNear(node, d.theirAntiAffinity); theirs != nil {
		return &AntiAffinityConflict{Term: *theirs.term, Other: theirs.pod, Theirs: true}
	}
	return nil
}

// firstNear returns the neighbour that comes first by topology key and then by name, or nil.
func firstNear(node *corev1.Node, presences []*presence) (first *neighbour) {
	for _, p := range presences {
		next, present := p.near(node)
		if present && (first == nil || cmp.Or(cmp.Compare(p.key, first.term.TopologyKey), comparePods(next.pod, first.pod)) < 0) {
			first = &next
		}
	}
	return first
}

// UnmetAffinity returns the first required pod affinity that the node does not meet, or nil.
func (d *PodInfo) UnmetAffinity(node *corev1.Node) *corev1.PodAffinityTerm {
	for i, p := range d.affinity {
		_, labelled := node.Labels[p.key]
		if _, present := p.near(node); !labelled || !d.mayBeFirst && !present {
			return &d.wanted[i]
		}
	}
	return nil
}

// HasAffinityMatch reports whether any placed pod meets the pod's required affinity.
func (d *PodInfo) HasAffinityMatch() bool {
	return slices.ContainsFunc(d.affinity, func(p *presence) bool { return len(p.first) > 0 })
}

func (d *PodInfo) neighbourPartitions() (partitions []nodeSet) {
	for _, p := range slices.Concat(d.affinity, d.antiAffinity, d.theirAntiAffinity) {
		if p.nodes == nil {
			p.nodes = d.model.withValues(p.key, sets.KeySet(p.first))
		}
		partitions = append(partitions, p.nodes, d.model.having(Labelled(p.key)))
	}
	return partitions
}

func (d *PodInfo) prepareNeighbours() {
	if affinity := d.Pod.Spec.Affinity; affinity != nil && affinity.PodAffinity != nil {
		d.wanted = affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	}
	for i := range d.wanted {
		d.affinity = append(d.affinity, d.presenceOf(d.wanted, &d.wanted[i]))
	}
	d.mayBeFirst = !d.HasAffinityMatch() && d.matchesAll(d.wanted, d.Footprint)
	for i := range d.AntiAffinity {
		d.antiAffinity = append(d.antiAffinity, d.presenceOf(d.AntiAffinity[i:i+1], &d.AntiAffinity[i]))
	}

	// A presence that another pod cached has not set this flag for this pod.
	for _, term := range slices.Concat(d.wanted, d.AntiAffinity) {
		d.ReadsNamespaces = d.ReadsNamespaces || term.NamespaceSelector != nil && !d.model.selector(term.NamespaceSelector).Empty()
	}

	byKey := lazy.Map[string, *presence]{}
	for _, group := range d.model.withAntiAffinityIn(d.Namespace) {
		for i := range group.AntiAffinity {
			if term := &group.AntiAffinity[i]; d.matches(term, group.Namespace, d.Footprint) {
				byKey.Get(term.TopologyKey, func(string) *presence { return newPresence(term) }).add(group.pods, term, d.model.cluster.Nodes)
			}
		}
	}
	d.theirAntiAffinity = slices.Collect(maps.Values(byKey))
}

func newPresence(term *corev1.PodAffinityTerm) *presence {
	return &presence{key: term.TopologyKey, first: map[string]neighbour{}}
}

// presenceOf finds the pods that match all of the pod's terms, by the topology key of one. Pods with the same terms share the answer.
func (d *PodInfo) presenceOf(all []corev1.PodAffinityTerm, one *corev1.PodAffinityTerm) *presence {
	m := d.model
	// Marshalling generated types cannot fail, and sorts their maps.
	terms, _ := (&corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: append(slices.Clip(all), *one)}).Marshal()
	question := presenceQuestion{terms: string(terms)}
	if slices.ContainsFunc(all, func(term corev1.PodAffinityTerm) bool { return !namesItsNamespaces(term) }) {
		question.home = d.Namespace
	}
	return m.presences.Get(question, func(presenceQuestion) *presence {
		p := newPresence(one)
		p.counts = func(other *state.Footprint) bool { return d.matchesAll(all, other) }
		for _, group := range d.groupsInScopeOf(one) {
			if p.counts(group.Footprint) {
				p.add(group.pods, one, m.cluster.Nodes)
			}
		}
		return p
	})
}

// presenceQuestion is the cache key of a presence. home, the pod's namespace, is set only if the answer depends on it.
type presenceQuestion struct{ terms, home string }

// namesItsNamespaces is false for a term that applies to its pod's own namespace.
func namesItsNamespaces(term corev1.PodAffinityTerm) bool {
	return len(term.Namespaces) > 0 || term.NamespaceSelector != nil
}

func (d *PodInfo) groupsInScopeOf(term *corev1.PodAffinityTerm) (groups []*replicas) {
	if term.NamespaceSelector != nil {
		return d.model.everyGroup()
	}
	if len(term.Namespaces) == 0 {
		return d.model.groupsIn(d.Namespace)
	}
	for _, namespace := range term.Namespaces {
		groups = append(groups, d.model.groupsIn(namespace)...)
	}
	return groups
}

// matchesAll applies terms of the pod's own.
func (d *PodInfo) matchesAll(terms []corev1.PodAffinityTerm, other *state.Footprint) bool {
	for i := range terms {
		if !d.matches(&terms[i], d.Namespace, other) {
			return false
		}
	}
	return true
}

// matches applies the term of a pod whose namespace is home.
func (d *PodInfo) matches(term *corev1.PodAffinityTerm, home string, other *state.Footprint) bool {
	inScope := other.Namespace == home
	if namesItsNamespaces(*term) {
		inScope = slices.Contains(term.Namespaces, other.Namespace) || d.selectsNamespace(term.NamespaceSelector, other.Namespace)
	}
	return inScope && d.model.selector(term.LabelSelector).Matches(labels.Set(other.Labels))
}

func (d *PodInfo) selectsNamespace(selector *metav1.LabelSelector, name string) bool {
	if selector == nil {
		return false
	}
	compiled := d.model.selector(selector)
	d.ReadsNamespaces = d.ReadsNamespaces || !compiled.Empty()
	known := labels.Set{corev1.LabelMetadataName: name}
	if namespace := d.model.cluster.Namespaces.Named(name); namespace != nil {
		known = namespace.Labels
	}
	return compiled.Matches(known)
}

// selector compiles a label selector once. One that does not parse matches nothing.
func (m *Model) selector(selector *metav1.LabelSelector) labels.Selector {
	return m.selectors.Get(selector, func(selector *metav1.LabelSelector) labels.Selector {
		compiled, err := metav1.LabelSelectorAsSelector(selector)
		if err != nil {
			return labels.Nothing()
		}
		return compiled
	})
}
