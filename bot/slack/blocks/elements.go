package blocks

import (
	"cmp"

	"github.com/slack-go/slack"

	"github.com/unstick-bot/unstick/bot/slack/client"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// These count characters.
const (
	maxHeader     = 150
	maxLine       = 700
	maxLabel      = 75
	maxModalLabel = 24
)

func plain(s string, limit int) *slack.TextBlockObject {
	return slack.NewTextBlockObject(slack.PlainTextType, text.Shorten(s, limit), false, false)
}

func span(s string) slack.RichTextSectionElement {
	return slack.NewRichTextSectionTextElement(s, nil)
}

func bold(s string) slack.RichTextSectionElement {
	return slack.NewRichTextSectionTextElement(s, &slack.RichTextSectionTextStyle{Bold: true})
}

// line is text after a bold label. The label may be empty.
func line(label, s string) *slack.RichTextSection {
	section := slack.NewRichTextSection()
	if label != "" {
		section.Elements = append(section.Elements, bold(label+" "))
	}
	section.Elements = append(section.Elements, span(cmp.Or(text.Shorten(s, maxLine), "–")))
	return section
}

func preformatted(s string) *slack.RichTextPreformatted {
	return &slack.RichTextPreformatted{Type: slack.RTEPreformatted, Elements: []slack.RichTextSectionElement{span(s)}}
}

// person mentions a Slack user or user group, and names anyone else in plain text.
func person(who v1alpha1.Principal) slack.RichTextSectionElement {
	if who == v1alpha1.AutoPolicy {
		return span("the auto policy")
	}
	if who.Provider != v1alpha1.ProviderSlack {
		return span(who.String())
	}
	if client.IsGroupID(who.ID) {
		return slack.NewRichTextSectionUserGroupElement(who.ID)
	}
	return slack.NewRichTextSectionUserElement(who.ID, nil)
}
