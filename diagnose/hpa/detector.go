// Package hpa finds the HorizontalPodAutoscalers that cannot scale, for lack of a metric or of their target.
package hpa

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/control"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Inactive is the cause that this package introduces.
const Inactive diagnose.Cause = "hpa-inactive"

// Details are the details of hpa-inactive.
type Details struct {
	diagnose.BaseDetails
	Fault       message.MetricFault `json:"fault"`
	Target      state.Ref           `json:"target"`
	Replicas    int32               `json:"replicas"`
	MaxReplicas int32               `json:"maxReplicas"`
	Metric      string              `json:"metric,omitempty"`
	// Containers are those that lack the request.
	Containers []string `json:"containers,omitempty"`
}

// Rivals is the fault of autoscalers that select the same pods.
const Rivals message.MetricFault = "rivals"

// metricTime is how long new pods, or a metrics server that has restarted, get to have their first samples.
const metricTime = 5 * time.Minute

// Detector finds the autoscalers that are inactive.
type Detector struct{}

var kinds = diagnose.Kinds{
	Targets:  []diagnose.Target{{Kind: state.HPAs, Word: "hpa"}},
	Prefetch: []*state.Kind{state.HPAs},
	OnDemand: append([]*state.Kind{state.APIServices}, scalable...),
}

// Kinds implements [diagnose.Detector].
func (Detector) Kinds() diagnose.Kinds { return kinds }

// Causes implements [diagnose.Detector].
func (Detector) Causes() []diagnose.CauseInfo {
	return []diagnose.CauseInfo{{Cause: Inactive, Title: "Missing metric or target"}}
}

func conditionOf(hpa *autoscalingv2.HorizontalPodAutoscaler, kind autoscalingv2.HorizontalPodAutoscalerConditionType) autoscalingv2.HorizontalPodAutoscalerCondition {
	for _, condition := range hpa.Status.Conditions {
		if condition.Type == kind {
			return condition
		}
	}
	return autoscalingv2.HorizontalPodAutoscalerCondition{}
}

// scalingDisabled is the reason while the target is scaled to zero, which is how an autoscaler is paused.
const scalingDisabled = "ScalingDisabled"

// failureOf returns the condition that stops the autoscaler. While it cannot get its target, its other conditions are out of date.
func failureOf(hpa *autoscalingv2.HorizontalPodAutoscaler) (failure autoscalingv2.HorizontalPodAutoscalerCondition, failing bool) {
	if hpa == nil || hpa.DeletionTimestamp != nil {
		return failure, false
	}
	if able := conditionOf(hpa, autoscalingv2.AbleToScale); able.Status == corev1.ConditionFalse {
		return able, true
	}
	active := conditionOf(hpa, autoscalingv2.ScalingActive)
	return active, active.Status == corev1.ConditionFalse && active.Reason != scalingDisabled
}

// Detect yields the autoscalers that report that they cannot scale.
func (Detector) Detect(facts *diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(yield func(diagnose.Symptom) bool) {
		facts.Has(state.HPAs)
		inactive := func(hpa *autoscalingv2.HorizontalPodAutoscaler) bool {
			_, failing := failureOf(hpa)
			return failing && facts.Scope.Covers(hpa.Namespace)
		}
		for _, hpa := range facts.Cluster.HPAs.Where(inactive) {
			ref := state.HPAs.RefTo(hpa)
			if !yield(diagnose.Symptom{Object: ref, Workload: ref, Since: inactiveOf(facts, hpa).since()}) {
				return
			}
		}
	}
}

// Explain returns why an autoscaler cannot scale.
func (Detector) Explain(facts *diagnose.Facts, object state.Ref) []diagnose.Finding {
	hpa := facts.Cluster.HPAs.Get(object.Namespace, object.Name)
	if _, failing := failureOf(hpa); !object.Is(state.HPAs) || !failing {
		return nil
	}
	a := inactiveOf(facts, hpa)
	return a.withOwnerAdvice(a.explain())
}

// withOwnerAdvice sends a person to the object that the autoscaler is made from, such as KEDA's ScaledObject.
func (a inactive) withOwnerAdvice(findings []diagnose.Finding) []diagnose.Finding {
	owner := metav1.GetControllerOfNoCopy(a.hpa)
	if owner == nil || len(findings) != 1 || findings[0].Subject != a.ref || findings[0].State == diagnose.Waiting {
		return findings
	}
	group, _, _ := strings.Cut(owner.APIVersion, "/")
	ref := state.Ref{Group: group, Kind: owner.Kind, Namespace: a.ref.Namespace, Name: owner.Name}
	findings[0].Advice = slices.Insert(findings[0].Advice, 0, diagnose.Advice{
		Text:    text.Sprintf("The autoscaler is made from %s, which would undo a change to it, so make any change there. See what it reports:", ref),
		Command: a.facts.KubectlOn("describe", ref),
	})
	return findings
}

