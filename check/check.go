// Package check holds the answer to "would this get stuck?". The packages below it work that out with the rules of
// package diagnose. Like those, they do no I/O and read no clock.
package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
)

// MayGetStuck is the state of a finding that depends on what cannot be told beforehand, such as the scheduler's choice of a node.
const MayGetStuck diagnose.State = "may-get-stuck"

// Verdict sums a check up.
type Verdict string

// The verdicts.
const (
	// Fine means that no problem was found, and that every fact which the rules asked for could be read.
	Fine Verdict = "fine"
	// Incomplete means that no problem was found in what could be read.
	Incomplete Verdict = "incomplete"
	// Uncertain means that the worst finding's state is MayGetStuck.
	Uncertain Verdict = "may-get-stuck"
	// Stuck means that something would get stuck.
	Stuck Verdict = "stuck"
)

// Report is what a check found.
type Report struct {
	// Findings are in the order of Sort.
	Findings []diagnose.Finding
	Gaps     []diagnose.Gap
	// NotKnowable holds a sentence for each thing that no right to read would reveal, such as what a webhook will add.
	NotKnowable []text.Text
	// Skipped counts the objects that were not checked, by their kind or another reason.
	Skipped map[string]int
	// Drain is set by the check of a drain.
	Drain *Drain
	// Summary gives the verdict in a sentence.
	Summary string
}

// Drain holds the figures of a drain.
type Drain struct {
	Nodes []string `json:"nodes"`
	// Pods counts those to evict.
	Pods int `json:"pods"`
	// NewNodes is how many nodes an autoscaler would add for their replacements. The scheduler's choices may make it NewNodesAtMost.
	NewNodes       int `json:"newNodes"`
	NewNodesAtMost int `json:"newNodesAtMost"`
}

// Count returns the number of findings in that state.
func (r *Report) Count(state diagnose.State) (count int) {
	for i := range r.Findings {
		if r.Findings[i].State == state {
			count++
		}
	}
	return count
}

// Verdict goes by the worst finding.
func (r *Report) Verdict() Verdict {
	switch {
	case r.Count(diagnose.Stuck) > 0:
		return Stuck
	case r.Count(MayGetStuck) > 0:
		return Uncertain
	case len(r.Gaps) > 0:
		return Incomplete
	}
	return Fine
}

// Problems completes a sentence on a check whose verdict is Stuck or Uncertain: "would get stuck, on 2 problems".
func (r *Report) Problems() string {
	switch stuck, uncertain := r.Count(diagnose.Stuck), r.Count(MayGetStuck); {
	case stuck == 0:
		return "may get stuck, on " + text.Count(uncertain, "problem")
	case uncertain == 0:
		return "would get stuck, on " + text.Count(stuck, "problem")
	default:
		return fmt.Sprintf("would get stuck, on %s and maybe %d more", text.Count(stuck, "problem"), uncertain)
	}
}

// Sort puts first what would get stuck, then what may, and then what would only wait.
func Sort(findings []diagnose.Finding) {
	order := []diagnose.State{diagnose.Stuck, MayGetStuck, diagnose.Waiting}
	slices.SortStableFunc(findings, func(a, b diagnose.Finding) int {
		return cmp.Compare(slices.Index(order, a.State), slices.Index(order, b.State))
	})
}
