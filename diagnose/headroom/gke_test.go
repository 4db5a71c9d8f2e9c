package headroom_test

import (
	"fmt"
	"strings"
	"testing"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose/gke"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/lab/world"
	"github.com/unstick-bot/unstick/test/standin/gcp"
)

const region, zoneA, zoneB = "us-east1", "us-east1-a", "us-east1-b"

var (
	prod     = gcp.ClusterID(region, "prod")
	c4Quota  = gcp.Quota{Metric: "CPUS_PER_VM_FAMILY", Family: "C4", Region: region, Limit: 64, Usage: 32}
	n2Quota  = gcp.Quota{Metric: "N2_CPUS", Region: region, Limit: 100, Usage: 72}
	scalesTo = func(most int, total bool) cloud.GKEPoolAutoscaling {
		return cloud.GKEPoolAutoscaling{Enabled: true, Max: most, Total: total}
	}
)

func addGKENodes(w *world.GCP, pool, zone string, count int, capacity string) {
	for i := range count {
		name := fmt.Sprint(strings.TrimSuffix(gcp.InstanceGroup(prod, pool, zone), "grp"), i)
		labels := fmt.Sprintf("cloud.google.com/gke-nodepool: %s, topology.kubernetes.io/zone: %s", pool, zone)
		if pool == "fast" {
			labels += ", node.kubernetes.io/instance-type: c4-standard-16"
		}
		w.Apply(node(name, "gce://"+gcp.Project+"/"+zone+"/"+name, labels, capacity))
	}
}

// newGKE has five nodes with 48 vCPU and 188 GiB: four in pool web and one in fast.
func newGKE(t *testing.T, more ...cloud.GKEPool) *world.GCP {
	w := world.NewGCP(t, cloud.Site{})
	w.Google.AddCluster(cloud.GKECluster{
		ID: prod, Zones: []string{zoneA, zoneB}, PodRange: cloud.GKEPodRange{Name: "pods", CIDR: "10.8.0.0/19"},
		Autoscaling: cloud.GKEAutoscaling{Autoprovisioning: true, Limits: []cloud.GKELimit{{Resource: "cpu", Max: 200}, {Resource: "memory", Max: 1000}}},
		Pools: append(more,
			cloud.GKEPool{Name: "web", MachineType: "n2-standard-8", Autoscaling: scalesTo(5, false)},
			cloud.GKEPool{
				Name: "fast", MachineType: "c4-standard-16", Autoscaling: scalesTo(10, true), PrivateNodes: true,
				BootDisk: cloud.GCEBootDisk{Type: "hyperdisk-balanced"},
			},
			cloud.GKEPool{Name: "gpu", MachineType: "g2-standard-8", Autoscaling: scalesTo(4, true), PrivateNodes: true},
			cloud.GKEPool{Name: "manual", MachineType: "e2-standard-4", PrivateNodes: true}),
	})
	w.Google.SetSubnet(cloud.GCESubnet{ID: gcp.SubnetID(region, "default"), CIDR: "10.0.0.0/27", Used: 12, Free: 20})
	w.Google.SetQuotas(c4Quota, n2Quota,
		gcp.Quota{Metric: "CPUS", Region: region, Limit: 24, Usage: 24}, gcp.Quota{Metric: "SSD_TOTAL_GB", Region: region, Limit: 2000, Usage: 1100},
		gcp.Quota{Metric: "INSTANCES", Region: region, Limit: -1}, gcp.Quota{Metric: "IN_USE_ADDRESSES", Region: region, Limit: 20, Usage: 8},
		gcp.Quota{Metric: "HDB_TOTAL_GB", Region: region, Limit: 1000}, gcp.Quota{Metric: "NVIDIA_L4_GPUS", Region: region, Limit: 8},
		gcp.Quota{Metric: "GPUS_ALL_REGIONS", Limit: 1})
	w.Google.AddDisks(gcp.Disk{Name: "data", Zone: zoneA, Type: "hyperdisk-balanced", SizeGB: 300})
	addGKENodes(w, "web", zoneA, 3, "cpu: 8, memory: 32Gi")
	addGKENodes(w, "web", zoneB, 1, "cpu: 8, memory: 32Gi")
	addGKENodes(w, "fast", zoneA, 1, "cpu: 16, memory: 60Gi")
	for _, document := range storage("ssd", "pd.csi.storage.gke.io", "type: pd-ssd, replication-type: regional-pd", "10Gi", "50Gi", "1Ti") {
		w.Apply(document)
	}
	return w
}

