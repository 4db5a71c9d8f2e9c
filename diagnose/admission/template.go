package admission

import (
	"maps"
	"slices"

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
	for _, limits := range diagnose.InNamespace(facts, state.LimitRanges, facts.Cluster.LimitRanges, owner.Namespace) {
		for _, item := range limits.Spec.Limits {
			if breach := firstBreach(item, &template.Spec); breach != "" {
				return text.Sprintf("%s of %s", breach.In(owner.Namespace), state.LimitRanges.RefTo(limits))
			}
		}
	}
	return ""
}

func firstBreach(item corev1.LimitRangeItem, spec *corev1.PodSpec) text.Text {
	for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
		stated := container.Resources
		for _, name := range slices.Concat(slices.Sorted(maps.Keys(stated.Limits)), slices.Sorted(maps.Keys(stated.Requests))) {
			if breach := breachOf(item, stated, name); breach != "" {
				return text.Sprintf("container %s %s", container.Name, breach)
			}
		}
	}
	return ""
}
