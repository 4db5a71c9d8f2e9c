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
	if mayRunPods := !facts.Has(state.Pods) && state.IsReady(node); mayRunPods || len(drain.Remaining(facts, node)) > 0 {
		return nil
	}
	h := d.firstHold(facts)
	steps := []time.Time{state.ReadyCondition(node).LastTransitionTime.Time}
	facts.HasIfReadable(state.NodeClaims)
	if claim := facts.NodeClaimOf(node.Name); claim != nil {
		for _, condition := range claim.Status.Conditions {
			steps = append(steps, condition.LastTransitionTime.Time)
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
	return one(h.report(facts))
}
