package declared

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/remediate/internal/source/kustomize"
	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

const maxApplications = 2000

// parameters are what a generator gives an ApplicationSet's template.
type parameters map[string]string

func generated(files *repo.Repo, set kustomize.Object) []kustomize.Object {
	template := set.Get("spec", "template").With(yamltree.NewString("Application").WrittenAt(set.Node), "kind")
	var applications []kustomize.Object
	for _, generator := range set.Items("spec", "generators") {
		for _, values := range generate(files, generator) {
			if len(applications) < maxApplications {
				applications = append(applications, kustomize.Object{Node: values.fill(template)})
			}
		}
	}
	return applications
}

func generate(files *repo.Repo, generator *yamltree.Node) []parameters {
	var all []parameters
	switch pair := generator.Items("matrix", "generators"); {
	case len(generator.Items("list", "elements")) > 0:
		for _, element := range generator.Items("list", "elements") {
			values := parameters{}
			element.Walk(func(keys []string, node *yamltree.Node) { values[strings.Join(keys, ".")] = node.Value })
			all = append(all, values)
		}
	case len(generator.Items("git", "directories")) > 0:
		return directories(files, ".", generator.Items("git", "directories"))
	case len(pair) == 2:
		seconds := generate(files, pair[1])
		for _, first := range generate(files, pair[0]) {
			for _, second := range seconds[:min(len(seconds), maxApplications-len(all))] {
				both := maps.Clone(first)
				maps.Copy(both, second)
				all = append(all, both)
			}
		}
	default:
		// What other generators yield is known only to Argo CD. Two unknowns show a path that does not depend on them as shared.
		return []parameters{{}, {}}
	}
	return all
}

func directories(files *repo.Repo, dir string, patterns []*yamltree.Node) []parameters {
	var all []parameters
	for _, name := range files.Children(dir) {
		if !files.IsDir(name) {
			continue
		}
		matching := slices.DeleteFunc(slices.Clone(patterns), func(pattern *yamltree.Node) bool {
			matches, _ := path.Match(pattern.Text("path"), name) // A pattern that is not valid matches nothing.
			return !matches
		})
		if len(matching) > 0 && !slices.ContainsFunc(matching, func(pattern *yamltree.Node) bool { return pattern.Text("exclude") == "true" }) {
			all = append(all, parameters{"path": name, "path.path": name, "path.basename": path.Base(name)})
		}
		all = append(all, directories(files, name, patterns)...)
	}
	return all
}

var placeholder = regexp.MustCompile(`\{\{\s*\.?([\w.]+)\s*\}\}`)

// fill leaves a placeholder that it has no value for.
func (p parameters) fill(node *yamltree.Node) *yamltree.Node {
	if node.Is(yamltree.String) && strings.Contains(node.Value, "{{") {
		return yamltree.NewString(placeholder.ReplaceAllStringFunc(node.Value, func(match string) string {
			if value, known := p[placeholder.FindStringSubmatch(match)[1]]; known {
				return value
			}
			return match
		}))
	}
	if len(node.Children) == 0 {
		return node
	}
	children := slices.Clone(node.Children)
	for i, child := range children {
		children[i] = p.fill(child)
	}
	return node.WithChildren(children)
}
