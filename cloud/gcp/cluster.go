package gcp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"cloud.google.com/go/container/apiv1/containerpb"

	"github.com/unstick-bot/unstick/cloud/state"
)

// ParseContext reads a kubeconfig context name as gcloud writes it: gke_PROJECT_LOCATION_CLUSTER.
func ParseContext(name string) (state.GKEClusterID, bool) {
	parts := strings.Split(name, "_")
	if len(parts) != 4 || parts[0] != "gke" {
		return state.GKEClusterID{}, false
	}
	for _, part := range parts {
		if !plainName.MatchString(part) {
			return state.GKEClusterID{}, false
		}
	}
	return state.GKEClusterID{Project: parts[1], Location: parts[2], Name: parts[3]}, true
}

// Cluster reads a cluster and its pools.
func (c *Client) Cluster(ctx context.Context, id state.GKEClusterID) (*state.GKECluster, error) {
	cluster, err := c.readCluster(ctx, id)
	if err != nil {
		return nil, err
	}
	return clusterFromAPI(id, cluster), nil
}

// ClusterOf finds the project's cluster that has the instance group.
func (c *Client) ClusterOf(ctx context.Context, project string, group state.GCEInstanceGroup) (state.GKEClusterID, error) {
	what := call{"find the nodes' cluster in project " + project, "container.clusters.list", []string{project}}
	var listed *containerpb.ListClustersResponse
	err := c.read(ctx, what, func(ctx context.Context) (err error) {
		listed, err = c.gke.ListClusters(ctx, &containerpb.ListClustersRequest{Parent: "projects/" + project + "/locations/-"})
		return err
	})
	if err != nil {
		return state.GKEClusterID{}, err
	}
	for _, api := range listed.GetClusters() {
		id := state.GKEClusterID{Project: project, Location: api.GetLocation(), Name: api.GetName()}
		if pool, zone := clusterFromAPI(id, api).PoolOfGroup(group.Name); pool != nil && zone == group.Zone {
			return id, nil
		}
	}
	if missing := listed.GetMissingZones(); len(missing) > 0 {
		return state.GKEClusterID{}, what.refuse(ErrUnavailable, "GKE could not list "+strings.Join(missing, ", "))
	}
	return state.GKEClusterID{}, what.refuse(ErrNotFound, "name the cluster under clusters[].gke in the configuration")
}

func (c *Client) readCluster(ctx context.Context, id state.GKEClusterID) (cluster *containerpb.Cluster, err error) {
	err = c.read(ctx, readClusterCall(id), func(ctx context.Context) error {
		cluster, err = c.gke.GetCluster(ctx, &containerpb.GetClusterRequest{Name: id.String()})
		return err
	})
	if err == nil && cluster.GetName() == "" {
		return nil, readClusterCall(id).missingField("cluster")
	}
	return cluster, err
}

func readClusterCall(id state.GKEClusterID) call {
	return call{"read cluster " + id.Name, "container.clusters.get", []string{id.Project, id.Location, id.Name}}
}

// segmentAfter picks a name out of a resource URL: the zone in ".../zones/us-east1-b/...".
func segmentAfter(url, collection string) string {
	_, rest, _ := strings.Cut(url, "/"+collection+"/")
	name, _, _ := strings.Cut(rest, "/")
	return name
}

var taintEffects = map[containerpb.NodeTaint_Effect]string{
	containerpb.NodeTaint_NO_SCHEDULE:        "NoSchedule",
	containerpb.NodeTaint_PREFER_NO_SCHEDULE: "PreferNoSchedule",
	containerpb.NodeTaint_NO_EXECUTE:         "NoExecute",
}

