// Package terminal prints reports and changes for people, and reports as JSON or YAML for programs.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"

	"github.com/unstick-bot/unstick/bot/notify/layout"
)

// Printer writes text, in color on a terminal.
type Printer struct {
	out io.Writer
	// interactive is set for a terminal that can draw more than plain text.
	interactive, color bool
}

// New honors NO_COLOR.
func New(out io.Writer) *Printer {
	file, isFile := out.(*os.File)
	interactive := isFile && IsTerminal(file) && os.Getenv("TERM") != "dumb"
	return &Printer{out: out, interactive: interactive, color: interactive && os.Getenv("NO_COLOR") == ""}
}

// IsTerminal reports whether the file is an interactive terminal.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// sanitize replaces the characters that would move the cursor, start a new line or reorder text.
func sanitize(text string) string { return strings.Map(sanitizeRune, text) }

func sanitizeRune(r rune) rune {
	reorders := r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
	if unicode.IsControl(r) || reorders {
		return unicode.ReplacementChar
	}
	return r
}

// style is an ANSI graphic rendition.
type style string

const (
	normal  style = ""
	bold    style = "1"
	faint   style = "2"
	alarm   style = "1;31"
	good    style = "1;32"
	caution style = "1;33"
	code    style = "36"
)

// span is text in one style.
type span struct {
	style style
	text  string
}

// All output goes through line, so that no text from a cluster reaches a terminal as a control sequence.
func (p *Printer) line(spans ...span) {
	var line strings.Builder
	for _, s := range spans {
		if p.color && s.style != normal {
			fmt.Fprintf(&line, "\x1b[%sm%s\x1b[0m", s.style, sanitize(s.text))
		} else {
			line.WriteString(sanitize(s.text))
		}
	}
	fmt.Fprintln(p.out, line.String())
}

// Say prints a line of plain text.
func (p *Printer) Say(text string) { p.line(span{normal, text}) }

// field prints text in a column after its label, which may be empty.
func (p *Printer) field(label string, textStyle style, text string) {
	p.line(span{bold, fmt.Sprintf("  %-10s", label)}, span{textStyle, text})
}

func (p *Printer) command(command string) { p.field("", code, "  "+command) }

// section prints fields under one label, each followed by its command.
func (p *Printer) section(textStyle style, fields ...layout.Field) {
	for _, field := range layout.Section(fields).LabeledOnce() {
		if field.IsZero() {
			continue
		}
		if field.Label == layout.LabelAdvice {
			// The usual label is too wide for the column.
			field.Label = "Advice"
		}
		p.field(string(field.Label), textStyle, field.Text)
		if field.Code != "" {
			p.command(field.Code)
		}
	}
}
