package karpenter

import (
	"fmt"
	"time"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/filejournal"
)

var policy = &remediate.Policy{Actions: map[string]remediate.ActionPolicy{
	"raise-nodepool-limit": {Mode: remediate.Approve, Ceilings: map[string]int64{"cpu": 1000, "memory.Gi": 4000, "nodes": 100}},
	"widen-nodepool":       {Mode: remediate.Approve},
}}

// fixPasses is enough to widen a pool and then raise its limit.
const fixPasses = 2

// tryFixes applies the fix that each scenario is offered, and then the one that it is offered next.
func (j *judge) tryFixes(before *observation) {
	for pass := 1; pass <= fixPasses; pass++ {
		applied := map[*scenario]remediate.Fix{}
		for _, s := range j.scenarios {
			switch fixes := before.fixesFor(s); {
			case len(fixes) > 1:
				j.disagree(s, before, "offered several fixes at once, which cannot be judged apart")
			case len(fixes) == 1 && j.apply(s, before, fixes[0]):
				applied[s] = fixes[0]
			}
		}
		if len(applied) == 0 {
			return
		}
		j.settle(j.joinNodes)
		after := j.observe(fmt.Sprint("after-fix-", pass))
		for s, fix := range applied {
			j.checkFix(s, fix, before, after)
			j.checkStuck(s, after)
		}
		before = after
	}
	for _, s := range j.scenarios {
		if len(before.fixesFor(s)) > 0 {
			j.disagree(s, before, "still offered a fix after two")
		}
	}
}

func (o *observation) fixesFor(s *scenario) (fixes []remediate.Fix) {
	for _, finding := range o.about(o.pending[s]...) {
		fixes = append(fixes, finding.Fixes...)
	}
	return fixes
}

func (j *judge) apply(s *scenario, seen *observation, fix remediate.Fix) (written bool) {
	executor := &remediate.Executor{Policy: policy, Now: time.Now}
	receipt, err := executor.Start(j.t.Context(), remediate.Request{
		Cluster: j.product, Journal: filejournal.Journal{Dir: j.t.TempDir()}, Offer: fix.Offer,
		Consent: remediate.Consent{Operator: v1alpha1.Principal{Provider: v1alpha1.ProviderLocal, ID: "test"}},
	})
	if err == nil && receipt.Outcome != v1alpha1.Verifying {
		err = fmt.Errorf("%s: %s", receipt.Outcome, receipt.Detail)
	}
	if err != nil {
		j.t.Logf("%s: the fix to %s: %v", s.name, fix.Summary, err)
		j.disagree(s, seen, "offered a fix that could not be applied")
		return false
	}
	j.counts[fixesApplied]++
	j.counts[fixesApplied+": "+fix.Plan.Action]++
	return true
}

// checkFix holds a fix to its promise. One that promises no pod, since a limit comes next, must lead to another fix.
func (j *judge) checkFix(s *scenario, fix remediate.Fix, before, after *observation) {
	placed := len(before.pending[s]) - len(after.pending[s])
	var fault string
	switch {
	case placed < fix.Expect.Placed:
		fault = "a fix placed fewer pods than it promised"
	case placed == 0 && len(after.fixesFor(s)) == 0:
		fault = "a fix brought no node, and none follows it"
	default:
		return
	}
	j.t.Logf("%s: the fix to %s promised %d pods and placed %d", s.name, fix.Summary, fix.Expect.Placed, placed)
	j.disagree(s, after, fault)
}
