package fit

import (
	"math/bits"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/unstick-bot/unstick/k8s/state"
)

// Obstacles is a set of reasons why a node cannot take a pod.
type Obstacles uint32

// The obstacles. All but the last group depend only on the pod, the node and the volumes.
const (
	// Selector covers the node selector and required node affinity.
	Selector Obstacles = 1 << iota
	// Taint is a taint that someone put on the node to reserve it.
	Taint
	// Pressure is a taint by which the kubelet reports that it is short of disk, memory or process ids.
	Pressure
	// Cordoned includes the taints of a drain.
	Cordoned
	// NotReady includes the taints of a node that is starting.
	NotReady
	// VolumeZone means that a bound volume cannot be reached from the node.
	VolumeZone
	// NoVolume means that a PVC that waits for its consumer could get no volume there.
	NoVolume
	// LacksDevice means that the node has none of an extended resource. It implies TooSmall.
	LacksDevice
	// TooSmall means that the node could not take the pod even if empty. It implies NoRoom.
	TooSmall

	NoRoom
	HostPort
	Affinity
	AntiAffinity
	Spread
	AttachLimit
	// PVCInUse means that another pod holds a ReadWriteOncePod PVC.
	PVCInUse
)

// Has reports whether any of the given obstacles is in the set.
func (o Obstacles) Has(others Obstacles) bool { return o&others != 0 }

// Count returns the size of the set.
func (o Obstacles) Count() int { return bits.OnesCount32(uint32(o)) }

// PodInfo is one pod's requirements, prepared against a Model.
type PodInfo struct {
	*state.Footprint
	Pod *corev1.Pod

	model        *Model
	requests     []request
	selector     nodeaffinity.RequiredNodeAffinity
	alternatives [][]requirement
	storage
	neighbours
	spreads []spread
}

// PodInfo prepares a pod that has no node yet.
func (m *Model) PodInfo(pod *corev1.Pod) *PodInfo { return m.PodInfoWith(pod, state.FootprintOf(pod)) }

// PodInfoWith is PodInfo for a caller that has the pod's footprint, which is costly to add up.
func (m *Model) PodInfoWith(pod *corev1.Pod, footprint *state.Footprint) *PodInfo {
	d := &PodInfo{Footprint: footprint, Pod: pod, model: m, selector: nodeaffinity.GetRequiredNodeAffinity(pod)}
	d.requests = m.numbers.requests(d.Requests)
	d.prepareStorage()
	d.prepareNeighbours()
	d.prepareSpreads()
	return d
}

// Obstacles returns everything that keeps the pod off the node, which need not be in the cluster.
// Filter must partition the nodes by every property that this reads.
func (d *PodInfo) Obstacles(node *corev1.Node) Obstacles {
	h := d.model.hostOf(node)
	found := d.taintObstacles(node)
	for _, request := range d.requests {
		found |= request.obstaclesOn(h)
	}
	note := func(obstacle Obstacles, present bool) {
		if present {
			found |= obstacle
		}
	}
	_, unbindable := d.bind(node)
	note(Selector, !d.Selects(node))
	note(VolumeZone, len(d.Unreachable(node)) > 0)
	note(NoVolume, unbindable != nil)
	note(HostPort, d.portConflict(h) != nil)
	note(Affinity, d.UnmetAffinity(node) != nil)
	note(AntiAffinity, d.AntiAffinityConflict(node) != nil)
	note(Spread, d.Skew(node) != nil)
	note(AttachLimit, d.FullSlots(node) != nil)
	note(PVCInUse, d.Exclusive != nil)
	return found
}

// Selects reports whether the node matches the pod's selector and required affinity.
func (d *PodInfo) Selects(node *corev1.Node) bool {
	// As in the scheduler, a term that does not parse matches nothing.
	matches, _ := d.selector.Match(node)
	return matches
}

// Feasible returns the nodes that can take the pod now.
func (d *PodInfo) Feasible() []*corev1.Node {
	if len(d.Unready) > 0 || len(d.Pod.Spec.SchedulingGates) > 0 {
		return nil
	}
	return slices.Collect(d.Filter().Exactly(0).Nodes())
}
