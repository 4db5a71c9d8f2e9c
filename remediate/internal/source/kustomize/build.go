// Package kustomize builds a directory of manifests as kustomize, Flux or Argo CD would, and keeps track of where each value was written.
// It covers what decides a value. Whatever else could bear on one locks that field, so that a change to it is declined.
package kustomize

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

const (
	// maxKustomizations bounds one build, in which a base may be included many times, or include itself.
	maxKustomizations = 5000
	maxObjects        = 50_000
	// maxWork bounds, for all builds together, how often an object is looked at.
	maxWork = 3_000_000
)

var fileNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// Builder builds directories of any version of one repository, and parses each text once.
type Builder struct {
	parsed map[string][]*yamltree.File
	work   int
}

func (b *Builder) spend(work int) error {
	b.work += work
	return b.Err()
}

// Err is set once the builds have taken too much work. Every later build fails.
func (b *Builder) Err() error {
	if b.work > maxWork {
		return repo.Decline("Building the repository's kustomizations takes more work than Unstick allows.")
	}
	return nil
}

// NewBuilder returns a Builder that has parsed nothing.
func NewBuilder() *Builder { return &Builder{parsed: map[string][]*yamltree.File{}} }

// Parse reads one YAML or JSON file.
func (b *Builder) Parse(files *repo.Repo, name string) (*yamltree.File, error) {
	content, err := files.Read(name)
	if err != nil {
		return nil, err
	}
	for _, file := range b.parsed[name] {
		if file.Text == string(content) {
			return file, nil
		}
	}
	file, err := yamltree.Parse(name, string(content))
	if err == nil {
		b.parsed[name] = append(b.parsed[name], file)
	}
	return file, err
}

// FileIn returns the kustomization file of a directory, or "".
func FileIn(files *repo.Repo, dir string) string {
	for _, name := range fileNames {
		if files.Has(path.Join(dir, name)) {
			return path.Join(dir, name)
		}
	}
	return ""
}

// run is one build in progress.
type run struct {
	*Builder
	files   *repo.Repo
	result  *Build
	mention []string
	open    []string
	loaded  int
}

// Build builds a directory as the applier would. Of files that no kustomization lists, it parses only those that hold all the words.
func (b *Builder) Build(files *repo.Repo, dir string, applier Applier, words ...string) (*Build, error) {
	if err := cmp.Or(applier.Err, files.Require(dir), RequireNoOverrides(files, dir)); err != nil {
		return nil, err
	}
	r := &run{Builder: b, files: files, result: &Build{Namespace: applier.namespace}, mention: words}
	var err error
	if FileIn(files, dir) != "" {
		r.result.Objects, err = r.kustomization(dir, nil, applier.overrides)
	} else if r.result.Objects, err = r.directory(dir, dir, applier); err == nil {
		r.result.Objects, err = r.apply(dir, applier.overrides, r.result.Objects)
	}
	return r.result, err
}

// RequireNoOverrides declines a directory with a file in which Argo CD, or its image updater, keeps parameters.
func RequireNoOverrides(files *repo.Repo, dir string) error {
	for _, name := range files.Children(dir) {
		if strings.HasPrefix(path.Base(name), ".argocd-source") {
			return repo.Decline("%s overrides the Application's parameters, and Unstick does not follow it. Look for the value there.", name)
		}
	}
	return nil
}

// directory reads a directory that has no kustomization.
func (r *run) directory(root, dir string, applier Applier) ([]Object, error) {
	var objects []Object
	for _, name := range r.files.Children(dir) {
		var more []Object
		var err error
		switch isManifest := repo.IsYAML(name) || (path.Ext(name) == ".json" && !applier.skipsJSON); {
		case r.files.IsDir(name) && applier.flat:
		case r.files.IsDir(name) && FileIn(r.files, name) != "" && !applier.plain:
			more, err = r.kustomization(name, nil, nil)
		case r.files.IsDir(name):
			more, err = r.directory(root, name, applier)
		case isManifest && applier.includes(strings.TrimPrefix(name, root+"/")):
			more, err = r.unlisted(name)
		}
		if err != nil {
			return nil, err
		}
		objects = append(objects, more...)
	}
	return objects, nil
}

func (r *run) unlisted(name string) ([]Object, error) {
	if repo.IsDeclined(r.files.Require(name)) {
		r.result.Unseen = "the symbolic link " + name
		return nil, nil
	}
	if mentions, err := r.files.Mentions(name, r.mention...); !mentions {
		return nil, err
	}
	return r.resource(name)
}

func (r *run) resource(name string) ([]Object, error) {
	file, err := r.Parse(r.files, name)
	if err != nil {
		return nil, err
	}
	objects := Objects(file)
	if r.loaded += len(objects); r.loaded > maxObjects {
		return nil, repo.Decline("The build has over %d objects, which is more than Unstick searches.", maxObjects)
	}
	return objects, nil
}

