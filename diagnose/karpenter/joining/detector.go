// Package joining finds Karpenter's instances that never become usable nodes while no pod waits for them.
package joining

import (
	"iter"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/karpenter"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// Detector finds the instances that do not join where no pod waits for them, as when Karpenter replaces a drifted node.
type Detector struct{}

// Kinds implements [diagnose.Detector].
func (Detector) Kinds() diagnose.Kinds {
	return diagnose.Kinds{OnDemand: []*state.Kind{state.NodeClaims, state.NodePools, state.EC2NodeClasses, state.AutoNodeClasses}}
}

// Causes implements [diagnose.Detector].
func (Detector) Causes() []diagnose.CauseInfo { return nil }

// lacksResource reports whether the NodeClaim's node does not offer a device that it was launched for.
func lacksResource(claim *custom.NodeClaim) bool {
	return claim.DeletionTimestamp == nil && claim.ReasonOf("Initialized") == "ResourceNotRegistered"
}

// driverTime is how long a new node gets to build and load a device's driver.
const driverTime = 30 * time.Minute

// idleWithoutResource explains a node that never offered its device, after the pods have gone. While one waits, the finding is that pod's.
func idleWithoutResource(facts *diagnose.Facts, claim *custom.NodeClaim) []diagnose.Finding {
	if !lacksResource(claim) || facts.Age(claim.CreationTimestamp.Time) < driverTime {
		return nil
	}
	said := meta.FindStatusCondition(claim.Status.Conditions, "Initialized").Message
	device := message.UnregisteredResource(said)
	type key string
	wanted := diagnose.Memo(facts, key(device), func() bool {
		return slices.ContainsFunc(facts.Suspects(), func(pod *state.Pod) bool { return pod.Node == "" && pod.Requests[corev1.ResourceName(device)] > 0 })
	})
	if device == "" || wanted {
		return nil
	}
	pool := state.NodePools.Ref("", nodepool.OfClaim(claim))
	return []diagnose.Finding{{
		Cause: nodehealth.NotJoining, Subject: pool, Key: "device", Details: nodehealth.NewDetails([]string{claim.Status.NodeName}, nil),
		Summary: text.Sprintf("%s launched node %s %s ago, and it has never offered its %s.",
			pool, claim.Status.NodeName, text.Duration(facts.Age(claim.CreationTimestamp.Time)), device),
		Evidence: []text.Text{diagnose.Quote("Karpenter", said), "Karpenter does not consolidate a node that has not finished starting, so it is still billed."},
		Advice: []diagnose.Advice{
			diagnose.NodePodsAdvice(facts, claim.Status.NodeName, "Check that the device plugin runs on that node, and that its image has the driver:"),
		},
	}}
}

// mayRunKarpenter avoids reading NodeClaims in clusters that show no sign of Karpenter.
func mayRunKarpenter(facts *diagnose.Facts) bool {
	if facts.Cluster.Coverage(state.NodeClaims).Completeness != state.Unread {
		return true
	}
	for _, node := range facts.Cluster.Nodes {
		if node.Labels[nodepool.PoolLabel] != "" {
			return true
		}
	}
	return false
}

// Detect yields the overdue NodeClaims. They belong to no namespace and to no target.
func (Detector) Detect(facts *diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(yield func(diagnose.Symptom) bool) {
		if facts.Scope != (diagnose.Scope{}) || !mayRunKarpenter(facts) || !karpenter.SeesNodeClaims(facts) {
			return
		}
		unusable := func(claim *custom.NodeClaim) bool { return nodepool.HasNotJoined(claim) || lacksResource(claim) }
		for _, claim := range facts.Cluster.NodeClaims.Where(unusable) {
			pool := state.NodePools.Ref("", nodepool.OfClaim(claim))
			symptom := diagnose.Symptom{Object: state.NodeClaims.RefTo(claim), Workload: pool, Since: claim.CreationTimestamp.Time, Fallback: true}
			if !yield(symptom) {
				return
			}
		}
	}
}

// Explain implements [diagnose.Detector].
func (Detector) Explain(facts *diagnose.Facts, object state.Ref) []diagnose.Finding {
	claim := facts.Cluster.NodeClaims.Named(object.Name)
	if !object.Is(state.NodeClaims) || claim == nil {
		return nil
	}
	if !nodepool.HasNotJoined(claim) {
		return idleWithoutResource(facts, claim)
	}
	if facts.HasIfReadable(state.NodePools); !karpenter.IsOverdue(facts, claim) {
		return nil
	}
	return []diagnose.Finding{karpenter.NotJoined(facts, "", nodepool.OfClaim(claim), claim.CreationTimestamp.Time, claim)}
}

// Status finds a NodePool healthy only once a new instance has joined, since Karpenter keeps replacing those that do not.
func (Detector) Status(facts *diagnose.Facts, object state.Ref, earlier *diagnose.Blocked) diagnose.Status {
	if !object.Is(state.NodePools) || earlier == nil {
		return diagnose.Status{}
	}
	if !facts.Has(state.NodeClaims) {
		return diagnose.Status{Health: diagnose.HealthUnknown}
	}
	claims := facts.Cluster.NodeClaims.Where(func(claim *custom.NodeClaim) bool { return nodepool.OfClaim(claim) == object.Name })
	joined := func(claim *custom.NodeClaim) bool {
		return claim.Has("Registered") && !claim.CreationTimestamp.Time.Before(earlier.Since)
	}
	if slices.ContainsFunc(claims, joined) {
		return diagnose.Status{Health: diagnose.Healthy}
	}
	if i := slices.IndexFunc(claims, func(claim *custom.NodeClaim) bool { return !claim.Has("Registered") }); i >= 0 {
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: text.Sprintf("waits for NodeClaim %s to join", claims[i].Name)}
	}
	return diagnose.Status{Health: diagnose.Gone}
}
