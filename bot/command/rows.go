package command

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// listedFinding is a finding that the caller may see. It is not redacted: show only what describe returns.
type listedFinding struct {
	finding *remediate.Assessment
	in      *inspector
	// question leads back to it.
	question grammar.Question
}

func (f listedFinding) describe() *v1alpha1.Diagnosis {
	return new(f.in.visibility.Diagnosis(f.finding, f.in.presenter()))
}

func (f listedFinding) waiting() bool { return f.finding.State == diagnose.Waiting }

func (f listedFinding) urgency() layout.Urgency {
	urgency := layout.Urgency{
		Passing: f.waiting(), Severity: v1alpha1.Severity(f.finding.Severity), HasFix: len(f.finding.Fixes) > 0,
		Blocked: len(f.finding.Affected), Since: f.finding.Since,
	}
	if deadline := f.finding.Deadline; deadline != nil {
		urgency.Deadline = deadline.At
	}
	return urgency
}

func (f listedFinding) likeness() grammar.Likeness {
	return grammar.Likeness{Cluster: f.question.Cluster, Cause: f.finding.Cause, Title: f.finding.Title, Waiting: f.waiting()}
}

// findingGroup is the similar findings that share one row, worst first.
type findingGroup []listedFinding

// minGroupSize is how many similar findings it takes to share a row.
const minGroupSize = 3

// rowsOf sorts the findings and groups the similar ones. If only is set, it returns a row for each finding of that group instead.
func rowsOf(findings []listedFinding, only grammar.Likeness) []findingGroup {
	slices.SortFunc(findings, func(a, b listedFinding) int {
		return cmp.Or(a.urgency().Compare(b.urgency()), cmp.Compare(a.finding.ID, b.finding.ID))
	})
	groups := map[grammar.Likeness]findingGroup{}
	for _, f := range findings {
		// A deadline is never hidden behind another finding.
		if f.finding.Deadline == nil {
			groups[f.likeness()] = append(groups[f.likeness()], f)
		}
	}
	var rows []findingGroup
	if only != (grammar.Likeness{}) {
		for _, f := range groups[only] {
			rows = append(rows, findingGroup{f})
		}
		return rows
	}
	for _, f := range findings {
		switch group := groups[f.likeness()]; {
		case f.finding.Deadline != nil || len(group) < minGroupSize:
			rows = append(rows, findingGroup{f})
		case group[0] == f:
			rows = append(rows, group)
		}
	}
	return rows
}

func (row findingGroup) inBrief(query grammar.Query, now time.Time) []Block {
	worst := row[0].describe()
	doc := layout.OfDiagnosis(worst)
	headline, summary := row[0].headline(&doc, now), Row{doc.Summary.Text, row[0].detailsButton()}
	if len(row) > 1 {
		query.From, query.Like = 0, row[0].likeness()
		summary = Row{"The worst: " + summary.Text, Button{fmt.Sprintf("Show all %d", len(row)), query}}
		if !row[0].waiting() {
			headline.Text = layout.HeadlineOf(worst).Title
		}
		headline.Text += ": " + text.Count(len(row), "like problem")
	}
	blocks := []Block{headline, summary}
	if len(doc.Fixes) > 0 {
		fix := doc.Fixes[0].Summary
		blocks = append(blocks, Note(string(fix.Label)+": "+fix.Text))
	}
	return blocks
}

func (f listedFinding) inFull(diagnosis *v1alpha1.Diagnosis, now time.Time) []Block {
	doc := layout.OfDiagnosis(diagnosis)
	return []Block{f.headline(&doc, now), Finding{doc, "Approve it on the incident's card, or run: unstick fix " + doc.ID, f.detailsButton()}}
}

func (f listedFinding) headline(doc *layout.Finding, now time.Time) Headline {
	if f.waiting() {
		return Headline{"On its way", doc.Cluster, withAge("waiting", doc.Since, now)}
	}
	state := withAge("stuck", doc.Since, now)
	// A shared finding's severity may come from another team's workloads.
	if doc.Severity != "" && (f.in.visibility.Whole() || !f.finding.Shared()) {
		state += " · " + string(doc.Severity)
	}
	if doc.Deadline != nil {
		state += " · " + timeLeft(doc.Deadline.At, now)
	}
	return Headline{doc.Headline, doc.Cluster, state}
}

func (f listedFinding) detailsButton() Button {
	return Button{"Details", grammar.FindingDetails{Question: f.question, ID: f.finding.ID}}
}

// withAge gives "stuck 14 min".
func withAge(state string, since, now time.Time) string {
	if since.IsZero() {
		return state
	}
	return state + " " + text.Duration(now.Sub(since))
}

func timeLeft(deadline, now time.Time) string {
	if !deadline.After(now) {
		return "deadline may have passed"
	}
	return "deadline in " + text.Duration(deadline.Sub(now))
}
