package gke

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/units"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// LimitUse is one auto-provisioning limit, with its use and what new nodes would add. Memory is in GiB.
type LimitUse struct {
	Resource string `json:"resource"`
	// Limit is 0 where none is set.
	Limit  int64 `json:"limit"`
	Used   int64 `json:"used"`
	Needed int64 `json:"needed"`
	// Wanted is the limit that makes room for the nodes. One that is new also leaves every pool room for its maximum.
	Wanted int64 `json:"-"`
}

// WithLimits returns the settings with each limit at what is wanted.
func WithLimits(settings cloud.GKEAutoscaling, uses []LimitUse) cloud.GKEAutoscaling {
	settings.Limits = slices.Clone(settings.Limits)
	for _, use := range uses {
		if i := slices.IndexFunc(settings.Limits, func(limit cloud.GKELimit) bool { return limit.Resource == use.Resource }); i >= 0 {
			settings.Limits[i].Max = use.Wanted
		} else {
			settings.Limits = append(settings.Limits, cloud.GKELimit{Resource: use.Resource, Max: use.Wanted})
		}
	}
	return settings
}

// FigureUnit completes "32 …".
func (l LimitUse) FigureUnit() string {
	switch l.Resource {
	case cloud.GKELimitCPU:
		return "vCPU"
	case cloud.GKELimitMemory:
		return "GiB of memory"
	}
	return l.Resource
}

// AutoprovisioningDetails are the details of autoprovisioning-off and autoprovisioning-limit.
type AutoprovisioningDetails struct {
	diagnose.BaseDetails
	// PodCPU is the pod's request in millicores.
	PodCPU int64 `json:"podCPU" unit:"millicores"`
	// MachineType is Unstick's estimate for a pool that does not exist yet.
	MachineType string     `json:"machineType"`
	Limits      []LimitUse `json:"limits,omitempty"`
	// Forbidden says why no pool would be created even with auto-provisioning on.
	Forbidden string `json:"-"`
	Next      Node   `json:"-"`
	// Unsafe says how created pools would be less protected than the cluster's own, and Cautions what else an approver should know.
	Unsafe   string      `json:"-"`
	Cautions []text.Text `json:"-"`
	// Unconfirmed is set while only an event says that no pool is coming.
	Unconfirmed []diagnose.Gap `json:"-"`
}

// limitedAmounts gives a node's share of each limit.
func limitedAmounts(node *corev1.Node) map[string]int64 {
	capacity := state.AmountsOf(node.Status.Capacity)
	if len(capacity) == 0 {
		capacity = state.AmountsOf(node.Status.Allocatable)
	}
	amounts := map[string]int64{
		cloud.GKELimitCPU:    units.CeilDiv(capacity[corev1.ResourceCPU], 1000),
		cloud.GKELimitMemory: units.CeilDiv(capacity[corev1.ResourceMemory], 1<<30),
	}
	if gpu := node.Labels[acceleratorLabel]; gpu != "" {
		amounts[gpu] = capacity[gpuResource]
	}
	return amounts
}

// limitedShare is limitedAmounts for a node that does not exist yet.
func limitedShare(shape cloud.GCENode) map[string]int64 {
	amounts := map[string]int64{cloud.GKELimitCPU: shape.Machine.CPUs, cloud.GKELimitMemory: units.CeilDiv(shape.Machine.MemoryMiB, 1<<10)}
	for _, gpu := range shape.GPUs() {
		amounts[gpu.Type] = gpu.Count
	}
	return amounts
}

// LimitsUsed adds up the nodes of every pool, as the limits do.
func LimitsUsed(facts *diagnose.Facts) map[string]int64 {
	facts.Has(state.Nodes)
	type key struct{}
	return diagnose.Memo(facts, key{}, func() map[string]int64 {
		used := map[string]int64{}
		for _, node := range facts.Cluster.Nodes {
			for resource, amount := range limitedAmounts(node) {
				used[resource] += amount
			}
		}
		return used
	})
}

// Batch is some more nodes of one kind.
type Batch struct {
	Node  Node
	Count int
}

