// Package verdict predicts a deploy as unstick check -f does, and counts how the predictions compare with what happened.
package verdict

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/check/deploy"
	"github.com/unstick-bot/unstick/check/release"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s/saved"
	"github.com/unstick-bot/unstick/k8s/state"
)

// ReadOnce reads the cluster for any number of checks, between which nothing may change.
func ReadOnce(t *testing.T, live gather.Gatherer) gather.Gatherer {
	t.Helper()
	read := live
	err := live.Run(t.Context(), diagnose.Scope{}, func(facts *diagnose.Facts) {
		facts.Has(state.Kinds...)
		read.Source = gather.Saved(facts.Cluster)
	})
	if err != nil {
		t.Fatal(err)
	}
	return read
}

// Predict checks rendered manifests.
func Predict(t *testing.T, from gather.Gatherer, manifests string) (report *check.Report) {
	t.Helper()
	set, err := saved.ReadManifests([]string{"-"}, strings.NewReader(manifests))
	if err != nil {
		t.Fatal(err)
	}
	r, err := release.New(set, "")
	if err != nil {
		t.Fatal(err)
	}
	if err := from.WithEveryPod().Run(t.Context(), r.Scope(), func(facts *diagnose.Facts) { report = deploy.Check(facts, r) }); err != nil {
		t.Fatal(err)
	}
	return report
}

// Tally counts what came up in a run.
type Tally map[string]int

const (
	deploys   = "deploys"
	uncertain = "deploys that may get stuck"
	// fullRun is the size from which the share of uncertain verdicts is judged.
	fullRun = 500
)

// Add counts one deploy, and describes the disagreement if there is one.
func (t Tally) Add(report *check.Report, gotStuck bool) (disagreement string) {
	verdict, outcome := report.Verdict(), "went through"
	if gotStuck {
		outcome = "got stuck"
	}
	t[deploys]++
	t[fmt.Sprintf("called %s, and %s", verdict, outcome)]++
	if verdict == check.Uncertain {
		t[uncertain]++
	}
	causes := map[string]bool{}
	for _, finding := range report.Findings {
		causes[fmt.Sprintf("with a finding that is %s: %s", finding.State, finding.Cause)] = true
	}
	for cause := range causes {
		t[cause]++
	}
	isUnexplained := func(finding diagnose.Finding) bool { return finding.Cause == diagnose.Unknown }
	switch {
	case verdict == check.Fine && gotStuck, verdict == check.Stuck && !gotStuck, len(report.Gaps) > 0:
		return fmt.Sprintf("called %s, and %s: %s", verdict, outcome, Describe(report))
	case slices.ContainsFunc(report.Findings, isUnexplained):
		return "a finding has no cause: " + Describe(report)
	}
	return ""
}

// Describe gives the findings and gaps.
func Describe(report *check.Report) (text string) {
	for _, finding := range report.Findings {
		text += fmt.Sprintf("\n  %s %s: %s %q", finding.State, finding.Cause, finding.Summary, finding.Evidence[:min(2, len(finding.Evidence))])
	}
	for _, gap := range report.Gaps {
		text += "\n  " + gap.String()
	}
	return text
}

// Conclude prints the counts, and fails a full run in which more than a tenth of the verdicts were uncertain.
func (t Tally) Conclude(test *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(t)) {
		test.Logf("%5d %s", t[name], name)
	}
	if t[deploys] >= fullRun && t[uncertain]*10 > t[deploys] {
		test.Errorf("%d of %d deploys may get stuck, which is more than a tenth", t[uncertain], t[deploys])
	}
}
