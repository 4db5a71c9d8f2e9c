package fit

import (
	"iter"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/k8s/state"
)

// Without is Fork for the model's cluster once the pods have gone, and freed what they held.
func (m *Model) Without(gone ...*state.Pod) *Model {
	clone := m.Clone(m.cluster)
	for _, pod := range gone {
		clone.Remove(pod)
	}
	return clone
}

// Clone is Fork for a cluster with the same nodes too. Only a clone may have pods added and removed.
// Each change puts every PodInfo out of date, except for what it says of room.
func (m *Model) Clone(cluster *state.Cluster) *Model {
	clone, b := m.Fork(cluster), m.bound
	clone.bound = &boundPods{maps.Clone(b.loads), maps.Clone(b.byNamespace), maps.Clone(b.theirAntiAffinity)}
	clone.nodeIndex, clone.hosts = m.nodeIndex, slices.Clone(m.hosts)
	for i := range clone.hosts {
		clone.hosts[i].load = clone.loadOn(clone.hosts[i].Name)
	}
	return clone
}

// Add puts a pod on its node.
func (m *Model) Add(pod *state.Pod) {
	m.change(pod, 1, func(pods []*state.Pod) []*state.Pod { return append(slices.Clip(pods), pod) })
}

// Remove frees what the pod holds, if it holds anything.
func (m *Model) Remove(pod *state.Pod) {
	if slices.Contains(m.PodsOn(pod.Node), pod) {
		m.change(pod, -1, func(pods []*state.Pod) []*state.Pod {
			return slices.DeleteFunc(slices.Clone(pods), func(other *state.Pod) bool { return other == pod })
		})
	}
}

// change replaces each list that the pod belongs in, since the model that this one was cloned from shares them.
func (m *Model) change(pod *state.Pod, sign int64, edit func([]*state.Pod) []*state.Pod) {
	b, before, requests := m.bound, m.loadOn(pod.Node), m.numbers.requests(pod.Requests)
	after := &load{slices.Clone(before.used), edit(before.pods), before.listeners}
	for _, r := range requests {
		after.used.add(r.number, max(sign*r.amount, -after.used.at(r.number)))
	}
	if len(pod.HostPorts) > 0 {
		after.listeners, m.portTaken = edit(before.listeners), nil
	}
	regroup := func(groups []*replicas) []*replicas {
		at := slices.IndexFunc(groups, func(group *replicas) bool { return group.Footprint == pod.Footprint })
		if groups = slices.Clone(groups); at < 0 {
			return append(groups, &replicas{pod.Footprint, requests, edit(nil)})
		}
		if groups[at] = (&replicas{pod.Footprint, requests, edit(groups[at].pods)}); len(groups[at].pods) == 0 {
			return slices.Delete(groups, at, at+1)
		}
		return groups
	}
	b.loads[pod.Node], b.byNamespace[pod.Namespace] = after, regroup(b.byNamespace[pod.Namespace])
	maps.DeleteFunc(m.presences, func(_ presenceQuestion, p *presence) bool { return p.counts(pod.Footprint) })
	for _, namespace := range antiAffinityNamespaces(pod.Footprint) {
		b.theirAntiAffinity[namespace] = regroup(b.theirAntiAffinity[namespace])
	}
	if len(pod.PVCs) > 0 {
		maps.DeleteFunc(m.disks, func(held nodeDriver, _ heldDisks) bool { return held.node == pod.Node })
	}
	if place, known := m.places[pod.Node]; known && m.hosts != nil {
		m.hosts[place].load = *after
		for claims, nodes := range m.nearlyFull {
			if len(pod.PVCs) > 0 {
				nodes.SetTo(place, m.lacksSlots(pod.Node, claims))
			}
		}
		for r, partitions := range m.shortOf {
			partitions[0].SetTo(place, r.exceedsRoomOn(&m.hosts[place]))
		}
	}
}

// NodesChanged must follow each change to the nodes of a clone's cluster.
func (m *Model) NodesChanged() { m.nodeIndex, m.loadIndex = nodeIndex{}, loadIndex{} }

// Bindings gives each PVC that waits for the pod, with the volume that it gets on the node, or nil where one is provisioned.
// Those volumes are then offered to no other PVC.
func (d *PodInfo) Bindings(node *corev1.Node) map[*corev1.PersistentVolumeClaim]*corev1.PersistentVolume {
	bindings, _ := d.bind(node)
	volumes := map[*corev1.PersistentVolumeClaim]*corev1.PersistentVolume{}
	for _, bound := range bindings {
		if volumes[bound.claim] = bound.volume; bound.volume != nil {
			d.model.promised[bound.volume.Name] = bound.volume
		}
	}
	return volumes
}

// FreeShares gives each of the nodes, by name, with the mean share of its CPU and memory that the pod would leave free.
// The scheduler prefers the highest.
func (d *PodInfo) FreeShares(nodes FilterResults) iter.Seq2[*corev1.Node, float64] {
	m := d.model
	cpu, memory := m.numbers.of(corev1.ResourceCPU), m.numbers.of(corev1.ResourceMemory)
	cpuNeeded, memoryNeeded := d.Requests[corev1.ResourceCPU], d.Requests[corev1.ResourceMemory]
	return func(yield func(*corev1.Node, float64) bool) {
		hosts := m.allHosts()
		for place := range nodes.union().EachSet() {
			h := &hosts[place]
			share := func(number int, needed int64) float64 {
				return float64(h.free(number)-needed) / float64(max(1, h.offered.at(number)))
			}
			if !yield(h.Node, (share(cpu, cpuNeeded)+share(memory, memoryNeeded))/2) {
				return
			}
		}
	}
}
