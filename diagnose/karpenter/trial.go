package karpenter

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// poolStage is how far a pool gets towards a node for the pod. The pool that gets furthest is the one to blame.
type poolStage int

const (
	poolUnknown poolStage = iota
	poolWithoutTypes
	poolUnreserved
	poolTooSmall
	poolPortTaken
	poolTooFewTypes
	poolNotOffered
	poolAtLimit
	poolNotReady
	poolCanLaunch
)

// poolTrial is one pool whose taints and labels suit the pod.
type poolTrial struct {
	*nodepool.Pool
	nodepool.Verdict
	needs nodepool.PodNeeds
	types []cloud.AWSInstanceType
	// described is set where types come from EC2, and exhaustive where none that the pool could launch is missing from them.
	described, exhaustive bool
	// classMissing is set where other classes are seen, and the pool's is not among them.
	classMissing bool
	// reported is Karpenter's latest reason for rejecting this pool. Its Fault is zero if there is none.
	reported message.PoolRefusal
	stage    poolStage
}

// tryPool works out how far the pool gets towards a node for the pod.
func tryPool(facts *diagnose.Facts, pool *nodepool.Pool, needs nodepool.PodNeeds, report podReport) *poolTrial {
	offerings := offeringsOf(facts, pool)
	t := &poolTrial{Pool: offerings.pool, types: offerings.types, described: offerings.described, needs: needs, reported: report.refusalOf(pool.Name)}
	t.classMissing = pool.OnEC2() && pool.Class == nil && len(classesFor(facts, pool)) > 0
	t.exhaustive = t.described && (aws.InstanceTypes(facts).Complete || t.knowsEveryNamedType())
	if t.described && !t.exhaustive {
		facts.AddGap("nodepool-types/"+pool.Name, text.Sprintf("every instance type that %s allows",
			pool.Ref()), "the saved files may hold only some; save all with aws ec2 describe-instance-types")
	}
	t.Verdict = offerings.Judge(needs)
	if t.reported.Fault == message.NoTypeFits && len(report.nominations) == 0 && t.PortClash == nil && len(t.NotOffered) == 0 {
		t.retryAsKarpenter(facts.Has(state.DaemonSets))
	}
	if len(t.Fitting) == 0 && !t.exhaustive {
		t.PortClash = offerings.pool.ClashOnEveryType(needs)
	}
	t.stage = t.judge(len(report.nominations) > 0)
	if t.stage == poolCanLaunch && t.lacksOffering(facts, report) {
		t.stage = poolNotOffered
	}
	return t
}

func (t *poolTrial) knows(name string) bool {
	return slices.ContainsFunc(t.types, func(known cloud.AWSInstanceType) bool { return known.Name == name })
}

// knowsEveryNamedType is false where the requirements name no types.
func (t *poolTrial) knowsEveryNamedType() bool {
	named := t.NamedTypes(t.needs)
	return len(named) > 0 && !slices.ContainsFunc(named, func(name string) bool { return !t.knows(name) })
}

// retryAsKarpenter tries again where Karpenter refuses a type that seems to fit. It may not have learned from the real nodes,
// and before v1.14 it counts DaemonSets that would never run there. The result is kept only if it explains the refusal.
func (t *poolTrial) retryAsKarpenter(seesDaemons bool) {
	if !t.described || len(t.Fitting) == 0 && seesDaemons {
		return
	}
	estimated := *t.Pool
	estimated.Discovered = nil
	for _, pool := range []*nodepool.Pool{&estimated, estimated.WithReportedDaemons(state.AmountsOf(t.reported.Needed), t.needs)} {
		if verdict := pool.Catalog(t.types).Judge(t.needs); len(verdict.Fitting) == 0 && (seesDaemons || pool.HasReportedDaemons()) {
			t.Pool, t.Verdict = pool, verdict
			return
		}
	}
}

