package kustomize

import (
	"path"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

// Graph says which kustomizations of a repository use which files and directories.
type Graph struct {
	usedBy     map[string][]string
	components map[string]bool
	// overlays are the kustomizations that include another from outside their own directory.
	overlays map[string]bool
}

// Graph reads every kustomization. Any string in one that names a file or a directory counts as a use of it.
// One that cannot be parsed is deployed nowhere, and is left out.
func (b *Builder) Graph(files *repo.Repo) (*Graph, error) {
	graph := &Graph{usedBy: map[string][]string{}, components: map[string]bool{}, overlays: map[string]bool{}}
	for _, name := range files.Files() {
		if !slices.Contains(fileNames, path.Base(name)) {
			continue
		}
		file, err := b.Parse(files, name)
		if repo.IsDeclined(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		dir := path.Dir(name)
		graph.usedBy[name] = append(graph.usedBy[name], dir)
		graph.components[dir] = file.First().Text("kind") == "Component"
		file.First().Walk(func(_ []string, node *yamltree.Node) {
			used := path.Join(dir, node.Value[strings.LastIndex(node.Value, "=")+1:])
			if node.Is(yamltree.String) && used != dir && files.Has(used) {
				graph.usedBy[used] = append(graph.usedBy[used], dir)
				graph.overlays[dir] = graph.overlays[dir] || (files.IsDir(used) && !repo.Within(dir, used))
			}
		})
	}
	return graph, nil
}

// Users returns the sorted directories of the kustomizations that use any of the files, directly or not. It leaves out components.
func (g *Graph) Users(files ...string) []string {
	seen := map[string]bool{}
	var users []string
	for pending := slices.Clone(files); len(pending) > 0; pending = pending[1:] {
		for _, dir := range g.usedBy[pending[0]] {
			if !seen[dir] {
				seen[dir], pending = true, append(pending, dir)
				users = append(users, dir)
			}
		}
	}
	slices.Sort(users)
	return slices.DeleteFunc(users, func(dir string) bool { return g.components[dir] })
}

// IsTop reports whether no kustomization includes the directory.
func (g *Graph) IsTop(dir string) bool { return len(g.usedBy[dir]) == 0 }

// IsOverlay reports whether the kustomization builds on one outside its own directory.
func (g *Graph) IsOverlay(dir string) bool { return g.overlays[dir] }
