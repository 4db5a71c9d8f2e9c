package volume

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/pvbind"
)

// Lost explains a PVC whose volume has gone, or has gone to another PVC.
func Lost(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) []diagnose.Finding {
	if claim.Status.Phase != corev1.ClaimLost {
		return nil
	}
	ref := state.PVCs.RefTo(claim)
	fate := "no longer exists"
	if !facts.Has(state.PVs) {
		fate = "is gone or belongs to another PVC"
	} else if facts.Cluster.PVs.Named(claim.Spec.VolumeName) != nil {
		fate = "is no longer bound to it"
	}
	return []diagnose.Finding{{
		Cause: PVCUnbindable, Subject: ref, Details: pvcDetails(claim),
		Summary:  text.Sprintf("%s is Lost: its volume %s %s.", ref, claim.Spec.VolumeName, fate),
		Evidence: EventsOf(facts, claim).Warnings(),
		Advice: []diagnose.Advice{{
			Text:    "If the disk still exists, create a volume of that name for it. Otherwise restore a backup to a new PVC:",
			Command: facts.KubectlOn("describe", ref),
		}},
	}}
}

// NamedPVUnusable explains a PVC that asks for one volume by name.
func NamedPVUnusable(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) []diagnose.Finding {
	name := claim.Spec.VolumeName
	if name == "" {
		return nil
	}
	ref := state.PVCs.RefTo(claim)
	asked := pvcDetails(claim)
	finding := diagnose.Finding{Cause: PVCUnbindable, Subject: ref, Details: asked, Evidence: EventsOf(facts, claim).Warnings()}
	seen, volume := facts.Has(state.PVs), facts.Cluster.PVs.Named(name)
	switch {
	case !seen:
		return []diagnose.Finding{notBoundYet(facts, claim, name)}
	case volume == nil:
		type key struct{}
		asked.DidYouMean = typo.Nearest(name, diagnose.Memo(facts, key{}, func() []string { return facts.Cluster.PVs.NamesIn("") }))
		finding.Summary = text.Sprintf("%s asks for volume %s, which does not exist.%s", ref, name, typo.Hint(asked.DidYouMean))
		finding.Advice = []diagnose.Advice{{
			Text: "Create that volume, or create the PVC again without volumeName. See the volumes:", Command: facts.Kubectl("get", "pv"),
		}}
		return []diagnose.Finding{finding}
	}
	mismatches := mismatchesOf(claim, volume)
	if len(mismatches) == 0 {
		return []diagnose.Finding{notBoundYet(facts, claim, name)}
	}
	finding.Summary = text.Sprintf("%s asks for volume %s, which %s.", ref, name, text.List(mismatches))
	finding.Advice = mismatchAdvice(facts, claim, volume)
	return []diagnose.Finding{finding}
}

// PVAvailable finds a PVC for which a volume is there, and only the binding is left.
func PVAvailable(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) []diagnose.Finding {
	delayed := fit.WaitsForConsumer(ClassOf(facts, claim))
	for _, volume := range unboundPVs(facts) {
		bindable := volume.Spec.ClaimRef == nil && !delayed || pvbind.IsReservedFor(volume, claim)
		if bindable && sameClass(claim, volume) && len(mismatchesOf(claim, volume)) == 0 {
			return []diagnose.Finding{notBoundYet(facts, claim, volume.Name)}
		}
	}
	return nil
}

// unboundPVs returns the few PVs that are not fully bound: either the PV or its PVC is in another phase.
func unboundPVs(facts *diagnose.Facts) []*corev1.PersistentVolume {
	facts.Has(state.PVs)
	type key struct{}
	return diagnose.Memo(facts, key{}, func() []*corev1.PersistentVolume {
		return facts.Cluster.PVs.Where(func(volume *corev1.PersistentVolume) bool {
			holder := volume.Spec.ClaimRef
			if holder == nil || volume.Status.Phase != corev1.VolumeBound {
				return true
			}
			claim := facts.Cluster.PVCs.Get(holder.Namespace, holder.Name)
			return claim == nil || claim.Status.Phase != corev1.ClaimBound
		})
	})
}

func sameClass(claim *corev1.PersistentVolumeClaim, volume *corev1.PersistentVolume) bool {
	return pvbind.PVClass(volume) == pvbind.PVCClass(claim)
}

