// Package device says why a pod does not get its GPU or other device, whether it asks by a ResourceClaim or as an extended resource.
package device

import (
	"iter"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Unavailable is the cause that this package introduces.
const Unavailable diagnose.Cause = "device-unavailable"

// Reason says in which way a device is unavailable.
type Reason string

// The reasons.
const (
	TemplateMissing Reason = "template-missing"
	ClaimMissing    Reason = "claim-missing"
	ClassMissing    Reason = "class-missing"
	// NotOffered means that a node does not publish the devices that it has.
	NotOffered Reason = "not-offered"
	// NoMatch means that no node could serve the claim even if all its devices were free.
	NoMatch     Reason = "no-match"
	InUse       Reason = "in-use"
	NotPrepared Reason = "not-prepared"
	// Reported means that only the scheduler's message is known.
	Reported Reason = "reported"
)

// Details are the details of device-unavailable.
type Details struct {
	diagnose.BaseDetails
	Reason Reason `json:"reason"`
	// Resource is an extended resource. A claim names a DeviceClass instead.
	Resource    corev1.ResourceName `json:"resource,omitempty"`
	DeviceClass string              `json:"deviceClass,omitempty"`
	Needed      int64               `json:"needed,omitempty"`
	// Available is what Node has free or, where that is never enough, in all.
	Available int64  `json:"available,omitempty"`
	Node      string `json:"node,omitempty"`
	// Agent is the pod or the DaemonSet of the driver or device plugin.
	Agent state.Ref `json:"agent,omitzero"`
	// Holders are the pods that have the node's devices, or their claims.
	Holders []state.Ref `json:"holders,omitempty"`
}

// Detector makes ResourceClaims a target. A claim is stuck only if a pod is, so the rules here are asked about pods.
type Detector struct{}

// Kinds implements [diagnose.Detector].
func (Detector) Kinds() diagnose.Kinds {
	return diagnose.Kinds{
		Targets: []diagnose.Target{{Kind: state.ResourceClaims}},
		OnDemand: []*state.Kind{
			state.ResourceClaimTemplates, state.DeviceClasses, state.ResourceSlices, state.DaemonSets, state.Nodes, state.Pods, state.Events,
		},
	}
}

// Causes implements [diagnose.Detector].
func (Detector) Causes() []diagnose.CauseInfo {
	return []diagnose.CauseInfo{{Cause: Unavailable, Title: "Unavailable device", FoldAbove: diagnose.FewFindings}}
}

// Detect implements [diagnose.Detector].
func (Detector) Detect(*diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(func(diagnose.Symptom) bool) {}
}

// Explain implements [diagnose.Detector].
func (Detector) Explain(*diagnose.Facts, state.Ref) []diagnose.Finding { return nil }

// Status calls a claim healthy once it is allocated.
func (Detector) Status(facts *diagnose.Facts, object state.Ref, _ *diagnose.Blocked) diagnose.Status {
	if !object.Is(state.ResourceClaims) {
		return diagnose.Status{}
	}
	switch claim := facts.Cluster.ResourceClaims.Get(object.Namespace, object.Name); {
	case claim == nil && !facts.Has(state.ResourceClaims):
		return diagnose.Status{Health: diagnose.HealthUnknown}
	case claim == nil:
		return diagnose.Status{Health: diagnose.Gone}
	case claim.DeletionTimestamp != nil:
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: "is being deleted"}
	case claim.Status.Allocation == nil:
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: "is not allocated, which happens only once a pod that uses it is scheduled"}
	default:
		devices := text.Count(len(claim.Status.Allocation.Devices.Results), "device")
		return diagnose.Status{Health: diagnose.Healthy, Summary: text.Sprintf("is healthy: it has been allocated %s", devices)}
	}
}
