package gke

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// PodRangeDetails are the details of ip-exhausted on GKE. They count addresses.
type PodRangeDetails struct {
	diagnose.BaseDetails
	Range  string `json:"range"`
	CIDR   string `json:"cidr"`
	Size   int64  `json:"size"`
	Used   int64  `json:"used"`
	Needed int64  `json:"needed"`
}

// rangeFull finds a pod range with no block left, if that is so for every one of the nodes.
func (o *scaleUpOptions) rangeFull(facts *diagnose.Facts, nodes nodeList) []diagnose.Finding {
	hasRoom := func(node Node) bool { return PodRangeUse(facts, o.cluster, node).hasRoom() }
	if len(nodes) == 0 || slices.ContainsFunc(nodes, hasRoom) {
		return nil
	}
	return []diagnose.Finding{o.rangeFinding(PodRangeUse(facts, o.cluster, nodes[0]))}
}

func (o *scaleUpOptions) rangeFinding(use PodRangeDetails) diagnose.Finding {
	return diagnose.Finding{
		Cause: cloudlimit.IPExhausted, Subject: use.Ref(), Details: &use,
		Summary: text.Sprintf("Pod range %s has %d of its %d addresses left, and a new node for %s takes %d.",
			use.Title(), max(0, use.Size-use.Used), use.Size, o.Workload, use.Needed),
		Advice: PodRangeAdvice(o.cluster),
	}
}

// Ref names the range as a finding's subject.
func (p PodRangeDetails) Ref() state.Ref {
	return state.Ref{Kind: "IPRange", Name: cmp.Or(p.Range, p.CIDR)}
}

// PodRangeAdvice says how to get more addresses for pods.
func PodRangeAdvice(cluster *cloud.GKECluster) []diagnose.Advice {
	return []diagnose.Advice{
		{Text: "More quota or a higher maximum would not help. Add a secondary range to the subnet, give it to the cluster, and create a pool that uses it:",
			Command: gcloudOn(cluster, "clusters update", cluster.ID.Name, "--additional-pod-ipv4-ranges", "RANGE_NAME")},
		{Text: "Each node takes a whole block, however few pods it runs. A pool with a lower --max-pods-per-node takes smaller ones."},
	}
}

// Title gives "pods (10.8.0.0/14)", or the addresses alone for a range with no name.
func (p PodRangeDetails) Title() string {
	if p.Range == "" {
		return p.CIDR
	}
	return fmt.Sprintf("%s (%s)", p.Range, p.CIDR)
}

// hasRoom is also true where the range is not known.
func (p PodRangeDetails) hasRoom() bool { return p.Needed == 0 || p.Used+p.Needed <= p.Size }

// PodRangeUse measures the range that the node would take a block from. Needed is 0 where that is not known.
func PodRangeUse(facts *diagnose.Facts, cluster *cloud.GKECluster, node Node) PodRangeDetails {
	pool := node.Pool
	if pool == nil {
		// A pool that GKE creates may use any range that has room, and is assumed to be like the first pool.
		if len(cluster.Pools) == 0 || mayUseAnotherRange(cluster) {
			return PodRangeDetails{}
		}
		pool = &cloud.GKEPool{PodRange: cluster.PodRange, NodePrefixBits: cluster.Pools[0].NodePrefixBits}
	}
	prefix, err := netip.ParsePrefix(pool.PodRange.CIDR)
	if err != nil {
		return PodRangeDetails{}
	}
	use := PodRangeDetails{
		Range: pool.PodRange.Name, CIDR: pool.PodRange.CIDR, Size: addressesIn(prefix.Bits()), Needed: addressesIn(pool.NodePrefixBits),
	}
	for _, other := range cluster.Pools {
		if other.PodRange.CIDR == use.CIDR {
			use.Used += int64(len(PoolMembers(facts, other.Name, ""))) * addressesIn(other.NodePrefixBits)
		}
	}
	// GKE's own figure also counts other clusters that share the range.
	use.Used = max(use.Used, int64(pool.PodRange.Utilization*float64(use.Size)))
	return use
}

// mayUseAnotherRange reports whether a new pool has a range beside the default one that is not known to be full.
func mayUseAnotherRange(cluster *cloud.GKECluster) bool {
	// GKE gives the use of another subnet's range only on the pools that have it.
	hasRoom := func(name string) bool {
		return !slices.ContainsFunc(cluster.Pools, func(pool cloud.GKEPool) bool {
			return pool.PodRange.Name == name && pool.PodRange.Utilization >= 1
		})
	}
	return cluster.AutoIPAM ||
		slices.ContainsFunc(cluster.ExtraPodRanges, func(extra cloud.GKEPodRange) bool { return extra.Utilization < 1 }) ||
		slices.ContainsFunc(cluster.ExtraSubnets, func(subnet cloud.GKESubnet) bool { return slices.ContainsFunc(subnet.PodRanges, hasRoom) })
}

// addressesIn gives the size of an IPv4 block, or 0 for a prefix length that is not set.
func addressesIn(bits int) int64 {
	if bits <= 0 || bits > 32 {
		return 0
	}
	return 1 << (32 - bits)
}
