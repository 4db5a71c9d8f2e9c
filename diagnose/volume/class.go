package volume

import (
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/pvbind"
)

// ClassOf returns the PVC's class, or nil.
func ClassOf(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) *storagev1.StorageClass {
	facts.Has(state.StorageClasses)
	return facts.Cluster.StorageClasses.Named(pvbind.PVCClass(claim))
}

// defaultClass is the subject of the one finding that covers all PVCs when there is no default StorageClass.
var defaultClass = state.StorageClasses.Ref("", "(default)")

// NoClass explains a PVC that names no class, so that nothing will make a volume for it.
func NoClass(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) []diagnose.Finding {
	if pvbind.PVCClass(claim) != "" {
		return nil
	}
	// An empty storageClassName, unlike an unset one, asks for a statically provisioned PV.
	if claim.Spec.StorageClassName != nil || hasStaticPVs(facts, claim) {
		return []diagnose.Finding{NoMatchingPV(facts, claim, nil)}
	}
	ref, finding := state.PVCs.RefTo(claim), AboutPVC(facts, PVCUnbindable, claim)
	seen := facts.Has(state.StorageClasses)
	classes, defaults := facts.Cluster.StorageClasses.NamesIn(""), facts.Cluster.StorageClasses.Where(fit.IsDefaultClass)
	asked := pvcDetails(claim)
	asked.Classes, finding.Details = classes, asked
	finding.Evidence = []text.Text{diagnose.QuoteEvent(EventsOf(facts, claim).Latest("FailedBinding"))}
	finding.Advice = []diagnose.Advice{{
		Text:    "Install a storage driver with a default class, or create a volume by hand. See the classes:",
		Command: facts.Kubectl("get", "storageclass"),
	}}
	if !seen || len(defaults) == 0 {
		finding.Subject, finding.Key = defaultClass, ""
	}
	switch {
	case !seen:
		finding.Summary = text.Sprintf("%s names no StorageClass and was given no default, so no volume is provisioned for it.", ref)
	case len(defaults) > 0 && min(facts.Age(defaults[0].CreationTimestamp.Time), facts.Age(claim.CreationTimestamp.Time)) < diagnose.ScheduleTime:
		finding = diagnose.AsWaiting(finding, text.Sprintf("%s waits to be given the default StorageClass, %s.", ref, defaults[0].Name))
	case len(defaults) > 0:
		finding.Summary = text.Sprintf("%s names no StorageClass, and was not given the default, %s.", ref, defaults[0].Name)
		finding.Advice = []diagnose.Advice{{
			Text:    "Before Kubernetes 1.26 a PVC gets the default only when created. Create it again:",
			Command: facts.KubectlOn("get", ref, "-o", "yaml"),
		}}
	case len(classes) > 0:
		finding.Summary = text.Sprintf("%s names no StorageClass, and the cluster has no default among %s.", ref, text.List(classes))
		finding.Advice = []diagnose.Advice{{
			Text:    "Set storageClassName on the PVC, or make a class the default for the whole cluster, such as:",
			Command: facts.KubectlOn("annotate", state.StorageClasses.Ref("", classes[0]), "--overwrite", fit.DefaultClassAnnotation+"=true"),
		}}
	default:
		finding.Summary = text.Sprintf("%s names no StorageClass, and the cluster has none to be the default.", ref)
	}
	return []diagnose.Finding{finding}
}

// ClassMissing explains a PVC whose class does not exist.
func ClassMissing(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) []diagnose.Finding {
	name := pvbind.PVCClass(claim)
	if ClassOf(facts, claim) != nil {
		return nil
	}
	said, complaint := eventsOnClass(facts, claim)
	if !facts.IsMissing(state.StorageClasses, said) {
		return nil
	}
	// Statically provisioned PVs need no StorageClass object: the name only has to match.
	if hasStaticPVs(facts, claim) {
		return []diagnose.Finding{NoMatchingPV(facts, claim, nil)}
	}
	ref, asked := state.PVCs.RefTo(claim), pvcDetails(claim)
	asked.Classes = facts.Cluster.StorageClasses.NamesIn("")
	asked.DidYouMean = typo.Nearest(name, asked.Classes)
	hint := typo.Hint(asked.DidYouMean)
	if hint == "" && len(asked.Classes) > 0 {
		hint = " The cluster has " + text.List(asked.Classes) + "."
	}
	return []diagnose.Finding{{
		Cause: PVCUnbindable, Subject: state.StorageClasses.Ref("", name), Details: asked, Related: []state.Ref{ref},
		Summary:  text.Sprintf("StorageClass %s does not exist, and %s asks for it.%s", name, ref, hint),
		Evidence: []text.Text{diagnose.QuoteEvent(complaint)},
		Advice: []diagnose.Advice{
			{
				Text:    "Create a class of that name, and the PVC binds by itself. See the ones that exist:",
				Command: facts.Kubectl("get", "storageclass"),
			},
			{
				Text:    "Or create the PVC again with another class, and correct any template that it came from:",
				Command: facts.KubectlOn("get", ref, "-o", "yaml"),
			},
		},
	}}
}

// eventsOnClass reads the PVC's latest event. Any event about provisioning shows that its StorageClass was found.
func eventsOnClass(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) (diagnose.ExistenceHint, *state.Event) {
	last := EventsOf(facts, claim).Latest("ProvisioningFailed", "Provisioning", "ExternalProvisioning", "WaitForFirstConsumer", "WaitForPodScheduled")
	switch {
	case last != nil && message.MissingClass(last.Message) == pvbind.PVCClass(claim):
		return diagnose.HintMissing, last
	case last != nil || annotatedProvisioner(claim) != "":
		return diagnose.HintPresent, nil
	}
	return diagnose.NoHint, nil
}

// ClassMakesNoVolumes explains a PVC whose StorageClass has no provisioner, only static PVs.
func ClassMakesNoVolumes(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) []diagnose.Finding {
	if class := ClassOf(facts, claim); class != nil && class.Provisioner == pvbind.NoProvisioner {
		return []diagnose.Finding{NoMatchingPV(facts, claim, nil)}
	}
	return nil
}

// hasStaticPVs reports whether the PVC's class has a volume that no provisioner made.
func hasStaticPVs(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) bool {
	facts.Has(state.PVs)
	type key struct{}
	classes := diagnose.Memo(facts, key{}, func() sets.Set[string] {
		classes := sets.New[string]()
		for _, volume := range facts.Cluster.PVs {
			if volume.Annotations[pvbind.ProvisionedByAnnotation] == "" {
				classes.Insert(pvbind.PVClass(volume))
			}
		}
		return classes
	})
	return classes.Has(pvbind.PVCClass(claim))
}
