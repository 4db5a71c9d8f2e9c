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

// verifyReady checks that a Deployment has all the pods that it wants, ready and of its current revision, and no pod of an earlier one.
func verifyReady(facts *diagnose.Facts, ref state.Ref) (action.Result, error) {
	if !facts.Has(state.Pods) || !facts.Has(state.WorkloadKinds...) {
		return action.Result{}, action.ErrUnreadable
	}
	deployment := facts.Cluster.Workload(ref)
	switch {
	case deployment == nil || deployment.Terminating:
		return action.Result{Final: true, Detail: text.Sprintf("%s has been deleted", ref)}, nil
	case deployment.Unobserved:
		return action.Result{Detail: text.Sprintf("the controller of %s has not seen the change", ref)}, nil
	case deployment.Desired == 0:
		return action.Result{Final: true, Detail: text.Sprintf("%s wants no pods any more", ref)}, nil
	}
	ready := len(readyPods(facts, ref))
	detail := text.Sprintf("%s has %d of %s ready", ref, ready, text.Count(int(deployment.Desired), "pod"))
	if outdated := deployment.Existing - deployment.Updated; outdated > 0 {
		return action.Result{Detail: text.Sprintf("%s, and %d of another revision", detail, outdated)}, nil
	}
	return action.Result{Fixed: ready >= int(deployment.Desired), Detail: detail}, nil
}

// readyPods returns the Deployment's pods that serve, in no order. It leaves out those that a rollout is to replace,
// and those that are ready only between crashes.
func readyPods(facts *diagnose.Facts, ref state.Ref) (ready []*state.Pod) {
	for _, pod := range facts.PodsOf([]state.Ref{ref}) {
		if !rollout.IsOutdated(facts, pod) && facts.WorkloadOf(pod) == ref && IsUp(pod) {
			ready = append(ready, pod)
		}
	}
	return ready
}
