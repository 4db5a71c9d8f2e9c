package gcp_test

import (
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/api/container/v1"

	"github.com/unstick-bot/unstick/cloud/gcp"
	"github.com/unstick-bot/unstick/cloud/state"
	standin "github.com/unstick-bot/unstick/test/standin/gcp"
)

var raiseCPU = gcp.AutoscalingChange{Maximums: map[string]int64{"cpu": 144}}

func fullCluster() state.GKECluster {
	id := standin.ClusterID("us-east1-b", "full")
	return state.GKECluster{
		ID: id, Version: "1.34.1-gke.100", Autopilot: true, WorkloadPool: standin.WorkloadPool, PrivateNodes: true,
		Zones:          []string{"us-east1-b", "us-east1-c"},
		Subnet:         state.GCESubnetID{Project: "host", Region: "us-east1", Name: "nodes"},
		PodRange:       state.GKEPodRange{Name: "pods", CIDR: "10.4.0.0/20", Utilization: 0.5},
		ExtraPodRanges: []state.GKEPodRange{{Name: "more-pods", Utilization: 0.25}},
		ExtraSubnets:   []state.GKESubnet{{Name: "annex", PodRanges: []string{"annex-pods"}}}, AutoIPAM: true,
		Autoscaling: state.GKEAutoscaling{
			Autoprovisioning: true, Zones: []string{"us-east1-c"}, BootDisk: state.GCEBootDisk{Type: "pd-ssd", SizeGB: 50},
			Limits:   []state.GKELimit{{Resource: "cpu", Min: 1, Max: 64}},
			Identity: state.GKENodeIdentity{ServiceAccount: "created@example.com", Scopes: []string{"a"}, BootDiskKey: "keys/a"}, DefaultClass: true,
		},
		Pools: []state.GKEPool{{
			Name: "gpu", MachineType: "n1-standard-8", Spot: true, PrivateNodes: true, InitialNodes: 2, FlexStart: true, Reserved: true,
			Identity:       state.GKENodeIdentity{ServiceAccount: "nodes@example.com", Scopes: []string{"b"}, BootDiskKey: "keys/b"},
			BootDisk:       state.GCEBootDisk{Type: "pd-standard", SizeGB: 500},
			Accelerators:   []state.GCEAccelerator{{Type: "nvidia-tesla-t4", Count: 2}},
			Labels:         map[string]string{"team": "ml"},
			Taints:         []state.Taint{{Key: "gpu", Value: "yes", Effect: "NoExecute"}},
			Zones:          []string{"us-east1-c"},
			Autoscaling:    state.GKEPoolAutoscaling{Enabled: true, Total: true, Min: 1, Max: 9},
			InstanceGroups: []state.GCEInstanceGroup{{Zone: "us-east1-c", Name: standin.InstanceGroup(id, "gpu", "us-east1-c")}},
			Subnet:         state.GCESubnetID{Project: "host", Region: "us-east1", Name: "annex"},
			PodRange:       state.GKEPodRange{Name: "gpu-pods", CIDR: "10.9.0.0/22", Utilization: 1},
			NodePrefixBits: 26, MaxPodsPerNode: 32, MetadataMode: state.GCEMetadata,
		}},
	}
}

func TestClusterIsReadInFull(t *testing.T) {
	w, want := newWorld(t), fullCluster()
	w.cloud.AddCluster(want)
	api := w.cloud.Cluster(want.ID)
	want.Etag, want.Pools[0].Etag = api.Etag, api.NodePools[0].Etag
	equal(t, &want, must(w.client.Cluster(t.Context(), want.ID)))
}

