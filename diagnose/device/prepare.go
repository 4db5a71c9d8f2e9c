package device

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// NotPreparedOnNode finds a pod that has a node, and whose claims the kubelet cannot prepare. It does that before it makes the sandbox.
func NotPreparedOnNode(facts *diagnose.Facts, pod *state.Pod) []diagnose.Finding {
	hasSandbox := state.PodCondition(pod.Suspect, corev1.PodReadyToStartContainers).Status == corev1.ConditionTrue
	if len(pod.Suspect.Spec.ResourceClaims) == 0 || pod.Phase != corev1.PodPending || hasSandbox {
		return nil
	}
	const reason = "FailedPrepareDynamicResources"
	failed := facts.EventsOf(pod.Ref(), pod.UID).Latest(reason, "Pulling", "FailedCreatePodSandBox", "FailedMount", "FailedAttachVolume")
	if failed != nil && failed.Reason != reason {
		return nil
	}
	var said string
	if failed != nil {
		said = failed.Message
	}
	p := claimsOf(facts, pod, said)
	finding, found := p.notPrepared(facts, failed != nil)
	if !found {
		return nil
	}
	finding.Evidence = append(finding.Evidence, diagnose.QuoteEvent(failed))
	if facts.Age(cmp.Or(state.PodCondition(pod.Suspect, corev1.PodScheduled).LastTransitionTime.Time, pod.Created)) < diagnose.ScheduleTime {
		finding = diagnose.AsWaiting(finding, text.Sprintf("%s waits for its devices on node %s.", p.workload, pod.Node))
	}
	return p.withClaims(finding)
}

func (p *podClaims) notPrepared(facts *diagnose.Facts, reported bool) (finding diagnose.Finding, found bool) {
	if len(p.problems) > 0 {
		finding = p.problems[0]
		finding.Evidence = nil
		return finding, true
	}
	details := &Details{Reason: NotPrepared, Node: p.pod.Node}
	finding = diagnose.Finding{Cause: Unavailable, Subject: p.workload, Key: "prepare", Details: details}
	// The scheduler allocates every claim before it binds the pod.
	if unallocated := p.unallocated(); len(unallocated) > 0 {
		finding.Summary = text.Sprintf("%s names node %s itself, so the scheduler has not allocated %s.",
			p.workload, p.pod.Node, state.ResourceClaims.RefTo(unallocated[0]))
		finding.Advice = []diagnose.Advice{facts.EditAdvice(p.workload, "Replace nodeName with a nodeSelector on kubernetes.io/hostname")}
		return finding, true
	}

	need := text.Sprintf("%s has its devices allocated", p.workload)
	lack := text.Sprintf("node %s cannot prepare them", p.pod.Node)
	unregistered, drivers := message.UnregisteredDriver(p.said), p.drivers()
	if unregistered != "" && (p.incomplete || slices.Contains(drivers, unregistered)) {
		drivers = []string{unregistered}
	}
	logs := diagnose.NodePodsAdvice(facts, p.pod.Node, "Find the DRA driver's pod on that node, and read its log:")
	facts.Has(state.Nodes)
	for _, driver := range drivers {
		node := facts.Cluster.Nodes.Named(p.pod.Node)
		if node == nil {
			break
		}
		f := agentsFor(facts, driver, draDriver).faultOn(facts, node)
		if f.isFailing() && f.set != p.pod.Owner || driver == unregistered && f.state == excludedFromNode {
			f.addTo(facts, &finding, need, lack)
			return finding, true
		}
		if f.state == running {
			_, advice := f.describe(facts)
			logs, details.Agent = advice[0], f.set
		}
	}
	finding.Advice = []diagnose.Advice{logs}
	finding.Summary = text.Sprintf("%s, and %s: the DRA driver refuses, or does not answer.", need, lack)
	if len(drivers) == 1 {
		finding.Summary = text.Sprintf("%s, and %s: DRA driver %s refuses, or does not answer.", need, lack, drivers[0])
	}
	if slices.Contains(drivers, unregistered) {
		finding.Subject, finding.Key = state.Nodes.Ref("", p.pod.Node), unregistered
		finding.Summary = text.Sprintf("%s, and %s: DRA driver %s has not registered with the kubelet.", need, lack, unregistered)
	}
	return finding, reported
}

// drivers returns those of the allocated devices.
func (p *podClaims) drivers() (drivers []string) {
	for _, claim := range p.claims {
		for _, result := range claim.Status.Allocation.Devices.Results {
			drivers = append(drivers, result.Driver)
		}
	}
	return diagnose.Distinct(drivers)
}
