// Package chart renders a Helm chart from a repository, closely enough to show what a change to its values does.
// A chart is a tenant's program, so it runs with no access to anything but its own files, and within fixed limits.
package chart

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

const maxCharts = 100

// Chart is a chart's directory, with those of its dependencies that the repository has.
type Chart struct {
	// Name is the chart's name, or the alias that its parent gives it.
	Name, Dir string
	// Values is its values.yaml, or nil.
	Values    *yamltree.File
	Subcharts []*Chart
	// Missing has the names or aliases of the dependencies that are packaged, or are fetched when the chart is installed.
	Missing []string

	metadata  *yamltree.Node
	condition string
	files     *repo.Repo
}

// Load reads the chart in a directory.
func Load(files *repo.Repo, dir string) (*Chart, error) {
	var loaded int
	return load(files, dir, &loaded)
}

func load(files *repo.Repo, dir string, loaded *int) (*Chart, error) {
	if *loaded++; *loaded > maxCharts {
		return nil, repo.Decline("The chart in %s depends on itself, or on over %d charts.", dir, maxCharts)
	}
	metadata, err := readYAML(files, path.Join(dir, "Chart.yaml"))
	if err != nil {
		return nil, err
	}
	c := &Chart{Name: metadata.First().Text("name"), Dir: dir, metadata: metadata.First(), files: files}
	if name := path.Join(dir, "values.yaml"); files.Has(name) {
		if c.Values, err = readYAML(files, name); err != nil {
			return nil, err
		}
	}
	if files.Has(path.Join(dir, "requirements.yaml")) {
		return nil, repo.Decline("The chart in %s lists its dependencies in requirements.yaml, which Unstick does not read.", dir)
	}
	vendored := slices.DeleteFunc(slices.Clone(files.Children(path.Join(dir, "charts"))), func(name string) bool {
		return !files.Has(path.Join(name, "Chart.yaml"))
	})
	dependencies := slices.Clone(c.metadata.Items("dependencies"))
	for _, subdir := range vendored {
		if !slices.ContainsFunc(dependencies, func(listed *yamltree.Node) bool { return listed.Text("name") == path.Base(subdir) }) {
			dependencies = append(dependencies, (*yamltree.Node)(nil).With(yamltree.NewString(path.Base(subdir)), "name"))
		}
	}
	for _, dependency := range dependencies {
		if dependency.Get("import-values") != nil {
			return nil, repo.Decline("The chart in %s imports values from a dependency, which Unstick does not follow.", dir)
		}
		subdir := path.Join(dir, "charts", dependency.Text("name"))
		if local, isLocal := strings.CutPrefix(dependency.Text("repository"), "file://"); isLocal && !files.Has(subdir) {
			subdir = path.Join(dir, local)
		}
		if !files.Has(subdir) {
			c.Missing = append(c.Missing, cmp.Or(dependency.Text("alias"), dependency.Text("name")))
			continue
		}
		subchart, err := load(files, subdir, loaded)
		if err != nil {
			return nil, err
		}
		subchart.Name, subchart.condition = cmp.Or(dependency.Text("alias"), subchart.Name), dependency.Text("condition")
		c.Subcharts = append(c.Subcharts, subchart)
	}
	return c, nil
}

func readYAML(files *repo.Repo, name string) (*yamltree.File, error) {
	content, err := files.Read(name)
	if err != nil {
		return nil, err
	}
	return yamltree.Parse(name, string(content))
}

// Merge lays values over others as Helm does: maps are merged, null removes a key, and anything else replaces it.
func Merge(lower, upper *yamltree.Node) *yamltree.Node {
	switch {
	case upper == nil:
		return lower
	case !lower.Is(yamltree.Map) || !upper.Is(yamltree.Map):
		return upper
	}
	for key, value := range upper.Entries {
		if value.IsSet() || lower.Get(key) == nil {
			lower = lower.With(Merge(lower.Get(key), value), key)
		} else {
			lower = lower.With(nil, key)
		}
	}
	return lower.WrittenAt(upper)
}

// valuesOf returns what a subchart sees of its parent's values, or nil if its condition turns it off.
func (c *Chart) valuesOf(parent *yamltree.Node) *yamltree.Node {
	own := &yamltree.Node{Kind: yamltree.Map}
	if c.Values != nil {
		own = Merge(own, c.Values.First())
	}
	own = Merge(own, parent.Get(c.Name))
	own = own.With(Merge(Merge(&yamltree.Node{Kind: yamltree.Map}, own.Get("global")), parent.Get("global")), "global")
	for condition := range strings.SplitSeq(c.condition, ",") {
		if enabled := parent.With(own, c.Name).Get(strings.Split(strings.TrimSpace(condition), ".")...); enabled.Is(yamltree.Bool) {
			if !isTrue(enabled) {
				return nil
			}
			break
		}
	}
	return own
}

func isTrue(node *yamltree.Node) bool {
	return slices.Contains([]string{"true", "yes", "y", "on"}, strings.ToLower(node.Value))
}

// plain converts values to what Helm hands a template, in which every number is a float.
func plain(node *yamltree.Node) any {
	switch {
	case !node.IsSet():
		return nil
	case node.Is(yamltree.Map):
		entries := map[string]any{}
		for key, value := range node.Entries {
			entries[key] = plain(value)
		}
		return entries
	case node.Is(yamltree.List):
		items := []any{}
		for _, item := range node.Children {
			items = append(items, plain(item))
		}
		return items
	case node.Is(yamltree.Bool):
		return isTrue(node)
	case node.Is(yamltree.Number):
		if whole, err := strconv.ParseInt(node.Value, 0, 64); err == nil {
			return float64(whole)
		}
		if number, err := strconv.ParseFloat(node.Value, 64); err == nil {
			return number
		}
	}
	return node.Value
}