func TestALimitRaiseKeepsEveryOtherAutoscalingField(t *testing.T) {
	w := newWorld(t)
	w.cloud.EditCluster(prod, func(cluster *container.Cluster) {
		autoscaling := cluster.Autoscaling
		autoscaling.AutoscalingProfile = "OPTIMIZE_UTILIZATION"
		autoscaling.AutoprovisioningLocations = []string{"us-east1-b"}
		autoscaling.AutoprovisioningNodePoolDefaults = &container.AutoprovisioningNodePoolDefaults{ServiceAccount: account, OauthScopes: []string{"scope"}}
		// The typed client has no such field.
		autoscaling.AutoprovisioningRestrictionConfig = &container.AutoprovisioningRestrictionConfig{AuthorizedServiceAccounts: []string{account}}
	})
	original, want := w.cloud.Cluster(prod).Autoscaling, w.cloud.Cluster(prod).Autoscaling
	want.ResourceLimits[0].Maximum = 144
	want.ResourceLimits = append(want.ResourceLimits, &container.ResourceLimit{ResourceType: "nvidia-b200", Maximum: 8})

	raise := gcp.AutoscalingChange{Maximums: map[string]int64{"cpu": 144, "nvidia-b200": 8}}
	w.finish(w.client.UpdateAutoscaling(t.Context(), w.cluster(), raise))
	equal(t, want, w.cloud.Cluster(prod).Autoscaling)

	undo := gcp.AutoscalingChange{Maximums: map[string]int64{"cpu": 100, "nvidia-b200": 0}}
	w.finish(w.client.UpdateAutoscaling(t.Context(), w.cluster(), undo))
	equal(t, original, w.cloud.Cluster(prod).Autoscaling)
}

func TestAutoprovisioningIsTurnedOnAndOff(t *testing.T) {
	w := newWorld(t)
	w.cloud.EditCluster(prod, func(cluster *container.Cluster) { cluster.Autoscaling = nil })
	w.refused(errorOf(w.client.UpdateAutoscaling(t.Context(), w.cluster(), gcp.AutoscalingChange{Autoprovisioning: new(true)})), gcp.ErrInvalid)

	enable := gcp.AutoscalingChange{Autoprovisioning: new(true), Maximums: map[string]int64{"cpu": 88, "memory": 352}}
	w.finish(w.client.UpdateAutoscaling(t.Context(), w.cluster(), enable))
	limits := []state.GKELimit{{Resource: "cpu", Max: 88}, {Resource: "memory", Max: 352}}
	equal(t, state.GKEAutoscaling{Autoprovisioning: true, Limits: limits}, w.cluster().Autoscaling)

	disable := gcp.AutoscalingChange{Autoprovisioning: new(false), Maximums: map[string]int64{"cpu": 0, "memory": 0}}
	w.finish(w.client.UpdateAutoscaling(t.Context(), w.cluster(), disable))
	// GKE takes an empty list to mean no change.
	equal(t, state.GKEAutoscaling{Limits: limits}, w.cluster().Autoscaling)
}

func TestAPoolMaximumKeepsItsStyle(t *testing.T) {
	w := newWorld(t)
	want := w.cloud.Cluster(prod).NodePools
	want[0].Autoscaling.MaxNodeCount, want[1].Autoscaling.TotalMaxNodeCount = 5, 10
	seen := w.cluster()
	w.finish(w.client.SetPoolMax(t.Context(), seen, "zonal", 5))
	w.finish(w.client.SetPoolMax(t.Context(), seen, "total", 10))
	equal(t, want, w.cloud.Cluster(prod).NodePools, cmpopts.IgnoreFields(container.NodePool{}, "Etag"))
}

func TestANewZoneGetsAnInstanceGroupOnceTheOperationEnds(t *testing.T) {
	w := newWorld(t)
	w.cloud.Hold()
	seen := w.cluster()
	operation := must(w.client.SetPoolZones(t.Context(), seen, "fixed", append(seen.Zones, "us-east1-f")))
	if during := w.cluster(); len(during.Pool("fixed").Zones) != 3 {
		t.Errorf("the change shows before its operation has ended: %+v", during)
	}

	w.cloud.FailNext(standin.GetOperation, http.StatusServiceUnavailable)
	w.cloud.BeforeNext(standin.GetOperation, w.cloud.Release)
	w.finish(operation, nil)
	pool, zone := w.cluster().PoolOfGroup("https://example.com/instanceGroups/" + standin.InstanceGroup(prod, "fixed", "us-east1-f"))
	equal(t, "fixed us-east1-f", pool.Name+" "+zone)
}

