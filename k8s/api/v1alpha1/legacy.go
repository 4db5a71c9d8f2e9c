package v1alpha1

import (
	"slices"

	apiequality "k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// The first release stored Slack's records in status.cards and the ticket's in status.ticket, and they are still stored there.
// Its CRD prunes status.deliveries, and its binary drops that field with each write. If a card or a ticket were recorded only there,
// an upgrade in the wrong order, an old replica that takes the lease, or a rollback would make a second one.

// Card is the stored form of a Slack message's DeliveryRecord.
type Card struct {
	Channel   string `json:"channel"`
	Timestamp string `json:"timestamp,omitempty"`
	// Link is the message's address.
	Link string `json:"link,omitempty"`
	// Content is a hash of what the card last showed. It outlasts a card that someone deletes.
	Content string `json:"content,omitempty"`
	// Told is the number of the last timeline entry in the thread.
	Told int `json:"told,omitempty"`
	// Mentions is nil for a card that was posted before they were recorded.
	Mentions *Mentions `json:"mentions,omitempty"`
	// PostingSince is set before each post and cleared after it. While it is set, the post may or may not have been made.
	PostingSince *metav1.Time `json:"postingSince,omitempty"`
}

// Record returns the card as a delivery record.
func (c Card) Record() DeliveryRecord {
	record := DeliveryRecord{
		Destination: SlackChannel(c.Channel), ID: c.Timestamp, URL: c.Link, Hash: c.Content, Told: Checkpoint{Entry: c.Told}, Mentions: c.Mentions,
	}
	if c.PostingSince != nil {
		record.Pending = &Intent{Since: *c.PostingSince}
	}
	return record
}

// CardOf returns the stored form of a Slack message's record.
func CardOf(r DeliveryRecord) Card {
	card := Card{Channel: r.Name, Timestamp: r.ID, Link: r.URL, Content: r.Hash, Told: r.Told.Entry, Mentions: r.Mentions}
	if r.Pending != nil {
		card.PostingSince = new(r.Pending.Since)
	}
	return card
}

// Ticket is the stored form of a ticket's DeliveryRecord.
type Ticket struct {
	// RequestedBy is the person who asked for the ticket, and Route is that of the card on which they asked.
	// +optional
	RequestedBy Principal `json:"requestedBy,omitzero"`
	Route       string    `json:"route,omitempty"`
	// Destination names the tracker that has the ticket, and Audience is whom the ticket is for.
	Destination string `json:"destination,omitempty"`
	// +optional
	Audience Routing `json:"audience,omitzero"`

	// Key is the tracker's name for the ticket, such as OPS-12 or #34. It, URL and ID are set once the ticket exists.
	Key string `json:"key,omitempty"`
	URL string `json:"url,omitempty"`
	// ID tells the ticket from one with the same key in another repository or on another site.
	ID    string        `json:"id,omitempty"`
	State DeliveryState `json:"state,omitempty"`
	// +optional
	Told Checkpoint `json:"told,omitzero"`
	// Pending is set before the ticket or a comment is sent, and cleared after. While it is set, that may or may not have been made.
	Pending *Intent `json:"pending,omitempty"`
	// PassedTo is the later incident that has taken the ticket over.
	PassedTo types.UID `json:"passedTo,omitempty"`
	// Failure is the tracker's last refusal, while it lasts, and what a person can do about it.
	Failure string `json:"failure,omitempty"`
}

func (t *Ticket) record() DeliveryRecord {
	return DeliveryRecord{
		Destination: TicketTracker(t.Destination), RequestedBy: t.RequestedBy, RequestedOn: t.Route, Audience: t.Audience,
		ID: t.ID, Key: t.Key, URL: t.URL, State: t.State, Told: t.Told, Pending: t.Pending, PassedTo: t.PassedTo, Failure: t.Failure,
	}
}

func ticketOf(r DeliveryRecord) *Ticket {
	return &Ticket{
		Destination: r.Name, RequestedBy: r.RequestedBy, Route: r.RequestedOn, Audience: r.Audience,
		ID: r.ID, Key: r.Key, URL: r.URL, State: r.State, Told: r.Told, Pending: r.Pending, PassedTo: r.PassedTo, Failure: r.Failure,
	}
}

// unpackDeliveries moves the cards and the first ticket into Deliveries.
func (p *Progress) unpackDeliveries() {
	add := func(record DeliveryRecord) {
		if p.deliveryIndex(record.Destination, record.Route()) >= 0 {
			return
		}
		// The stored ticket stays the first, and so stays where the first release reads it.
		at := slices.IndexFunc(p.Deliveries, func(other DeliveryRecord) bool { return other.Kind == KindTickets })
		if at < 0 || record.Kind != KindTickets {
			at = len(p.Deliveries)
		}
		p.Deliveries = slices.Insert(p.Deliveries, at, record)
	}
	for _, card := range p.StoredCards {
		add(card.Record())
	}
	if p.StoredTicket != nil {
		add(p.StoredTicket.record())
	}
	p.StoredCards, p.StoredTicket = nil, nil
}

// PackDeliveries prepares an incident for storing, and Migrate undoes it. It moves Slack's records and the first ticket's to their
// stored form. A record that uses a field which that form lacks stays in Deliveries too.
func (p *Progress) PackDeliveries() {
	p.Deliveries = slices.DeleteFunc(slices.Clone(p.Deliveries), func(record DeliveryRecord) bool {
		switch {
		case record.Kind == KindSlack:
			card := CardOf(record)
			p.StoredCards = append(p.StoredCards, card)
			return apiequality.Semantic.DeepEqual(card.Record(), record)
		case record.Kind == KindTickets && p.StoredTicket == nil:
			p.StoredTicket = ticketOf(record)
			return apiequality.Semantic.DeepEqual(p.StoredTicket.record(), record)
		}
		return false
	})
}

// PackAlerts prepares an incident for storing, and Migrate undoes it. It sums up the alerts in the fields that the first release
// had for all routes together, so that a rollback or an old CRD does not repeat a reminder or turn a digest into cards.
func (p *Progress) PackAlerts() {
	all := p.CombinedAlert()
	p.StoredStorm, p.StoredAcknowledged, p.StoredSnooze, p.StoredReminded = p.AnyAlert(Alert.Grouped), all.Acknowledged, nil, nil
	if snooze := all.Snooze; snooze != nil {
		p.StoredSnooze = &Snooze{User: snooze.User, At: snooze.At, Until: snooze.Until}
	}
	for _, alert := range p.Alerts {
		if alert.Reminded {
			p.StoredReminded = append(p.StoredReminded, alert.Route)
		}
	}
}

// unpackAlerts gives each route an alert where the incident was stored with none. The route is taken to know all that is blocked.
func (i *Incident) unpackAlerts() {
	status := &i.Status
	if len(status.Alerts) == 0 {
		for _, routing := range status.Routings {
			status.Alerts = append(status.Alerts, i.legacyAlert(routing))
		}
	}
	status.StoredStorm, status.StoredAcknowledged, status.StoredSnooze, status.StoredReminded = false, nil, nil, nil
}

func (i *Incident) legacyAlert(routing Routing) Alert {
	spec, status := &i.Spec, &i.Status
	alert := Alert{
		Route: routing.Route, OpenedAt: status.OpenedAt, Blocked: spec.AffectedCount,
		Told:         Told{At: status.OpenedAt, Blocked: spec.AffectedCount},
		Acknowledged: status.StoredAcknowledged.DeepCopy(), Snooze: status.StoredSnooze.DeepCopy(),
		Reminded: slices.Contains(status.StoredReminded, routing.Route),
		// An incident had one ticket, whichever routes it took.
		SharesTicket: slices.ContainsFunc(status.Tickets(), func(ticket DeliveryRecord) bool {
			return ticket.IsTicketed() && ticket.Route() != routing.Route
		}),
	}
	if status.StoredStorm {
		alert.Grouping = GroupedInStorm
	}
	// Where only some workloads are stored, neither list would be whole.
	if spec.WorkloadCount == 0 {
		var workloads, namespaces []string
		for _, workload := range spec.Workloads {
			workloads, namespaces = append(workloads, WorkloadHash(workload)), append(namespaces, ShortHash(workload.Namespace))
		}
		alert.Workloads, alert.Told.Namespaces = HashList(workloads), HashList(namespaces)
	}
	if alert.Snooze != nil {
		alert.Snooze.Blocked, alert.Snooze.Workloads = alert.Blocked, alert.Workloads
	}
	return alert
}
