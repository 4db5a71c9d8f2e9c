package manifest

import (
	"maps"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/util/intstr"
)

// Number returns the value of a whole number.
func Number[N int32 | int64](number N) Value {
	return Value{Literal: strconv.FormatInt(int64(number), 10)}
}

// IntOrString returns the value of a port, a count or a percentage. It is zero for nil.
func IntOrString(value *intstr.IntOrString) Value {
	switch {
	case value == nil:
		return Value{}
	case value.Type == intstr.String:
		return Value{Text: value.StrVal}
	}
	return Number(value.IntVal)
}

// SetText returns the edit of a string. An empty one stands for a field that is not set.
func SetText(path Path, before, after string) Edit {
	return Edit{Path: path, Before: Value{Text: before}, After: Value{Text: after}}
}

// SetNumber returns the edit of a whole number.
func SetNumber[N int32 | int64](path Path, before, after N) Edit {
	return Edit{Path: path, Before: Number(before), After: Number(after)}
}

// SetMap returns the edits that turn one map into the other, by key. It returns none if an entry that differs is an empty string,
// which a Value cannot tell from no entry.
func SetMap(path Path, before, after map[string]string) (edits []Edit) {
	keys := slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after)))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		old, had := before[key]
		next, has := after[key]
		switch {
		case had == has && old == next:
		case had && old == "", has && next == "":
			return nil
		default:
			edits = append(edits, SetText(path.Key(key), old, next))
		}
	}
	return edits
}
