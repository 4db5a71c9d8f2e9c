package slackpage

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/test/standin/slack"
)

// span is a piece of formatted text. Templates turn spans into HTML, so no message text is ever markup.
type span struct {
	Kind     string // empty for plain text; see the "spans" template for the rest
	Text     string
	URL      string
	Children []span
}

type formatter struct {
	// names holds those of people and channels, by ID.
	names map[string]string
	now   func() time.Time
}

func newFormatter(users []slack.User, channels []slack.Channel) formatter {
	names := map[string]string{}
	for _, channel := range channels {
		names[channel.ID] = channel.Name
	}
	for _, user := range users {
		names[user.ID] = user.Name
	}
	return formatter{names: names, now: time.Now}
}

func (f formatter) text(text *slack.Text) []span {
	if text.Type == "mrkdwn" {
		return f.mrkdwn(text.Text)
	}
	return []span{{Text: text.Text}}
}

var (
	emoji = strings.NewReplacer(
		":alarm_clock:", "⏰", ":hourglass_flowing_sand:", "⏳", ":large_yellow_circle:", "🟡", ":red_circle:", "🔴",
		":white_check_mark:", "✅", ":white_circle:", "⚪", ":x:", "❌", ":repeat:", "🔁", ":zzz:", "💤",
	)
	dateSequence = regexp.MustCompile(`<!date\^(\d+)\^([^|>]+)\|([^>]*)>`)
)

// mrkdwn knows only what the bot writes: bold, dates and a few emoji. The rest is shown as typed.
func (f formatter) mrkdwn(text string) []span {
	text = dateSequence.ReplaceAllStringFunc(text, func(sequence string) string {
		parts := dateSequence.FindStringSubmatch(sequence)
		unix, _ := strconv.ParseInt(parts[1], 10, 64) // These are digits.
		return f.date(unix, parts[2], parts[3])
	})
	var spans []span
	for i, part := range strings.Split(emoji.Replace(slack.Unescape(text)), "*") {
		spans = append(spans, styled(part, i%2 == 1))
	}
	return spans
}

func styled(text string, bold bool) span {
	if bold {
		return span{Kind: "bold", Text: text}
	}
	return span{Text: text}
}

func (f formatter) richText(elements []slack.Element) []span {
	spans := make([]span, len(elements))
	for i, element := range elements {
		spans[i] = f.richElement(element)
	}
	return spans
}

func (f formatter) richElement(element slack.Element) span {
	children := f.richText(element.Elements)
	switch element.Type {
	case "rich_text_section":
		return span{Kind: "paragraph", Children: children}
	case "rich_text_preformatted":
		return span{Kind: "pre", Children: children}
	case "rich_text_list":
		return span{Kind: element.Style, Children: children}
	case "link":
		return span{Kind: "link", URL: element.URL, Text: cmp.Or(element.Text, element.URL)}
	case "user":
		return f.mention("@", element.UserID)
	case "usergroup":
		return f.mention("@", element.GroupID)
	case "channel":
		return f.mention("#", element.ChannelID)
	}
	return styled(element.Text, element.Marks.Bold)
}

func (f formatter) mention(sign, id string) span {
	return span{Kind: "mention", Text: sign + cmp.Or(f.names[id], id)}
}
