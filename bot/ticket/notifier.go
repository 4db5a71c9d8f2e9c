package ticket

import (
	"context"
	"errors"
	"time"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/internal/restcall"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Source is what tickets need beyond a delivery: an incident that recurs takes over the ticket of an earlier one.
type Source interface {
	Incidents() []*v1alpha1.Incident
	Record(*v1alpha1.Incident, v1alpha1.Destination, v1alpha1.Routing) *notify.Record
	Fenced(context.Context) (context.Context, context.CancelFunc, error)
	Now() time.Time
}

// maxRetryAfter bounds the wait that a tracker can ask for.
const maxRetryAfter = time.Hour

// Notifier keeps the tickets of one tracker.
type Notifier struct {
	destination v1alpha1.Destination
	tracker     Tracker
	source      Source
	names       notify.Namer
	// pausedUntil is when the tracker may next be called. Its rate limits are the token's, so every ticket waits.
	pausedUntil time.Time
}

// New returns the notifier for the ticket destination of that name. names may be nil.
func New(name string, tracker Tracker, source Source, names notify.Namer) *Notifier {
	return &Notifier{destination: v1alpha1.TicketTracker(name), tracker: tracker, source: source, names: names}
}

// Notifiers returns the factory for trackers, given by name. names may be nil.
func Notifiers(trackers map[string]Tracker, names notify.Namer) notify.Factory {
	return func(dispatcher *notify.Dispatcher) map[v1alpha1.Destination]notify.Notifier {
		notifiers := map[v1alpha1.Destination]notify.Notifier{}
		for name, tracker := range trackers {
			notifiers[v1alpha1.TicketTracker(name)] = New(name, tracker, dispatcher, names)
		}
		return notifiers
	}
}

// Notify brings a route's ticket up to date, if it is this tracker's. With nothing to tell, it makes no call.
func (n *Notifier) Notify(ctx context.Context, delivery notify.Delivery) error {
	u := &update{Notifier: n, delivery: delivery, ticket: delivery.Record}
	err := u.run(ctx)
	if wait, asked := outcome.RetryAfter(err); asked {
		n.pausedUntil = n.source.Now().Add(min(wait, maxRetryAfter))
	}
	refused, permanent := errors.AsType[*restcall.Refusal](err)
	transient := err != nil && !permanent
	failure := ""
	if permanent {
		failure = oneLine(refused.Error(), maxLine)
	}
	if u.ticket.Destination != n.destination || transient || failure == u.ticket.Failure {
		return err
	}
	return errors.Join(err, u.ticket.Save(ctx, func(ticket *v1alpha1.DeliveryRecord) { ticket.Failure = failure }))
}
