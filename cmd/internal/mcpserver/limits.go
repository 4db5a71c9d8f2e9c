package mcpserver

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// MaxResultBytes bounds one result, as JSON. It is well within what assistants take from a tool.
const MaxResultBytes = 40 << 10

// limits bound one result, and count what they keep out of it.
type limits struct {
	// items bounds the main list, entries each other list, and characters each sentence.
	items, entries, characters int
	leftOut                    map[string]int
	page                       *Page
}

var fullLimits = limits{items: 25, entries: 10, characters: 1000}

// Page is part of every result.
type Page struct {
	Total      int      `json:"total" jsonschema:"how many findings, pools or incidents there are in all"`
	NextOffset int      `json:"nextOffset,omitempty" jsonschema:"set where more follow: call again with this as offset"`
	LeftOut    []string `json:"leftOut,omitempty" jsonschema:"what was left out to keep the result small"`
}

// Paging is part of every tool's arguments.
type Paging struct {
	Offset uint32 `json:"offset,omitempty" jsonschema:"how many to skip, from an earlier result's nextOffset"`
}

// builder makes a result whose main list comes from pageOf. Whatever comes from outside Unstick must be a text.Text.
type builder[Out any] func(*limits) *Out

// fit returns the fullest result that is small enough: first with fewer items, and only then with less of each.
func fit[Out any](build builder[Out]) *Out {
	for l := fullLimits; ; {
		l.leftOut = map[string]int{}
		result := build(&l)
		text.Each(result, l.finish)
		for _, what := range slices.Sorted(maps.Keys(l.leftOut)) {
			l.page.LeftOut = append(l.page.LeftOut, fmt.Sprintf("%s: %d", what, l.leftOut[what]))
		}
		encoded, _ := json.Marshal(result) // It holds nothing that JSON cannot.
		switch {
		case len(encoded) <= MaxResultBytes || l.entries == 0:
			return result
		case l.items > 1:
			l.items = l.items * 2 / 3
		default:
			l.entries, l.characters = l.entries/2, l.characters/2
		}
	}
}

// finish cuts a sentence to size and marks it. A command is given whole or not at all, since half of one may do something else.
func (l *limits) finish(path string, sentence *text.Text) {
	switch isCommand, length := strings.HasSuffix(path, ".command"), sentence.Length(); {
	case isCommand && length > 2*l.characters:
		*sentence = ""
		l.leftOut["long commands"]++
	case !isCommand && length > l.characters:
		*sentence = text.Shorten(*sentence, l.characters)
		l.leftOut["ends of long sentences"]++
	}
	*sentence = markUntrusted(*sentence)
}

// pageOf converts the part of the main list that was asked for, and fills in the page.
func pageOf[T, R any](l *limits, page *Page, what string, asked Paging, all []T, convert func(T) R) []R {
	first := min(int(asked.Offset), len(all))
	end := min(first+l.items, len(all))
	if l.page, page.Total = page, len(all); end < len(all) {
		page.NextOffset, l.leftOut["later "+what] = end, len(all)-end
	}
	return converted(all[first:end], convert)
}

// firstOf converts the first entries of any other list.
func firstOf[T, R any](l *limits, what string, all []T, convert func(T) R) []R {
	if len(all) > l.entries {
		l.leftOut[what] += len(all) - l.entries
	}
	return converted(all[:min(len(all), l.entries)], convert)
}

func converted[T, R any](items []T, convert func(T) R) []R {
	results := make([]R, len(items))
	for i, item := range items {
		results[i] = convert(item)
	}
	return results
}

func (l *limits) sentences(what string, all []text.Text) []text.Text {
	return firstOf(l, what, all, func(sentence text.Text) text.Text { return sentence })
}

func (l *limits) objects(what string, all []state.Ref) []text.Text {
	return firstOf(l, what, all, state.Ref.Text)
}

func (l *limits) gaps(all []diagnose.Gap) []text.Text {
	return firstOf(l, "gaps", all, diagnose.Gap.Text)
}
