package volume

import (
	"cmp"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/pvbind"
)

const (

	// copyTime is how long a clone or a restored snapshot gets.
	copyTime = time.Hour
	// PopulateTime is how long a populator gets to fill a volume.
	PopulateTime = 24 * time.Hour

	consumerKey = "consumer"
)

// NeedsConsumer reports whether the PVC gets no volume until the scheduler chooses a node for a pod that mounts it.
func NeedsConsumer(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) bool {
	if claim.Spec.VolumeName != "" || claim.Annotations[pvbind.SelectedNodeAnnotation] != "" {
		return false
	}
	if class := ClassOf(facts, claim); class != nil {
		return fit.WaitsForConsumer(class)
	}
	said := EventsOf(facts, claim)
	return said.Latest("WaitForFirstConsumer", "WaitForPodScheduled") != nil
}

// AwaitingConsumer finds a PVC that waits for a pod, which is normal however long it takes.
func AwaitingConsumer(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) []diagnose.Finding {
	if !NeedsConsumer(facts, claim) {
		return nil
	}
	// A provisioner that fails hands the PVC back to the scheduler, and then fails again.
	failure := ProvisioningFailure(facts, claim)
	if failure != nil && len(consumersOf(facts, claim)) > 0 && facts.Age(failure.Last) < diagnose.RetryTime {
		return nil
	}
	ref := state.PVCs.RefTo(claim)
	return []diagnose.Finding{{
		Cause: diagnose.Unknown, State: diagnose.Waiting, Subject: ref, Key: consumerKey, Details: pvcDetails(claim),
		Summary: text.Sprintf("%s gets its volume once a pod that mounts it is given a node (WaitForFirstConsumer).", ref),
	}}
}

// IsAwaitingConsumer reports whether the finding says only that a PVC waits for its pod to be scheduled.
func IsAwaitingConsumer(finding diagnose.Finding) bool {
	return finding.Key == consumerKey && finding.State == diagnose.Waiting
}

// dataSourceOf names what the PVC is to be filled from, or nothing.
func dataSourceOf(claim *corev1.PersistentVolumeClaim) state.Ref {
	if source := claim.Spec.DataSourceRef; source != nil {
		ref := state.Ref{Kind: source.Kind, Namespace: claim.Namespace, Name: source.Name}
		if source.Namespace != nil {
			ref.Namespace = *source.Namespace
		}
		return ref
	}
	if source := claim.Spec.DataSource; source != nil {
		return state.Ref{Kind: source.Kind, Namespace: claim.Namespace, Name: source.Name}
	}
	return state.Ref{}
}

// AwaitingPopulator finds a PVC that is filled by a program other than its storage driver.
func AwaitingPopulator(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) []diagnose.Finding {
	source := dataSourceOf(claim)
	if source.Kind == "" || source.Kind == "VolumeSnapshot" || source.Kind == state.PVCs.Name {
		return nil
	}
	ref, finding := state.PVCs.RefTo(claim), AboutPVC(facts, diagnose.Unknown, claim)
	waited := ProvisioningTime(facts, claim)
	if waited < PopulateTime {
		return []diagnose.Finding{diagnose.AsWaiting(finding, text.Sprintf("%s waits to be filled from %s.", ref, source))}
	}
	finding.Summary = text.Sprintf("%s has not been filled from %s in %s.", ref, source, text.Duration(waited))
	finding.Evidence = EventsOf(facts, claim).Warnings()
	finding.Advice = []diagnose.Advice{{
		Text: text.Sprintf("Check that the populator for %s is installed and running:", source.Kind), Command: facts.KubectlOn("describe", ref),
	}}
	return []diagnose.Finding{finding}
}

