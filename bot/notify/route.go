package notify

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
)

// Route says who is told of the problems that it matches.
type Route struct {
	Name string
	Match
	Receivers []Receiver
	// RemindAfter is how long an incident may go unacknowledged before its one reminder. Zero means none.
	RemindAfter time.Duration
	// GracePeriod and QuietCauses replace the bot's own, unless they are nil.
	GracePeriod *time.Duration
	QuietCauses []diagnose.Cause
	// Approvers may approve changes inside the route's namespaces.
	Approvers []remediate.Approver
	// Headroom is nil unless the route wants cards for low headroom.
	Headroom *Headroom
}

// Receiver is a destination as one route uses it. Several routes may share a destination.
type Receiver struct {
	v1alpha1.Destination
	// Mention holds the people and groups to notify there, by the destination's own ids.
	Mention []string
	// OnRequest is set where the destination is told only once a person asks for that.
	OnRequest bool
	// MinSeverity is the lowest that the destination is told of unasked. Empty means any.
	MinSeverity v1alpha1.Severity
}

// Accepts reports whether an alert is severe enough. One that an earlier release stored counts as a warning until it is diagnosed.
func (r Receiver) Accepts(alert v1alpha1.Alert) bool {
	return cmp.Or(alert.Severity, v1alpha1.SeverityWarning).Compare(r.MinSeverity) >= 0
}

// HasChat reports whether the route leads to a channel, and so can have a digest.
func (r *Route) HasChat() bool { return slices.ContainsFunc(r.Receivers, Receiver.IsChat) }

// Receiver returns the route's first receiver of a kind, and whether it has one.
func (r *Route) Receiver(kind string) (Receiver, bool) {
	for _, receiver := range r.Receivers {
		if receiver.Kind == kind {
			return receiver, true
		}
	}
	return Receiver{}, false
}

// LeadsTo reports whether one of the route's receivers is the destination.
func (r *Route) LeadsTo(destination v1alpha1.Destination) bool {
	return slices.ContainsFunc(r.Receivers, func(receiver Receiver) bool { return receiver.Destination == destination })
}

// sameTeam reports whether the same people read both routes: they share a chat channel, and every other destination too.
// A shared tracker alone proves nothing, since it can show each team its own tickets.
func (r *Route) sameTeam(other *Route) bool {
	sameDestinations := slices.EqualFunc(r.Receivers, other.Receivers, func(a, b Receiver) bool { return a.Destination == b.Destination })
	return r.Name == other.Name || r.HasChat() && sameDestinations
}

// Routes are tried in order, and the last one takes whatever is left.
type Routes []Route

// For returns the route of a problem.
func (r Routes) For(place Place, cause diagnose.Cause) *Route {
	return r.first(func(route Route) bool { return route.Matches(place, cause) })
}

// Named returns the route of that name, or the last if the configuration no longer has it.
func (r Routes) Named(name string) *Route {
	return r.first(func(route Route) bool { return route.Name == name })
}

// Has reports whether the configuration has a route of that name.
func (r Routes) Has(name string) bool { return r.Named(name).Name == name }

// GoByNamespaceLabels reports whether a namespace's route can depend on its labels.
func (r Routes) GoByNamespaceLabels() bool {
	return slices.ContainsFunc(r, func(route Route) bool { return len(route.NamespaceLabels) > 0 })
}

func (r Routes) first(wanted func(Route) bool) *Route {
	if i := slices.IndexFunc(r, wanted); i >= 0 {
		return &r[i]
	}
	return &r[len(r)-1]
}

// Destinations returns those of one kind that any route leads to, sorted by name.
func (r Routes) Destinations(kind string) []v1alpha1.Destination {
	var destinations []v1alpha1.Destination
	for _, route := range r {
		for _, receiver := range route.Receivers {
			if receiver.Kind == kind {
				destinations = append(destinations, receiver.Destination)
			}
		}
	}
	slices.SortFunc(destinations, func(a, b v1alpha1.Destination) int { return cmp.Compare(a.Name, b.Name) })
	return slices.Compact(destinations)
}

