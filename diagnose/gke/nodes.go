package gke

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Node is a node that GKE could add.
type Node struct {
	// Pool is nil for a pool that auto-provisioning would have to create.
	Pool  *cloud.GKEPool
	Zone  string
	Shape cloud.GCENode
	// Node is what the scheduler would see. It is shared, and must not be changed.
	Node *corev1.Node
}

// Noun gives "c3-standard-44 node".
func (n Node) Noun() string { return n.Shape.Machine.Type + " node" }

// nodeList holds nodes in the order in which GKE is assumed to prefer them.
type nodeList []Node

func (g nodeList) where(keep func(Node) bool) nodeList {
	return slices.DeleteFunc(slices.Clone(g), func(node Node) bool { return !keep(node) })
}

// models yields each node as the scheduler would see it.
func (g nodeList) models() iter.Seq[*corev1.Node] {
	return func(yield func(*corev1.Node) bool) {
		for _, node := range g {
			if !yield(node.Node) {
				return
			}
		}
	}
}

const gpuResource corev1.ResourceName = "nvidia.com/gpu"

const (
	acceleratorLabel   = "cloud.google.com/gke-accelerator"
	machineFamilyLabel = "cloud.google.com/machine-family"
	spotLabel          = "cloud.google.com/gke-spot"
	flexStartLabel     = "cloud.google.com/gke-flex-start"
	reservationLabel   = "cloud.google.com/reservation-name"
	provisioningLabel  = "cloud.google.com/gke-provisioning"
	defaultMaxPods     = 110
)

// poolNodesFor returns a node for each zone of each pool that would take the pod, whether or not the pool can grow.
func poolNodesFor(facts *diagnose.Facts, cluster *cloud.GKECluster, info *fit.PodInfo) nodeList {
	var nodes nodeList
	for i := range cluster.Pools {
		for _, node := range poolNodes(facts, cluster, &cluster.Pools[i], cluster.Pools[i].Zones) {
			// The selector rules out most pools, at a fraction of the cost.
			if info.Selects(node.Node) && info.Obstacles(node.Node) == 0 {
				nodes = append(nodes, node)
			}
		}
	}
	return nodes.where(func(node Node) bool {
		members := PoolMembers(facts, node.Pool.Name, "")
		return len(members) == 0 || !scheduling.AgentHoldsPort(info, members[0])
	})
}

// PoolNodeIn returns the node that the pool would have in the zone, if that would take the pod.
func PoolNodeIn(facts *diagnose.Facts, cluster *cloud.GKECluster, pool *cloud.GKEPool, zone string, pod *state.Pod) (Node, bool) {
	nodes := poolNodes(facts, cluster, pool, []string{zone})
	if len(nodes) == 0 || scheduling.PodInfoOf(facts, pod).Obstacles(nodes[0].Node) != 0 {
		return Node{}, false
	}
	return nodes[0], true
}

// poolMachine goes by the type's name, then by a node of the pool, and then asks Compute Engine.
func poolMachine(facts *diagnose.Facts, cluster *cloud.GKECluster, pool *cloud.GKEPool) (machine cloud.GCEMachine, known bool) {
	machine, known = cloud.GCEMachineFromName(pool.MachineType)
	switch members := PoolMembers(facts, pool.Name, ""); {
	case known:
	case len(members) > 0:
		capacity := limitedAmounts(members[0])
		machine = cloud.GCEMachine{Type: pool.MachineType, CPUs: capacity[cloud.GKELimitCPU], MemoryMiB: capacity[cloud.GKELimitMemory] << 10}
	case len(pool.Zones) > 0:
		return diagnose.Ask(facts, cloud.AskGCEMachine{Project: cluster.ID.Project, Zone: pool.Zones[0], Type: pool.MachineType})
	}
	return machine, true
}

// poolNodes models a pool's next node on one that it has, as the autoscaler does, and otherwise on its settings.
func poolNodes(facts *diagnose.Facts, cluster *cloud.GKECluster, pool *cloud.GKEPool, zones []string) nodeList {
	machine, known := poolMachine(facts, cluster, pool)
	if !known {
		return nil
	}
	shape := pool.Node(machine)
	var model *corev1.Node
	if members := PoolMembers(facts, pool.Name, ""); len(members) > 0 {
		model = scheduling.NextNodeLike(facts, members[0])
	} else {
		model = firstNodeOf(facts, pool, shape)
	}
	var nodes nodeList
	for _, zone := range zones {
		type key struct {
			model *corev1.Node
			zone  string
		}
		nodes = append(nodes, Node{pool, zone, shape, diagnose.Memo(facts.OfCluster(), key{model, zone}, func() *corev1.Node { return inZone(model, zone) })})
	}
	return nodes
}

