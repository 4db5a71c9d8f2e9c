package terminal

import (
	"strings"

	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
)

// PullRequest prints a pull request that has yet to be opened, with its diff.
func (p *Printer) PullRequest(change *pullrequest.Change, proposal *pullrequest.Proposal) {
	p.line(span{bold, "Pull request: "}, span{normal, proposal.Title})
	p.field("Change", normal, change.Summary.String())
	p.field("Into", normal, proposal.Repository+", branch "+proposal.Base)
	p.field("From", normal, proposal.Branch+", a new branch")
	checks := layout.Section{{Label: "Checked", Text: change.Check.String()}}
	if change.Check == "" {
		checks = nil
	}
	for _, check := range proposal.Checks {
		checks = append(checks, layout.Field{Label: "Checked", Text: check})
	}
	p.section(normal, checks...)
	p.Say("")
	tones := map[byte]style{'+': good, '-': alarm, '@': code}
	for line := range strings.Lines(proposal.Diff()) {
		p.line(span{tones[line[0]], strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")})
	}
	p.Say("")
}

// Declined prints why no pull request is opened, and what to do instead.
func (p *Printer) Declined(declined *pullrequest.Declined) {
	p.line(span{alarm, "No pull request was opened."})
	p.field("Why", normal, declined.Reason.String())
	if declined.Instead != "" {
		p.field("Instead", normal, declined.Instead.String())
	}
}
