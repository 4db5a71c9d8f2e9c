package karpenter

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// withPoolZones returns the pod as Karpenter sees it. The scheduler spreads pods over the zones that have nodes, and Karpenter
// over those of every ready NodePool too.
func withPoolZones(facts *diagnose.Facts, info *fit.PodInfo, pools []*custom.NodePool) *fit.PodInfo {
	return info.WithDomains(corev1.LabelTopologyZone, func(constraint corev1.TopologySpreadConstraint) []string {
		honorsTaints := ptr.Deref(constraint.NodeTaintsPolicy, "") == corev1.NodeInclusionPolicyHonor
		needs := nodepool.NeedsOf(info.Footprint, &info.Pod.Spec)
		var zones []string
		for _, object := range pools {
			pool := PoolWithClass(facts, object)
			if keptOff := honorsTaints && pool.Match(needs).Taint != nil; !keptOff && !meta.IsStatusConditionFalse(pool.Status.Conditions, "Ready") {
				zones = append(zones, pool.Allows(corev1.LabelTopologyZone, needs)...)
			}
		}
		return zones
	})
}

// wouldHelp reports whether the pod's affinity and topology spread rules would allow a new node of a type that fits.
func (t *poolTrial) wouldHelp(info *fit.PodInfo) bool {
	takes := func(model *corev1.Node) bool {
		obstacles := info.Obstacles(model)
		// There is a model for each zone. Of another label, such as the capacity type, Karpenter may choose another value.
		if skew := info.Skew(model); skew != nil && !skew.Unlabelled && !slices.Contains(state.ZoneKeys, skew.Constraint.TopologyKey) {
			obstacles &^= fit.Spread
		}
		return obstacles == 0
	}
	// Types differ in where they are offered, so one is tried for each set of zones.
	tried := map[string]bool{}
	for _, launch := range t.Fitting {
		if zones := strings.Join(launch.Type.Zones, " "); !tried[zones] {
			tried[zones] = true
			if slices.ContainsFunc(modelsOf(t.Pool, launch, info), takes) {
				return true
			}
		}
	}
	return false
}

// newNodeMisplaced finds pods that could use no node of the pool, because of where their own or other pods run.
func newNodeMisplaced(facts *diagnose.Facts, u *scheduling.Unschedulable, info *fit.PodInfo, t *poolTrial, report podReport) []diagnose.Finding {
	model := modelsOf(t.Pool, t.Fitting[0], info)[0]
	// A model lacks the labels that Unstick cannot know, so a missing one proves nothing.
	labelled := func(key string) bool { return model.Labels[key] != "" }
	skew, conflict, term := info.Skew(model), info.AntiAffinityConflict(model), info.UnmetAffinity(model)
	switch {
	case skew != nil && !skew.Unlabelled:
		return topologyFinding(facts, u, t, report, message.SpreadRule, skew.Constraint.TopologyKey)
	case conflict != nil && !conflict.Theirs:
		return topologyFinding(facts, u, t, report, message.AntiAffinityRule, conflict.Term.TopologyKey)
	case term != nil && labelled(term.TopologyKey):
		return topologyFinding(facts, u, t, report, message.AffinityRule, term.TopologyKey)
	}
	return topologyRefused(facts, u, t, report)
}

// topologyRefused finds pods that Karpenter says a topology rule keeps off any new node. It counts the domains of every NodePool
// in a spread, so it can refuse a node that the scheduler would use. For affinity it can refuse for one round only.
func topologyRefused(facts *diagnose.Facts, u *scheduling.Unschedulable, t *poolTrial, report podReport) []diagnose.Finding {
	if report.refused == nil {
		return nil
	}
	rule, key := message.UnsatisfiableTopology(report.refused.Message)
	if rule != message.SpreadRule && len(t.Fitting) > 0 && t.wouldHelp(u.Info) {
		return nil
	}
	return topologyFinding(facts, u, t, report, rule, key)
}

