package notify

import (
	"context"
	"slices"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Notifier serves one destination.
type Notifier interface {
	// Notify brings the destination up to date with an incident, or one step nearer: saving the record brings the next call.
	// It is called for each change, again after an error, and for every incident after a restart, so it must be idempotent:
	// if the record shows nothing new to tell, it makes no call. It is called once for each route that leads to the destination
	// or has a record there, unless that is a channel. Calls for one destination never overlap.
	Notify(context.Context, Delivery) error
}

// Scheduler is a Notifier that chooses the order and pace of its deliveries, in place of the Dispatcher's retry queue.
type Scheduler interface {
	Notifier
	// Schedule fetches deliveries from the Dispatcher, passes them to Notify, and reports its health, until the context ends.
	Schedule(context.Context)
}

// Factory returns the notifiers of one kind of destination, for one term of leadership.
// A notifier that needs more than its deliveries declares an interface for the part of the Dispatcher that it uses.
type Factory func(*Dispatcher) map[v1alpha1.Destination]Notifier

// Delivery is one incident for one receiver of one route. A channel gets one for all the routes that lead to it.
type Delivery struct {
	// View has only what the Audience may see, and only the alerts, timeline entries and records of its own routes.
	View
	// Audience has no Route if the incident is no longer routed to a channel, which may then see no team's objects.
	Audience Audience
	// Record is what the destination has been told so far.
	Record *Record

	destination v1alpha1.Destination
}

func newDelivery(whole View, destination v1alpha1.Destination, record *Record) Delivery {
	d := Delivery{Record: record, destination: destination}
	var audiences []Audience
	if route := record.Route(); route != "" {
		d.Audience = whole.AudienceOf(v1alpha1.Routing{Route: route, Namespaces: record.Audience.Namespaces})
		audiences = []Audience{d.Audience}
	} else {
		d.Audience, _ = whole.At(destination)
		audiences = slices.DeleteFunc(slices.Clone(whole.Audiences), func(audience Audience) bool { return !audience.Reaches(destination) })
	}
	if d.Routed() {
		d.View = whole.For(d.Audience).narrowedTo(audiences)
	} else {
		d.View = whole.redacted(whole.router.None(), nil).narrowedTo(nil)
	}
	d.Audience.Alert = d.Incident.Status.CombinedAlert()
	return d
}

// Routed reports whether the delivery has an audience.
func (d Delivery) Routed() bool { return d.Audience.Route != nil }

// Alert returns the route's own severity, grouping, acknowledgement and snooze.
func (d Delivery) Alert() v1alpha1.Alert { return d.Audience.Alert }

// Firing reports whether the problem is open on the route, and severe enough for the destination.
// A snooze, an acknowledgement or a storm does not change that.
func (d Delivery) Firing() bool {
	return d.Routed() && d.Incident.Status.Ending == nil && d.Alert().EndedAt == nil && d.Audience.Reaches(d.destination)
}

// Mentions returns the people and groups that the delivery's routes want notified at the destination.
func (d Delivery) Mentions() []string { return Mentions(d.Audiences, d.destination) }

// AudienceOf returns a route's audience. If the incident has since been routed elsewhere, that keeps the namespaces that it had.
func (v View) AudienceOf(routing v1alpha1.Routing) Audience {
	for _, audience := range v.Audiences {
		if audience.Route.Name == routing.Route {
			return audience
		}
	}
	route := v.router.Routes.Named(routing.Route)
	if route.Name != routing.Route {
		// A route that has left the configuration falls back on the last one's receivers.
		// It must not join that one's channel, and so come to see all that is routed there.
		route = &Route{Name: routing.Route, Receivers: slices.DeleteFunc(slices.Clone(route.Receivers), Receiver.IsChat)}
	}
	return audienceOf(v.Incident, route, routing)
}
