package deletion

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// isToBeDeleted includes a volume whose PVC has gone. Its provisioner deletes the disk first, and the object only then.
func isToBeDeleted(pv *corev1.PersistentVolume) bool {
	released := pv.Status.Phase == corev1.VolumeReleased || pv.Status.Phase == corev1.VolumeFailed
	return isDeleted(pv) || released && pv.Spec.PersistentVolumeReclaimPolicy == corev1.PersistentVolumeReclaimDelete
}

// deletedVolume counts from the later of the deletion and the release.
func deletedVolume(pv *corev1.PersistentVolume) deleted {
	d := deleted{Ref: state.PVs.RefTo(pv), kind: state.PVs, labels: pv.Labels}
	if isDeleted(pv) {
		d.Deletion = *state.DeletionOf(pv)
	}
	if changed := pv.Status.LastPhaseTransitionTime; changed != nil && changed.After(d.Since) {
		d.Since = changed.Time
	}
	return d
}

func explainVolume(facts *diagnose.Facts, pv *corev1.PersistentVolume) []diagnose.Finding {
	d := deletedVolume(pv)
	if facts.Age(d.Since) < cleanupTime {
		return nil
	}
	if pv.Status.Phase == corev1.VolumeBound && pv.Spec.ClaimRef != nil && slices.Contains(d.Finalizers, pvProtection) {
		return volumeBound(facts, pv, d)
	}
	failures := failuresSince(facts, d.Ref, d)
	if !isDeleted(pv) {
		// Without a report, it may be a volume that someone made by hand and that no provisioner looks after.
		if failures = failures.WithReason("VolumeFailedDelete"); len(failures) == 0 && pv.Status.Phase != corev1.VolumeFailed {
			return nil
		}
		if d.Since = cmp.Or(d.Since, failures.FirstSeen(), pv.CreationTimestamp.Time); facts.Age(d.Since) < cleanupTime {
			return nil
		}
	}
	if attached := attachmentsWhere(facts, func(a *storagev1.VolumeAttachment) bool {
		return ptr.Deref(a.Spec.Source.PersistentVolumeName, "") == pv.Name
	}); len(attached) > 0 {
		return one(stillAttached(facts, d, attached[0]))
	}
	if len(d.Finalizers) == 0 {
		return diskNotDeleted(facts, pv, d, failures)
	}
	finalizers := slices.DeleteFunc(slices.Clone(d.Finalizers), func(finalizer string) bool { return finalizer == pvProtection })
	h := d.describeFinalizer(facts, append(finalizers, pvProtection)[0])
	if csi := pv.Spec.CSI; csi != nil && strings.HasPrefix(h.finalizer, "external-") {
		h.owner.name, h.owner.workloads = "driver "+csi.Driver, controllersOf(csi.Driver)
		// Most drivers' controllers have no name that could be known, and some run in the control plane.
		h.owner.guessed = len(h.owner.workloads) == 0
	}
	return h.explain(facts)
}

// controllersOf derives the name of a CSI driver's controller workload from the driver's name, where that is possible.
func controllersOf(driver string) []string {
	if product, isAWS := strings.CutSuffix(driver, ".csi.aws.com"); isAWS && product != "s3" {
		return []string{product + "-csi-controller"}
	}
	return nil
}

func volumeBound(facts *diagnose.Facts, pv *corev1.PersistentVolume, d deleted) []diagnose.Finding {
	ref := state.PVCs.Ref(pv.Spec.ClaimRef.Namespace, pv.Spec.ClaimRef.Name)
	claim := facts.Cluster.PVCs.Get(ref.Namespace, ref.Name)
	switch {
	case claim != nil && isDeleted(claim):
		return d.behind(facts.Explain(ref))
	case claim == nil && facts.HasAll(state.PVCs):
		return d.describeFinalizer(facts, pvProtection).explain(facts)
	}
	finding, details := d.finding()
	details.setOwner(ownerOf(pvProtection))
	details.UsedBy, finding.Related = []state.Ref{ref}, []state.Ref{ref}
	finding.Summary = text.Sprintf("%s: %s is still bound to it. It keeps working until that PVC is deleted.", d.summaryPrefix(facts), ref)
	finding.Advice = append(retainAdvice(facts, pv.Name), diagnose.Advice{
		Text:    "A deletion cannot be cancelled. To finish it, delete the PVC once nothing needs its data. See which pods use it:",
		Command: facts.KubectlOn("describe", ref),
	})
	return one(finding)
}

