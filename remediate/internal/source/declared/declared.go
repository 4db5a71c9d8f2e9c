// Package declared finds the Argo CD Applications, Flux Kustomizations and HelmReleases that a repository defines.
// They show which other environments a file belongs to.
package declared

import (
	"regexp"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/remediate/internal/source/kustomize"
	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

// The API groups of the objects.
const (
	Argo              = "argoproj.io"
	FluxKustomization = "kustomize.toolkit.fluxcd.io"
	FluxHelm          = "helm.toolkit.fluxcd.io"
)

// Find returns the objects of a group from the files that hold all the words, once for each overlay that makes them.
// An ApplicationSet is returned as the Applications that it generates.
func Find(files *repo.Repo, builder *kustomize.Builder, graph *kustomize.Graph, group string, words ...string) ([]kustomize.Object, error) {
	apiVersion := regexp.MustCompile(`apiVersion"?:\s*["']?` + regexp.QuoteMeta(group))
	var objects []kustomize.Object
	built := map[string]*kustomize.Build{}
	for _, name := range files.Files() {
		if !repo.IsYAML(name) {
			continue
		}
		if mentions, err := files.Mentions(name, append(words, group+"/")...); err != nil {
			return nil, err
		} else if !mentions {
			continue
		}
		if content, _ := files.Read(name); !apiVersion.Match(content) {
			continue
		}
		tops := slices.DeleteFunc(graph.Users(name), func(dir string) bool { return !graph.IsTop(dir) })
		for _, dir := range tops {
			if _, done := built[dir]; done {
				continue
			}
			built[dir] = nil
			if build, err := builder.Build(files, dir, kustomize.Applier{}); err == nil {
				built[dir], objects = build, append(objects, build.Objects...)
			} else if !repo.IsDeclined(err) || builder.Err() != nil {
				return nil, err
			}
		}
		// A file that no overlay builds is taken as it is. One that is not YAML, such as a chart's template, cannot be.
		if len(tops) == 0 || slices.ContainsFunc(tops, func(dir string) bool { return built[dir] == nil }) {
			if file, err := builder.Parse(files, name); err == nil {
				objects = append(objects, kustomize.Objects(file)...)
			}
		}
	}
	var found []kustomize.Object
	for _, object := range objects {
		switch {
		case !strings.HasPrefix(object.Text("apiVersion"), group+"/"):
		case object.Text("kind") == "ApplicationSet":
			found = append(found, generated(files, object)...)
		default:
			found = append(found, object)
		}
	}
	return found, nil
}

// MayBe reports whether a declared object could be the live one. Any could, where that is not known.
func MayBe(object kustomize.Object, live *yamltree.Node) bool {
	name := object.Ref().Name
	sameName := name == live.Text("metadata", "name") || strings.Contains(name, "{{")
	return live == nil || (object.Text("kind") == live.Text("kind") && sameName)
}

var (
	urlStart  = regexp.MustCompile(`^(\w+://)?([^@/]+@)?[^:/]+(:\d+)?[:/]`)
	mainNames = []string{"", "HEAD", "main", "master"}
)

// Elsewhere reports whether a source of an Application is plainly in another repository or on another branch than any of the live one's.
func Elsewhere(source, live *yamltree.Node) bool {
	project := func(source *yamltree.Node) string {
		return strings.ToLower(strings.TrimSuffix(strings.TrimSuffix(urlStart.ReplaceAllString(source.Text("repoURL"), ""), "/"), ".git"))
	}
	revision := source.Text("targetRevision")
	if strings.Contains(source.Text("repoURL")+revision, "{{") || live.Text("kind") != "Application" {
		return false
	}
	return !slices.ContainsFunc(kustomize.Sources(live), func(own *yamltree.Node) bool {
		// HEAD could be any branch.
		mayBeSame := revision == own.Text("targetRevision") || slices.Contains(mainNames[:2], revision) ||
			(slices.Contains(mainNames, revision) && slices.Contains(mainNames[:2], own.Text("targetRevision")))
		return project(own) == project(source) && mayBeSame
	})
}
