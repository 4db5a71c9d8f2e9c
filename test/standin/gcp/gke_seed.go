package gcp

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"reflect"
	"slices"

	"google.golang.org/api/container/v1"

	"github.com/unstick-bot/unstick/cloud/state"
)

const defaultVersion = "1.33.5-gke.1080000"

// WorkloadPool is the project's Workload Identity pool.
const WorkloadPool = Project + ".svc.id.goog"

// ClusterID names a cluster in the stand-in's project.
func ClusterID(location, name string) state.GKEClusterID {
	return state.GKEClusterID{Project: Project, Location: location, Name: name}
}

// AddCluster adds a cluster, and its region if that is new. It makes up etags and instance groups, and fills in
// what is left empty as GKE would: version, subnet, pod range, and each pool's zones, disk and metadata mode.
func (s *Server) AddCluster(seed state.GKECluster) {
	seed.Version = cmp.Or(seed.Version, defaultVersion)
	seed.PodRange.Name = cmp.Or(seed.PodRange.Name, "gke-"+seed.ID.Name+"-pods")
	seed.PodRange.CIDR = cmp.Or(seed.PodRange.CIDR, "10.8.0.0/14")
	seed.Subnet = cmp.Or(seed.Subnet, SubnetID(state.GCERegionOf(seed.ID.Location), "default"))
	s.update(func() {
		s.subnets[seed.Subnet] = cmp.Or(s.subnets[seed.Subnet], state.GCESubnet{ID: seed.Subnet, CIDR: "10.128.0.0/20", Used: 4, Free: 4092})
		zones := s.addRegion(state.GCERegionOf(seed.ID.Location))
		if len(seed.Zones) == 0 {
			seed.Zones = zones[:3]
			if slices.Contains(zones, seed.ID.Location) {
				seed.Zones = []string{seed.ID.Location}
			}
		}
		api := clusterFromSeed(&seed)
		api.Etag = s.next("etag")
		for _, pool := range seed.Pools {
			added := poolFromSeed(&seed, pool)
			added.Etag = s.next("etag")
			api.NodePools = append(api.NodePools, added)
		}
		s.clusters[seed.ID] = &cluster{id: seed.ID, api: clone(api)}
	})
}

// EditCluster changes any field of a cluster, as someone else's edit would. The cluster and the pools changed get new etags.
func (s *Server) EditCluster(id state.GKEClusterID, edit func(*container.Cluster)) {
	s.update(func() { s.editCluster(mustFind(s.clusters, id), edit) })
}

// Cluster returns a copy of a cluster as it is now.
func (s *Server) Cluster(id state.GKEClusterID) (api *container.Cluster) {
	s.update(func() { api = clone(mustFind(s.clusters, id).api) })
	return api
}

// Occupy starts an operation of GKE's own, so that the cluster refuses writes until finish is called.
func (s *Server) Occupy(id state.GKEClusterID) (finish func()) {
	s.update(func() { mustFind(s.clusters, id).running = s.next("operation") })
	return func() { s.update(func() { mustFind(s.clusters, id).running = "" }) }
}

// FailNextOperation makes the next operation that is accepted end in this error, having changed nothing.
func (s *Server) FailNextOperation(message string) {
	s.update(func() { s.operationFailure = message })
}

func clusterFromSeed(seed *state.GKECluster) *container.Cluster {
	autoscaling := &container.ClusterAutoscaling{
		AutoscalingProfile:         "BALANCED",
		EnableNodeAutoprovisioning: seed.Autoscaling.Autoprovisioning,
		AutoprovisioningLocations:  seed.Autoscaling.Zones,
	}
	disk, identity := seed.Autoscaling.BootDisk, seed.Autoscaling.Identity
	defaults := container.AutoprovisioningNodePoolDefaults{
		DiskType: disk.Type, DiskSizeGb: disk.SizeGB, ServiceAccount: identity.ServiceAccount, OauthScopes: identity.Scopes,
		BootDiskKmsKey: identity.BootDiskKey,
	}
	if !reflect.ValueOf(defaults).IsZero() {
		autoscaling.AutoprovisioningNodePoolDefaults = &defaults
	}
	if seed.Autoscaling.DefaultClass {
		autoscaling.DefaultComputeClassConfig = &container.DefaultComputeClassConfig{Enabled: true}
	}
	var subnets []*container.AdditionalIPRangesConfig
	for _, subnet := range seed.ExtraSubnets {
		subnets = append(subnets, &container.AdditionalIPRangesConfig{Subnetwork: subnet.Name, PodIpv4RangeNames: subnet.PodRanges, Status: "ACTIVE"})
	}
	for _, limit := range seed.Autoscaling.Limits {
		autoscaling.ResourceLimits = append(autoscaling.ResourceLimits,
			&container.ResourceLimit{ResourceType: limit.Resource, Minimum: limit.Min, Maximum: limit.Max})
	}
	extraRanges := &container.AdditionalPodRangesConfig{}
	for _, extra := range seed.ExtraPodRanges {
		extraRanges.PodRangeInfo = append(extraRanges.PodRangeInfo, &container.RangeInfo{RangeName: extra.Name, Utilization: extra.Utilization})
	}
	return &container.Cluster{
		Name:                   seed.ID.Name,
		Location:               seed.ID.Location,
		Locations:              seed.Zones,
		SelfLink:               "https://container.googleapis.com/v1/" + seed.ID.String(),
		Status:                 "RUNNING",
		CurrentMasterVersion:   seed.Version,
		Autopilot:              &container.Autopilot{Enabled: seed.Autopilot},
		WorkloadIdentityConfig: &container.WorkloadIdentityConfig{WorkloadPool: seed.WorkloadPool},
		NetworkConfig:          &container.NetworkConfig{DefaultEnablePrivateNodes: seed.PrivateNodes, Subnetwork: seed.Subnet.String()},
		Autoscaling:            autoscaling,
		IpAllocationPolicy: &container.IPAllocationPolicy{
			UseIpAliases:                   true,
			ClusterSecondaryRangeName:      seed.PodRange.Name,
			ClusterIpv4CidrBlock:           seed.PodRange.CIDR,
			DefaultPodIpv4RangeUtilization: seed.PodRange.Utilization,
			AdditionalPodRangesConfig:      extraRanges,
			AdditionalIpRangesConfigs:      subnets,
			AutoIpamConfig:                 &container.AutoIpamConfig{Enabled: seed.AutoIPAM},
		},
	}
}