// Routings sends each namespace down the route that it takes as a whole, whatever the labels of its workloads.
func (r Routes) Routings(cluster *state.Cluster, diagnosis *v1alpha1.Diagnosis, namespaces []string) []v1alpha1.Routing {
	var routings []v1alpha1.Routing
	for _, namespace := range namespaces {
		route := r.For(PlaceIn(cluster, diagnosis.Cluster, namespace), diagnose.Cause(diagnosis.Cause))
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
	// Alert is how the incident stands on the route. Its Route is the stored name, even if the configuration no longer has that.
	Alert v1alpha1.Alert
}

func audienceOf(incident *v1alpha1.Incident, route *Route, routing v1alpha1.Routing) Audience {
	if incident.Spec.IsLowHeadroom() {
		route = route.withoutPaging()
	}
	alert := ptr.Deref(incident.Status.AlertOf(routing.Route), v1alpha1.Alert{Route: routing.Route})
	return Audience{Route: route, Namespaces: routing.Namespaces, Alert: alert}
}

// Reaches reports whether the route leads to the destination, and the alert is severe enough for it.
func (a Audience) Reaches(destination v1alpha1.Destination) bool {
	return slices.ContainsFunc(a.Route.Receivers, func(receiver Receiver) bool {
		return receiver.Destination == destination && receiver.Accepts(a.Alert)
	})
}

// Audiences returns at least one, in the order of the routes.
func (r Routes) Audiences(incident *v1alpha1.Incident) []Audience {
	var audiences []Audience
	for _, routing := range incident.Status.Routings {
		audiences = append(audiences, audienceOf(incident, r.Named(routing.Route), routing))
	}
	if audiences == nil {
		last := &r[len(r)-1]
		return []Audience{audienceOf(incident, last, v1alpha1.Routing{Route: last.Name})}
	}
	rank := func(a Audience) int {
		return slices.IndexFunc(r, func(route Route) bool { return route.Name == a.Route.Name })
	}
	slices.SortFunc(audiences, func(a, b Audience) int { return cmp.Compare(rank(a), rank(b)) })
	return audiences
}

// AudiencesAt returns those of the incident's audiences that reach the destination.
func (r Routes) AudiencesAt(incident *v1alpha1.Incident, destination v1alpha1.Destination) []Audience {
	return slices.DeleteFunc(r.Audiences(incident), func(audience Audience) bool { return !audience.Reaches(destination) })
}

// Reach reports whether the incident is routed to the destination.
func (r Routes) Reach(incident *v1alpha1.Incident, destination v1alpha1.Destination) bool {
	return len(r.AudiencesAt(incident, destination)) > 0
}

// Mentions returns everyone whom the audiences' routes want notified at the destination, sorted.
func Mentions(audiences []Audience, destination v1alpha1.Destination) []string {
	var ids []string
	for _, audience := range audiences {
		for _, receiver := range audience.Route.Receivers {
			if receiver.Destination == destination {
				ids = append(ids, receiver.Mention...)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// RouteNames returns the names under which the audiences' alerts are stored.
func RouteNames(audiences []Audience) []string {
	names := make([]string, len(audiences))
	for i, audience := range audiences {
		names[i] = audience.Alert.Route
	}
	return names
}

// TicketRoute returns the first of the routes that would open a ticket on request and has none for the incident, or nil.
func TicketRoute(incident *v1alpha1.Incident, audiences []Audience) *Route {
	for _, audience := range audiences {
		tracker, found := audience.Route.Receiver(v1alpha1.KindTickets)
		ticket := incident.Status.TicketOf(audience.Alert.Route)
		onlyOnRequest := found && (tracker.OnRequest || !tracker.Accepts(audience.Alert))
		if onlyOnRequest && ticket.Key == "" && ticket.RequestedBy.IsZero() && !audience.Alert.SharesTicket {
			return audience.Route
		}
	}
	return nil
}

// FarLarger reports whether so many more objects are stuck than a team was told that it must be told again.
func FarLarger(blocked, told int) bool { return blocked >= 10*max(told, 1) }
