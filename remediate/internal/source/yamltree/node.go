// Package yamltree reads YAML and JSON into values that remember where they were written,
// and rewrites the bytes of one value without touching the rest of the text.
package yamltree

import (
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// Kind is the type of a value.
type Kind int

// The kinds are JSON's.
const (
	Null Kind = iota
	String
	Number
	Bool
	Map
	List
)

// Node is a value, with aliases and merge keys resolved. It is never modified, so trees share their parts.
// A nil *Node is a value that is not set, and may be read.
type Node struct {
	Kind Kind
	// Value is a scalar as it was written, without quotes.
	Value string
	// Keys are a map's keys. Children are its values in that order, or a list's elements.
	Keys     []string
	Children []*Node
	// File is where the value was written. It is nil for one that was computed.
	File *File
	// Image is set on an image that a kustomization has rewritten.
	Image *ImageOverride
	// Reordered is set on a list whose order after a merge depends on the version of kustomize.
	Reordered bool

	syntax *yaml.Node
}

// ImageOverride is an image as a manifest has it, and the entry of a kustomization's images that rewrites it.
type ImageOverride struct{ Original, Entry *Node }

// NewString returns a computed string.
func NewString(value string) *Node { return &Node{Kind: String, Value: value} }

// Is reports whether the value is set and of the kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// IsSet reports whether there is a value other than null.
func (n *Node) IsSet() bool { return n != nil && n.Kind != Null }

// IsScalar reports whether the value is a string, a number or a boolean.
func (n *Node) IsScalar() bool { return n.Is(String) || n.Is(Number) || n.Is(Bool) }

// Get follows keys through nested maps.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		if n == nil {
			return nil
		}
		i := slices.Index(n.Keys, key)
		if i < 0 {
			return nil
		}
		n = n.Children[i]
	}
	return n
}

// Text returns the scalar under the keys, or "".
func (n *Node) Text(keys ...string) string {
	if n = n.Get(keys...); n.IsScalar() {
		return n.Value
	}
	return ""
}

// Items returns the elements of the list under the keys.
func (n *Node) Items(keys ...string) []*Node {
	if n = n.Get(keys...); n.Is(List) {
		return n.Children
	}
	return nil
}

// Strings returns the text of each element of the list under the keys.
func (n *Node) Strings(keys ...string) []string {
	var texts []string
	for _, item := range n.Items(keys...) {
		texts = append(texts, item.Text())
	}
	return texts
}

// Entries iterates over a map.
func (n *Node) Entries(yield func(string, *Node) bool) {
	for i := 0; n != nil && i < len(n.Keys) && yield(n.Keys[i], n.Children[i]); i++ {
	}
}

// With returns the map with the value under the keys, making maps on the way. A nil value removes the last key.
func (n *Node) With(value *Node, keys ...string) *Node {
	if len(keys) == 0 {
		return value
	}
	changed := Node{Kind: Map}
	if n.Is(Map) {
		changed = *n
	}
	changed.Keys, changed.Children = slices.Clone(changed.Keys), slices.Clone(changed.Children)
	value = n.Get(keys[0]).With(value, keys[1:]...)
	switch i := slices.Index(changed.Keys, keys[0]); {
	case i >= 0 && value == nil:
		changed.Keys, changed.Children = slices.Delete(changed.Keys, i, i+1), slices.Delete(changed.Children, i, i+1)
	case i >= 0:
		changed.Children[i] = value
	case value != nil:
		changed.Keys, changed.Children = append(changed.Keys, keys[0]), append(changed.Children, value)
	}
	return &changed
}

// WithChildren returns the list with other elements, or the map with other values.
func (n *Node) WithChildren(children []*Node) *Node {
	changed := Node{Kind: List}
	if n.Is(List) || n.Is(Map) {
		changed = *n
	}
	changed.Children = children
	return &changed
}

// WrittenAt returns the map as if it had been written where the other was, which is where a new key would go.
func (n *Node) WrittenAt(other *Node) *Node {
	moved := *n
	moved.File, moved.syntax = other.File, other.syntax
	return &moved
}

// Walk visits the value and all below it, with the keys and indexes that lead there. visit must not keep the path.
func (n *Node) Walk(visit func(path []string, node *Node)) { n.walk(nil, visit) }

func (n *Node) walk(path []string, visit func([]string, *Node)) {
	if n == nil {
		return
	}
	visit(path, n)
	for i, child := range n.Children {
		child.walk(append(path, n.stepTo(i)), visit)
	}
}

func (n *Node) stepTo(child int) string {
	if n.Kind == Map {
		return n.Keys[child]
	}
	return strconv.Itoa(child)
}

// Difference returns the keys and indexes that lead to the first difference between two values.
func Difference(a, b *Node) (path []string, differ bool) {
	switch {
	case a == b:
		return nil, false
	case a == nil || b == nil || a.Kind != b.Kind || a.Value != b.Value:
		return nil, true
	case a.Kind == List && len(a.Children) != len(b.Children):
		return nil, true
	}
	for i, child := range a.Children {
		var other *Node
		if a.Kind == List || (i < len(b.Keys) && b.Keys[i] == a.Keys[i]) {
			other = b.Children[i]
		} else {
			other = b.Get(a.Keys[i])
		}
		if below, differ := Difference(child, other); differ {
			return append([]string{a.stepTo(i)}, below...), true
		}
	}
	if len(b.Keys) > len(a.Keys) {
		return []string{b.Keys[slices.IndexFunc(b.Keys, func(key string) bool { return a.Get(key) == nil })]}, true
	}
	return nil, false
}

// Equal reports whether two values are the same, wherever they were written.
func Equal(a, b *Node) bool {
	_, differ := Difference(a, b)
	return !differ
}