func notBoundYet(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim, volume string) diagnose.Finding {
	ref, finding := state.PVCs.RefTo(claim), AboutPVC(facts, diagnose.Unknown, claim)
	waited := facts.Age(claim.CreationTimestamp.Time)
	if made := facts.Cluster.PVs.Named(volume); made != nil {
		waited = min(waited, facts.Age(made.CreationTimestamp.Time))
	}
	if waited < diagnose.StartTime {
		return diagnose.AsWaiting(finding, text.Sprintf("%s waits to be bound to volume %s.", ref, volume))
	}
	finding.Summary = text.Sprintf("%s has not been bound to volume %s in %s, and Unstick sees no reason.", ref, volume, text.Duration(waited))
	finding.Evidence = EventsOf(facts, claim).Warnings()
	finding.Advice = []diagnose.Advice{{
		Text: "Check the volume, and that the controller manager runs:", Command: facts.KubectlOn("describe", state.PVs.Ref("", volume)),
	}}
	return finding
}

// NoMatchingPV explains a PVC whose class makes no volumes, where no existing one will do.
// nodes are those that its pod may use, or nil for a PVC that binds at once.
func NoMatchingPV(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim, nodes fit.FilterResults) diagnose.Finding {
	ref, asked, finding := state.PVCs.RefTo(claim), pvcDetails(claim), AboutPVC(facts, PVCUnbindable, claim)
	finding.Details = asked
	wants := text.Sprintf("%s needs an existing %s volume %s", ref, asked.Size, ofClass(asked.Class))
	create := diagnose.Advice{
		Text:    "No provisioner creates volumes for this PVC. Create a PersistentVolume that matches it. See the ones that exist:",
		Command: facts.Kubectl("get", "pv"),
	}
	finding.Advice = []diagnose.Advice{create}

	closest, held := closestPV(facts, claim), matchingBoundPV(facts, claim, nodes)
	switch {
	case !facts.Has(state.PVs):
		finding.Summary = wants + ", and has been given none."
	case held != nil && (closest == nil || !sameClass(claim, closest)):
		asked.Volume = held.Name
		finding.Summary = text.Sprintf("%s, and none is free: %s.", wants, describeHeld(held))
	case held != nil && len(specMismatchesOf(claim, closest)) > 0:
		asked.Volume = held.Name
		finding.Summary = text.Sprintf("%s, and no free one fits: %s.", wants, describeHeld(held))
		finding.Evidence = append(finding.Evidence, text.Sprintf("Volume %s %s.", closest.Name, text.List(mismatchesOf(claim, closest))))
	case closest == nil:
		finding.Summary = wants + ", and none is free."
	case len(mismatchesOf(claim, closest)) == 0:
		asked.Volume = closest.Name
		finding.Summary = text.Sprintf("%s; %s would do, but is %s, where the pod cannot run.", wants, closest.Name, PlaceOf(closest).Where())
	default:
		asked.Volume = closest.Name
		finding.Summary = text.Sprintf("%s; the closest, %s, %s.", wants, closest.Name, text.List(mismatchesOf(claim, closest)))
		finding.Advice = append(mismatchAdvice(facts, claim, closest), create)
	}
	if held != nil {
		finding.Advice = append(finding.Advice, heldAdvice(facts, held))
	}
	return finding
}

