package admission

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// WhyRefused says in a clause why the API server would refuse a pod of the owner's template, or returns "".
// It goes by the objects alone, so it knows nothing of policies, or of what a webhook would answer.
func WhyRefused(facts *diagnose.Facts, owner state.Ref, template *corev1.PodTemplateSpec) text.Text {
	if findings := WouldRefuse(facts, Request{Object: owner, Action: "create a pod", Template: template}); len(findings) > 0 {
		finding := findings[0]
		switch details := finding.Details.(type) {
		case *MissingDetails:
			return text.Sprintf("%s does not exist", finding.Subject)
		case *SecurityDetails:
			return text.Sprintf("the namespace's Pod Security level, %s, refuses them", details.Level)
		default:
			return text.Sprintf("the API server would refuse them (%s)", finding.Cause)
		}
	}
	if found := podBreach(facts, owner.Namespace, template); found.clause != "" {
		return text.Sprintf("%s of %s", found.clause.In(owner.Namespace), found.limits)
	}
	return ""
}
