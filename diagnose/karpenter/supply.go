package karpenter

import (
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/supply"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// Supply returns the nodes that the NodePools could launch for the pod, each pool's smallest first.
func Supply(facts *diagnose.Facts, info *fit.PodInfo) (offer supply.Offer) {
	if facts.Cluster.Coverage(state.NodePools).Completeness == state.Unreadable {
		if slices.ContainsFunc(facts.Model().Nodes(), fit.Labelled(nodepool.PoolLabel).Has) && !facts.Has(state.NodePools) {
			offer.Unknown = "Karpenter's NodePools cannot be read"
		}
		return offer
	}
	pools, needs := nodePools(facts, &scheduling.PodClass{}), needsOf(facts, info)
	view := supply.SharedView(func(info *fit.PodInfo) *fit.PodInfo { return withPoolZones(facts, info, pools) })
	for rank, object := range pools {
		pool := PoolWithClass(facts, object)
		if pool.Match(needs).Count() > 0 {
			continue
		}
		t := tryPool(facts, pool, needs, podReport{})
		if !t.ready() || t.TooFewFit != nil && t.exhaustive {
			continue
		}
		if !t.exhaustive && len(t.leastExcesses()) == 0 {
			offer.Unknown = text.Sprintf("not all instance types of %s are known", t.Ref())
		}
		headroom := sync.OnceValue(func() state.Amounts { return t.Headroom(t.Fitting) })
		for _, launch := range t.Fitting {
			offer.Options = append(offer.Options, supply.Option{
				Group: t.Ref(), MachineType: launch.Type.Name, Rank: rank, Room: launch.Room(),
				Models: sync.OnceValue(func() []*corev1.Node { return modelsOf(t.Pool, launch, info) }),
				Limits: sync.OnceValue(func() []supply.Limit { return t.limitsOf(facts, launch, headroom()) }),
				View:   view,
			})
		}
	}
	return offer
}

// limitsOf returns the limits that a launch counts against. It reserves what minValues needs beyond the node itself.
func (t *poolTrial) limitsOf(facts *diagnose.Facts, launch *nodepool.Launch, headroom state.Amounts) (limits []supply.Limit) {
	for _, usage := range t.Usage(launch.Capacity) {
		limits = append(limits, supply.Limit{
			Key: t.Ref().String() + " " + string(usage.Resource), Each: usage.Added,
			Left: usage.Limit - usage.Used - max(0, headroom[usage.Resource]-usage.Added),
			Reached: func(facts *diagnose.Facts, u *scheduling.Unschedulable, added int64) diagnose.Finding {
				after, used := *t, state.AmountsOf(corev1.ResourceList(t.Status.Resources))
				used[usage.Resource] += added
				after.Pool = t.WithUsage(used)
				finding := poolLimitReached(facts, u, &after)
				finding.Subject = t.Ref()
				return finding
			},
		})
	}
	node := aws.NewNode{Type: launch.Type.Name, VCPUs: int64(launch.Type.VCPUs)}
	kinds := t.Allows(nodepool.CapacityTypeLabel, t.needs)
	reservations, _ := t.Reservations()
	if !slices.ContainsFunc(reservations, func(r custom.CapacityReservation) bool { return r.InstanceType == node.Type }) {
		kinds = slices.DeleteFunc(kinds, func(kind string) bool { return kind == "reserved" })
	}
	switch {
	case !t.described:
	case len(kinds) == 1:
		limits = append(limits, aws.VCPULimit(facts, t.Ref(), node, kinds[0] == "spot")...)
	case slices.Equal(kinds, []string{"on-demand", "spot"}):
		limits = append(limits, aws.EitherVCPULimit(facts, t.Ref(), node)...)
	}
	return limits
}
