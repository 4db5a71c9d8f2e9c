package control

import (
	"slices"
	"time"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// MutatorsOf names the mutating webhooks that are certain to get the write.
func MutatorsOf(facts *diagnose.Facts, write Write) (names []string) {
	for _, h := range hooksOf(facts) {
		if h.configuration.Ref.Is(state.MutatingWebhooks) && h.receives(facts, write) {
			names = append(names, h.Name)
		}
	}
	return diagnose.Distinct(names)
}

// MayReceive names the webhooks of a kind that get the write, or may do so depending on their matchConditions.
func MayReceive(facts *diagnose.Facts, kind *state.Kind, write Write) (names []string) {
	for _, h := range hooksOf(facts) {
		unconditional := *h.Webhook
		unconditional.Conditional, h.Webhook = false, &unconditional
		if h.configuration.Ref.Is(kind) && h.receives(facts, write) {
			names = append(names, h.Name)
		}
	}
	return diagnose.Distinct(names)
}

// WebhookUsesUpTime explains a write that times out with no webhook named. One that fails open is never named, and yet the API
// server waits for it. It returns nil unless all such webhooks that get the write have one server.
func WebhookUsesUpTime(facts *diagnose.Facts, write Write, since time.Time) []diagnose.Finding {
	open := hooksWhere(hooksOf(facts), func(h hook) bool { return h.FailsOpen && h.receives(facts, write) })
	if len(open) == 0 || slices.ContainsFunc(open[1:], func(h hook) bool { return !sameService(h.Service, open[0].Service) }) {
		return nil
	}
	h := open[0]
	o := outageOf(facts, backendOf(facts, h.Service), message.TimedOut)
	finding, details := o.finding(configurationsOf(open))
	finding.Cause, finding.Subject, finding.Since, details.Webhooks = WebhookDown, h.configuration.Ref, since, []string{h.Name}
	finding.Summary = text.Sprintf("Writes of %s time out, most likely on webhook %s: the API server waits for it, even with failurePolicy Ignore.",
		write.Resource, h.Name)
	finding.Chain = slices.Insert(finding.Chain, 0, text.Sprintf("webhook %s", h.Name))
	shorten := h.patchOpWithTest(`{"op":"add","path":"/webhooks/%d/timeoutSeconds","value":5}`)
	finding.Advice = append([]diagnose.Advice{{
		Text:    "Have the API server give up on it sooner. Writes then go through, without its checks and changes if it does not answer:",
		Command: facts.KubectlOn("patch", h.configuration.Ref, "--type=json", "-p", "["+shorten+"]"),
	}}, o.repairAdvice()...)
	if facts.Age(since) < settleTime {
		finding = diagnose.AsWaiting(finding, finding.Summary)
	}
	return []diagnose.Finding{finding}
}
