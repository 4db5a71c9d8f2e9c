package kustomize

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

// schema says how the lists of a built-in kind are merged. A list that it does not know is replaced.
type schema struct {
	fields   strategicpatch.LookupPatchMeta
	mergeKey string
}

func schemaOf(object Object) schema {
	if kind := object.kind(); kind != nil && !kind.Custom {
		if fields, err := strategicpatch.NewPatchMetaFromStruct(kind.New()); err == nil {
			return schema{fields: fields}
		}
	}
	return schema{}
}

func (s schema) field(key string, value *yamltree.Node) schema {
	if s.fields == nil || value.IsScalar() {
		return schema{}
	}
	lookUp := s.fields.LookupPatchMetadataForStruct
	if value.Is(yamltree.List) {
		lookUp = s.fields.LookupPatchMetadataForSlice
	}
	fields, meta, err := lookUp(key)
	if err != nil {
		return schema{}
	}
	return schema{fields, meta.GetPatchMergeKey()}
}

const directive = "$patch"

// merge applies a strategic merge patch. It returns nil for a value that is deleted, and false for a patch that it does not understand.
// The libraries that do this would lose where each value was written.
func merge(base, patch *yamltree.Node, s schema) (*yamltree.Node, bool) {
	switch {
	case !patch.IsSet(), patch.Text(directive) == "delete":
		return nil, true
	case patch.Text(directive) == "replace":
		return patch.With(nil, directive), true
	case patch.Is(yamltree.List) && s.mergeKey != "":
		return mergeList(base, patch, s)
	case !patch.Is(yamltree.Map):
		return patch, true
	case !base.Is(yamltree.Map):
		base = &yamltree.Node{Kind: yamltree.Map}
	}
	for key, value := range patch.Entries {
		merged, understood := merge(base.Get(key), value, s.field(key, value))
		if !understood || strings.HasPrefix(key, "$") {
			return nil, false
		}
		base = base.With(merged, key)
	}
	// A new key goes into the patch, which is nearer to this one environment than the base is.
	return base.WrittenAt(patch), true
}

func mergeList(base, patch *yamltree.Node, s schema) (*yamltree.Node, bool) {
	var items []*yamltree.Node
	rest := slices.Clone(base.Items())
	reordered := base != nil && base.Reordered
	for _, item := range patch.Children {
		if item.Text(directive) == "replace" && len(item.Keys) == 1 {
			return patch.WithChildren(slices.DeleteFunc(slices.Clone(patch.Children), func(other *yamltree.Node) bool { return other == item })), true
		}
		isSame := func(old *yamltree.Node) bool { return old.Text(s.mergeKey) == item.Text(s.mergeKey) }
		var old *yamltree.Node
		i := slices.IndexFunc(rest, isSame)
		reordered = reordered || (i != 0 && len(rest) > 0)
		if i >= 0 {
			old, rest = rest[i], slices.Delete(rest, i, i+1)
		}
		merged, understood := merge(old, item, schema{fields: s.fields})
		if !understood || item.Text(s.mergeKey) == "" || slices.ContainsFunc(rest, isSame) {
			return nil, false
		}
		if merged != nil {
			items = append(items, merged)
		}
	}
	list := patch.WithChildren(append(items, rest...))
	list.Reordered = reordered
	return list, true
}
