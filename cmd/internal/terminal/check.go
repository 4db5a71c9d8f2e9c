package terminal

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/remediate"
)

// WriteCheck writes a check for programs, in the fields of a diagnosis and a few more.
func WriteCheck(out io.Writer, report *check.Report, asYAML bool) error {
	diagnosis := &remediate.Report{Gaps: report.Gaps, Standing: report.Summary}
	for _, finding := range report.Findings {
		diagnosis.Findings = append(diagnosis.Findings, remediate.Assessment{Finding: finding})
	}
	doc := documentOf(diagnosis)
	doc.Verdict, doc.NotKnowable, doc.Skipped = report.Verdict(), report.NotKnowable, report.Skipped
	doc.Drain = report.Drain
	return write(out, doc, asYAML)
}

// Check prints what would get stuck and what cannot be told, and ends with the verdict.
func (p *Printer) Check(report *check.Report) {
	var notes [][]span
	note := func(label, sentence string) {
		notes = append(notes, []span{{caution, fmt.Sprintf("%-8s", label)}, {normal, sentence}})
	}
	for _, finding := range report.Findings {
		switch finding.State {
		case diagnose.Waiting:
			note("WAITS", finding.Summary.String())
		case check.MayGetStuck:
			p.predicted(span{caution, "MAY GET STUCK "}, finding)
		default:
			p.predicted(span{alarm, "WOULD GET STUCK "}, finding)
		}
	}
	for _, gap := range report.Gaps {
		note("GAP", gap.String())
	}
	for _, sentence := range report.NotKnowable {
		note("UNKNOWN", sentence.String())
	}
	var skipped []string
	for _, what := range slices.Sorted(maps.Keys(report.Skipped)) {
		skipped = append(skipped, fmt.Sprintf("%s (%d)", what, report.Skipped[what]))
	}
	if len(skipped) > 0 {
		note("SKIPPED", strings.Join(skipped, ", "))
	}
	for _, spans := range notes {
		p.line(spans...)
	}
	if len(notes) > 0 {
		p.line()
	}
	p.line(span{bold, report.Summary})
}

func (p *Printer) predicted(label span, predicted diagnose.Finding) {
	finding := layout.OfAssessment(&remediate.Assessment{Finding: predicted})
	p.line(label, span{bold, finding.Headline}, span{faint, " · " + finding.Cause})
	p.Say("  " + finding.Summary.Text)
	p.section(normal, finding.Affects)
	p.section(normal, finding.Chain)
	p.section(faint, finding.Evidence...)
	p.section(normal, finding.Advice...)
	p.line()
}
