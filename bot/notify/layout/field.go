// Package layout turns a finding or an incident into a document: labeled fields of plain text, with no markup.
//
// Slack's card and its details, tickets and the terminal all render these documents, and choose only sections and markup.
// Text that a reader may not see must be redacted before it is laid out.
package layout

import "slices"

// Field is one labeled piece of a document. The zero Field is absent, and renderers skip it.
//
// Only Label is Unstick's own. The rest may come from a cluster or a user, so a renderer must escape it and limit its size.
type Field struct {
	Label Label
	// Text is a single paragraph.
	Text string
	// Items is set where Text joins or abbreviates a list, for renderers that have room for the list itself.
	Items []string
	// Code is a command or a patch to copy. Show all of it or none: half a command may do something else.
	Code string
}

// IsZero reports whether the field is absent.
func (f Field) IsZero() bool { return f.Label == "" && f.Text == "" && f.Code == "" }

// Label says what a field is. It has no closing colon.
type Label string

// The labels of a finding's fields.
const (
	LabelSummary  Label = "Problem"
	LabelChain    Label = "Chain"
	LabelAffects  Label = "Affects"
	LabelFix      Label = "Fix"
	LabelUndo     Label = "Undo"
	LabelCheck    Label = "Checked"
	LabelOwner    Label = "Will be reverted"
	LabelWithheld Label = "No fix"
	LabelAdvice   Label = "What to do"
	LabelEvidence Label = "Evidence"
	LabelGap      Label = "Not seen"
)

// The labels that take the place of LabelSummary and LabelAffects once the cause has gone.
const (
	LabelPastSummary Label = "What was wrong"
	LabelPastAffects Label = "Affected"
)

// Section is a run of fields with the same label.
type Section []Field

// LabeledOnce returns a copy in which only the first field has the label.
func (s Section) LabeledOnce() Section {
	fields := slices.Clone(s)
	for i := 1; i < len(fields); i++ {
		fields[i].Label = ""
	}
	return fields
}

// Texts returns the text of each field.
func (s Section) Texts() []string {
	texts := make([]string, len(s))
	for i, field := range s {
		texts[i] = field.Text
	}
	return texts
}

// optional returns an absent field if there is no text.
func optional(label Label, text string) Field {
	if text == "" {
		return Field{}
	}
	return Field{Label: label, Text: text}
}

func sectionOf(label Label, texts []string) Section {
	var section Section
	for _, text := range texts {
		section = append(section, Field{Label: label, Text: text})
	}
	return section
}
