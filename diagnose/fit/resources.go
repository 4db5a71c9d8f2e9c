package fit

import (
	"iter"
	"math"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/k8s/state"
)

// Shortfall is a resource of which a node has too little free.
type Shortfall struct {
	Resource                  corev1.ResourceName
	Needed, Free, Allocatable int64
}

// Shortfalls lists what the node is short of, by name.
func (d *PodInfo) Shortfalls(node *corev1.Node) []Shortfall {
	return d.appendShortfalls(nil, d.model.hostOf(node))
}

// ShortfallsOn is Shortfalls for each of the nodes, by name. Each list is overwritten by the next.
func (d *PodInfo) ShortfallsOn(nodes FilterResults) iter.Seq2[*corev1.Node, []Shortfall] {
	return func(yield func(*corev1.Node, []Shortfall) bool) {
		var shortfalls []Shortfall
		hosts := d.model.allHosts()
		for place := range nodes.union().EachSet() {
			if shortfalls = d.appendShortfalls(shortfalls[:0], &hosts[place]); !yield(hosts[place].Node, shortfalls) {
				return
			}
		}
	}
}

func (d *PodInfo) appendShortfalls(shortfalls []Shortfall, h *host) []Shortfall {
	for _, r := range d.requests {
		if r.exceedsRoomOn(h) {
			shortfalls = append(shortfalls, Shortfall{r.name, r.amount, max(h.free(r.number), 0), h.offered.at(r.number)})
		}
	}
	return shortfalls
}

func (r request) exceedsRoomOn(h *host) bool {
	// Every kubelet reports its pod slots, so a node without them was trimmed when it was saved, or has yet to report.
	return r.amount > h.free(r.number) && h.statesAny && (h.statesPods || r.name != corev1.ResourcePods)
}

func (r request) obstaclesOn(h *host) Obstacles {
	switch offered := h.offered.at(r.number); {
	case !r.exceedsRoomOn(h):
		return 0
	case offered == 0 && IsDevice(r.name):
		return NoRoom | TooSmall | LacksDevice
	case r.amount > offered:
		return NoRoom | TooSmall
	}
	return NoRoom
}

func (d *PodInfo) resourcePartitions() (partitions []nodeSet) {
	m := d.model
	for _, r := range d.requests {
		partitions = append(partitions, m.shortOf.Get(r, m.nodesShortOf)...)
	}
	return partitions
}

// nodesShortOf returns the nodes that have NoRoom for the request, those that are TooSmall, and those where it is LacksDevice.
func (m *Model) nodesShortOf(r request) []nodeSet {
	noRoom, tooSmall, lacksDevice, hosts := m.noNodes(), m.noNodes(), m.noNodes(), m.allHosts()
	for i := range hosts {
		if found := r.obstaclesOn(&hosts[i]); found != 0 {
			noRoom.Set(uint(i))
			tooSmall.SetTo(uint(i), found.Has(TooSmall))
			lacksDevice.SetTo(uint(i), found.Has(LacksDevice))
		}
	}
	return []nodeSet{noRoom, tooSmall, lacksDevice}
}

// IsDevice reports whether only some nodes have the resource, as with a GPU.
func IsDevice(name corev1.ResourceName) bool {
	switch name {
	case corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage, corev1.ResourcePods:
		return false
	}
	return true
}

// Free adds up what the nodes have left of a resource.
func (m *Model) Free(nodes FilterResults, resource corev1.ResourceName) (total int64) {
	hosts, number := m.allHosts(), m.numbers.of(resource)
	for place := range nodes.union().EachSet() {
		total = state.SumOf(total, max(0, hosts[place].free(number)))
	}
	return total
}

// Copies gives each node of the class, by name, with how many pods like this one its free resources hold.
func (d *PodInfo) Copies(class EquivalenceClass) iter.Seq2[*corev1.Node, int64] {
	return func(yield func(*corev1.Node, int64) bool) {
		hosts := d.model.allHosts()
		for place := range class.nodes.EachSet() {
			copies := int64(math.MaxInt64)
			for _, r := range d.requests {
				copies = min(copies, max(0, hosts[place].free(r.number))/r.amount)
			}
			if !yield(hosts[place].Node, copies) {
				return
			}
		}
	}
}
