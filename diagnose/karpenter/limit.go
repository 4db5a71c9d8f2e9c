package karpenter

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/units"
	"github.com/unstick-bot/unstick/internal/text"
)

// LimitDetails are the details of karpenter-limit. Only the pool is known where no type could be judged.
type LimitDetails struct {
	diagnose.BaseDetails
	NodePool string              `json:"nodePool"`
	Resource corev1.ResourceName `json:"resource,omitempty"`
	Unit     string              `json:"unit,omitempty"`
	Limit    int64               `json:"limit"`
	Used     int64               `json:"used"`
	// InstanceType is the smallest that fits the pod, and Needed its capacity, or that of the largest type that minValues
	// needs within the limit. Without a type, Needed is the pod's own request.
	InstanceType string `json:"instanceType,omitempty"`
	Needed       int64  `json:"needed,omitempty"`

	Pool *nodepool.Pool `json:"-"`
}

// poolLimitReached explains a pool whose limits leave no room for a whole instance that fits.
func poolLimitReached(facts *diagnose.Facts, u *scheduling.Unschedulable, t *poolTrial) diagnose.Finding {
	limit := &LimitDetails{NodePool: t.Name, Pool: t.Pool}
	finding := diagnose.Finding{
		Cause: Limit, Details: limit,
		Advice: []diagnose.Advice{
			RaiseLimitAdvice(facts, t.Ref()),
			{Text: "Or free one of the pool's nodes. See them:",
				Command: facts.Kubectl("get", "nodes", "-l", nodepool.PoolLabel+"="+t.Name, "-L", corev1.LabelInstanceTypeStable)},
		},
	}
	excesses, what := t.leastExcesses(), text.Sprintf("%s needs", u.Workload)
	if len(t.Fitting) > 0 {
		limit.InstanceType = t.Fitting[0].Type.Name
		excesses, what = t.Excesses(t.Fitting[0].Capacity), text.Sprintf("one %s for %s takes", limit.InstanceType, u.Workload)
	}
	// Either the node itself is too large, or the larger types that minValues keeps as alternatives are.
	var forMinValues []nodepool.Usage
	if len(t.Fitting) > 0 {
		forMinValues = slices.DeleteFunc(t.Excesses(t.Headroom(t.Fitting)), func(usage nodepool.Usage) bool {
			return usage.Added == t.Fitting[0].Capacity[usage.Resource]
		})
	}
	if len(forMinValues) > 0 {
		first := forMinValues[0]
		limit.set(first)
		finding.Summary = text.Sprintf("%s %s, and its minValues needs %s free to launch a node for %s.",
			t.Ref(), usesOf(first), units.Figure(first.Resource, first.Added), u.Workload)
		finding.Evidence = []text.Text{text.Sprintf("One %s would do, but only types within the limit count towards minValues.", limit.InstanceType)}
		if len(excesses) == 0 {
			finding.Advice = append(finding.Advice, diagnose.Advice{Text: "Or lower minValues:", Command: facts.KubectlOn("edit", t.Ref())})
		}
		return finding
	}
	if len(excesses) == 0 {
		finding.Summary = text.Sprintf("Karpenter reports that any node for %s would exceed the limits of %s.", u.Workload, t.Ref())
		for _, usage := range t.Usage(nil) {
			finding.Evidence = append(finding.Evidence, text.Sprintf("%s.", text.Capitalize(usesOf(usage))))
		}
		if usage := t.Usage(nil); len(usage) > 0 {
			limit.set(slices.MaxFunc(usage, nodepool.CompareUsage))
		}
		return finding
	}

	first := excesses[0]
	limit.set(first)
	finding.Summary = text.Sprintf("%s %s, and %s %s.", t.Ref(), usesOf(first), what, units.Figure(first.Resource, first.Added))
	if first.Used < first.Limit && len(t.Fitting) > 0 {
		finding.Evidence = []text.Text{"A limit counts whole instances, so a pool can be blocked while below it."}
	}
	for _, other := range excesses[1:] {
		finding.Evidence = append(finding.Evidence, text.Sprintf("It also %s, and needs %s more.",
			usesOf(other), units.Figure(other.Resource, other.Added)))
	}
	return finding
}

func (l *LimitDetails) set(usage nodepool.Usage) {
	l.Resource, l.Unit, l.Limit, l.Used, l.Needed = usage.Resource, units.Of(usage.Resource), usage.Limit, usage.Used, usage.Added
}

// usesOf gives "uses 8 of its cpu limit of 8".
func usesOf(usage nodepool.Usage) string {
	return fmt.Sprintf("uses %s of its %s limit of %s",
		units.Figure(usage.Resource, usage.Used), usage.Resource, units.Figure(usage.Resource, usage.Limit))
}
