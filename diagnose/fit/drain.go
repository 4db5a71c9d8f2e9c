package fit

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// drainMarks say that a program is taking a node away.
// Each is a prefix of a label's or annotation's "key=value", or of a taint's "key=value:effect".
var drainMarks = []struct{ prefix, drainer string }{
	{"ToBeDeletedByClusterAutoscaler", "the cluster autoscaler"},
	{"karpenter.sh/disrupt", "Karpenter"},
	{"aws-node-termination-handler/", "the AWS node termination handler"},
	// The colon leaves out the label with this key, which holds the group's name.
	{"eks.amazonaws.com/nodegroup=unschedulable:", "an EKS node group update"},
	{"cloud.google.com/impending-node-termination", "GKE, ahead of its shutdown"},
	{"cloud.google.com/active-node-maintenance=ONGOING", "GKE, for host maintenance"},
	{"autoscaling.gke.io/defrag-candidate", "GKE's autoscaler"},
	{"operation.gke.io/type", "a GKE upgrade"},
	{"remediator.kubernetes.azure.com/unschedulable", "AKS, ahead of a scheduled event"},
	{"kubernetes.azure.com/upgrade-status=Quarantined", "an AKS upgrade"},
	{"aks-node-termination-handler/", "the AKS node termination handler"},
	{"autoscaling.cast.ai/draining", "CAST AI"},
	{"machineconfiguration.openshift.io/desiredDrain=drain-", "OpenShift's Machine Config Operator"},
	{"node.cloudprovider.kubernetes.io/shutdown", "the cloud, which has shut it down"},
	{"weave.works/kured-reboot-in-progress", "kured, for a reboot"},
	{"atlassian.com/escalator=", "Escalator"},
	{"atlassian.com/escalator-force=", "Escalator"},
	{"cluster.x-k8s.io/delete-machine", "Cluster API"},
	{PlannedDrain, "this plan"},
}

// PlannedDrain is the annotation of a node whose drain is simulated. It is not a valid key, so no real node has it.
const PlannedDrain = "(planned drain)"

// earlyMarks are set on nodes that may then wait long for their turn, or may never be drained. The others mark the drain itself.
var earlyMarks = []string{
	"karpenter.sh/", "eks.amazonaws.com/", "autoscaling.gke.io/", "atlassian.com/", "cluster.x-k8s.io/", "aws-node-termination-handler/",
	"cloud.google.com/active-node-maintenance", "remediator.kubernetes.azure.com/",
}

// deletionCandidate is the autoscaler's taint for an idle node. It comes before any drain, and goes again if a pod lands there.
const deletionCandidate = "DeletionCandidateOfClusterAutoscaler"

// drainWord finds the taint of a program that is not listed, such as example.com/draining. It holds advice back, and decides no cause.
var drainWord = regexp.MustCompile(`(?i)(?:^|[/=._-])(?:drain(?:ing|ed)?|terminating|decommission(?:ing|ed)?|deleting|to-be-deleted|unschedulable|cordon(?:ed)?)[=:._-]`)

func markOf(taint corev1.Taint) string {
	return taint.Key + "=" + taint.Value + ":" + string(taint.Effect)
}

func drainerOf(mark string) string {
	for _, known := range drainMarks {
		if strings.HasPrefix(mark, known.prefix) {
			return known.drainer
		}
	}
	return ""
}

// mayBeMark saves building "key=value" for every label of every node.
func mayBeMark(key string) bool {
	for _, known := range drainMarks {
		if shared := min(len(key), len(known.prefix)); key[:shared] == known.prefix[:shared] {
			return true
		}
	}
	return false
}

// Drained is the trait of having a Drainer.
var Drained = ownTrait("drained", func(node *corev1.Node) bool { return Drainer(node) != "" })

// Drainer names the program that is taking the node out of service, or returns "".
func Drainer(node *corev1.Node) string {
	if mark := firstMark(node); mark != "" {
		return drainerOf(mark)
	}
	if node.DeletionTimestamp != nil {
		return "whoever deleted it"
	}
	return ""
}

// IsEvicting reports whether the node's mark shows that its drainer has begun to evict.
func IsEvicting(node *corev1.Node) bool {
	const openShift = "machineconfiguration.openshift.io/"
	mark := firstMark(node)
	done := strings.HasPrefix(mark, openShift) && node.Annotations[openShift+"desiredDrain"] == node.Annotations[openShift+"lastAppliedDrain"]
	return mark != "" && !done && !slices.ContainsFunc(earlyMarks, func(early string) bool { return strings.HasPrefix(mark, early) })
}

// IsDrainTaint reports whether the taint is a drainer's mark.
func IsDrainTaint(taint corev1.Taint) bool { return drainerOf(markOf(taint)) != "" }

// firstMark returns the first in order of the node's marks, or "".
func firstMark(node *corev1.Node) string {
	var first string
	consider := func(mark string) {
		if drainerOf(mark) != "" && (first == "" || mark < first) {
			first = mark
		}
	}
	for _, taint := range node.Spec.Taints {
		consider(markOf(taint))
	}
	for key, value := range node.Labels {
		// This label only opts the node in to the handler.
		if mayBeMark(key) && key != "aws-node-termination-handler/managed" {
			consider(key + "=" + value)
		}
	}
	for key, value := range node.Annotations {
		if mayBeMark(key) {
			consider(key + "=" + value)
		}
	}
	return first
}
