package v1alpha1

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Destination is one place where people are told of incidents.
type Destination struct {
	// Kind names the system, such as slack.
	Kind string `json:"kind"`
	// Name is the place within that system, such as a channel's id.
	Name string `json:"name,omitempty"`
}

// The kinds that the first stored format had fields for. Any other kind is declared by its own package.
const (
	KindSlack   = "slack"
	KindTickets = "tickets"
)

// SlackChannel returns the destination for a channel's id.
func SlackChannel(id string) Destination { return Destination{Kind: KindSlack, Name: id} }

// TicketTracker returns the destination for a name under tickets in the configuration.
func TicketTracker(name string) Destination { return Destination{Kind: KindTickets, Name: name} }

// IsChat reports whether the destination is a channel, whose members all read everything that is posted there.
func (d Destination) IsChat() bool { return d.Kind == KindSlack }

// String is the name in logs and metrics, such as slack/C012AB3CD.
func (d Destination) String() string { return d.Kind + "/" + d.Name }

// recordKey is the same for all destinations that share a route's record.
// A route has one ticket for an incident, so the trackers share one, and its Name says which of them has the ticket.
func (d Destination) recordKey() Destination {
	if d.Kind == KindTickets {
		d.Name = ""
	}
	return d
}

// DeliveryRecord is what one destination has been told of an incident. Each kind uses the fields that it needs.
// A channel has one for all the routes that lead to it. Any other destination has one for each.
type DeliveryRecord struct {
	Destination `json:",inline"`
	// RequestedBy is the person who asked for the delivery, and RequestedOn is the route on whose card they asked.
	// +optional
	RequestedBy Principal `json:"requestedBy,omitzero"`
	RequestedOn string    `json:"requestedOn,omitempty"`
	// Audience is the route that the record is for, even if the incident is later routed elsewhere. A channel's has none.
	// +optional
	Audience Routing `json:"audience,omitzero"`

	// ID is the destination's own id for the message, ticket or alert. It is set once that exists.
	ID string `json:"id,omitempty"`
	// Key is its name for people, such as OPS-12 or #34.
	Key   string        `json:"key,omitempty"`
	URL   string        `json:"url,omitempty"`
	State DeliveryState `json:"state,omitempty"`
	// Hash is of the content that was last sent. It outlasts a message that someone deletes.
	Hash string `json:"hash,omitempty"`
	// +optional
	Told Checkpoint `json:"told,omitzero"`
	// Mentions is nil for a message that was posted before they were recorded.
	Mentions *Mentions `json:"mentions,omitempty"`
	// Pending is set before a write and cleared after it. While it is set, the write may or may not have been made.
	Pending *Intent `json:"pending,omitempty"`
	// PassedTo is the later incident that has taken the delivery over.
	PassedTo types.UID `json:"passedTo,omitempty"`
	// Failure is the destination's last refusal, while it lasts, and what a person can do about it.
	Failure string `json:"failure,omitempty"`
}

// DeliveryState is the state of a ticket or an alert. Each kind of destination has its own values.
type DeliveryState string

// The states of a ticket. Closing and Reopening are stored before the call, so that after a crash its effect is not taken for a person's.
const (
	TicketOpen      DeliveryState = "Open"
	TicketClosing   DeliveryState = "Closing"
	TicketClosed    DeliveryState = "Closed"
	TicketReopening DeliveryState = "Reopening"
	// TicketKeptOpen means that a person reopened it, so it is theirs to close.
	TicketKeptOpen DeliveryState = "KeptOpen"
	// TicketLeft means that a person closed, moved or deleted it, so it is left alone.
	TicketLeft DeliveryState = "Left"
)

// Checkpoint is how much of an incident a destination has been told.
type Checkpoint struct {
	// Entry is the number of the last timeline entry that was sent.
	Entry     int    `json:"entry,omitempty"`
	FindingID string `json:"findingID,omitempty"`
	// +optional
	OpenedAt metav1.Time `json:"openedAt,omitzero"`
	Ending   Phase       `json:"ending,omitempty"`
	// Linked is set once the destination has the address of the card.
	Linked bool `json:"linked,omitempty"`
}

// Intent is a write to a destination that is about to be made.
type Intent struct {
	// Marker is a random word in the text, by which the write is recognised after a lost reply.
	// It is empty where the write carries another id.
	Marker string      `json:"marker"`
	Since  metav1.Time `json:"since"`
	// Tells is what the destination will have been told once the write is made.
	Tells Checkpoint `json:"tells"`
}

// Mentions says whom a message and its replies have notified. A mention that an edit adds notifies nobody.
type Mentions struct {
	// IDs are the destination's ids of people and groups.
	IDs []string `json:"ids,omitempty"`
	// Posts counts the posts that have set IDs, and At is the time of the last.
	Posts int         `json:"posts,omitempty"`
	At    metav1.Time `json:"at"`
}

// Route names the route that the record is for. It is empty for a channel's.
func (r DeliveryRecord) Route() string { return cmp.Or(r.Audience.Route, r.RequestedOn) }

// Delivery returns a copy of the destination's first record, which for a channel is the only one. It is empty if there is none.
func (p *Progress) Delivery(destination Destination) DeliveryRecord {
	for _, record := range p.Deliveries {
		if record.recordKey() == destination.recordKey() {
			return record
		}
	}
	return DeliveryRecord{Destination: destination.recordKey()}
}

// DeliveriesTo returns copies of all the destination's records. For a tracker those are the tickets of every tracker.
func (p *Progress) DeliveriesTo(destination Destination) []DeliveryRecord {
	return slices.DeleteFunc(slices.Clone(p.Deliveries), func(record DeliveryRecord) bool {
		return record.recordKey() != destination.recordKey()
	})
}

// DeliveryFor returns a copy of the destination's record for a route, or a new one. A channel's takes the zero Routing.
func (p *Progress) DeliveryFor(destination Destination, routing Routing) DeliveryRecord {
	if i := p.deliveryIndex(destination, routing.Route); i >= 0 {
		return p.Deliveries[i]
	}
	return DeliveryRecord{Destination: destination.recordKey(), Audience: routing}
}

// SetDelivery adds or replaces the record of its destination and route.
func (p *Progress) SetDelivery(record DeliveryRecord) {
	if i := p.deliveryIndex(record.Destination, record.Route()); i >= 0 {
		p.Deliveries[i] = record
	} else {
		p.Deliveries = append(p.Deliveries, record)
	}
}

// Tickets returns copies of the records of the incident's tickets.
func (p *Progress) Tickets() []DeliveryRecord { return p.DeliveriesTo(TicketTracker("")) }

// TicketOf returns a copy of the record of a route's ticket, whichever tracker has it.
func (p *Progress) TicketOf(route string) DeliveryRecord {
	return p.DeliveryFor(TicketTracker(""), Routing{Route: route})
}

// IsTicketed reports whether the record's ticket has been made, may have been, or has been asked for.
func (r DeliveryRecord) IsTicketed() bool {
	return r.Key != "" || r.Pending != nil || !r.RequestedBy.IsZero()
}

func (p *Progress) deliveryIndex(destination Destination, route string) int {
	return slices.IndexFunc(p.Deliveries, func(record DeliveryRecord) bool {
		return record.recordKey() == destination.recordKey() && record.Route() == route
	})
}
