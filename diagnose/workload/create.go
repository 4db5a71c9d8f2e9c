package workload

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/admission"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/rollout"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// attempt is a controller's try at its next pod.
type attempt struct {
	*state.Workload
	// top is the top-level owner, which is what a person would edit.
	top state.Ref
	// refusal is the API server's answer, or "" where none is on record.
	refusal string
	// reason is that of the event which reports the refusal, where it is not FailedCreate.
	reason string
	since  time.Time
	// silent is set when a controller that was still being refused would have said so again by now.
	silent bool
	// claim names a PVC, if the attempt is to create that PVC and not a pod.
	claim string
}

// attemptOf returns nil for a workload that is not trying to create a pod itself.
func attemptOf(facts *diagnose.Facts, workload *state.Workload) *attempt {
	a := &attempt{Workload: workload, top: cmp.Or(workload.Owner, workload.Ref)}
	if delegatesToReplicaSets(facts, workload) {
		return nil
	}
	if failure := workload.CreateFailure; failure != nil {
		a.refusal, a.since = failure.Message, failure.Since
	}
	refusals := facts.EventsOf(workload.Ref, workload.UID).WithReason("FailedCreate", "ReplicaSetCreateError").Where(func(event *state.Event) bool {
		return !message.IsTransientRefusal(event.Message)
	})
	// The condition keeps its first message, so a later event is more up to date.
	if len(refusals) > 0 && stillHolds(facts, workload, refusals[0]) {
		a.refusal, a.since = refusals[0].Message, cmp.Or(a.since, refusals.FirstSeen())
	}
	if len(refusals) > 0 {
		a.silent = facts.Age(refusals[0].Last) > diagnose.RetryTime
	} else {
		a.silent = facts.HasAll(state.Events) && facts.Age(a.since) > diagnose.RetryTime
	}
	if message.IsTransientRefusal(a.refusal) {
		a.refusal = ""
	}
	waitsItsTurn := workload.StatefulSet != nil && workload.StatefulSet.Ordered && workload.Ready < workload.Existing
	if a.refusal == "" && (waitsItsTurn || workload.Kind == state.Deployments.Name) {
		return nil
	}
	return a
}

func delegatesToReplicaSets(facts *diagnose.Facts, workload *state.Workload) bool {
	return workload.Kind == state.Deployments.Name && slices.ContainsFunc(rollout.ReplicaSetsOf(facts, workload.Ref), (*state.Workload).LacksPods)
}

// stillHolds reports whether a refusal is recent, and no pod has been created since.
func stillHolds(facts *diagnose.Facts, workload *state.Workload, refusal *state.Event) bool {
	const eventLife = time.Hour
	return facts.Age(refusal.Last) < eventLife &&
		!slices.ContainsFunc(podsOwnedBy(facts, workload), func(pod *state.Pod) bool { return pod.Created.After(refusal.Last) })
}

func podsOwnedBy(facts *diagnose.Facts, workload *state.Workload) []*state.Pod {
	facts.Has(state.Pods)
	var pods []*state.Pod
	for _, group := range facts.Census().GroupsIn(workload.Namespace) {
		if group.Owner == workload.Ref {
			pods = append(pods, group.Pods...)
		}
	}
	return pods
}

func (a *attempt) quoteRefusal() text.Text {
	return diagnose.Quote(cmp.Or(a.reason, "FailedCreate"), a.refusal)
}

// requester gives "a pod of Deployment shop/web", or the PVC if that is what needs the resource.
func (a *attempt) requester(resource corev1.ResourceName) text.Text {
	if a.top.Is(state.PVCs) {
		return a.top.Text()
	}
	if a.claim != "" && countsPVCs(resource) {
		return text.Sprintf("%s of %s", state.PVCs.Ref(a.Namespace, a.claim), a.top)
	}
	return text.Sprintf("a pod of %s", a.top)
}

// missingPods gives "2 pods". A Deployment's own count leaves out a rollout's extra pod.
func (a *attempt) missingPods() string {
	if a.Kind == state.Deployments.Name && a.Existing >= a.Desired || a.Desired == 1 {
		return "a pod"
	}
	return text.Count(int(a.Desired-a.Existing), "pod")
}

// request is the attempt as admission sees it.
func (a *attempt) request() admission.Request {
	r := admission.Request{Object: a.top, Action: "create a ReplicaSet", Refusal: a.refusal, Reason: a.reason, Since: a.since}
	if !message.IsAboutReplicaSet(a.refusal) {
		r.Action, r.Template = text.Sprintf("create %s", a.missingPods()), a.Template
	}
	return r
}

// CreateRefused covers a controller whose pods the API server refuses for a reason other than a quota.
func CreateRefused(facts *diagnose.Facts, workload *state.Workload) []diagnose.Finding {
	a := attemptOf(facts, workload)
	switch {
	case a == nil, isSuperseded(facts, workload):
		return nil
	case a.refusal == "":
		return wouldBeRefused(facts, a)
	}
	finding := diagnose.Finding{
		Cause: diagnose.Unknown, Subject: a.top, Key: "create", Since: a.since,
		Summary:  text.Sprintf("%s: the API server refuses, for a reason that Unstick does not recognise.", a.request().Step()),
		Evidence: []text.Text{a.quoteRefusal()},
		Advice:   []diagnose.Advice{{Text: "Read the refusal in full:", Command: facts.KubectlOn("describe", a.Ref)}},
	}
	switch findings := admission.Refused(facts, a.request()); {
	case len(findings) == 0:
	case findings[0].State == diagnose.Waiting && a.silent:
		finding.Summary = text.Sprintf("%s lacks %s, though what refused it has gone, and its controller has not tried for over %s.",
			a.top, a.missingPods(), text.Duration(diagnose.RetryTime))
		finding.Advice[0].Text = "Check that the controller manager runs, and what it last said:"
	default:
		return findings
	}
	return []diagnose.Finding{finding}
}

// wouldBeRefused stands in for the events, where they were not saved. A controller that is refused says so every few minutes.
func wouldBeRefused(facts *diagnose.Facts, a *attempt) []diagnose.Finding {
	// A ReplicaSet would have a condition, and a workload that has pods was admitted once.
	if a.Is(state.ReplicaSets) || a.Existing > 0 || facts.Age(a.Created) < diagnose.ScheduleTime || facts.HasAll(state.Events) || countLags(facts, a) {
		return nil
	}
	return admission.WouldRefuse(facts, a.request())
}

// isSuperseded reports whether the ReplicaSet's Deployment has a newer one that is refused too, and whose template is the one to judge.
func isSuperseded(facts *diagnose.Facts, workload *state.Workload) bool {
	return workload.Owner.Is(state.Deployments) && slices.ContainsFunc(rollout.ReplicaSetsOf(facts, workload.Owner), func(set *state.Workload) bool {
		return set.Revision > workload.Revision && set.CreateFailure != nil
	})
}
