package fit

import (
	"maps"
	"slices"

	"github.com/unstick-bot/unstick/k8s/state"
)

// Without is Fork for the model's cluster once the pods have gone, and freed what they held.
func (m *Model) Without(gone ...*state.Pod) *Model {
	fork := m.Fork(m.cluster)
	b := &boundPods{maps.Clone(m.bound.loads), maps.Clone(m.bound.byNamespace), maps.Clone(m.bound.theirAntiAffinity)}
	for _, pod := range gone {
		if onNode := b.loads[pod.Node]; onNode == nil || !slices.Contains(onNode.pods, pod) {
			continue
		}
		left := &load{slices.Clone(b.loads[pod.Node].used), podsBut(b.loads[pod.Node].pods, pod), podsBut(b.loads[pod.Node].listeners, pod)}
		for _, request := range m.numbers.requests(pod.Requests) {
			left.used[request.number] = max(0, left.used[request.number]-request.amount)
		}
		b.loads[pod.Node], b.byNamespace[pod.Namespace] = left, groupsBut(b.byNamespace[pod.Namespace], pod)
		for _, namespace := range antiAffinityNamespaces(pod.Footprint) {
			b.theirAntiAffinity[namespace] = groupsBut(b.theirAntiAffinity[namespace], pod)
		}
	}
	fork.bound = b
	return fork
}

func podsBut(pods []*state.Pod, gone *state.Pod) []*state.Pod {
	return slices.DeleteFunc(slices.Clone(pods), func(pod *state.Pod) bool { return pod == gone })
}

func groupsBut(groups []*replicas, gone *state.Pod) (left []*replicas) {
	for _, group := range groups {
		if group.Footprint == gone.Footprint {
			group = &replicas{group.Footprint, group.requests, podsBut(group.pods, gone)}
		}
		if len(group.pods) > 0 {
			left = append(left, group)
		}
	}
	return left
}
