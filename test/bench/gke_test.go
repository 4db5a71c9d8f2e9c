package bench

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/standin/gcp"
)

// onGKE is a regional cluster whose pools autoscale.
type onGKE struct{}

const gkeRegion = "us-central1"

var gkeID = gcp.ClusterID(gkeRegion, hostedName)

func (onGKE) zone(generic string) string { return gkeRegion + "-" + zoneLetter(generic) }

// machineType gives the pools that are over quota a family, and so a quota, of their own.
func (onGKE) machineType(p *pool) string {
	if p.shortage == overQuota {
		return fmt.Sprintf("n2d-highmem-%d", p.cpus)
	}
	return fmt.Sprintf("n2-highmem-%d", p.cpus)
}

func (onGKE) maxNodes(p *pool) int {
	if p.shortage == atMaximum {
		return len(p.nodes)
	}
	return 2 * nodesPerBlock
}

func (g onGKE) adopt(h *hosted, node *corev1.Node, _ sink) {
	p, zone := h.poolOf[node.Name], node.Labels[corev1.LabelTopologyZone]
	instance := strings.TrimSuffix(gcp.InstanceGroup(gkeID, p.name, zone), "grp") + strings.TrimPrefix(node.Name, "node-")
	node.Spec.ProviderID = fmt.Sprintf("gce://%s/%s/%s", gcp.Project, zone, instance)
	node.Labels[autoscaler.GKEPoolLabel], node.Labels[corev1.LabelTopologyRegion], node.Labels["topology.gke.io/zone"] = p.name, gkeRegion, zone
	node.Labels[corev1.LabelInstanceTypeStable] = g.machineType(p)
	node.Labels["cloud.google.com/machine-family"], _, _ = strings.Cut(g.machineType(p), "-")
}

// sendPools sends the autoscaler's status, which has a node group for each zone of each pool.
func (g onGKE) sendPools(h *hosted, to sink) {
	backoffs := map[shortage]string{
		overQuota: fmt.Sprintf(`errorCode: QUOTA_EXCEEDED, errorMessage: "Quota 'N2D_CPUS' exceeded.  Limit: %d.0 in region %s."`, h.cpusOf(isOverQuota), gkeRegion),
		stockout:  `errorCode: RESOURCE_POOL_EXHAUSTED, errorMessage: "The zone does not have enough resources available to fulfill the request."`,
	}
	var status strings.Builder
	fmt.Fprintf(&status, "time: %s\nautoscalerStatus: Running\nnodeGroups:\n", h.recently.UTC())
	for _, p := range h.pools {
		inZone := map[string]int{}
		for _, node := range p.nodes {
			inZone[g.zone(zoneOf(node))]++
		}
		for _, zone := range h.zones() {
			scaleUp := "status: NoActivity"
			if backoff := backoffs[p.shortage]; backoff != "" {
				scaleUp = "status: Backoff, backoffInfo: {" + backoff + "}"
			}
			fmt.Fprintf(&status, `- name: https://www.googleapis.com/compute/v1/projects/%s/zones/%s/instanceGroups/%s
  health: {status: Healthy, nodeCounts: {registered: {total: %d, ready: %[4]d}}, cloudProviderTarget: %[4]d, minSize: 0, maxSize: %d}
  scaleUp: {%s}
  scaleDown: {status: NoCandidates}
`, gcp.Project, zone, gcp.InstanceGroup(gkeID, p.name, zone), inZone[zone], g.maxNodes(p), scaleUp)
		}
	}
	to(state.AutoscalerStatus, &corev1.ConfigMap{
		ObjectMeta: h.meta(metav1.NamespaceSystem, state.AutoscalerStatusName), Data: map[string]string{"status": status.String()},
	})
}

func isOverQuota(p *pool) bool { return p.shortage == overQuota }

func (onGKE) sendReports(h *hosted, pod *corev1.Pod, p *pool, to sink) {
	send := func(reason, message string) {
		to(state.Events, h.report(state.Pods, pod, "cluster-autoscaler", reason, message))
	}
	refusal := "max node group size reached"
	if failure := map[shortage]string{overQuota: "GCE quota exceeded", stockout: "GCE out of resources"}[p.shortage]; failure != "" {
		refusal = "in backoff after failed scale-up"
		send("FailedScaleUp", fmt.Sprintf("Node scale up in zones %s associated with this pod failed: %s. Pod is at risk of not being scheduled.", h.zones()[0], failure))
	}
	send("NotTriggerScaleUp", fmt.Sprintf("Pod didn't trigger scale-up: %d %s, %d %s", len(zones), refusal, len(zones)*(len(h.pools)-1), unselected))
}

func (onGKE) causeOf(s shortage) diagnose.Cause {
	return map[shortage]diagnose.Cause{atMaximum: autoscaler.NodeGroupMax, overQuota: cloudlimit.Quota, stockout: cloudlimit.Stockout}[s]
}

func (onGKE) heldInstances(*hosted) map[string]diagnose.Cause { return nil }

func (g onGKE) serve(t testing.TB, h *hosted) standIn {
	server := must(gcp.Start())(t)
	t.Cleanup(func() {
		server.Close()
		if faults := server.Faults(); len(faults) > 0 {
			t.Errorf("the stand-in for Google Cloud saw faults: %q", faults)
		}
	})
	const podBlocks = 1 << 14
	described := cloud.GKECluster{
		ID: gkeID, Zones: h.zones(), Subnet: gcp.SubnetID(gkeRegion, "nodes"),
		PodRange: cloud.GKEPodRange{CIDR: "10.64.0.0/10", Utilization: float64(h.nodes) / podBlocks},
	}
	for _, p := range h.pools {
		pool := cloud.GKEPool{
			Name: p.name, MachineType: g.machineType(p), InitialNodes: 1, Labels: map[string]string{poolLabel: p.name},
			Autoscaling: cloud.GKEPoolAutoscaling{Enabled: true, Total: true, Max: g.maxNodes(p)},
		}
		if p.gpu {
			pool.Taints = []cloud.Taint{{Key: gpuTaint.Key, Value: gpuTaint.Value, Effect: string(gpuTaint.Effect)}}
		}
		described.Pools = append(described.Pools, pool)
	}
	server.AddCluster(described)
	server.SetSubnet(cloud.GCESubnet{ID: described.Subnet, CIDR: "10.128.0.0/18", Used: int64(h.nodes), Free: int64(1<<14 - h.nodes)})
	full, others := h.cpusOf(isOverQuota), h.cpusOf(func(p *pool) bool { return !isOverQuota(p) })
	server.SetQuotas(
		gcp.Quota{Metric: "N2D_CPUS", Region: gkeRegion, Limit: full, Usage: full},
		gcp.Quota{Metric: "N2_CPUS", Region: gkeRegion, Limit: 2 * others, Usage: others},
	)
	return standIn{config.Cloud{GCPEndpoint: server.URL}, func() int { return len(server.Calls()) }}
}
