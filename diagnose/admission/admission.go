// Package admission says why the API server refuses a pod or another object: Pod Security, a policy, a LimitRange, or a
// ServiceAccount or class that does not exist. It hands a webhook that does not answer to package control.
package admission

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/control"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Denied is the cause that this package introduces.
const Denied diagnose.Cause = "admission-denied"

// Causes describes it to the engine.
var Causes = []diagnose.CauseInfo{{Cause: Denied, Title: "Admission refusal"}}

// Reads lists the kinds that the rules here ask for.
var Reads = []*state.Kind{state.Namespaces, state.ServiceAccounts, state.PriorityClasses, state.RuntimeClasses, state.LimitRanges}

// Request is a write that the API server refuses.
type Request struct {
	// Object is what cannot go on, and Action what it cannot do, as in "create a Job".
	Object state.Ref
	Action text.Text
	// Refusal is the API server's error, and Reason that of the event or condition which holds it.
	Refusal, Reason string
	// Since is when the refusals began.
	Since time.Time
	// Template is set where the request is to create a pod.
	Template *corev1.PodTemplateSpec
}

// Step gives "Deployment shop/web cannot create 2 pods".
func (r Request) Step() text.Text { return text.Sprintf("%s cannot %s", r.Object, r.Action) }

// Quote gives the refusal as evidence.
func (r Request) Quote() text.Text {
	return diagnose.Quote(cmp.Or(r.Reason, "FailedCreate"), r.Refusal)
}

// Refused explains the request's refusal, or returns nil for one that it does not recognise.
// The finding is waiting where the objects show that the reason has gone.
func Refused(facts *diagnose.Facts, r Request) []diagnose.Finding {
	rules := []diagnose.Rule[Request]{webhookFailed, policyDenied}
	if r.Template != nil {
		rules = append(rules, referenceMissing, securityViolated, outsideLimitRange, podInvalid, patchUnusable, timedOut, podForbidden)
	}
	return r.complete(diagnose.FirstAnswer(rules, facts, r))
}

// WouldRefuse judges a pod's template by the objects alone, in the order of admission. It is for when no refusal is on record.
func WouldRefuse(facts *diagnose.Facts, r Request) []diagnose.Finding {
	rules := []diagnose.Rule[Request]{referenceMissing, webhookWouldFail, securityViolated}
	return r.complete(diagnose.FirstAnswer(rules, facts, r))
}

func (r Request) complete(findings []diagnose.Finding) []diagnose.Finding {
	for i := range findings {
		finding := &findings[i]
		finding.Since, finding.Evidence = cmp.Or(r.Since, finding.Since), append(finding.Evidence, r.Quote())
		if finding.Chain != nil {
			finding.Chain = slices.Insert(finding.Chain, 0, r.Step())
		}
	}
	return findings
}

func webhookFailed(facts *diagnose.Facts, r Request) []diagnose.Finding {
	return control.WebhookFailed(facts, r.Refusal, r.Object.Namespace, r.Since)
}

func webhookWouldFail(facts *diagnose.Facts, r Request) []diagnose.Finding {
	return control.WebhooksBlocking(facts, r.write())
}

// cleared is the finding for a refusal whose reason has gone. what is a clause, such as "ServiceAccount shop/web exists now".
func (r Request) cleared(what text.Text) []diagnose.Finding {
	return []diagnose.Finding{{
		Cause: Denied, State: diagnose.Waiting, Subject: r.Object,
		Summary: text.Sprintf("%s, and the controller of %s tries again within 17 min.", what, r.Object),
	}}
}

// changeTemplate gives the command that applies a strategic merge patch to the pod's spec, where the owner's template can be patched.
func (r Request) changeTemplate(facts *diagnose.Facts, words text.Text, specPatch string) diagnose.Advice {
	patch := `{"spec":{"template":{"spec":` + specPatch + `}}}`
	switch {
	case r.Object.Is(state.CronJobs):
		words += ". A Job that exists keeps the old template, so delete it afterwards"
		patch = `{"spec":{"jobTemplate":` + patch + `}}`
	case !slices.ContainsFunc([]*state.Kind{state.Deployments, state.ReplicaSets, state.StatefulSets, state.DaemonSets}, r.Object.Is):
		return facts.EditAdvice(r.Object, words)
	}
	return diagnose.Advice{Text: words + ":", Command: facts.KubectlOn("patch", r.Object, "-p", patch)}
}
