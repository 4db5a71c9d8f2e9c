package admission

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/labels"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Admit returns a pod of the template as the API server would store it, apart from its name and what webhooks add.
func Admit(facts *diagnose.Facts, namespace string, template *corev1.PodTemplateSpec) *corev1.Pod {
	pod := WithResourceDefaults(facts, namespace, template)
	setPriority(facts, &pod.Spec)
	addRuntime(facts, &pod.Spec)
	addTolerations(facts, pod)
	return pod
}

// WithResourceDefaults returns a pod of the template whose requests default to its limits. LimitRanges fill in the rest.
func WithResourceDefaults(facts *diagnose.Facts, namespace string, template *corev1.PodTemplateSpec) *corev1.Pod {
	facts.Has(state.LimitRanges)
	template = template.DeepCopy()
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Namespace = namespace
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			stated := &containers[i].Resources
			stated.Requests = withDefaults(stated.Requests, stated.Limits)
			for _, limits := range diagnose.InNamespace(facts, state.LimitRanges, facts.Cluster.LimitRanges, namespace) {
				for _, item := range limits.Spec.Limits {
					if item.Type == corev1.LimitTypeContainer {
						stated.Limits, stated.Requests = withDefaults(stated.Limits, item.Default), withDefaults(stated.Requests, item.DefaultRequest)
					}
				}
			}
		}
	}
	setPodLevelRequests(pod)
	return pod
}

// setPodLevelRequests defaults each pod-level request to the containers' total or, if they request none, to the pod-level limit.
func setPodLevelRequests(pod *corev1.Pod) {
	if stated := pod.Spec.Resources; stated != nil {
		ofContainers := resourcehelper.AggregateContainerRequests(pod, resourcehelper.PodResourcesOptions{})
		limits := maps.Clone(stated.Limits)
		for name := range limits {
			if request, requested := ofContainers[name]; requested {
				limits[name] = request
			}
		}
		stated.Requests = withDefaults(stated.Requests, limits)
	}
}

func withDefaults(stated, defaults corev1.ResourceList) corev1.ResourceList {
	merged := corev1.ResourceList{}
	maps.Copy(merged, defaults)
	maps.Copy(merged, stated)
	return merged
}

func setPriority(facts *diagnose.Facts, spec *corev1.PodSpec) {
	facts.Has(state.PriorityClasses)
	class := facts.Cluster.PriorityClasses.Named(spec.PriorityClassName)
	if spec.PriorityClassName == "" {
		// Of several defaults, the lowest counts.
		for _, other := range facts.Cluster.PriorityClasses.Where(func(c *schedulingv1.PriorityClass) bool { return c.GlobalDefault }) {
			if class == nil || other.Value < class.Value {
				class = other
			}
		}
	}
	if class != nil {
		spec.PriorityClassName, spec.Priority, spec.PreemptionPolicy = class.Name, new(class.Value), class.PreemptionPolicy
	}
}

func addRuntime(facts *diagnose.Facts, spec *corev1.PodSpec) {
	if spec.RuntimeClassName == nil || !facts.Has(state.RuntimeClasses) {
		return
	}
	class := facts.Cluster.RuntimeClasses.Named(*spec.RuntimeClassName)
	if class != nil && class.Overhead != nil {
		spec.Overhead = class.Overhead.PodFixed
	}
	if class != nil && class.Scheduling != nil {
		spec.NodeSelector = labels.Merge(spec.NodeSelector, class.Scheduling.NodeSelector)
		spec.Tolerations = append(spec.Tolerations, class.Scheduling.Tolerations...)
	}
}
