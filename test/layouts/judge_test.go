//go:build long

package layouts

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/unstick-bot/unstick/diagnose/manifest"
)

func (l *layout) environment() string {
	if l.Release != "" {
		return own + " > " + l.Release
	}
	return own
}

// targetIn finds the target among the rendered objects or the evaluated resources.
func (l *layout) targetIn(c *checkout) object {
	objects, target := c.objects[l.environment()], l.patch.Target
	found := []object{objects[target.Kind+" "+target.Path()]}
	for address, o := range objects {
		prefix := text(o, "name_prefix") + text(o, "node_group_name_prefix")
		isNamed := o["name"] == target.Name || o["node_group_name"] == target.Name || (prefix != "" && strings.HasPrefix(target.Name, prefix))
		inCluster := o["cluster_name"] == nil || o["cluster_name"] == cluster || strings.HasPrefix(text(o, "cluster_name"), "computed")
		if l.patch.Resource != "" && strings.Contains(address, l.patch.Resource+".") && isNamed && inCluster {
			found = append(found, o)
		}
		found = append(found, element(o["node_pool"], manifest.Step{Where: "name", Equals: target.Name}))
	}
	if found = slices.DeleteFunc(found, func(o object) bool { return o == nil }); len(found) != 1 {
		c.Fatalf("%d of %q are %s", len(found), slices.Sorted(maps.Keys(objects)), target)
	}
	return found[0]
}

func element(list any, step manifest.Step) object {
	items, _ := list.([]any)
	for _, item := range items {
		if fmt.Sprint(item.(object)[step.Where]) == step.Equals {
			return item.(object)
		}
	}
	return nil
}

// holder returns the map that has the last field of a path, and makes it if need be.
func holder(o object, path manifest.Path) object {
	var at any = o
	for _, step := range path[:len(path)-1] {
		if step.IsItem() {
			at = element(at, step)
			continue
		}
		if at.(object)[step.Name] == nil {
			at.(object)[step.Name] = object{}
		}
		at = at.(object)[step.Name]
	}
	return at.(object)
}

// plan checks that the target has the live values, or leaves them to their defaults, and gives it the new ones.
func (l *layout) plan(c *checkout) {
	target := l.targetIn(c)
	for _, edit := range l.patch.Edits {
		fields, name := holder(target, edit.Path), edit.Path[len(edit.Path)-1].Name
		old := fields[name]
		if old != nil && !cmp.Equal(old, plain(edit.Before, old), anyOrder) && !sameQuantity(old, edit.Before.Literal) {
			c.Errorf("the layout renders %s as %v, and says that %s is live", edit.Path, old, edit.Before)
		}
		if fields[name] = plain(edit.After, old); edit.After.IsZero() {
			delete(fields, name)
		}
	}
}

func sameQuantity(rendered any, live string) bool {
	a, errA := resource.ParseQuantity(fmt.Sprint(rendered))
	b, errB := resource.ParseQuantity(live)
	return errA == nil && errB == nil && a.Cmp(b) == 0
}

// plain converts a value. A number is a string where the old one was a number in quotes.
func plain(value manifest.Value, old any) (converted any) {
	quoted, _ := old.(string)
	if json.Unmarshal([]byte(value.String()), &converted) != nil || (value.Literal != "" && json.Valid([]byte(quoted))) {
		return value.Literal
	}
	return converted
}

// Zones and a requirement's values are sets. No layout changes another list of strings.
var anyOrder = cmp.FilterValues(func(a, b []any) bool {
	return !slices.ContainsFunc(slices.Concat(a, b), func(item any) bool { _, isText := item.(string); return !isText })
}, cmpopts.SortSlices(func(a, b any) bool { return fmt.Sprint(a) < fmt.Sprint(b) }))

// judge returns how all that is deployed after a change differs from what was planned.
func (l *layout) judge(planned, after *checkout) string {
	// The target's own release carries its values, itself or in a ConfigMap. It is judged by what it renders.
	for _, c := range []*checkout{planned, after} {
		for name, o := range c.objects[own] {
			isRelease := l.Release != "" && text(o, "metadata", "name") == l.Release
			if isRelease {
				delete(nested[object](o, "spec"), "values")
				delete(nested[object](o, "spec"), "valuesFrom")
				for _, source := range append(nested[[]any](o, "spec", "sources"), nested[object](o, "spec", "source")) {
					delete(source.(object), "helm")
				}
			} else if l.Release != "" && text(o, "data", "values.yaml") != "" {
				delete(c.objects[own], name)
			}
		}
	}
	isEmpty := func(_ string, value any) bool { o, isMap := value.(object); return isMap && len(o) == 0 }
	return cmp.Diff(planned.objects, after.objects, anyOrder, cmpopts.IgnoreMapEntries(isEmpty))
}

func TestTheJudgeNoticesAnEditThatGoesTooFar(t *testing.T) {
	for name, wrong := range map[string]struct{ file, from, to string }{
		"kustomize-base-is-shared":         {"base/web.yaml", "replicas: 2", "replicas: 3"},
		"plain-anchor-is-aliased":          {"apps/web.yaml", "&replicas 2", "&replicas 3"},
		"helm-defaults-are-shared":         {"charts/web/values.yaml", "replicaCount: 2", "replicaCount: 3"},
		"flux-release-base-is-shared":      {"apps/base/release.yaml", "replicaCount: 2", "replicaCount: 3"},
		"terraform-module-is-called-twice": {"modules/pool/main.tf", "max_node_count = 3", "max_node_count = 5"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := readLayout(t, "testdata/"+name+".txtar")
			before := deploy(t, l, write(t, l.files), true)
			l.plan(before)
			l.files[wrong.file] = strings.Replace(l.files[wrong.file], wrong.from, wrong.to, 1)
			after := deploy(t, l, write(t, l.files), true)
			if l.judge(before, after) == "" {
				t.Error("the judge saw nothing wrong")
			}
			if diff := cmp.Diff(l.targetIn(before), l.targetIn(after)); diff != "" {
				t.Errorf("the edit should be right for the target itself (-want +got):\n%s", diff)
			}
		})
	}
}
