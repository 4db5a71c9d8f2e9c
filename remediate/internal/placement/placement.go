// Package placement is shared by the actions whose aim is to get pods scheduled. It describes what a simulation showed,
// records what to expect, and verifies that the pods got nodes.
package placement

import (
	"slices"
	"time"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/action"
)

// ScheduleTime covers the scheduler's backoff, and a volume that has to be provisioned before the pod is bound.
const ScheduleTime = 2 * time.Minute

// Describe says what a simulation showed. where follows "would then be placed", and ifOnlySome follows "places 2 of 3 pods".
func Describe(simulated scheduling.Simulation, where string, ifOnlySome text.Text) text.Text {
	switch {
	case simulated.Waiting == 1:
		return text.Sprintf("the pod would then be placed %s.", where)
	case simulated.Placed == simulated.Waiting:
		return text.Sprintf("all %d pods would then be placed %s.", simulated.Waiting, where)
	}
	return text.Sprintf("places %d of %d pods%s.", simulated.Placed, simulated.Waiting, ifOnlySome)
}

// Expect records what Verify will look for.
func Expect(facts *diagnose.Facts, finding *diagnose.Finding, pods []*state.Pod, placed int) v1alpha1.Expectation {
	expect := v1alpha1.Expectation{Placed: placed}
	expect.Bound, _ = countPods(facts, finding.Workloads)
	for _, pod := range pods[:min(len(pods), action.MaxExpectedPods)] {
		expect.Pods = append(expect.Pods, pod.Ref())
	}
	return expect
}

func countPods(facts *diagnose.Facts, workloads []state.Ref) (bound, waiting int) {
	for _, pod := range facts.PodsOf(workloads) {
		if isPlaced(pod) {
			bound++
		} else if pod.Suspect != nil {
			waiting++
		}
	}
	return bound, waiting
}

// isPlaced is false for a pod that its node rejected, as a kubelet does that has yet to see the node's new label.
func isPlaced(pod *state.Pod) bool {
	rejected := pod.Stopped != nil && message.IsRejection(pod.Stopped.Status.Message)
	return pod.Node != "" && !rejected
}

// Verify checks that the pods got nodes. Pods that were merely deleted prove nothing.
// The named pods may be replaced before they are placed, and a rollout removes old pods as new ones are scheduled,
// so it takes whichever of the two counts is higher.
func Verify(facts *diagnose.Facts, receipt *v1alpha1.Receipt) (action.Result, error) {
	expect := receipt.Offer.Expect
	if !facts.Has(state.Pods) {
		return action.Result{}, action.ErrUnreadable
	}
	var nodes []string
	for _, ref := range expect.Pods {
		if pod := facts.Cluster.Pods.Get(ref.Namespace, ref.Name); pod != nil && isPlaced(pod) {
			nodes = append(nodes, pod.Node)
		}
	}
	bound, waiting := countPods(facts, expect.Workloads)
	placed := max(len(nodes), bound-expect.Bound)
	if moreToCome := placed < expect.Placed && waiting > 0; placed == 0 || moreToCome {
		return action.Result{Detail: text.Sprintf("the change is in place, but the scheduler has placed %d of the %s expected",
			placed, text.Count(expect.Placed, "pod"))}, nil
	}
	detail := text.Sprintf("the scheduler placed %s", text.Count(placed, "pod"))
	if slices.Sort(nodes); len(nodes) > 0 {
		detail += text.Sprintf(" on %s", text.List(slices.Compact(nodes)))
	}
	if waiting > 0 {
		detail += text.Sprintf("; %d still waiting", waiting)
	}
	return action.Result{Fixed: true, Detail: detail}, nil
}
