// Package scrub cuts API objects down to the fields that a diagnosis reads, and redacts the credentials in what is left.
// The cache and snapshots use the same functions, so a snapshot is safe to share and gives the same diagnosis.
//
// Each function names the fields to keep, so that a field added to the API later cannot leak. None changes its argument.
package scrub

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/k8s/state/managedby"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// keptAnnotations are prefixes of annotations that controllers write and rules read. Any other may hold a credential.
var keptAnnotations = []string{
	"volume.kubernetes.io/", "volume.beta.kubernetes.io/", "pv.kubernetes.io/",
	"storageclass.kubernetes.io/", "storageclass.beta.kubernetes.io/",
	wellknown.RevisionAnnotation, wellknown.RestartedAnnotation,
	"kueue.x-k8s.io/pod-group-total-count",
	wellknown.IgnoreAnnotation, wellknown.TransferJobAnnotation, wellknown.GoogleAccountAnnotation,
	"kubectl.kubernetes.io/default-container",
	wellknown.DoNotDisruptAnnotation, wellknown.SafeToEvictAnnotation, wellknown.TerminationTimeAnnotation,
	"weave.works/kured-reboot-in-progress", "aws-node-termination-handler/",
	"cluster.x-k8s.io/delete-machine", "machineconfiguration.openshift.io/desiredDrain", "machineconfiguration.openshift.io/lastAppliedDrain",
}

// keptParameters are the storage class parameters and volume attributes that describe a disk.
var keptParameters = []string{
	"type", "replication-type", "provisioned-iops-on-create", "provisioned-throughput-on-create",
	"enable-multi-zone-provisioning", "bucketName", "server", "share", "kmsKeyId",
}

// Meta is for a kind whose labels a selector or a rule may read.
func Meta(meta *metav1.ObjectMeta) metav1.ObjectMeta {
	scrubbed := MetaWithoutLabels(meta)
	scrubbed.Labels = Labels(meta.Labels)
	return scrubbed
}

// MetaWithoutLabels keeps the identity, the owners, the annotations that rules read, and what holds up a deletion.
func MetaWithoutLabels(meta *metav1.ObjectMeta) metav1.ObjectMeta {
	scrubbed := metav1.ObjectMeta{
		Name: meta.Name, GenerateName: meta.GenerateName, Namespace: meta.Namespace,
		UID: meta.UID, ResourceVersion: meta.ResourceVersion, Generation: meta.Generation,
		CreationTimestamp: meta.CreationTimestamp, DeletionTimestamp: meta.DeletionTimestamp,
		OwnerReferences: meta.OwnerReferences,
		Annotations: only(meta.Annotations, func(key string) bool {
			hasPrefix := func(prefix string) bool { return strings.HasPrefix(key, prefix) }
			return key != corev1.MountOptionAnnotation && slices.ContainsFunc(keptAnnotations, hasPrefix)
		}),
	}
	if meta.DeletionTimestamp != nil {
		scrubbed.Finalizers, scrubbed.DeletionGracePeriodSeconds = meta.Finalizers, meta.DeletionGracePeriodSeconds
	}
	return scrubbed
}

// FixableMeta is Meta for a kind that a fix can change. It also keeps what shows who manages the object.
func FixableMeta(meta *metav1.ObjectMeta) metav1.ObjectMeta {
	scrubbed := Meta(meta)
	KeepManager(&scrubbed, meta)
	return scrubbed
}

// KeepManager gives a scrubbed object what shows who manages the original.
func KeepManager(scrubbed, original metav1.Object) {
	with := func(kept, all map[string]string, keys []string) map[string]string {
		marks := only(all, func(key string) bool { return slices.Contains(keys, key) })
		if marks == nil {
			return kept
		}
		for key, value := range marks {
			marks[key] = Text(value)
		}
		maps.Copy(marks, kept)
		return marks
	}
	scrubbed.SetLabels(with(scrubbed.GetLabels(), original.GetLabels(), managedby.Labels))
	scrubbed.SetAnnotations(with(scrubbed.GetAnnotations(), original.GetAnnotations(), managedby.Annotations))

	var writers []metav1.ManagedFieldsEntry
	for _, entry := range original.GetManagedFields() {
		if managedby.Reads(original, entry) {
			writers = append(writers, metav1.ManagedFieldsEntry{Manager: entry.Manager})
		}
	}
	scrubbed.SetManagedFields(writers)
}

func diskParameters(parameters map[string]string) map[string]string {
	return only(parameters, func(key string) bool { return slices.Contains(keptParameters, key) })
}

func only(all map[string]string, keep func(key string) bool) map[string]string {
	var kept map[string]string
	for key, value := range all {
		if !keep(key) {
			continue
		}
		if kept == nil {
			kept = map[string]string{}
		}
		kept[key] = Text(value)
	}
	return kept
}
