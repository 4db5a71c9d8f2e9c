package karpenter

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// PoolDetails are the details of karpenter-no-pool, and of the other causes where the pool cannot be seen.
type PoolDetails struct {
	diagnose.BaseDetails
	// NodePool is the pool that comes closest.
	NodePool string `json:"nodePool,omitempty"`
	Taint    string `json:"taint,omitempty"`
	// Unmet holds the pod's requirements that the pool cannot meet, and Requirements the pool's own, where they leave no type.
	Unmet        []string `json:"unmet,omitempty"`
	Requirements []string `json:"requirements,omitempty"`
	// NotReady holds the conditions of the pool and its class that are not true.
	NotReady []string `json:"notReady,omitempty"`
	// Role is the nodes' own, where that keeps the class from being ready, and Refused what AWS refuses in the class.
	Role    string              `json:"role,omitempty"`
	Refused *message.SetupError `json:"refused,omitempty"`
}

// NoPoolMatches finds pods that every NodePool rejects because of a taint or a label.
func NoPoolMatches(facts *diagnose.Facts, u *scheduling.Unschedulable) []diagnose.Finding {
	pools := nodePools(facts, u.PodClass)
	if len(pools) == 0 || !u.NeedsNewNode() || belongsElsewhere(facts, u) || AnyPoolAdmits(facts, u) {
		return nil
	}
	i := slices.IndexFunc(u.Blockers, isZoneMismatch)
	if i < 0 {
		if finding := rejectedByAll(facts, u, pools, needsOf(facts, u.Info)); finding != nil {
			return u.ExplainedBy(*finding)
		}
		return nil
	}
	// A volume that is out of reach stays a finding of its own. Any blocker beside it is judged by the pools, not by today's nodes.
	findings := []diagnose.Finding{u.Blockers[i]}
	if u.Blockers = slices.Delete(u.Blockers, i, i+1); len(u.Blockers) > 0 {
		if finding := rejectedByAll(facts, u, pools, nodepool.NeedsOf(u.Info.Footprint, &u.Info.Pod.Spec)); finding != nil {
			findings = append(findings, *finding)
		}
	}
	return u.ExplainedBy(findings...)
}

func isZoneMismatch(blocker diagnose.Finding) bool { return blocker.Cause == volume.ZoneMismatch }

// rejectedByAll returns nil if some pool may take the pod.
func rejectedByAll(facts *diagnose.Facts, u *scheduling.Unschedulable, pools []*custom.NodePool, needs nodepool.PodNeeds) *diagnose.Finding {
	refused := reportOn(facts, u).refused
	confirmed := refused != nil && message.NoPoolMatches(refused.Message)
	var misses []poolMiss
	for _, object := range pools {
		pool := PoolWithClass(facts, object)
		mismatch := pool.Match(needs)
		// Another cloud's provider may set labels that Unstick does not know.
		doubtful := !pool.OnEC2() && mismatch.Taint == nil && !confirmed
		if mismatch.Count() == 0 || doubtful {
			return nil
		}
		misses = append(misses, missOf(u, pool, mismatch))
	}
	return new(noPoolTakes(facts, u, misses))
}

// poolMiss is a pool that rejects the pod.
type poolMiss struct {
	pool *nodepool.Pool
	nodepool.Mismatch
	// reserved is set where the pool has a taint that the pod must not be told to tolerate.
	reserved bool
	// selected is set where the pod selects the pool by its name, or by a label that was given to it.
	selected bool
	// startup holds the taints that an agent would remove, if Karpenter launched the node.
	startup []corev1.Taint
}

func missOf(u *scheduling.Unschedulable, pool *nodepool.Pool, mismatch nodepool.Mismatch) poolMiss {
	template := &corev1.Node{Spec: corev1.NodeSpec{Taints: pool.Spec.Template.Spec.Taints}}
	reserves := func(taint corev1.Taint) bool { return !fit.MayTolerate(taint) && !fit.LooksLikeStartup(taint) }
	selects := func(r nodepool.Requirement) bool {
		value, labelled := pool.Spec.Template.Metadata.Labels[r.Key]
		if r.Key == nodepool.PoolLabel {
			value, labelled = pool.Name, true
		}
		return labelled && r.Operator == corev1.NodeSelectorOpIn && slices.Contains(r.Values, value)
	}
	return poolMiss{
		pool: pool, Mismatch: mismatch,
		selected: slices.ContainsFunc(slices.Concat(fit.Alternatives(&u.Info.Pod.Spec)...), selects),
		reserved: slices.ContainsFunc(u.Info.Untolerated(template, fit.Taint), reserves),
		startup:  append(u.Info.Untolerated(template, fit.NotReady), u.LikelyStartupTaints(template)...),
	}
}

