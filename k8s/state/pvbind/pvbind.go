// Package pvbind has the rules by which Kubernetes binds a PVC to a PV.
// k8s.io/component-helpers has them too, but importing it links every version of every API group. A test compares the two.
package pvbind

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/utils/ptr"
)

const (
	// BindCompletedAnnotation is on a PVC that has been bound.
	BindCompletedAnnotation = "pv.kubernetes.io/bind-completed"
	// SelectedNodeAnnotation, on a PVC, names the node for which the scheduler wants a volume made.
	SelectedNodeAnnotation = "volume.kubernetes.io/selected-node"
	// ProvisionerAnnotation and BetaProvisionerAnnotation name the provisioner that a PVC waits for.
	ProvisionerAnnotation     = "volume.kubernetes.io/storage-provisioner"
	BetaProvisionerAnnotation = "volume.beta.kubernetes.io/storage-provisioner"
	// ProvisionedByAnnotation is on a PV that a provisioner made.
	ProvisionedByAnnotation = "pv.kubernetes.io/provisioned-by"

	// NoProvisioner is the provisioner of a StorageClass whose PVs are made by hand.
	NoProvisioner = "kubernetes.io/no-provisioner"
)

// PVCClass returns the name of the PVC's StorageClass, or "".
func PVCClass(pvc *corev1.PersistentVolumeClaim) string {
	return className(pvc.Annotations, ptr.Deref(pvc.Spec.StorageClassName, ""))
}

// PVClass returns the name of the PV's StorageClass, or "".
func PVClass(pv *corev1.PersistentVolume) string {
	return className(pv.Annotations, pv.Spec.StorageClassName)
}

func className(annotations map[string]string, inSpec string) string {
	if annotated, has := annotations[corev1.BetaStorageClassAnnotation]; has {
		return annotated
	}
	return inSpec
}

// IsReservedFor reports whether the PV's claimRef means this PVC. One with no UID means any PVC of that name.
func IsReservedFor(pv *corev1.PersistentVolume, pvc *corev1.PersistentVolumeClaim) bool {
	ref := pv.Spec.ClaimRef
	return ref != nil && ref.Namespace == pvc.Namespace && ref.Name == pvc.Name && (ref.UID == "" || ref.UID == pvc.UID)
}

// HasVolumeMode reports whether the PV is a block device exactly if the PVC asks for one.
func HasVolumeMode(pv *corev1.PersistentVolume, pvc *corev1.PersistentVolumeClaim) bool {
	const unset = corev1.PersistentVolumeFilesystem
	return ptr.Deref(pv.Spec.VolumeMode, unset) == ptr.Deref(pvc.Spec.VolumeMode, unset)
}

// HasAccessModes reports whether the PV has every access mode that the PVC asks for.
func HasAccessModes(pv *corev1.PersistentVolume, pvc *corev1.PersistentVolumeClaim) bool {
	lacks := func(mode corev1.PersistentVolumeAccessMode) bool { return !slices.Contains(pv.Spec.AccessModes, mode) }
	return !slices.ContainsFunc(pvc.Spec.AccessModes, lacks)
}

// ControllersChoice returns the PV to which the PV controller would bind the PVC, or nil. The caller checks the access modes.
// A PVC that waits for its first consumer gets only a PV that is reserved for it.
func ControllersChoice(pvc *corev1.PersistentVolumeClaim, pvs []*corev1.PersistentVolume, waitsForConsumer bool) *corev1.PersistentVolume {
	return choose(pvc, pvs, nil, func(*corev1.PersistentVolume) bool { return !waitsForConsumer })
}

// SchedulersChoice returns the PV that the scheduler would take for the PVC on this node, or nil. It skips those that taken names.
func SchedulersChoice(
	pvc *corev1.PersistentVolumeClaim, pvs []*corev1.PersistentVolume, node *corev1.Node, taken map[string]*corev1.PersistentVolume,
) *corev1.PersistentVolume {
	pv := choose(pvc, pvs, taken, func(pv *corev1.PersistentVolume) bool { return HasAccessModes(pv, pvc) && reaches(pv, node) })
	// A reservation rules out every other PV, even on a node that cannot use the reserved one.
	if pv != nil && IsReservedFor(pv, pvc) && !reaches(pv, node) {
		return nil
	}
	return pv
}

// choose returns the first PV that is reserved for the PVC, or else the smallest free one that is acceptable.
func choose(
	pvc *corev1.PersistentVolumeClaim, pvs []*corev1.PersistentVolume, taken map[string]*corev1.PersistentVolume,
	acceptable func(*corev1.PersistentVolume) bool,
) (smallest *corev1.PersistentVolume) {
	selector := labels.Everything()
	if pvc.Spec.Selector != nil {
		var err error
		if selector, err = metav1.LabelSelectorAsSelector(pvc.Spec.Selector); err != nil {
			return nil
		}
	}
	class := PVCClass(pvc)
	for _, pv := range pvs {
		if _, isTaken := taken[pv.Name]; isTaken {
			continue
		}
		if IsReservedFor(pv, pvc) && canHold(pv, pvc) {
			return pv
		}
		free := pv.Spec.ClaimRef == nil && pv.Status.Phase == corev1.VolumeAvailable
		if !free || PVClass(pv) != class || smallest != nil && !isSmaller(pv.Spec.Capacity, smallest.Spec.Capacity) {
			continue
		}
		if canHold(pv, pvc) && selector.Matches(labels.Set(pv.Labels)) && acceptable(pv) {
			smallest = pv
		}
	}
	return smallest
}

// canHold has the conditions that even a reserved PV must meet.
func canHold(pv *corev1.PersistentVolume, pvc *corev1.PersistentVolumeClaim) bool {
	return pv.DeletionTimestamp == nil && !isSmaller(pv.Spec.Capacity, pvc.Spec.Resources.Requests) && HasVolumeMode(pv, pvc) &&
		ptr.Deref(pv.Spec.VolumeAttributesClassName, "") == ptr.Deref(pvc.Spec.VolumeAttributesClassName, "")
}

func isSmaller(a, b corev1.ResourceList) bool {
	size := a[corev1.ResourceStorage]
	return size.Cmp(b[corev1.ResourceStorage]) < 0
}

// reaches goes by the labels alone: Kubernetes does not show the name of the node to the affinity of a PV.
func reaches(pv *corev1.PersistentVolume, node *corev1.Node) bool {
	if pv.Spec.NodeAffinity == nil || pv.Spec.NodeAffinity.Required == nil {
		return true
	}
	unnamed := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Labels: node.Labels}}
	matches, err := nodeaffinity.NewLazyErrorNodeSelector(pv.Spec.NodeAffinity.Required).Match(unnamed)
	return matches && err == nil
}
