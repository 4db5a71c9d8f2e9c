package state

import (
	"maps"
	"slices"
)

// GCEDiskSize is what a disk is provisioned with. Throughput is in MB/s.
type GCEDiskSize struct {
	GB, IOPS, Throughput int64
}

// GCEDisk is a zonal disk.
type GCEDisk struct {
	Name, Zone string
	GCEDiskSize
	// Attached is false for a disk that may still back an idle volume, even in another cluster.
	Attached bool
}

// GCEDisks are a region's disks of one type, most throughput first.
type GCEDisks struct {
	Disks []GCEDisk
	// Unreachable names the zones that did not answer.
	Unreachable []string
}

// HyperdiskQuota is a quota whose use no API gives, so that the disks have to be added up.
type HyperdiskQuota struct {
	DiskType string
	Unit     string
	// Of returns a disk's share of the quota.
	Of func(GCEDiskSize) int64
}

// HyperdiskMLThroughput is the regional quota on the throughput of all Hyperdisk ML disks.
const HyperdiskMLThroughput = "HDML_TOTAL_THROUGHPUT"

// A Hyperdisk Balanced disk has this much without drawing on quota.
const (
	balancedBaseIOPS       = 3000
	balancedBaseThroughput = 140
)

func diskGB(disk GCEDiskSize) int64         { return disk.GB }
func diskThroughput(disk GCEDiskSize) int64 { return disk.Throughput }

var hyperdiskQuotas = map[string]HyperdiskQuota{
	"HDB_TOTAL_GB":   {"hyperdisk-balanced", "GB", diskGB},
	"HDB_TOTAL_IOPS": {"hyperdisk-balanced", "IOPS", func(disk GCEDiskSize) int64 { return max(0, disk.IOPS-balancedBaseIOPS) }},
	"HDB_TOTAL_THROUGHPUT": {"hyperdisk-balanced", "MB/s", func(disk GCEDiskSize) int64 {
		return max(0,
			disk.Throughput-balancedBaseThroughput)
	}},
	"HDML_TOTAL_GB":        {"hyperdisk-ml", "GB", diskGB},
	HyperdiskMLThroughput:  {"hyperdisk-ml", "MB/s", diskThroughput},
	"HDT_TOTAL_GB":         {"hyperdisk-throughput", "GB", diskGB},
	"HDT_TOTAL_THROUGHPUT": {"hyperdisk-throughput", "MB/s", diskThroughput},
	"HDX_TOTAL_GB":         {"hyperdisk-extreme", "GB", diskGB},
	"HDX_TOTAL_IOPS":       {"hyperdisk-extreme", "IOPS", func(disk GCEDiskSize) int64 { return disk.IOPS }},
}

// HyperdiskQuotaOf says what a metric counts, if it is one of Hyperdisk's.
func HyperdiskQuotaOf(metric string) (HyperdiskQuota, bool) {
	quota, known := hyperdiskQuotas[metric]
	return quota, known
}

// GCERegionalDiskMetrics returns the regional quotas that a disk of the type draws on. Hyperdisk Balanced's IOPS and
// throughput are counted by zone, and are not among them.
func GCERegionalDiskMetrics(diskType string) (metrics []string) {
	if metric, known := GCEDiskMetric(diskType); known {
		return []string{metric}
	}
	for _, metric := range slices.Sorted(maps.Keys(hyperdiskQuotas)) {
		if hyperdiskQuotas[metric].DiskType == diskType {
			metrics = append(metrics, metric)
		}
	}
	return metrics
}

// Used adds up the disks in the zone, or all of them if that is "".
func (q HyperdiskQuota) Used(disks GCEDisks, zone string) (used int64) {
	for _, disk := range disks.Disks {
		if zone == "" || disk.Zone == zone {
			used += q.Of(disk.GCEDiskSize)
		}
	}
	return used
}

// DefaultHyperdisk returns what Compute Engine provisions for a disk of that size. What is not known is 0.
func DefaultHyperdisk(diskType string, gb int64) GCEDiskSize {
	switch diskType {
	case "hyperdisk-balanced":
		return GCEDiskSize{GB: gb, IOPS: min(160000, balancedBaseIOPS+6*gb), Throughput: min(2400, balancedBaseThroughput+3*gb/2)}
	case "hyperdisk-ml":
		return GCEDiskSize{GB: gb, Throughput: max(400, 24*gb)}
	}
	return GCEDiskSize{GB: gb}
}
