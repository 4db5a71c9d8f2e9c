package ticket

import (
	"slices"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// wanted reports whether the route should get a ticket at this tracker, and names the earlier incident whose ticket it takes over, if any.
func (u *update) wanted() (earlier *v1alpha1.Incident, wanted bool) {
	if !u.delivery.Routed() {
		return nil, false
	}
	route, alert, incident := u.delivery.Audience.Route, u.delivery.Alert(), u.delivery.Incident
	tracker, requested := trackerOf(route), !u.ticket.RequestedBy.IsZero()
	// Without a channel that takes this severity there is no digest, and a ticket may be all that the team gets.
	inDigest := alert.Grouping == v1alpha1.GroupedInStorm && slices.ContainsFunc(route.Receivers, func(receiver notify.Receiver) bool {
		return receiver.IsChat() && receiver.Accepts(alert)
	})
	heldBack := !u.delivery.Firing() || inDigest || alert.Snooze != nil || alert.SharesTicket
	if tracker.Destination != u.destination || heldBack && !requested {
		return nil, false
	}
	earlier = predecessor(u.source.Incidents(), incident, route)
	return earlier, earlier != nil || requested || !tracker.OnRequest
}

// predecessor returns the incident that last ended with the same finding and a ticket for the same route, or nil.
func predecessor(all []*v1alpha1.Incident, incident *v1alpha1.Incident, route *notify.Route) *v1alpha1.Incident {
	var latest *v1alpha1.Incident
	for _, other := range all {
		if other.Status.Ending == nil || other.Spec.FindingID != incident.Spec.FindingID {
			continue
		}
		ticket, ending := other.Status.TicketOf(route.Name), other.Status.Ending
		sameTracker := ticket.Destination == trackerOf(route).Destination
		notPassedOn := ticket.PassedTo == "" || ticket.PassedTo == incident.UID
		free := exists(ticket) && ticket.State != v1alpha1.TicketLeft && notPassedOn
		earlier := other.UID != incident.UID && !incident.Status.OpenedAt.Before(&other.Status.OpenedAt)
		if !sameTracker || !free || !earlier {
			continue
		}
		if latest == nil || latest.Status.Ending.At.Before(&ending.At) {
			latest = other
		}
	}
	return latest
}

// trackerOf returns the route's ticket receiver, whose name is empty if it has none.
func trackerOf(route *notify.Route) notify.Receiver {
	receiver, _ := route.Receiver(v1alpha1.KindTickets)
	return receiver
}

// exists reports whether the ticket has been made, or may have been.
func exists(ticket v1alpha1.DeliveryRecord) bool { return ticket.Key != "" || ticket.Pending != nil }
