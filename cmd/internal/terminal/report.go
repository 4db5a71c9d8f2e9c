package terminal

import (
	"cmp"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/display"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/remediate"
)

// View is what a report is shown with.
type View struct {
	Scope diagnose.Scope
	Now   time.Time
	// FixCommand gives the command that runs a fix. It is nil where none can be run, as from saved files.
	FixCommand func(findingID, action string) string
	// PullRequestCommand gives the command that opens a pull request for the finding, or "" if it can have none. It may be nil.
	PullRequestCommand func(*remediate.Assessment) string
}

// Report prints the findings, worst first, and ends with the verdict.
func (p *Printer) Report(report *remediate.Report, view View) {
	stuck := report.Stuck()
	for i := range report.Findings[:stuck] {
		p.finding(&report.Findings[i], view)
		p.line()
	}
	for _, finding := range report.Findings[stuck:] {
		p.line(span{caution, "WAITING "}, span{normal, finding.Summary.String()})
	}
	for _, gap := range report.Gaps {
		p.line(span{caution, "GAP     "}, span{normal, gap.String()})
	}
	if len(report.Findings) > stuck || len(report.Gaps) > 0 {
		p.line()
	}
	p.line(span{bold, cmp.Or(report.Standing, display.Verdict(stuck, len(report.Findings)-stuck, len(report.Gaps), view.Scope))})
}

func (p *Printer) finding(assessment *remediate.Assessment, view View) {
	finding := layout.OfAssessment(assessment)
	details := " · " + finding.Cause
	if !finding.Since.IsZero() {
		details += " · for " + text.Duration(view.Now.Sub(finding.Since))
	}
	p.line(span{alarm, "STUCK "}, span{bold, finding.Headline}, span{faint, details + " · id " + finding.ID})
	p.Say("  " + finding.Summary.Text)
	p.section(normal, finding.Affects)
	p.section(normal, finding.Chain)
	p.section(faint, finding.Evidence...)
	for _, fix := range finding.Fixes {
		p.section(good, fix.Summary)
		p.caveats(&fix)
		if fix.Blocked != "" {
			p.field("", caution, "This cannot run: "+fix.Blocked)
		} else if view.FixCommand != nil {
			p.command(view.FixCommand(finding.ID, fix.Plan.Action))
		}
	}
	p.section(normal, finding.Withheld...)
	if form := assessment.Form; form != nil && len(finding.Fixes) == 0 && form.Suggested.Path != "" && view.FixCommand != nil {
		p.command(view.FixCommand(finding.ID, form.Action) + " --path " + shellescape.Quote(form.Suggested.Path))
	}
	p.section(normal, finding.Advice...)
	if view.PullRequestCommand == nil {
		return
	}
	if command := view.PullRequestCommand(assessment); command != "" {
		p.field("In Git", normal, "To make the change last, open a pull request:")
		p.command(command)
	}
}
