package doctor

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
)

// enforcedPolicy is an enforced copy of one of the policies in deploy/admission-policy.yaml.
type enforcedPolicy struct {
	name string
	// literals holds the strings in each variable and match condition, by its name.
	literals map[string][]string
	// resources are those whose writes it judges.
	resources []string
	// namespace is the only one that it is bound to, if there is such.
	namespace string
}

var celString = regexp.MustCompile(`['"]([^'"]*)['"]`)

func enforcedPolicies(
	policies []admissionv1.ValidatingAdmissionPolicy, bindings []admissionv1.ValidatingAdmissionPolicyBinding,
) []enforcedPolicy {
	var enforced []enforcedPolicy
	for _, binding := range bindings {
		i := slices.IndexFunc(policies, func(policy admissionv1.ValidatingAdmissionPolicy) bool { return policy.Name == binding.Spec.PolicyName })
		if i < 0 || !slices.Contains(binding.Spec.ValidationActions, admissionv1.Deny) {
			continue
		}
		p := enforcedPolicy{name: policies[i].Name, literals: map[string][]string{}}
		note := func(name, expression string) {
			for _, match := range celString.FindAllStringSubmatch(expression, -1) {
				p.literals[name] = append(p.literals[name], match[1])
			}
		}
		for _, variable := range policies[i].Spec.Variables {
			note(variable.Name, variable.Expression)
		}
		for _, condition := range policies[i].Spec.MatchConditions {
			note(condition.Name, condition.Expression)
		}
		if match := policies[i].Spec.MatchConstraints; match != nil {
			for _, rule := range match.ResourceRules {
				p.resources = append(p.resources, rule.Resources...)
			}
		}
		if match := binding.Spec.MatchResources; match != nil && match.NamespaceSelector != nil {
			p.namespace = match.NamespaceSelector.MatchLabels[corev1.LabelMetadataName]
		}
		enforced = append(enforced, p)
	}
	return enforced
}

// restriction is a part of the admission policy that limits the bot's writes further than RBAC can.
type restriction struct {
	subject string
	// risk is what the bot can do without it.
	risk      string
	resources []string
}

var restrictions = []restriction{
	{"admission of node changes", "change any field of a node", []string{"nodes"}},
	{
		"admission of workload changes", "change any field of a Deployment, or delete any pod or Job, wherever an action has that right",
		[]string{"deployments", "deployments/scale", "pods", "jobs"},
	},
}

// writtenBy returns those of the restriction's resources that the action may write.
func (c *clusterCheck) writtenBy(action string, n restriction) (written []string) {
	for _, rule := range c.permissions.Actions[action].Rules {
		if len(without(rule.Verbs, []string{"get", "list", "watch"})) > 0 {
			written = append(written, without(rule.Resources, without(rule.Resources, n.resources))...)
		}
	}
	return written
}

// restrictedActions returns the enabled actions that write any of the restriction's resources.
func (c *clusterCheck) restrictedActions(n restriction) []string {
	return slices.DeleteFunc(c.actions(), func(action string) bool { return len(c.writtenBy(action, n)) == 0 })
}

func (c *clusterCheck) checkAdmission(ctx context.Context) []Result {
	needed := slices.DeleteFunc(slices.Clone(restrictions), func(n restriction) bool { return len(c.restrictedActions(n)) == 0 })
	if !c.isHome() && len(needed) == 0 {
		return nil
	}
	policies, bindings, err := c.cluster.Kube.AdmissionPolicies(ctx)
	if err != nil {
		return []Result{{Verdict: Warning, Subject: c.subject("admission policy"), Detail: "not checked: " + err.Error()}}
	}
	enforced := enforcedPolicies(policies, bindings)
	var results []Result
	if c.isHome() {
		results = append(results, c.checkIncidentsPolicy(enforced))
	}
	for _, n := range needed {
		results = append(results, c.checkRestriction(enforced, n))
	}
	return results
}

func (c *clusterCheck) noPolicy(subject, risk string) Result {
	return c.withChartCommand(Warning, subject, "none is in force, so "+risk+"; install it", "admissionPolicy.enabled=true")
}

func (c *clusterCheck) checkIncidentsPolicy(enforced []enforcedPolicy) Result {
	subject := c.subject("admission of Incidents")
	result := c.noPolicy(subject, fmt.Sprintf("whoever may write Incidents in namespace %s can forge an approval", c.namespace))
	for _, p := range enforced {
		boundElsewhere := p.namespace != "" && p.namespace != c.namespace
		switch writers := p.literals["byUnstick"]; {
		case len(writers) == 0 || boundElsewhere:
		case slices.Contains(writers, c.user):
			result = resultOf(subject, "only the bot may write them", nil)
		default:
			detail := fmt.Sprintf("policy %s would refuse a bot that ran as %s; to check the user that it admits, add --as %s",
				p.name, c.user, writers[0])
			return Result{Verdict: Failed, Subject: subject, Detail: detail}
		}
	}
	return result
}

func (c *clusterCheck) checkRestriction(enforced []enforcedPolicy, n restriction) Result {
	subject, unrestricted := c.subject(n.subject), c.restrictedActions(n)
	for _, p := range enforced {
		actions := slices.DeleteFunc(c.restrictedActions(n), func(action string) bool { return len(without(c.writtenBy(action, n), p.resources)) > 0 })
		if !slices.Contains(p.literals["by-unstick"], c.user) {
			continue
		}
		refused := without(actions, p.literals["actions"])
		if slices.Contains(actions, "label-node") {
			refused = append(refused, without(c.nodeLabels(), p.literals["nodeLabels"])...)
		}
		if len(refused) > 0 {
			detail := fmt.Sprintf("policy %s does not list %s; regenerate it from this configuration", p.name, strings.Join(refused, ", "))
			return c.withChartCommand(Failed, subject, detail)
		}
		unrestricted = without(unrestricted, actions)
	}
	if len(unrestricted) > 0 {
		return c.noPolicy(subject, "the bot's RBAC lets it "+n.risk)
	}
	return resultOf(subject, "limited to what the actions change", nil)
}

func (c *clusterCheck) nodeLabels() []string {
	if keys := c.Config.Policy.Allow.NodeLabels; keys != nil {
		return keys
	}
	return []string{diagnose.ComputeClassLabel}
}

// without returns those of all that are not among present.
func without(all, present []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(item string) bool { return slices.Contains(present, item) })
}
