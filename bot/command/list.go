package command

import (
	"fmt"

	"github.com/unstick-bot/unstick/bot/command/grammar"
)

// How many items a page has: those of several lines, and those of one.
const (
	maxListed = 8
	maxLines  = 30
)

// pageOf lays out the page that the query asks for, or the first if the list has since become too short for that.
func pageOf[T any](items []T, query grammar.Query, size int, blocksOf func(T) []Block) List {
	list := List{Total: len(items), Query: query}
	if query.From > 0 && query.From <= len(items) {
		list.Skipped = query.From - 1
	}
	for _, item := range items[list.Skipped:min(len(items), list.Skipped+size)] {
		list.Items = append(list.Items, blocksOf(item))
	}
	return list
}

// Rest says what follows the items that a renderer had room for. The text is empty on an only page, and the button may be nil.
func (l List) Rest(shown int) (string, *Button) {
	query, more := l.Query, l.Total-l.Skipped-shown
	switch {
	case more > 0 && l.Hint != "":
		return fmt.Sprintf("And %d more. %s", more, l.Hint), nil
	case more > 0:
		query.From = l.Skipped + shown + 1
		return fmt.Sprintf("And %d more.", more), &Button{"Next", query}
	case l.Skipped > 0:
		query.From = 0
		return fmt.Sprintf("That is the last of %d.", l.Total), &Button{"First page", query}
	}
	return "", nil
}
