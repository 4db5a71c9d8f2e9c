package ticket

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// update is one attempt to bring one incident's ticket up to date. It can stop at any point, and the next carries on.
type update struct {
	*Notifier
	delivery notify.Delivery
	ticket   *notify.Record
}

func (u *update) run(ctx context.Context) error {
	ownedElsewhere := u.ticket.Destination != u.destination || u.ticket.PassedTo != ""
	if exists(u.ticket.DeliveryRecord) && ownedElsewhere {
		return nil
	}
	if u.ticket.Key == "" {
		if err := u.open(ctx); err != nil || u.ticket.Key == "" {
			return err
		}
	}
	return u.follow(ctx)
}

// reach comes before any other call to the tracker, so that a bad token is not taken for a missing ticket.
func (u *update) reach(ctx context.Context) error {
	if u.source.Now().Before(u.pausedUntil) {
		return fmt.Errorf("the tracker has asked not to be called until %s", u.pausedUntil.UTC().Format(time.TimeOnly+" UTC"))
	}
	return u.tracker.Reach(ctx)
}

func refOf(ticket *notify.Record) Ref { return Ref{ticket.ID, ticket.Key, ticket.URL} }

func setRef(ticket *v1alpha1.DeliveryRecord, ref Ref) {
	ticket.ID, ticket.Key, ticket.URL = ref.ID, ref.Key, ref.URL
}

// send makes a ticket or a comment, with a marker in its text.
func (u *update) send(ctx context.Context, tells v1alpha1.Checkpoint, write func(ctx context.Context, marker string) (Ref, error)) error {
	intent := v1alpha1.Intent{Marker: rand.Text(), Since: metav1.NewTime(u.source.Now()), Tells: tells}
	return u.ticket.SendOnce(ctx, intent, func(ctx context.Context) (notify.Change, error) {
		ref, err := write(ctx, intent.Marker)
		return written(ref), err
	})
}

// writeExpires is how long after it was begun a write may still take effect.
const writeExpires = time.Minute

// recoverWrite learns whether the pending write was made. find returns the ticket that has the marker, or nil.
func (u *update) recoverWrite(ctx context.Context, find func(ctx context.Context, marker string, age time.Duration) (*Ref, error)) error {
	age := u.source.Now().Sub(u.ticket.Pending.Since.Time)
	return u.ticket.Recover(ctx, age.Abs() >= writeExpires, func(ctx context.Context) (notify.Change, error) {
		found, err := find(ctx, u.ticket.Pending.Marker, age)
		if found == nil {
			return nil, err
		}
		return written(*found), err
	})
}

// written records that the pending write was made.
func written(ref Ref) notify.Change {
	return func(ticket *v1alpha1.DeliveryRecord) {
		if ticket.Key == "" {
			ticket.State = v1alpha1.TicketOpen
		}
		setRef(ticket, ref)
		ticket.Told = ticket.Pending.Tells
	}
}

func (u *update) content(ctx context.Context) *content {
	s := newContent(u.delivery.View, func(user v1alpha1.Principal) string { return notify.NameOf(ctx, u.names, user) })
	if u.delivery.Routed() {
		if card := u.delivery.Audience.Route.Card(u.delivery.Incident); isPlainAddress(card.URL) {
			s.cardURL, s.chat = card.URL, card.Kind
		}
	}
	return s
}
