// Package attention records the requests that change how an incident is announced: acknowledge, snooze, ungroup and open a ticket.
//
// Each is for the routes that it names, and changes nothing for any other. With none named it is for all that the incident takes now.
package attention

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Requests records what people ask of an incident. Each error is a sentence for the person.
type Requests struct {
	Incidents *incidents.Store
	Now       func() time.Time
}

var errEnded = errors.New("that incident has ended")

// request is what one person asks. apply reports whether it changed the alert.
type request struct {
	entry v1alpha1.Entry
	// evenIfEnded allows it on an incident that has ended.
	evenIfEnded bool
	apply       func(*v1alpha1.Alert) bool
}

func (r *Requests) record(ctx context.Context, name string, routes []string, asked request) error {
	return r.Incidents.Transition(ctx, name, func(incident *v1alpha1.Incident) error {
		if incident.Status.Ending != nil && !asked.evenIfEnded {
			return errEnded
		}
		for i := range incident.Status.Alerts {
			alert := &incident.Status.Alerts[i]
			meant := alert.LeftAt == nil && (len(routes) == 0 || slices.Contains(routes, alert.Route))
			if meant && asked.apply(alert) {
				asked.entry.Route = alert.Route
				incidents.AddEntry(incident, r.Now(), asked.entry)
			}
		}
		return nil
	})
}

// Acknowledge records that someone is on it, which stops the reminder.
func (r *Requests) Acknowledge(ctx context.Context, name string, user v1alpha1.Principal, routes ...string) error {
	return r.record(ctx, name, routes, request{
		entry: v1alpha1.Entry{Reason: v1alpha1.ReasonAcknowledged, User: user, Text: "is on it."},
		apply: func(alert *v1alpha1.Alert) bool {
			if alert.Acknowledged != nil {
				return false
			}
			alert.Acknowledged = &v1alpha1.Acknowledgement{User: user, At: *incidents.Stamp(r.Now())}
			return true
		},
	})
}

const longestSnooze = 7 * 24 * time.Hour

// Snooze stops notifications for a while, of the incident as it is now and of any recurrence that is no more. Zero ends a snooze.
func (r *Requests) Snooze(ctx context.Context, name string, user v1alpha1.Principal, span time.Duration, routes ...string) error {
	switch {
	case span < 0 || span > longestSnooze:
		return errors.New("a snooze lasts at most " + text.Duration(longestSnooze))
	case span == 0:
		return r.endSnooze(ctx, name, user, routes)
	}
	return r.record(ctx, name, routes, request{
		entry: v1alpha1.Entry{Reason: v1alpha1.ReasonSnoozed, User: user, Text: text.Sprintf("snoozed this for %s.", text.Duration(span))},
		apply: func(alert *v1alpha1.Alert) bool {
			alert.Snooze = &v1alpha1.Snooze{
				User: user, At: *incidents.Stamp(r.Now()), Until: *incidents.Stamp(r.Now().Add(span)),
				Blocked: alert.Blocked, Workloads: alert.Workloads,
			}
			return true
		},
	})
}

func (r *Requests) endSnooze(ctx context.Context, name string, user v1alpha1.Principal, routes []string) error {
	return r.record(ctx, name, routes, request{
		entry: v1alpha1.Entry{Reason: v1alpha1.ReasonUnsnoozed, User: user, Text: "ended the snooze."}, evenIfEnded: true,
		apply: func(alert *v1alpha1.Alert) bool {
			snoozed := alert.Snooze != nil
			alert.Snooze = nil
			return snoozed
		},
	})
}

// Ungroup takes an incident out of its digest, so that it is announced on its own.
func (r *Requests) Ungroup(ctx context.Context, name string, user v1alpha1.Principal, routes ...string) error {
	return r.record(ctx, name, routes, request{
		entry: v1alpha1.Entry{Reason: v1alpha1.ReasonUngrouped, User: user, Text: "asked for this card."},
		apply: func(alert *v1alpha1.Alert) bool {
			grouped := alert.Grouped()
			alert.Grouping = ""
			return grouped
		},
	})
}

// RequestTicket asks for a ticket of the route's own, at its tracker.
func (r *Requests) RequestTicket(ctx context.Context, name string, user v1alpha1.Principal, route *notify.Route) error {
	if _, found := route.Receiver(v1alpha1.KindTickets); !found {
		return errors.New("this channel's route has no ticket destination")
	}
	return r.Incidents.Transition(ctx, name, func(incident *v1alpha1.Incident) error {
		if ticket := incident.Status.TicketOf(route.Name); ticket.Key == "" && ticket.RequestedBy.IsZero() {
			ticket.RequestedBy, ticket.RequestedOn = user, route.Name
			incident.Status.SetDelivery(ticket)
			incidents.AddEntry(incident, r.Now(), v1alpha1.Entry{
				Reason: v1alpha1.ReasonTicketRequested, User: user, Route: route.Name,
				Text: "asked for a ticket.",
			})
		}
		return nil
	})
}
