package kustomize

import (
	"slices"
	"strconv"
	"strings"

	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

var unescapePointer = strings.NewReplacer("~1", "/", "~0", "~")

// applyOperations applies a JSON patch, and reports whether it understood it. It leaves copy and move to kustomize.
func applyOperations(root *yamltree.Node, operations []*yamltree.Node) (*yamltree.Node, bool) {
	for _, operation := range operations {
		op, value := operation.Text("op"), operation.Get("value")
		if op == "remove" {
			value = nil
		} else if value == nil || (op != "add" && op != "replace") {
			// A test would fail the build once the value that it tests has changed.
			return nil, false
		}
		if root = operate(root, strings.Split(operation.Text("path"), "/")[1:], op, value); root == nil {
			return nil, false
		}
	}
	return root, true
}

// operate returns nil where the pointer leads nowhere.
func operate(node *yamltree.Node, pointer []string, op string, value *yamltree.Node) *yamltree.Node {
	if len(pointer) == 0 {
		return nil
	}
	step, isLast := unescapePointer.Replace(pointer[0]), len(pointer) == 1
	if node.Is(yamltree.Map) {
		if !isLast {
			if value = operate(node.Get(step), pointer[1:], op, value); value == nil {
				return nil
			}
		}
		return node.With(value, step)
	}
	if !node.Is(yamltree.List) {
		return nil
	}
	items, inserts := slices.Clone(node.Children), isLast && op == "add"
	if inserts && step == "-" {
		return node.WithChildren(append(items, value))
	}
	i, err := strconv.Atoi(step)
	switch {
	case err != nil || i < 0 || i > len(items) || (i == len(items) && !inserts) || node.Reordered:
		return nil
	case inserts:
		items = slices.Insert(items, i, value)
	case isLast && op == "remove":
		items = slices.Delete(items, i, i+1)
	case isLast:
		items[i] = value
	default:
		if items[i] = operate(items[i], pointer[1:], op, value); items[i] == nil {
			return nil
		}
	}
	return node.WithChildren(items)
}
