package gcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/api/storage/v1"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/unstick-bot/unstick/cloud/state"
)

const computeLink = "https://www.googleapis.com/compute/v1/projects/"

// Document writes JSON in gcloud's shape, which ParseSaved reads back to the same data.
// It is built from the plain data alone, which has no place for a credential or instance metadata.
func (s Saved) Document() ([]byte, error) {
	var document any
	switch {
	case s.Cluster != nil:
		// Indenting again below undoes protojson's deliberately unstable spacing.
		encoded, err := protojson.Marshal(clusterToAPI(s.Cluster))
		if err != nil {
			return nil, fmt.Errorf("cannot save cluster %s: %w", s.Cluster.ID.Name, err)
		}
		document = json.RawMessage(encoded)
	case s.Region != nil:
		document = regionToAPI(s.Region)
	case s.Project != nil:
		document = projectToAPI(s.Project)
	case s.Subnet != nil:
		document = subnetToAPI(s.Subnet)
	case s.Bucket != nil:
		document = describedBucket{
			Name: s.Bucket.Bucket, URL: bucketURL(s.Bucket.Bucket), Uniform: s.Bucket.Uniform, Labels: s.Bucket.Owner.Labels(),
		}
	case s.BucketPolicy != nil:
		document = policyToAPI(s.BucketPolicy)
	default:
		return nil, errors.New("no Google Cloud data to save")
	}
	return json.MarshalIndent(document, "", "  ")
}

func regionToAPI(region *state.GCERegion) computeScope {
	project := computeLink + region.Project
	return computeScope{Kind: regionKind, Name: region.Name, SelfLink: project + "/regions/" + region.Name, Quotas: quotasToAPI(region.Quotas)}
}

func projectToAPI(project *state.GCEProject) computeScope {
	scope := computeScope{Kind: projectKind, Name: project.ID, SelfLink: computeLink + project.ID, Quotas: quotasToAPI(project.Quotas)}
	if project.Number != "" {
		scope.DefaultServiceAccount = project.Number + state.GCEDefaultAccountSuffix
	}
	return scope
}

func quotasToAPI(quotas state.GCEQuotas) []computeQuota {
	var api []computeQuota
	for _, metric := range slices.Sorted(maps.Keys(quotas)) {
		api = append(api, computeQuota{Metric: metric, Limit: float64(quotas[metric].Limit), Usage: float64(quotas[metric].Usage)})
	}
	return api
}

func policyToAPI(policy *state.BucketPolicy) *storage.Policy {
	api := &storage.Policy{Kind: "storage#policy", ResourceId: bucketResource + policy.Bucket, Version: policyVersion}
	for _, binding := range policy.Bindings {
		converted := &storage.PolicyBindings{Role: binding.Role, Members: binding.Members}
		if binding.Condition != "" {
			converted.Condition = &storage.Expr{Expression: binding.Condition}
		}
		api.Bindings = append(api.Bindings, converted)
	}
	return api
}

func clusterToAPI(cluster *state.GKECluster) *containerpb.Cluster {
	extraRanges := &containerpb.AdditionalPodRangesConfig{}
	for _, extra := range cluster.ExtraPodRanges {
		extraRanges.PodRangeInfo = append(extraRanges.PodRangeInfo, &containerpb.RangeInfo{RangeName: extra.Name, Utilization: extra.Utilization})
	}
	api := &containerpb.Cluster{
		Name:                   cluster.ID.Name,
		Location:               cluster.ID.Location,
		SelfLink:               containerAPI + "/v1/" + cluster.ID.String(),
		CurrentMasterVersion:   cluster.Version,
		Etag:                   cluster.Etag,
		Autopilot:              &containerpb.Autopilot{Enabled: cluster.Autopilot},
		WorkloadIdentityConfig: &containerpb.WorkloadIdentityConfig{WorkloadPool: cluster.WorkloadPool},
		Locations:              cluster.Zones,
		NetworkConfig:          &containerpb.NetworkConfig{DefaultEnablePrivateNodes: &cluster.PrivateNodes, Subnetwork: cluster.Subnet.String()},
		IpAllocationPolicy: &containerpb.IPAllocationPolicy{
			ClusterSecondaryRangeName:      cluster.PodRange.Name,
			ClusterIpv4CidrBlock:           cluster.PodRange.CIDR,
			DefaultPodIpv4RangeUtilization: cluster.PodRange.Utilization,
			AdditionalPodRangesConfig:      extraRanges,
		},
		Autoscaling:    autoscalingToAPI(cluster.Autoscaling),
		ResourceLabels: cluster.Owner.Labels(),
	}
	for _, subnet := range cluster.ExtraSubnets {
		config := &containerpb.AdditionalIPRangesConfig{Subnetwork: subnet.Name, PodIpv4RangeNames: subnet.PodRanges}
		api.IpAllocationPolicy.AdditionalIpRangesConfigs = append(api.IpAllocationPolicy.AdditionalIpRangesConfigs, config)
	}
	if cluster.AutoIPAM {
		api.IpAllocationPolicy.AutoIpamConfig = &containerpb.AutoIpamConfig{Enabled: new(true)}
	}
	for i := range cluster.Pools {
		api.NodePools = append(api.NodePools, poolToAPI(cluster.ID.Project, &cluster.Pools[i]))
	}
	return api
}

