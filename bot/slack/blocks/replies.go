package blocks

import (
	"slices"

	"github.com/slack-go/slack"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// ThreadReply shows timeline entries in a card's thread. A broadcast shows in the channel too, and mentions people.
func ThreadReply(entries []v1alpha1.Entry, broadcast bool, mentions []string) *Message {
	m := &Message{fallback: entries[len(entries)-1].Text.String(), Broadcast: broadcast}
	if broadcast {
		m.mention(mentions)
	}
	for _, entry := range entries {
		section := line("", entry.Text.String())
		if !entry.User.IsZero() {
			section.Elements = slices.Insert(section.Elements, 0, person(entry.User), span(" "))
		}
		m.lines(section)
	}
	return m
}

// AlsoConcerned notifies people whom a card or a digest did not mention when it was posted.
func AlsoConcerned(parent *Message, mentions []string) *Message {
	m := &Message{fallback: "This concerns you too. " + parent.fallback}
	m.mention(mentions)
	m.lines(line("This concerns you too.", parent.fallback))
	return m
}

// DigestUpdate notifies people that a digest now holds something new, or far more than it did when they were last told.
func DigestUpdate(digest *Message, blocked int, mentions []string) *Message {
	news := "This has spread, and now blocks " + text.Count(blocked, "object") + "."
	m := &Message{fallback: news + " " + digest.fallback, Broadcast: true}
	m.mention(mentions)
	m.lines(line(news, digest.fallback))
	return m
}

// OutsideThread returns a copy of a reply that names its parent message, whose thread is locked. link may be empty.
func (m *Message) OutsideThread(parent, link string) *Message {
	about := slack.NewRichTextSection(span("About "), span(parent))
	if link != "" {
		about.Elements[1] = slack.NewRichTextSectionLinkElement(link, parent, nil)
	}
	about.Elements = append(about.Elements, span(", whose thread takes no replies:"))
	return m.withFirstLine(about)
}

func (m *Message) withFirstLine(first *slack.RichTextSection) *Message {
	copied := *m
	copied.blocks = slices.Concat([]slack.Block{slack.NewRichTextBlock("", first)}, m.blocks)
	return &copied
}
