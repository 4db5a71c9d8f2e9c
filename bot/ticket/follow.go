package ticket

import (
	"context"
	"errors"
	"slices"
	"time"

	apiequality "k8s.io/apimachinery/pkg/api/equality"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// follow brings an existing ticket up to date.
func (u *update) follow(ctx context.Context) error {
	current := u.content(ctx)
	if !u.isBehind(current) || u.cameBackForOthers() {
		return nil
	}
	if err := u.reach(ctx); err != nil {
		return err
	}
	if err := u.refresh(ctx, u.ticket); err != nil {
		return err
	}
	if u.ticket.State == v1alpha1.TicketLeft {
		return u.ticket.Save(ctx, func(ticket *v1alpha1.DeliveryRecord) {
			ticket.Told, ticket.Pending = current.checkpoint(ticket.Told), nil
		})
	}
	var failures error
	for _, step := range []func(context.Context, *content) error{u.reopen, u.comment, u.close} {
		err := step(ctx, current)
		failures = errors.Join(failures, err)
		// A workflow that will not reopen can still take a comment, and a refused comment need not keep a ticket open.
		if err != nil && !outcome.IsPermanent(err) {
			break
		}
	}
	return failures
}

// cameBackForOthers reports whether the ticket is closed, and the incident has since opened again only on routes that it does not serve.
func (u *update) cameBackForOthers() bool {
	if u.ticket.State != v1alpha1.TicketClosed || u.delivery.Alert().EndedAt == nil {
		return false
	}
	return !slices.ContainsFunc(u.source.Incidents(), func(whole *v1alpha1.Incident) bool {
		return whole.UID == u.delivery.Incident.UID && whole.Status.AnyAlert(func(alert v1alpha1.Alert) bool { return alert.SharesTicket })
	})
}

func (u *update) isBehind(content *content) bool {
	wanted := v1alpha1.TicketOpen
	if content.closes() {
		wanted = v1alpha1.TicketClosed
	}
	state := u.ticket.State
	// A ticket that an earlier ending closed is not reopened only to wait for a commit.
	closedBefore := state == v1alpha1.TicketClosed && content.Incident.Status.Ending != nil
	inPlace := state == wanted || closedBefore || state == v1alpha1.TicketKeptOpen || state == v1alpha1.TicketLeft
	return !inPlace || u.ticket.Pending != nil || !apiequality.Semantic.DeepEqual(content.checkpoint(u.ticket.Told), u.ticket.Told)
}

// refresh learns what people have done to a ticket.
func (u *update) refresh(ctx context.Context, record *notify.Record) error {
	seen, err := u.tracker.Get(ctx, refOf(record))
	if err != nil {
		return err
	}
	return record.Save(ctx, func(ticket *v1alpha1.DeliveryRecord) {
		setRef(ticket, seen.Ref)
		ticket.State = stateAfter(ticket.State, seen.Status)
	})
}

// stateAfter takes any change that the bot did not intend for a person's.
func stateAfter(state v1alpha1.DeliveryState, seen Status) v1alpha1.DeliveryState {
	underWay := state == v1alpha1.TicketClosing || state == v1alpha1.TicketReopening
	switch {
	case seen == Open && (underWay || state == v1alpha1.TicketOpen):
		return v1alpha1.TicketOpen
	case seen == Open:
		return v1alpha1.TicketKeptOpen
	case seen == Closed && (underWay || state == v1alpha1.TicketClosed):
		return v1alpha1.TicketClosed
	}
	return v1alpha1.TicketLeft
}

func (u *update) comment(ctx context.Context, content *content) error {
	if u.ticket.Pending != nil {
		if err := u.recoverWrite(ctx, u.findComment); err != nil {
			return err
		}
	}
	blocks := content.comment(u.ticket.Told)
	if len(blocks) == 0 {
		return u.ticket.Save(ctx, func(ticket *v1alpha1.DeliveryRecord) { ticket.Told = content.checkpoint(ticket.Told) })
	}
	return u.send(ctx, content.checkpoint(u.ticket.Told), func(ctx context.Context, marker string) (Ref, error) {
		return refOf(u.ticket), u.tracker.Comment(ctx, refOf(u.ticket), Text{blocks, marker})
	})
}

func (u *update) findComment(ctx context.Context, marker string, _ time.Duration) (*Ref, error) {
	ref := refOf(u.ticket)
	if found, err := u.tracker.HasComment(ctx, ref, marker); !found {
		return nil, err
	}
	return &ref, nil
}

func (u *update) close(ctx context.Context, content *content) error {
	if !content.closes() || u.ticket.State != v1alpha1.TicketOpen {
		return nil
	}
	return u.move(ctx, v1alpha1.TicketClosing, v1alpha1.TicketClosed, func(ctx context.Context, ref Ref) error {
		return u.tracker.Close(ctx, ref, content.Incident.Status.Ending.Phase)
	})
}

func (u *update) reopen(ctx context.Context, content *content) error {
	if content.Incident.Status.Ending != nil || u.ticket.State != v1alpha1.TicketClosed {
		return nil
	}
	return u.move(ctx, v1alpha1.TicketReopening, v1alpha1.TicketOpen, u.tracker.Reopen)
}

func (u *update) move(ctx context.Context, during, after v1alpha1.DeliveryState, call func(context.Context, Ref) error) error {
	if err := u.ticket.Save(ctx, func(ticket *v1alpha1.DeliveryRecord) { ticket.State = during }); err != nil {
		return err
	}
	ctx, cancel, err := u.source.Fenced(ctx)
	if err != nil {
		return err
	}
	defer cancel()
	if err := call(ctx, refOf(u.ticket)); err != nil {
		return err
	}
	return u.ticket.Save(ctx, func(ticket *v1alpha1.DeliveryRecord) { ticket.State = after })
}
