// Package census goes through a cluster's table of pods once for a whole diagnosis, since that is most of the cost of a large cluster.
package census

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose/lazy"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Pods holds the few pods that detectors start from, and groups the others when it is first asked to.
// What it returns is shared, and must not be changed. It is not safe for concurrent use.
type Pods struct {
	// Suspects are oldest first, and the others by namespace and name.
	Suspects, Terminating, Failed, Transfers []*state.Pod

	all         []*state.Pod
	groups      []Replicas
	groupsIn    map[string][]Replicas
	inNamespace lazy.Map[string, []*state.Pod]
}

// Replicas are the pods that share a footprint, in no order. There are far fewer of these groups than of pods.
type Replicas struct {
	*state.Footprint
	Pods []*state.Pod
}

// Of takes the census.
func Of(table state.Table[*state.Pod]) *Pods {
	p := &Pods{all: make([]*state.Pod, 0, len(table))}
	for _, pod := range table {
		p.all = append(p.all, pod)
	}
	// A separate, short loop lets the processor fetch many pods from memory at once.
	var notable []*state.Pod
	for _, pod := range p.all {
		if pod.Suspect != nil || pod.Stopped != nil || pod.Terminating || pod.Transfer != nil {
			notable = append(notable, pod)
		}
	}
	slices.SortFunc(notable, func(a, b *state.Pod) int { return a.Ref().Compare(b.Ref()) })
	where := func(keep func(*state.Pod) bool) (kept []*state.Pod) {
		for _, pod := range notable {
			if keep(pod) {
				kept = append(kept, pod)
			}
		}
		return kept
	}
	p.Suspects = where(func(pod *state.Pod) bool { return pod.Suspect != nil })
	p.Terminating = where(func(pod *state.Pod) bool { return pod.Terminating })
	p.Failed = where(func(pod *state.Pod) bool { return pod.Phase == corev1.PodFailed })
	p.Transfers = where(func(pod *state.Pod) bool { return pod.Transfer != nil })
	slices.SortStableFunc(p.Suspects, func(a, b *state.Pod) int { return a.Created.Compare(b.Created) })
	return p
}

// Groups returns every pod with its replicas, in no order.
func (p *Pods) Groups() []Replicas {
	if p.groupsIn != nil {
		return p.groups
	}
	places := map[*state.Footprint]int{}
	for _, pod := range p.all {
		place, known := places[pod.Footprint]
		if !known {
			place = len(p.groups)
			places[pod.Footprint], p.groups = place, append(p.groups, Replicas{Footprint: pod.Footprint})
		}
		p.groups[place].Pods = append(p.groups[place].Pods, pod)
	}
	p.groupsIn = map[string][]Replicas{}
	for _, group := range p.groups {
		p.groupsIn[group.Namespace] = append(p.groupsIn[group.Namespace], group)
	}
	return p.groups
}

// GroupsIn is Groups for one namespace.
func (p *Pods) GroupsIn(namespace string) []Replicas {
	p.Groups()
	return p.groupsIn[namespace]
}

// In returns a namespace's pods, in no order.
func (p *Pods) In(namespace string) []*state.Pod {
	return p.inNamespace.Get(namespace, func(string) (pods []*state.Pod) {
		for _, group := range p.GroupsIn(namespace) {
			pods = append(pods, group.Pods...)
		}
		return pods
	})
}
