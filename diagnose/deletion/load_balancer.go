package deletion

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
)

// cloudRefusals are the usual reasons why a cloud does not delete a load balancer, by the words of its error in lower case.
var cloudRefusals = []struct {
	words       []string
	why, remedy string
}{
	{[]string{"deletion protection", "deletion_protection"}, "its load balancer has deletion protection",
		"If it is meant to go, turn off deletion protection on the load balancer in the cloud"},
	{[]string{"scopelocked"}, "a resource lock protects its load balancer", "If it is meant to go, lift the lock in the cloud"},
	{[]string{"dependencyviolation", "securitygroup deletion", "delete security group"}, "its security group is still in use",
		"Remove the rules and network interfaces that refer to that security group"},
	{[]string{"resourceinuse", "is already being used by", "associated with another service", "cannotbedeleted", "in use by"},
		"something else in the cloud still uses its load balancer", "Remove what the error names, such as an endpoint service or a forwarding rule"},
	{[]string{"accessdenied", "unauthorizedoperation", "not authorized", "authorizationfailed", "error 403", "webidentityerr"},
		"the cloud refuses its controller's credentials or permissions", "Restore the controller's role, or grant it what the error names"},
}

// explainLoadBalancer covers a Service or an Ingress.
func explainLoadBalancer(facts *diagnose.Facts, d deleted, addresses []corev1.LoadBalancerIngress) []diagnose.Finding {
	if facts.Age(d.Since) < cleanupTime || len(d.Finalizers) == 0 {
		return nil
	}
	h := d.mainFinalizer(facts)
	if roots := h.roots(facts); len(roots) > 0 {
		return roots
	}
	finding := h.report(facts)
	if len(addresses) > 0 {
		address := text.Of(d.Namespace, cmp.Or(addresses[0].Hostname, addresses[0].IP))
		finding.Evidence = append(finding.Evidence, text.Sprintf("Its load balancer has the address %s.", address))
	}
	if len(h.failures) == 0 {
		return one(finding)
	}
	for _, refusal := range cloudRefusals {
		if containsAny(strings.ToLower(h.failures[0].Message), refusal.words...) {
			finding.Summary = text.Sprintf("%s, held by finalizer %s: %s.", d.summaryPrefix(facts), h.finalizer, refusal.why)
			finding.Advice = slices.Replace(finding.Advice, 0, len(finding.Advice)-1, diagnose.Advice{
				Text: text.Sprintf("%s. The deletion is then tried again. See the error:", refusal.remedy), Command: facts.KubectlOn("describe", d.Ref),
			})
			break
		}
	}
	return one(finding)
}