// closestPV returns the PV with the fewest mismatches, or nil.
// It skips PVs that are bound, and PVs of another StorageClass that also differ in some other way.
func closestPV(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) *corev1.PersistentVolume {
	type candidate struct {
		*corev1.PersistentVolume
		otherClass, mismatches int
	}
	var candidates []candidate
	for _, volume := range unboundPVs(facts) {
		if volume.Status.Phase == corev1.VolumeBound {
			continue
		}
		if mismatches := len(mismatchesOf(claim, volume)); sameClass(claim, volume) {
			candidates = append(candidates, candidate{volume, 0, mismatches})
		} else if mismatches == 1 {
			candidates = append(candidates, candidate{volume, 1, mismatches})
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	return slices.MinFunc(candidates, func(a, b candidate) int {
		return cmp.Or(a.otherClass-b.otherClass, a.mismatches-b.mismatches, b.Spec.Capacity.Storage().Cmp(*a.Spec.Capacity.Storage()))
	}).PersistentVolume
}

// mismatchesOf lists why the volume cannot serve the PVC, each to follow the volume's name.
func mismatchesOf(claim *corev1.PersistentVolumeClaim, volume *corev1.PersistentVolume) []text.Text {
	var taken text.Text
	switch {
	case volume.DeletionTimestamp != nil:
		taken = "is being deleted"
	case volume.Spec.ClaimRef == nil || pvbind.IsReservedFor(volume, claim):
		return specMismatchesOf(claim, volume)
	case isLeftOver(volume):
		taken = text.Sprintf("is left over from an earlier %s (%s)", holderOf(volume), volume.Status.Phase)
	case volume.Status.Phase == corev1.VolumeBound:
		taken = text.Sprintf("is bound to %s", holderOf(volume))
	default:
		taken = text.Sprintf("is reserved for %s", holderOf(volume))
	}
	return append([]text.Text{taken}, specMismatchesOf(claim, volume)...)
}

// specMismatchesOf is mismatchesOf without regard to whether the volume is free.
func specMismatchesOf(claim *corev1.PersistentVolumeClaim, volume *corev1.PersistentVolume) []text.Text {
	var mismatches []text.Text
	say := func(format string, values ...any) { mismatches = append(mismatches, text.Sprintf(format, values...)) }

	reserved := pvbind.IsReservedFor(volume, claim)
	if size := volume.Spec.Capacity.Storage(); size.Cmp(*claim.Spec.Resources.Requests.Storage()) < 0 {
		say("holds only %s", size)
	}
	for _, mode := range claim.Spec.AccessModes {
		if !slices.Contains(volume.Spec.AccessModes, mode) {
			say("is not %s", mode)
		}
	}
	if !pvbind.HasVolumeMode(volume, claim) {
		say("has volumeMode %s", ptr.Deref(volume.Spec.VolumeMode, corev1.PersistentVolumeFilesystem))
	}
	if !sameClass(claim, volume) && !reserved {
		say("is %s", ofClass(pvbind.PVClass(volume)))
	}
	if ptr.Deref(claim.Spec.VolumeAttributesClassName, "") != ptr.Deref(volume.Spec.VolumeAttributesClassName, "") {
		say("has another volumeAttributesClassName")
	}
	if claim.Spec.Selector != nil && claim.Spec.VolumeName == "" && !reserved {
		if selector, err := metav1.LabelSelectorAsSelector(claim.Spec.Selector); err != nil || !selector.Matches(labels.Set(volume.Labels)) {
			say("does not match the selector %s", metav1.FormatLabelSelector(claim.Spec.Selector))
		}
	}
	return mismatches
}

func isLeftOver(volume *corev1.PersistentVolume) bool {
	return volume.Status.Phase == corev1.VolumeReleased || volume.Status.Phase == corev1.VolumeFailed
}

func ofClass(class string) string {
	if class == "" {
		return "of no class"
	}
	return "of class " + class
}

func mismatchAdvice(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim, volume *corev1.PersistentVolume) []diagnose.Advice {
	ref := state.PVs.RefTo(volume)
	earlier := volume.Spec.ClaimRef
	holdsOldData := earlier != nil && isLeftOver(volume) && !pvbind.IsReservedFor(volume, claim)
	if holdsOldData && earlier.Namespace != claim.Namespace {
		return []diagnose.Advice{{Text: text.Sprintf(
			"Volume %s still holds the data of a PVC in another namespace. Do not reuse it unless that data's owner agrees.", volume.Name)}}
	}
	if holdsOldData && len(mismatchesOf(claim, volume)) == 1 {
		// Pointing claimRef at this PVC, instead of clearing it, keeps any other PVC from binding first.
		patch := fmt.Sprintf(`{"spec":{"claimRef":{"namespace":%q,"name":%q,"uid":null,"resourceVersion":null}}}`, claim.Namespace, claim.Name)
		rebind := facts.KubectlOn("patch", ref, "-p", patch).In(claim.Namespace)
		return []diagnose.Advice{{
			Text: "The volume still holds the earlier PVC's data. If this PVC may have that data, bind the volume to it:", Command: rebind,
		}}
	}
	return []diagnose.Advice{{Text: "Correct the volume, or create the PVC again to match it:", Command: facts.KubectlOn("describe", ref)}}
}