// topologyFinding has the id that the scheduler's rules give the same obstacle. It returns nil if the pod has no such rule.
func topologyFinding(
	facts *diagnose.Facts, u *scheduling.Unschedulable, t *poolTrial, report podReport, rule message.TopologyRule, key string,
) []diagnose.Finding {
	finding, found := spreadFinding(facts, u, t, key)
	if rule != message.SpreadRule {
		finding, found = affinityFinding(facts, u, t, rule, key)
	}
	if !found {
		return nil
	}
	// A blocker for the same obstacle has the figures of the real nodes.
	if i := slices.IndexFunc(u.Blockers, func(b diagnose.Finding) bool { return b.Cause == finding.Cause && b.Key == finding.Key }); i >= 0 {
		blocker := u.Blockers[i]
		blocker.Evidence, blocker.Advice = append(blocker.Evidence, finding.Summary), slices.Concat(finding.Advice[:1], blocker.Advice)
		finding, u.Blockers = blocker, slices.Delete(u.Blockers, i, i+1)
	}
	finding.Evidence = append(finding.Evidence, quoteKarpenter(report.refused))
	return u.ExplainedBy(finding)
}

func spreadFinding(facts *diagnose.Facts, u *scheduling.Unschedulable, t *poolTrial, key string) (finding diagnose.Finding, found bool) {
	for _, constraint := range u.Info.Pod.Spec.TopologySpreadConstraints {
		if constraint.TopologyKey != key || constraint.WhenUnsatisfiable != corev1.DoNotSchedule {
			continue
		}
		return diagnose.Finding{
			Cause: scheduling.TopologySpread, Subject: u.Workload, Key: key,
			Details: &scheduling.SpreadDetails{TopologyKey: key, MaxSkew: constraint.MaxSkew},
			Summary: text.Sprintf("%s must spread over %s with a maxSkew of %d, which no new node of %s%s would keep.",
				u.Workload, key, constraint.MaxSkew, t.Ref(), t.confinedTo(key)),
			Advice: []diagnose.Advice{
				{
					Text: text.Sprintf("Let the pool launch nodes with more values of %s. Karpenter counts those of every node and NodePool, "+
						"even if the pod cannot use them:", key),
					Command: facts.KubectlOn("edit", t.Ref()),
				},
				facts.EditAdvice(u.Workload, "Or set whenUnsatisfiable to ScheduleAnyway"),
			},
		}, true
	}
	return diagnose.Finding{}, false
}

func affinityFinding(
	facts *diagnose.Facts, u *scheduling.Unschedulable, t *poolTrial, rule message.TopologyRule, key string,
) (finding diagnose.Finding, found bool) {
	var terms []corev1.PodAffinityTerm
	name, must, id := "affinity", "must", key
	switch affinity := u.Info.Pod.Spec.Affinity; {
	case rule == message.AntiAffinityRule:
		terms, name, must, id = u.Info.AntiAffinity, "anti-affinity", "may not", "anti "+key
	case rule == message.AffinityRule && affinity != nil && affinity.PodAffinity != nil:
		terms = affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	}
	i := slices.IndexFunc(terms, func(term corev1.PodAffinityTerm) bool { return term.TopologyKey == key })
	if i < 0 {
		return diagnose.Finding{}, false
	}
	selector := metav1.FormatLabelSelector(terms[i].LabelSelector)
	details := &scheduling.AffinityDetails{Rule: name, TopologyKey: text.Plain(key), Selector: text.Plain(selector)}
	return diagnose.Finding{
		Cause: scheduling.PodAffinity, Subject: u.Workload, Key: id, Details: details,
		Summary: text.Sprintf("%s %s share a %s with pods matching %s (%s), which rules out any new node of %s%s.",
			u.Workload, must, key, details.Selector, name, t.Ref(), t.confinedTo(key)),
		Advice: []diagnose.Advice{
			{Text: "Compare where such pods are with where the pool may launch nodes:",
				Command: facts.Kubectl("get", "pods", "-A", "-o", "wide", "-l", selector)},
			facts.EditAdvice(u.Workload, text.Sprintf("Or make the %s preferred instead of required", name)),
		},
	}, true
}

// confinedTo gives " (in us-east-1a)", or "" where the values that the pool allows for the label cannot be listed.
func (t *poolTrial) confinedTo(key string) string {
	if values := t.Allows(key, t.needs); len(values) > 0 {
		return " (in " + text.List(values) + ")"
	}
	return ""
}