var taintEffects = map[string]string{"NoSchedule": "NO_SCHEDULE", "PreferNoSchedule": "PREFER_NO_SCHEDULE", "NoExecute": "NO_EXECUTE"}

func poolFromSeed(cluster *state.GKECluster, seed state.GKEPool) *container.NodePool {
	mode := state.GKEMetadata
	if cluster.WorkloadPool == "" {
		mode = state.GCEMetadata
	}
	podRange := cmp.Or(seed.PodRange, cluster.PodRange)
	pool := &container.NodePool{
		Name:              seed.Name,
		Status:            "RUNNING",
		Version:           cluster.Version,
		InitialNodeCount:  int64(seed.InitialNodes),
		PodIpv4CidrSize:   int64(cmp.Or(seed.NodePrefixBits, 24)),
		MaxPodsConstraint: &container.MaxPodsConstraint{MaxPodsPerNode: int64(cmp.Or(seed.MaxPodsPerNode, 110))},
		Autoscaling:       poolAutoscalingFromSeed(seed.Autoscaling),
		NetworkConfig: &container.NodeNetworkConfig{
			EnablePrivateNodes: seed.PrivateNodes, Subnetwork: seed.Subnet.String(),
			PodRange: podRange.Name, PodIpv4CidrBlock: podRange.CIDR, PodIpv4RangeUtilization: podRange.Utilization,
		},
		Config: &container.NodeConfig{
			MachineType:            cmp.Or(seed.MachineType, "e2-medium"),
			DiskType:               cmp.Or(seed.BootDisk.Type, "pd-balanced"),
			DiskSizeGb:             cmp.Or(seed.BootDisk.SizeGB, 100),
			Spot:                   seed.Spot,
			FlexStart:              seed.FlexStart,
			ServiceAccount:         seed.Identity.ServiceAccount,
			OauthScopes:            seed.Identity.Scopes,
			BootDiskKmsKey:         seed.Identity.BootDiskKey,
			Labels:                 seed.Labels,
			WorkloadMetadataConfig: &container.WorkloadMetadataConfig{Mode: string(cmp.Or(seed.MetadataMode, mode))},
		},
	}
	if seed.Reserved {
		pool.Config.ReservationAffinity = &container.ReservationAffinity{ConsumeReservationType: "SPECIFIC_RESERVATION"}
	}
	for _, gpu := range seed.Accelerators {
		pool.Config.Accelerators = append(pool.Config.Accelerators,
			&container.AcceleratorConfig{AcceleratorType: gpu.Type, AcceleratorCount: gpu.Count})
	}
	for _, taint := range seed.Taints {
		pool.Config.Taints = append(pool.Config.Taints,
			&container.NodeTaint{Key: taint.Key, Value: taint.Value, Effect: mustFind(taintEffects, taint.Effect)})
	}
	if len(seed.Zones) == 0 {
		seed.Zones = cluster.Zones
	}
	setZones(cluster.ID, pool, seed.Zones)
	return pool
}

func poolAutoscalingFromSeed(seed state.GKEPoolAutoscaling) *container.NodePoolAutoscaling {
	if !seed.Enabled {
		return &container.NodePoolAutoscaling{}
	}
	api := &container.NodePoolAutoscaling{Enabled: true, Autoprovisioned: seed.Autoprovisioned, LocationPolicy: "BALANCED"}
	if seed.Total {
		api.TotalMinNodeCount, api.TotalMaxNodeCount = int64(seed.Min), int64(seed.Max)
	} else {
		api.MinNodeCount, api.MaxNodeCount = int64(seed.Min), int64(seed.Max)
	}
	return api
}

// InstanceGroup returns the name of a pool's instance group in a zone, as the autoscaler's messages would give it.
func InstanceGroup(id state.GKEClusterID, pool, zone string) string {
	return fmt.Sprintf("gke-%s-%s-%08x-grp", id.Name, pool, crc32.ChecksumIEEE([]byte(pool+zone)))
}

func setZones(id state.GKEClusterID, pool *container.NodePool, zones []string) {
	pool.Locations, pool.InstanceGroupUrls = zones, nil
	for _, zone := range zones {
		pool.InstanceGroupUrls = append(pool.InstanceGroupUrls, zoneLink(zone)+"/instanceGroupManagers/"+InstanceGroup(id, pool.Name, zone))
	}
}
