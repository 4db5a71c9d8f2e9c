package admission

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// breach is how an object is outside a LimitRange. The zero value means that it is within them all.
type breach struct {
	limits   state.Ref
	resource corev1.ResourceName
	// clause reads like "container web has a cpu limit of 2, above the maximum 1".
	clause text.Text
}

// WouldBreachLimitRange judges the request's template by the namespace's LimitRanges, with no refusal to go by.
func WouldBreachLimitRange(facts *diagnose.Facts, r Request) []diagnose.Finding {
	return r.breached(facts, podBreach(facts, r.Object.Namespace, r.Template))
}

// PVCWouldBreachLimitRange is WouldBreachLimitRange for a request that creates the PVC.
func PVCWouldBreachLimitRange(facts *diagnose.Facts, r Request, claim *corev1.PersistentVolumeClaim) []diagnose.Finding {
	size := claim.Spec.Resources.Requests
	found := firstBreach(facts, claim.Namespace, func(item corev1.LimitRangeItem, name corev1.ResourceName) text.Text {
		request := size[name]
		if item.Type != corev1.LimitTypePersistentVolumeClaim {
			return ""
		}
		return boundsBreach("it", item, corev1.ResourceRequirements{Requests: size, Limits: corev1.ResourceList{name: request}}, name)
	})
	findings := r.breached(facts, found)
	for i := range findings {
		findings[i].Advice[0] = facts.EditAdvice(r.Object, "Request a size that is within the range")
	}
	return findings
}

func (r Request) breached(facts *diagnose.Facts, found breach) []diagnose.Finding {
	if found.clause == "" {
		return nil
	}
	finding := r.outsideRange(facts, found.resource)
	finding.Summary, finding.Related = text.Sprintf("%s: %s of %s.", r.Step(), found.clause, found.limits), []state.Ref{found.limits}
	return []diagnose.Finding{finding}
}

func firstBreach(facts *diagnose.Facts, namespace string, judge func(corev1.LimitRangeItem, corev1.ResourceName) text.Text) breach {
	facts.Has(state.LimitRanges)
	for _, limits := range diagnose.InNamespace(facts, state.LimitRanges, facts.Cluster.LimitRanges, namespace) {
		for _, item := range limits.Spec.Limits {
			limited := withDefaults(withDefaults(item.Min, item.Max), withDefaults(item.Default, item.MaxLimitRequestRatio))
			for _, name := range slices.Sorted(maps.Keys(limited)) {
				if clause := judge(item, name); clause != "" {
					return breach{state.LimitRanges.RefTo(limits), name, clause}
				}
			}
		}
	}
	return breach{}
}

func podBreach(facts *diagnose.Facts, namespace string, template *corev1.PodTemplateSpec) breach {
	pod := WithResourceDefaults(facts, namespace, template)
	stated, admitted := slices.Concat(template.Spec.InitContainers, template.Spec.Containers), slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers)
	return firstBreach(facts, namespace, func(item corev1.LimitRangeItem, name corev1.ResourceName) text.Text {
		if item.Type == corev1.LimitTypePod {
			options := resourcehelper.PodResourcesOptions{ExcludeOverhead: true}
			whole := corev1.ResourceRequirements{Requests: resourcehelper.PodRequests(pod, options), Limits: resourcehelper.PodLimits(pod, options)}
			return boundsBreach("the pod", item, whole, name)
		}
		for i := 0; i < len(stated) && item.Type == corev1.LimitTypeContainer; i++ {
			who := text.Sprintf("container %s", stated[i].Name)
			if clause := breachOf(item, stated[i].Resources, name); clause != "" {
				return who + " " + clause
			}
			if clause := boundsBreach(who, item, admitted[i].Resources, name); clause != "" {
				return clause
			}
		}
		return ""
	})
}

// boundsBreach checks requests and limits to which the defaults have been applied.
func boundsBreach(who text.Text, item corev1.LimitRangeItem, resources corev1.ResourceRequirements, name corev1.ResourceName) text.Text {
	request := resources.Requests[name]
	limit, limited := resources.Limits[name]
	least, hasLeast := item.Min[name]
	most, hasMost := item.Max[name]
	ratio, hasRatio := item.MaxLimitRequestRatio[name]
	switch {
	case hasLeast && request.Cmp(least) < 0:
		return text.Sprintf("%s requests %s %s, below the minimum %s", who, request.String(), name, least.String())
	case hasMost && request.Cmp(most) > 0:
		return text.Sprintf("%s requests %s %s, above the maximum %s", who, request.String(), name, most.String())
	case hasMost && !limited:
		return text.Sprintf("%s has no %s limit, and needs one within the maximum %s", who, name, most.String())
	case hasMost && limit.Cmp(most) > 0:
		return text.Sprintf("%s has a %s limit of %s, above the maximum %s", who, name, limit.String(), most.String())
	case hasRatio && (request.IsZero() || limit.IsZero()):
		return text.Sprintf("%s needs both a %s request and a limit, for the maximum ratio %s", who, name, ratio.String())
	case hasRatio && float64(limit.MilliValue())/float64(request.MilliValue())*1000 > float64(ratio.MilliValue()):
		return text.Sprintf("%s has a %s limit of %s for a request of %s, above the maximum ratio %s",
			who, name, limit.String(), request.String(), ratio.String())
	}
	return ""
}
