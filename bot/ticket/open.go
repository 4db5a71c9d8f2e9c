package ticket

import (
	"context"
	"errors"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// open gives the route its ticket, if it should have one here: one that was being made, an earlier incident's, or a new one.
func (u *update) open(ctx context.Context) error {
	if u.ticket.Pending != nil {
		if err := u.reach(ctx); err != nil {
			return err
		}
		if err := u.recoverWrite(ctx, u.tracker.Find); err != nil || u.ticket.Key != "" {
			return err
		}
	}
	earlier, wanted := u.wanted()
	if !wanted {
		return nil
	}
	err := u.ticket.Save(ctx, func(ticket *v1alpha1.DeliveryRecord) {
		ticket.Destination = u.destination
		ticket.Audience = v1alpha1.Routing{Route: u.ticket.Route(), Namespaces: u.delivery.Audience.Namespaces}
	})
	if err != nil {
		return err
	}
	if err := u.reach(ctx); err != nil {
		return err
	}
	if earlier != nil {
		return u.inherit(ctx, earlier)
	}
	content := u.content(ctx)
	body := content.body()
	return u.send(ctx, content.checkpoint(u.ticket.Told), func(ctx context.Context, marker string) (Ref, error) {
		return u.tracker.Create(ctx, content.title(), Text{body, marker})
	})
}

// inherit takes over an earlier incident's ticket, unless a person has closed, moved or deleted it.
func (u *update) inherit(ctx context.Context, incident *v1alpha1.Incident) error {
	earlier := u.source.Record(incident, u.destination, u.ticket.Audience)
	if earlier.Pending != nil {
		return errors.New("the ticket of incident " + incident.Name + " is still being written")
	}
	if err := u.refresh(ctx, earlier); err != nil {
		return err
	}
	if earlier.State == v1alpha1.TicketLeft {
		// This change brings the incident to every destination again, and another may now be chosen.
		return u.ticket.Save(ctx, func(ticket *v1alpha1.DeliveryRecord) { ticket.Name, ticket.Failure = "", "" })
	}
	// The earlier one gives it up first, so that there is no moment at which one closes what the other reopens.
	if err := earlier.Save(ctx, func(ticket *v1alpha1.DeliveryRecord) { ticket.PassedTo = u.delivery.Incident.UID }); err != nil {
		return err
	}
	return u.ticket.Save(ctx, func(ticket *v1alpha1.DeliveryRecord) {
		setRef(ticket, refOf(earlier))
		ticket.State = earlier.State
	})
}