func limitedNeeds(batches []Batch) map[string]int64 {
	needs := map[string]int64{}
	for _, batch := range batches {
		for resource, amount := range limitedShare(batch.Node.Shape) {
			needs[resource] += amount * int64(batch.Count)
		}
	}
	return needs
}

// limitsPassedByOne returns the limits that one more such node would exceed.
func limitsPassedByOne(facts *diagnose.Facts, cluster *cloud.GKECluster, node Node) []LimitUse {
	return LimitsPassedBy(facts, cluster, []Batch{{node, 1}})
}

func (o *scaleUpOptions) withinLimits(facts *diagnose.Facts, nodes nodeList) nodeList {
	return nodes.where(func(node Node) bool { return len(limitsPassedByOne(facts, o.cluster, node)) == 0 })
}

func limitsBind(cluster *cloud.GKECluster) bool {
	return cluster.Autoscaling.Autoprovisioning && !cluster.Autopilot
}

// LimitsPassedBy returns the limits that the batches together would exceed.
func LimitsPassedBy(facts *diagnose.Facts, cluster *cloud.GKECluster, batches []Batch) []LimitUse {
	if !limitsBind(cluster) {
		return nil
	}
	used, needs := LimitsUsed(facts), limitedNeeds(batches)
	ofNewPools := limitedNeeds(slices.DeleteFunc(slices.Clone(batches), func(batch Batch) bool { return batch.Node.Pool != nil }))
	var passed []LimitUse
	for _, resource := range slices.Sorted(maps.Keys(needs)) {
		limit, set := cluster.Autoscaling.Limit(resource)
		use := LimitUse{Resource: resource, Limit: limit.Max, Used: used[resource], Needed: needs[resource], Wanted: used[resource] + needs[resource]}
		// No pool is created without a limit for each of its resources. An existing pool can grow while no limit is set.
		if _, created := ofNewPools[resource]; !set && !created || use.Wanted <= use.Limit {
			continue
		}
		if !set {
			use.Wanted = atFullSize(facts, cluster).amounts[resource] + use.Needed
		}
		passed = append(passed, use)
	}
	return passed
}

func (o *scaleUpOptions) detailsFor(node Node) *AutoprovisioningDetails {
	return &AutoprovisioningDetails{
		PodCPU: o.Pod.Requests[corev1.ResourceCPU], MachineType: node.Shape.Machine.Type, Forbidden: o.creation.forbidden, Next: node,
	}
}

func (o *scaleUpOptions) podSize() string {
	return units.Amount(corev1.ResourceCPU, o.Pod.Requests[corev1.ResourceCPU])
}

func (o *scaleUpOptions) limitReached(facts *diagnose.Facts, node Node) diagnose.Finding {
	limits := o.detailsFor(node)
	limits.Limits = limitsPassedByOne(facts, o.cluster, node)
	first := limits.Limits[0]
	standing := fmt.Sprintf("The cluster uses %d of its limit of %d.", first.Used, first.Limit)
	if first.Limit == 0 {
		standing = "Auto-provisioning has no limit for that, so it adds none."
	}
	return diagnose.Finding{
		Cause: autoscaler.AutoprovisioningLimit, Subject: autoscaler.ClusterLimitsRef, Details: limits,
		Summary: text.Sprintf("A pod of %s in %s needs a new %s, with %d %s. %s",
			o.podSize(), o.Pod.Namespace, node.Noun(), first.Needed, first.FigureUnit(), standing),
		Evidence: []text.Text{diagnose.QuoteEvent(o.report.Refused)},
		Advice:   []diagnose.Advice{RaiseLimitsAdvice(o.cluster, limits.Limits)},
	}
}

// RaiseLimitsAdvice sets each limit to what is wanted.
func RaiseLimitsAdvice(cluster *cloud.GKECluster, uses []LimitUse) diagnose.Advice {
	return diagnose.Advice{
		Text:    "Raise the limits, which cap the nodes of all pools together. " + gcloudResetsDefaults,
		Command: autoprovisioningCommand(cluster, WithLimits(cluster.Autoscaling, uses)),
	}
}
