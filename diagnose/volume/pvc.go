package volume

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/pvbind"
)

// PVCDetails are the details of claim-missing, claim-unbindable and provisioning-failed.
type PVCDetails struct {
	diagnose.BaseDetails
	Claim       string                              `json:"claim"`
	Class       string                              `json:"class,omitempty"`
	Size        string                              `json:"size,omitempty"`
	AccessModes []corev1.PersistentVolumeAccessMode `json:"accessModes,omitempty"`
	Provisioner string                              `json:"provisioner,omitempty"`
	Fault       message.Fault                       `json:"fault,omitempty"`
	// Volume is the volume that the PVC names, or the one that comes closest.
	Volume     string   `json:"volume,omitempty"`
	Classes    []string `json:"classes,omitempty"`
	DidYouMean string   `json:"didYouMean,omitempty"`
	// Missing counts the pod's missing PVCs, where Claim is the first of several.
	Missing int `json:"missing,omitempty"`
}

func pvcDetails(claim *corev1.PersistentVolumeClaim) *PVCDetails {
	return &PVCDetails{
		Claim: claim.Name, Class: pvbind.PVCClass(claim), Size: SizeOf(claim),
		AccessModes: claim.Spec.AccessModes, Volume: claim.Spec.VolumeName,
	}
}

// SizeOf returns the size as the PVC states it, or "".
func SizeOf(claim *corev1.PersistentVolumeClaim) string {
	if size := claim.Spec.Resources.Requests.Storage(); !size.IsZero() {
		return size.String()
	}
	return ""
}

// ExplainTerminating explains a PVC that no new pod may use. Once its deletion is stuck, that is the cause.
func ExplainTerminating(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) diagnose.Finding {
	ref := state.PVCs.RefTo(claim)
	if held := diagnose.Behind(text.Sprintf("no new pod may mount %s", ref), facts.Explain(ref)); len(held) > 0 {
		return held[0]
	}
	finding := diagnose.Finding{
		Cause: PVCMissing, Subject: ref, Details: pvcDetails(claim),
		Summary: text.Sprintf("%s has been marked for deletion for %s, so no new pod may mount it.",
			ref, text.Duration(facts.Age(claim.DeletionTimestamp.Time))),
		Advice: []diagnose.Advice{{
			Text:    "A deletion cannot be cancelled. Create the PVC again once it is gone. See what holds it up:",
			Command: facts.KubectlOn("describe", ref),
		}},
	}
	if claim.Spec.VolumeName != "" {
		finding.Advice = slices.Insert(finding.Advice, 0, RetainAdvice(facts, claim.Spec.VolumeName))
	}
	facts.Has(state.Pods)
	for _, user := range facts.Model().UsersOf(claim.Namespace, claim.Name) {
		finding.Evidence = append(finding.Evidence, text.Capitalize(user.Ref().Text())+" still uses it.")
	}
	return finding
}

// RetainAdvice comes before any step that lets a PVC go.
func RetainAdvice(facts *diagnose.Facts, volume string) diagnose.Advice {
	return diagnose.Advice{
		Text:    "If its data matters, first keep the volume from being deleted with it:",
		Command: facts.KubectlOn("patch", state.PVs.Ref("", volume), "-p", `{"spec":{"persistentVolumeReclaimPolicy":"Retain"}}`),
	}
}

// ProvisioningRules explain a PVC whose provisioner has reported a failure. The first with an answer decides.
type ProvisioningRules []diagnose.Rule[*corev1.PersistentVolumeClaim]

// ExplainByEvents explains a PVC of which only the name is known, as in a cluster-info dump.
func (rules ProvisioningRules) ExplainByEvents(facts *diagnose.Facts, outline *corev1.PersistentVolumeClaim) []diagnose.Finding {
	said := EventsOf(facts, outline)
	if failed := said.Latest("ProvisioningFailed"); failed != nil {
		if class := message.MissingClass(failed.Message); class != "" {
			outline.Spec.StorageClassName = &class
			return ClassMissing(facts, outline)
		}
		return diagnose.FirstAnswer(rules, facts, outline)
	}
	if len(said) == 0 || said[0].Reason != "FailedBinding" {
		return nil
	}
	finding := AboutPVC(facts, PVCUnbindable, outline)
	ref := state.PVCs.RefTo(outline)
	finding.Summary = text.Sprintf("The volume controller reports that it has no volume for %s, which Unstick cannot see.", ref)
	finding.Evidence = []text.Text{diagnose.QuoteEvent(said[0])}
	finding.Advice = []diagnose.Advice{{
		Text: "Give it a class that exists, or create a volume that matches it:", Command: facts.KubectlOn("describe", ref),
	}}
	return []diagnose.Finding{finding}
}

// EventsOf returns the PVC's events since a volume was last provisioned for it.
func EventsOf(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) diagnose.Events {
	said := facts.EventsOf(state.PVCs.RefTo(claim), claim.UID)
	return said.After(said.Latest("ProvisioningSucceeded"))
}

// consumersOf returns the possibly stuck pods that mount the PVC, oldest first.
func consumersOf(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) []*state.Pod {
	type key struct{}
	byClaim := diagnose.Memo(facts, key{}, func() map[state.Ref][]*state.Pod {
		byClaim := map[state.Ref][]*state.Pod{}
		for _, pod := range facts.Suspects() {
			for _, name := range pod.PVCs {
				ref := state.PVCs.Ref(pod.Namespace, name)
				byClaim[ref] = append(byClaim[ref], pod)
			}
		}
		return byClaim
	})
	return byClaim[state.PVCs.RefTo(claim)]
}

// AboutPVC starts a finding on what a PVC asks for. PVCs that are created from a template, one for each pod,
// share a finding whose subject is the workload.
func AboutPVC(facts *diagnose.Facts, cause diagnose.Cause, claim *corev1.PersistentVolumeClaim) diagnose.Finding {
	finding := diagnose.Finding{Cause: cause, Subject: state.PVCs.RefTo(claim), Details: pvcDetails(claim)}
	finding.Related = []state.Ref{finding.Subject}
	for _, pod := range consumersOf(facts, claim) {
		if template, fromTemplate := strings.CutSuffix(claim.Name, "-"+pod.Name); fromTemplate && pod.Owner.Kind == state.StatefulSets.Name {
			finding.Subject, finding.Key = pod.Owner, template
		}
		if volume, fromTemplate := strings.CutPrefix(claim.Name, pod.Name+"-"); fromTemplate && metav1.IsControlledBy(claim, pod.Suspect) {
			finding.Subject, finding.Key = facts.WorkloadOf(pod), volume
		}
	}
	return finding
}

// DetailsOfPVCs returns the figures that hold for each of the PVCs that the finding blocks.
func DetailsOfPVCs[F diagnose.Details](facts *diagnose.Facts, finding *diagnose.Finding) []F {
	waiting := func(claim *corev1.PersistentVolumeClaim) bool {
		ref := state.PVCs.RefTo(claim)
		return claim.Status.Phase != corev1.ClaimBound && !facts.IsTemporary(ref) && finding.Concerns(ref)
	}
	var all []F
	for _, claim := range facts.Cluster.PVCs.Where(waiting) {
		if own, found := diagnose.DetailsAmong[F](facts.Explain(state.PVCs.RefTo(claim)), finding); found {
			all = append(all, own)
		}
	}
	return all
}
