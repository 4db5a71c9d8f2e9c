package notify

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Match picks problems by where they are and what causes them. Every field that is set must match.
type Match struct {
	Clusters []string `json:"clusters"`
	// Namespaces may hold patterns such as team-*.
	Namespaces      []string   `json:"namespaces"`
	NamespaceLabels labels.Set `json:"namespaceLabels"`
	// Labels must all be on the stuck pod or PVC, or all on its workload.
	Labels labels.Set       `json:"labels"`
	Causes []diagnose.Cause `json:"causes"`
}

// Place is where something is. Namespace is empty for a cluster-scoped object.
type Place struct {
	Cluster, Namespace string
	NamespaceLabels    labels.Set
	// Labels holds those of the stuck object, and of each of its owners. It is empty for a namespace as a whole.
	Labels []labels.Set
}

// PlaceIn looks up the namespace's labels in a snapshot.
func PlaceIn(cluster *state.Cluster, clusterName, namespace string) Place {
	place := Place{Cluster: clusterName, Namespace: namespace}
	if object := cluster.Namespaces.Named(namespace); object != nil {
		place.NamespaceLabels = object.Labels
	}
	return place
}

// Matches reports whether a problem meets every condition.
func (m *Match) Matches(place Place, cause diagnose.Cause) bool {
	named := func(pattern string) bool {
		matched, _ := path.Match(pattern, place.Namespace) // Validate has refused a malformed pattern.
		return matched && place.Namespace != ""
	}
	return (m.Clusters == nil || slices.Contains(m.Clusters, place.Cluster)) &&
		(m.Namespaces == nil || slices.ContainsFunc(m.Namespaces, named)) &&
		(m.Causes == nil || slices.Contains(m.Causes, cause)) &&
		hasAll(place.NamespaceLabels, m.NamespaceLabels) &&
		(len(m.Labels) == 0 || slices.ContainsFunc(place.Labels, func(own labels.Set) bool { return hasAll(own, m.Labels) }))
}

func hasAll(own, wanted labels.Set) bool {
	for key, value := range wanted {
		if found, has := own[key]; !has || found != value {
			return false
		}
	}
	return true
}

// MatchesAll reports whether there is no condition.
func (m *Match) MatchesAll() bool {
	return m.Clusters == nil && m.Namespaces == nil && m.Causes == nil && len(m.NamespaceLabels) == 0 && len(m.Labels) == 0
}

// Validate returns the first mistake, starting with the name of its field.
func (m *Match) Validate(clusters []string) error {
	if givenEmpty(m.Clusters) || givenEmpty(m.Namespaces) || givenEmpty(m.Causes) {
		return errors.New("clusters, namespaces or causes: an empty list matches nothing; leave it out to match everything")
	}
	for _, cluster := range m.Clusters {
		if !slices.Contains(clusters, cluster) {
			return fmt.Errorf("clusters: no cluster is named %q", cluster)
		}
	}
	for _, pattern := range m.Namespaces {
		if _, err := path.Match(pattern, ""); err != nil || pattern == "" {
			return fmt.Errorf("namespaces: %q is neither a name nor a pattern such as team-*", pattern)
		}
	}
	if _, err := m.NamespaceLabels.AsValidatedSelector(); err != nil {
		return fmt.Errorf("namespaceLabels: %w", err)
	}
	if _, err := m.Labels.AsValidatedSelector(); err != nil {
		return fmt.Errorf("labels: %w", err)
	}
	for _, cause := range m.Causes {
		if rules.Detectors.Title(cause) == "" {
			return fmt.Errorf("causes: there is no cause %q; see docs/causes.md", cause)
		}
	}
	return nil
}

func givenEmpty[T any](list []T) bool { return list != nil && len(list) == 0 }
