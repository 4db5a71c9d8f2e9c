package deletion

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/k8s/state"
)

// explainNode covers a deleted node that is empty. Until then, what holds it is its drain.
func explainNode(facts *diagnose.Facts, node *corev1.Node) []diagnose.Finding {
	d := deletedObject(state.Nodes, node)
	if facts.Age(d.Since) < shutdownTime || len(d.Finalizers) == 0 {
		return nil
	}
	if !facts.Has(state.Pods) && state.IsReady(node) {
		return podsUnseen(facts, d)
	}
	if len(drain.Remaining(facts, node)) > 0 {
		return nil
	}
	h := d.mainFinalizer(facts)
	steps := []time.Time{state.ReadyCondition(node).LastTransitionTime.Time}
	var look []diagnose.Advice
	facts.HasIfReadable(state.NodeClaims)
	if claim := facts.NodeClaimOf(node.Name); claim != nil {
		for _, condition := range claim.Status.Conditions {
			steps = append(steps, condition.LastTransitionTime.Time)
			if condition.Reason == "AwaitingVolumeDetachment" {
				h.owner.waitsFor = "the node's volumes to be detached"
				look = []diagnose.Advice{{
					Text: "Its NodeClaim waits for volumes to be detached. See which ones the node still has:", Command: facts.Kubectl("get", "volumeattachments"),
				}}
			}
		}
		h.failures = append(h.failures, failuresSince(facts, state.NodeClaims.RefTo(claim), d)...).NewestFirst()
	}
	// The node is empty now, so what was said of its drain is out of date.
	drained := h.failures.Latest("FailedDraining")
	if h.failures = h.failures.After(drained); drained != nil {
		steps = append(steps, drained.Last)
	}
	if facts.Age(slices.MaxFunc(steps, time.Time.Compare)) < shutdownTime {
		return nil
	}
	if roots := h.roots(facts); len(roots) > 0 {
		return roots
	}
	// A DaemonSet's volume stays attached to the end, so only an attachment that is itself being deleted counts.
	detaching := attachmentsWhere(facts, func(a *storagev1.VolumeAttachment) bool { return a.Spec.NodeName == node.Name && isDeleted(a) })
	if len(detaching) > 0 {
		return one(stillAttached(facts, d, detaching[0]))
	}
	finding := h.report(facts)
	finding.Advice = slices.Concat(look, finding.Advice)
	return one(finding)
}

// podsUnseen covers a deleted node that may still be draining, where nothing else explains it. Its finalizer must stay.
func podsUnseen(facts *diagnose.Facts, d deleted) []diagnose.Finding {
	if facts.Age(d.Since) < time.Hour {
		return nil
	}
	return facts.ExplainOnce(state.Ref{Kind: finalizerKind, Name: d.Name}, func() []diagnose.Finding {
		if len(facts.Explain(d.Ref)) > 0 {
			return nil
		}
		finding := d.mainFinalizer(facts).report(facts)
		look := diagnose.NodePodsAdvice(facts, d.Name, "Its pods were not read. First see whether any is left that cannot be evicted:")
		finding.Advice = slices.Concat([]diagnose.Advice{look}, finding.Advice[:len(finding.Advice)-1])
		return one(finding)
	})
}
