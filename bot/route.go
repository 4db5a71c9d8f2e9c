package bot

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Match picks problems by where they are and what causes them. Every field that is set must match.
type Match struct {
	Clusters []string `json:"clusters"`
	// Namespaces may hold patterns such as team-*.
	Namespaces      []string         `json:"namespaces"`
	NamespaceLabels labels.Set       `json:"namespaceLabels"`
	Causes          []diagnose.Cause `json:"causes"`
}

// Place is where something is. Namespace is empty for what lies in none.
type Place struct {
	Cluster, Namespace string
	NamespaceLabels    labels.Set
}

func placeIn(cluster *state.Cluster, clusterName, namespace string) Place {
	place := Place{Cluster: clusterName, Namespace: namespace}
	if object := cluster.Namespaces.Named(namespace); object != nil {
		place.NamespaceLabels = object.Labels
	}
	return place
}

func (m *Match) matches(place Place, cause diagnose.Cause) bool {
	named := func(pattern string) bool {
		matched, _ := path.Match(pattern, place.Namespace) // Validate has refused a malformed pattern.
		return matched && place.Namespace != ""
	}
	return (m.Clusters == nil || slices.Contains(m.Clusters, place.Cluster)) &&
		(m.Namespaces == nil || slices.ContainsFunc(m.Namespaces, named)) &&
		(m.Causes == nil || slices.Contains(m.Causes, cause)) &&
		m.NamespaceLabels.AsSelectorPreValidated().Matches(place.NamespaceLabels)
}

// MatchesAll reports whether there is no condition.
func (m *Match) MatchesAll() bool {
	return m.Clusters == nil && m.Namespaces == nil && m.Causes == nil && len(m.NamespaceLabels) == 0
}

// Validate returns the first mistake, starting with the name of its field.
func (m *Match) Validate(clusters []string) error {
	if m.Clusters != nil && len(m.Clusters) == 0 || m.Namespaces != nil && len(m.Namespaces) == 0 || m.Causes != nil && len(m.Causes) == 0 {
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
	for _, cause := range m.Causes {
		if cause.Title() == "" {
			return fmt.Errorf("causes: there is no cause %q; see docs/causes.md", cause)
		}
	}
	return nil
}

// Route says who hears of the problems that it matches.
type Route struct {
	Name  string `json:"name"`
	Match `json:",inline"`
	// Channel is a Slack channel's id. It is empty only where there is no Slack.
	Channel string `json:"channel"`
	// Mention holds the ids of Slack users and user groups.
	Mention []string `json:"mention"`
	// RemindAfter is how long an incident may go unacknowledged before its one reminder. Zero means none.
	RemindAfter metav1.Duration `json:"remindAfter"`
	// Ticket names a ticket destination.
	Ticket string `json:"ticket"`
	// AutoTicket opens a ticket without waiting for the button.
	AutoTicket bool `json:"autoTicket"`
}

// Routes are tried in order, and the last one takes whatever is left.
type Routes []Route

// For returns the route of a problem.
func (r Routes) For(place Place, cause diagnose.Cause) *Route {
	return r.first(func(route Route) bool { return route.matches(place, cause) })
}

// Named returns the route of that name, or the last if the configuration no longer has it.
func (r Routes) Named(name string) *Route {
	return r.first(func(route Route) bool { return route.Name == name })
}

func (r Routes) first(wanted func(Route) bool) *Route {
	if i := slices.IndexFunc(r, wanted); i >= 0 {
		return &r[i]
	}
	return &r[len(r)-1]
}

// routings sends each namespace in which something is stuck down its own route.
func (r Routes) routings(cluster *state.Cluster, diagnosis *v1alpha1.Diagnosis, namespaces []string) []v1alpha1.Routing {
	var routings []v1alpha1.Routing
	for _, namespace := range namespaces {
		route := r.For(placeIn(cluster, diagnosis.Cluster, namespace), diagnose.Cause(diagnosis.Cause))
		i := slices.IndexFunc(routings, func(routing v1alpha1.Routing) bool { return routing.Route == route.Name })
		if i < 0 {
			i = len(routings)
			routings = append(routings, v1alpha1.Routing{Route: route.Name})
		}
		if namespace != "" {
			routings[i].Namespaces = append(routings[i].Namespaces, namespace)
		}
	}
	return routings
}

// Audience is the people behind one route, and the incident's namespaces that are theirs.
type Audience struct {
	Route      *Route
	Namespaces []string
}

// Audiences returns at least one, in the order of the routes.
func (r Routes) Audiences(incident *v1alpha1.Incident) []Audience {
	var audiences []Audience
	for _, routing := range incident.Status.Routings {
		audiences = append(audiences, Audience{r.Named(routing.Route), routing.Namespaces})
	}
	if audiences == nil {
		return []Audience{{Route: &r[len(r)-1]}}
	}
	rank := func(a Audience) int {
		return slices.IndexFunc(r, func(route Route) bool { return route.Name == a.Route.Name })
	}
	slices.SortFunc(audiences, func(a, b Audience) int { return cmp.Compare(rank(a), rank(b)) })
	return audiences
}

// Reach reports whether the incident is routed to the Slack channel.
func (r Routes) Reach(incident *v1alpha1.Incident, channel string) bool {
	return slices.ContainsFunc(r.Audiences(incident), func(audience Audience) bool { return audience.Route.Channel == channel })
}
