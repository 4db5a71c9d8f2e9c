package intern

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Object interns what objects tend to repeat, in an object that package scrub has just made, and returns it.
// What that still shares with its original is copied before it is changed.
func Object[O metav1.Object](scrubbed O) O {
	scrubbed.SetNamespace(String(scrubbed.GetNamespace()))
	scrubbed.SetLabels(Labels(scrubbed.GetLabels()))
	scrubbed.SetAnnotations(Labels(scrubbed.GetAnnotations()))
	scrubbed.SetOwnerReferences(each(scrubbed.GetOwnerReferences(), func(owner *metav1.OwnerReference) {
		Strings(&owner.APIVersion, &owner.Kind)
	}))
	switch o := any(scrubbed).(type) {
	case *corev1.Pod:
		podSpec(&o.Spec)
		podStatus(&o.Status)
	case *corev1.Node:
		resources(&o.Status.Capacity, &o.Status.Allocatable)
		o.Status.Conditions = each(o.Status.Conditions, func(c *corev1.NodeCondition) {
			c.Type, c.Status = String(c.Type), String(c.Status)
			Strings(&c.Reason, &c.Message)
		})
	case *corev1.PersistentVolumeClaim:
		resources(&o.Spec.Resources.Requests, &o.Status.Capacity, &o.Status.AllocatedResources)
	case *corev1.PersistentVolume:
		resources(&o.Spec.Capacity)
		Strings(&o.Spec.StorageClassName)
	case *storagev1.VolumeAttachment:
		Strings(&o.Spec.Attacher, &o.Spec.NodeName)
	case *corev1.ResourceQuota:
		resources(&o.Spec.Hard, &o.Status.Hard)
	case *corev1.Service:
		o.Spec.Selector = Labels(o.Spec.Selector)
	case *policyv1.PodDisruptionBudget:
		if selector := o.Spec.Selector; selector != nil {
			o.Spec.Selector = &metav1.LabelSelector{MatchLabels: Labels(selector.MatchLabels), MatchExpressions: selector.MatchExpressions}
		}
	}
	return scrubbed
}

// Template is Object for a pod template.
func Template(scrubbed corev1.PodTemplateSpec) *corev1.PodTemplateSpec {
	scrubbed.Labels = Labels(scrubbed.Labels)
	podSpec(&scrubbed.Spec)
	return &scrubbed
}

func podSpec(spec *corev1.PodSpec) {
	spec.NodeSelector = Labels(spec.NodeSelector)
	Strings(&spec.NodeName, &spec.SchedulerName, &spec.ServiceAccountName)
	// Scrubbing has copied the containers.
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			resources(&containers[i].Resources.Requests, &containers[i].Resources.Limits)
		}
	}
}

func podStatus(status *corev1.PodStatus) {
	status.Conditions = each(status.Conditions, func(c *corev1.PodCondition) {
		c.Type, c.Status = String(c.Type), String(c.Status)
		Strings(&c.Reason, &c.Message)
	})
	// Scrubbing has copied the statuses, but not their resources.
	for _, containers := range [][]corev1.ContainerStatus{status.InitContainerStatuses, status.ContainerStatuses} {
		for i := range containers {
			container := &containers[i]
			Strings(&container.Name, &container.Image)
			resources(&container.AllocatedResources)
			if container.Resources != nil {
				container.Resources = new(*container.Resources)
				resources(&container.Resources.Requests, &container.Resources.Limits)
			}
		}
	}
}

func resources(lists ...*corev1.ResourceList) {
	for _, list := range lists {
		*list = Resources(*list)
	}
}

// each changes a copy of the items, which also lacks the spare capacity that decoding leaves.
func each[T any](items []T, change func(*T)) []T {
	items = slices.Clone(items)
	for i := range items {
		change(&items[i])
	}
	return items
}