// kustomization builds a directory. A component is given the objects so far.
func (r *run) kustomization(dir string, objects []Object, overrides *yamltree.Node) ([]Object, error) {
	name := FileIn(r.files, dir)
	switch {
	case name == "":
		return nil, cmp.Or(r.files.Require(dir), repo.Decline("%s is included by a kustomization, and has none itself.", dir))
	case slices.Contains(r.open, dir):
		return nil, repo.Decline("%s includes itself.", name)
	case len(r.result.Dirs) == maxKustomizations:
		return nil, repo.Decline("The build has over %d kustomizations, which is more than Unstick follows.", maxKustomizations)
	}
	r.open, r.result.Dirs = append(r.open, dir), append(r.result.Dirs, dir)
	defer func() { r.open = r.open[:len(r.open)-1] }()
	file, err := r.Parse(r.files, name)
	if err != nil {
		return nil, err
	}
	return r.apply(dir, overridden(file.First(), overrides), objects)
}

// apply runs a kustomization's steps, in kustomize's order.
func (r *run) apply(dir string, k *yamltree.Node, objects []Object) ([]Object, error) {
	for _, entry := range slices.Concat(k.Items("resources"), k.Items("bases")) {
		var more []Object
		var err error
		switch name := path.Join(dir, entry.Text()); {
		case isRemote(entry.Text()) && !r.files.Has(name):
			r.result.Unseen = "the remote base at " + entry.Place()
		case r.files.IsDir(name):
			more, err = r.kustomization(name, nil, nil)
		default:
			more, err = r.resource(name)
		}
		if err != nil {
			return nil, err
		}
		objects = append(objects, more...)
	}
	objects, err := r.generate(dir, k, objects)
	if err != nil {
		return nil, err
	}
	for _, entry := range k.Items("components") {
		if isRemote(entry.Text()) {
			return nil, repo.Decline("The remote component at %s could change any field, and Unstick does not fetch it.", entry.Place())
		}
		if objects, err = r.kustomization(path.Join(dir, entry.Text()), objects, nil); err != nil {
			return nil, err
		}
	}
	entries := 0
	k.Walk(func([]string, *yamltree.Node) { entries++ })
	if err := r.spend((entries - len(k.Items("resources"))) * (len(objects) + 1)); err != nil {
		return nil, err
	}
	if objects, err = r.patch(dir, slices.Concat(k.Items("patchesStrategicMerge"), k.Items("patches")), objects); err != nil {
		return nil, err
	}
	r.rename(k, objects)
	r.label(k, objects)
	if objects, err = r.patch(dir, k.Items("patchesJson6902"), objects); err != nil {
		return nil, err
	}
	r.setReplicas(k, objects)
	r.setImages(k, objects)
	return objects, r.lockTheRest(dir, k)
}

func isRemote(resource string) bool {
	host, _, _ := strings.Cut(resource, "/")
	return strings.Contains(host, ":") || (host != resource && strings.HasSuffix(host, ".com"))
}

// generate makes ConfigMaps from files, which is how Flux is often given Helm values.
func (r *run) generate(dir string, k *yamltree.Node, objects []Object) ([]Object, error) {
	for _, key := range []string{"generators", "helmCharts", "helmChartInflationGenerator"} {
		if entries := k.Items(key); len(entries) > 0 {
			r.result.Unseen = "the " + key + " at " + entries[0].Place()
		}
	}
	for _, generator := range slices.Concat(k.Items("configMapGenerator"), k.Items("secretGenerator")) {
		r.lockReference(generator.Text("name"), generator)
	}
	for _, generator := range k.Items("configMapGenerator") {
		made := Object{Generated: true}
		made.Node = made.With(yamltree.NewString("v1"), "apiVersion").With(yamltree.NewString("ConfigMap"), "kind").
			With(generator.Get("name"), "metadata", "name").With(generator.Get("namespace"), "metadata", "namespace")
		i := slices.IndexFunc(objects, made.isPatchFor)
		if behavior := generator.Text("behavior"); i < 0 || (behavior != "merge" && behavior != "replace") {
			i, objects = len(objects), append(objects, made)
		} else if behavior == "replace" {
			objects[i].Node = objects[i].With(nil, "data")
		}
		for _, literal := range generator.Strings("literals") {
			key, value, _ := strings.Cut(literal, "=")
			objects[i].Node = objects[i].With(yamltree.NewString(value), "data", key)
		}
		for _, source := range generator.Strings("files") {
			key, name, named := strings.Cut(source, "=")
			if !named {
				key, name = path.Base(source), source
			}
			content, err := r.files.Read(path.Join(dir, name))
			if err != nil {
				return nil, err
			}
			objects[i].Node = objects[i].With(yamltree.WholeFile(path.Join(dir, name), string(content)), "data", key)
		}
	}
	return objects, nil
}