func autoscalingToAPI(autoscaling state.GKEAutoscaling) *containerpb.ClusterAutoscaling {
	api := &containerpb.ClusterAutoscaling{
		EnableNodeAutoprovisioning: autoscaling.Autoprovisioning,
		AutoprovisioningLocations:  autoscaling.Zones,
		AutoprovisioningNodePoolDefaults: &containerpb.AutoprovisioningNodePoolDefaults{
			DiskType: autoscaling.BootDisk.Type, DiskSizeGb: int32(autoscaling.BootDisk.SizeGB),
			ServiceAccount: autoscaling.Identity.ServiceAccount, OauthScopes: autoscaling.Identity.Scopes,
			BootDiskKmsKey: autoscaling.Identity.BootDiskKey,
		},
	}
	if autoscaling.DefaultClass {
		api.DefaultComputeClassConfig = &containerpb.DefaultComputeClassConfig{Enabled: true}
	}
	for _, limit := range autoscaling.Limits {
		api.ResourceLimits = append(api.ResourceLimits, &containerpb.ResourceLimit{
			ResourceType: limit.Resource, Minimum: limit.Min, Maximum: limit.Max,
		})
	}
	return api
}

func poolToAPI(project string, pool *state.GKEPool) *containerpb.NodePool {
	api := &containerpb.NodePool{
		Name:              pool.Name,
		Etag:              pool.Etag,
		Config:            nodeConfigToAPI(pool),
		Locations:         pool.Zones,
		InitialNodeCount:  int32(pool.InitialNodes),
		Autoscaling:       &containerpb.NodePoolAutoscaling{Enabled: pool.Autoscaling.Enabled, Autoprovisioned: pool.Autoscaling.Autoprovisioned},
		PodIpv4CidrSize:   int32(pool.NodePrefixBits),
		MaxPodsConstraint: &containerpb.MaxPodsConstraint{MaxPodsPerNode: int64(pool.MaxPodsPerNode)},
		NetworkConfig: &containerpb.NodeNetworkConfig{
			EnablePrivateNodes:      &pool.PrivateNodes,
			Subnetwork:              pool.Subnet.String(),
			PodRange:                pool.PodRange.Name,
			PodIpv4CidrBlock:        pool.PodRange.CIDR,
			PodIpv4RangeUtilization: pool.PodRange.Utilization,
		},
	}
	if least, most := int32(pool.Autoscaling.Min), int32(pool.Autoscaling.Max); pool.Autoscaling.Total {
		api.Autoscaling.TotalMinNodeCount, api.Autoscaling.TotalMaxNodeCount = least, most
	} else {
		api.Autoscaling.MinNodeCount, api.Autoscaling.MaxNodeCount = least, most
	}
	for _, group := range pool.InstanceGroups {
		api.InstanceGroupUrls = append(api.InstanceGroupUrls, computeLink+project+"/zones/"+group.Zone+"/instanceGroupManagers/"+group.Name)
	}
	return api
}

func nodeConfigToAPI(pool *state.GKEPool) *containerpb.NodeConfig {
	mode := containerpb.WorkloadMetadataConfig_Mode_value[string(pool.MetadataMode)]
	api := &containerpb.NodeConfig{
		MachineType:            pool.MachineType,
		DiskType:               pool.BootDisk.Type,
		DiskSizeGb:             int32(pool.BootDisk.SizeGB),
		Spot:                   pool.Spot,
		ServiceAccount:         pool.Identity.ServiceAccount,
		OauthScopes:            pool.Identity.Scopes,
		BootDiskKmsKey:         pool.Identity.BootDiskKey,
		Labels:                 pool.Labels,
		ResourceLabels:         pool.Owner.Labels(),
		WorkloadMetadataConfig: &containerpb.WorkloadMetadataConfig{Mode: containerpb.WorkloadMetadataConfig_Mode(mode)},
	}
	if pool.FlexStart {
		api.FlexStart = new(true)
	}
	if pool.Reserved {
		api.ReservationAffinity = &containerpb.ReservationAffinity{ConsumeReservationType: containerpb.ReservationAffinity_SPECIFIC_RESERVATION}
	}
	for _, gpu := range pool.Accelerators {
		api.Accelerators = append(api.Accelerators, &containerpb.AcceleratorConfig{AcceleratorType: gpu.Type, AcceleratorCount: gpu.Count})
	}
	for _, taint := range pool.Taints {
		converted := &containerpb.NodeTaint{Key: taint.Key, Value: taint.Value}
		for effect, spelling := range taintEffects {
			if spelling == taint.Effect {
				converted.Effect = effect
			}
		}
		api.Taints = append(api.Taints, converted)
	}
	return api
}
