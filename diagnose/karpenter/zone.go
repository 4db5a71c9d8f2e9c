package karpenter

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
)

// ZoneAdvice names the first pool that would take the pod but for the zone.
func ZoneAdvice(facts *diagnose.Facts, u *scheduling.Unschedulable, zone string) []diagnose.Advice {
	for _, object := range nodePools(facts, u.PodClass) {
		pool := PoolWithClass(facts, object)
		mismatch := pool.Match(needsOf(facts, u.Info))
		if mismatch.Count() != 1 || mismatch.Taint != nil || mismatch.Conflicts[0].Wanted.Key != corev1.LabelTopologyZone {
			continue
		}
		if subnets := pool.SubnetZones(); len(subnets) > 0 && !slices.Contains(subnets, zone) {
			return []diagnose.Advice{{Text: text.Sprintf("%s could serve it if its %s had a subnet in %s:",
				pool.Ref(), pool.ClassRef(), zone),
				Command: facts.KubectlOn("edit", pool.ClassRef())}}
		}
		if !slices.ContainsFunc(pool.Requirements(), func(r nodepool.Requirement) bool {
			return r.Key == corev1.LabelTopologyZone && slices.Contains(r.Values, zone) && r.Operator == corev1.NodeSelectorOpIn
		}) {
			return []diagnose.Advice{{Text: text.Sprintf("%s could serve it if its requirements allowed %s:", pool.Ref(), zone),
				Command: facts.KubectlOn("edit", pool.Ref())}}
		}
	}
	return nil
}