// AwaitingProvisioner covers a PVC that has no error, and judges it by how long it has waited.
func AwaitingProvisioner(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) []diagnose.Finding {
	// No provisioner can serve a node that has gone. The placement rules explain that.
	if node := claim.Annotations[pvbind.SelectedNodeAnnotation]; node != "" && facts.Has(state.Nodes) && facts.Cluster.Nodes.Named(node) == nil {
		return nil
	}
	ref, said, waited := state.PVCs.RefTo(claim), EventsOf(facts, claim), ProvisioningTime(facts, claim)
	provisioner := provisionerOf(facts, claim)
	if waited < provisioningAllowance(claim) {
		return []diagnose.Finding{
			diagnose.AsWaiting(AboutPVC(facts, diagnose.Unknown, claim),
				text.Sprintf("%s waits for %s to make its volume.", ref, DriverName(provisioner))),
		}
	}
	finding := aboutProvisioner(facts, claim, "")
	finding.Evidence = append(said.Warnings(), diagnose.QuoteEvent(said.Latest("ExternalProvisioning")))
	switch why, advice := provisionerElsewhere(facts, claim); {
	case why != "":
		finding.Summary, finding.Advice = text.Sprintf("%s gets no volume: %s.", ref, why), advice
	case provisioner == "" || !facts.Has(state.Events) && !DriverRunsNowhere(facts, provisioner):
		finding = AboutPVC(facts, diagnose.Unknown, claim)
		finding.Summary = text.Sprintf("%s has had no volume for %s, and Unstick cannot see why.", ref, text.Duration(waited))
		finding.Advice = []diagnose.Advice{{Text: "See its events:", Command: facts.KubectlOn("describe", ref)}}
	case said.Latest("Provisioning", "ProvisioningFailed") != nil:
		finding.Summary = text.Sprintf("Provisioner %s started on %s and has created no volume in %s.", provisioner, ref, text.Duration(waited))
		finding.Advice = []diagnose.Advice{DriverLogAdvice(facts)}
	default:
		finding.Summary = text.Sprintf("Provisioner %s has not answered %s in %s: it is not installed, or not running.",
			provisioner, ref, text.Duration(waited))
		if DriverRunsNowhere(facts, provisioner) {
			finding.Evidence = append(finding.Evidence, "No node has a CSI driver of that name.")
			finding.Summary += text.Plain(typo.Hint(typo.Nearest(provisioner, DriversRunning(facts))))
		}
		finding.Advice = []diagnose.Advice{InstallDriverAdvice(facts, "correct the class's provisioner"), DriverLogAdvice(facts)}
	}
	return []diagnose.Finding{finding}
}

func provisioningAllowance(claim *corev1.PersistentVolumeClaim) time.Duration {
	if dataSourceOf(claim).Kind != "" {
		return copyTime
	}
	return diagnose.StartTime
}

// ProvisioningTime returns how long a provisioner has had the PVC, leaving out any wait for a consumer.
func ProvisioningTime(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) time.Duration {
	waited := facts.Age(claim.CreationTimestamp.Time)
	if claim.Annotations[pvbind.SelectedNodeAnnotation] == "" && !NeedsConsumer(facts, claim) {
		return waited
	}
	if asked := EventsOf(facts, claim).WithReason("ExternalProvisioning", "Provisioning", "ProvisioningFailed"); len(asked) > 0 {
		return min(waited, facts.Age(asked.FirstSeen()))
	}
	if consumers := consumersOf(facts, claim); len(consumers) > 0 {
		return min(waited, facts.Age(consumers[0].Created))
	}
	return waited
}

func annotatedProvisioner(claim *corev1.PersistentVolumeClaim) string {
	return cmp.Or(claim.Annotations[pvbind.ProvisionerAnnotation], claim.Annotations[pvbind.BetaProvisionerAnnotation])
}

// provisionerOf returns who is to make the volume, or "". The annotation comes first: it names the CSI driver that stands in for a built-in one.
func provisionerOf(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) string {
	if class := ClassOf(facts, claim); class != nil {
		return cmp.Or(annotatedProvisioner(claim), class.Provisioner)
	}
	if asked := EventsOf(facts, claim).Latest("ExternalProvisioning"); asked != nil {
		return cmp.Or(annotatedProvisioner(claim), message.MissingDriver(asked.Message))
	}
	return annotatedProvisioner(claim)
}

// DriverName gives the driver's name for a sentence, or "the storage driver" where it is not known.
func DriverName(driver string) string { return cmp.Or(driver, "the storage driver") }

// driverPresence says whether a CSI driver runs on any node, and whether it reports its topology on any.
type driverPresence struct{ runs, hasTopology bool }

func driverPresenceOf(facts *diagnose.Facts, driver string) driverPresence {
	facts.Has(state.CSINodes)
	type key string
	return diagnose.Memo(facts, key(driver), func() (presence driverPresence) {
		for _, node := range facts.Cluster.CSINodes {
			for _, entry := range node.Spec.Drivers {
				if entry.Name == driver {
					presence.runs = true
					presence.hasTopology = presence.hasTopology || len(entry.TopologyKeys) > 0
				}
			}
		}
		return presence
	})
}

// DriverRunsNowhere reports whether the driver is known to be registered on no node.
func DriverRunsNowhere(facts *diagnose.Facts, driver string) bool {
	return facts.Has(state.CSINodes) && !driverPresenceOf(facts, driver).runs
}

// DriverLogAdvice says how to find the storage driver's logs.
func DriverLogAdvice(facts *diagnose.Facts) diagnose.Advice {
	return diagnose.Advice{
		Text:    "Find the driver's pods, and read their logs:",
		Command: facts.Kubectl("get", "pods", "-A", "-o", "wide") + " | " + diagnose.ShellCommand("grep", "-E", "csi|provisioner"),
	}
}
