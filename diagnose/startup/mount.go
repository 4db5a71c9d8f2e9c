package startup

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// ownershipReason is the kubelet's warning that applying fsGroup is taking long.
const ownershipReason = "VolumePermissionChangeInProgress"

// MountCheck explains a volume that the kubelet cannot mount.
type MountCheck struct {
	// DriverFaults are tried before the general explanations.
	DriverFaults []DriverFault
}

// DriverFault explains the mount errors of one CSI driver, with a clause for the summary and what to do. It returns "" for any other.
type DriverFault func(*diagnose.Facts, *Volume, message.Fault) (text.Text, []diagnose.Advice)

// Explain uses the most specific of the volume's mount errors.
func (c MountCheck) Explain(facts *diagnose.Facts, v *Volume) []diagnose.Finding {
	// A mount that was tried before the disk arrived says nothing of the next try.
	said := v.Events.After(v.Events.Latest("SuccessfulAttachVolume"))
	failure := volume.MostSpecificError(facts, said.WithReason("FailedMount", "FailedMapVolume", ownershipReason), MountFault)
	// MountedConfigMissing has already handled errors about the volume's own ConfigMaps and Secrets.
	if failure == nil || v.isConfig() && len(message.ParseMissingConfig(failure.Message)) > 0 {
		return nil
	}
	fault := MountFault(facts, failure.Message)
	if fault == message.DriverMissing {
		return []diagnose.Finding{driverMissing(facts, v, volume.MountFailed, failure)}
	}
	finding := v.aboutFault(facts, volume.MountFailed, fault)
	finding.Details, finding.Evidence = v.Details(fault), []text.Text{diagnose.QuoteEvent(failure)}
	transient := []message.Fault{message.Slow, message.DiskInUse, message.NoMetadataServer, message.NoToken}
	isTransient := slices.Contains(transient, fault) || failure.Reason == ownershipReason
	if isTransient && timeOnNode(facts, v.Pod) < diagnose.StartTime {
		return []diagnose.Finding{diagnose.AsWaiting(finding, text.Sprintf("%s is still being mounted on node %s.", v, v.Pod.Node))}
	}
	if server, _ := v.share(); fault == message.ServerUnreachable && server != "" {
		finding.Subject, finding.Key = state.Ref{Kind: "FileServer", Name: server}, ""
	}
	if fault == message.DiskInUse {
		finding.Cause, finding.Details = volume.InUse, &volume.HolderDetails{Volume: v.pvName}
	}
	why, advice := c.explainMount(facts, v, fault, failure)
	what := v.Text()
	if v.pvcName == "" {
		what += text.Sprintf(" of %s", facts.WorkloadOf(v.Pod))
	}
	finding.Summary, finding.Advice = text.Sprintf("%s cannot be mounted: %s.", what, why), advice
	return []diagnose.Finding{finding}
}

func (v *Volume) isConfig() bool {
	return v.ConfigMap != nil || v.Secret != nil || v.Projected != nil
}

// explainMount returns a clause for the summary, and what to do.
func (c MountCheck) explainMount(facts *diagnose.Facts, v *Volume, fault message.Fault, failure *state.Event) (text.Text, []diagnose.Advice) {
	node, describe := v.Pod.Node, facts.KubectlOn("describe", v.Pod.Ref())
	source, driver := v.DescribeSource(facts), volume.DriverName(v.driverNamed())
	for _, explain := range c.DriverFaults {
		if why, advice := explain(facts, v, fault); why != "" {
			return why, advice
		}
	}
	switch fault {
	case message.PathMissing:
		return text.Sprintf("%s is missing or of the wrong type on node %s", cmp.Or(v.hostPath(), "its path"), node),
			[]diagnose.Advice{{Text: "Create it on the node, correct the path or its type, or keep the pod to nodes that have it:", Command: source}}
	case message.ObjectMissing:
		kind, name := message.MissingDriverObject(failure.Message)
		return text.Sprintf("%s cannot find %s %s", driver, kind, name),
			[]diagnose.Advice{{Text: "Create it in the namespace that the error names, or correct the volume's reference to it:", Command: source}}
	case message.DiskInUse:
		return "its storage says that another machine still has it open", []diagnose.Advice{{
			Text: "Find the client that holds the image, and make sure that it has stopped writing before you evict it:", Command: source,
		}}
	case message.MountHelper:
		return text.Sprintf("node %s lacks the mount program for this kind of share", node),
			[]diagnose.Advice{{
				Text: "Install nfs-common, nfs-utils or cifs-utils in the node's image, or use a CSI driver that brings its own:", Command: source,
			}}
	case message.ExportRefused:
		return text.Sprintf("%s refuses the export", v.fileServer()), []diagnose.Advice{{
			Text: text.Sprintf("Check that the path is exported, and to the address of node %s:", node), Command: source,
		}}
	case message.ServerUnreachable:
		return text.Sprintf("the node cannot reach %s", v.fileServer()),
			[]diagnose.Advice{{
				Text:    text.Sprintf("Check the server, its name in the node's DNS, and that the firewall lets node %s reach it (NFS uses port 2049):", node),
				Command: source,
			}}
	case message.Filesystem:
		return "its filesystem is damaged, or does not match its fsType or mount options",
			[]diagnose.Advice{{
				Text:    "Take a snapshot before any repair, and do not format it. Compare fsType and mountOptions with what is on the disk:",
				Command: source,
			}}
	case message.Ownership:
		return "the kubelet has not finished applying the pod's fsGroup to all its files", []diagnose.Advice{ownershipAdvice(facts, v.Pod)}
	case message.Denied:
		if why, advice := volume.ExplainDenial(driver, failure.Message, describe); why != "" {
			return why, advice
		}
		return "access to the storage behind it is denied", []diagnose.Advice{{
			Text: "Give the pod's or the driver's identity the permission that the error names:", Command: describe,
		}}
	case message.Slow:
		return text.Sprintf("it has been timing out on node %s for %s", node, text.Duration(timeOnNode(facts, v.Pod))),
			[]diagnose.Advice{
				diagnose.NodePodsAdvice(facts, node,
					text.Sprintf("Check that the node can reach the storage, and read the logs of %s there:", driver)),
			}
	}
	return text.Sprintf("node %s reports an error that Unstick does not recognise", node), []diagnose.Advice{{Text: "Read the kubelet's error in full:", Command: describe}}
}

