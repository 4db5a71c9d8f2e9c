package drain

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Request describes a drain as kubectl drain's arguments do. DaemonSets are always ignored.
type Request struct {
	// Nodes are names, each with or without "node/". Either they or Selector must be given.
	Nodes    []string
	Selector string
	// Force accepts the loss of pods that have no controller, and DeleteEmptyDirData that of their emptyDirs.
	Force, DeleteEmptyDirData bool
}

// Validate finds what is wrong with the request whatever the cluster holds.
func (r Request) Validate() error {
	selector, err := labels.Parse(r.Selector)
	switch {
	case err != nil:
		return fmt.Errorf("%q is not a label selector: %w", r.Selector, err)
	case len(r.Nodes) == 0 && selector.Empty():
		return errors.New("name the nodes to drain, or select them by a label")
	case len(r.Nodes) > 0 && r.Selector != "":
		return errors.New("name the nodes or give a selector, not both")
	}
	return nil
}

// nodes returns those to drain, in the order in which kubectl would.
func (r Request) nodes(facts *diagnose.Facts) ([]*corev1.Node, error) {
	if r.Selector != "" {
		return r.selected(facts.Cluster.Nodes.Sorted())
	}
	var nodes []*corev1.Node
	for _, name := range r.Nodes {
		if kind, rest, _ := strings.Cut(name, "/"); rest != "" && slices.Contains([]string{"no", "node", "nodes"}, kind) {
			name = rest
		}
		node := facts.Cluster.Nodes.Named(name)
		if node == nil {
			return nil, NotFound(name, typo.NamesOf(facts.Cluster.Nodes.Sorted()))
		}
		nodes = append(nodes, node)
	}
	return diagnose.Distinct(nodes), nil
}

// NotFound is the error for a name that is not among those of the nodes.
func NotFound(name string, names []string) error {
	// A cloud's node is often known by the first part of its name.
	nearest := typo.NearestOfMany(name, slices.Clone(names))
	if i := slices.IndexFunc(names, func(full string) bool { return strings.HasPrefix(full, name+".") }); i >= 0 {
		nearest = names[i]
	}
	if nearest == "" {
		return fmt.Errorf("node %q was not found", name)
	}
	return fmt.Errorf("node %q was not found; the nearest name is %s", name, nearest)
}

func (r Request) selected(all []*corev1.Node) ([]*corev1.Node, error) {
	selector, _ := labels.Parse(r.Selector) // Validate has parsed it.
	nodes := slices.DeleteFunc(slices.Clone(all), func(node *corev1.Node) bool { return !selector.Matches(labels.Set(node.Labels)) })
	if len(nodes) > 0 {
		return nodes, nil
	}
	requirements, _ := selector.Requirements()
	for _, requirement := range requirements {
		if !slices.ContainsFunc(all, func(node *corev1.Node) bool { return requirement.Matches(labels.Set(node.Labels)) }) {
			return nil, fmt.Errorf("no node matches %q: %s", r.Selector, labelHint(requirement.Key(), all))
		}
	}
	return nil, fmt.Errorf("no node matches all of %q", r.Selector)
}

// labelHint says what the nodes have for the label.
func labelHint(key string, nodes []*corev1.Node) string {
	var keys, values []string
	for _, node := range nodes {
		for other, value := range node.Labels {
			if keys = append(keys, other); other == key {
				values = append(values, value)
			}
		}
	}
	if slices.Sort(values); len(values) > 0 {
		return fmt.Sprintf("the nodes have %s as %s", text.List(slices.Compact(values)), key)
	}
	keys = diagnose.Distinct(keys)
	nearest := typo.NearestOfMany(key, slices.Clone(keys))
	if i := slices.IndexFunc(keys, func(full string) bool { return strings.HasSuffix(full, "/"+key) }); i >= 0 {
		nearest = keys[i]
	}
	if nearest == "" {
		return "none has the label " + key
	}
	return fmt.Sprintf("none has the label %s; the nearest is %s", key, nearest)
}

// requireAll fails where a kind that every answer rests on cannot be read. It reports false while one has yet to be.
func requireAll(facts *diagnose.Facts, kinds ...*state.Kind) (bool, error) {
	read := facts.Has(kinds...)
	for _, kind := range kinds {
		if coverage := facts.Cluster.Coverage(kind); coverage.Completeness == state.Unreadable {
			return false, fmt.Errorf("cannot read %s: %s", kind.Resource, coverage.Reason)
		}
	}
	return read, nil
}
