package manifest

import (
	"encoding/json"
	"slices"
	"strings"
)

// StrategicMerge writes the edits as a patch for kubectl. Each list on their paths must be one that is merged by the
// string field that selects its element, as containers are by name.
func StrategicMerge(edits []Edit) string { return "{" + members(edits, 0) + "}" }

// members writes the fields that the edits' paths name at that depth.
func members(edits []Edit, depth int) string {
	var written []string
	for _, group := range byStep(edits, depth) {
		written = append(written, jsonString(group[0].Path[depth].Name)+":"+valueAt(group, depth+1))
	}
	return strings.Join(written, ",")
}

func valueAt(edits []Edit, depth int) string {
	switch first := edits[0]; {
	case len(first.Path) == depth:
		return first.After.json()
	case !first.Path[depth].IsItem():
		return "{" + members(edits, depth) + "}"
	}
	var items []string
	for _, group := range byStep(edits, depth) {
		step := group[0].Path[depth]
		items = append(items, "{"+jsonString(step.Where)+":"+jsonString(step.Equals)+","+members(group, depth+1)+"}")
	}
	return "[" + strings.Join(items, ",") + "]"
}

// byStep groups the edits whose paths have the same step at that depth, in their first order.
func byStep(edits []Edit, depth int) (groups [][]Edit) {
	for _, edit := range edits {
		if i := slices.IndexFunc(groups, func(group []Edit) bool { return group[0].Path[depth] == edit.Path[depth] }); i >= 0 {
			groups[i] = append(groups[i], edit)
		} else {
			groups = append(groups, []Edit{edit})
		}
	}
	return groups
}

func (v Value) json() string {
	switch {
	case v.IsZero():
		return "null"
	case v.List != nil:
		encoded, _ := json.Marshal(v.List) // Strings always encode.
		return string(encoded)
	case json.Valid([]byte(v.Literal)):
		return v.Literal
	}
	// A quantity is a literal in YAML, and a string in JSON.
	return jsonString(v.Text + v.Literal)
}

func jsonString(text string) string {
	encoded, _ := json.Marshal(text) // A string always encodes.
	return string(encoded)
}
