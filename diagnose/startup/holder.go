package startup

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// volumeHold says which other node, pod and attachment have a volume. Any field may be empty.
type volumeHold struct {
	node       string
	pod        *state.Pod
	attachment *storagev1.VolumeAttachment
	event      *state.Event
}

// VolumeInUse explains a volume that only one node can have, and another has.
func VolumeInUse(facts *diagnose.Facts, v *Volume) []diagnose.Finding {
	held := findHold(facts, v)
	if held == nil {
		return nil
	}
	holder := &volume.HolderDetails{Volume: v.pvName, Node: held.node}
	finding := v.About(facts, volume.InUse)
	finding.Details, finding.Evidence = holder, []text.Text{diagnose.QuoteEvent(held.event)}
	if held.pod != nil {
		ref := held.pod.Ref()
		holder.HeldBy = &ref
		finding.Evidence = append(finding.Evidence,
			text.Sprintf("Pod %s is on node %s, and pod %s on node %s.", held.pod.Name, held.node, v.Pod.Name, v.Pod.Node))
	}
	if held.attachment != nil && held.attachment.Status.DetachError != nil {
		finding.Evidence = append(finding.Evidence, diagnose.Quote("VolumeAttachment", held.attachment.Status.DetachError.Message))
	}

	node, waited := facts.Cluster.Nodes.Named(held.node), timeOnNode(facts, v.Pod)
	dead := node != nil && !state.IsReady(node)
	switch {
	case dead && (held.pod != nil || waited >= diagnose.StartTime):
		finding.Summary = text.Sprintf("%s is still attached to node %s, which is not ready and cannot detach it.", v, held.node)
		finding.Advice = []diagnose.Advice{nodehealth.OutOfServiceAdvice(facts, held.node)}
	case held.pod != nil && !held.pod.Terminating:
		finding.Summary, finding.Advice = explainHolder(facts, v, held.pod)
	case waited < diagnose.StartTime:
		finding = diagnose.AsWaiting(finding, text.Sprintf("%s is moving to node %s from the node that had it.", v, v.Pod.Node))
	case held.pod != nil:
		if roots := diagnose.Behind(text.Sprintf("%s is held by a deleted pod", v), facts.Explain(held.pod.Ref())); len(roots) > 0 {
			return roots
		}
		finding.Summary = text.Sprintf("%s is held by %s, which is being deleted and has not gone in %s.", v, held.pod.Ref(), text.Duration(waited))
		finding.Advice = []diagnose.Advice{{
			Text:    "See what blocks that pod's deletion, such as a finalizer or a long grace period:",
			Command: facts.KubectlOn("describe", held.pod.Ref()),
		}}
	case held.attachment != nil:
		finding.Summary = text.Sprintf("%s has stayed attached to node %s for %s, where Unstick sees no pod that uses it.",
			v, held.node, text.Duration(waited))
		finding.Advice = []diagnose.Advice{
			{Text: "See why it is not detached:", Command: facts.Kubectl("describe", "volumeattachment", held.attachment.Name)},
			volume.DriverLogAdvice(facts),
		}
	default:
		finding.Summary = text.Sprintf("%s is reported to be attached to another node, and Unstick cannot see which.", v)
		finding.Advice = []diagnose.Advice{{
			Text:    "See where it is attached:",
			Command: facts.Kubectl("get", "volumeattachments") + " | " + diagnose.ShellCommand("grep", "-F", "--", v.pvName),
		}}
	}
	return []diagnose.Finding{finding}
}

// findHold returns what keeps the volume on another node, or nil.
func findHold(facts *diagnose.Facts, v *Volume) *volumeHold {
	here, elsewhere := v.attachments(facts)
	if v.pvName == "" || here != nil && here.Status.Attached || v.Events.Latest("SuccessfulAttachVolume") != nil && len(v.attachErrors()) == 0 {
		return nil
	}
	held := &volumeHold{attachment: elsewhere}
	multiAttach := func(event *state.Event) bool { return isMultiAttach(facts, event) }
	if refusals := v.attachErrors().Where(multiAttach); len(refusals) > 0 {
		held.event = refusals[0]
	}
	// Some volumes, such as NFS, say ReadWriteOnce and are never attached, so nothing keeps them to one node.
	attaches := elsewhere != nil || slices.Contains(volume.DiskDrivers, v.Driver())
	if held.event == nil && (!attaches || !v.forOneNode()) {
		return nil
	}
	if elsewhere != nil {
		held.node = elsewhere.Spec.NodeName
	}
	facts.Has(state.Pods)
	for _, user := range facts.Model().UsersOf(v.Pod.Namespace, v.pvcName) {
		if user.Node == held.node || held.node == "" && user.Node != v.Pod.Node && user.Phase == corev1.PodRunning {
			held.pod, held.node = user, user.Node
			break
		}
	}
	// No holder was found. Trust the event only if a holder could not have been seen, and no other error has followed.
	if held.node == "" && (held.event == nil || held.event != v.Events[0] || facts.Has(state.VolumeAttachments)) {
		return nil
	}
	return held
}

func (v *Volume) forOneNode() bool {
	var modes []corev1.PersistentVolumeAccessMode
	if v.pv != nil {
		modes = v.pv.Spec.AccessModes
	} else if v.pvc != nil {
		modes = v.pvc.Spec.AccessModes
	}
	return ForOneNode(modes)
}

// ForOneNode reports whether a volume with these access modes can be attached to only one node at a time.
func ForOneNode(modes []corev1.PersistentVolumeAccessMode) bool {
	return len(modes) > 0 && !slices.Contains(modes, corev1.ReadWriteMany) && !slices.Contains(modes, corev1.ReadOnlyMany)
}

// explainHolder covers a volume that is used by another pod which is not being deleted.
func explainHolder(facts *diagnose.Facts, v *Volume, holder *state.Pod) (text.Text, []diagnose.Advice) {
	workload := facts.WorkloadOf(v.Pod)
	summary := text.Sprintf("%s can be attached to one node at a time, and %s has it on another.", v, holder.Ref())
	switch {
	case facts.WorkloadOf(holder) != workload:
		return summary, []diagnose.Advice{
			{Text: "Stop that pod, if it is done with the volume:", Command: facts.KubectlOn("get", holder.Ref(), "-o", "wide")},
			facts.EditAdvice(workload, "Or run on its node with a pod affinity, or use another PVC"),
		}
	case workload.Is(state.Deployments) && holder.Owner != v.Pod.Owner:
		return text.Sprintf("The rollout of %s is deadlocked: the new pod needs PVC %s, and the old pod %s keeps it until the new one is ready.",
			workload, v.pvcName, holder.Name), stopOldPodFirst(facts, workload)
	}
	return summary, []diagnose.Advice{
		facts.EditAdvice(workload,
			"Its replicas share one disk. Run one replica, give each its own PVC with a StatefulSet, or use a ReadWriteMany class"),
	}
}

// stopOldPodFirst gives no patch for Recreate: a server-side apply of that is refused, since the live object keeps its rollingUpdate.
func stopOldPodFirst(facts *diagnose.Facts, deployment state.Ref) []diagnose.Advice {
	advice := []diagnose.Advice{{
		Text:    "Have the old pod stop before the new one starts. The service is down in between:",
		Command: facts.KubectlOn("patch", deployment, "-p", `{"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}`),
	}}
	if live := facts.Cluster.Workload(deployment); live != nil && live.Desired == 1 {
		rolling := facts.RollWithoutSurge(deployment, "Or have its rolling update stop the old pod first, with the same downtime:")
		if rolling.Patch != nil {
			advice = append(advice, rolling)
		}
	}
	return advice
}
