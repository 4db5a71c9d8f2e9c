package pullrequest

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unstick-bot/unstick/k8s/state/managedby"
	"github.com/unstick-bot/unstick/remediate/internal/source"
)

// release is an Application or a HelmRelease that renders a chart.
type release struct {
	owner
	// files is where its values files are, or else its chart. It is zero if neither is in a listed repository, and noFiles then says why.
	files   checkout
	noFiles error
	helm    source.Helm
	checks  []string
}

// placesOf returns where a release's values may be: with its files, and where its own manifest, which holds its inline values, is applied from.
func (l *locator) placesOf(ctx context.Context, r release) ([]place, error) {
	r.helm.Release = r.Unstructured
	manifests, noManifest := l.manifestOf(ctx, r.owner)
	if noManifest != nil && !isDeclined(noManifest) {
		return nil, noManifest
	}
	var places []place
	together := false
	for _, manifest := range manifests {
		helm := r.helm
		same, err := r.files.same(ctx, manifest.checkout)
		if err != nil {
			return nil, err
		}
		if together = together || same; !same {
			helm.Chart, helm.ValuesFiles = "", []string{}
		}
		manifest.definition.Helm, manifest.checks = &helm, slices.Concat(r.checks, manifest.checks)
		places = append(places, manifest)
	}
	if r.files.repository != nil && !together {
		places = append(places, l.placeAt(r.files, source.Definition{Helm: &r.helm}, r.checks...))
	}
	if len(places) == 0 {
		return nil, joinReasons([]error{r.noFiles, noManifest})
	}
	return places, nil
}

// same reports whether two checkouts are of one branch, which one of them may name and the other leave to the default.
func (c checkout) same(ctx context.Context, other checkout) (bool, error) {
	oneIsDefault := (c.branch == "") != (other.branch == "")
	if c.repository != other.repository || !oneIsDefault {
		return c == other, nil
	}
	info, err := c.repository.describe(ctx)
	return c.branch+other.branch == info.DefaultBranch, err
}

// manifestOf follows a release's own marks, to plain manifests or a kustomization. It does not follow a chart that renders releases.
func (l *locator) manifestOf(ctx context.Context, o owner) ([]place, error) {
	kind := schema.GroupKind{Group: o.GroupVersionKind().Group, Kind: o.GetKind()}
	manager := managedby.Of(kind, o)
	if l.inRelease || manager.Kind != managedby.ArgoApplication && manager.Kind != managedby.FluxKustomization {
		return nil, decline("Unstick cannot tell which file defines %s.", o)
	}
	inner := *l
	inner.inRelease = true
	places, err := inner.follow(ctx, o.in, manager, []object{{kind.Group, kind.Kind, o.GetNamespace(), o.GetName()}})
	if places = slices.DeleteFunc(places, func(p place) bool { return p.definition.Helm != nil }); err == nil && len(places) == 0 {
		return nil, decline("A chart renders %s, and Unstick does not follow values through two charts.", o)
	}
	return places, err
}
