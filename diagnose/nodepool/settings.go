package nodepool

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose/census"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Settings is what all pools share.
type Settings struct {
	// VMOverhead is nil where the controller could not be seen.
	VMOverhead *float64
	Daemons    []Daemon
}

// ReadSettings reads them from Karpenter's controller and the DaemonSets.
func ReadSettings(cluster *state.Cluster, pods *census.Pods) Settings {
	var controller *state.Pod
	// Karpenter prefers a live pod to the template, so that injected requests count.
	newest := map[state.Ref]*state.Pod{}
	for _, group := range pods.Groups() {
		isDaemon := group.Owner.Kind == state.DaemonSets.Name
		if !isDaemon && group.VMOverhead == nil {
			continue
		}
		for _, pod := range group.Pods {
			if isDaemon {
				newest[pod.Owner] = newerPod(newest[pod.Owner], pod)
			}
			if pod.VMOverhead != nil && pod.Phase == corev1.PodRunning {
				controller = newerPod(controller, pod)
			}
		}
	}
	var settings Settings
	deployments := cluster.Deployments.Where(func(w *state.Workload) bool { return w.VMOverhead != nil })
	switch {
	case controller != nil:
		settings.VMOverhead = controller.VMOverhead
	case len(deployments) > 0:
		settings.VMOverhead = deployments[0].VMOverhead
	}
	for _, set := range cluster.DaemonSets.Sorted() {
		spec := set.Template.Spec
		footprint := state.FootprintOf(&corev1.Pod{Spec: spec})
		if pod := newest[set.Ref]; pod != nil {
			footprint = pod.Footprint
		}
		needs := NeedsOf(footprint, &spec)
		settings.Daemons = append(settings.Daemons, Daemon{Ref: set.Ref, PodNeeds: needs})
	}
	return settings
}

// DiscoverMemory gives the least memory that the nodes of each type report, among those of the pool's NodeClass.
func (p *Pool) DiscoverMemory(cluster *state.Cluster, typeOf func(*corev1.Node) string) map[string]int64 {
	least := map[string]int64{}
	for _, node := range cluster.Nodes {
		owner := cluster.NodePools.Named(node.Labels[PoolLabel])
		name, memory := typeOf(node), node.Status.Capacity.Memory().Value()
		if owner != nil && owner.Spec.Template.Spec.NodeClassRef == p.Spec.Template.Spec.NodeClassRef && memory > 0 {
			least[name] = min(memory, cmp.Or(least[name], memory))
		}
	}
	return least
}

func newerPod(known, next *state.Pod) *state.Pod {
	if known == nil || cmp.Or(next.Created.Compare(known.Created), cmp.Compare(next.Name, known.Name)) > 0 {
		return next
	}
	return known
}

// NeedsOf returns what a pod asks of a node, apart from the zones of its volumes.
func NeedsOf(footprint *state.Footprint, spec *corev1.PodSpec) PodNeeds {
	return PodNeeds{
		Requests: footprint.Requests, HostPorts: footprint.HostPorts, Alternatives: fit.Alternatives(spec), Tolerations: spec.Tolerations,
	}
}
