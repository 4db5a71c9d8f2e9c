package receiver

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// The states of a page. Those that a Sender is told of are Firing, Acknowledged and Resolved.
const (
	Firing       v1alpha1.DeliveryState = "Firing"
	Acknowledged v1alpha1.DeliveryState = "Acknowledged"
	Resolved     v1alpha1.DeliveryState = "Resolved"
	// acknowledging is stored before the call, so that a page which may have been silenced is not taken to be ringing.
	acknowledging v1alpha1.DeliveryState = "Acknowledging"
)

// Event is a change in the state of a page. Each time that a route has news, it gets a new page with a new Key.
type Event struct {
	State v1alpha1.DeliveryState
	Key   string
	Alert Alert
}

// Sender sends events to one receiver.
type Sender interface {
	// Send may be called again with the same State and Key, which the receiver must be able to take for a repeat.
	Send(context.Context, Event) error
	// Pages reports whether each Key wakes someone and stays open until it is resolved.
	// A storm then shares one, and a page that a newer one replaces is resolved.
	Pages() bool
}

// Source is the part of the Dispatcher that a Notifier uses.
type Source interface {
	Incidents() []*v1alpha1.Incident
	Incident(name string) *v1alpha1.Incident
	Routes() notify.Routes
	Fenced(context.Context) (context.Context, context.CancelFunc, error)
	Now() time.Time
}

const (
	maxRetryAfter = 10 * time.Minute
	// cardWait is how long after the news a page may wait for a card to link to.
	cardWait = 5 * time.Second
)

// Notifier turns deliveries into events for one Sender.
//
// In its records, ID is the Key of the last page, Told.OpenedAt the time of the news that it told, and Hash its severity.
// Pending holds the Key of a page that may or may not have been sent.
type Notifier struct {
	sender Sender
	source Source
	// pausedUntil is when the receiver may next be called.
	pausedUntil time.Time
}

// New returns the notifier for one destination.
func New(sender Sender, source Source) *Notifier { return &Notifier{sender: sender, source: source} }

// Notify makes the next step that the delivery calls for, if any.
func (n *Notifier) Notify(ctx context.Context, delivery notify.Delivery) error {
	err := n.step(ctx, delivery)
	if asked, limited := outcome.RetryAfter(err); limited {
		n.pausedUntil = n.source.Now().Add(min(asked, maxRetryAfter))
	}
	failure := ""
	if outcome.IsPermanent(err) {
		failure = err.Error()
	} else if err != nil {
		return err
	}
	if failure == delivery.Record.Failure {
		return err
	}
	return errors.Join(err, delivery.Record.Save(ctx, func(record *v1alpha1.DeliveryRecord) { record.Failure = failure }))
}

func isOpen(record v1alpha1.DeliveryRecord) bool { return record.ID != "" && record.State != Resolved }

func (n *Notifier) step(ctx context.Context, delivery notify.Delivery) error {
	record, alert := delivery.Record.DeliveryRecord, delivery.Alert()
	answered := alert.Acknowledged != nil || alert.Snooze != nil
	switch {
	case !IsFiring(delivery, n.source.Routes()):
		return n.resolve(ctx, delivery)
	case record.Pending != nil:
		return n.page(ctx, delivery)
	case alert.Snooze == nil && (!isOpen(record) || hasNews(delivery)):
		return n.page(ctx, delivery)
	case !isOpen(record):
		return nil
	case answered && record.State != Acknowledged:
		return n.acknowledge(ctx, delivery)
	case !answered && record.State != Firing && delivery.Incident.Status.NeedsAttention(delivery.Record.Route()):
		// The snooze is over.
		return n.page(ctx, delivery)
	}
	return nil
}

func hasNews(delivery notify.Delivery) bool {
	record, alert := delivery.Record, delivery.Alert()
	return !record.Told.OpenedAt.Equal(new(toldAt(alert))) || severityOf(alert).Compare(v1alpha1.Severity(record.Hash)) > 0
}

// toldAt is when the route last had news.
func toldAt(alert v1alpha1.Alert) metav1.Time {
	if alert.Told.At.After(alert.OpenedAt.Time) {
		return alert.Told.At
	}
	return alert.OpenedAt
}

