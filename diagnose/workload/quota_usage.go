package workload

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/admission"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/pvbind"
)

// admittedPod returns the template's pod as a quota would see it.
func admittedPod(facts *diagnose.Facts, workload *state.Workload) *corev1.Pod {
	return admission.WithResourceDefaults(facts, workload.Namespace, workload.Template)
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

// nextPVCs returns the PVCs that a StatefulSet must make for its next pod.
func nextPVCs(facts *diagnose.Facts, workload *state.Workload) []*corev1.PersistentVolumeClaim {
	if workload.StatefulSet == nil || len(workload.StatefulSet.ClaimTemplates) == 0 || !facts.Has(state.PVCs) {
		return nil
	}
	var claims []*corev1.PersistentVolumeClaim
	pod := nextPodName(facts, workload)
	for _, claim := range workload.StatefulSet.ClaimTemplates {
		if claim.Name += "-" + pod; facts.Cluster.PVCs.Get(workload.Namespace, claim.Name) == nil {
			claims = append(claims, &claim)
		}
	}
	return claims
}

// pvcUsage returns what those of the PVCs that are in the quota's scopes count for, under each name that it may use.
func pvcUsage(facts *diagnose.Facts, quota *corev1.ResourceQuota, claims ...*corev1.PersistentVolumeClaim) corev1.ResourceList {
	usage := corev1.ResourceList{}
	add := func(name string, quantity resource.Quantity) {
		total := usage[corev1.ResourceName(name)]
		total.Add(quantity)
		usage[corev1.ResourceName(name)] = total
	}
	one := *resource.NewQuantity(1, resource.DecimalSI)
	for _, claim := range claims {
		if !coversPVC(quota, claim) {
			continue
		}
		add("count/persistentvolumeclaims", one)
		for _, prefix := range diagnose.Distinct([]string{"", classQuotaPrefix(facts, claim)}) {
			add(prefix+"persistentvolumeclaims", one)
			add(prefix+"requests.storage", *claim.Spec.Resources.Requests.Storage())
		}
	}
	return usage
}

// classQuotaDomain follows a class's name in the resources that count only its PVCs.
const classQuotaDomain = ".storageclass.storage.k8s.io/"

// AdmittedClass returns a new PVC's StorageClass, or "". Admission gives one that names none the newest default.
func AdmittedClass(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) string {
	class := pvbind.PVCClass(claim)
	if class == "" && claim.Spec.StorageClassName == nil && facts.Has(state.StorageClasses) {
		if defaults := facts.Cluster.StorageClasses.Where(fit.IsDefaultClass); len(defaults) > 0 {
			class = slices.MaxFunc(defaults, func(a, b *storagev1.StorageClass) int {
				return a.CreationTimestamp.Compare(b.CreationTimestamp.Time)
			}).Name
		}
	}
	return class
}

func classQuotaPrefix(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) string {
	class := AdmittedClass(facts, claim)
	if class == "" {
		return ""
	}
	return class + classQuotaDomain
}

// countsPVCs reports whether PVCs, and not pods, use up the resource.
func countsPVCs(name corev1.ResourceName) bool {
	return baseResource(name) == corev1.ResourceStorage || strings.HasSuffix(string(name), string(corev1.ResourcePersistentVolumeClaims))
}

// nextPodName returns the first of a StatefulSet's pods that does not exist.
func nextPodName(facts *diagnose.Facts, workload *state.Workload) string {
	name := func(i int32) string { return fmt.Sprintf("%s-%d", workload.Name, workload.StatefulSet.FirstOrdinal+i) }
	for i := range int32(len(podsOwnedBy(facts, workload))) {
		if facts.Cluster.Pods.Get(workload.Namespace, name(i)) == nil {
			return name(i)
		}
	}
	return name(workload.Existing)
}

// mustBeStated are the resources that every container has to state once a quota counts them.
var mustBeStated = []corev1.ResourceName{
	corev1.ResourceCPU, corev1.ResourceLimitsCPU, corev1.ResourceLimitsMemory, corev1.ResourceMemory, corev1.ResourceRequestsCPU,
	corev1.ResourceRequestsMemory,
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
