package volume

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/pvbind"
)

// DiskDrivers make block devices, which have to be attached and whose filesystem only one node can write.
var DiskDrivers = []string{"pd.csi.storage.gke.io", ebsDriver, autoModeEBSDriver, "kubernetes.io/gce-pd", inTreeEBSDriver}

// MostSpecificError returns the newest event that gives a reason, or else the newest time-out, or nil.
func MostSpecificError(facts *diagnose.Facts, events diagnose.Events, classify func(*diagnose.Facts, string) message.Fault) *state.Event {
	var slow *state.Event
	for _, event := range events {
		switch classify(facts, event.Message) {
		case message.Conflict:
		case message.Slow, message.RateLimited:
			if slow == nil {
				slow = event
			}
		default:
			return event
		}
	}
	return slow
}

// ProvisioningFailure returns the provisioner's error event, unless the cluster's state shows that it no longer applies.
func ProvisioningFailure(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) *state.Event {
	holds := func(event *state.Event) bool {
		if provisioningFault(facts, event.Message) == message.NoTopology && facts.Age(event.Last) > diagnose.StartTime {
			return !driverPresenceOf(facts, provisionerOf(facts, claim)).hasTopology
		}
		// An earlier rule has checked whether the StorageClass exists.
		return message.MissingClass(event.Message) == ""
	}
	return MostSpecificError(facts, EventsOf(facts, claim).WithReason("ProvisioningFailed").Where(holds), provisioningFault)
}

// aboutProvisioner starts a finding that all the PVCs of a class share.
func aboutProvisioner(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim, fault message.Fault) diagnose.Finding {
	finding, asked := AboutPVC(facts, ProvisioningFailed, claim), pvcDetails(claim)
	asked.Provisioner, asked.Fault = provisionerOf(facts, claim), fault
	finding.Details = asked
	ownFault := fault == message.AccessMode || fault == message.BadSize || fault == message.DataSource || fault == message.OtherFault
	if asked.Class != "" && !ownFault {
		finding.Subject, finding.Key = state.StorageClasses.Ref("", asked.Class), string(fault)
	}
	return finding
}

// ProvisionerRefused explains a PVC that its provisioner refuses.
func ProvisionerRefused(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) []diagnose.Finding {
	failure := ProvisioningFailure(facts, claim)
	var fault message.Fault
	switch {
	case wantsSharedDisk(claim, provisionerOf(facts, claim)):
		fault = message.AccessMode
	case failure == nil:
		return nil
	default:
		fault = provisioningFault(facts, failure.Message)
	}
	ref, finding := state.PVCs.RefTo(claim), aboutProvisioner(facts, claim, fault)
	finding.Evidence = []text.Text{diagnose.QuoteEvent(failure)}
	if summary := describeTransientFault(facts, claim, fault); summary != "" {
		return []diagnose.Finding{diagnose.AsWaiting(finding, summary)}
	}
	why, advice := explainProvisioning(facts, claim, fault, failure)
	finding.Summary, finding.Advice = text.Sprintf("%s gets no volume: %s.", ref, why), advice
	if fault == message.Stockout {
		finding.Cause = cloudlimit.Stockout
		if zone := message.ZoneInPath(failure.Message); zone != "" {
			finding.Summary = text.Sprintf("%s gets no volume: %s %s.", ref, why, zone)
		}
	}
	return []diagnose.Finding{finding}
}

func wantsSharedDisk(claim *corev1.PersistentVolumeClaim, provisioner string) bool {
	return slices.Contains(DiskDrivers, provisioner) && slices.Contains(claim.Spec.AccessModes, corev1.ReadWriteMany) &&
		ptr.Deref(claim.Spec.VolumeMode, corev1.PersistentVolumeFilesystem) == corev1.PersistentVolumeFilesystem && claim.Spec.DataSourceRef == nil
}

// describeTransientFault says what the PVC waits for if the fault may clear by itself, or returns "".
func describeTransientFault(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim, fault message.Fault) text.Text {
	ref, driver, waited := state.PVCs.RefTo(claim), DriverName(provisionerOf(facts, claim)), ProvisioningTime(facts, claim)
	switch {
	case fault == message.NoTopology && (waited < diagnose.StartTime || driverMayStartOnNewNode(facts, claim, waited)):
		return text.Sprintf("%s waits for %s to start on a node.", ref, driver)
	case (fault == message.Slow || fault == message.RateLimited) && waited < provisioningAllowance(claim):
		return text.Sprintf("%s waits for %s, which is slow and will try again.", ref, driver)
	case fault == message.DataSource && waited < diagnose.ScheduleTime:
		return text.Sprintf("%s waits for its data source to be ready.", ref)
	}
	return ""
}

// driverMayStartOnNewNode reports whether the driver may still start on a new node.
// A busy cluster always has a new node, so this holds only for a limited time.
func driverMayStartOnNewNode(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim, waited time.Duration) bool {
	const maxWait = time.Hour
	if !facts.Has(state.Nodes) {
		return waited < diagnose.NodeStartTime
	}
	if selected := facts.Cluster.Nodes.Named(claim.Annotations[pvbind.SelectedNodeAnnotation]); selected != nil {
		return nodehealth.IsNew(facts, selected)
	}
	all := len(facts.Cluster.Nodes)
	type key struct{}
	starting := diagnose.Memo(facts, key{}, func() int { return len(facts.Cluster.Nodes.Where(nodehealth.NewNodes(facts).Has)) })
	if all == 0 {
		return waited < maxWait || len(consumersOf(facts, claim)) == 0
	}
	return starting == all || starting > 0 && waited < maxWait
}

