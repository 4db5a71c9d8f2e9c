package loadbalancer

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/control"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

const (
	// provisionTime is how long a cloud gets to make a load balancer. Google's take several minutes.
	provisionTime = 10 * time.Minute
	// retryTime is how long an error gets to pass by itself, as one about an object that is applied a moment later does.
	retryTime = 2 * time.Minute
)

// pending is a Service or an Ingress that has no address. One of the two is set.
type pending struct {
	facts   *diagnose.Facts
	ref     state.Ref
	meta    *metav1.ObjectMeta
	service *corev1.Service
	ingress *networkingv1.Ingress
	// class is the load balancer class or the Ingress class that it asks for, or "".
	class      string
	controller controller
	events     diagnose.Events
	// planned is set for an object that has yet to be applied.
	planned bool
}

// failure is a controller's error. It is zero if there is none.
type failure struct {
	reason, said string
	fault        message.LoadBalancerFault
}

var (
	// failedReasons are those of the warnings that mean that no load balancer is made. So is any that has LoadBalancer in it.
	failedReasons = []string{
		"FailedBuildModel", "FailedDeployModel", "FailedAddFinalizer", "FailedLoadGroupID", "FailedUpdateStatus",
		"Sync", "Translate", "GCE", "GCE :Quota", "AllocationFailed", "Rejected",
	}
	succeededReasons = []string{"SuccessfullyReconciled", "SyncLoadBalancerSuccessful", "IPAllocated"}
)

// typeChanged is the reason of the event for a Service that has been given another type.
const typeChanged = "Type"

func isFailure(event *state.Event) bool {
	return event.Warning && (slices.Contains(failedReasons, event.Reason) || strings.Contains(event.Reason, "LoadBalancer"))
}

// isControllerEvent reports whether the event shows that a load balancer controller has seen the object.
func isControllerEvent(event *state.Event) bool {
	return isFailure(event) || event.Reason == "Sync" || event.Reason == "ADD" || strings.Contains(event.Reason, "LoadBalancer") ||
		slices.Contains(succeededReasons, event.Reason)
}

// failure returns the newest error that gives a reason. A time-out often hides an earlier, more specific one.
func (p pending) failure() (found failure) {
	for _, event := range p.events.After(p.events.Latest(succeededReasons...)).Where(isFailure) {
		next := failure{event.Reason, event.Message, p.faultOf(event.Message)}
		if next.fault != message.LoadBalancerSlow {
			return next
		}
		if found.said == "" {
			found = next
		}
	}
	if p.service != nil && found.said == "" {
		for _, condition := range p.service.Status.Conditions {
			// Cilium reports in a condition that it has no address to give.
			if condition.Status == metav1.ConditionFalse && strings.Contains(strings.ToLower(condition.Type), "ipam") {
				return failure{condition.Type, condition.Message, p.faultOf(condition.Reason + " " + condition.Message)}
			}
		}
	}
	return found
}

func (p pending) faultOf(said string) message.LoadBalancerFault {
	type key string
	return diagnose.Memo(p.facts, key(said), func() message.LoadBalancerFault { return message.ParseLoadBalancerFault(said) })
}

// since is when the object began to wait. An old Service may only just have become a LoadBalancer.
func (p pending) since() time.Time {
	if changed := p.events.Latest(typeChanged); changed != nil {
		return changed.Last
	}
	return p.meta.CreationTimestamp.Time
}

func (p pending) waited() string { return text.Duration(p.facts.Age(p.since())) }

// provisioning reports whether a controller that reports no error may still be at work.
func (p pending) provisioning() bool {
	began := p.events.Where(isControllerEvent).FirstSeen()
	return p.facts.Age(p.since()) < provisionTime || !began.IsZero() && p.facts.Age(began) < provisionTime
}