func clusterFromAPI(id state.GKEClusterID, api *containerpb.Cluster) *state.GKECluster {
	addresses := api.GetIpAllocationPolicy()
	cluster := &state.GKECluster{
		ID:           id,
		Version:      api.GetCurrentMasterVersion(),
		Etag:         api.GetEtag(),
		Autopilot:    api.GetAutopilot().GetEnabled(),
		WorkloadPool: api.GetWorkloadIdentityConfig().GetWorkloadPool(),
		Zones:        api.GetLocations(),
		PrivateNodes: api.GetNetworkConfig().GetDefaultEnablePrivateNodes() ||
			api.GetPrivateClusterConfig().GetEnablePrivateNodes(), //nolint:staticcheck // Older clusters report only this.
		Subnet: state.ParseGCESubnetID(api.GetNetworkConfig().GetSubnetwork()),
		PodRange: state.GKEPodRange{
			Name:        addresses.GetClusterSecondaryRangeName(),
			CIDR:        cmp.Or(addresses.GetClusterIpv4CidrBlock(), api.GetClusterIpv4Cidr()),
			Utilization: addresses.GetDefaultPodIpv4RangeUtilization(),
		},
		AutoIPAM:    addresses.GetAutoIpamConfig().GetEnabled(),
		Autoscaling: autoscalingFromAPI(api.GetAutoscaling()),
		Owner:       state.OwnerMarkIn(api.GetResourceLabels()),
	}
	for _, extra := range addresses.GetAdditionalPodRangesConfig().GetPodRangeInfo() {
		cluster.ExtraPodRanges = append(cluster.ExtraPodRanges, state.GKEPodRange{
			Name: extra.GetRangeName(), Utilization: extra.GetUtilization(),
		})
	}
	for _, name := range addresses.GetAdditionalPodRangesConfig().GetPodRangeNames() {
		if !slices.ContainsFunc(cluster.ExtraPodRanges, func(extra state.GKEPodRange) bool { return extra.Name == name }) {
			cluster.ExtraPodRanges = append(cluster.ExtraPodRanges, state.GKEPodRange{Name: name})
		}
	}
	for _, subnet := range addresses.GetAdditionalIpRangesConfigs() {
		if subnet.GetStatus() != containerpb.AdditionalIPRangesConfig_DRAINING {
			cluster.ExtraSubnets = append(cluster.ExtraSubnets, state.GKESubnet{
				Name: subnet.GetSubnetwork(), PodRanges: subnet.GetPodIpv4RangeNames(),
			})
		}
	}
	for _, pool := range api.GetNodePools() {
		cluster.Pools = append(cluster.Pools, poolFromAPI(cluster, pool))
	}
	return cluster
}

func autoscalingFromAPI(api *containerpb.ClusterAutoscaling) state.GKEAutoscaling {
	defaults := api.GetAutoprovisioningNodePoolDefaults()
	autoscaling := state.GKEAutoscaling{
		Autoprovisioning: api.GetEnableNodeAutoprovisioning(),
		Zones:            api.GetAutoprovisioningLocations(),
		BootDisk:         state.GCEBootDisk{Type: defaults.GetDiskType(), SizeGB: int64(defaults.GetDiskSizeGb())},
		Identity: state.GKENodeIdentity{
			ServiceAccount: defaults.GetServiceAccount(), Scopes: defaults.GetOauthScopes(), BootDiskKey: defaults.GetBootDiskKmsKey(),
		},
		DefaultClass: api.GetDefaultComputeClassConfig().GetEnabled(),
	}
	for _, limit := range api.GetResourceLimits() {
		autoscaling.Limits = append(autoscaling.Limits, state.GKELimit{
			Resource: limit.GetResourceType(), Min: limit.GetMinimum(), Max: limit.GetMaximum(),
		})
	}
	return autoscaling
}