// page stores a Key before it sends anything, so that whoever tries again sends the same one.
func (n *Notifier) page(ctx context.Context, delivery notify.Delivery) error {
	record, alert := delivery.Record, Describe(delivery)
	if record.Pending == nil {
		intent := v1alpha1.Intent{
			Marker: n.newKey(delivery, alert), Since: metav1.NewTime(n.source.Now().Truncate(time.Second)),
			Tells: v1alpha1.Checkpoint{OpenedAt: toldAt(delivery.Alert())},
		}
		err := record.Save(ctx, func(stored *v1alpha1.DeliveryRecord) {
			stored.Pending, stored.Hash = &intent, string(alert.Severity)
		})
		if err != nil {
			return err
		}
	}
	alert.CardURL = cmp.Or(alert.CardURL, n.awaitCard(ctx, delivery))
	key := record.Pending.Marker
	if !n.shared(delivery, key, isRinging) {
		if err := n.send(ctx, Event{Firing, key, alert}); err != nil {
			return err
		}
	}
	if err := n.resolveReplaced(ctx, delivery); err != nil {
		return err
	}
	return record.Save(ctx, func(stored *v1alpha1.DeliveryRecord) {
		stored.ID, stored.State, stored.Told, stored.Pending = key, Firing, stored.Pending.Tells, nil
	})
}

// awaitCard returns the address of the route's card, if that is posted in time. The waits of many incidents overlap.
func (n *Notifier) awaitCard(ctx context.Context, delivery notify.Delivery) (link string) {
	route, alert := delivery.Audience.Route, delivery.Alert()
	channel, hasChannel := route.Receiver(v1alpha1.KindSlack)
	if !hasChannel || !channel.Accepts(alert) || alert.Grouped() {
		return ""
	}
	left := min(toldAt(alert).Add(cardWait).Sub(n.source.Now()), cardWait)
	// Running out of time only leaves the link out.
	_ = wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, left, true, func(context.Context) (bool, error) {
		if incident := n.source.Incident(delivery.Incident.Name); incident != nil {
			link = route.Card(incident).URL
		}
		return link != "", nil
	})
	return link
}

func (n *Notifier) acknowledge(ctx context.Context, delivery notify.Delivery) error {
	record := delivery.Record
	if err := record.Save(ctx, func(stored *v1alpha1.DeliveryRecord) { stored.State = acknowledging }); err != nil {
		return err
	}
	if !n.shared(delivery, record.ID, isRinging) {
		if err := n.send(ctx, Event{Acknowledged, record.ID, Describe(delivery)}); err != nil {
			return err
		}
	}
	return record.Save(ctx, func(stored *v1alpha1.DeliveryRecord) { stored.State = Acknowledged })
}

// resolve never sends a pending page again, which would wake someone for a problem that is over.
func (n *Notifier) resolve(ctx context.Context, delivery notify.Delivery) error {
	record := delivery.Record
	key := record.ID
	if record.Pending != nil {
		if err := n.resolveReplaced(ctx, delivery); err != nil {
			return err
		}
		key = record.Pending.Marker
	} else if !isOpen(record.DeliveryRecord) {
		return nil
	}
	if err := n.release(ctx, delivery, key); err != nil {
		return err
	}
	return record.Save(ctx, func(stored *v1alpha1.DeliveryRecord) { stored.ID, stored.State, stored.Pending = key, Resolved, nil })
}

// resolveReplaced ends the page that the pending one takes the place of.
func (n *Notifier) resolveReplaced(ctx context.Context, delivery notify.Delivery) error {
	if !n.sender.Pages() || !isOpen(delivery.Record.DeliveryRecord) {
		return nil
	}
	return n.release(ctx, delivery, delivery.Record.ID)
}

// release resolves a page, unless another incident of its storm still needs it.
func (n *Notifier) release(ctx context.Context, delivery notify.Delivery, key string) error {
	if n.shared(delivery, key, isHolding) {
		return nil
	}
	return n.send(ctx, Event{Resolved, key, Describe(delivery)})
}

func (n *Notifier) send(ctx context.Context, event Event) error {
	if n.source.Now().Before(n.pausedUntil) {
		return fmt.Errorf("the receiver has asked not to be called until %s", n.pausedUntil.UTC().Format(time.TimeOnly+" UTC"))
	}
	ctx, cancel, err := n.source.Fenced(ctx)
	if err != nil {
		return err
	}
	defer cancel()
	return n.sender.Send(ctx, event)
}

func (n *Notifier) newKey(delivery notify.Delivery, alert Alert) string {
	key := stormKey(alert, delivery.Alert())
	if n.sender.Pages() && alert.Storm && hasNews(delivery) && key != delivery.Record.ID {
		return key
	}
	return "unstick-" + rand.Text()
}
