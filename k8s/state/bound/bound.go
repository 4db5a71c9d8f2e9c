// Package bound limits extreme values that the API server accepts, so that one tenant's object cannot stall or skew the diagnosis of others.
package bound

import (
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Object bounds the quantities and times of an object, in place. A kind that has none needs no case here.
func Object(object metav1.Object) {
	switch o := object.(type) {
	case *corev1.Pod:
		boundPodSpec(&o.Spec)
		boundStatuses(o.Status.InitContainerStatuses)
		boundStatuses(o.Status.ContainerStatuses)
	case *corev1.Node:
		boundQuantities(o.Status.Capacity, o.Status.Allocatable)
	case *corev1.PersistentVolumeClaim:
		boundClaim(o)
	case *corev1.PersistentVolume:
		boundQuantities(o.Spec.Capacity)
	case *corev1.ResourceQuota:
		boundQuantities(o.Spec.Hard, o.Status.Hard, o.Status.Used)
	case *corev1.LimitRange:
		for _, item := range o.Spec.Limits {
			boundQuantities(item.Min, item.Max, item.Default, item.DefaultRequest, item.MaxLimitRequestRatio)
		}
	case *appsv1.Deployment:
		boundPodSpec(&o.Spec.Template.Spec)
	case *appsv1.ReplicaSet:
		boundPodSpec(&o.Spec.Template.Spec)
	case *appsv1.DaemonSet:
		boundPodSpec(&o.Spec.Template.Spec)
	case *batchv1.Job:
		boundPodSpec(&o.Spec.Template.Spec)
	case *appsv1.StatefulSet:
		boundPodSpec(&o.Spec.Template.Spec)
		for i := range o.Spec.VolumeClaimTemplates {
			boundClaim(&o.Spec.VolumeClaimTemplates[i])
		}
	case *resourcev1.ResourceClaim:
		boundDeviceRequests(o.Spec.Devices.Requests)
	case *resourcev1.ResourceClaimTemplate:
		boundDeviceRequests(o.Spec.Spec.Devices.Requests)
	case *corev1.Event:
		boundEventTimes(o)
	}
}

func boundPodSpec(spec *corev1.PodSpec) {
	boundQuantities(spec.Overhead)
	boundRequirements(spec.Resources)
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			boundRequirements(&containers[i].Resources)
		}
	}
	for i := range spec.Volumes {
		if emptyDir := spec.Volumes[i].EmptyDir; emptyDir != nil && emptyDir.SizeLimit != nil {
			boundQuantity(emptyDir.SizeLimit)
		}
	}
}

func boundStatuses(statuses []corev1.ContainerStatus) {
	for i := range statuses {
		boundQuantities(statuses[i].AllocatedResources)
		boundRequirements(statuses[i].Resources)
	}
}

func boundRequirements(requirements *corev1.ResourceRequirements) {
	if requirements != nil {
		boundQuantities(requirements.Requests, requirements.Limits)
	}
}

func boundClaim(claim *corev1.PersistentVolumeClaim) {
	boundQuantities(claim.Spec.Resources.Requests, claim.Spec.Resources.Limits, claim.Status.Capacity, claim.Status.AllocatedResources)
}

// boundEventTimes clears a time that cannot be true. An event's writer chooses all but its creation time.
func boundEventTimes(event *corev1.Event) {
	const lastYear = 9999
	times := []*time.Time{&event.FirstTimestamp.Time, &event.LastTimestamp.Time, &event.EventTime.Time}
	if event.Series != nil {
		times = append(times, &event.Series.LastObservedTime.Time)
	}
	created := event.CreationTimestamp.Time
	for _, at := range times {
		longAfterCreation := !created.IsZero() && at.After(created.AddDate(1, 0, 0))
		if longAfterCreation || at.Before(time.Time{}) || at.UTC().Year() > lastYear {
			*at = time.Time{}
		}
	}
}
