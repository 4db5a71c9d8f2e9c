package blocks

import (
	"github.com/slack-go/slack"

	"github.com/unstick-bot/unstick/bot/notify/layout"
)

const (
	maxEvidenceShown = 4
	maxCode          = 1500
)

// fields adds a block for each field that is present.
func (m *Message) fields(fields ...layout.Field) {
	for _, field := range fields {
		switch {
		case field.IsZero():
		case field.Code == "" || len(field.Code) > maxCode:
			m.lines(fieldLine(field))
		default:
			m.lines(fieldLine(field), preformatted(field.Code))
		}
	}
}

func fieldLine(field layout.Field) *slack.RichTextSection {
	if field.Label == "" {
		return line("", field.Text)
	}
	return line(string(field.Label)+":", field.Text)
}

// notes adds a section as fine print, without its label.
func (m *Message) notes(section layout.Section) {
	for _, field := range section {
		m.note(field.Text)
	}
}

// summary adds the finding's sentence and what it blocks.
func (m *Message) summary(finding *layout.Finding) {
	m.lines(summaryLine(finding))
	m.note(finding.Chain.Text)
	if affects := finding.Affects; !affects.IsZero() {
		if finding.Cleared {
			affects.Label = layout.LabelPastAffects
		}
		m.note(string(affects.Label) + " " + affects.Text)
	}
}

// summaryLine labels the sentence once the cause has gone, since it was written in the present tense.
func summaryLine(finding *layout.Finding) *slack.RichTextSection {
	if finding.Cleared {
		return fieldLine(layout.Field{Label: layout.LabelPastSummary, Text: finding.Summary.Text})
	}
	return line("", finding.Summary.Text)
}

func (m *Message) fix(fix *layout.Fix) {
	lines := []slack.RichTextElement{fieldLine(fix.Summary)}
	if !fix.Check.IsZero() {
		lines = append(lines, fieldLine(fix.Check))
	}
	m.lines(lines...)
	m.fields(fix.Owner)
}

// explanation adds what a person needs to judge the finding and, with advice, to fix it by hand.
func (m *Message) explanation(finding *layout.Finding, withAdvice bool) {
	m.fields(finding.Withheld...)
	if withAdvice {
		m.fields(finding.Advice.LabeledOnce()...)
	}
	m.notes(finding.Evidence[:min(len(finding.Evidence), maxEvidenceShown)])
	m.notes(finding.Gaps)
}
