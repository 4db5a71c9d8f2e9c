package karpenter

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	volumehelper "k8s.io/component-helpers/storage/volume"
	"k8s.io/utils/ptr"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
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

// withClass returns the pool with its NodeClass, which is enough to match taints and labels.
func withClass(facts *diagnose.Facts, object *custom.NodePool) *nodepool.Pool {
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

// settings is what all pools share.
type settings struct {
	// vmOverhead is nil where the controller could not be seen.
	vmOverhead *float64
	daemons    []nodepool.Daemon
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

func settingsOf(facts *diagnose.Facts) settings {
	type key struct{}
	return diagnose.Memo(facts, key{}, func() settings { return readSettings(facts.Cluster) })
}

// addSizingInputs adds what the size arithmetic needs.
func addSizingInputs(facts *diagnose.Facts, pool *nodepool.Pool) {
	pool.Daemons, pool.Discovered = settingsOf(facts).daemons, map[string]int64{}
	if !pool.AutoMode() {
		pool.VMOverhead = ptr.Deref(settingsOf(facts).vmOverhead, nodepool.DefaultVMOverhead)
	}
	for _, node := range facts.Cluster.Nodes {
		owner := facts.Cluster.NodePools.Named(node.Labels[nodepool.PoolLabel])
		name, memory := scheduling.MachineTypeOf(node), node.Status.Capacity.Memory().Value()
		if owner != nil && owner.Spec.Template.Spec.NodeClassRef == pool.Spec.Template.Spec.NodeClassRef && memory > 0 {
			pool.Discovered[name] = min(memory, cmp.Or(pool.Discovered[name], memory))
		}
	}
}

func readSettings(cluster *state.Cluster) settings {
	var controller *state.Pod
	// Karpenter prefers a live pod to the template, so that injected requests count.
	newest := map[state.Ref]*state.Pod{}
	for _, pod := range cluster.Pods {
		if pod.Owner.Kind == state.DaemonSets.Name {
			newest[pod.Owner] = newerPod(newest[pod.Owner], pod)
		}
		if pod.VMOverhead != nil && pod.Phase == corev1.PodRunning {
			controller = newerPod(controller, pod)
		}
	}
	var setting settings
	deployments := cluster.Deployments.Where(func(w *state.Workload) bool { return w.VMOverhead != nil })
	switch {
	case controller != nil:
		setting.vmOverhead = controller.VMOverhead
	case len(deployments) > 0:
		setting.vmOverhead = deployments[0].VMOverhead
	}
	for _, set := range cluster.DaemonSets.Sorted() {
		spec := set.Template.Spec
		footprint := state.FootprintOf(&corev1.Pod{Spec: spec})
		if pod := newest[set.Ref]; pod != nil {
			footprint = pod.Footprint
		}
		needs := podNeeds(footprint, &spec)
		setting.daemons = append(setting.daemons, nodepool.Daemon{Ref: set.Ref, PodNeeds: needs})
	}
	return setting
}

func newerPod(known, next *state.Pod) *state.Pod {
	if known == nil || cmp.Or(next.Created.Compare(known.Created), cmp.Compare(next.Name, known.Name)) > 0 {
		return next
	}
	return known
}

func podNeeds(footprint *state.Footprint, spec *corev1.PodSpec) nodepool.PodNeeds {
	return nodepool.PodNeeds{
		Requests: footprint.Requests, HostPorts: footprint.HostPorts, Alternatives: fit.Alternatives(spec), Tolerations: spec.Tolerations,
	}
}

// needsOf adds the zones of the pod's volumes to what it asks for itself.
func needsOf(facts *diagnose.Facts, info *fit.PodInfo) nodepool.PodNeeds {
	needs := podNeeds(info.Footprint, &info.Pod.Spec)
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
		within(fit.AllowedZones(facts.Cluster.StorageClasses.Named(volumehelper.GetPersistentVolumeClaimClass(pvc))))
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
	if class := withClass(facts, object).Class; class != nil {
		return class.Spec.Role
	}
	return ""
}

// AnyPoolAdmits reports whether the taints and labels of some NodePool suit the pods.
func AnyPoolAdmits(facts *diagnose.Facts, u *scheduling.Unschedulable) bool {
	return slices.ContainsFunc(nodePools(facts, u.PodClass), func(pool *custom.NodePool) bool {
		return withClass(facts, pool).Match(needsOf(facts, u.Info)).Count() == 0
	})
}
