package fit

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose/census"
	"github.com/unstick-bot/unstick/k8s/state"
)

// boundPods indexes pods that take room on a node.
type boundPods struct {
	loads map[string]*load
	// byNamespace holds every pod.
	byNamespace map[string][]*replicas
	// theirAntiAffinity holds the pods with an anti-affinity, by each namespace that it applies to, or by anyNamespace.
	theirAntiAffinity map[string][]*replicas
}

const (
	anyNamespace     = "*"
	usualPodsPerNode = 32
)

// replicas share a footprint, so that a selector is matched once for them all.
type replicas struct {
	*state.Footprint
	requests []request
	pods     []*state.Pod
}

// load is what the pods on one node take.
type load struct {
	used amounts
	// listeners are those of the pods that hold a host port.
	pods, listeners []*state.Pod
}

func newBoundPods() *boundPods {
	return &boundPods{loads: map[string]*load{}, byNamespace: map[string][]*replicas{}, theirAntiAffinity: map[string][]*replicas{}}
}

func indexBound(pods *census.Pods, numbers numbering) *boundPods {
	b := newBoundPods()
	for _, alike := range pods.Groups() {
		var group *replicas
		for _, pod := range alike.Pods {
			if pod.Node == "" || pod.Finished() {
				continue
			}
			if group == nil {
				group = b.addGroup(alike.Footprint, numbers)
				group.pods = make([]*state.Pod, 0, len(alike.Pods))
			}
			b.add(pod, group)
		}
	}
	return b
}

func (b *boundPods) addGroup(footprint *state.Footprint, numbers numbering) *replicas {
	group := &replicas{Footprint: footprint, requests: numbers.requests(footprint.Requests)}
	b.byNamespace[group.Namespace] = append(b.byNamespace[group.Namespace], group)
	for _, namespace := range antiAffinityNamespaces(footprint) {
		b.theirAntiAffinity[namespace] = append(b.theirAntiAffinity[namespace], group)
	}
	return group
}

func antiAffinityNamespaces(footprint *state.Footprint) (namespaces []string) {
	for _, term := range footprint.AntiAffinity {
		switch {
		case term.NamespaceSelector != nil:
			return []string{anyNamespace}
		case len(term.Namespaces) == 0:
			namespaces = append(namespaces, footprint.Namespace)
		}
		namespaces = append(namespaces, term.Namespaces...)
	}
	slices.Sort(namespaces)
	return slices.Compact(namespaces)
}

func (b *boundPods) add(pod *state.Pod, group *replicas) {
	group.pods = append(group.pods, pod)
	onNode := b.loads[pod.Node]
	if onNode == nil {
		onNode = &load{pods: make([]*state.Pod, 0, usualPodsPerNode)}
		b.loads[pod.Node] = onNode
	}
	for _, request := range group.requests {
		onNode.used.add(request.number, request.amount)
	}
	onNode.pods = append(onNode.pods, pod)
	if len(group.HostPorts) > 0 {
		onNode.listeners = append(onNode.listeners, pod)
	}
}

// place adds a pod to those that were placed. The load of its node there takes in the bound pods too.
func (m *Model) place(pod *state.Pod) {
	before := m.loadOn(pod.Node)
	m.placed.loads[pod.Node] = &load{slices.Clone(before.used), slices.Clip(before.pods), slices.Clip(before.listeners)}
	m.placed.add(pod, m.placed.addGroup(pod.Footprint, m.numbers))
}

func (m *Model) loadOn(node string) load {
	if onNode := cmp.Or(m.placed.loads[node], m.bound.loads[node]); onNode != nil {
		return *onNode
	}
	return load{}
}

func (m *Model) groupsIn(namespace string) []*replicas {
	return slices.Concat(m.bound.byNamespace[namespace], m.placed.byNamespace[namespace])
}

func (m *Model) everyGroup() (all []*replicas) {
	for _, pods := range []*boundPods{m.bound, m.placed} {
		for _, groups := range pods.byNamespace {
			all = append(all, groups...)
		}
	}
	return all
}

// withAntiAffinityIn returns the pods with an anti-affinity that could apply to the namespace.
func (m *Model) withAntiAffinityIn(namespace string) []*replicas {
	return slices.Concat(m.bound.theirAntiAffinity[namespace], m.bound.theirAntiAffinity[anyNamespace],
		m.placed.theirAntiAffinity[namespace], m.placed.theirAntiAffinity[anyNamespace])
}

// numbering gives each resource its place in amounts.
type numbering map[corev1.ResourceName]int

func (n numbering) of(name corev1.ResourceName) int {
	number, known := n[name]
	if !known {
		number = len(n)
		n[name] = number
	}
	return number
}

// request is what a pod needs of one resource.
type request struct {
	name   corev1.ResourceName
	number int
	amount int64
}

// requests are sorted by name.
func (n numbering) requests(needed state.Amounts) []request {
	requests := make([]request, 0, len(needed))
	for name, amount := range needed {
		requests = append(requests, request{name, n.of(name), amount})
	}
	slices.SortFunc(requests, func(a, b request) int { return cmp.Compare(a.name, b.name) })
	return requests
}

// amounts are state.Amounts by number. They are added up for every pod, where a map would cost ten times as much.
type amounts []int64

func (a amounts) at(number int) int64 {
	if number < len(a) {
		return a[number]
	}
	return 0
}

func (a *amounts) add(number int, amount int64) {
	if missing := number + 1 - len(*a); missing > 0 {
		*a = append(*a, make(amounts, missing)...)
	}
	(*a)[number] = state.SumOf((*a)[number], amount)
}
