package kustomize

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/unstick-bot/unstick/remediate/internal/source/field"
	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

// Applier is how a Flux Kustomization or an Argo CD Application builds a directory.
// The zero value reads all that is below it, and overrides nothing.
type Applier struct {
	// Err is set where the directory cannot be built as the tool would.
	Err error

	namespace string
	// overrides has the fields of a kustomization.
	overrides *yamltree.Node
	// Without a kustomization, flat leaves out subdirectories, and plain reads them without regard to theirs.
	flat, plain, skipsJSON bool
	include, exclude       *regexp.Regexp
}

// Sources returns the sources of an Argo CD Application.
func Sources(application *yamltree.Node) []*yamltree.Node {
	if sources := application.Items("spec", "sources"); len(sources) > 0 {
		return sources
	}
	if source := application.Get("spec", "source"); source.IsSet() {
		return []*yamltree.Node{source}
	}
	return nil
}

// Clean converts a path as Flux or Argo CD takes it, from the repository's root.
func Clean(dir string) string { return path.Clean(strings.TrimLeft(dir, "/")) }

// ApplierOf reads a Flux Kustomization or an Argo CD Application that applies the directory. It may be nil.
func ApplierOf(object *yamltree.Node, dir string) Applier {
	if object.Text("kind") == "Kustomization" {
		spec := object.Get("spec")
		overrides := pick(spec, "namePrefix", "nameSuffix", "patches", "images", "components").With(spec.Get("targetNamespace"), "namespace")
		if labels := spec.Get("commonMetadata", "labels"); labels.IsSet() {
			overrides = overrides.With(listOf((*yamltree.Node)(nil).With(labels, "pairs")), "labels")
		}
		return Applier{overrides: overrides, skipsJSON: true}
	}
	for _, source := range Sources(object) {
		if source.Get("path") != nil && Clean(source.Text("path")) == dir {
			return argoApplier(object, source)
		}
	}
	return Applier{}
}

func argoApplier(application, source *yamltree.Node) Applier {
	options := source.Get("kustomize")
	applier := Applier{
		namespace: application.Text("spec", "destination", "namespace"),
		overrides: pick(options, "namePrefix", "nameSuffix", "namespace", "patches", "replicas", "components", "commonLabels", "commonAnnotations"),
		flat:      source.Text("directory", "recurse") != "true", plain: true,
		include: glob(source.Text("directory", "include")), exclude: glob(source.Text("directory", "exclude")),
	}
	if source.Get("plugin").IsSet() {
		applier.Err = repo.Decline("Argo CD builds %s with a plugin, which Unstick cannot run.", source.Text("path"))
	}
	var images []*yamltree.Node
	for _, override := range options.Items("images") {
		// The form is [NAME=]IMAGE.
		name, reference, renames := strings.Cut(override.Text(), "=")
		image := field.ParseImage(cmp.Or(reference, name))
		part := func(value string) *yamltree.Node { return yamltree.NewString(value).WrittenAt(override) }
		entry := (*yamltree.Node)(nil).With(part(field.ParseImage(name).Name), "name").With(part(image.Tag), "newTag").With(part(image.Digest), "digest")
		if renames {
			entry = entry.With(part(image.Name), "newName")
		}
		images = append(images, entry.WrittenAt(override))
	}
	applier.overrides = applier.overrides.With(listOf(images...), "images")
	return applier
}

func pick(from *yamltree.Node, keys ...string) *yamltree.Node {
	var picked *yamltree.Node
	for _, key := range keys {
		picked = picked.With(from.Get(key), key)
	}
	return picked
}

func listOf(items ...*yamltree.Node) *yamltree.Node {
	return &yamltree.Node{Kind: yamltree.List, Children: items}
}

var globToRegexp = strings.NewReplacer(`\*`, `.*`, `\?`, `.`, `\{`, `(?:`, `\}`, `)`, `,`, `|`)

// glob converts Argo CD's pattern, in which a star also matches a slash. It returns nil for one that is empty or not valid.
func glob(pattern string) *regexp.Regexp {
	compiled, err := regexp.Compile("^(?:" + globToRegexp.Replace(regexp.QuoteMeta(pattern)) + ")$")
	if pattern == "" || err != nil {
		return nil
	}
	return compiled
}

func (a Applier) includes(name string) bool {
	return (a.include == nil || a.include.MatchString(name)) && (a.exclude == nil || !a.exclude.MatchString(name))
}

// Renames reports whether the applier may change an object's name, so that a file need not hold it.
func (a Applier) Renames() bool {
	return a.overrides.Text("namePrefix")+a.overrides.Text("nameSuffix") != ""
}
