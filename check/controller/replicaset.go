package controller

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/check/sim"
	"github.com/unstick-bot/unstick/k8s/state"
)

// maxBlocked bounds the pods of one controller that wait at a time. More would only wait too.
const maxBlocked = 500

type replicaSet struct {
	*play
	workload state.Ref
	// like is nil where the template is not known. Such a set creates no pods.
	like     *corev1.Pod
	replicas int
	pods     []*sim.Pod
	// siblings are all the ReplicaSets of its Deployment.
	siblings []*replicaSet
}

func (r *replicaSet) sync() (changed bool) {
	r.pods = slices.DeleteFunc(r.pods, isLeaving)
	if extra := len(r.pods) - r.replicas; extra > 0 {
		r.sortForDeletion()
		for _, pod := range r.pods[:extra] {
			r.delete(pod)
		}
		r.pods = r.pods[extra:]
		return true
	}
	if len(r.pods) == r.replicas || r.like == nil {
		return false
	}
	for range min(r.replicas-len(r.pods), maxBlocked-len(r.pods)+r.countAvailable(r.pods)) {
		pod := r.create(r.like, r.nameFor(r.workload.Name), "")
		if pod == nil {
			break
		}
		r.pods, changed = append(r.pods, pod), true
	}
	return changed
}

// sortForDeletion puts first the pods without a node, then those that are not ready, and then those that share their node
// with most others of the Deployment. Among the rest, age and chance decide.
func (r *replicaSet) sortForDeletion() {
	onNode := map[string]int{}
	for _, set := range r.siblings {
		for _, pod := range set.pods {
			if !isLeaving(pod) {
				onNode[pod.Node]++
			}
		}
	}
	type ranked struct {
		*sim.Pod
		stage, neighbours int
	}
	ranks := make([]ranked, len(r.pods))
	for i, pod := range r.pods {
		ranks[i] = ranked{pod, 0, onNode[pod.Node]}
		if pod.Node != "" {
			ranks[i].stage++
		}
		if r.isAvailable(pod) {
			ranks[i].stage++
		}
	}
	sim.Shuffle(r.cluster, ranks)
	slices.SortFunc(ranks, func(a, b ranked) int { return cmp.Or(a.stage-b.stage, b.neighbours-a.neighbours) })
	for i, rank := range ranks {
		r.pods[i] = rank.Pod
	}
}

func (r *replicaSet) status() status {
	if r.countAvailable(r.pods) == r.replicas && len(r.pods) == r.replicas {
		return status{done: true}
	}
	now := status{pods: r.unavailable(r.pods), progress: progressOf(r.countAvailable(r.pods), r.replicas, 0)}
	if missing := r.replicas - len(r.pods); missing > 0 && r.like != nil {
		now.refused = &refusal{pod: r.like, missing: missing}
	}
	return now
}
