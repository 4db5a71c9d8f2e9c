package deploys

import (
	"hash/crc32"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	volumehelper "k8s.io/component-helpers/storage/volume"

	"github.com/unstick-bot/unstick/k8s/state"
)

// The lab has no kubelet and no CSI driver. These stand in for them, and leave every decision to the real controllers.

// canStart reports whether the pod's ConfigMaps exist, and the attach-detach controller has had its disks attached to its node.
func (st *stage) canStart(pod *corev1.Pod) bool {
	for _, source := range pod.Spec.Containers[0].EnvFrom {
		if _, err := st.seen.Core().V1().ConfigMaps().Lister().ConfigMaps(pod.Namespace).Get(source.ConfigMapRef.Name); err != nil {
			return false
		}
	}
	return !slices.ContainsFunc(st.disksOf(pod), func(disk string) bool { return st.attachedTo(disk) != pod.Spec.NodeName })
}

// disksOf names the pod's volumes that need attaching. A PVC that is not seen to be bound gives "".
func (st *stage) disksOf(pod *corev1.Pod) (disks []string) {
	for _, name := range state.FootprintOf(pod).PVCs {
		claim, err := st.seen.Core().V1().PersistentVolumeClaims().Lister().PersistentVolumeClaims(pod.Namespace).Get(name)
		switch {
		case err != nil:
			disks = append(disks, "")
		case *claim.Spec.StorageClassName != pod.Namespace+localClass:
			disks = append(disks, claim.Spec.VolumeName)
		}
	}
	return disks
}

func (st *stage) attachedTo(disk string) (node string) {
	for _, attachment := range all(st.seen.Storage().V1().VolumeAttachments().Lister()) {
		if *attachment.Spec.Source.PersistentVolumeName == disk && attachment.Status.Attached {
			return attachment.Spec.NodeName
		}
	}
	return ""
}

// runDriver provisions and attaches what it is asked to, and reports whether there was anything.
func (st *stage) runDriver() (busy bool) {
	for _, claim := range all(st.seen.Core().V1().PersistentVolumeClaims().Lister()) {
		if claim.Annotations[volumehelper.AnnStorageProvisioner] == diskDriver && claim.Status.Phase == corev1.ClaimPending {
			busy = true
			st.provision(claim)
		}
	}
	for _, attachment := range all[*storagev1.VolumeAttachment](st.seen.Storage().V1().VolumeAttachments().Lister()) {
		if !attachment.Status.Attached {
			busy = true
			st.unlessGone(st.Client.StorageV1().VolumeAttachments().Patch(st.t.Context(), attachment.Name, types.MergePatchType,
				[]byte(`{"status":{"attached":true}}`), metav1.PatchOptions{}, "status"))
		}
	}
	return busy
}

func (st *stage) provision(claim *corev1.PersistentVolumeClaim) {
	name := "pvc-" + string(claim.UID)
	if _, err := st.seen.Core().V1().PersistentVolumes().Lister().Get(name); err == nil {
		return
	}
	zones := st.scenarios[slices.IndexFunc(st.scenarios, func(s *scenario) bool { return s.name == claim.Namespace })].zones
	zone := zones[crc32.ChecksumIEEE([]byte(name))%uint32(len(zones))]
	if node, err := st.seen.Core().V1().Nodes().Lister().Get(claim.Annotations[volumehelper.AnnSelectedNode]); err == nil {
		zone = state.ZoneOf(node)
	}
	volume := &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: volumeSpec(*claim.Spec.StorageClassName, corev1.LabelTopologyZone, zone)}
	volume.Spec.AccessModes, volume.Spec.CSI = claim.Spec.AccessModes, &corev1.CSIPersistentVolumeSource{Driver: diskDriver, VolumeHandle: name}
	volume.Spec.ClaimRef = &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID}
	if _, err := st.Client.CoreV1().PersistentVolumes().Create(st.t.Context(), volume, metav1.CreateOptions{}); !apierrors.IsAlreadyExists(err) {
		st.must(nil, err)
	}
}

func (st *stage) unlessGone(_ any, err error) {
	st.t.Helper()
	if !apierrors.IsNotFound(err) {
		st.must(nil, err)
	}
}
