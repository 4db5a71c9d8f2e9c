package admission

import (
	"cmp"
	"strings"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// PolicyDetails are the details of admission-denied for a policy. Unstick does not evaluate policies, so they are as reported.
type PolicyDetails struct {
	diagnose.BaseDetails
	Engine   message.Engine `json:"engine"`
	Webhook  string         `json:"webhook,omitempty"`
	Policies []string       `json:"policies,omitempty"`
	Rules    []string       `json:"rules,omitempty"`
	Binding  string         `json:"binding,omitempty"`
	// Fields are those at which the policy failed.
	Fields []text.Text `json:"fields,omitempty"`
}

// policyDenied gives all that one policy refuses the same finding, since a new policy refuses many workloads at once.
func policyDenied(facts *diagnose.Facts, r Request) []diagnose.Finding {
	denial, denied := message.ParsePolicyDenial(r.Refusal)
	if !denied {
		return nil
	}
	details := &PolicyDetails{Engine: denial.Engine, Webhook: denial.Webhook, Policies: denial.Policies, Rules: denial.Rules, Binding: denial.Binding}
	for _, path := range denial.Paths {
		details.Fields = append(details.Fields, text.Of(r.Object.Namespace, path))
	}
	subject, who := policyOf(denial, r)
	finding := diagnose.Finding{
		Cause: Denied, Title: "Admission policy", Subject: subject, Details: details,
		Summary: text.Sprintf("%s: it is denied by %s.", r.Step(), who),
	}
	if r.Template != nil && denial.Engine != message.BinaryAuthorization {
		change := text.Plain("Change the pod template as the refusal asks")
		if len(details.Fields) > 0 {
			change += ", at " + text.List(details.Fields)
		}
		finding.Advice = []diagnose.Advice{facts.EditAdvice(r.Object, change)}
	}
	finding.Advice = append(finding.Advice, policyAdvice(facts, r, denial))
	return []diagnose.Finding{finding}
}

// policyOf returns the finding's subject, and the words for it.
func policyOf(denial message.PolicyDenial, r Request) (state.Ref, text.Text) {
	if len(denial.Policies) == 0 {
		switch denial.Engine {
		case message.ContextConstraints, message.PodSecurityPolicy:
			return r.Object, text.Sprintf("all the %s that its ServiceAccount may use", strings.Replace(string(denial.Engine), "Policy", "Policies", 1))
		case message.BinaryAuthorization:
			return r.Object, "Binary Authorization, which does not allow its image"
		}
		// With no policy's name, nothing shows that two workloads are refused for the same reason.
		return r.Object, text.Sprintf("admission webhook %s", denial.Webhook)
	}
	kind, one, many := "Constraint", "constraint", "constraints"
	switch denial.Engine {
	case message.AdmissionPolicy:
		subject := state.Ref{Kind: string(denial.Engine), Name: denial.Policies[0]}
		return subject, subject.Text()
	case message.Kyverno:
		kind, one, many = "Policy", "policy", "policies"
	}
	if len(denial.Policies) > 1 {
		one = many
	}
	return state.Ref{Kind: kind, Name: denial.Policies[0]}, text.Sprintf("%s %s %s", denial.Engine, one, text.List(denial.Policies))
}

// policyAdvice never turns a policy off: an exception is for its owner to give.
func policyAdvice(facts *diagnose.Facts, r Request, denial message.PolicyDenial) diagnose.Advice {
	const except = "If it cannot comply, ask the policy's owner for an exception. Read the policy:"
	namespace, byName := r.Object.Namespace, []string{}
	if len(denial.Policies) > 0 {
		byName = []string{"--field-selector", "metadata.name=" + denial.Policies[0], "-o", "yaml"}
	}
	switch denial.Engine {
	case message.Gatekeeper:
		return diagnose.Advice{Text: except, Command: facts.Kubectl(append([]string{"get", "constraints"}, byName...)...)}
	case message.Kyverno:
		return diagnose.Advice{Text: except, Command: facts.Kubectl(append([]string{"get", "kyverno", "-A"}, byName...)...)}
	case message.AdmissionPolicy:
		arguments := []string{"get", "-o", "yaml", "validatingadmissionpolicy/" + denial.Policies[0]}
		if denial.Binding != "" {
			arguments = append(arguments, "validatingadmissionpolicybinding/"+denial.Binding)
		}
		return diagnose.Advice{Text: except, Command: facts.Kubectl(arguments...)}
	case message.Warden:
		return diagnose.Advice{
			Text:    "GKE's own constraints cannot be edited. A workload that needs more must be on its allowlist, or run on Standard nodes. Read the refusal:",
			Command: eventsIn(facts, namespace),
		}
	case message.BinaryAuthorization:
		return diagnose.Advice{
			Text:    "Name the image by a digest that has the attestations, or have it exempted. Read the policy:",
			Command: diagnose.ShellCommand("gcloud", "container", "binauthz", "policy", "export"),
		}
	case message.ContextConstraints, message.PodSecurityPolicy:
		account := defaultAccount
		if r.Template != nil {
			account = cmp.Or(r.Template.Spec.ServiceAccountName, account)
		}
		return diagnose.Advice{
			Text:    text.Sprintf("Or have %s allowed to use one that admits the pod. See them:", state.ServiceAccounts.Ref(namespace, account)),
			Command: facts.Kubectl("get", strings.ToLower(string(denial.Engine))),
		}
	}
	return diagnose.Advice{Text: "If it cannot comply, ask the webhook's owner for an exception. Read the refusal in full:", Command: eventsIn(facts, namespace)}
}

func eventsIn(facts *diagnose.Facts, namespace string) text.Text {
	return facts.Kubectl("get", "events", "--field-selector", "type=Warning", "-n", cmp.Or(namespace, "default")).In(namespace)
}