// judge trusts Unstick's calculation where it saw every type, and otherwise only as far as Karpenter's events confirm it.
func (t *poolTrial) judge(everNominated bool) poolStage {
	refused := t.reported.Fault != 0
	reportedTooFew := t.reported.Fault == message.TooFewTypes
	// Types that were not seen may make up the number.
	countsAll := t.exhaustive || reportedTooFew && t.described
	switch {
	case !t.ready() && (len(t.Affordable) > 0 || len(t.Allowed) == 0 || !t.exhaustive):
		return poolNotReady
	case t.PortClash != nil && len(t.Fitting) == 0:
		return poolPortTaken
	case t.lacksReservation():
		return poolUnreserved
	case len(t.NotOffered) > 0 && len(t.Fitting) == 0 && (t.exhaustive || refused):
		return poolNotOffered
	case t.TooFewFit != nil && countsAll:
		return poolTooFewTypes
	case t.TooFewAffordable != nil && countsAll:
		return poolAtLimit
	case reportedTooFew && (len(t.Affordable) > 0 || !t.exhaustive && len(t.leastExcesses()) == 0):
		return poolTooFewTypes
	case len(t.Affordable) > 0:
		return poolCanLaunch
	case len(t.Fitting) > 0 && (t.exhaustive || refused && t.described):
		return poolAtLimit
	case t.exhaustive && len(t.Allowed) > 0:
		return poolTooSmall
	case t.exhaustive:
		return poolWithoutTypes
	case len(t.leastExcesses()) > 0, t.reported.Fault == message.OverLimit && len(t.Spec.Limits) > 0:
		return poolAtLimit
	case everNominated:
		// Some type did fit, so a complaint about types is the result of a failed launch.
		return poolUnknown
	case t.reported.Fault == message.NoTypeFits && len(t.Fitting) == 0:
		return poolTooSmall
	case t.reported.Fault == message.NoTypeAllowed && len(t.Allowed) == 0:
		return poolWithoutTypes
	}
	return poolUnknown
}

// lacksReservation reports whether only reserved capacity may be launched, and no reservation is of a type and in a zone that suit.
func (t *poolTrial) lacksReservation() bool {
	reservations, known := t.Reservations()
	if known && len(reservations) == 0 && t.ReservedOnly(t.needs) {
		return true
	}
	unseenType := slices.ContainsFunc(reservations, func(r custom.CapacityReservation) bool { return !t.knows(r.InstanceType) })
	return t.Unreserved && len(t.Allowed) == 0 && t.described && !unseenType
}

// lacksOffering reports whether Karpenter rejects types that fit because it cannot get them. Its message tells that from a lack
// of size only at times, so this rules out the other reasons: an event that is out of date, and a launch that EC2 has refused.
func (t *poolTrial) lacksOffering(facts *diagnose.Facts, report podReport) bool {
	noType := t.reported.Fault == message.NoTypeFits || t.reported.Fault == message.NoTypeAllowed
	if !noType || !t.described || report.nodeComing || facts.Age(report.refused.Last) > refuseAgainTime {
		return false
	}
	tried := slices.ContainsFunc(t.Affordable, func(launch *nodepool.Launch) bool { return t.Within(launch.Type, t.reported.Tried) })
	failures := launchFailures(facts)
	if !tried || len(failures) > 0 && facts.Age(failures[0].Last) < aws.LaunchRound {
		return false
	}
	zones := t.zonesTried()
	knownThere := slices.ContainsFunc(t.Affordable, func(launch *nodepool.Launch) bool {
		return slices.ContainsFunc(launch.Type.Zones, func(zone string) bool { return slices.Contains(zones, zone) })
	})
	confined := len(zones) > 0 && len(zones) < len(t.SubnetZones()) && !knownThere
	return confined || t.ReservedOnly(t.needs) || t.reported.NoOffering || t.reported.Fault == message.NoTypeAllowed
}

// leastExcesses lists the limits that any node would exceed, since it is at least as big as the pod.
func (t *poolTrial) leastExcesses() []nodepool.Usage {
	least := state.Amounts{nodepool.NodeCount: 1}
	least.Add(t.needs.Requests)
	return slices.DeleteFunc(t.Usage(least), func(usage nodepool.Usage) bool {
		// A node keeps some of its CPU and memory for itself.
		reserves := usage.Added > 0 && (usage.Resource == corev1.ResourceCPU || usage.Resource == corev1.ResourceMemory)
		left := usage.Limit - usage.Used
		return usage.Added < left || usage.Added == left && !reserves
	})
}

// ready uses the class where the pool has no conditions, as in v1beta1. Karpenter skips a pool whose readiness is unknown too.
func (t *poolTrial) ready() bool {
	if ready := meta.FindStatusCondition(t.Status.Conditions, "Ready"); ready != nil {
		return ready.Status == metav1.ConditionTrue
	}
	if t.Class == nil {
		return !t.classMissing
	}
	return !meta.IsStatusConditionFalse(t.Class.Status.Conditions, "Ready")
}
