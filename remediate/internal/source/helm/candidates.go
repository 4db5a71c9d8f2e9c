package helm

import (
	"regexp"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/remediate/internal/source/field"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

// candidate is a set of edits to the values that might make one edit to the object.
type candidate []manifest.Edit

// candidates guesses widely. Rendering sorts out the guesses.
func candidates(values, object *yamltree.Node, edit manifest.Edit) []candidate {
	var found []candidate
	rendered, last := field.Find(object, edit.Path), edit.Path[len(edit.Path)-1]
	// A value and its aliases are one candidate.
	seen := map[*yamltree.Node]bool{}
	values.Walk(func(steps []string, node *yamltree.Node) {
		if len(steps) == 0 || (seen[node] && node.IsScalar()) {
			return
		}
		seen[node] = true
		at := func(rest ...manifest.Step) manifest.Path { return append(field.PathTo(values, steps), rest...) }
		switch {
		case !rendered.IsSet():
			if rest := placeUnder(steps[len(steps)-1], node, object, edit.Path); rest != nil {
				found = append(found, candidate{{Path: at(rest...), After: edit.After}})
			}
		case field.Is(node, edit.Path, edit.Before):
			if !edit.After.IsZero() || steps[len(steps)-1] == last.Name {
				found = append(found, candidate{{Path: at(), After: writtenLike(node, edit.After)}})
			}
		case node.IsScalar() && node.Value != "" && !edit.After.IsZero():
			if part, isPart := changedPart(node.Value, rendered.Value, edit.After.Literal+edit.After.Text); isPart {
				found = append(found, candidate{{Path: at(), After: writtenLike(node, manifest.Value{Text: part})}})
			}
		case last.Name == "image" && node.Is(yamltree.Map):
			if pair := nameAndTag(at(), node, edit); len(pair) == 2 {
				found = append(found, pair)
			}
		}
	})
	return found
}

// placeUnder returns the rest of a path, if a map of the values may be copied to some point on it:
// it is named like that point, or equals what is there.
func placeUnder(key string, node, object *yamltree.Node, path manifest.Path) manifest.Path {
	for i := len(path) - 1; i > 0 && node.Is(yamltree.Map) && !path[i].IsItem(); i-- {
		name := strings.ToLower(path[i-1].Name)
		isNamedAlike := name != "" && strings.HasSuffix(strings.ToLower(key), name)
		if isNamedAlike || (len(node.Keys) > 0 && yamltree.Equal(node, field.Find(object, path[:i]))) {
			return path[i:]
		}
	}
	return nil
}

// changedPart returns what a part of a text has to become, such as the tag of an image, for the text to become another.
func changedPart(part, before, after string) (string, bool) {
	for _, at := range []int{strings.LastIndex(before, part), strings.Index(before, part)} {
		if at < 0 {
			continue
		}
		rest, keepsStart := strings.CutPrefix(after, before[:at])
		if changed, keepsEnd := strings.CutSuffix(rest, before[at+len(part):]); keepsStart && keepsEnd && changed != "" {
			return changed, true
		}
	}
	return "", false
}

// nameAndTag returns the edits to an image's map where both its name and its tag change.
func nameAndTag(at manifest.Path, image *yamltree.Node, edit manifest.Edit) candidate {
	before, after := field.ParseImage(edit.Before.Text), field.ParseImage(edit.After.Text)
	if image.Text("tag") != before.Tag || before.Tag == after.Tag || before.Name == after.Name {
		return nil
	}
	for _, key := range []string{"repository", "name"} {
		if name, isPart := changedPart(image.Text(key), before.Name, after.Name); isPart && image.Text(key) != "" {
			return candidate{{Path: at.Field(key), After: manifest.Value{Text: name}}, {Path: at.Field("tag"), After: manifest.Value{Text: after.Tag}}}
		}
	}
	return nil
}

// Helm prints a larger number with an exponent.
var smallNumber = regexp.MustCompile(`^(0|[1-9]\d{0,5})$`)

// writtenLike keeps a number or a boolean one, where a template makes a string of it.
func writtenLike(old *yamltree.Node, value manifest.Value) manifest.Value {
	staysNumber := old.Is(yamltree.Number) && smallNumber.MatchString(value.Text)
	if staysNumber || (old.Is(yamltree.Bool) && slices.Contains([]string{"true", "false"}, value.Text)) {
		return manifest.Value{Literal: value.Text}
	}
	return value
}
