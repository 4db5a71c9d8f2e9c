package node

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/action"
	"github.com/unstick-bot/unstick/remediate/internal/nodefault"
	"github.com/unstick-bot/unstick/remediate/internal/placement"
)

// poolShare is the part of a pool that may be cordoned: one node in ten, and one in any smaller pool.
const poolShare = 10

// unsuitable are the obstacles that remain even if the node's other pods leave.
const unsuitable = fit.Selector | fit.Taint | fit.Pressure | fit.Cordoned | fit.NotReady | fit.VolumeZone | fit.NoVolume | fit.TooSmall

// exceedsBounds says why the cluster cannot spare the node, whatever is wrong with it, or returns "".
func exceedsBounds(facts *diagnose.Facts, node *corev1.Node) text.Text {
	facts.Has(state.Nodes, state.Pods, state.CronJobs)
	facts.Has(state.WorkloadKinds...)
	pool, size, unavailable := nodefault.PoolOf(node), 0, 0
	for _, other := range facts.Cluster.Nodes {
		if nodefault.PoolOf(other) != pool || state.IsControlPlane(other) != state.IsControlPlane(node) {
			continue
		}
		// Whoever took it out of service, the pool is that much smaller.
		if size++; other != node && (other.Spec.Unschedulable || fit.Drainer(other) != "") {
			unavailable++
		}
	}
	if limit := max(1, size/poolShare); unavailable >= limit { // guard: a tenth of a pool
		return text.Sprintf("its pool has %d of %s cordoned or draining already, and the limit is %d", unavailable, text.Count(size, "node"), limit)
	}
	if dependent := lastNodeOf(facts, node); dependent != (state.Ref{}) { // guard: a workload's last node
		return text.Sprintf("it is the last node that %s fits", dependent)
	}
	return ""
}

// lastNodeOf returns a workload whose next pod would suit no other node. It looks at those that have a pod there, and at CronJobs.
func lastNodeOf(facts *diagnose.Facts, node *corev1.Node) state.Ref {
	afterCordon := cordoned(node)
	needsIt := func(next *corev1.Pod) bool {
		info := placement.InfoOf(facts, facts.Model(), next)
		if next.Spec.NodeName != "" || info.Obstacles(node).Has(fit.Selector|fit.Taint|fit.VolumeZone) || !info.Obstacles(afterCordon).Has(fit.Cordoned) {
			return false
		}
		return !slices.ContainsFunc(info.Filter().Without(unsuitable).Names(2), func(name string) bool { return name != node.Name })
	}
	pods := slices.Concat(facts.PodsOn(node.Name), facts.FailedPods())
	slices.SortFunc(pods, func(a, b *state.Pod) int { return a.Ref().Compare(b.Ref()) })
	seen := map[*state.Footprint]bool{}
	for _, pod := range pods {
		if pod.Node != node.Name || seen[pod.Footprint] || !isRescheduled(facts, pod) {
			continue
		}
		seen[pod.Footprint] = true
		if needsIt(nextPod(facts, pod, node)) {
			return facts.WorkloadOf(pod)
		}
	}
	for _, cronJob := range facts.Cluster.CronJobs.Sorted() {
		next := placement.PodFrom(facts, &cronJob.Spec.JobTemplate.Spec.Template, cronJob.Namespace)
		if needsIt(next) && !placement.InfoOf(facts, facts.Model(), next).Obstacles(node).Has(unsuitable) {
			return state.CronJobs.RefTo(cronJob)
		}
	}
	return state.Ref{}
}

// isRescheduled reports whether a controller would make another pod like this one, and leave it to the scheduler.
func isRescheduled(facts *diagnose.Facts, pod *state.Pod) bool {
	if pod.Owner == (state.Ref{}) || pod.Owner.Is(state.DaemonSets) || pod.Owner.Is(state.Nodes) {
		return false
	}
	controller := facts.Cluster.Workload(pod.Owner)
	return controller == nil || controller.Desired > 0 && !controller.Terminating
}

// nextPod stands in for the pod's replacement. Of a ready pod with no known template, only the requests and PVCs are known.
func nextPod(facts *diagnose.Facts, pod *state.Pod, node *corev1.Node) *corev1.Pod {
	next := placement.ReplacementOf(facts, pod)
	if pod.Object() != nil && next != nil {
		return next
	}
	if next == nil {
		next = &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{}}}}
		next.Namespace, next.Spec.Containers[0].Resources.Requests = pod.Namespace, pod.Requests.List()
		for _, claim := range pod.PVCs {
			placement.AddPVC(next, claim)
		}
	}
	// The pod runs on the node, so it tolerates its taints, if only by what admission added.
	for _, taint := range fit.PersistentTaints(node) {
		next.Spec.Tolerations = append(next.Spec.Tolerations, corev1.Toleration{Key: taint.Key, Value: taint.Value, Effect: taint.Effect})
	}
	return next
}

func cordoned(node *corev1.Node) *corev1.Node {
	changed := *node
	changed.Spec.Unschedulable = true
	return &changed
}

// simulateCordon places the replacements of the fault's pods, with the node cordoned. Its pods are not filled in.
func simulateCordon(facts *diagnose.Facts, fault *nodefault.Fault) (moved scheduling.Simulation) {
	pods := slices.Clone(fault.Stuck)
	for _, pod := range fault.Rejected {
		missing := 1
		if controller := facts.Cluster.Workload(pod.Owner); controller != nil {
			missing = min(max(1, int(controller.Desired-controller.Ready)), action.MaxExpectedPods)
		}
		pods = append(pods, slices.Repeat([]*state.Pod{pod}, missing)...)
	}
	pods = pods[:min(len(pods), action.MaxExpectedPods)]
	moved.Waiting = len(pods)
	change := func(whatIf *diagnose.Facts) { whatIf.Cluster = whatIf.Cluster.WithNode(cordoned(fault.Node)) }
	facts.WhatIf(change, func(whatIf *diagnose.Facts) {
		model := whatIf.Model().Without(fault.Stuck...)
		for _, pod := range pods {
			if obstacle := moveOff(whatIf, model, fault, pod); obstacle == "" {
				moved.Placed++
			} else if moved.Obstacle == "" {
				moved.Obstacle = text.Sprintf("the next pod of %s would not start: %s", facts.WorkloadOf(pod), obstacle).
					For([]string{pod.Namespace}, "another team's pod would not start")
			}
		}
	})
	return moved
}

// moveOff places the pod's replacement on a healthy node, or says why it would get none.
func moveOff(facts *diagnose.Facts, model *fit.Model, fault *nodefault.Fault, pod *state.Pod) text.Text {
	next := placement.ReplacementOf(facts, pod)
	switch {
	case pod.Owner.Is(state.DaemonSets):
		return "a DaemonSet's pods go to a cordoned node too"
	case pod.Owner == (state.Ref{}) || next == nil:
		return "no controller is known to make another"
	}
	info := placement.InfoOf(facts, model, next)
	nodes, obstacle := fault.HealthyNodesFor(facts, info)
	if obstacle == "" {
		model.Place(info, nodes[0])
	}
	return obstacle
}