func TestGKEPoolsMeetEachKindOfLimit(t *testing.T) {
	r := compute(t, newGKE(t).Cluster.Live)
	equal(t, []string{
		"gpu: room for 1 more node", "fast: room for 2 more nodes", "web: room for 3 more nodes", "ssd: room for 9 more disks",
		"manual: no room for more nodes",
	}, r.headings())
	r.expect("web", "room for 3 more nodes", "3 quota N2_CPUS (us-east1)", "6 maximum size", "9 quota SSD_TOTAL_GB (us-east1)",
		"12 quota IN_USE_ADDRESSES (us-east1)", "19 auto-provisioning limit on cpu", "20 subnet default", "25 auto-provisioning limit on memory",
		"27 pod range pods (10.8.0.0/19)")
	r.expect("fast", "room for 2 more nodes", "2 quota CPUS_PER_VM_FAMILY C4 (us-east1)", "7 quota HDB_TOTAL_GB (us-east1)", "9 maximum size",
		"9 auto-provisioning limit on cpu", "13 auto-provisioning limit on memory", "20 subnet default", "27 pod range pods (10.8.0.0/19)")
	equal(t, "quota GPUS_ALL_REGIONS (global)", r.pool("gpu").Tightest().Title)
	r.expect("manual", "no room for more nodes", "0 quota CPUS (us-east1)", "9 quota SSD_TOTAL_GB (us-east1)", "20 subnet default",
		"27 pod range pods (10.8.0.0/19)")
	equal(t, true, r.pool("manual").Fixed)
	equal(t, 0, len(r.Gaps))

	equal(t, []state.Ref{{Kind: "NodeGroup", Name: "gpu"}, {Kind: "NodeGroup", Name: "manual"}, {Kind: "StorageClass", Name: "ssd"}},
		r.constraint("web", "quota SSD_TOTAL_GB").SharedWith)
	equal(t, 0, len(r.constraint("web", "maximum").SharedWith))
}

func TestAConstraintOnGKENamesItsTargetAndHowFarToRaiseIt(t *testing.T) {
	r := compute(t, newGKE(t).Cluster.Live)
	family := r.constraint("fast", "quota CPUS_PER_VM_FAMILY")
	equal(t, c4Quota.Key(), family.Details.(*gke.QuotaDetails).Key)
	equal(t, 32, *family.Details.(*gke.QuotaDetails).Used)
	equal(t, 32+5*16, family.SettingFor(5))
	equal(t, 64, family.SettingFor(1))

	perZone := r.constraint("web", "maximum")
	equal(t, 5, perZone.Setting)
	equal(t, 7, perZone.SettingFor(9))
	mustSay(t, perZone.Advice, "gcloud container node-pools update web --cluster prod --enable-autoscaling --max-nodes 6 ")
	mustSay(t, r.constraint("fast", "maximum").Advice, "--total-max-nodes 12 ")
	mustSay(t, r.constraint("web", "auto-provisioning limit on cpu").Advice, "--max-cpu 250 --max-memory 1000")
}

func TestAFigureThatGoogleWithholdsIsAGap(t *testing.T) {
	for permission, affected := range map[string]struct{ pool, constraint, room string }{
		"monitoring.timeSeries.list": {"fast", "quota CPUS_PER_VM_FAMILY", "room for at most 7 more nodes"},
		"cloudquotas.quotas.get":     {"fast", "quota CPUS_PER_VM_FAMILY", "room for at most 9 more nodes"},
		"compute.disks.list":         {"fast", "quota HDB_TOTAL_GB", "room for at most 2 more nodes"},
		"compute.subnetworks.get":    {"web", "subnet", "room for at most 3 more nodes"},
		"compute.regions.get":        {"web", "quota N2_CPUS", "room for at most 6 more nodes"},
		"compute.projects.get":       {"gpu", "quota GPUS_ALL_REGIONS", "room for at most 4 more nodes"},
	} {
		t.Run(permission, func(t *testing.T) {
			w := newGKE(t)
			w.Google.Deny(permission)
			r := compute(t, w.Cluster.Live)
			r.expectGap(affected.pool, affected.constraint, "needs the permission "+permission)
			equal(t, affected.room, r.pool(affected.pool).RoomPhrase())
		})
	}
}

