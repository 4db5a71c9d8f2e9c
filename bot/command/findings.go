package command

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/display"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

const (
	maxGapsShown = 3

	noMatch    = "No match"
	didYouMean = "Did you mean:"
)

func (r lookupResult) answer(query grammar.Query, now time.Time) *Answer {
	answer := &Answer{Title: "Unstick's diagnosis"}
	switch {
	case r.missing != nil:
		answer.add(Paragraph{Label: noMatch, Text: r.missing.sentence(query.Target())})
		answer.suggestSubcommand(query.Question)
		answer.addUnavailable(r.missing.unavailable)
		answer.addChoices(didYouMean, r.missing.suggestions, query)
	case len(r.ambiguous) > 0:
		answer.addUnavailable(r.unavailable)
		answer.addChoices(fmt.Sprintf("%d things are named %s. Which one?", len(r.ambiguous), query.Name), r.ambiguous, query)
	default:
		r.addDiagnoses(answer, query, now)
	}
	return answer
}

// addDiagnoses shows a lone finding in full, and otherwise a page of those of all the clusters, worst first.
func (r lookupResult) addDiagnoses(answer *Answer, query grammar.Query, now time.Time) {
	var findings []listedFinding
	var gaps []diagnose.Gap
	for _, d := range r.diagnoses {
		findings, gaps = append(findings, d.findings...), append(gaps, d.gaps...)
	}
	gaps = diagnose.JoinGaps(gaps)
	rows := rowsOf(findings, query.Like)
	continues := query.From > 0 || query.Like != grammar.Likeness{}
	if continues && len(rows) > 0 {
		answer.addUnavailable(r.unavailable)
		answer.add(pageOf(rows, query, maxListed, func(row findingGroup) []Block { return row.inBrief(query, now) }))
		return
	}
	for _, d := range r.diagnoses {
		answer.add(Paragraph{Label: layout.Label(d.cluster), Text: d.verdict()})
	}
	answer.addUnavailable(r.unavailable)
	if len(findings) == 1 && !findings[0].waiting() {
		// The finding shows its own gaps.
		lone := findings[0].describe()
		answer.addGaps(slices.DeleteFunc(gaps, func(gap diagnose.Gap) bool {
			return slices.ContainsFunc(lone.Gaps, func(own v1alpha1.Gap) bool { return own.Reason == gap.Reason })
		}))
		answer.add(findings[0].inFull(lone, now)...)
		return
	}
	answer.addGaps(gaps)
	// What a later page was to show may have gone, and this is then the first page again.
	query.From, query.Like = 0, grammar.Likeness{}
	answer.add(pageOf(rowsOf(findings, query.Like), query, maxListed, func(row findingGroup) []Block { return row.inBrief(query, now) }))
}

func (d clusterDiagnosis) verdict() string {
	waiting := 0
	for _, finding := range d.findings {
		if finding.waiting() {
			waiting++
		}
	}
	return cmp.Or(d.targetStatus, display.Verdict(len(d.findings)-waiting, waiting, len(d.gaps), d.scope))
}

// suggestSubcommand has a button only for a subcommand that changes nothing.
func (a *Answer) suggestSubcommand(q grammar.Question) {
	if q.Kind != "" || q.Name == "" {
		return
	}
	meant := grammar.Query{Subcommand: grammar.NearestSubcommand(q.Name), Question: grammar.Question{Cluster: q.Cluster, Context: q.Context, Namespace: q.Namespace}}
	if meant.Subcommand == "" {
		// Of two words, the first was read as a namespace.
		meant = grammar.Query{Subcommand: grammar.NearestSubcommand(q.Namespace)}
	}
	switch suggestion := "Did you mean /diagnose " + meant.Subcommand + "?"; meant.Subcommand {
	case "":
	case grammar.IncidentsCommand, grammar.ReportCommand, grammar.StatusCommand, grammar.HeadroomCommand:
		a.add(Row{suggestion, Button{"Show", meant}})
	case grammar.HelpCommand:
		a.add(Paragraph{Text: suggestion})
	default:
		a.add(Paragraph{Text: suggestion + " Nothing was changed."})
	}
}

func (n *notFound) sentence(target state.Ref) string {
	sentence := nameOf(target) + " was not found"
	if target.Kind == "" {
		sentence = "nothing named " + target.Path() + " was found"
	}
	if len(n.unavailable) > 0 {
		return sentence + ", but not everything could be seen."
	}
	return sentence + "."
}

func nameOf(target state.Ref) string {
	if target.Kind == state.Namespaces.Name {
		return "namespace " + target.Name
	}
	return target.String()
}

func (a *Answer) addUnavailable(clusters []unavailableCluster) {
	if len(clusters) > 0 {
		list := pageOf(clusters, grammar.Query{}, maxListed, func(cluster unavailableCluster) []Block {
			return []Block{Paragraph{Label: layout.Label("No answer from " + cluster.name), Text: cluster.reason}}
		})
		list.Hint = "See /diagnose status."
		a.add(list)
	}
}

func (a *Answer) addChoices(prompt string, choices []grammar.Question, query grammar.Query) {
	if len(choices) > 0 {
		a.add(Paragraph{Text: prompt}, pageOf(choices, query, maxListed, func(choice grammar.Question) []Block {
			return []Block{choiceRow("Diagnose", grammar.Query{Question: choice})}
		}))
	}
}

func choiceRow(label string, query grammar.Query) Row {
	return Row{nameOf(query.Target()) + " · " + query.Cluster, Button{label, query}}
}

func (a *Answer) addGaps(gaps []diagnose.Gap) {
	for _, gap := range gaps[:min(len(gaps), maxGapsShown)] {
		a.add(Note(gap.String()))
	}
	if more := len(gaps) - maxGapsShown; more > 0 {
		a.add(Note("Cannot see " + text.Count(more, "other thing") + "."))
	}
}
