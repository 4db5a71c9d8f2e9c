package headroom

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/k8s/state"
)

// nodeSource is a pool of nodes while it is being measured.
type nodeSource struct {
	Pool
	members []*corev1.Node
	// groups are the autoscaler's names for it.
	groups []string
	// ec2 is set for a pool that launches EC2 instances.
	ec2 *ec2Node
}

func newSource(subject state.Ref, members []*corev1.Node) *nodeSource {
	source := &nodeSource{Pool: Pool{Subject: subject, Unit: Nodes, Size: int64(len(members))}, members: members}
	if len(members) > 0 {
		source.Each = scheduling.MachineTypeOf(source.usualNode())
	}
	return source
}

// usualNode returns a node of the most common type and market, and of those the largest. The pool must have a node.
func (s *nodeSource) usualNode() *corev1.Node {
	type kind struct {
		machine string
		spot    bool
	}
	kindOf := func(node *corev1.Node) kind { return kind{scheduling.MachineTypeOf(node), aws.IsSpot(node)} }
	counts := map[kind]int{}
	var firsts []*corev1.Node
	for _, node := range s.members {
		its := kindOf(node)
		if counts[its]++; counts[its] == 1 {
			firsts = append(firsts, node)
		}
	}
	return slices.MaxFunc(firsts, func(a, b *corev1.Node) int {
		return cmp.Or(cmp.Compare(counts[kindOf(a)], counts[kindOf(b)]),
			a.Status.Capacity.Cpu().Cmp(*b.Status.Capacity.Cpu()), a.Status.Capacity.Memory().Cmp(*b.Status.Capacity.Memory()))
	})
}

// poolsOfNodes measures all that adds nodes, and on AWS the subnets too.
func poolsOfNodes(facts *diagnose.Facts) (pools []Pool) {
	facts.Has(state.Nodes)
	var sources []*nodeSource
	// A pool that the cloud does not describe lacks whatever kept the description from being read.
	undescribed := facts.GapsDuring(func() { sources = slices.Concat(gkePools(facts), scalingGroups(facts)) })
	sources = append(sources, nodePools(facts)...)
	for _, source := range undescribedPools(facts, sources) {
		source.Gaps = append(source.Gaps, undescribed...)
		sources = append(sources, source)
	}
	if len(sources) == 0 {
		cannotSee(facts, "what adds nodes", "no node pool, node group, NodePool or autoscaler status was found")
	}
	pools = addEC2Limits(facts, sources)
	for _, source := range sources {
		pools = append(pools, source.Pool)
	}
	return pools
}
