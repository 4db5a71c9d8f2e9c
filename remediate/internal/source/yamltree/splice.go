package yamltree

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
)

// Rewrite is a file's whole text after one change.
type Rewrite struct{ Name, Text string }

// splice replaces the bytes from one offset to another. expect makes the same change to the parsed tokens.
type splice struct {
	from, to int
	text     string
	expect   expectation
}

// Set replaces a scalar, in the quotes that it has.
func (n *Node) Set(value *Node) (Rewrite, error) {
	if n.syntax == nil && n.File != nil {
		return Rewrite{n.File.Name, value.Value}, nil
	}
	return n.rewrite(func(f *File) splice {
		expect := expectation{n.syntax: tokensOf(value)}
		if n.syntax.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
			return f.setBlock(n.syntax, value.Value, expect)
		}
		style := n.syntax.Style
		if n.Kind != value.Kind {
			style = 0
		}
		return splice{f.start(n.syntax), f.end(n.syntax), f.write(value, style), expect}
	})
}

// setBlock replaces the lines of a block scalar that differ.
func (f *File) setBlock(scalar *yaml.Node, value string, expect expectation) splice {
	split := func(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }
	before, after := split(scalar.Value), split(value)
	body := f.nextLine(f.start(scalar))
	first := strings.TrimLeft(f.Text[body:], "\r\n")
	indent := first[:len(first)-len(strings.TrimLeft(first, " "))]
	head, tail := commonEnds(before, after)
	from := body
	for range head {
		from = f.nextLine(from)
	}
	to := from
	for range len(before) - head - tail {
		to = f.nextLine(to)
	}
	var lines string
	for _, line := range after[head : len(after)-tail] {
		lines += indent + line + f.lineBreak(from)
	}
	return f.replaceLines(from, to, lines, expect)
}

// replaceLines replaces whole lines, and leaves a file that has no final line break without one.
func (f *File) replaceLines(from, to int, lines string, expect expectation) splice {
	if to == len(f.Text) && !strings.HasSuffix(f.Text, "\n") {
		lineBreak := f.lineBreak(from)
		from = len(strings.TrimSuffix(f.Text[:from], lineBreak))
		lines = strings.TrimSuffix(lineBreak+lines, lineBreak)
	}
	return splice{from, to, lines, expect}
}

// commonEnds counts the elements that two lists share at their start and at their end.
func commonEnds(a, b []string) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

// Rename changes the key that the value is written under.
func (n *Node) Rename(name string) (Rewrite, error) {
	return n.rewrite(func(f *File) splice {
		parent, i := f.parent(n.syntax)
		if parent == nil || parent.Kind != yaml.MappingNode {
			return splice{}
		}
		key, renamed := parent.Content[i-1], NewString(name)
		return splice{f.start(key), f.end(key), f.write(renamed, key.Style), expectation{key: tokensOf(renamed)}}
	})
}

// Add gives a map one more entry, after its last. The value may be a map itself.
func (n *Node) Add(key string, value *Node) (Rewrite, error) {
	return n.rewrite(func(f *File) splice {
		content, tokens := n.syntax.Content, append(tokensOf(NewString(key)), tokensOf(value)...)
		entry := f.write(NewString(key), 0) + ": " + f.write(value, 0)
		switch {
		case n.Kind != Map:
			return splice{}
		case len(content) == 0:
			at := f.start(n.syntax) + len("{")
			return splice{at, at, entry, expectation{n.syntax: slices.Concat([]string{openMap}, tokens, []string{closing})}}
		}
		lastKey, last := content[len(content)-2], content[len(content)-1]
		expect := expectation{last: append(flatten(nil, last, nil), tokens...)}
		if isFlow(n.syntax) {
			return f.appendInFlow(lastKey, last, entry, expect)
		}
		at, indent := f.entryEnd(lastKey), strings.Repeat(" ", lastKey.Column-1)
		var lines string
		for ; value.Is(Map) && len(value.Keys) == 1; key, value = value.Keys[0], value.Children[0] {
			lines += f.lineBreak(at) + indent + f.write(NewString(key), 0) + ":"
			indent += strings.Repeat(" ", f.indentStep())
		}
		return splice{at, at, lines + f.lineBreak(at) + indent + f.write(NewString(key), 0) + ": " + f.write(value, 0), expect}
	})
}

// appendInFlow adds to a flow collection, whose last element or entry runs from first to last.
func (f *File) appendInFlow(first, last *yaml.Node, text string, expect expectation) splice {
	end := f.end(last)
	if !f.startsLine(first) {
		return splice{end, end, ", " + text, expect}
	}
	lineEnd, line := f.lineEnd(end), f.lineBreak(end)+f.lead(first)+text
	switch rest := f.Text[end:lineEnd]; {
	case strings.ContainsAny(strings.Split(rest, "#")[0], "]}"):
		return splice{end, end, "," + line, expect}
	case strings.HasPrefix(strings.TrimSpace(rest), ","):
		return splice{lineEnd, lineEnd, line + ",", expect}
	default:
		return splice{end, lineEnd, "," + rest + line, expect}
	}
}

// Remove takes the value out of its map or list. A map that this would leave empty goes too.
func (n *Node) Remove() (Rewrite, error) {
	return n.rewrite(func(f *File) splice { return f.remove(n.syntax) })
}