func (a inactive) explain() []diagnose.Finding {
	switch {
	case a.failure.Reason == "FailedGetScale":
		return a.explainTarget()
	case a.failure.Reason == "AmbiguousSelector":
		return a.explainAmbiguousSelector()
	case a.failure.Type == autoscalingv2.ScalingActive && a.failure.Reason != "InvalidSelector":
		return a.explainMetric()
	}
	if down := control.WebhookFailed(a.facts, a.failure.Message, a.ref.Namespace, a.since()); down != nil {
		return diagnose.Behind(text.Sprintf("%s cannot scale %s", a.ref, a.target), down)
	}
	return a.finding(text.Sprintf("it cannot scale %s, and reports %s", a.target, a.failure.Reason), a.describe("Read its error in full:"))
}

// Status calls an autoscaler healthy once it computes a replica count from its metrics.
func (Detector) Status(facts *diagnose.Facts, object state.Ref, _ *diagnose.Blocked) diagnose.Status {
	if !object.Is(state.HPAs) {
		return diagnose.Status{}
	}
	readable, hpa := facts.Has(state.HPAs), facts.Cluster.HPAs.Get(object.Namespace, object.Name)
	switch {
	case hpa == nil && !readable:
		return diagnose.Status{Health: diagnose.HealthUnknown}
	case hpa == nil || hpa.DeletionTimestamp != nil:
		return diagnose.Status{Health: diagnose.Gone, Summary: "is being deleted"}
	}
	active, failing := failureOf(hpa)
	switch {
	case failing:
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: text.Sprintf("is not scaling yet, and reports %s", active.Reason)}
	case active.Reason == scalingDisabled:
		return diagnose.Status{Health: diagnose.Gone, Summary: "is paused, since its target is scaled to zero"}
	case active.Status != corev1.ConditionTrue:
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: "has not computed a replica count yet"}
	}
	replicas := text.Count(int(hpa.Status.DesiredReplicas), "replica")
	if limited := conditionOf(hpa, autoscalingv2.ScalingLimited); limited.Status == corev1.ConditionTrue && limited.Reason == "TooManyReplicas" {
		return diagnose.Status{Health: diagnose.Healthy, Summary: text.Sprintf("is active, and its metrics call for more than its maximum of %s", replicas)}
	}
	return diagnose.Status{
		Health: diagnose.Healthy, Summary: text.Sprintf("is healthy: it has its metrics, and wants %s of at most %d", replicas, hpa.Spec.MaxReplicas),
	}
}

// inactive is an autoscaler that reports a failure.
type inactive struct {
	facts       *diagnose.Facts
	hpa         *autoscalingv2.HorizontalPodAutoscaler
	ref, target state.Ref
	failure     autoscalingv2.HorizontalPodAutoscalerCondition
	details     *Details
}

func inactiveOf(facts *diagnose.Facts, hpa *autoscalingv2.HorizontalPodAutoscaler) inactive {
	a := inactive{facts: facts, hpa: hpa, ref: state.HPAs.RefTo(hpa), target: targetOf(hpa)}
	a.failure, _ = failureOf(hpa)
	type key string
	fault := diagnose.Memo(facts, key(a.failure.Message), func() message.MetricFault { return message.ParseMetricFault(a.failure.Message) })
	a.details = &Details{Fault: fault, Target: a.target, Replicas: hpa.Status.CurrentReplicas, MaxReplicas: hpa.Spec.MaxReplicas}
	return a
}

func (a inactive) since() time.Time {
	return cmp.Or(a.failure.LastTransitionTime.Time, a.hpa.CreationTimestamp.Time)
}

// finding has the autoscaler as its subject. why is a clause that follows its name.
func (a inactive) finding(why text.Text, advice ...diagnose.Advice) []diagnose.Finding {
	finding := diagnose.Finding{
		Cause: Inactive, Subject: a.ref, Details: a.details, Advice: advice,
		Summary:  text.Sprintf("%s is inactive: %s.", a.ref, why),
		Evidence: []text.Text{diagnose.Quote(a.failure.Reason, a.failure.Message)},
	}
	if a.facts.Age(a.since()) < metricTime {
		finding = diagnose.AsWaiting(finding, text.Sprintf("%s is not active yet: %s.", a.ref, why))
	}
	return []diagnose.Finding{finding}
}

// withSubject gives the finding another subject, which other autoscalers may share.
func withSubject(subject state.Ref, key string, findings []diagnose.Finding) []diagnose.Finding {
	findings[0].Subject, findings[0].Key = subject, key
	return findings
}

func (a inactive) describe(words text.Text) diagnose.Advice {
	return diagnose.Advice{Text: words, Command: a.facts.KubectlOn("describe", a.ref)}
}

func (a inactive) edit(words text.Text) diagnose.Advice {
	return diagnose.Advice{Text: words, Command: a.facts.KubectlOn("edit", a.ref)}
}
