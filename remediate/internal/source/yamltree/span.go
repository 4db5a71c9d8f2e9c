package yamltree

import (
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// The parser gives only the line and column at which a value starts. This file works out its bytes.
// A mistake here does no harm, since every result is parsed again and compared with what was meant.

const byteOrderMark = "\uFEFF"

// offset returns where a value starts, at its anchor or tag if it has one.
func (f *File) offset(syntax *yaml.Node) int {
	at := len(f.Text) - len(strings.TrimPrefix(f.Text, byteOrderMark))
	for range syntax.Line - 1 {
		at = f.nextLine(at)
	}
	for range syntax.Column - 1 {
		_, size := utf8.DecodeRuneInString(f.Text[at:])
		at += size
	}
	return at
}

// start returns where a value starts, after its anchor and tag.
func (f *File) start(syntax *yaml.Node) int {
	at := f.offset(syntax)
	for f.hasAt(at, "&") || f.hasAt(at, "!") {
		length := strings.IndexAny(f.Text[at:], " \t\r\n")
		if length < 0 {
			return len(f.Text)
		}
		at = f.skipBlank(at + length)
	}
	return at
}

// end returns the offset after a scalar, an alias or a flow collection.
func (f *File) end(syntax *yaml.Node) int {
	at := f.start(syntax)
	switch {
	case syntax.Kind == yaml.AliasNode:
		at += len("*") + len(syntax.Value)
	case syntax.Kind != yaml.ScalarNode:
		at++
		if count := len(syntax.Content); count > 0 {
			at = f.end(syntax.Content[count-1])
		}
		if at = f.skipBlank(at); f.hasAt(at, ",") {
			at = f.skipBlank(at + 1)
		}
		at++
	case syntax.Style&yaml.DoubleQuotedStyle != 0:
		at = f.afterQuote(at, `"`, `\`)
	case syntax.Style&yaml.SingleQuotedStyle != 0:
		at = f.afterQuote(at, `'`, `''`)
	default:
		at += len(syntax.Value)
	}
	return min(at, len(f.Text))
}

func (f *File) afterQuote(opening int, quote, escape string) int {
	at := opening + 1
	for ; at < len(f.Text); at++ {
		if f.hasAt(at, escape) {
			at++
		} else if f.hasAt(at, quote) {
			break
		}
	}
	return at + 1
}

func (f *File) hasAt(at int, prefix string) bool {
	return at < len(f.Text) && strings.HasPrefix(f.Text[at:], prefix)
}

// skipBlank passes white space and comments.
func (f *File) skipBlank(at int) int {
	for at < len(f.Text) {
		switch f.Text[at] {
		case '#':
			at = f.nextLine(at)
		case ' ', '\t', '\r', '\n':
			at++
		default:
			return at
		}
	}
	return len(f.Text)
}

func (f *File) lineStart(at int) int {
	if start := strings.LastIndexByte(f.Text[:at], '\n') + 1; start > 0 || !strings.HasPrefix(f.Text[:at], byteOrderMark) {
		return start
	}
	return len(byteOrderMark)
}

func (f *File) nextLine(at int) int {
	if length := strings.IndexByte(f.Text[at:], '\n'); length >= 0 {
		return at + length + 1
	}
	return len(f.Text)
}

// lineEnd returns the offset before the line's break.
func (f *File) lineEnd(at int) int {
	return at + len(strings.TrimRight(f.Text[at:f.nextLine(at)], "\r\n"))
}

// lineBreak returns the break that the line has, or that the one before it has.
func (f *File) lineBreak(at int) string {
	upTo := f.Text[:f.nextLine(at)]
	if last := strings.LastIndexByte(upTo, '\n'); last > 0 && upTo[last-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// lead returns what stands before a value on its line.
func (f *File) lead(syntax *yaml.Node) string {
	at := f.offset(syntax)
	return f.Text[f.lineStart(at):at]
}

func (f *File) startsLine(syntax *yaml.Node) bool { return strings.TrimSpace(f.lead(syntax)) == "" }

// entryEnd returns the end of the last line of a block map's entry, before the line's break.
func (f *File) entryEnd(key *yaml.Node) int {
	end, indent := f.lineEnd(f.offset(key)), key.Column-1
	for at := f.nextLine(end); at < len(f.Text); at = f.nextLine(at) {
		line := f.Text[at:f.lineEnd(at)]
		words := strings.TrimLeft(line, " ")
		depth := len(line) - len(words)
		isItem := words == "-" || strings.HasPrefix(words, "- ")
		switch {
		case strings.TrimSpace(words) == "", words[0] == '#' && depth <= indent:
		case depth > indent, depth == indent && isItem:
			end = f.lineEnd(at)
		default:
			return end
		}
	}
	return end
}

// parent returns the collection that holds a value, and its index in that collection's content.
func (f *File) parent(syntax *yaml.Node) (*yaml.Node, int) {
	for pending := slices.Clone(f.roots); len(pending) > 0; pending = pending[1:] {
		if i := slices.Index(pending[0].Content, syntax); i >= 0 {
			return pending[0], i
		}
		pending = append(pending, pending[0].Content...)
	}
	return nil, 0
}

// indentStep returns by how many spaces the file indents a map under a key.
func (f *File) indentStep() int {
	for _, root := range f.roots {
		for i := 1; root.Kind == yaml.MappingNode && i < len(root.Content); i += 2 {
			if value := root.Content[i]; value.Kind == yaml.MappingNode && !isFlow(value) {
				return max(1, value.Content[0].Column-root.Content[i-1].Column)
			}
		}
	}
	return 2
}

func isFlow(collection *yaml.Node) bool { return collection.Style&yaml.FlowStyle != 0 }
