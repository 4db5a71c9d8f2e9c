package drain

import (
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/eviction"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Blocked is the cause that this package introduces.
const Blocked diagnose.Cause = "drain-blocked"

var causes = []diagnose.CauseInfo{{Cause: Blocked, Title: "Stalled drain", AtLeast: diagnose.Warning}}

// Reads lists the kinds that this package asks for.
var Reads = []*state.Kind{state.Pods, state.PDBs, state.Events, state.NodeClaims, state.HPAs, state.PVCs}

// Reason says what keeps a pod on its node.
type Reason string

const (
	// TooStrict means that the PodDisruptionBudget would refuse even with every replica healthy.
	TooStrict Reason = "budget-too-strict"
	// ReplicasUnhealthy means that it would allow the eviction once other replicas are healthy.
	ReplicasUnhealthy Reason = "replicas-unhealthy"
	// PodUnready means that it holds a pod that is not even ready, as its unhealthyPodEvictionPolicy asks.
	PodUnready Reason = "pod-unready"
	// Annotated means that the pod has asked the autoscaler to leave it alone.
	Annotated Reason = "annotation"
	// NotEvicted means that nothing is known to hold the pod, and nothing has evicted it.
	NotEvicted Reason = "not-evicted"

	// These are found only before a drain. ReplacementStuck means that the budget would let some pods go, and wait in vain for
	// their replacements. kubectl drain refuses a pod with NoController or an EmptyDir. No pod ends on a node that is Unreachable.
	ReplacementStuck Reason = "replacement-stuck"
	NoController     Reason = "no-controller"
	EmptyDir         Reason = "empty-dir"
	Unreachable      Reason = "node-unreachable"

	// The eviction API's own reasons.
	SeveralBudgets = Reason(eviction.SeveralBudgets)
	NotCounted     = Reason(eviction.NotCounted)
	NotObserved    = Reason(eviction.NotObserved)
)

// Details are the details of drain-blocked.
type Details struct {
	diagnose.BaseDetails
	Reason Reason `json:"reason"`
	// Nodes are those that cannot be emptied, the one that has waited longest first.
	Nodes     []string `json:"nodes"`
	DrainedBy string   `json:"drainedBy"`
	// Pods are the first few that cannot leave.
	Pods []state.Ref `json:"pods,omitempty"`
	// PDBs select those pods.
	PDBs       []state.Ref `json:"budgets,omitempty"`
	Annotation string      `json:"annotation,omitempty"`
	// Counts are set where one budget has no healthy pod to spare.
	Counts *Counts `json:"counts,omitempty"`
	// Scale is set where more replicas of one workload would free the drain.
	Scale *Scale `json:"scale,omitempty"`
	// WhyNoScale is a clause, set where more replicas would satisfy the budget and are not to be added.
	WhyNoScale text.Text `json:"-"`
}

// Counts are a PodDisruptionBudget's arithmetic.
type Counts struct {
	// Setting reads like "minAvailable 1".
	Setting  string `json:"setting,omitempty"`
	Replicas int32  `json:"replicas"`
	Healthy  int32  `json:"healthy"`
	Needed   int32  `json:"needed"`
}

// Scale is a change of a workload's replicas.
type Scale struct {
	Workload state.Ref `json:"workload"`
	From     int32     `json:"from"`
	To       int32     `json:"to"`
}
