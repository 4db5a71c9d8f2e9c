// Package helm finds the value of a release that sets a field. With the chart at hand it renders each candidate to be sure;
// without it, it goes by the names that charts have in common.
package helm

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/remediate/internal/source/field"
	"github.com/unstick-bot/unstick/remediate/internal/source/kustomize"
	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

// Release is what a Flux HelmRelease or an Argo CD Application says of a release.
type Release struct {
	Name, Namespace string
	// ChartDir is the directory of a chart from Git.
	ChartDir string
	// Files are the values files from Git, lowest first. One that lies inside a remote chart is "".
	Files []string
	// ReplacesDefaults is set where Files stand in for the chart's values.yaml, and MayLackFiles where one need not exist.
	ReplacesDefaults, MayLackFiles bool
	// NeedsNewVersion is set where a change inside the chart is not applied until the chart's version changes.
	NeedsNewVersion bool
	// From lists the ConfigMaps and Secrets that are laid over the files, and Inline what is laid over those.
	From   []*yamltree.Node
	Inline []Layer
}

// Layer is one source of values.
type Layer struct {
	// Name is a path in the repository, or else says what the layer is.
	Name string
	// Values is nil for a layer that cannot be read, and so could override anything below it.
	Values *yamltree.File
	// Edits turns the layer's changed values into edits of the object that holds them. It is nil for a file.
	Edits func(changed *yamltree.File) []manifest.Edit
	// Holder is the name of the ConfigMap that holds the values. It is empty where that is the release's own object.
	Holder string
}

// ReleaseOf reads a HelmRelease, or the source of an Application that has the chart.
func ReleaseOf(object *yamltree.Node, chartDir string) (Release, error) {
	if object.Text("kind") == "HelmRelease" {
		if len(object.Items("spec", "postRenderers")) > 0 {
			return Release{}, repo.Decline("%s has postRenderers, which could set the field after the chart does. Look there first.", describe(object))
		}
		return fluxRelease(object)
	}
	var charts []int
	sources := kustomize.Sources(object)
	for i, source := range sources {
		isInGit := source.Get("path") != nil && kustomize.Clean(source.Text("path")) == chartDir
		if isInGit || (chartDir == "" && (source.Text("chart") != "" || source.Get("helm").IsSet())) {
			charts = append(charts, i)
		}
	}
	if len(charts) != 1 {
		return Release{}, repo.Decline("Unstick cannot tell which source of %s has the chart.", describe(object))
	}
	at := manifest.Field("spec.source")
	if len(object.Items("spec", "sources")) > 0 {
		at = field.PathTo(object, []string{"spec", "sources", strconv.Itoa(charts[0])})
	}
	return argoRelease(object, sources[charts[0]], at.Field("helm"))
}

// ReleasesOf returns every release that a declared object may have, as far as it can be read.
// It leaves out an Application whose sources are all elsewhere.
func ReleasesOf(object *yamltree.Node, elsewhere func(source *yamltree.Node) bool) []Release {
	if object.Text("kind") == "HelmRelease" {
		release, _ := fluxRelease(object)
		return []Release{release}
	}
	var releases []Release
	sources := kustomize.Sources(object)
	isHere := func(source *yamltree.Node) bool { return !elsewhere(source) && source.Text("chart") == "" }
	for _, source := range sources {
		if source.Text("chart")+source.Text("path") != "" && slices.ContainsFunc(sources, isHere) {
			release, _ := argoRelease(object, source, nil)
			releases = append(releases, release)
		}
	}
	return releases
}

func describe(object *yamltree.Node) string {
	return object.Text("kind") + " " + object.Text("metadata", "name")
}

func fluxRelease(object *yamltree.Node) (Release, error) {
	spec, chart := object.Get("spec"), object.Get("spec", "chart", "spec")
	release := Release{
		Name:      cmp.Or(spec.Text("releaseName"), strings.TrimPrefix(spec.Text("targetNamespace")+"-"+object.Text("metadata", "name"), "-")),
		Namespace: cmp.Or(spec.Text("targetNamespace"), object.Text("metadata", "namespace")),
		From:      spec.Items("valuesFrom"),
	}
	if chart.Text("sourceRef", "kind") == "GitRepository" {
		release.ChartDir, release.NeedsNewVersion = kustomize.Clean(chart.Text("chart")), chart.Text("reconcileStrategy") != "Revision"
		release.MayLackFiles = chart.Text("ignoreMissingValuesFiles") == "true"
		for _, name := range chart.Strings("valuesFiles") {
			release.Files, release.ReplacesDefaults = append(release.Files, kustomize.Clean(name)), true
		}
	}
	return release, release.addMap(object, spec.Get("values"), manifest.Field("spec.values"))
}

