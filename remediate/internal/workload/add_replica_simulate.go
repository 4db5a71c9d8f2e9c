package workload

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	health "github.com/unstick-bot/unstick/diagnose/workload"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// simulateExtraReplica returns a node on which the Deployment's next pod could start, or why the drain would stay blocked.
//
// The budget lets the pods on the nodes go one at a time, each once the one before it has been replaced. The last one's
// replacement need not start, since scaling back removes it. So there must be room for as many pods as the nodes hold.
func simulateExtraReplica(facts *diagnose.Facts, deployment *state.Workload, nodes []string) (host string, obstacle text.Text) {
	held := podsOn(facts.PodsOf([]state.Ref{deployment.Ref}), nodes)
	if len(held) == 0 {
		return "", "its pods cannot be seen"
	}
	set := facts.Cluster.Workload(held[0].Owner)
	if !facts.Has(state.ReplicaSets) || set == nil || set.Packed == nil {
		return "", "its ReplicaSet cannot be seen"
	}
	template := templateOfRevision(set)
	if why := whyNotSimulated(&template.Spec); why != "" {
		return "", why
	}
	if lack := whatIsMissing(facts, deployment.Ref, template); lack != "" {
		return "", text.Sprintf("its pods could not start now, since %s", lack)
	}
	extra := health.Replicas{Template: template, Count: 1}
	template.Spec.Overhead = injectedRequests(extra.Pod(facts, deployment.Namespace), held[0])
	if why := extra.OverQuota(facts, deployment.Namespace, nil); why != "" {
		return "", why
	}
	return placeElsewhere(facts, extra.Pod(facts, deployment.Namespace), len(held))
}

func whyNotSimulated(spec *corev1.PodSpec) text.Text {
	switch {
	case spec.NodeName != "":
		return "its pods name their node"
	case len(spec.SchedulingGates) > 0 || spec.SchedulerName != "" && spec.SchedulerName != corev1.DefaultSchedulerName:
		return "its pods wait for a gate or another scheduler, which Unstick does not simulate"
	case len(spec.ResourceClaims) > 0 || slices.ContainsFunc(spec.Volumes, func(v corev1.Volume) bool { return v.Ephemeral != nil }):
		return "its pods use ResourceClaims or ephemeral volumes, which Unstick does not simulate"
	}
	return ""
}

// injectedRequests returns what a running replica requests beyond the template's pod, as for containers that a webhook adds.
func injectedRequests(pod *corev1.Pod, replica *state.Pod) corev1.ResourceList {
	own, injected := state.FootprintOf(pod).Requests, corev1.ResourceList{}
	for name, amount := range replica.Requests {
		switch more := amount - own[name]; {
		case more <= 0:
		case name == corev1.ResourceCPU:
			injected[name] = *resource.NewMilliQuantity(more, resource.DecimalSI)
		default:
			injected[name] = *resource.NewQuantity(more, resource.BinarySI)
		}
	}
	return injected
}

var markedForDrain = fit.Trait{Name: "marked", Has: drain.IsMarked}

// placeElsewhere places so many copies of the pod on nodes that nothing is emptying, and returns the first one's node.
func placeElsewhere(facts *diagnose.Facts, pod *corev1.Pod, count int) (host string, obstacle text.Text) {
	// This asks for all that the pod's placement depends on.
	scheduling.PodInfoOf(facts, &state.Pod{Footprint: state.FootprintOf(pod), Suspect: pod})
	model := facts.Model().Fork(facts.Cluster)
	for placed := range count {
		next := *pod
		next.Name = fmt.Sprintf("extra-%d", placed)
		info := model.PodInfo(&next)
		all := info.Filter()
		others, open := all.Lacking(markedForDrain), all.Lacking(markedForDrain).Exactly(0)
		switch back := all.Having(markedForDrain).Exactly(0); {
		case len(info.Unready) > 0:
			return "", text.Sprintf("its PVC %s is not ready", info.Unready[0])
		case len(back) > 0:
			return "", text.Sprintf("its pods tolerate the drain, so the extra one could be placed on node %s", back.First().Name)
		case len(others) == 0:
			return "", "no other node takes pods"
		case len(open) == 0 && placed > 0:
			return "", text.Sprintf("the drain has to move %d of its pods, and the other nodes can take only %d", count, placed)
		case len(open) == 0:
			closest := others.Closest().First
			return "", text.Sprintf("no other node can take the extra pod. The closest is %s, and %s", closest.Name,
				scheduling.DescribeObstacles(info, closest))
		}
		if model.Place(info, open.First()); placed == 0 {
			host = open.First().Name
		}
	}
	return host, ""
}

// podsOn returns those of the pods that have yet to be evicted from the nodes, by name.
func podsOn(pods []*state.Pod, nodes []string) []*state.Pod {
	on := slices.DeleteFunc(slices.Clone(pods), func(pod *state.Pod) bool {
		return pod.Finished() || pod.Terminating || !slices.Contains(nodes, pod.Node)
	})
	slices.SortFunc(on, func(a, b *state.Pod) int { return a.Ref().Compare(b.Ref()) })
	return on
}

func podsOff(pods []*state.Pod, nodes []string) []*state.Pod {
	return slices.DeleteFunc(slices.Clone(pods), func(pod *state.Pod) bool { return slices.Contains(nodes, pod.Node) })
}