func TestClusterWritesAreRefused(t *testing.T) {
	otherEdit := func(w world) {
		w.cloud.EditCluster(prod, func(cluster *container.Cluster) { cluster.NodePools[0].Autoscaling.MinNodeCount = 2 })
	}
	limit := func(w world, seen *state.GKECluster) error {
		return errorOf(w.client.UpdateAutoscaling(w.Context(), seen, raiseCPU))
	}
	maximum := func(pool string, nodes int) func(world, *state.GKECluster) error {
		return func(w world, seen *state.GKECluster) error {
			return errorOf(w.client.SetPoolMax(w.Context(), seen, pool, nodes))
		}
	}
	zones := func(zones ...string) func(world, *state.GKECluster) error {
		return func(w world, seen *state.GKECluster) error {
			return errorOf(w.client.SetPoolZones(w.Context(), seen, "zonal", zones))
		}
	}
	for name, test := range map[string]struct {
		after  func(world)
		write  func(world, *state.GKECluster) error
		kind   error
		writes int
	}{
		"limits after another edit": {otherEdit, limit, gcp.ErrConflict, 0},
		"limits racing another edit": {
			func(w world) { w.cloud.BeforeNext(standin.UpdateCluster, func() { otherEdit(w) }) }, limit, gcp.ErrConflict, 1,
		},
		"limits of a busy cluster": {func(w world) { w.cloud.Occupy(prod) }, limit, gcp.ErrBusy, 1},
		"limits when the read before the write is cut off": {
			func(w world) {
				for range 9 {
					w.cloud.DropNextReply(standin.GetCluster)
				}
			}, limit, gcp.ErrUnavailable, 0,
		},
		"a maximum after another edit":     {otherEdit, maximum("zonal", 5), gcp.ErrConflict, 0},
		"a maximum of a busy cluster":      {func(w world) { w.cloud.Occupy(prod) }, maximum("zonal", 5), gcp.ErrBusy, 1},
		"a maximum of a fixed pool":        {nil, maximum("fixed", 5), gcp.ErrInvalid, 0},
		"a maximum of no nodes":            {nil, maximum("zonal", 0), gcp.ErrInvalid, 0},
		"a maximum of a missing pool":      {nil, maximum("gone", 5), gcp.ErrNotFound, 0},
		"zones after another edit":         {otherEdit, zones("us-east1-f"), gcp.ErrConflict, 1},
		"no zones at all":                  {nil, zones(), gcp.ErrInvalid, 0},
		"a zone outside the pool's region": {nil, zones("us-west1-a"), gcp.ErrInvalid, 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			seen := w.cluster()
			if test.after != nil {
				test.after(w)
			}
			before := w.cloud.Cluster(prod)
			w.refused(test.write(w, seen), test.kind)
			after := w.cloud.Cluster(prod)
			equal(t, before.Autoscaling, after.Autoscaling)
			for i, pool := range before.NodePools {
				equal(t, pool.Locations, after.NodePools[i].Locations)
				equal(t, pool.Autoscaling.MaxNodeCount, after.NodePools[i].Autoscaling.MaxNodeCount)
			}
			w.writes(test.writes)
		})
	}
}

func TestAnOperationShowsItsErrorOnceItHasEnded(t *testing.T) {
	w := newWorld(t)
	w.cloud.Hold()
	w.cloud.FailNextOperation("GCE_STOCKOUT")
	operation := must(w.client.UpdateAutoscaling(t.Context(), w.cluster(), raiseCPU))
	equal(t, "", must(w.client.OperationError(t.Context(), operation)))
	w.cloud.Release()
	equal(t, "GCE_STOCKOUT", must(w.client.OperationError(t.Context(), operation)))
	w.cloud.Deny("container.operations.get")
	w.refused(errorOf(w.client.OperationError(t.Context(), operation)), gcp.ErrDenied)
}

func TestAnInstanceGroupLeadsToItsCluster(t *testing.T) {
	w := newWorld(t)
	group := w.cluster().Pools[0].InstanceGroups[0]
	equal(t, prod, must(w.client.ClusterOf(t.Context(), project, group)))
	group.Zone = "us-west1-a"
	w.refused(errorOf(w.client.ClusterOf(t.Context(), project, group)), gcp.ErrNotFound)
}

func TestParseContext(t *testing.T) {
	for name, want := range map[string]state.GKEClusterID{
		"gke_acme-prod_us-east1-b_web-1":   {Project: "acme-prod", Location: "us-east1-b", Name: "web-1"},
		"gke_example.com:app_us-east1_web": {Project: "example.com:app", Location: "us-east1", Name: "web"},
		"connectgateway_acme_global_web":   {},
		"gke_acme__web":                    {},
		"kind-kind":                        {},
	} {
		got, found := gcp.ParseContext(name)
		equal(t, want, got)
		equal(t, want.Name != "", found)
	}
}
