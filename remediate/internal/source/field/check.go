package field

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

// Made reports whether the object has every edit's new value.
func Made(root *yamltree.Node, edits ...manifest.Edit) bool {
	return !slices.ContainsFunc(edits, func(edit manifest.Edit) bool { return !Has(root, edit.Path, edit.After) })
}

// Committed is the error for a patch that the repository already has.
func Committed(patch manifest.Patch) error {
	const reason = "The repository already has this change to %s. See why it has not been applied."
	return &repo.Declined{Reason: fmt.Sprintf(reason, patch.Target.String()), Committed: true}
}

// RequireLive declines unless the object, as the repository defines it, has the live value of each field.
func RequireLive(root *yamltree.Node, patch manifest.Patch) error {
	if Made(root, patch.Edits...) {
		return Committed(patch)
	}
	for _, edit := range patch.Edits {
		switch found := Find(root, edit.Path); {
		case Has(root, edit.Path, edit.Before):
		case !found.IsSet():
			return repo.Decline("The repository does not set %s of %s, so its live value comes from elsewhere, "+
				"such as a default, a controller or a change by hand.", edit.Path, patch.Target)
		case strings.Contains(found.Value, "${") || strings.Contains(found.Value, "$("):
			return repo.Decline("%s of %s is filled in from a variable at %s. Change the variable.", edit.Path, patch.Target, found.Place())
		default:
			return Differs(edit, ValueOf(found), found.Place())
		}
	}
	return nil
}

// Differs is the error for a value in the repository that is not the live one.
func Differs(edit manifest.Edit, found manifest.Value, place string) error {
	const longest, advice = 200, "It was changed by hand, is set again elsewhere, or a commit has not been applied yet."
	mayBeSecret := through(edit.Path, "env", "args", "command", "data", "annotations", "values", "valuesObject", "parameters", "httpHeaders")
	declined := &repo.Declined{Reason: fmt.Sprintf("%s at %s is not the live value. %s", edit.Path, place, advice)}
	if !mayBeSecret && !found.IsZero() && !edit.Before.IsZero() && len(found.String()) <= longest {
		declined.WithValue = fmt.Sprintf("%s is %s at %s, but the live value is %s. %s", edit.Path, found, place, edit.Before, advice)
	}
	return declined
}

// Unplanned returns a field that differs between two versions of an object and that no edit names.
func Unplanned(before, after *yamltree.Node, edits []manifest.Edit) (manifest.Path, bool) {
	original := before
	for _, edit := range edits {
		// An edit may change the field by which its element is selected, so elements go by their place.
		path := slices.Clone(edit.Path)
		for i, step := range path {
			if step.IsItem() {
				path[i] = manifest.Step{Where: byIndex, Equals: fmt.Sprint(indexOf(Find(original, path[:i]), step))}
			}
		}
		before, after = without(before, path), without(after, path)
	}
	steps, differ := yamltree.Difference(before, after)
	return PathTo(before, steps), differ
}

// without removes the value at a path, and the maps above it that are then empty.
func without(node *yamltree.Node, path manifest.Path) *yamltree.Node {
	if len(path) == 0 || !node.IsSet() {
		return nil
	}
	if step := path[0]; !step.IsItem() && node.Is(yamltree.Map) {
		if node = node.With(without(node.Get(step.Name), path[1:]), step.Name); len(node.Keys) == 0 {
			return nil
		}
	} else if i := indexOf(node, step); step.IsItem() && i >= 0 {
		items := slices.Clone(node.Children)
		items[i] = without(items[i], path[1:])
		return node.WithChildren(items)
	}
	return node
}

// Between returns the edits that turn one tree into another, with paths that start with the prefix.
func Between(prefix manifest.Path, before, after *yamltree.Node) []manifest.Edit {
	var edits []manifest.Edit
	leaves := func(root *yamltree.Node, visit func(manifest.Path, manifest.Value)) {
		root.Walk(func(steps []string, node *yamltree.Node) {
			path := PathTo(root, steps)
			if value := ValueOf(node); !value.IsZero() && len(path) > 0 && !path[len(path)-1].IsItem() {
				visit(path, value)
			}
		})
	}
	leaves(before, func(path manifest.Path, value manifest.Value) {
		if now := Find(after, path); !yamltree.Equal(Find(before, path), now) {
			edits = append(edits, manifest.Edit{Path: slices.Concat(prefix, path), Before: value, After: ValueOf(now)})
		}
	})
	leaves(after, func(path manifest.Path, value manifest.Value) {
		if ValueOf(Find(before, path)).IsZero() {
			edits = append(edits, manifest.Edit{Path: slices.Concat(prefix, path), After: value})
		}
	})
	return edits
}
