package command

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/unstick-bot/unstick/bot/approval"
	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Approvals takes people's decisions on fixes, and checks that they may make them. Its errors are sentences for the person.
type Approvals interface {
	// IsApprover reports whether the person may approve any action.
	IsApprover(context.Context, v1alpha1.Principal) bool
	// Approve returns an error that wraps approval.ErrMaybeApproved if it cannot tell whether the approval was stored.
	Approve(context.Context, approval.Click) error
	Form(ctx context.Context, incident string, by v1alpha1.Principal) (*v1alpha1.Form, error)
	Edit(ctx context.Context, incident string, by v1alpha1.Principal, choice v1alpha1.Choice) error
	// TurnedAway audits a press by a caller who was rejected.
	TurnedAway(ctx context.Context, by v1alpha1.Principal, reason error)
}

// Attention records the requests that change nothing in a cluster, each for some routes. It does not check who makes them.
type Attention interface {
	Acknowledge(ctx context.Context, incident string, by v1alpha1.Principal, routes ...string) error
	Snooze(ctx context.Context, incident string, by v1alpha1.Principal, duration time.Duration, routes ...string) error
	Ungroup(ctx context.Context, incident string, by v1alpha1.Principal, routes ...string) error
	RequestTicket(ctx context.Context, incident string, by v1alpha1.Principal, route *notify.Route) error
}

// Response is what to show after a press: at most one of Answer, Details and Form. With none, the card will show the result.
type Response struct {
	// Answer is for the caller alone, unless its SharedBy is set.
	Answer *Answer
	// Replaces is set where the answer should take the place of the private one whose button was pressed.
	Replaces bool
	Details  *layout.Details
	Form     *Form
}

var (
	errUnknownButton = errors.New("that button is not one of Unstick's")
	errNotRoutedHere = errors.New("that incident no longer exists, or is no longer routed to this channel")
)

// Press carries out a button's request, which is nil if the button could not be decoded.
func (h *Handler) Press(ctx context.Context, caller Caller, request grammar.Request) Response {
	if caller.Rejected != nil {
		h.config.Approvals.TurnedAway(ctx, caller.Principal, caller.Rejected)
		return afterChange(caller.Rejected)
	}
	attention, by := h.config.Attention, caller.Principal
	switch request := request.(type) {
	case grammar.Query:
		return Response{Answer: h.query(ctx, caller, request), Replaces: true}
	case grammar.Share:
		return h.share(caller, request.ID)
	case grammar.IncidentDetails:
		return showDetails(h.incidentDetails(ctx, h.detailsVisibility(ctx, caller), request.Incident))
	case grammar.FindingDetails:
		return showDetails(h.findingDetails(ctx, h.detailsVisibility(ctx, caller), request))
	case grammar.Approve:
		click := approval.Click{Incident: request.Incident, Round: request.Round, PlanHash: request.PlanHash, User: by}
		return afterChange(h.config.Approvals.Approve(ctx, click))
	case grammar.OpenPullRequest:
		click := approval.Click{Incident: request.Incident, Round: request.Round, PlanHash: request.Hash, User: by}
		return afterChange(h.config.RequestPullRequest(ctx, click))
	case grammar.Edit:
		return h.openForm(ctx, by, request.Incident)
	case grammar.Acknowledge:
		return h.ifRoutedHere(caller, request.Incident, func(_ *v1alpha1.Incident, here []notify.Audience) error {
			return attention.Acknowledge(ctx, request.Incident, by, notify.RouteNames(here)...)
		})
	case grammar.Snooze:
		return h.ifRoutedHere(caller, request.Incident, func(_ *v1alpha1.Incident, here []notify.Audience) error {
			return attention.Snooze(ctx, request.Incident, by, request.Duration, notify.RouteNames(here)...)
		})
	case grammar.OpenTicket:
		return h.ifRoutedHere(caller, request.Incident, func(incident *v1alpha1.Incident, here []notify.Audience) error {
			if route := notify.TicketRoute(incident, here); route != nil {
				return attention.RequestTicket(ctx, request.Incident, by, route)
			}
			// The button is out of date. With a ticket already there, nothing is left to do.
			if len(incident.Status.Tickets()) > 0 {
				return nil
			}
			return attention.RequestTicket(ctx, request.Incident, by, here[0].Route)
		})
	case grammar.ShowCard:
		if request.FromList {
			return h.showCardFromList(ctx, caller, request.Incident)
		}
		refused := h.ifRoutedHere(caller, request.Incident, func(_ *v1alpha1.Incident, here []notify.Audience) error {
			return attention.Ungroup(ctx, request.Incident, by, notify.RouteNames(here)...)
		})
		if refused.Answer != nil {
			return refused
		}
		return h.awaitCard(ctx, h.config.Router.VisibleTo(caller.Channel), caller.Channel, request.Incident)
	}
	return afterChange(errUnknownButton)
}

// afterChange says nothing on success.
func afterChange(err error) Response {
	switch {
	case err == nil:
		return Response{}
	case errors.Is(err, approval.ErrMaybeApproved):
		return Response{Answer: notice("Not confirmed: " + err.Error() + ".")}
	}
	return Response{Answer: withApprovers(notice("Nothing was changed: "+err.Error()+"."), err)}
}

// ifRoutedHere lets anyone in a channel act on the incidents that are routed to it, for the routes that lead there.
func (h *Handler) ifRoutedHere(caller Caller, name string, act func(*v1alpha1.Incident, []notify.Audience) error) Response {
	if incident := h.config.Incidents.Get(name); incident != nil {
		if here := h.config.Router.Routes.AudiencesAt(incident, caller.Channel); len(here) > 0 {
			return afterChange(act(incident, here))
		}
	}
	return afterChange(errNotRoutedHere)
}

func (h *Handler) showCardFromList(ctx context.Context, caller Caller, name string) Response {
	visibility := h.buttonVisibility(ctx, caller)
	view, err := h.visibleIncident(visibility, name)
	if err == nil {
		err = h.config.Attention.Ungroup(ctx, name, caller.Principal, notify.RouteNames(view.Audiences)...)
	}
	if err != nil {
		return Response{Answer: Failure(err)}
	}
	return h.awaitCard(ctx, visibility, caller.Channel, name)
}

// awaitCard answers with a link to the card that was asked for, unless that takes too long to post.
func (h *Handler) awaitCard(ctx context.Context, visibility notify.Visibility, channel v1alpha1.Destination, name string) Response {
	const posted, interval = "Its card has been posted.", 100 * time.Millisecond
	var link string
	err := wait.PollUntilContextTimeout(ctx, interval, h.config.CardTimeout, true, func(context.Context) (bool, error) {
		if incident := h.config.Incidents.Get(name); incident != nil {
			link = h.cardLink(visibility, channel, incident)
		}
		return link != "", nil
	})
	if err != nil {
		return Response{Answer: notice("Its card is on its way to the channel that it is routed to. For a link, type: /diagnose " + name)}
	}
	return Response{Answer: &Answer{Title: posted, Blocks: []Block{Row{posted, Button{"Open card", grammar.OpenLink{URL: link}}}}}}
}
