package volume

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/pvbind"
)

// matchingBoundPV returns a volume that would serve the PVC if another PVC were not bound to it, or nil.
// Given the nodes that the PVC's pod may use, it leaves out volumes that are somewhere else.
func matchingBoundPV(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim, nodes fit.FilterResults) *corev1.PersistentVolume {
	class := pvbind.PVCClass(claim)
	// A StatefulSet's PVCs all ask for the same. Marshalling generated types cannot fail.
	spec, _ := claim.Spec.Marshal()
	type key struct{ class, spec string }
	type byClass struct{}
	matching := diagnose.Memo(facts, key{class, string(spec)}, func() []*corev1.PersistentVolume {
		ofClass := diagnose.Lookup(facts, byClass{}, facts.Cluster.PVs, pvbind.PVClass, class)
		return slices.DeleteFunc(slices.Clone(ofClass), func(volume *corev1.PersistentVolume) bool {
			held := volume.Status.Phase == corev1.VolumeBound && volume.Spec.ClaimRef != nil && volume.DeletionTimestamp == nil
			return !held || len(specMismatchesOf(claim, volume)) > 0
		})
	})
	if len(matching) == 0 {
		return nil
	}
	hosts, zones := sets.New[string](), sets.New[string]()
	for node := range nodes.Nodes() {
		hosts.Insert(node.Labels[corev1.LabelHostname])
		zones.Insert(state.ZoneOf(node))
	}
	for _, volume := range matching {
		place := PlaceOf(volume)
		near := (len(place.Hosts) == 0 || hosts.HasAny(place.Hosts...)) && (len(place.Zones) == 0 || zones.HasAny(place.Zones...))
		if (near || len(nodes) == 0) && holderOf(volume) != state.PVCs.RefTo(claim) {
			return volume
		}
	}
	return nil
}

func holderOf(volume *corev1.PersistentVolume) state.Ref {
	return state.PVCs.Ref(volume.Spec.ClaimRef.Namespace, volume.Spec.ClaimRef.Name)
}

func describeHeld(volume *corev1.PersistentVolume) text.Text {
	return text.Sprintf("%s matches, but is bound to %s", volume.Name, holderOf(volume))
}

// heldAdvice does not suggest deleting the PVC that is bound to the volume, since that could delete its data.
func heldAdvice(facts *diagnose.Facts, volume *corev1.PersistentVolume) diagnose.Advice {
	return diagnose.Advice{
		Text:    text.Sprintf("Volume %s, and a volume serves one PVC at a time. See whether that one is still used:", describeHeld(volume)),
		Command: facts.KubectlOn("describe", holderOf(volume)),
	}
}
