package ticket

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/unstick-bot/unstick/internal/restcall"
	"github.com/unstick-bot/unstick/internal/text"
)

// Text is a ticket's body or a comment, with what matters most first.
type Text struct {
	Blocks []Block
	// Marker is letters and digits, and must be stored with the text.
	Marker string
}

// Block is a paragraph: a label, and then any of the rest.
type Block struct {
	// Label is the bot's own words, and holds no markup.
	Label string
	// Text is one line, and Code any number. Both may come from anyone, so a tracker must show them as inert text.
	Text string
	Code []string
	// Link is an address that holds no markup.
	Link string
}

// Lead is the label with its punctuation, so that it still reads well where bold is lost, as in a notification.
func (b Block) Lead() string {
	if b.Text == "" && b.Code == nil && b.Link == "" {
		return b.Label + "."
	}
	return b.Label + ":"
}

// Render returns the text in a tracker's format. It drops blocks from the end until the result fits.
func (t Text) Render(format func(Text) string, fits func(string) bool) string {
	if whole := format(t); fits(whole) {
		return whole
	}
	first := func(count int) string {
		return format(Text{append(slices.Clone(t.Blocks[:count]), Block{Label: "The rest was left out for length"}), t.Marker})
	}
	return first(sort.Search(len(t.Blocks), func(count int) bool { return !fits(first(count + 1)) }))
}

// These count characters.
const (
	maxTitle = 200
	maxLine  = 1000
	// A command longer than maxCommand is left out, since half of one is worse than none.
	maxCommand = 4000
)

func oneLine(words string, limit int) string { return restcall.Printable(text.Shorten(words, limit)) }

func commandLines(command string) []string {
	if command == "" || len(command) > maxCommand {
		return nil
	}
	lines := strings.Split(command, "\n")
	for i, line := range lines {
		lines[i] = restcall.Printable(line)
	}
	return lines
}

// A title cannot be escaped, so it keeps only what names are made of. No such character takes two UTF-16 units.
var notForTitles = regexp.MustCompile(`[^\p{Latin}0-9 .,/_·…-]|[\x{10000}-\x{10FFFF}]`)

func plainTitle(words string) string {
	return text.Shorten(notForTitles.ReplaceAllString(words, " "), maxTitle)
}

var plainAddress = regexp.MustCompile(`^https?://[\w.:/?&=%-]+$`)

func isPlainAddress(address string) bool {
	return len(address) <= maxLine && plainAddress.MatchString(address)
}