// compareMisses puts a reserved pool last. A pool that the pod's selector picks out was meant for it, so a conflict counts
// for more than a taint.
func compareMisses(a, b poolMiss) int {
	switch {
	case a.reserved && !b.reserved:
		return 1
	case b.reserved && !a.reserved, a.selected && !b.selected:
		return -1
	case b.selected && !a.selected:
		return 1
	}
	return cmp.Or(len(a.Conflicts)+a.Count()-len(b.Conflicts)-b.Count(), len(b.startup)-len(a.startup))
}

func noPoolTakes(facts *diagnose.Facts, u *scheduling.Unschedulable, misses []poolMiss) diagnose.Finding {
	var evidence []text.Text
	for _, miss := range misses[:min(len(misses), nodehealth.MaxNodesNamed)] {
		evidence = append(evidence, text.Sprintf("%s %s.", miss.pool.Ref(), text.List(mismatchClauses(miss.Mismatch))))
	}
	closest := slices.MinFunc(misses, compareMisses)
	details := &PoolDetails{NodePool: closest.pool.Name}
	finding := diagnose.Finding{
		Cause: NoPool, Subject: u.Workload, Details: details, Advice: closest.advice(facts, u),
		Summary: text.Sprintf("No NodePool takes %s. The closest, %s, %s.",
			u.Workload, closest.pool.Name, mismatchClauses(closest.Mismatch)[0]),
		Evidence: append(evidence, quoteKarpenter(reportOn(facts, u).refused)),
	}
	if closest.Taint != nil {
		details.Taint = closest.Taint.ToString()
	}
	for _, conflict := range closest.Conflicts {
		details.Unmet = append(details.Unmet, scheduling.DescribeRequirement(conflict.Wanted))
	}
	if len(closest.Conflicts) > 0 {
		finding.Summary += text.Plain(typo.Hint(nearOffer(closest.pool, closest.Conflicts[0])))
	}
	return finding
}

func (m poolMiss) advice(facts *diagnose.Facts, u *scheduling.Unschedulable) []diagnose.Advice {
	edit := diagnose.Advice{Text: "Or change the pool, or add one for such pods:", Command: facts.KubectlOn("edit", m.pool.Ref())}
	switch {
	case m.reserved:
		return []diagnose.Advice{{Text: "That pool is not for ordinary pods. Add a NodePool for them, or enable one:",
			Command: facts.Kubectl("get", "nodepools")}}
	case len(m.Conflicts) > 0:
		return []diagnose.Advice{facts.EditAdvice(u.Workload, text.Sprintf("Correct the pod's %s if it is wrong",
			u.SourceOf(m.Conflicts[0].Wanted))), edit}
	case len(m.startup) > 0:
		edit.Text = text.Sprintf("Leave the pods as they are. If an agent removes %s once the node is ready, "+
			"move it from the NodePool's taints to its startupTaints:", m.startup[0].Key)
		return []diagnose.Advice{edit}
	}
	return []diagnose.Advice{facts.EditAdvice(u.Workload, "If the pod belongs in that pool, let it tolerate the taint"), edit}
}

// deviceBehindTaint finds pods that ask for a device which the pool that admits them lacks, and which a tainted pool has.
// That pool was meant for them, so the other is not to be widened.
func deviceBehindTaint(facts *diagnose.Facts, u *scheduling.Unschedulable, pools []*custom.NodePool, admitting *poolTrial) []diagnose.Finding {
	lacksDevice := func(short nodepool.Shortfall) bool { return fit.IsDevice(short.Resource) && short.Allocatable == 0 }
	if admitting.stage != poolTooSmall || !admitting.described || len(admitting.Allowed) == 0 ||
		!slices.ContainsFunc(admitting.Closest().Shortfalls(), lacksDevice) {
		return nil
	}
	for _, object := range pools {
		pool := PoolWithClass(facts, object)
		miss := missOf(u, pool, pool.Match(admitting.needs))
		if miss.Taint != nil && len(miss.Conflicts) == 0 && !miss.reserved && len(tryPool(facts, pool, admitting.needs, podReport{}).Fitting) > 0 {
			finding := noPoolTakes(facts, u, []poolMiss{miss})
			finding.Evidence = append(finding.Evidence, text.Sprintf("%s has no such taint, and no type with the device that the pod asks for.",
				admitting.Ref()))
			return u.ExplainedBy(finding)
		}
	}
	return nil
}

// belongsElsewhere reports whether the blockers explain the pod better: the pod is pinned to nodes that are not Karpenter's,
// or another autoscaler handles it.
func belongsElsewhere(facts *diagnose.Facts, u *scheduling.Unschedulable) bool {
	selected := u.Nodes.Without(fit.Selector)
	selects := len(u.Pod.Suspect.Spec.NodeSelector) > 0 || selected.Size() < u.Nodes.Size()
	for _, alternative := range fit.Alternatives(&u.Pod.Suspect.Spec) {
		if slices.ContainsFunc(alternative, func(r nodepool.Requirement) bool {
			return r.Operator == corev1.NodeSelectorOpIn && (slices.Contains(autoscaler.NodeGroupLabels, r.Key) || r.Key == corev1.LabelHostname) ||
				r.Operator == corev1.NodeSelectorOpDoesNotExist && r.Key == nodepool.PoolLabel
		}) {
			return true
		}
	}
	return selects && len(u.SuitableNodes()) > 0 && len(selected.Having(fit.Labelled(nodepool.PoolLabel))) == 0 ||
		scheduling.EventsOf(facts, u.PodClass).Latest("TriggeredScaleUp") != nil
}

