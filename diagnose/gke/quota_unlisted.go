package gke

import (
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
)

// Compute Engine lists only its older quotas. Cloud Quotas has the limit of every quota, but no usage.

// oftenUnlisted reports whether a quota's absence from the region's list is to be expected.
func oftenUnlisted(key cloud.GCPQuotaKey) bool {
	_, hyperdisk := cloud.HyperdiskQuotaOf(key.Metric)
	return hyperdisk || key.Family != "" || strings.HasPrefix(key.Metric, "PREEMPTIBLE_NVIDIA_")
}

// measureUnlisted estimates the usage of a quota that is not listed: from the disks, or from this cluster's nodes as a lower bound.
func measureUnlisted(facts *diagnose.Facts, use *QuotaDetails) {
	if use.Used != nil {
		return
	}
	key := use.Key
	info, limited := diagnose.Ask(facts, cloud.AskGCPQuota{Key: key})
	if !limited {
		return
	}
	if quota, hyperdisk := cloud.HyperdiskQuotaOf(key.Metric); hyperdisk {
		if disks, listed := diagnose.Ask(facts, cloud.AskGCEDisks{Project: key.Project, Region: key.Region, Type: quota.DiskType}); listed {
			use.Measured(cloud.GCEQuota{Limit: info.Limit, Usage: quota.Used(disks, key.Zone)})
			if len(disks.Unreachable) > 0 {
				facts.AddGap("gce-zone-disks/"+strings.Join(disks.Unreachable, ","),
					text.Sprintf("the disks in %s", text.List(disks.Unreachable)), "Compute Engine did not answer for them")
			}
			return
		}
	}
	least := cloud.GCEQuota{Limit: info.Limit, Usage: QuotaUsedByNodes(facts, key)}
	use.Limit, use.Confirmed = new(float64(info.Limit)), use.Needed > 0 && !least.Allows(use.Needed)
}

// QuotaUsedByNodes returns how much of the quota the cluster's own nodes are sure to hold.
func QuotaUsedByNodes(facts *diagnose.Facts, quota cloud.GCPQuotaKey) int64 {
	type key cloud.GCPQuotaKey
	return diagnose.Memo(facts, key(quota), func() (used int64) {
		cluster := Cluster(facts)
		for _, node := range facts.Cluster.Nodes {
			used += shapeOfNode(cluster, node).MinUsage(quota)
		}
		return used
	})
}

// shapeOfNode goes by the node's pool, or by its labels where the cluster is nil or lacks the pool.
func shapeOfNode(cluster *cloud.GKECluster, node *corev1.Node) cloud.GCENode {
	machine, _ := cloud.GCEMachineFromName(scheduling.MachineTypeOf(node))
	if cluster != nil {
		if pool := cluster.Pool(PoolOf(node)); pool != nil {
			return pool.Node(machine)
		}
	}
	return cloud.GCENode{
		Machine: machine, Private: true, Reserved: node.Labels[reservationLabel] != "", FlexStart: node.Labels[flexStartLabel] == "true",
		Spot: node.Labels[spotLabel] == "true" || node.Labels["cloud.google.com/gke-preemptible"] == "true",
	}
}

// withPreemptibleGPUs adds the limits that decide whether the node's GPUs draw on preemptible quota, where the region's list lacks them.
func withPreemptibleGPUs(facts *diagnose.Facts, region cloud.GCERegion, shape cloud.GCENode) cloud.GCERegion {
	limits := cloud.GCEQuotas{}
	for _, metric := range shape.PreemptibleGPUMetrics() {
		if _, listed := region.Quotas[metric]; listed {
			continue
		}
		question := cloud.AskGCPQuota{Key: cloud.GCPQuotaKey{Project: region.Project, Metric: metric, Region: region.Name}}
		if info, known := diagnose.Ask(facts, question); known {
			limits[metric] = cloud.GCEQuota{Limit: info.Limit}
		}
	}
	if len(limits) > 0 {
		maps.Copy(limits, region.Quotas)
		region.Quotas = limits
	}
	return region
}
