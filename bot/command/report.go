package command

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

const (
	week = 7 * 24 * time.Hour
	// These are small enough for every section of a report to fit in one message.
	maxReportPoints = 5
	maxReportLine   = 260
)

// Report returns the weekly report for a destination: what /diagnose report shows of the incidents that are routed there.
func (h *Handler) Report(ctx context.Context, to v1alpha1.Destination) *Answer {
	return h.report(ctx, h.config.Router.VisibleTo(to), grammar.Query{Subcommand: grammar.ReportCommand, ForChannel: true})
}

func (h *Handler) report(ctx context.Context, visibility notify.Visibility, query grammar.Query) *Answer {
	visible, now := h.visibleIncidents(visibility, query.Question, h.config.Incidents.All()), h.config.Now()
	answer := reviewOf(visible, min(week, h.config.KeepClosed), now).answer(query, now)
	h.addHeadroom(ctx, answer, visibility, query)
	return answer
}

func (r review) answer(query grammar.Query, now time.Time) *Answer {
	answer, totals := headed("The last "+text.Duration(r.period)), r.totals()
	answer.Title += ": " + totals
	answer.add(Paragraph{Text: totals})

	recurred := slices.DeleteFunc(slices.Clone(r.problems), func(p problem) bool { return p.times < 2 })
	slices.SortStableFunc(recurred, func(a, b problem) int { return cmp.Compare(b.times, a.times) })
	unknown := slices.DeleteFunc(slices.Clone(r.problems), func(p problem) bool { return p.latest.Cause != string(diagnose.Unknown) })
	byTimeStuck := func(p problem) Paragraph {
		return point(text.Duration(p.stuck), p.latest.Summary.String(), p.latest.Cluster)
	}

	addSection(answer, query, "Changes still in place", r.inPlace, func(receipt v1alpha1.Receipt) Paragraph {
		return point(text.Duration(now.Sub(receipt.StartedAt.Time))+" ago", receipt.Offer.Summary.String(), receipt.Offer.Plan.Cluster)
	})
	addSection(answer, query, "Came back", recurred, func(p problem) Paragraph {
		return point(fmt.Sprintf("%d times", p.times), p.latest.Summary.String(), p.latest.Cluster)
	})
	addSection(answer, query, "Stuck longest", r.problems, byTimeStuck)
	addSection(answer, query, "Cause unknown", unknown, byTimeStuck)
	return answer
}

func (r review) totals() string {
	if len(r.problems) == 0 {
		return "No incidents."
	}
	var stuck time.Duration
	var open int
	for _, p := range r.problems {
		stuck += p.stuck
		if p.open {
			open++
		}
	}
	return fmt.Sprintf("%s, stuck for %s in all; %d still open.", text.Count(len(r.problems), "problem"), text.Duration(stuck), open)
}

func point(label, summary, cluster string) Paragraph {
	return Paragraph{Label: layout.Label(label), Text: text.Shorten(summary, maxReportLine) + " · " + cluster}
}

// addSection leaves out a section that has no items, and all but the one that the query may ask for.
func addSection[T any](answer *Answer, query grammar.Query, title string, items []T, describe func(T) Paragraph) {
	if len(items) == 0 {
		return
	}
	if query.Section != "" {
		if query.Section == title {
			answer.add(Heading(title), pageOf(items, query, maxLines, func(item T) []Block { return []Block{describe(item)} }))
		}
		return
	}
	query.Section = title
	section := Bullets{Title: title, Total: len(items), All: Button{fmt.Sprintf("Show all %d", len(items)), query}}
	for _, item := range items[:min(len(items), maxReportPoints)] {
		section.Points = append(section.Points, describe(item))
	}
	answer.add(section)
}
