package blocks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slack-go/slack"

	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/diagnose/display"
	"github.com/unstick-bot/unstick/internal/text"
)

const (
	maxItems         = 10
	maxAttemptsShown = 3
)

// DetailsModal gives the plans a size budget of their own, so that no amount of evidence can crowd them out.
// A modal has room for two messages' worth of blocks.
func DetailsModal(details *layout.Details) slack.ModalViewRequest {
	var reasons, plans, advice Message
	reasons.header(details.Headline + " · " + details.Cluster)
	reasons.lines(summaryLine(&details.Finding))
	reasons.items(layout.LabelChain, slack.RTEListOrdered, details.Chain.Items)
	reasons.figures(details.Figures)
	reasons.items(layout.LabelEvidence, slack.RTEListBullet, details.Evidence.Texts())
	reasons.items(layout.LabelAffects, slack.RTEListBullet, details.Affects.Items)

	plans.pullRequest(details.PullRequest)
	for i := range details.Fixes {
		plans.divider()
		plans.fix(&details.Fixes[i])
		plans.plan(details.Fixes[i].Plan)
	}
	for _, attempt := range details.Attempts[:min(len(details.Attempts), maxAttemptsShown)] {
		plans.divider()
		plans.lines(line("Tried:", attempt.Summary), fieldLine(attempt.Outcome))
		plans.plan(attempt.Plan)
	}

	// The advice shares the budget of the reasons.
	advice.size = reasons.size
	advice.divider()
	advice.fields(details.Withheld...)
	advice.fields(details.Advice.LabeledOnce()...)
	advice.notes(details.Gaps)
	blocks := slices.Concat(reasons.blocks, plans.blocks, advice.blocks[:min(len(advice.blocks), maxBlocks-len(reasons.blocks))])
	return slack.ModalViewRequest{
		Type: slack.VTModal, Title: plain("Details", maxModalLabel), Close: plain("Close", maxModalLabel), Blocks: slack.Blocks{BlockSet: blocks},
	}
}

func (m *Message) items(title layout.Label, style slack.RichTextListElementType, items []string) {
	if len(items) == 0 {
		return
	}
	list := slack.NewRichTextList(style, 0)
	for _, item := range items[:min(len(items), maxItems)] {
		list.Elements = append(list.Elements, line("", item))
	}
	if more := len(items) - maxItems; more > 0 {
		list.Elements = append(list.Elements, line("", fmt.Sprintf("and %d more", more)))
	}
	m.lines(slack.NewRichTextSection(bold(string(title))), list)
}

func (m *Message) figures(figures []display.Detail) {
	const maxRows, maxRow = 20, 160
	figures = figures[:min(len(figures), maxRows)]
	width := 0
	for _, figure := range figures {
		width = max(width, len(figure.Name))
	}
	var rows []string
	for _, figure := range figures {
		rows = append(rows, fmt.Sprintf("%-*s  %s", width, figure.Name, text.Shorten(figure.Value, maxRow)))
	}
	if rows != nil {
		m.lines(slack.NewRichTextSection(bold("Figures")), preformatted(strings.Join(rows, "\n")))
	}
}

// plan shows a plan whole or not at all, since part of one would mislead whoever approves it.
func (m *Message) plan(plan layout.Plan) {
	if len(plan.Changes) == 0 {
		return
	}
	var changes []string
	for _, change := range plan.Changes {
		changes = append(changes, fmt.Sprintf("%s\n  before: %s\n  after:  %s", change.Field, change.Before, change.After))
	}
	fits := m.addIfFits(func(m *Message) {
		m.lines(line("Exact change:", plan.Action+" on "+plan.Target), preformatted(strings.Join(changes, "\n")))
	})
	if !fits {
		m.footnote("The change is too long to show here. Read it before you approve: kubectl get incidents -o yaml")
	}
}
