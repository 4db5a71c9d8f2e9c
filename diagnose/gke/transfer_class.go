package gke

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/units"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// transferComputeClass is the class that GKE Volume Populator's pods ask for.
const transferComputeClass = "gcs-to-hdml-compute-class"

// RefineTransferClass turns an unmatched selector for GKE Volume Populator's compute class into a finding on that class,
// which every transfer shares.
func RefineTransferClass(_ *diagnose.Facts, u *scheduling.Unschedulable, blocker *diagnose.Finding) {
	selector, unmatched := blocker.Details.(*scheduling.SelectorDetails)
	if !unmatched || selector.Key != diagnose.ComputeClassLabel {
		return
	}
	if !slices.Contains(selector.Values, transferComputeClass) || slices.Contains(selector.NodeValues, transferComputeClass) {
		return
	}
	wanted, addNode := selector.Requirement(), blocker.Advice[0]
	blocker.Cause, blocker.Title, blocker.Key = ComputeClassMissing, "", ""
	blocker.Subject = state.ComputeClasses.Ref("", transferComputeClass)
	pod := "a pod"
	if cpu := u.Pod.Requests[corev1.ResourceCPU]; cpu > 0 {
		pod += " of " + units.Amount(corev1.ResourceCPU, cpu)
	}
	blocker.Summary = text.Sprintf("No node has the label %s, which %s in %s %s.",
		scheduling.DescribeRequirement(wanted), pod, u.Pod.Namespace, u.VerbFor(wanted))
	blocker.Advice = []diagnose.Advice{addNode, {Text: "Put the label on the node pool too: one set with kubectl is lost when its node is replaced."}}
}
