// Package workload holds the actions that change a workload or its pods. Each is off until the policy turns it on,
// has its rights only in its namespaces, and is verified by ready pods.
package workload

import (
	"time"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rollout"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/action"
)

// ReadyTime is how long new pods may take to get a node, pull their images and become ready. It is a Deployment's default deadline.
const ReadyTime = 10 * time.Minute

// Traits returns what the actions on a workload have in common.
func Traits(name string) action.Traits {
	return action.Traits{Name: name, OptIn: true, TargetsNamespace: true, SettleWithin: action.KubeSettleTime, VerifyWithin: ReadyTime}
}

// VerifyReady checks that a workload has all the pods that it wants, ready and of its current revision, and no pod of an earlier one.
// A Job's pods have only to run, and a Job that has completed counts too.
func VerifyReady(facts *diagnose.Facts, ref state.Ref) (action.Result, error) {
	if !facts.Has(state.Pods) || !facts.Has(state.WorkloadKinds...) {
		return action.Result{}, action.ErrUnreadable
	}
	workload := facts.Cluster.Workload(ref)
	switch {
	case workload == nil || workload.Terminating:
		return action.Result{Final: true, Detail: text.Sprintf("%s has been deleted", ref)}, nil
	case workload.Outcome == state.JobComplete:
		return action.Result{Fixed: true, Detail: text.Sprintf("%s has finished successfully", ref)}, nil
	case workload.Outcome == state.JobFailed:
		return action.Result{Final: true, Detail: text.Sprintf("%s has failed", ref)}, nil
	case workload.Unobserved:
		return action.Result{Detail: text.Sprintf("the controller of %s has not seen the change", ref)}, nil
	case workload.Desired == 0:
		return action.Result{Final: true, Detail: text.Sprintf("%s wants no pods any more", ref)}, nil
	}
	ready := len(ReadyPods(facts, ref))
	detail := text.Sprintf("%s has %d of %s ready", ref, ready, text.Count(int(workload.Desired), "pod"))
	if outdated := workload.Existing - workload.Updated; workload.Rollout != nil && outdated > workload.Rollout.Partition {
		return action.Result{Detail: text.Sprintf("%s, and %d of another revision", detail, outdated)}, nil
	}
	return action.Result{Fixed: ready >= int(workload.Desired), Detail: detail}, nil
}

// ReadyPods returns the workload's pods that serve, in no order. It leaves out those that a rollout is to replace,
// and those that are ready only between crashes.
func ReadyPods(facts *diagnose.Facts, ref state.Ref) (ready []*state.Pod) {
	workload := facts.Cluster.Workload(ref)
	keepsOldPods := workload != nil && workload.Rollout != nil && workload.Rollout.Partition > 0
	for _, pod := range facts.PodsOf([]state.Ref{ref}) {
		current := keepsOldPods || !rollout.IsOutdated(facts, pod)
		if facts.WorkloadOf(pod) == ref && current && IsUp(pod) {
			ready = append(ready, pod)
		}
	}
	return ready
}
