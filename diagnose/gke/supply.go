package gke

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/supply"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Supply returns the nodes that GKE could add for the pod. Where the cluster cannot be read, the autoscaler's status stands in.
func Supply(facts *diagnose.Facts, info *fit.PodInfo) (offer supply.Offer, onGKE bool) {
	cluster := Cluster(facts)
	if cluster == nil {
		if !isGKE(facts) {
			return offer, false
		}
		offer = autoscaler.Supply(facts, info)
		offer.Unknown = "GKE's pools and auto-provisioning cannot be read"
		return offer, true
	}
	o := scaleUpOptions{cluster: cluster, creation: poolCreationFor(facts, cluster, info.Pod), report: &autoscaler.Report{}}
	nodes := poolNodesFor(facts, cluster, info).where(func(node Node) bool { return node.Pool.Autoscaling.Enabled })
	if o.mayCreatePools() {
		nodes = append(nodes, o.creation.nodesFor(cluster, info)...)
	}
	for _, node := range nodes {
		option := supply.Option{Group: autoscaler.NodeGroupRef(""), MachineType: node.Shape.Machine.Type, Rank: 1}
		if node.Pool != nil {
			option.Group.Name, option.Rank = node.Pool.Name, 0
		}
		for _, group := range autoscaler.ReportedGroups(facts) {
			if len(o.ofGroups(nodeList{node}, group.Name)) > 0 {
				option.Failing = autoscaler.Failing(group)
			}
		}
		option.Models, option.Limits = supply.Known(withCapacity(node)), func() []supply.Limit { return o.limitsOf(facts, node) }
		offer.Options = append(offer.Options, option)
	}
	return offer, true
}

// withCapacity gives the node the whole of its machine, which is what a limit counts before the node has joined.
func withCapacity(node Node) *corev1.Node {
	model, capacity := *node.Node, state.AmountsOf(node.Node.Status.Allocatable)
	capacity[corev1.ResourceCPU], capacity[corev1.ResourceMemory] = node.Shape.Machine.CPUs*1000, node.Shape.Machine.MemoryMiB<<20
	model.Status.Capacity = capacity.List()
	return &model
}

// limitsOf lists them in the order in which GKE meets them.
func (o scaleUpOptions) limitsOf(facts *diagnose.Facts, node Node) (limits []supply.Limit) {
	add := func(key string, left, each int64, reached func(*diagnose.Facts, *scaleUpOptions, int64) diagnose.Finding) {
		limits = append(limits, supply.Limit{Key: key, Left: left, Each: each,
			Reached: func(facts *diagnose.Facts, u *scheduling.Unschedulable, added int64) diagnose.Finding {
				o.Unschedulable, o.full = u, nodeList{node}
				return reached(facts, &o, added)
			}})
	}
	if pool := node.Pool; pool != nil {
		key := "pool " + pool.Name
		if !pool.Autoscaling.Total {
			key += " " + node.Zone
		}
		add(key, int64(pool.Autoscaling.Max-PoolSize(facts, node)), 1, func(facts *diagnose.Facts, o *scaleUpOptions, _ int64) diagnose.Finding {
			return o.poolAtMax(facts)
		})
	}
	if settings, share := o.cluster.Autoscaling, limitedShare(node.Shape); limitsBind(o.cluster) {
		for _, resource := range slices.Sorted(maps.Keys(share)) {
			if limit, set := settings.Limit(resource); set || node.Pool == nil {
				add("limit "+resource, limit.Max-LimitsUsed(facts)[resource], share[resource],
					func(facts *diagnose.Facts, o *scaleUpOptions, _ int64) diagnose.Finding {
						return o.limitReached(facts, node)
					})
			}
		}
	}
	if use := PodRangeUse(facts, o.cluster, node); use.Needed > 0 {
		add("range "+use.CIDR, use.Size-use.Used, use.Needed, func(_ *diagnose.Facts, o *scaleUpOptions, added int64) diagnose.Finding {
			after := use
			after.Used += added
			return o.rangeFinding(after)
		})
	}
	for _, use := range nodeQuotas(facts, node, "") {
		if use.Used == nil && oftenUnlisted(use.Key) {
			if read, known := cloudlimit.AskUse(facts, cloud.AskGCPQuotaUse{Key: use.Key}); known {
				use.Measured(cloud.GCEQuota{Limit: read.Limit, Usage: max(read.Used, QuotaUsedByNodes(facts, use.Key))})
			}
		}
		if use.Used == nil || *use.Limit == cloud.GCPUnlimited {
			continue
		}
		add(fmt.Sprint(use.Key), int64(*use.Limit)-*use.Used, use.Needed, func(_ *diagnose.Facts, o *scaleUpOptions, added int64) diagnose.Finding {
			after, tried := *use, autoscaler.ScaleUpDetails{MachineType: node.Shape.Machine.Type}
			after.Used, after.Confirmed = new(*use.Used+added), true
			return after.finding(message.CloudQuota{}, tried.NodeFor(o.Unschedulable), autoscalerRetries)
		})
	}
	return limits
}
