// Package field compares a patch's edits with a parsed object, and works out the rewrites that make them.
package field

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

// byIndex selects an element by its place in the list. No field of an object has this name.
const byIndex = "@index"

// PathTo converts the keys and indexes that lead from root to a value.
func PathTo(root *yamltree.Node, steps []string) manifest.Path {
	var path manifest.Path
	for _, step := range steps {
		byPlace := manifest.Step{Where: byIndex, Equals: step}
		switch byName := (manifest.Step{Where: "name", Equals: child(root, byPlace).Text("name")}); {
		case root.Is(yamltree.List) && byName.Equals != "" && child(root, byName) != nil:
			path = append(path, byName)
		case root.Is(yamltree.List):
			path = append(path, byPlace)
		case strings.ContainsAny(step, "./"):
			path = path.Key(step)
		default:
			path = path.Field(step)
		}
		root = child(root, path[len(path)-1])
	}
	return slices.Clip(path)
}

// Find returns the value at a path, or nil.
func Find(root *yamltree.Node, path manifest.Path) *yamltree.Node {
	for _, step := range path {
		root = child(root, step)
	}
	return root
}

func child(node *yamltree.Node, step manifest.Step) *yamltree.Node {
	if !step.IsItem() {
		return node.Get(step.Name)
	}
	if i := indexOf(node, step); i >= 0 {
		return node.Children[i]
	}
	return nil
}

// indexOf returns -1 unless exactly one element matches.
func indexOf(list *yamltree.Node, step manifest.Step) int {
	found := -1
	for i, item := range list.Items() {
		if item.Text(step.Where) == step.Equals || (step.Where == byIndex && step.Equals == strconv.Itoa(i)) {
			if found >= 0 {
				return -1
			}
			found = i
		}
	}
	return found
}

// What the API server fills in where a manifest leaves a field out. Replicas are not here:
// a manifest without them leaves the count to someone else.
var defaults = map[string]string{
	"spec.minReplicas":                                 "1",
	"spec.paused":                                      "false",
	"spec.strategy.type":                               "RollingUpdate",
	"spec.strategy.rollingUpdate.maxSurge":             "25%",
	"spec.strategy.rollingUpdate.maxUnavailable":       "25%",
	"spec.updateStrategy.type":                         "RollingUpdate",
	"spec.updateStrategy.rollingUpdate.maxSurge":       "0",
	"spec.updateStrategy.rollingUpdate.maxUnavailable": "1",
}

var probeDefaults = map[string]string{
	"timeoutSeconds": "1", "periodSeconds": "10", "successThreshold": "1", "failureThreshold": "3", "httpGet.scheme": "HTTP", "httpGet.path": "/",
}

func defaultAt(root *yamltree.Node, path manifest.Path) string {
	if len(path) == 4 && path[:2].String() == "spec.ports" {
		port := Find(root, path[:3])
		if port.IsSet() && path[3].Name == "protocol" {
			return "TCP"
		}
		if path[3].Name == "targetPort" {
			return port.Text("port")
		}
	}
	probe := slices.IndexFunc(path, func(step manifest.Step) bool { return strings.HasSuffix(step.Name, "Probe") })
	if probe >= 0 && Find(root, path[:len(path)-1]).IsSet() {
		return probeDefaults[path[probe+1:].String()]
	}
	return defaults[path.String()]
}

// Has reports whether the object has the value at the path, or would get it by default.
func Has(root *yamltree.Node, path manifest.Path, value manifest.Value) bool {
	node := Find(root, path)
	if !node.IsSet() {
		return value.IsZero() || (value.List == nil && value.Literal+value.Text == defaultAt(root, path))
	}
	return Is(node, path, value)
}

// Is reports whether a node that is meant for the path is the value. Quantities are compared by value.
func Is(node *yamltree.Node, path manifest.Path, value manifest.Value) bool {
	switch {
	case value.IsZero():
		// The API server leaves out an empty string, and a delay of 0.
		return (node.Is(yamltree.String) && node.Value == "") || (node.Text() == "0" && through(path, "initialDelaySeconds"))
	case value.List != nil:
		have, want := node.Strings(), value.List
		if !isOrdered(path) {
			have, want = slices.Sorted(slices.Values(have)), slices.Sorted(slices.Values(want))
		}
		return node.Is(yamltree.List) && slices.Equal(have, want)
	case !node.IsScalar():
		return false
	case node.Value == value.Literal+value.Text:
		return true
	}
	return (value.Literal != "" || through(path, "resources")) && sameQuantity(node.Value, value.Literal+value.Text)
}

// A requirement's values and a list of zones are sets. Any other list may depend on its order.
func isOrdered(path manifest.Path) bool {
	return !through(path[max(len(path)-1, 0):], "values", "zones")
}

func through(path manifest.Path, names ...string) bool {
	return slices.ContainsFunc(path, func(step manifest.Step) bool { return slices.Contains(names, step.Name) })
}

// Comparing quantities takes time in proportion to their exponent. YAML reads a number with a leading zero as octal.
var modestQuantity = regexp.MustCompile(`^(0|[1-9]\d{0,19})?(\.\d{1,9})?([a-zA-Z]{0,2}|[eE][+-]?\d{1,2})$`)

func sameQuantity(a, b string) bool {
	if !modestQuantity.MatchString(a) || !modestQuantity.MatchString(b) {
		return false
	}
	first, errFirst := resource.ParseQuantity(a)
	second, errSecond := resource.ParseQuantity(b)
	return errFirst == nil && errSecond == nil && first.Cmp(second) == 0
}

var number = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)

func literalKind(text string) yamltree.Kind {
	switch {
	case text == "true" || text == "false":
		return yamltree.Bool
	case number.MatchString(text):
		return yamltree.Number
	}
	return yamltree.String
}

// nodeOf converts a value that replaces old. A number stays in quotes where the old one was.
func nodeOf(value manifest.Value, old *yamltree.Node) *yamltree.Node {
	if value.List != nil {
		list := &yamltree.Node{Kind: yamltree.List}
		for _, item := range value.List {
			list.Children = append(list.Children, yamltree.NewString(item))
		}
		return list
	}
	if value.Text != "" || (old.Is(yamltree.String) && literalKind(old.Value) != yamltree.String) {
		return yamltree.NewString(value.Literal + value.Text)
	}
	return &yamltree.Node{Kind: literalKind(value.Literal), Value: value.Literal}
}

// ValueOf converts a scalar or a list of scalars. Anything else is the zero value.
func ValueOf(node *yamltree.Node) manifest.Value {
	switch {
	case node.Is(yamltree.String):
		return manifest.Value{Text: node.Value}
	case node.IsScalar():
		return manifest.Value{Literal: node.Value}
	case !slices.ContainsFunc(node.Items(), func(item *yamltree.Node) bool { return !item.IsScalar() }):
		return manifest.Value{List: node.Strings()}
	}
	return manifest.Value{}
}
