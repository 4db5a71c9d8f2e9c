package scrub

import (
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
)

// PVC keeps the spec and the status.
func PVC(claim *corev1.PersistentVolumeClaim) *corev1.PersistentVolumeClaim {
	status := claim.Status
	status.Conditions = conditionMessages(status.Conditions, func(c *corev1.PersistentVolumeClaimCondition) *string { return &c.Message })
	return &corev1.PersistentVolumeClaim{ObjectMeta: FixableMeta(&claim.ObjectMeta), Spec: claim.Spec, Status: status}
}

// PV drops the mount options, and the volume sources and attributes that may hold a credential.
func PV(volume *corev1.PersistentVolume) *corev1.PersistentVolume {
	spec, status := volume.Spec, volume.Status
	spec.MountOptions, status.Message = nil, Text(status.Message)
	spec.PersistentVolumeSource = corev1.PersistentVolumeSource{
		GCEPersistentDisk: spec.GCEPersistentDisk, AWSElasticBlockStore: spec.AWSElasticBlockStore,
		NFS: spec.NFS, Local: spec.Local, HostPath: spec.HostPath,
	}
	if csi := volume.Spec.CSI; csi != nil {
		spec.CSI = &corev1.CSIPersistentVolumeSource{
			Driver: csi.Driver, VolumeHandle: csi.VolumeHandle, ReadOnly: csi.ReadOnly, VolumeAttributes: diskParameters(csi.VolumeAttributes),
		}
	}
	return &corev1.PersistentVolume{ObjectMeta: Meta(&volume.ObjectMeta), Spec: spec, Status: status}
}

// StorageClass keeps the provisioner, the topology and the parameters that describe a disk.
func StorageClass(class *storagev1.StorageClass) *storagev1.StorageClass {
	return &storagev1.StorageClass{
		ObjectMeta: MetaWithoutLabels(&class.ObjectMeta), Provisioner: class.Provisioner, Parameters: diskParameters(class.Parameters),
		VolumeBindingMode: class.VolumeBindingMode, AllowedTopologies: class.AllowedTopologies, AllowVolumeExpansion: class.AllowVolumeExpansion,
	}
}

// CSINode keeps the drivers.
func CSINode(node *storagev1.CSINode) *storagev1.CSINode {
	return &storagev1.CSINode{ObjectMeta: MetaWithoutLabels(&node.ObjectMeta), Spec: node.Spec}
}

// VolumeAttachment drops the inline volume and the attachment metadata.
func VolumeAttachment(attachment *storagev1.VolumeAttachment) *storagev1.VolumeAttachment {
	spec, status := attachment.Spec, attachment.Status
	spec.Source.InlineVolumeSpec, status.AttachmentMetadata = nil, nil
	status.AttachError, status.DetachError = volumeError(status.AttachError), volumeError(status.DetachError)
	return &storagev1.VolumeAttachment{ObjectMeta: MetaWithoutLabels(&attachment.ObjectMeta), Spec: spec, Status: status}
}

func volumeError(failure *storagev1.VolumeError) *storagev1.VolumeError {
	if failure == nil {
		return nil
	}
	scrubbed := *failure
	scrubbed.Message = Text(failure.Message)
	return &scrubbed
}
