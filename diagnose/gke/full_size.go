package gke

import (
	"maps"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
)

// fullSize is the cluster with every autoscaled pool at its maximum.
type fullSize struct {
	amounts map[string]int64
	// growing are the resources of the autoscaled pools.
	growing []string
	// unsized are the autoscaled pools whose machine is not known.
	unsized []string
}

func atFullSize(facts *diagnose.Facts, cluster *cloud.GKECluster) fullSize {
	full := fullSize{amounts: maps.Clone(LimitsUsed(facts))}
	for i := range cluster.Pools {
		pool := &cluster.Pools[i]
		members := PoolMembers(facts, pool.Name, "")
		if !pool.Autoscaling.Enabled && len(members) == 0 {
			continue
		}
		next := poolNodes(facts, cluster, pool, []string{""})
		if len(next) == 0 || next[0].Shape.Machine.CPUs == 0 {
			full.unsized = append(full.unsized, pool.Name)
			continue
		}
		// A node reports less memory than its type has, and may have GPUs that the pool's settings do not show.
		each, counted := limitedShare(next[0].Shape), map[string]int64{}
		if len(members) > 0 {
			counted = limitedAmounts(members[0])
		}
		for resource, amount := range counted {
			each[resource] = max(each[resource], amount)
		}
		largest := int64(LargestSize(facts, cluster, pool))
		for resource, amount := range each {
			full.amounts[resource] += largest*amount - int64(len(members))*counted[resource]
			if pool.Autoscaling.Enabled {
				full.growing = append(full.growing, resource)
			}
		}
	}
	return full
}

// LargestSize returns how many nodes the pool can come to have. After a resize by hand it may be above its maximum.
func LargestSize(facts *diagnose.Facts, cluster *cloud.GKECluster, pool *cloud.GKEPool) int {
	size := len(PoolMembers(facts, pool.Name, ""))
	switch {
	case !pool.Autoscaling.Enabled:
		return size
	case pool.Autoscaling.Total:
		return max(size, pool.Autoscaling.Max)
	}
	for _, zone := range ZonesOf(cluster, pool) {
		size += max(0, pool.Autoscaling.Max-len(PoolMembers(facts, pool.Name, zone)))
	}
	return size
}

// ZonesOf returns the pool's zones, which default to the cluster's.
func ZonesOf(cluster *cloud.GKECluster, pool *cloud.GKEPool) []string {
	if len(pool.Zones) == 0 {
		return cluster.Zones
	}
	return pool.Zones
}