func poolFromAPI(cluster *state.GKECluster, api *containerpb.NodePool) state.GKEPool {
	config, network := api.GetConfig(), api.GetNetworkConfig()
	reservation := config.GetReservationAffinity().GetConsumeReservationType()
	pool := state.GKEPool{
		Name:        api.GetName(),
		Etag:        api.GetEtag(),
		MachineType: config.GetMachineType(),
		BootDisk: state.GCEBootDisk{
			Type:   cmp.Or(config.GetDiskType(), config.GetBootDisk().GetDiskType()),
			SizeGB: cmp.Or(int64(config.GetDiskSizeGb()), config.GetBootDisk().GetSizeGb()),
		},
		Spot:      config.GetSpot() || config.GetPreemptible(),
		FlexStart: config.GetFlexStart() || api.GetQueuedProvisioning().GetEnabled(),
		Reserved: reservation == containerpb.ReservationAffinity_SPECIFIC_RESERVATION ||
			reservation == containerpb.ReservationAffinity_ANY_RESERVATION_THEN_FAIL,
		Identity: state.GKENodeIdentity{
			ServiceAccount: config.GetServiceAccount(), Scopes: config.GetOauthScopes(), BootDiskKey: config.GetBootDiskKmsKey(),
		},
		PrivateNodes:   cluster.PrivateNodes,
		Labels:         config.GetLabels(),
		Zones:          api.GetLocations(),
		InitialNodes:   int(api.GetInitialNodeCount()),
		Autoscaling:    poolAutoscalingFromAPI(api.GetAutoscaling()),
		Subnet:         poolSubnet(cluster, network.GetSubnetwork()),
		PodRange:       cluster.PodRange,
		NodePrefixBits: int(api.GetPodIpv4CidrSize()),
		MaxPodsPerNode: int(api.GetMaxPodsConstraint().GetMaxPodsPerNode()),
		Owner:          state.OwnerMarkIn(config.GetResourceLabels()),
	}
	if network != nil && network.EnablePrivateNodes != nil {
		pool.PrivateNodes = network.GetEnablePrivateNodes()
	}
	if network.GetPodRange() != "" || network.GetPodIpv4CidrBlock() != "" {
		pool.PodRange = state.GKEPodRange{
			Name: network.GetPodRange(), CIDR: network.GetPodIpv4CidrBlock(), Utilization: network.GetPodIpv4RangeUtilization(),
		}
	}
	if mode := config.GetWorkloadMetadataConfig().GetMode(); mode != containerpb.WorkloadMetadataConfig_MODE_UNSPECIFIED {
		pool.MetadataMode = state.GKEMetadataMode(mode.String())
	}
	for _, gpu := range config.GetAccelerators() {
		pool.Accelerators = append(pool.Accelerators, state.GCEAccelerator{Type: gpu.GetAcceleratorType(), Count: gpu.GetAcceleratorCount()})
	}
	for _, taint := range config.GetTaints() {
		pool.Taints = append(pool.Taints, state.Taint{Key: taint.GetKey(), Value: taint.GetValue(), Effect: taintEffects[taint.GetEffect()]})
	}
	for _, url := range api.GetInstanceGroupUrls() {
		pool.InstanceGroups = append(pool.InstanceGroups, state.GCEInstanceGroup{
			Zone: segmentAfter(url, "zones"), Name: segmentAfter(url, "instanceGroupManagers"),
		})
	}
	return pool
}

// poolSubnet reads a resource name, or the bare name of a subnet beside the cluster's own.
func poolSubnet(cluster *state.GKECluster, named string) state.GCESubnetID {
	if strings.Contains(named, "/") || cluster.Subnet.Name == "" {
		return state.ParseGCESubnetID(named)
	}
	id := cluster.Subnet
	id.Name = cmp.Or(named, id.Name)
	return id
}

func poolAutoscalingFromAPI(api *containerpb.NodePoolAutoscaling) state.GKEPoolAutoscaling {
	autoscaling := state.GKEPoolAutoscaling{
		Enabled:         api.GetEnabled(),
		Autoprovisioned: api.GetAutoprovisioned(),
		Total:           api.GetTotalMaxNodeCount() > 0,
		Min:             int(api.GetMinNodeCount()),
		Max:             int(api.GetMaxNodeCount()),
	}
	if autoscaling.Total {
		autoscaling.Min, autoscaling.Max = int(api.GetTotalMinNodeCount()), int(api.GetTotalMaxNodeCount())
	}
	return autoscaling
}
