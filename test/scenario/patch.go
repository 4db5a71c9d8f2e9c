package scenario

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/unstick-bot/unstick/diagnose/manifest"
)

// ApplyPatch makes the patch's edits in an object. It fails if a field does not have the value that its edit starts from.
// Where defaulted is set, the object has not been through an API server, and a field that it leaves out may have any such value.
func ApplyPatch(object *unstructured.Unstructured, patch *manifest.Patch, defaulted bool) error {
	for _, edit := range patch.Edits {
		var at any = object.Object
		for _, step := range edit.Path[:len(edit.Path)-1] {
			if at = follow(at, step); at == nil {
				return fmt.Errorf("%s has no %s", patch.Target, edit.Path)
			}
		}
		parent, field := at.(map[string]any), edit.Path[len(edit.Path)-1].Name
		live, set := parent[field]
		if before := edit.Before.Text + edit.Before.Literal; set && fmt.Sprint(live) != before || !set && before != "" && !defaulted {
			return fmt.Errorf("%s of %s is %v, and the edit starts from %q", edit.Path, patch.Target, live, before)
		}
		var after any = edit.After.Text + edit.After.Literal
		if number, err := json.Number(edit.After.Literal).Int64(); err == nil {
			after = number
		}
		if parent[field] = after; edit.After.IsZero() {
			delete(parent, field)
		}
	}
	return nil
}

// DescribeEdits gives each edit's path, and its value before and after.
func DescribeEdits(patch *manifest.Patch) string {
	var edits []string
	for _, edit := range patch.Edits {
		edits = append(edits, fmt.Sprintf("%s: %s → %s", edit.Path, cmp.Or(edit.Before.String(), "none"), cmp.Or(edit.After.String(), "none")))
	}
	return strings.Join(edits, "; ")
}

// follow adds a map that is missing, and returns nil for an element that is.
func follow(from any, step manifest.Step) any {
	if step.IsItem() {
		list, _ := from.([]any)
		if i := slices.IndexFunc(list, func(item any) bool { return fmt.Sprint(item.(map[string]any)[step.Where]) == step.Equals }); i >= 0 {
			return list[i]
		}
		return nil
	}
	fields := from.(map[string]any)
	if fields[step.Name] == nil {
		fields[step.Name] = map[string]any{}
	}
	return fields[step.Name]
}
