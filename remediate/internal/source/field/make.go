package field

import (
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

const maxRewrites = 100

// Make makes the edits one rewrite at a time, and returns the values that it rewrote or added to.
// apply takes in a rewrite, and returns the object as it is then.
func Make(root *yamltree.Node, edits []manifest.Edit, apply func(yamltree.Rewrite) (*yamltree.Node, error)) ([]*yamltree.Node, error) {
	var places []*yamltree.Node
	for range maxRewrites {
		pending := slices.DeleteFunc(slices.Clone(edits), func(edit manifest.Edit) bool { return Made(root, edit) })
		if len(pending) == 0 {
			return places, nil
		}
		place, rewrite, err := next(root, pending)
		if err != nil {
			return nil, err
		}
		if strings.Contains(place.Comment(), "$imagepolicy") {
			return nil, repo.Decline("Flux's image automation writes the value at %s, and would undo a commit. "+
				"Change or suspend its ImagePolicy.", place.Place())
		}
		if root, err = apply(rewrite); err != nil {
			return nil, err
		}
		places = append(places, place)
	}
	return nil, repo.Decline("The change takes over %d separate edits, which is more than Unstick makes.", maxRewrites)
}

// next removes keys last, so that no map is empty on the way.
func next(root *yamltree.Node, pending []manifest.Edit) (*yamltree.Node, yamltree.Rewrite, error) {
	edit := pending[max(0, slices.IndexFunc(pending, func(edit manifest.Edit) bool { return !edit.After.IsZero() }))]
	node := Find(root, edit.Path)
	var rewrite yamltree.Rewrite
	var err error
	switch {
	case edit.After.IsZero():
		rewrite, err = node.Remove()
	case node == nil:
		return add(root, edit, pending)
	case edit.After.List != nil && node.Is(yamltree.List):
		rewrite, err = node.StepToward(inOrderOf(node.Strings(), edit))
	case node.Image != nil:
		var part string
		if node, part, err = imagePart(node, ParseImage(edit.After.Text)); err == nil {
			rewrite, err = node.Set(yamltree.NewString(part))
		}
	default:
		rewrite, err = node.Set(nodeOf(edit.After, node))
	}
	return node, rewrite, err
}

// inOrderOf returns the new list. Of a set, it keeps the order that the repository has.
func inOrderOf(have []string, edit manifest.Edit) []string {
	want := edit.After.List
	if isOrdered(edit.Path) {
		return want
	}
	kept := slices.DeleteFunc(slices.Clone(have), func(item string) bool { return !slices.Contains(want, item) })
	return append(kept, slices.DeleteFunc(slices.Clone(want), func(item string) bool { return slices.Contains(have, item) })...)
}

func add(root *yamltree.Node, edit manifest.Edit, pending []manifest.Edit) (*yamltree.Node, yamltree.Rewrite, error) {
	last := len(edit.Path) - 1
	for _, removal := range pending {
		isSibling := len(removal.Path) == len(edit.Path) && slices.Equal(removal.Path[:last], edit.Path[:last])
		if old := Find(root, removal.Path); removal.After.IsZero() && isSibling && Is(old, edit.Path, edit.After) {
			rewrite, err := old.Rename(edit.Path[last].Name)
			return old, rewrite, err
		}
	}
	value := nodeOf(edit.After, nil)
	for ; !edit.Path[last].IsItem(); last-- {
		if parent := Find(root, edit.Path[:last]); parent != nil {
			rewrite, err := parent.Add(edit.Path[last].Name, value)
			return parent, rewrite, err
		}
		value = (*yamltree.Node)(nil).With(value, edit.Path[last].Name)
	}
	return nil, yamltree.Rewrite{}, repo.Decline("The repository has no one element %s, and Unstick adds none to a list.", edit.Path[:last+1])
}