// explainProvisioning returns a clause for the summary, and what to do. failure is nil where the PVC itself shows the fault.
func explainProvisioning(
	facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim, fault message.Fault, failure *state.Event,
) (text.Text, []diagnose.Advice) {
	ref, driver := state.PVCs.RefTo(claim), DriverName(provisionerOf(facts, claim))
	describe := facts.KubectlOn("describe", ref)
	showClaim, showClass := facts.KubectlOn("get", ref, "-o", "yaml"), facts.Kubectl("get", "storageclass", "-o", "yaml")
	if class := pvbind.PVCClass(claim); class != "" {
		showClass = facts.KubectlOn("get", state.StorageClasses.Ref("", class), "-o", "yaml")
	}
	waited := text.Duration(ProvisioningTime(facts, claim))
	switch fault {
	case message.NoTopology:
		if why, advice := provisionerElsewhere(facts, claim); why != "" {
			return why, advice
		}
		return text.Sprintf("for %s, %s has found no node that reports its topology", waited, driver), []diagnose.Advice{
			{
				Text:    "The driver's node pod must run on a node and register topology keys. See what each node has:",
				Command: facts.Kubectl("get", "csinodes", "-o", "yaml"),
			},
			DriverLogAdvice(facts),
		}
	case message.WrongZone:
		return "the zones that its StorageClass allows do not match those of the nodes", []diagnose.Advice{{
			Text: "Compare allowedTopologies and the replication type with the nodes' zones:", Command: showClass,
		}}
	case message.AccessMode:
		return text.Sprintf("%s cannot make it %s", driver, accessOf(claim)), []diagnose.Advice{
			{
				Text:    "Create the PVC again as ReadWriteOnce or, if pods on several nodes must share it, with a file storage class such as NFS, Filestore or EFS:",
				Command: showClaim,
			},
		}
	case message.BadSize:
		return text.Sprintf("%s refuses the size %s", driver, SizeOf(claim)), []diagnose.Advice{{
			Text: "Create the PVC again with a size that this type of volume allows:", Command: showClaim,
		}}
	case message.BadParameter:
		return text.Sprintf("%s refuses a parameter of its StorageClass", driver), []diagnose.Advice{{
			Text: "Parameters cannot be edited. Correct them, and create the class again under the same name:", Command: showClass,
		}}
	case message.DataSource:
		if source := dataSourceOf(claim); source.Name != "" {
			return text.Sprintf("its source, %s, is missing, not ready or does not suit it", source), []diagnose.Advice{{
				Text: "Check that the source exists, is ready and is no larger than the PVC:", Command: facts.KubectlOn("describe", source),
			}}
		}
		return "its data source is missing, not ready or does not suit it", []diagnose.Advice{{Text: "Check its dataSource:", Command: showClaim}}
	case message.KeyRefused:
		var key string
		if class := ClassOf(facts, claim); class != nil {
			key = class.Parameters["kmsKeyId"]
		}
		return ExplainKeyRefusal(driver, key, showClass)
	case message.Denied:
		if why, advice := ExplainDenial(driver, failure.Message, describe); why != "" {
			return why, advice
		}
		return text.Sprintf("%s lacks the credentials or permission to make it", driver), []diagnose.Advice{{
			Text: "Give the driver's identity the permission that the error names:", Command: describe,
		}}
	case message.NoSpace:
		return text.Sprintf("the storage behind %s is too full", driver), []diagnose.Advice{{
			Text: "Add storage or free some, or create the PVC again with a smaller size:", Command: describe,
		}}
	case message.Stockout:
		return "the cloud has run out of this type of disk in the zone", []diagnose.Advice{{
			Text: "More quota would not help. Wait, or use another zone or disk type:", Command: showClass,
		}}
	case message.RateLimited:
		return text.Sprintf("the cloud has been limiting the request rate of %s for %s", driver, waited), []diagnose.Advice{{
			Text:    "This is an API rate limit, not a capacity quota. Find what else calls the same API, or create fewer PVCs at once:",
			Command: describe,
		}}
	case message.Slow:
		return text.Sprintf("%s has been timing out for %s", driver, waited), []diagnose.Advice{
			{Text: "Check that the driver can reach its storage API and has credentials:", Command: describe}, DriverLogAdvice(facts),
		}
	}
	return text.Sprintf("%s reports an error that Unstick does not recognise", driver), []diagnose.Advice{
		{Text: "Read the driver's error in full:", Command: describe}, DriverLogAdvice(facts),
	}
}

// accessOf gives "ReadWriteMany", or "ReadWriteOnce in Block mode".
func accessOf(claim *corev1.PersistentVolumeClaim) string {
	if len(claim.Spec.AccessModes) == 0 {
		return "with the access modes that it asks for"
	}
	var modes []string
	for _, mode := range claim.Spec.AccessModes {
		modes = append(modes, string(mode))
	}
	access := text.List(modes)
	if ptr.Deref(claim.Spec.VolumeMode, "") == corev1.PersistentVolumeBlock {
		access += " in Block mode"
	}
	return access
}

// provisioningFault classifies a provisioner's error.
func provisioningFault(facts *diagnose.Facts, said string) message.Fault {
	type key string
	return diagnose.Memo(facts, key(said), func() message.Fault { return message.ProvisioningFault(said) })
}
