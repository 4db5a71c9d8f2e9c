// Package deploy says whether a release would get stuck on a cluster, and why.
package deploy

import (
	"fmt"

	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/check/controller"
	"github.com/unstick-bot/unstick/check/release"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Prefetch holds what nearly every check reads, and a diagnosis does not.
var Prefetch = []*state.Kind{
	state.ServiceAccounts, state.ConfigMaps, state.LimitRanges, state.PriorityClasses, state.PDBs, state.HPAs,
	state.MutatingWebhooks, state.ValidatingWebhooks,
}

// Check judges the release. Afterwards the facts say what else it needs, as after a diagnosis.
func Check(facts *diagnose.Facts, r *release.Release) *check.Report {
	report := &check.Report{Skipped: r.Skipped}
	facts.Recover(func() {
		r.Apply(facts, func(applied *release.Applied) {
			c := &checker{Applied: applied, found: diagnose.NewMerger(applied.Facts)}
			c.run()
			c.sayWhatIsUnknown()
			report.Findings, report.NotKnowable = c.found.Findings(), diagnose.Distinct(c.notKnowable)
		})
	})
	check.Sort(report.Findings)
	report.Gaps = facts.Gaps()
	report.Summary = summarize(report, len(r.Objects))
	return report
}

// checker collects what is wrong with one release.
type checker struct {
	*release.Applied
	found       *diagnose.Merger
	notKnowable []text.Text
	unknown     unknowns
}

func (c *checker) run() {
	c.checkObjects()
	c.checkNewPVCs()
	overQuota := c.checkQuotas()
	c.checkBudgets()
	// placeable holds the workloads whose pods would be created, and would reach the choice of a node.
	var placeable []*release.Workload
	for _, w := range c.Workloads {
		if c.checkPods(w) && !overQuota[w.Ref] {
			placeable = append(placeable, w)
		}
	}
	controller.Play(c.Applied, placeable, c.found)
}

func summarize(report *check.Report, objects int) string {
	checked := "Checked " + text.Count(objects, "object")
	if objects == 0 {
		return "Nothing was checked: every object was skipped."
	}
	switch report.Verdict() {
	case check.Stuck, check.Uncertain:
		return fmt.Sprintf("%s: this %s.", checked, report.Problems())
	case check.Incomplete:
		return checked + ": no problem found, but not everything could be seen."
	}
	return checked + ": no problem found."
}
