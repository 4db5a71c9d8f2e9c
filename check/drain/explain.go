package drain

import (
	"slices"

	"github.com/unstick-bot/unstick/check/sim"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/rollout"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// explainer words the failures of the plays.
type explainer struct {
	*checker
	predictions map[failure][]prediction
	// doubted holds the failures that something which is not simulated may prevent, such as a node from an unseen autoscaler.
	doubted map[failure]bool
}

// explain words those of a play's troubles that no earlier play had.
func (e *explainer) explain(p *play, troubles []*trouble) {
	fresh := slices.DeleteFunc(slices.Clone(troubles), func(t *trouble) bool { return e.predictions[t.failure] != nil })
	var blocked []*sim.Pod
	for _, t := range fresh {
		for _, r := range t.short {
			if r.now.IsBlocked() {
				blocked = append(blocked, r.now)
			}
		}
	}
	explanations := map[*sim.Pod]sim.Explanation{}
	if len(blocked) > 0 {
		for i, explanation := range p.Explain(blocked...) {
			explanations[blocked[i]] = explanation
		}
	}
	for _, t := range fresh {
		e.explainShort(p, t, explanations)
	}
	for _, t := range fresh {
		e.explainHeld(t, troubles)
	}
}

func (e *explainer) explainShort(p *play, t *trouble, explanations map[*sim.Pod]sim.Explanation) {
	// A StatefulSet that waits for a blocked pod of its own has the same cause for the later ones.
	first := slices.IndexFunc(t.short, func(r *replica) bool { return r.now.IsBlocked() })
	worded := map[*state.Footprint][]diagnose.Finding{}
	for _, r := range t.short {
		cause := r
		if first >= 0 && !r.now.IsBlocked() {
			cause = t.short[first]
		}
		if worded[cause.now.Footprint] == nil {
			explanation := explanations[cause.now]
			findings := e.whyShort(p, cause, explanation.Findings)
			if explanation.Doubt != "" {
				e.doubted[t.failure] = true
				findings[0].Evidence = append(slices.Clip(findings[0].Evidence), text.Sprintf("A node may come, but %s.", explanation.Doubt))
			}
			worded[cause.now.Footprint] = findings
		}
		e.predictions[t.failure] = append(e.predictions[t.failure], prediction{worded[cause.now.Footprint], []*state.Pod{r.original}})
	}
}

// whyShort says why the replica would not run again. blockers are what diagnose would say of its new pod, if it has one.
func (e *explainer) whyShort(p *play, r *replica, blockers []diagnose.Finding) []diagnose.Finding {
	workload, findings := e.facts.WorkloadOf(r.original), slices.Clone(blockers)
	step := text.Sprintf("%s is evicted", r.original.Ref())
	if r.preemptedFor != nil {
		step = text.Sprintf("%s is preempted for %s", r.original.Ref(), e.facts.WorkloadOf(r.preemptedFor.Pod))
	}
	switch {
	case r.now.IsBlocked():
		for i, finding := range findings {
			if finding.Cause == scheduling.NodeCordoned && slices.Contains(e.figures.Nodes, finding.Subject.Name) {
				findings[i] = e.noOtherNode(p, r, finding)
			}
		}
	case drain.IsNodeAgent(r.original) || !e.isReplaced(r.original):
		findings = []diagnose.Finding{{
			Cause: scheduling.InsufficientResources, Subject: workload, Key: "preempted",
			Summary: text.Sprintf("%s, and would not run again.", step),
			Advice:  []diagnose.Advice{{Text: "Add a node before you drain, so that the scheduler need not make room."}},
		}}
	case len(e.refusalOf(r.original)) > 0:
		findings = e.refusalOf(r.original)
	default:
		awaited := state.Pods.Ref(workload.Namespace, p.awaitedBy(r))
		findings = []diagnose.Finding{{
			Cause: rollout.Stalled, Title: "Ordered StatefulSet", Subject: workload,
			Summary: text.Sprintf("%s makes its pods in order, and would not make %s again while %s is not ready.",
				workload, text.Of(workload.Namespace, r.original.Name), text.Of(workload.Namespace, awaited.Name)),
			Advice: []diagnose.Advice{{Text: "Get the earlier pod ready before you drain:", Command: e.facts.KubectlOn("describe", awaited)}},
		}}
	}
	if len(findings) == 0 {
		findings = []diagnose.Finding{{Cause: diagnose.Unknown, Subject: workload, Summary: text.Sprintf("%s would have nowhere to go.", r.original.Ref())}}
	}
	return e.behind(diagnose.Behind(step, findings))
}

// noOtherNode rewords the finding on a drained node's cordon, whose advice is for someone who did not set it.
func (e *explainer) noOtherNode(p *play, r *replica, finding diagnose.Finding) diagnose.Finding {
	workload, node := e.facts.WorkloadOf(r.original), finding.Subject.Name
	info := p.Model().PodInfo(e.replacementOf(r.original).pod)
	finding.Title, finding.Subject, finding.Related = "Lack of another node", workload, []state.Ref{finding.Subject}
	finding.Summary = text.Sprintf("%s would have nowhere to go: no node suits it but those that are drained.", workload)
	finding.Evidence = nil
	if open := info.Filter().Without(fit.Cordoned); len(open) > 0 {
		closest := open.Closest().First
		finding.Evidence = []text.Text{text.Sprintf("The closest of the others is %s, and %s.", closest.Name, scheduling.DescribeObstacles(info, closest)).
			In(workload.Namespace)}
	}
	finding.Advice = []diagnose.Advice{{
		Text: "Before you drain, add a node like this one, with its size, zone and labels:", Command: e.facts.Kubectl("describe", "node", node),
	}}
	for _, pv := range info.Bound {
		switch place := volume.PlaceOf(pv); {
		case len(place.Hosts) > 0:
			finding.Title, finding.Cause = "Local volume", volume.ZoneMismatch
			finding.Summary = text.Sprintf("%s would have nowhere to go: its volume is %s.", workload, place.Where())
			finding.Advice = []diagnose.Advice{{Text: "The pod stays down until the node is uncordoned. If the node is going for good, move its data first."}}
			return finding
		case len(place.Zones) > 0:
			finding.Summary = text.Sprintf("%s would have nowhere to go: its volume is %s, where no node suits it but those that are drained.",
				workload, place.Where())
		}
	}
	return finding
}

// explainHeld words a budget. It is in doubt where the replacement that it waits for is.
func (e *explainer) explainHeld(t *trouble, all []*trouble) {
	for _, planned := range drain.WouldBeRefused(e.facts, t.pods) {
		e.doubted[t.failure] = e.doubted[t.failure] || planned.Uncertain
		if details := planned.Details.(*drain.Details); details.Reason == drain.ReplacementStuck {
			budget := e.budgetsOf(planned.Pods[0])[0]
			for _, other := range all {
				if len(other.short) > 0 && budget.Selects(other.short[0].original) {
					e.doubted[t.failure] = e.doubted[t.failure] || e.doubted[other.failure]
					root := e.predictions[other.failure][0].findings[0]
					planned.Evidence = append(planned.Evidence, text.Capitalize(root.Summary).In(budget.Namespace))
				}
			}
		}
		e.predictions[t.failure] = append(e.predictions[t.failure], prediction{[]diagnose.Finding{planned.Finding}, planned.Pods})
	}
}
