package diagnose

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"
	volumehelper "k8s.io/component-helpers/storage/volume"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/k8s/state"
)

// admittedPod returns the template's pod as a quota would see it: requests default to limits, and then LimitRanges fill in the rest.
func (f *Facts) admittedPod(workload *state.Workload) *corev1.Pod {
	f.Has(state.LimitRanges)
	ranges := f.Cluster.LimitRanges.Where(func(limits *corev1.LimitRange) bool { return limits.Namespace == workload.Namespace })
	pod := &corev1.Pod{Spec: *workload.Template.Spec.DeepCopy()}
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			stated := &containers[i].Resources
			stated.Requests = withDefaults(stated.Requests, stated.Limits)
			for _, limits := range ranges {
				for _, item := range limits.Spec.Limits {
					if item.Type == corev1.LimitTypeContainer {
						stated.Limits, stated.Requests = withDefaults(stated.Limits, item.Default), withDefaults(stated.Requests, item.DefaultRequest)
					}
				}
			}
		}
	}
	return pod
}

func withDefaults(stated, defaults corev1.ResourceList) corev1.ResourceList {
	merged := corev1.ResourceList{}
	maps.Copy(merged, defaults)
	maps.Copy(merged, stated)
	return merged
}

// podUsage returns what the pod counts for, under each name that a quota may use.
func podUsage(pod *corev1.Pod) corev1.ResourceList {
	one := *resource.NewQuantity(1, resource.DecimalSI)
	usage := corev1.ResourceList{corev1.ResourcePods: one, "count/pods": one}
	for name, quantity := range resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{}) {
		usage[name], usage["requests."+name] = quantity, quantity
	}
	for name, quantity := range resourcehelper.PodLimits(pod, resourcehelper.PodResourcesOptions{}) {
		// Quotas count the limits of these three only.
		if name == corev1.ResourceCPU || name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage {
			usage["limits."+name] = quantity
		}
	}
	return usage
}

// claimUsage returns what the claims that a StatefulSet must make for its next pod count for.
func (f *Facts) claimUsage(workload *state.Workload) corev1.ResourceList {
	usage := corev1.ResourceList{}
	if workload.Sequence == nil || len(workload.Sequence.ClaimTemplates) == 0 || !f.Has(state.Claims) {
		return usage
	}
	add := func(name string, quantity resource.Quantity) {
		total := usage[corev1.ResourceName(name)]
		total.Add(quantity)
		usage[corev1.ResourceName(name)] = total
	}
	one, pod := *resource.NewQuantity(1, resource.DecimalSI), f.nextPodName(workload)
	for i := range workload.Sequence.ClaimTemplates {
		template := &workload.Sequence.ClaimTemplates[i]
		if f.Cluster.Claims.Get(workload.Namespace, template.Name+"-"+pod) != nil {
			continue
		}
		add("count/persistentvolumeclaims", one)
		for _, prefix := range distinct([]string{"", classQuotaPrefix(template)}) {
			add(prefix+"persistentvolumeclaims", one)
			add(prefix+"requests.storage", *template.Spec.Resources.Requests.Storage())
		}
	}
	return usage
}

func classQuotaPrefix(claim *corev1.PersistentVolumeClaim) string {
	if class := volumehelper.GetPersistentVolumeClaimClass(claim); class != "" {
		return class + ".storageclass.storage.k8s.io/"
	}
	return ""
}

// nextPodName returns the first of a StatefulSet's pods that does not exist.
func (f *Facts) nextPodName(workload *state.Workload) string {
	name := func(i int32) string { return fmt.Sprintf("%s-%d", workload.Name, workload.Sequence.FirstOrdinal+i) }
	for i := range int32(len(f.podsOwnedBy(workload))) {
		if f.Cluster.Pods.Get(workload.Namespace, name(i)) == nil {
			return name(i)
		}
	}
	return name(workload.Existing)
}

// mustBeStated are the resources that every container has to state once a quota counts them.
var mustBeStated = []corev1.ResourceName{
	corev1.ResourceCPU, corev1.ResourceLimitsCPU, corev1.ResourceLimitsMemory, corev1.ResourceMemory, corev1.ResourceRequestsCPU, corev1.ResourceRequestsMemory,
}

// unstatedIn returns the resources that the quota counts and that a container of the pod omits.
func unstatedIn(pod *corev1.Pod, hard corev1.ResourceList) []message.Unstated {
	if resourcehelper.IsPodLevelResourcesSet(pod) {
		return nil
	}
	var unstated []message.Unstated
	for _, name := range mustBeStated {
		if _, counted := hard[name]; !counted {
			continue
		}
		entry := message.Unstated{Resource: name}
		for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
			stated := container.Resources.Requests
			if strings.HasPrefix(string(name), "limits.") {
				stated = container.Resources.Limits
			}
			if _, given := stated[baseResource(name)]; !given {
				entry.Containers = append(entry.Containers, container.Name)
			}
		}
		if len(entry.Containers) > 0 {
			unstated = append(unstated, entry)
		}
	}
	return unstated
}

// baseResource gives "cpu" for "limits.cpu", and "storage" for "fast.storageclass.storage.k8s.io/requests.storage".
func baseResource(name corev1.ResourceName) corev1.ResourceName {
	if strings.HasSuffix(string(name), "/requests.storage") {
		return corev1.ResourceStorage
	}
	return corev1.ResourceName(strings.TrimPrefix(strings.TrimPrefix(string(name), "limits."), "requests."))
}

// coversPod reports whether the pod is within all the quota's scopes.
func coversPod(quota *corev1.ResourceQuota, pod *corev1.Pod) bool {
	scopes := slices.Clone(ptr.Deref(quota.Spec.ScopeSelector, corev1.ScopeSelector{}).MatchExpressions)
	for _, scope := range quota.Spec.Scopes {
		scopes = append(scopes, corev1.ScopedResourceSelectorRequirement{ScopeName: scope, Operator: corev1.ScopeSelectorOpExists})
	}
	return !slices.ContainsFunc(scopes, func(scope corev1.ScopedResourceSelectorRequirement) bool { return !inScope(scope, pod) })
}

func inScope(scope corev1.ScopedResourceSelectorRequirement, pod *corev1.Pod) bool {
	switch scope.ScopeName {
	case corev1.ResourceQuotaScopeTerminating:
		return pod.Spec.ActiveDeadlineSeconds != nil
	case corev1.ResourceQuotaScopeNotTerminating:
		return pod.Spec.ActiveDeadlineSeconds == nil
	case corev1.ResourceQuotaScopeBestEffort:
		return isBestEffort(pod)
	case corev1.ResourceQuotaScopeNotBestEffort:
		return !isBestEffort(pod)
	case corev1.ResourceQuotaScopePriorityClass:
		class := pod.Spec.PriorityClassName
		switch scope.Operator {
		case corev1.ScopeSelectorOpIn:
			return slices.Contains(scope.Values, class)
		case corev1.ScopeSelectorOpNotIn:
			return !slices.Contains(scope.Values, class)
		case corev1.ScopeSelectorOpDoesNotExist:
			return class == ""
		}
		return class != ""
	}
	// For any other scope, the API server's refusal shows whether it applies.
	return false
}

func isBestEffort(pod *corev1.Pod) bool {
	usage := podUsage(pod)
	return !slices.ContainsFunc(mustBeStated, func(name corev1.ResourceName) bool {
		quantity := usage[name]
		return !quantity.IsZero()
	})
}
