package servicenow

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/unstick-bot/unstick/bot/ticket"
)

// maxText is the length of a description, in characters.
const maxText = 4000

func render(text ticket.Text) string {
	return text.Render(plain, func(rendered string) bool { return utf8.RuneCountInString(rendered) <= maxText })
}

// live finds what ServiceNow acts on in plain text: the tag that starts HTML, a mention, and an address.
var live = regexp.MustCompile(`(?i)\[/?code|@\[|(https?|ftp)://|www\.`)

// inert breaks each of those with a space before its last character, since plain text has no escapes.
func inert(words string) string {
	return live.ReplaceAllStringFunc(words, func(found string) string { return found[:len(found)-1] + " " + found[len(found)-1:] })
}

func plain(text ticket.Text) string {
	var out strings.Builder
	for _, block := range text.Blocks {
		out.WriteString(strings.TrimSpace(block.Lead() + " " + inert(block.Text)))
		if block.Link != "" {
			out.WriteString(" " + block.Link)
		}
		if command := strings.Join(block.Code, "\n"); live.MatchString(command) {
			// A command that was changed might do something else.
			out.WriteString("\n(unstick diagnose shows the command, which ServiceNow would alter.)")
		} else if command != "" {
			out.WriteString("\n" + command)
		}
		out.WriteString("\n\n")
	}
	return out.String() + "unstick " + text.Marker
}
