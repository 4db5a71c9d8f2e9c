package startup

import (
	"cmp"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/diagnose/readiness"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Rules each find what keeps a pod that has a node from running. All are asked.
type Rules []diagnose.Rule[*state.Pod]

// Explain returns what blocks a pod that has a node.
func (rules Rules) Explain(facts *diagnose.Facts, pod *state.Pod) []diagnose.Finding {
	// The pod statuses from an unreachable node are out of date.
	if lost := nodehealth.PodOnLostNode(facts, pod); lost != nil {
		return lost
	}
	if findings := diagnose.AllAnswers(rules, facts, pod); len(findings) > 0 {
		return findings
	}
	if findings := readiness.Explain(facts, pod); len(findings) > 0 {
		return findings
	}
	return notStarted(facts, pod)
}

// notStarted covers pods with a node for which no rule found a blocker.
func notStarted(facts *diagnose.Facts, pod *state.Pod) []diagnose.Finding {
	if pod.Phase == corev1.PodRunning {
		return nil
	}
	workload := facts.WorkloadOf(pod)
	waited, said := timeOnNode(facts, pod), facts.EventsOf(pod.Ref(), pod.UID)
	finding := diagnose.Finding{
		Cause: diagnose.Unknown, Subject: workload, Key: "start",
		Summary: text.Sprintf("%s has had a node for %s and has not started, for a reason that Unstick does not recognise.",
			workload, text.Duration(waited)),
		Evidence: said.Warnings(),
		Advice:   []diagnose.Advice{{Text: "See what the kubelet says:", Command: facts.KubectlOn("describe", pod.Ref())}},
	}
	if waited < diagnose.StartTime {
		return []diagnose.Finding{diagnose.AsWaiting(finding, text.Sprintf("%s is starting on node %s.", workload, pod.Node))}
	}
	pulling := said.Latest("Pulling")
	for _, c := range containersOf(facts, pod) {
		if c.status.State.Waiting != nil && pulling != nil && strings.Contains(pulling.Message, `"`+c.spec.Image+`"`) {
			finding.Summary = text.Sprintf("%s has not started in %s. The last step on record is the pull of %s, begun %s ago.",
				workload, text.Duration(waited), shortImage(c.spec.Image), text.Duration(facts.Age(pulling.Last)))
			finding.Advice[0].Text = "The image may be large, or queued behind another pull on the node. See what the kubelet says:"
			return []diagnose.Finding{finding}
		}
	}
	return []diagnose.Finding{finding}
}

// timeOnNode returns how long the pod has had its node.
func timeOnNode(facts *diagnose.Facts, pod *state.Pod) time.Duration {
	return facts.Age(cmp.Or(state.PodCondition(pod.Suspect, corev1.PodScheduled).LastTransitionTime.Time, pod.Created))
}