// PVSource returns the source of the volume's PV, or the zero value if that is not known.
func (v *Volume) PVSource() corev1.PersistentVolumeSource {
	if v.pv == nil {
		return corev1.PersistentVolumeSource{}
	}
	return v.pv.Spec.PersistentVolumeSource
}

func (v *Volume) hostPath() string {
	if source := cmp.Or(v.HostPath, v.PVSource().HostPath); source != nil {
		return source.Path
	}
	if source := v.PVSource().Local; source != nil {
		return source.Path
	}
	return ""
}

// share returns where a volume on a file server is, or nothing.
func (v *Volume) share() (server, path string) {
	if source := cmp.Or(v.NFS, v.PVSource().NFS); source != nil {
		return source.Server, source.Path
	}
	if source := v.PVSource().CSI; source != nil {
		return source.VolumeAttributes["server"], source.VolumeAttributes["share"]
	}
	return "", ""
}

func (v *Volume) fileServer() string {
	if server, path := v.share(); server != "" {
		return "NFS server " + server + ":" + path
	}
	return "the file server"
}

func ownershipAdvice(facts *diagnose.Facts, pod *state.Pod) diagnose.Advice {
	return facts.EditAdvice(facts.WorkloadOf(pod),
		"With fsGroup, a volume of many files takes long to mount. If so, set fsGroupChangePolicy to OnRootMismatch")
}

// driverMissing explains a node on which a volume's CSI driver does not run. All that need it there share the finding.
func driverMissing(facts *diagnose.Facts, v *Volume, cause diagnose.Cause, failure *state.Event) diagnose.Finding {
	details := v.Details(message.DriverMissing)
	details.Driver = cmp.Or(details.Driver, message.MissingDriver(failure.Message))
	finding := diagnose.Finding{
		Cause: cause, Subject: state.Nodes.Ref("", v.Pod.Node), Key: v.Driver(), Details: details,
		Evidence: []text.Text{diagnose.QuoteEvent(failure)},
	}
	node := facts.Cluster.Nodes.Named(v.Pod.Node)
	if node != nil && facts.Age(node.CreationTimestamp.Time) < diagnose.StartTime {
		return diagnose.AsWaiting(finding,
			text.Sprintf("%s waits for %s to start on the new node %s.", v, volume.DriverName(details.Driver), v.Pod.Node))
	}
	finding.Summary = text.Sprintf("Node %s does not run %s, which %s needs.", v.Pod.Node, volume.DriverName(details.Driver), v)
	finding.Advice = []diagnose.Advice{volume.DriverPodAdvice(facts, v.Pod.Node)}
	// Where it runs on no node, one finding covers them all.
	if v.Driver() != "" && volume.DriverRunsNowhere(facts, v.Driver()) {
		finding.Subject, finding.Key = state.Ref{Kind: "CSIDriver", Name: v.Driver()}, ""
		finding.Summary = text.Sprintf("No node runs %s, which %s needs.%s",
			v.Driver(), v, typo.Hint(typo.Nearest(v.Driver(), volume.DriversRunning(facts))))
		finding.Advice = []diagnose.Advice{volume.InstallDriverAdvice(facts, "see why its DaemonSet has no healthy pod, or correct its name")}
	}
	if mismatch := volume.EBSMismatchAt(facts, details.Driver, v.Pod.Node); mismatch != nil {
		finding.Summary = text.Sprintf("%s cannot be used on node %s: %s.", v, v.Pod.Node, mismatch.Why())
		finding.Advice = mismatch.PVAdvice(facts, facts.WorkloadOf(v.Pod))
	}
	return finding
}

// MountFault classifies a mount error.
func MountFault(facts *diagnose.Facts, said string) message.Fault {
	type key string
	return diagnose.Memo(facts, key(said), func() message.Fault { return message.MountFault(said) })
}
