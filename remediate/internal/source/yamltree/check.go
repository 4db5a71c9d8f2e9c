package yamltree

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
)

// expectation gives the tokens that should stand in the place of some values after a splice.
type expectation map[*yaml.Node][]string

const (
	openMap  = "{"
	openList = "["
	closing  = "}"
)

// parsesAs reports whether the text is the file with just the expected changes.
func (f *File) parsesAs(text string, expect expectation) bool {
	after, err := Parse(f.Name, text)
	if err != nil || (f.isJSON() && !after.isJSON()) {
		return false
	}
	return slices.Equal(f.tokens(expect), after.tokens(nil))
}

func (f *File) tokens(expect expectation) []string {
	var tokens []string
	for _, root := range f.roots {
		tokens = flatten(tokens, root, expect)
	}
	return tokens
}

// flatten appends a value's tokens. It leaves out style, and does not follow aliases.
func flatten(tokens []string, syntax *yaml.Node, expect expectation) []string {
	if replacement, replaced := expect[syntax]; replaced {
		return append(tokens, replacement...)
	}
	switch syntax.Kind {
	case yaml.AliasNode:
		return append(tokens, "*"+syntax.Value)
	case yaml.ScalarNode:
		return append(tokens, scalarToken(kindOf(syntax), syntax.Value))
	case yaml.MappingNode:
		tokens = append(tokens, openMap)
	default:
		tokens = append(tokens, openList)
	}
	for _, child := range syntax.Content {
		tokens = flatten(tokens, child, expect)
	}
	return append(tokens, closing)
}

func scalarToken(kind Kind, value string) string { return fmt.Sprint(int(kind), " ", value) }

func tokensOf(value *Node) []string {
	if value.Kind != Map && value.Kind != List {
		return []string{scalarToken(value.Kind, value.Value)}
	}
	tokens := []string{openList}
	if value.Kind == Map {
		tokens = []string{openMap}
	}
	for i, child := range value.Children {
		if value.Kind == Map {
			tokens = append(tokens, scalarToken(String, value.Keys[i]))
		}
		tokens = append(tokens, tokensOf(child)...)
	}
	return append(tokens, closing)
}
