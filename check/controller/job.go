package controller

import (
	"cmp"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/unstick-bot/unstick/check/release"
	"github.com/unstick-bot/unstick/check/sim"
	"github.com/unstick-bot/unstick/k8s/state"
)

// job runs a Job, one run of a CronJob, or a bare pod. Pods that end make room for others, so a Job that fits only
// a few at a time is slow and not stuck.
type job struct {
	replicaSet
	// ends is false for a bare pod, which may run for ever, unless it is a hook.
	ends bool
	// refused is set once a bare pod has been, since nothing tries again.
	refused *refusal
}

func newJob(p *play, w *plan) controller {
	j := &job{replicaSet: replicaSet{play: p, workload: w.Ref}, ends: !w.Is(state.Pods) || w.hook}
	if w.Is(state.Pods) {
		j.like = w.like(state.Ref{}, w.Pod, nil)
	} else {
		j.like = w.like(w.Ref, w.Pod, labels.Set{batchv1.JobNameLabel: w.Name, "job-name": w.Name})
	}
	// What exists already is not run again.
	if w.Revision != release.Unchanged {
		j.replicas = min(int(w.Replicas), maxBlocked)
	}
	return j
}

func (j *job) sync() bool {
	if !j.workload.Is(state.Pods) {
		return j.replicaSet.sync()
	}
	// Nothing replaces a bare pod.
	if len(j.pods) > 0 && j.pods[0].Gone {
		j.pods, j.replicas = nil, 0
	}
	if len(j.pods) == j.replicas || j.refused != nil {
		return false
	}
	if pod := j.create(j.like, j.workload.Name, ""); pod != nil {
		j.pods = append(j.pods, pod)
	} else {
		j.refused = &refusal{pod: j.like, missing: 1, ledger: j.ledgerOf(j.like.Namespace).Clone()}
	}
	return true
}

// finish ends the pods that run, and reports whether there were any.
func (j *job) finish() bool {
	before := j.replicas
	j.pods = slices.DeleteFunc(j.pods, func(pod *sim.Pod) bool {
		if !j.ends || !j.isAvailable(pod) {
			return false
		}
		j.delete(pod)
		j.replicas--
		return true
	})
	return j.replicas < before
}

func (j *job) status() status {
	now := j.replicaSet.status()
	now.done, now.refused = now.done && (!j.ends || j.replicas == 0), cmp.Or(j.refused, now.refused)
	return now
}
