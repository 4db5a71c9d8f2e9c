// Package blocks renders cards, digests and answers as Slack Block Kit, and decodes the buttons that they carry. It does no I/O.
package blocks

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"unicode/utf8"

	"github.com/slack-go/slack"
	"github.com/slack-go/slack/slackutilsx"

	"github.com/unstick-bot/unstick/bot/command"
	"github.com/unstick-bot/unstick/bot/slack/client"
	"github.com/unstick-bot/unstick/internal/text"
)

// Message builds Block Kit that Slack accepts, whatever text it is given.
//
// Text from a cluster or a person goes only into plain_text and rich_text, where Slack interprets nothing.
// Blocks past the size limit are left out, so callers add the important ones first.
type Message struct {
	// Broadcast is set for a thread reply that is to show in the channel too.
	Broadcast bool
	// Mentioned holds the ids of the users and groups that it notifies.
	Mentioned []string

	// fallback is what a notification shows.
	fallback string
	blocks   []slack.Block
	size     int
	// truncated is set once a block has been left out.
	truncated bool
}

const (
	maxBlocks = 45
	// maxSize is counted in characters of JSON, well under the 13,000 characters or so at which Slack refuses a message.
	maxSize        = 11_000
	roomForButtons = 1500
)

func (m *Message) add(block slack.Block) {
	encoded, _ := json.Marshal(block) // Blocks are plain structs.
	// An escape such as \u003c is one character to Slack.
	escapes := bytes.Count(bytes.ReplaceAll(encoded, []byte(`\\`), nil), []byte(`\u00`))
	size, room := utf8.RuneCount(encoded)-5*escapes, maxSize
	if block.BlockType() == slack.MBTAction {
		room += roomForButtons
	}
	if len(m.blocks) >= maxBlocks || m.size+size > room {
		m.truncated = true
		return
	}
	m.blocks, m.size = append(m.blocks, block), m.size+size
}

// addIfFits adds all that write does or none of it, and reports which.
func (m *Message) addIfFits(write func(*Message)) bool {
	var part Message
	write(&part)
	fits := !part.truncated && len(m.blocks)+len(part.blocks) <= maxBlocks && m.size+part.size <= maxSize
	if fits {
		m.blocks, m.size = append(m.blocks, part.blocks...), m.size+part.size
	}
	return fits
}

// footnote adds a short line of the bot's own, even to a full message. The size limit leaves room for a few.
func (m *Message) footnote(s string) {
	m.blocks = append(m.blocks, slack.NewContextBlock("", plain(s, maxLine)))
}

func (m *Message) header(s string) { m.add(slack.NewHeaderBlock(plain(s, maxHeader))) }

func (m *Message) divider() { m.add(slack.NewDividerBlock()) }

// note adds a line of fine print, unless it is empty.
func (m *Message) note(s string) {
	if s != "" {
		m.add(slack.NewContextBlock("", plain(s, maxLine)))
	}
}

func (m *Message) lines(lines ...slack.RichTextElement) { m.add(slack.NewRichTextBlock("", lines...)) }

// row adds text with a button at its side.
func (m *Message) row(s string, b command.Button) { m.add(rowBlock(s, b)) }

func rowBlock(s string, b command.Button) slack.Block {
	return slack.NewSectionBlock(plain(cmp.Or(s, "–"), maxLine), nil, slack.NewAccessory(button(b)))
}

// mention notifies users and user groups. The ids come from the configuration.
func (m *Message) mention(ids []string) {
	if len(ids) == 0 {
		return
	}
	section := slack.NewRichTextSection()
	for _, id := range ids {
		section.Elements = append(section.Elements, person(client.Principal(id)), span(" "))
	}
	m.lines(section)
	m.Mentioned = append(m.Mentioned, ids...)
}

// notification is the fallback, escaped. Slack parses it even where it shows the blocks.
func (m *Message) notification() string {
	return slackutilsx.EscapeMessage(text.Shorten(m.fallback, 400))
}

func optionsOf(escaped string, blocks ...slack.Block) []slack.MsgOption {
	options := []slack.MsgOption{slack.MsgOptionText(escaped, false), slack.MsgOptionDisableMarkdown()}
	if len(blocks) == 0 {
		return options
	}
	return append(options, slack.MsgOptionBlocks(blocks...))
}

// Hash changes whenever what the message shows does.
func (m *Message) Hash() string {
	encoded, _ := json.Marshal(m.blocks) // Blocks are plain structs.
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:8])
}

// notice is a message of one sentence.
func notice(s string) *Message {
	m := &Message{fallback: s}
	m.lines(line("", s))
	return m
}