// seenByController reports whether a controller has put its finalizer on the object, or has reported on it.
func (p pending) seenByController() bool {
	return len(p.meta.Finalizers) > 0 || len(p.events.Where(isControllerEvent)) > 0
}

func (d Detector) explain(p pending) []diagnose.Finding {
	failed := p.failure()
	if failed.fault == "" {
		return p.explainWithoutError()
	}
	evidence := diagnose.Quote(failed.reason, failed.said)
	findings := d.overQuota(p, failed)
	if down := control.WebhookFailed(p.facts, failed.said, p.meta.Namespace, p.since()); down != nil {
		findings = diagnose.Behind(p.step(), down)
	}
	if findings == nil {
		allowed := retryTime
		if failed.fault == message.LoadBalancerSlow {
			allowed = provisionTime
		}
		findings = p.explainFailure(failed)
		if p.facts.Age(p.since()) < allowed {
			findings = p.waiting("its controller has had an error, and will try again")
		}
	}
	findings[0].Evidence = slices.Concat(findings[0].Evidence, []text.Text{evidence})
	return findings
}

// explainWithoutError is for an object on which no error is reported.
func (p pending) explainWithoutError() []diagnose.Finding {
	if p.facts.Age(p.since()) >= retryTime {
		if findings := p.classFault(); findings != nil {
			return findings
		}
		if findings := p.controllerDown(); findings != nil {
			return findings
		}
		if findings := p.serviceLBDown(); findings != nil {
			return findings
		}
	}
	if p.provisioning() {
		return p.waiting("a load balancer takes a few minutes")
	}
	if p.ingress != nil {
		return p.ingressIgnored()
	}
	return p.serviceIgnored()
}

func (p pending) step() text.Text { return text.Sprintf("%s has no address", p.ref) }

// finding has the object as its subject. why is a clause.
func (p pending) finding(fault message.LoadBalancerFault, why text.Text, advice ...diagnose.Advice) []diagnose.Finding {
	summary := text.Sprintf("%s has had no address for %s: %s.", p.ref, p.waited(), why)
	if p.planned {
		summary = text.Sprintf("%s would get no address: %s.", p.ref, why)
	}
	return []diagnose.Finding{{
		Cause: Pending, Subject: p.ref, Since: p.since(), Advice: advice,
		Details: &Details{Fault: fault, Class: p.class, Controller: p.controller.name},
		Summary: summary,
	}}
}

// asControllerFinding makes a finding one for all the objects that the same fault of the controller blocks.
func (p pending) asControllerFinding(key string, findings []diagnose.Finding) []diagnose.Finding {
	findings[0].Subject, findings[0].Key = state.Ref{Kind: "LoadBalancerController", Name: p.controller.name}, key
	return findings
}

func (p pending) waiting(why text.Text) []diagnose.Finding {
	return []diagnose.Finding{diagnose.AsWaiting(p.finding("", "")[0], text.Sprintf("%s has no address yet: %s.", p.ref, why))}
}

func (p pending) describe(words text.Text) diagnose.Advice {
	return diagnose.Advice{Text: words, Command: p.facts.KubectlOn("describe", p.ref)}
}

func (p pending) edit(words text.Text) diagnose.Advice {
	return diagnose.Advice{Text: words, Command: p.facts.KubectlOn("edit", p.ref)}
}

// unexplained is for an object that its controller has taken on, and says nothing about.
func (p pending) unexplained() []diagnose.Finding {
	advice := []diagnose.Advice{p.describe("Events expire after an hour, and the controller may report again. See them:")}
	if workloads := p.controllerWorkloads(); len(workloads) > 0 {
		advice = append(advice, diagnose.Advice{Text: "Read the controller's logs:", Command: p.facts.KubectlOn("logs", workloads[0].Ref, "--tail=100")})
	}
	findings := p.finding("", text.Sprintf("Unstick sees no error from %s", p.controller.name), advice...)
	findings[0].Evidence = p.events.Warnings()
	return findings
}
