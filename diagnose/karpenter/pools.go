package karpenter

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
	"github.com/unstick-bot/unstick/k8s/state/pvbind"
)

// nodePools returns the pools that launch nodes for pods, the highest weight first.
// Not seeing them is a gap only where Karpenter is known to run.
func nodePools(facts *diagnose.Facts, class *scheduling.PodClass) []*custom.NodePool {
	unreadable := facts.Cluster.Coverage(state.NodePools).Completeness == state.Unreadable
	if unreadable && !slices.ContainsFunc(scheduling.EventsOf(facts, class), scheduling.FromKarpenter) || !facts.Has(state.NodePools) {
		return nil
	}
	pools := facts.Cluster.NodePools.Where(func(pool *custom.NodePool) bool {
		return pool.Spec.Replicas == nil && pool.DeletionTimestamp == nil
	})
	slices.SortStableFunc(pools, func(a, b *custom.NodePool) int { return cmp.Compare(b.Spec.Weight, a.Spec.Weight) })
	return pools
}

// PoolWithClass returns the pool with its NodeClass, which is enough to match taints and labels. It reads no pods and no instance types.
func PoolWithClass(facts *diagnose.Facts, object *custom.NodePool) *nodepool.Pool {
	pool := &nodepool.Pool{NodePool: object, VMOverhead: nodepool.DefaultVMOverhead}
	if pool.OnEC2() {
		facts.Has(pool.ClassKind())
		pool.Class = classesFor(facts, pool).Named(pool.ClassRef().Name)
	}
	return pool
}

func classesFor(facts *diagnose.Facts, pool *nodepool.Pool) state.Table[*custom.NodeClass] {
	if pool.AutoMode() {
		return facts.Cluster.AutoNodeClasses
	}
	return facts.Cluster.EC2NodeClasses
}

// poolOfferings is a pool with the types that it was sized from.
type poolOfferings struct {
	*nodepool.Catalog
	pool      *nodepool.Pool
	types     []cloud.AWSInstanceType
	described bool
}

// offeringsOf sizes a pool's types, once for all pods.
func offeringsOf(facts *diagnose.Facts, pool *nodepool.Pool) *poolOfferings {
	facts.Has(state.Pods, state.DaemonSets)
	type key string
	return diagnose.Memo(facts, key(pool.Name), func() *poolOfferings {
		addSizingInputs(facts, pool)
		types, described := typesFor(facts, pool)
		return &poolOfferings{pool.Catalog(types), pool, types, described}
	})
}

func settingsOf(facts *diagnose.Facts) nodepool.Settings {
	type key struct{}
	return diagnose.Memo(facts.OfCluster(), key{}, func() nodepool.Settings { return nodepool.ReadSettings(facts.Cluster, facts.Census()) })
}

// addSizingInputs adds what the size arithmetic needs.
func addSizingInputs(facts *diagnose.Facts, pool *nodepool.Pool) {
	pool.Daemons = settingsOf(facts).Daemons
	type key struct{ kind, name string }
	class := pool.Spec.Template.Spec.NodeClassRef
	pool.Discovered = diagnose.Memo(facts.OfCluster(), key{class.Kind, class.Name}, func() map[string]int64 {
		return pool.DiscoverMemory(facts.Cluster, scheduling.MachineTypeOf)
	})
	if !pool.AutoMode() {
		pool.VMOverhead = ptr.Deref(settingsOf(facts).VMOverhead, nodepool.DefaultVMOverhead)
	}
}

// needsOf adds the zones of the pod's volumes to what it asks for itself.
func needsOf(facts *diagnose.Facts, info *fit.PodInfo) nodepool.PodNeeds {
	needs := nodepool.NeedsOf(info.Footprint, &info.Pod.Spec)
	within := func(zones []string) {
		if len(zones) == 0 {
			return
		}
		for i := range needs.Alternatives {
			needs.Alternatives[i] = append(needs.Alternatives[i], nodepool.Requirement{
				Key: corev1.LabelTopologyZone, Operator: corev1.NodeSelectorOpIn, Values: zones,
			})
		}
	}
	for _, volume := range info.Bound {
		within(fit.ZonesOf(volume))
	}
	for _, pvc := range info.Delayed {
		within(fit.AllowedZones(facts.Cluster.StorageClasses.Named(pvbind.PVCClass(pvc))))
	}
	return needs
}

// typesFor returns EC2's descriptions or, lacking those, what the pool's own nodes show of their types.
// The latter are good for a node's capacity, which is all that limits count.
func typesFor(facts *diagnose.Facts, pool *nodepool.Pool) (types []cloud.AWSInstanceType, described bool) {
	if !pool.OnEC2() {
		return nil, false
	}
	if catalog := aws.InstanceTypes(facts); len(catalog.Types) > 0 {
		return catalog.Types, true
	}
	seen := map[string]cloud.AWSInstanceType{}
	for _, node := range facts.Cluster.Nodes.Where(func(node *corev1.Node) bool { return node.Labels[nodepool.PoolLabel] == pool.Name }) {
		seen[scheduling.MachineTypeOf(node)] = nodepool.TypeOfNode(scheduling.MachineTypeOf(node), node)
	}
	return slices.Collect(maps.Values(seen)), false
}

// nodeRoleOf returns the IAM role that a pool, which may be nil, gives its nodes, or "".
func nodeRoleOf(facts *diagnose.Facts, object *custom.NodePool) string {
	if object == nil {
		return ""
	}
	if class := PoolWithClass(facts, object).Class; class != nil {
		return class.Spec.Role
	}
	return ""
}

// AnyPoolAdmits reports whether the taints and labels of some NodePool suit the pods.
func AnyPoolAdmits(facts *diagnose.Facts, u *scheduling.Unschedulable) bool {
	return slices.ContainsFunc(nodePools(facts, u.PodClass), func(pool *custom.NodePool) bool {
		return PoolWithClass(facts, pool).Match(needsOf(facts, u.Info)).Count() == 0
	})
}
