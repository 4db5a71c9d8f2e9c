package state

import (
	"path"
	"strings"
)

// GKEClusterID names a cluster. Location is a region or a zone.
type GKEClusterID struct {
	Project  string
	Location string
	Name     string
}

// String returns the cluster's resource name in the GKE API.
func (id GKEClusterID) String() string {
	return "projects/" + id.Project + "/locations/" + id.Location + "/clusters/" + id.Name
}

// ParseGKEClusterID reads what String gives.
func ParseGKEClusterID(name string) (GKEClusterID, bool) {
	parts := strings.Split(name, "/")
	if len(parts) != 6 {
		return GKEClusterID{}, false
	}
	id := GKEClusterID{Project: parts[1], Location: parts[3], Name: parts[5]}
	return id, id.String() == name
}

// GCERegionOf returns the region of a zone, or a region unchanged.
func GCERegionOf(location string) string {
	if strings.Count(location, "-") < 2 {
		return location
	}
	return location[:strings.LastIndexByte(location, '-')]
}

// GKECluster is what a diagnosis needs to know of a GKE cluster.
type GKECluster struct {
	ID      GKEClusterID
	Version string
	Etag    string
	// Autopilot clusters refuse changes to pools and limits.
	Autopilot bool
	// WorkloadPool is empty when Workload Identity is off.
	WorkloadPool string
	Zones        []string
	// PrivateNodes is the default for new pools: their nodes take no external address.
	PrivateNodes bool
	// Subnet is the default for the nodes' own addresses.
	Subnet   GCESubnetID
	PodRange GKEPodRange
	// ExtraPodRanges are further ranges that new pools may use. GKE does not give their CIDR.
	ExtraPodRanges []GKEPodRange
	// ExtraSubnets are further subnets that new pools may use. One that is being drained is left out.
	ExtraSubnets []GKESubnet
	// AutoIPAM is set where GKE adds ranges by itself as new pools need them.
	AutoIPAM    bool
	Autoscaling GKEAutoscaling
	Pools       []GKEPool
	Owner       OwnerMark
}

// Resources that a GKELimit bounds. Any other resource is an accelerator type, such as "nvidia-l4".
const (
	GKELimitCPU    = "cpu"
	GKELimitMemory = "memory" // in GiB
)

// GKEAutoscaling holds the cluster-wide settings of node auto-provisioning.
type GKEAutoscaling struct {
	Autoprovisioning bool
	// Limits count the nodes of every pool, including those made by hand, and bind every autoscaled pool.
	// While Autoprovisioning is off they stay stored, and bind nothing.
	Limits []GKELimit
	// Zones are where pools may be created; empty means the cluster's zones.
	Zones []string
	// BootDisk is what created pools get; a zero field means GKE's default.
	BootDisk GCEBootDisk
	// Identity is what created pools get, whatever the other pools have.
	Identity GKENodeIdentity
	// DefaultClass is set where a pod that selects no compute class gets the one named "default".
	DefaultClass bool
}

// GKENodeIdentity is what a pool's nodes run as. An empty field means GKE's default.
type GKENodeIdentity struct {
	ServiceAccount string
	Scopes         []string
	// BootDiskKey is the Cloud KMS key of the boot disks.
	BootDiskKey string
}

// DefaultAccount reports whether the nodes run as Compute Engine's default service account.
func (i GKENodeIdentity) DefaultAccount() bool {
	return i.ServiceAccount == "" || i.ServiceAccount == "default" || strings.HasSuffix(i.ServiceAccount, GCEDefaultAccountSuffix)
}

// GCEDefaultAccountSuffix follows the project's number in the address of its default service account.
const GCEDefaultAccountSuffix = "-compute@developer.gserviceaccount.com"

// GKESubnet is a subnet and the names of its pod ranges.
type GKESubnet struct {
	Name      string
	PodRanges []string
}

// GKELimit bounds the cluster's total of one resource.
type GKELimit struct {
	Resource string
	Min      int64
	Max      int64
}

// Limit returns the limit on a resource, if one is set.
func (a GKEAutoscaling) Limit(resource string) (GKELimit, bool) {
	for _, limit := range a.Limits {
		if limit.Resource == resource {
			return limit, true
		}
	}
	return GKELimit{}, false
}

// GKEPool is a node pool.
type GKEPool struct {
	Name         string
	Etag         string
	MachineType  string
	BootDisk     GCEBootDisk
	Accelerators []GCEAccelerator
	// Spot covers preemptible nodes too.
	Spot bool
	// FlexStart covers queued provisioning too.
	FlexStart bool
	// Reserved is set where the nodes can come only from a reservation.
	Reserved     bool
	Identity     GKENodeIdentity
	PrivateNodes bool
	// Labels and Taints are the configured ones, without those that GKE adds to every node.
	Labels map[string]string
	Taints []Taint
	Zones  []string
	// InitialNodes is the size per zone that the pool was created with.
	InitialNodes   int
	Autoscaling    GKEPoolAutoscaling
	InstanceGroups []GCEInstanceGroup
	Subnet         GCESubnetID
	PodRange       GKEPodRange
	// NodePrefixBits is the size of the block that each node takes from PodRange: 24 for a /24.
	NodePrefixBits int
	MaxPodsPerNode int
	MetadataMode   GKEMetadataMode
	// Owner is from the resource labels of the pool's nodes.
	Owner OwnerMark
}

// GKEMetadataMode says which identity a pool's pods get. It is empty when the pool does not say.
type GKEMetadataMode string

// The metadata modes.
const (
	GKEMetadata GKEMetadataMode = "GKE_METADATA" // Workload Identity
	GCEMetadata GKEMetadataMode = "GCE_METADATA" // the node's service account
)

// GKEPoolAutoscaling bounds a pool's size.
type GKEPoolAutoscaling struct {
	Enabled         bool
	Autoprovisioned bool
	// Total is true when Min and Max count the whole pool, and false when they count each zone.
	Total bool
	Min   int
	Max   int
}

// GCEInstanceGroup is the part of a pool in one zone, which the autoscaler calls a node group.
type GCEInstanceGroup struct {
	Zone string
	Name string
}

// GKEPodRange is a range of pod addresses, which pools may share.
type GKEPodRange struct {
	Name string
	CIDR string
	// Utilization runs from 0 to 1. It is also 0 when GKE does not report it.
	Utilization float64
}

// Pool returns the pool of that name, or nil.
func (c *GKECluster) Pool(name string) *GKEPool {
	for i := range c.Pools {
		if c.Pools[i].Name == name {
			return &c.Pools[i]
		}
	}
	return nil
}

// PoolOfGroup returns the pool and zone of a node group, given by name or URL, or nil.
func (c *GKECluster) PoolOfGroup(group string) (pool *GKEPool, zone string) {
	name := path.Base(group)
	for i := range c.Pools {
		for _, candidate := range c.Pools[i].InstanceGroups {
			if candidate.Name == name {
				return &c.Pools[i], candidate.Zone
			}
		}
	}
	return nil, ""
}