func attachmentsWhere(facts *diagnose.Facts, wanted func(*storagev1.VolumeAttachment) bool) []*storagev1.VolumeAttachment {
	facts.Has(state.VolumeAttachments)
	return facts.Cluster.VolumeAttachments.Where(wanted)
}

// stillAttached has the attachment as its subject, which a deleted node and a deleted volume may both wait for.
func stillAttached(facts *diagnose.Facts, d deleted, attachment *storagev1.VolumeAttachment) diagnose.Finding {
	ref, node := state.VolumeAttachments.RefTo(attachment), attachment.Spec.NodeName
	finding, details := d.finding()
	finding.Subject, details.Node, details.WaitsFor = ref, node, "the disk to be detached"
	what := text.Sprintf("it from node %s", node)
	if d.Is(state.Nodes) {
		what = text.Sprintf("volume %s from it", ptr.Deref(attachment.Spec.Source.PersistentVolumeName, attachment.Name))
	} else if facts.Cluster.Nodes.Named(node) == nil && facts.HasAll(state.Nodes) {
		what += ", which no longer exists"
	}
	finding.Summary = text.Sprintf("%s cannot be deleted: driver %s has not detached %s.", d.Ref, attachment.Spec.Attacher, what)
	if failure := cmp.Or(attachment.Status.DetachError, attachment.Status.AttachError); failure != nil {
		finding.Evidence = []text.Text{diagnose.Quote("VolumeAttachment", failure.Message)}
	}
	finding.Advice = []diagnose.Advice{{Text: "See why it is not detached:", Command: facts.KubectlOn("describe", ref)}, volume.DriverLogAdvice(facts)}
	if len(attachment.Finalizers) > 0 {
		finding.Advice = append(finding.Advice, diagnose.Advice{
			Text: "Only as a last resort, and once the storage system shows the disk detached or its machine gone, remove the attachment's " +
				"finalizer. A disk that is in fact attached stays so, and a second writer can corrupt it:",
			Command: removeFinalizer(facts, ref, attachment.Finalizers, attachment.Finalizers[0]),
		})
	}
	return finding
}

// diskNotDeleted covers a released volume whose provisioner says that it cannot delete the disk.
func diskNotDeleted(facts *diagnose.Facts, pv *corev1.PersistentVolume, d deleted, failures diagnose.Events) []diagnose.Finding {
	if isDeleted(pv) {
		return nil
	}
	finding, details := d.finding()
	details.WaitsFor = "the disk to be deleted"
	finding.Summary = text.Sprintf("%s has had no PVC for %s and is to be deleted, but its provisioner fails to delete the disk.",
		d.Ref, text.Duration(facts.Age(d.Since)))
	finding.Evidence = append(failures.Warnings(), diagnose.Quote("Volume", pv.Status.Message))
	finding.Advice = []diagnose.Advice{
		{Text: "Correct what the error names, and it is tried again:", Command: facts.KubectlOn("describe", d.Ref)},
		{Text: "Or stop the attempts and keep the disk. It is billed until you delete it by hand:", Command: volume.RetainAdvice(facts, pv.Name).Command},
	}
	return one(finding)
}

// statusOfVolume is for one that has not been deleted.
func statusOfVolume(facts *diagnose.Facts, pv *corev1.PersistentVolume) diagnose.Status {
	switch bound := pv.Spec.ClaimRef; {
	case pv.Status.Phase == corev1.VolumeAvailable:
		return diagnose.Status{Health: diagnose.Healthy, Summary: "is healthy: available, with no PVC bound to it"}
	case pv.Status.Phase == corev1.VolumeFailed:
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: "has lost its PVC, and could not be reclaimed"}
	case isToBeDeleted(pv):
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: "has lost its PVC, and waits for a provisioner to delete it"}
	case pv.Status.Phase == corev1.VolumeReleased:
		return diagnose.Status{Health: diagnose.Gone, Summary: "is released: its PVC has gone, and its reclaim policy keeps the data"}
	case pv.Status.Phase == corev1.VolumeBound && bound != nil:
		claim := state.PVCs.Ref(bound.Namespace, bound.Name)
		if volume.HasStuckPod(facts, claim) {
			return diagnose.Status{Health: diagnose.Unhealthy, Summary: text.Sprintf("is bound to %s, whose pod is not ready; ask about that namespace", claim)}
		}
		return diagnose.Status{Health: diagnose.Healthy, Summary: text.Sprintf("is healthy: bound to %s", claim)}
	}
	return diagnose.Status{Health: diagnose.Unhealthy, Summary: "is not available yet"}
}
