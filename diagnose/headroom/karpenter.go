package headroom

import (
	"fmt"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/karpenter"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/diagnose/units"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

func nodePools(facts *diagnose.Facts) (sources []*nodeSource) {
	membersOf := func(pool string) []*corev1.Node {
		type key struct{}
		return diagnose.Lookup(facts, key{}, facts.Cluster.Nodes, func(node *corev1.Node) string { return node.Labels[nodepool.PoolLabel] }, pool)
	}
	// Not seeing NodePools is a gap only where Karpenter may run.
	_, onAWS := aws.Cluster(facts)
	mayRun := onAWS || len(membersOf("")) < len(facts.Cluster.Nodes)
	if unreadable := facts.Cluster.Coverage(state.NodePools).Completeness == state.Unreadable; unreadable && !mayRun || !facts.Has(state.NodePools) {
		return nil
	}
	for _, object := range facts.Cluster.NodePools.Sorted() {
		source := newSource(state.NodePools.RefTo(object), membersOf(object.Name))
		source.fill(facts, func() { source.measureNodePool(facts, karpenter.PoolWithClass(facts, object)) })
		sources = append(sources, source)
	}
	return sources
}

func (s *nodeSource) measureNodePool(facts *diagnose.Facts, pool *nodepool.Pool) {
	switch {
	case pool.DeletionTimestamp != nil:
		s.Fixed, s.Notes = true, append(s.Notes, "It is being deleted, so it launches nothing.")
	case pool.Spec.Replicas != nil:
		s.Fixed, s.Notes = true, append(s.Notes, "It has a fixed number of replicas: the room is for raising that.")
	case meta.IsStatusConditionFalse(pool.Status.Conditions, "Ready"):
		s.Notes = append(s.Notes, "It is not ready, so it launches nothing whatever the room.")
	}
	capacity, needed := s.nextNode(facts, pool)
	for _, usage := range pool.Usage(capacity) {
		// A limit that is exceeded stops every launch, even of a node that takes none of it.
		if irrelevant := usage.Added == 0 && usage.Used <= usage.Limit && capacity != nil; !irrelevant {
			s.add(s.nodePoolLimit(facts, pool, usage, max(0, needed[usage.Resource]-usage.Added)))
		}
	}
	if !pool.OnEC2() {
		cloudUnseen(facts, s.Subject)
		return
	}
	markets := pool.Allows(nodepool.CapacityTypeLabel, nodepool.AnyPod)
	s.ec2 = &ec2Node{
		instanceType: s.Each, vCPUs: capacity[corev1.ResourceCPU] / 1000, pods: capacity[corev1.ResourcePods],
		// Karpenter tries Spot first.
		spot:      slices.Contains(markets, "spot") && (len(s.members) == 0 || len(markets) == 1 || aws.IsSpot(s.usualNode())),
		fallsBack: slices.Contains(markets, "on-demand"),
	}
	if pool.Class != nil {
		zones := pool.Allows(corev1.LabelTopologyZone, nodepool.AnyPod)
		for _, subnet := range pool.Class.Status.Subnets {
			if slices.Contains(zones, subnet.Zone) {
				s.ec2.subnets = append(s.ec2.subnets, subnet.ID)
			}
		}
	}
}

// nextNode returns the capacity of the pool's usual node or, if it has none, of the smallest that it allows.
// needed is what the limits must have left for that launch, which minValues can make more. Both are nil if they are not known.
func (s *nodeSource) nextNode(facts *diagnose.Facts, pool *nodepool.Pool) (capacity, needed state.Amounts) {
	if len(s.members) > 0 {
		capacity = state.AmountsOf(s.usualNode().Status.Capacity)
		capacity[nodepool.NodeCount] = 1
		hasMinValues := slices.ContainsFunc(pool.Spec.Template.Spec.Requirements, func(r custom.PoolRequirement) bool { return r.MinValues > 1 })
		if !hasMinValues || len(pool.Spec.Limits) == 0 {
			return capacity, nil
		}
	}
	launches := karpenter.Launches(facts, pool)
	if capacity == nil && len(launches) > 0 {
		s.Each, capacity = launches[0].Type.Name, launches[0].Capacity
		s.Notes = append(s.Notes, "It has no nodes, so the room is counted in the smallest type that it allows.")
	}
	if capacity == nil {
		cannotSee(facts, text.Sprintf("the size of a node of %s", s.Subject), "it has none, and no type that it allows is known")
		return nil, nil
	}
	// Only the types that would hold what such a node holds count towards minValues.
	launches = slices.DeleteFunc(launches, func(launch *nodepool.Launch) bool {
		smaller := func(name corev1.ResourceName) bool { return launch.Capacity[name] < capacity[name] }
		return launch.Type.Name != s.Each && (smaller(corev1.ResourceCPU) || smaller(corev1.ResourceMemory))
	})
	if len(launches) == 0 {
		return capacity, nil
	}
	return capacity, pool.Headroom(launches)
}

func (s *nodeSource) nodePoolLimit(facts *diagnose.Facts, pool *nodepool.Pool, usage nodepool.Usage, held int64) Constraint {
	limit := Constraint{
		ID: path.Join("nodepool", pool.Name, string(usage.Resource)), Cause: karpenter.Limit, Subject: s.Subject,
		Title: fmt.Sprintf("NodePool limit on %s", usage.Resource), Unit: units.Of(usage.Resource), Each: usage.Added, held: held,
		Advice: []diagnose.Advice{karpenter.RaiseLimitAdvice(facts, s.Subject)},
	}
	if usage.Resource == nodepool.NodeCount {
		limit.Each = 1
	}
	limit.Details = &karpenter.LimitDetails{
		NodePool: pool.Name, Resource: usage.Resource, Unit: limit.Unit, Limit: usage.Limit, Used: usage.Used,
		InstanceType: s.Each, Needed: limit.Each + held, Pool: pool,
	}
	if held > 0 {
		limit.remarks = []string{fmt.Sprintf("minValues needs %s more to stay free", units.Figure(usage.Resource, held))}
	}
	// Karpenter reports CPU for every pool, even an empty one. A manifest, or a controller that is down, does not.
	if _, reported := pool.Status.Resources[corev1.ResourceCPU]; !reported && (len(s.members) > 0 || !facts.Has(state.Nodes)) {
		limit.Limit = &usage.Limit
		cannotSee(facts, text.Sprintf("what %s uses", s.Subject), "Karpenter has not reported that")
		return limit
	}
	limit.measure(usage.Limit, usage.Used)
	return limit
}
