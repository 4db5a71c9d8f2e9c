package headroom

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/karpenter"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/units"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

func nodePools(facts *diagnose.Facts) (pools []Pool) {
	if !facts.Has(state.NodePools, state.Nodes) {
		return nil
	}
	for _, object := range facts.Cluster.NodePools.Sorted() {
		limited := &nodepool.Pool{NodePool: object}
		members := facts.Cluster.Nodes.Where(func(node *corev1.Node) bool { return node.Labels[nodepool.PoolLabel] == object.Name })
		pool := Pool{Subject: limited.Ref(), Unit: Nodes, Size: int64(len(members))}
		pool.add(facts, func() (constraints []Constraint) {
			if len(members) == 0 {
				facts.AddGap("node-size/"+object.Name, text.Sprintf("the size of a node of %s", pool.Subject), "it has none")
				return nil
			}
			pool.Each = scheduling.MachineTypeOf(members[0])
			capacity := state.AmountsOf(members[0].Status.Capacity)
			capacity[nodepool.NodeCount] = 1
			for _, usage := range limited.Usage(capacity) {
				limit := Constraint{
					ID: fmt.Sprintf("nodepool/%s/%s", object.Name, usage.Resource), Cause: karpenter.Limit, Subject: pool.Subject,
					Title: fmt.Sprintf("the %s limit", usage.Resource), Each: usage.Added, Unit: units.Of(usage.Resource),
					Summary: fmt.Sprintf("%s of %s in use", units.Figure(usage.Resource, usage.Used), units.Figure(usage.Resource, usage.Limit)),
					Advice:  []diagnose.Advice{{Text: "Raise the limit:", Command: facts.KubectlOn("edit", pool.Subject)}},
					Details: &karpenter.LimitDetails{
						NodePool: object.Name, Resource: usage.Resource, Unit: units.Of(usage.Resource), Limit: usage.Limit, Used: usage.Used,
						InstanceType: pool.Each, Needed: usage.Added, Pool: limited,
					},
				}
				limit.measure(usage.Limit, usage.Used)
				constraints = append(constraints, limit)
			}
			return constraints
		})
		pools = append(pools, pool)
	}
	return pools
}