func TestMonitoringsSilenceIsAGapUnlessTheClustersOwnNodesFillTheQuota(t *testing.T) {
	w, silent := newGKE(t), c4Quota
	silent.Usage = 0
	w.Google.SetQuotas(silent)
	compute(t, w.Cluster.Live).expectGap("fast", "quota CPUS_PER_VM_FAMILY", "no recent figure")
	silent.Limit = 24
	w.Google.SetQuotas(silent)
	equal(t, "no room for more nodes", compute(t, w.Cluster.Live).pool("fast").RoomPhrase())
}

func TestAMachineWhoseQuotaIsNotKnownHasNoCompleteAnswer(t *testing.T) {
	w := newGKE(t, cloud.GKEPool{Name: "new", MachineType: "q9-standard-4", Autoscaling: scalesTo(2, true)})
	w.Google.AddMachine(cloud.GCEMachine{Type: "q9-standard-4", CPUs: 4, MemoryMiB: 16 << 10})
	pool := compute(t, w.Cluster.Live).pool("new")
	equal(t, "room for at most 2 more nodes", pool.RoomPhrase())
	mustSay(t, pool.Gaps, "the vCPU quota of a q9-standard-4 node")
}

func TestNodesThatCannotBeReadAreNotCountedAsNone(t *testing.T) {
	w := newGKE(t)
	w.Cluster.Live.Cloud = w.Cluster.Clouds.Cloud(cloud.Site{GKE: prod})
	w.Kube.Refuse("nodes", 403)
	_, err := w.Cluster.Live.Headroom(t.Context())
	mustSay(t, err, "cannot read nodes")

	unread := &state.Cluster{}
	unread.SetCoverage(state.Nodes, state.Coverage{Completeness: state.Unreadable, Reason: "the watch has failed"})
	w.Cluster.Live.Source = gather.Saved(unread)
	r := compute(t, w.Cluster.Live)
	for _, counted := range []string{"maximum", "auto-provisioning limit on cpu", "pod range"} {
		r.expectGap("web", counted, "the watch has failed")
	}
}

func TestCallsToGoogleDoNotGrowWithTheNodes(t *testing.T) {
	w := newGKE(t)
	compute(t, w.Cluster.Live)
	few := len(w.Google.Calls())
	addGKENodes(w, "web", zoneB, 200, "cpu: 8, memory: 32Gi")
	r := compute(t, w.Cluster.Live)
	equal(t, 2*few, len(w.Google.Calls()))
	// The zone that is above its maximum takes nothing from the other.
	equal(t, 2, *r.constraint("web", "maximum").Room)
	equal(t, 0, len(w.Google.Writes())+len(w.Kube.Writes()))
}

func TestASnapshotOfGKEGivesTheSameHeadroom(t *testing.T) {
	w := newGKE(t)
	expectSameFromSnapshot(t, w.Cluster)
	w.Google.Deny("monitoring.timeSeries.list")
	expectSameFromSnapshot(t, w.Cluster)
}

func TestGcloudsOwnOutputIsRead(t *testing.T) {
	const subnet = `{kind: "compute#subnetwork", ipCidrRange: 10.0.0.0/28, selfLink: "https://www.googleapis.com/compute/v1/projects/host/regions/us-east1/subnetworks/nodes"%s}`
	documents := []string{
		node("a", "", "cloud.google.com/gke-nodepool: web, topology.kubernetes.io/zone: us-east1-b", "cpu: 8"),
		`{name: prod, location: us-east1, currentMasterVersion: "1.33", selfLink: "https://container.googleapis.com/v1/projects/acme/locations/us-east1/clusters/prod",
  networkConfig: {subnetwork: projects/host/regions/us-east1/subnetworks/nodes},
  nodePools: [{name: web, locations: [us-east1-b], config: {machineType: n2-standard-8}, autoscaling: {enabled: true, maxNodeCount: 9}}]}`,
		`{kind: "compute#region", name: us-east1, quotaStatusWarning: {code: PARTIAL_SUCCESS}}`,
	}
	r := ofFiles(t, append(documents, fmt.Sprintf(subnet, `, utilizationDetails: {ipv4Utilizations: [{totalAllocatedIp: "16"}]}`))...)
	equal(t, "subnet nodes", r.pool("web").Tightest().Title)
	equal(t, 0, *r.pool("web").Room)
	r.expectGap("web", "quota N2_CPUS", "Compute Engine answered without them")
	ofFiles(t, append(documents, fmt.Sprintf(subnet, ""))...).expectGap("web", "subnet", "--view WITH_UTILIZATION")
}