func (f *File) remove(value *yaml.Node) splice {
	parent, i := f.parent(value)
	if parent == nil {
		return splice{}
	}
	first := i
	if parent.Kind == yaml.MappingNode {
		if first--; len(parent.Content) == 2 {
			return f.remove(parent)
		}
	}
	key, isLast := parent.Content[first], i == len(parent.Content)-1
	expect := expectation{key: {}, value: {}}
	switch from := f.offset(key); {
	case isFlow(parent) && !isLast:
		return splice{from, f.offset(parent.Content[i+1]), "", expect}
	case isFlow(parent) && first > 0:
		return splice{f.end(parent.Content[first-1]), f.end(value), "", expect}
	case isFlow(parent):
		return splice{from, f.end(value), "", expect}
	case parent.Kind == yaml.SequenceNode:
		return f.replaceLines(f.lineStart(from), f.nextLine(from), "", expect)
	case !f.startsLine(key) && !isLast: // The entry follows a list's dash, which stays.
		return splice{from, f.offset(parent.Content[i+1]), "", expect}
	default:
		return f.replaceLines(f.lineStart(from), f.nextLine(f.entryEnd(key)), "", expect)
	}
}

// StepToward makes one change that brings a list of strings closer to the wanted one.
func (n *Node) StepToward(want []string) (Rewrite, error) {
	have := n.Strings()
	head, tail := commonEnds(have, want)
	surplus, lacking := have[head:len(have)-tail], want[head:len(want)-tail]
	switch {
	case len(surplus) == 0 && len(lacking) == 0:
		return n.rewrite(func(*File) splice { return splice{} })
	case len(lacking) == 0, len(surplus) > len(lacking) && !slices.Contains(lacking, surplus[0]):
		return n.Children[head].Remove()
	case len(surplus) == 0, len(lacking) > len(surplus) && !slices.Contains(surplus, lacking[0]):
		return n.insert(head, NewString(lacking[0]))
	}
	return n.Children[head].Set(NewString(lacking[0]))
}

// insert adds an element to a list, written like its neighbor.
func (n *Node) insert(index int, value *Node) (Rewrite, error) {
	return n.rewrite(func(f *File) splice {
		items := n.syntax.Content
		if len(items) == 0 {
			at := f.start(n.syntax) + len("[")
			return splice{at, at, f.write(value, 0), expectation{n.syntax: {openList, tokensOf(value)[0], closing}}}
		}
		neighbor := items[min(index, len(items)-1)]
		at, text, tokens := f.offset(neighbor), f.write(value, neighbor.Style), flatten(nil, neighbor, nil)
		if index >= len(items) {
			expect := expectation{neighbor: append(tokens, tokensOf(value)...)}
			if isFlow(n.syntax) {
				return f.appendInFlow(neighbor, neighbor, text, expect)
			}
			return splice{f.lineEnd(at), f.lineEnd(at), f.lineBreak(at) + f.lead(neighbor) + text, expect}
		}
		separator := f.lineBreak(at) + f.lead(neighbor)
		if isFlow(n.syntax) && f.startsLine(neighbor) {
			separator = "," + separator
		} else if isFlow(n.syntax) {
			separator = ", "
		}
		return splice{at, at, text + separator, expectation{neighbor: append(tokensOf(value), tokens...)}}
	})
}

// rewrite makes a splice, checks the result, and carries it out to the file on disk.
func (n *Node) rewrite(plan func(*File) splice) (Rewrite, error) {
	if n.File == nil || n.syntax == nil {
		return Rewrite{}, repo.Decline("The value is computed when the manifests are built, so no one line sets it.")
	}
	f := n.File
	if f.Live {
		return Rewrite{}, repo.Decline("The value is set by %s itself, which overrides the repository's files. Change it there.", f.Name)
	}
	if slices.ContainsFunc(f.Documents, func(document *Node) bool { return document.Get("sops", "mac") != nil }) {
		return Rewrite{}, repo.Decline("%s is encrypted with SOPS, and an edit would break its checksum. Change it with sops.", f.Name)
	}
	change := plan(f)
	if change.expect != nil && change.from <= change.to && change.to <= len(f.Text) {
		text := f.Text[:change.from] + change.text + f.Text[change.to:]
		switch {
		case !f.parsesAs(text, change.expect):
		case f.Host != nil:
			return f.Host.Set(NewString(text))
		default:
			return Rewrite{f.Name, text}, nil
		}
	}
	return Rewrite{}, repo.Decline("The value at %s is written in a way that Unstick cannot change without touching others.", n.Place())
}

// Plain text of this form means the same in block and flow style.
var plainText = regexp.MustCompile(`^(-{0,2}[\w/]|\./)([\w./@%+=:-]*[\w./%=-])?$`)

// YAML 1.1 reads 12:30 as a number.
var sexagesimal = regexp.MustCompile(`^-?[\d_]+(:[\d_.]+)+$`)

// write returns a value in flow style. A string gets the quotes of the given style, or those that it needs.
func (f *File) write(value *Node, style yaml.Style) string {
	var parts []string
	for i, child := range value.Children {
		parts = append(parts, f.write(child, style))
		if value.Kind == Map {
			parts[i] = f.write(NewString(value.Keys[i]), style) + ": " + parts[i]
		}
	}
	text := value.Value
	switch {
	case value.Kind == Map:
		return "{" + strings.Join(parts, ", ") + "}"
	case value.Kind == List:
		return "[" + strings.Join(parts, ", ") + "]"
	case value.Kind == Null:
		return "null"
	case value.Kind != String:
		return text
	case style&yaml.SingleQuotedStyle != 0 && strconv.CanBackquote(text):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case style&yaml.DoubleQuotedStyle == 0 && isPlainString(text) && !f.isJSON():
		return text
	}
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return strings.TrimSuffix(quoted.String(), "\n")
}

func isPlainString(text string) bool {
	resolved := (&yaml.Node{Kind: yaml.ScalarNode, Value: text}).ShortTag()
	return plainText.MatchString(text) && resolved == "!!str" && !oldBool.MatchString(text) && !sexagesimal.MatchString(text)
}

// String writes the value in flow style.
func (n *Node) String() string { return (&File{}).write(n, 0) }
