package pullrequest

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
)

// IsLive reads the change's targets past every cache, and reports whether each has all the new values. One that is gone has not.
func (c *Change) IsLive(ctx context.Context, cluster *remediate.Cluster) (bool, error) {
	for _, patch := range c.Patches {
		if patch.Resource != "" {
			// Terraform's fields are not the cloud's, but the action reads the same values.
			return cluster.IsApplied(ctx, c.Plan)
		}
		i := slices.IndexFunc(state.Kinds, patch.Target.Is)
		if i < 0 {
			return false, fmt.Errorf("cannot read objects of the kind %s", patch.Target.GroupKind())
		}
		object, err := cluster.Kube.FindWhole(ctx, state.Kinds[i], patch.Target.Namespace, patch.Target.Name)
		if object == nil {
			return false, err
		}
		for _, edit := range patch.Edits {
			if !hasValue(liveValue(object.Object, edit.Path), edit.After) {
				return false, nil
			}
		}
	}
	return true, nil
}

// liveValue returns what the path leads to in an unstructured object, or nil.
func liveValue(value any, path manifest.Path) any {
	for _, step := range path {
		if !step.IsItem() {
			fields, _ := value.(map[string]any)
			value = fields[step.Name]
			continue
		}
		items, _ := value.([]any)
		i := slices.IndexFunc(items, func(item any) bool {
			fields, _ := item.(map[string]any)
			return fields[step.Where] != nil && fmt.Sprint(fields[step.Where]) == step.Equals
		})
		if i < 0 {
			return nil
		}
		value = items[i]
	}
	return value
}

func hasValue(live any, want manifest.Value) bool {
	switch {
	case live == nil:
		// The API server leaves out a boolean that is false.
		return want.IsZero() || want.Literal == "false"
	case want.List != nil:
		items, isList := live.([]any)
		var have []string
		for _, item := range items {
			have = append(have, fmt.Sprint(item))
		}
		slices.Sort(have)
		return isList && slices.Equal(have, slices.Sorted(slices.Values(want.List)))
	case want.Literal == "":
		return live == want.Text
	}
	// The API server rewrites a quantity, such as 1024Mi to 1Gi.
	have, haveErr := resource.ParseQuantity(fmt.Sprint(live))
	wanted, wantErr := resource.ParseQuantity(want.Literal)
	return fmt.Sprint(live) == want.Literal || haveErr == nil && wantErr == nil && have.Equal(wanted)
}
