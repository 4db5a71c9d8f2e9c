package admission

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// outsideLimitRange finds a pod that a LimitRange refuses, or makes invalid with a default limit that is below its request.
func outsideLimitRange(facts *diagnose.Facts, r Request) []diagnose.Finding {
	outside, above := message.OutsideLimitRange(r.Refusal), message.RequestAboveLimit(r.Refusal)
	if outside+above == "" {
		return nil
	}
	name, namespace := corev1.ResourceName(outside+above), r.Object.Namespace
	facts.Has(state.LimitRanges)
	finding := r.outsideRange(facts, name)
	for _, limits := range diagnose.InNamespace(facts, state.LimitRanges, facts.Cluster.LimitRanges, namespace) {
		for _, item := range limits.Spec.Limits {
			for _, container := range slices.Concat(r.Template.Spec.InitContainers, r.Template.Spec.Containers) {
				if breach := breachOf(item, container.Resources, name); breach != "" {
					ref := state.LimitRanges.RefTo(limits)
					finding.Summary = text.Sprintf("%s: container %s %s of %s.", r.Step(), container.Name, breach, ref)
					finding.Related = []state.Ref{ref}
					return []diagnose.Finding{finding}
				}
			}
		}
	}
	// A webhook too can add a limit that is below the request.
	if outside == "" {
		return nil
	}
	return []diagnose.Finding{finding}
}

func (r Request) outsideRange(facts *diagnose.Facts, name corev1.ResourceName) diagnose.Finding {
	namespace := r.Object.Namespace
	return diagnose.Finding{
		Cause: Denied, Title: "LimitRange", Subject: r.Object, Key: "limit-range",
		Summary: text.Sprintf("%s: its %s is outside what the namespace's LimitRange allows.", r.Step(), name),
		Advice: []diagnose.Advice{
			facts.EditAdvice(r.Object, text.Sprintf("State a %s request and limit that are within the range", name)),
			{Text: "Or have the range changed. See it:", Command: facts.Kubectl("describe", "limitrange", "-n", namespace).In(namespace)},
		},
	}
}

// breachOf gives "has a cpu limit of 2, above the maximum 1", or "" if the container's own figures are within the item.
func breachOf(item corev1.LimitRangeItem, stated corev1.ResourceRequirements, name corev1.ResourceName) text.Text {
	if item.Type != corev1.LimitTypeContainer {
		return ""
	}
	request, requests := stated.Requests[name]
	limit, limited := stated.Limits[name]
	most, hasMost := item.Max[name]
	least, hasLeast := item.Min[name]
	fallback, hasFallback := item.Default[name]
	switch {
	case limited && hasMost && limit.Cmp(most) > 0:
		return text.Sprintf("has a %s limit of %s, above the maximum %s", name, limit.String(), most.String())
	case requests && hasLeast && request.Cmp(least) < 0:
		return text.Sprintf("requests %s %s, below the minimum %s", request.String(), name, least.String())
	case requests && !limited && hasFallback && request.Cmp(fallback) > 0:
		return text.Sprintf("requests %s %s and states no limit, so it gets the lower default %s", request.String(), name, fallback.String())
	}
	return ""
}
