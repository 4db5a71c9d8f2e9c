package blocks

import (
	"fmt"

	"github.com/slack-go/slack"

	"github.com/unstick-bot/unstick/bot/command"
	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Answer renders an answer of /diagnose, or the weekly report.
func Answer(answer *command.Answer) *Message {
	m := &Message{fallback: answer.Title}
	m.answerBlocks(answer.Blocks)
	if answer.Share != nil {
		m.blocks = append(m.blocks, slack.NewActionBlock("", button(*answer.Share)))
	}
	if answer.SharedBy != nil {
		return m.withFirstLine(slack.NewRichTextSection(person(*answer.SharedBy), span(" shared:")))
	}
	return m
}

// Reply renders an answer for a response URL. Only the caller sees it, unless they have shared it.
func Reply(answer *command.Answer) *slack.WebhookMessage {
	m := Answer(answer)
	reply := &slack.WebhookMessage{ResponseType: slack.ResponseTypeEphemeral, Text: m.notification(), Blocks: &slack.Blocks{BlockSet: m.blocks}}
	if answer.SharedBy != nil {
		// Slack cannot make a private message public, so this posts a new one and removes the old.
		reply.ResponseType, reply.DeleteOriginal = slack.ResponseTypeInChannel, true
	}
	return reply
}

func (m *Message) answerBlocks(blocks []command.Block) {
	for _, block := range blocks {
		switch block := block.(type) {
		case command.Heading:
			m.header(string(block))
		case command.Paragraph:
			m.fields(layout.Field(block))
		case command.Note:
			m.note(string(block))
		case command.Footnote:
			m.footnote(string(block))
		case command.Headline:
			m.lines(line(text.Shorten(block.Text, maxHeader), "· "+block.Cluster+" · "+block.State))
		case command.Row:
			m.row(block.Text, block.Button)
		case command.Finding:
			m.fullFinding(&block)
		case command.List:
			m.list(block)
		case command.People:
			m.lines(peopleLine(block))
		case command.Bullets:
			m.bullets(block)
		case command.Delivery:
			m.lines(deliveryLine(block))
		}
	}
}

func (m *Message) fullFinding(finding *command.Finding) {
	m.summary(&finding.Finding)
	for i := range finding.Fixes {
		m.fix(&finding.Fixes[i])
		m.note(finding.HowToApprove)
	}
	m.add(slack.NewActionBlock("", button(finding.Details)))
	m.explanation(&finding.Finding, true)
}

func (m *Message) list(list command.List) {
	shown := 0
	for shown < len(list.Items) && m.addIfFits(func(item *Message) { item.answerBlocks(list.Items[shown]) }) {
		shown++
	}
	switch rest, next := list.Rest(shown); {
	case next != nil:
		// Like a footnote, this goes even in a full message.
		m.blocks = append(m.blocks, rowBlock(rest, *next))
	case rest != "":
		m.footnote(rest)
	}
}

func peopleLine(people command.People) *slack.RichTextSection {
	section := slack.NewRichTextSection(span(people.Before))
	for i, who := range people.Who {
		if i > 0 {
			section.Elements = append(section.Elements, span(", "))
		}
		section.Elements = append(section.Elements, person(who))
	}
	if people.After != "" {
		section.Elements = append(section.Elements, span(people.After))
	}
	return section
}

func (m *Message) bullets(bullets command.Bullets) {
	list := slack.NewRichTextList(slack.RTEListBullet, 0)
	for _, point := range bullets.Points {
		list.Elements = append(list.Elements, fieldLine(layout.Field(point)))
	}
	count := fmt.Sprintf("(%d)", bullets.Total)
	if len(bullets.Points) < bullets.Total {
		count = fmt.Sprintf("(%d of %d)", len(bullets.Points), bullets.Total)
	}
	m.lines(line(bullets.Title, count), list)
	if len(bullets.Points) < bullets.Total && bullets.All.Request != nil {
		m.add(slack.NewActionBlock("", button(bullets.All)))
	}
}

func deliveryLine(delivery command.Delivery) *slack.RichTextSection {
	if delivery.To.Kind != v1alpha1.KindSlack {
		return line("Delivery to "+delivery.To.String()+":", delivery.State)
	}
	channel := slack.NewRichTextSectionChannelElement(delivery.To.Name, nil)
	return slack.NewRichTextSection(bold("Delivery to "), channel, span(": "), span(text.Shorten(delivery.State, maxLine)))
}