// mismatchClauses each follow a pool's name.
func mismatchClauses(mismatch nodepool.Mismatch) []string {
	var clauses []string
	for _, conflict := range mismatch.Conflicts {
		clause := "does not offer " + scheduling.DescribeRequirement(conflict.Wanted)
		if len(conflict.Offered) > 0 {
			clause += " (only " + text.List(conflict.Offered) + ")"
		}
		clauses = append(clauses, clause)
	}
	if mismatch.Taint != nil {
		clauses = append(clauses, "has the untolerated taint "+mismatch.Taint.ToString())
	}
	return clauses
}

// nearOffer returns the pool's label that the wanted one may be a typo of, or "".
func nearOffer(pool *nodepool.Pool, conflict nodepool.Conflict) string {
	if len(conflict.Offered) > 0 {
		return ""
	}
	return typo.Nearest(conflict.Wanted.Key, pool.LabelKeys())
}

// poolAllowsNoType explains a pool whose requirements, alone or with the pod's, leave no instance type.
func poolAllowsNoType(facts *diagnose.Facts, u *scheduling.Unschedulable, t *poolTrial) diagnose.Finding {
	details := t.typeRequirements()
	finding := diagnose.Finding{
		Cause: NoPool, Key: "types", Details: details,
		Summary: text.Sprintf("No instance type meets all the requirements of %s, which %s needs.", t.Ref(), u.Workload),
		Advice: []diagnose.Advice{{Text: text.Sprintf("Loosen or correct one of its requirements (%s):", text.List(details.Requirements)),
			Command: facts.KubectlOn("edit", t.Ref())}},
	}
	switch {
	case t.Conflict != nil:
		details.Unmet, finding.Key = []string{scheduling.DescribeRequirement(t.Conflict.Wanted)}, t.Conflict.Wanted.Key
		finding.Summary = text.Sprintf("%s %s, which no instance type of %s has.", u.Workload, u.Requires(t.Conflict.Wanted), t.Ref())
		finding.Advice = append(finding.Advice, facts.EditAdvice(u.Workload, text.Sprintf("Or correct the pod's %s",
			u.SourceOf(t.Conflict.Wanted))))
	case !t.described:
		finding.Summary = text.Sprintf("Karpenter reports that the requirements of %s, which %s needs, leave no instance type.",
			t.Ref(), u.Workload)
	}
	return finding
}

// unseenPoolRefuses reports what Karpenter says about a pool that was not saved or cannot be read.
func unseenPoolRefuses(facts *diagnose.Facts, u *scheduling.Unschedulable, report podReport) []diagnose.Finding {
	if report.refused == nil || facts.Cluster.Coverage(state.NodePools).Completeness != state.Unreadable {
		return nil
	}
	if message.NoPoolMatches(report.refused.Message) && !belongsElsewhere(facts, u) && !slices.ContainsFunc(u.Blockers, isZoneMismatch) {
		return u.ExplainedBy(diagnose.Finding{
			Cause: NoPool, Subject: u.Workload, Details: &PoolDetails{}, Evidence: []text.Text{quoteKarpenter(report.refused)},
			Summary: text.Sprintf("Karpenter reports that each NodePool rejects %s because of a taint or a label. Unstick cannot see the pools.",
				u.Workload),
			Advice: []diagnose.Advice{{Text: "Compare their taints, labels and requirements with the pod:",
				Command: facts.Kubectl("get", "nodepools", "-o", "yaml")}},
		})
	}
	for _, refusal := range report.onUnseenPools(facts) {
		pool := state.NodePools.Ref("", refusal.Pool)
		finding := diagnose.Finding{
			Subject: pool, Details: &PoolDetails{NodePool: pool.Name}, Evidence: []text.Text{quoteKarpenter(report.refused)},
			Advice: []diagnose.Advice{{Text: "Compare the pool's requirements, limits and status.resources with the pod:",
				Command: facts.KubectlOn("get", pool, "-o", "yaml")}},
		}
		switch {
		case pool.Name == "":
			continue
		case refusal.Fault == message.OverLimit:
			finding.Cause = Limit
			finding.Summary = text.Sprintf("Karpenter reports that any node for %s would exceed the limits of %s, which Unstick cannot see.",
				u.Workload, pool)
		case refusal.Fault == message.NoTypeFits && len(report.nominations) == 0:
			finding.Cause, finding.Key = NoFit, noFitKey(u.Workload)
			finding.Summary = text.Sprintf("Karpenter reports that %s fits no instance type of %s, which Unstick cannot see.",
				u.Workload, pool)
		default:
			continue
		}
		return u.ExplainedBy(finding)
	}
	return nil
}