// firstNodeOf models the node of a pool that has none. The result is shared.
func firstNodeOf(facts *diagnose.Facts, pool *cloud.GKEPool, shape cloud.GCENode) *corev1.Node {
	type key struct{ pool *cloud.GKEPool }
	return diagnose.Memo(facts, key{pool}, func() *corev1.Node {
		model := plannedNode(shape, pool.MaxPodsPerNode)
		model.Labels[autoscaler.GKEPoolLabel] = pool.Name
		maps.Copy(model.Labels, pool.Labels)
		model.Spec.Taints = append(model.Spec.Taints, autoscaler.TemplateTaints(pool.Taints)...)
		if !pool.Autoscaling.Enabled {
			// A node that is added by hand loses its start-up taints, whatever the autoscaler would make of them.
			model.Spec.Taints = fit.PersistentTaints(model)
		}
		if pool.MetadataMode != cloud.GKEMetadata {
			delete(model.Labels, MetadataServerLabel)
		}
		return scheduling.WithoutMatchingDaemonSets(facts, model)
	})
}

// PoolMembers returns the pool's nodes in the zone, or in every zone if that is "".
func PoolMembers(facts *diagnose.Facts, pool, zone string) []*corev1.Node {
	facts.Has(state.Nodes)
	type byPool struct{}
	type byPlace struct{}
	if zone == "" {
		return diagnose.Lookup(facts, byPool{}, facts.Cluster.Nodes, PoolOf, pool)
	}
	return diagnose.Lookup(facts, byPlace{}, facts.Cluster.Nodes, poolZoneOf, poolZone{pool, zone})
}

// PoolOf returns the name of the node's pool, or "".
func PoolOf(node *corev1.Node) string { return node.Labels[autoscaler.GKEPoolLabel] }

type poolZone struct{ pool, zone string }

func poolZoneOf(node *corev1.Node) poolZone {
	return poolZone{PoolOf(node), state.ZoneOf(node)}
}

func inZone(model *corev1.Node, zone string) *corev1.Node {
	node := scheduling.CopyNode(model, scheduling.NewNodeName)
	setZone(node, zone)
	return node
}

func setZone(node *corev1.Node, zone string) {
	for _, key := range []string{corev1.LabelTopologyZone, corev1.LabelFailureDomainBetaZone, "topology.gke.io/zone"} {
		node.Labels[key] = zone
	}
	for _, key := range []string{corev1.LabelTopologyRegion, corev1.LabelFailureDomainBetaRegion} {
		node.Labels[key] = cloud.GCERegionOf(zone)
	}
}

// plannedNode gives a machine the labels, taints and allocatable resources that GKE would.
func plannedNode(shape cloud.GCENode, maxPods int) *corev1.Node {
	machine := shape.Machine
	node := &corev1.Node{}
	node.Labels = map[string]string{
		corev1.LabelOSStable: "linux", corev1.LabelArchStable: "amd64", MetadataServerLabel: "true", provisioningLabel: "standard",
		corev1.LabelInstanceTypeStable: machine.Type, corev1.LabelInstanceType: machine.Type, machineFamilyLabel: machine.Family(),
	}
	node.Status.Allocatable = corev1.ResourceList{
		corev1.ResourceCPU:              *resource.NewMilliQuantity(machine.AllocatableMilliCPU(), resource.DecimalSI),
		corev1.ResourceMemory:           *resource.NewQuantity(machine.AllocatableMiB()<<20, resource.BinarySI),
		corev1.ResourceEphemeralStorage: *resource.NewQuantity(shape.BootDisk.AllocatableGiB()<<30, resource.BinarySI),
		corev1.ResourcePods:             *resource.NewQuantity(int64(cmp.Or(maxPods, defaultMaxPods)), resource.DecimalSI),
	}
	reserve := func(key, value string) {
		node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: key, Value: value, Effect: corev1.TaintEffectNoSchedule})
	}
	if strings.HasSuffix(machine.Family(), "a") {
		node.Labels[corev1.LabelArchStable] = "arm64"
		reserve(corev1.LabelArchStable, "arm64")
	}
	if shape.Spot {
		node.Labels[spotLabel], node.Labels[provisioningLabel] = "true", "spot"
	}
	if shape.FlexStart {
		node.Labels[flexStartLabel], node.Labels[provisioningLabel] = "true", "flex-start"
	}
	if gpus := shape.GPUs(); len(gpus) > 0 {
		node.Labels[acceleratorLabel] = gpus[0].Type
		node.Status.Allocatable[gpuResource] = *resource.NewQuantity(gpus[0].Count, resource.DecimalSI)
		reserve(string(gpuResource), "present")
	}
	return node
}

// MetadataServerLabel marks the nodes whose pods get Workload Identity.
const MetadataServerLabel = "iam.gke.io/gke-metadata-server-enabled"