func argoRelease(object, source *yamltree.Node, at manifest.Path) (Release, error) {
	options := source.Get("helm")
	release := Release{
		Name:         cmp.Or(options.Text("releaseName"), object.Text("metadata", "name")),
		Namespace:    cmp.Or(options.Text("namespace"), object.Text("spec", "destination", "namespace")),
		MayLackFiles: options.Text("ignoreMissingValueFiles") == "true",
	}
	if source.Text("chart") == "" {
		release.ChartDir = kustomize.Clean(source.Text("path"))
	}
	for _, name := range options.Strings("valueFiles") {
		switch _, fromRoot, _ := strings.Cut(name, "/"); {
		case strings.HasPrefix(name, "$"):
			name = kustomize.Clean(fromRoot)
		case release.ChartDir == "" || strings.Contains(name, "://"):
			name = ""
		case strings.HasPrefix(name, "/"):
			name = kustomize.Clean(name)
		default:
			name = path.Join(release.ChartDir, name)
		}
		release.Files = append(release.Files, name)
	}
	var err error
	if options.Get("valuesObject").IsSet() { // Argo CD then ignores values.
		err = release.addMap(object, options.Get("valuesObject"), at.Field("valuesObject"))
	} else if text := options.Text("values"); text != "" {
		var layer Layer
		layer, err = TextLayer("the values of "+describe(object), text, at.Field("values"))
		release.Inline = append(release.Inline, layer)
	}
	for _, parameter := range options.Items("parameters") {
		release.addParameter(object, parameter, at)
	}
	if len(options.Items("fileParameters")) > 0 {
		release.Inline = append(release.Inline, Layer{Name: "the fileParameters of " + describe(object)})
	}
	return release, err
}

// TextLayer returns the layer of values that the string at a path holds.
func TextLayer(name, text string, at manifest.Path) (Layer, error) {
	values, err := yamltree.Parse(name, text)
	return Layer{Name: name, Values: values, Edits: func(changed *yamltree.File) []manifest.Edit {
		return []manifest.Edit{{Path: at, Before: manifest.Value{Text: text}, After: manifest.Value{Text: changed.Text}}}
	}}, err
}

func (r *Release) addMap(object, values *yamltree.Node, at manifest.Path) error {
	if !values.IsSet() {
		return nil
	}
	name := "the values of " + describe(object)
	file, err := yamltree.Parse(name, values.String())
	r.Inline = append(r.Inline, Layer{Name: name, Values: file, Edits: func(changed *yamltree.File) []manifest.Edit {
		return field.Between(at, values, changed.First())
	}})
	return err
}

// addParameter reads one --set. One with an index, an escape or a list cannot be read.
func (r *Release) addParameter(object, parameter *yamltree.Node, at manifest.Path) {
	name, text := parameter.Text("name"), parameter.Text("value")
	layer := Layer{Name: "the parameter " + name + " of " + describe(object)}
	if !strings.ContainsAny(name, `[\`) && !strings.HasPrefix(text, "{") && text != "null" && !strings.Contains(text, "$") {
		value, keys := yamltree.NewString(text), strings.Split(name, ".")
		if whole, err := strconv.Atoi(text); parameter.Text("forceString") != "true" {
			if err == nil && strconv.Itoa(whole) == text {
				value.Kind = yamltree.Number
			} else if slices.Contains([]string{"true", "false"}, text) {
				value.Kind = yamltree.Bool
			}
		}
		layer.Values, _ = yamltree.Parse(layer.Name, (*yamltree.Node)(nil).With(value, keys...).String()) // If it fails, the layer is unread.
		layer.Edits = func(changed *yamltree.File) []manifest.Edit {
			after := changed.First().Get(keys...)
			if !after.IsScalar() || !yamltree.Equal(changed.First().With(value, keys...), layer.Values.First()) {
				return nil
			}
			path := at.Field("parameters").Item("name", name).Field("value")
			return []manifest.Edit{{Path: path, Before: manifest.Value{Text: text}, After: manifest.Value{Text: after.Value}}}
		}
	}
	r.Inline = append(r.Inline, layer)
}
