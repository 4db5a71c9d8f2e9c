package blocks

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/slack-go/slack"

	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// statusLine is the only text that Slack interprets as markup, so it must hold nothing from a cluster or a user.
type statusLine struct {
	emoji, bold string
	// rest follows the bold words, and starts with its own separator.
	rest string
	// at follows that, if it is set. Unless exact is set, it is shown to the minute, with how long ago that was.
	at    time.Time
	exact bool
	// after follows the time, and starts with its own separator.
	after string
}

// statusBlock keeps a status line's words without their markup, for the plainer formats.
type statusBlock struct {
	*slack.ContextBlock
	unformatted string
}

var emojis = map[layout.Tone]string{
	layout.Alarming:  "red_circle",
	layout.Uncertain: "large_yellow_circle",
	layout.Busy:      "hourglass_flowing_sand",
	layout.Good:      "white_check_mark",
	layout.Failed:    "x",
	layout.Neutral:   "white_circle",
}

func (m *Message) statusLine(s statusLine) {
	markup, unformatted := ":"+s.emoji+": *"+s.bold+"*"+s.rest, s.bold+s.rest
	if !s.at.IsZero() {
		// Slack shows a date in each reader's time zone, and keeps its "ago" current without an edit.
		tokens, format := "{time} ({ago})", "2 Jan 15:04 UTC"
		if s.exact {
			tokens, format = "{date_short_pretty} at {time_secs}", "2 Jan 15:04:05 UTC"
		}
		inUTC := s.at.UTC().Format(format)
		markup += fmt.Sprintf(" <!date^%d^%s|%s>", s.at.Unix(), tokens, inUTC)
		unformatted += " " + inUTC
	}
	markup, unformatted = markup+s.after, unformatted+s.after
	m.add(statusBlock{slack.NewContextBlock("", slack.NewTextBlockObject(slack.MarkdownType, markup, false, true)), unformatted})
}

func (m *Message) incidentStatus(status layout.Status, severity v1alpha1.Severity) {
	s := statusLine{emoji: emojis[status.Tone], bold: cmp.Or(status.Word, string(status.Phase)), at: status.At}
	if status.Temporary {
		s.rest = " for now"
	}
	if status.Detail != "" {
		s.rest += " · " + status.Detail
	}
	switch {
	case status.At.IsZero():
	case status.Phase == v1alpha1.PhaseStuck:
		s.rest += " since"
	case status.Detail != "":
		s.rest += " ·"
	}
	// The severity is stored where others may edit it, and this line is markup.
	if status.Phase == v1alpha1.PhaseStuck && slices.Contains(v1alpha1.Severities, severity) {
		s.after = " · " + string(severity)
	}
	m.statusLine(s)
}
