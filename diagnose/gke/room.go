package gke

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
)

// The functions here give the rules' figures for a cluster in which nothing is stuck yet. They read no pods.

// NextNodes returns the pool's next node in each zone, without the scheduler's view of it, or nothing if its machine is not known.
func NextNodes(facts *diagnose.Facts, cluster *cloud.GKECluster, pool *cloud.GKEPool) (nodes []Node) {
	machine, known := poolMachine(facts, cluster, pool)
	if !known {
		return nil
	}
	for _, zone := range ZonesOf(cluster, pool) {
		nodes = append(nodes, Node{Pool: pool, Zone: zone, Shape: pool.Node(machine)})
	}
	return nodes
}

// NodeLike describes another such node from its labels alone.
func NodeLike(node *corev1.Node) Node { return Node{Shape: shapeOfNode(nil, node)} }

// QuotasOfNode returns each quota that the node draws on, with the figures that Compute Engine lists.
func QuotasOfNode(facts *diagnose.Facts, node Node) []*QuotaDetails {
	return nodeQuotas(facts, node, "")
}

// QuotasOfDisk is QuotasOfNode for another disk like the PVC's, which is of the class.
func QuotasOfDisk(facts *diagnose.Facts, class *storagev1.StorageClass, pvc *corev1.PersistentVolumeClaim) (uses []*QuotaDetails) {
	scope := scopeOf(facts)
	for _, metric := range cloud.GCERegionalDiskMetrics(DiskTypeOf(class)) {
		key := cloud.GCPQuotaKey{Project: scope.project, Metric: metric, Region: scope.region}
		uses = append(uses, quotaUse(facts, cloud.GCPQuotaNeed{Key: key, Amount: diskNeed(facts, pvc, metric)}))
	}
	return uses
}

// DiskTypeOf returns the type of the class's disks, if they are Compute Engine's.
func DiskTypeOf(class *storagev1.StorageClass) string {
	return cmp.Or(class.Parameters["type"], "pd-standard")
}

// LimitsOn returns each auto-provisioning limit that binds the node's pool, with what the node would add.
func LimitsOn(facts *diagnose.Facts, cluster *cloud.GKECluster, node Node) (uses []LimitUse) {
	if !limitsBind(cluster) {
		return nil
	}
	needs := limitedShare(node.Shape)
	for _, resource := range slices.Sorted(maps.Keys(needs)) {
		if limit, set := cluster.Autoscaling.Limit(resource); set {
			uses = append(uses, LimitUse{Resource: resource, Limit: limit.Max, Used: LimitsUsed(facts)[resource], Needed: needs[resource]})
		}
	}
	return uses
}
