package helm

import (
	"slices"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/remediate/internal/source/chart"
	"github.com/unstick-bot/unstick/remediate/internal/source/field"
	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

// Values are a release's layers, lowest first.
type Values []Layer

// Merged returns what the chart sees.
func (v Values) Merged() *yamltree.Node {
	merged := &yamltree.Node{Kind: yamltree.Map}
	for _, layer := range v {
		if layer.Values != nil {
			merged = chart.Merge(merged, layer.Values.First())
		}
	}
	return merged
}

// With returns the values with edits made to whichever layers set them.
func (v Values) With(edits []manifest.Edit) (Values, error) {
	v = slices.Clone(v)
	_, err := field.Make(v.Merged(), edits, func(rewrite yamltree.Rewrite) (*yamltree.Node, error) {
		file, err := yamltree.Parse(rewrite.Name, rewrite.Text)
		if err != nil {
			return nil, err
		}
		for i := range v {
			if v[i].Name == rewrite.Name {
				v[i].Values = file
			}
		}
		return v.Merged(), nil
	})
	return v, err
}

// Changed returns the layers that differ in a later version. It declines if one lies below a layer that could not be read.
func (v Values) Changed(later Values) ([]Layer, error) {
	var changed []Layer
	for i, layer := range later {
		isListed := func(other Layer) bool { return other.Name == layer.Name }
		switch {
		case layer.Values == nil && len(changed) > 0:
			return nil, repo.Decline("The value is in %s, but %s could override it, and Unstick cannot read that.", changed[0].Name, layer.Name)
		case layer.Values != v[i].Values && !slices.ContainsFunc(changed, isListed):
			changed = append(changed, layer)
		}
	}
	return changed, nil
}
