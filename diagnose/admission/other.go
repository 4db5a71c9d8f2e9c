package admission

import (
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/control"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

func (r Request) write() control.Write {
	return control.CreatePod(r.Object.Namespace, r.Template.Labels)
}

func (r Request) denied(key string, why text.Text, advice ...diagnose.Advice) []diagnose.Finding {
	return []diagnose.Finding{{Cause: Denied, Subject: r.Object, Key: key, Summary: text.Sprintf("%s: %s.", r.Step(), why), Advice: advice}}
}

// podInvalid covers a pod that fails validation although its template passed: the controller or a webhook has added to it.
func podInvalid(facts *diagnose.Facts, r Request) []diagnose.Finding {
	field, problem := message.InvalidField(r.Refusal)
	if field == "" {
		return nil
	}
	at, change := text.Of(r.Object.Namespace, field), facts.EditAdvice(r.Object, "If the template has that field, correct it")
	if r.Object.Is(state.StatefulSets) && (field == "metadata.labels" || field == "spec.hostname") {
		change = diagnose.Advice{Text: "A StatefulSet puts its name in each pod's labels and hostname. If that name has a dot or over 52 characters, create it under another."}
	}
	return r.denied("invalid", text.Sprintf("the pod is invalid at %s (%s)", at, problem),
		change, r.mutatorAdvice(facts, "If a mutating webhook adds what is wrong, correct its settings, or opt the pod out of it"))
}

func patchUnusable(facts *diagnose.Facts, r Request) []diagnose.Finding {
	if !message.IsUnusablePatch(r.Refusal) {
		return nil
	}
	return r.denied("patch", "a mutating webhook answers with a patch that does not fit the pod",
		r.mutatorAdvice(facts, "Upgrade or correct that webhook, or opt the pod out of it. The error does not name it"))
}

// mutatorAdvice follows the words with the mutating webhooks that the pod goes through.
func (r Request) mutatorAdvice(facts *diagnose.Facts, words text.Text) diagnose.Advice {
	if names := control.MutatorsOf(facts, r.write()); len(names) > 0 {
		words += text.Sprintf(". The pod goes through %s", text.List(names))
	}
	return diagnose.Advice{Text: words + ". See them all:", Command: facts.Kubectl("get", "mutatingwebhookconfigurations")}
}

func timedOut(facts *diagnose.Facts, r Request) []diagnose.Finding {
	if !message.IsRequestTimeout(r.Refusal) {
		return nil
	}
	return control.WebhookUsesUpTime(facts, r.write(), r.Since)
}

// podForbidden covers the admission plugins that have no rule of their own, such as PodNodeSelector.
func podForbidden(facts *diagnose.Facts, r Request) []diagnose.Finding {
	why := message.WhyForbidden(r.Refusal)
	if _, byQuota := message.ParseQuotaRefusal(r.Refusal); why == "" || byQuota {
		return nil
	}
	return r.denied("forbidden", text.Sprintf("admission says %s", text.Quote(why)),
		facts.EditAdvice(r.Object, "Change the pod template as the refusal asks"),
		diagnose.Advice{
			Text:    "Some admission plugins take their rules from the namespace's annotations. See those:",
			Command: facts.KubectlOn("describe", state.NamespaceRef(r.Object.Namespace)),
		})
}
