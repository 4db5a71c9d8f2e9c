package notify

import (
	"slices"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Card returns the record of the incident's card in the route's own channel. Its URL is empty if there is none yet.
func (r *Route) Card(incident *v1alpha1.Incident) v1alpha1.DeliveryRecord {
	records := incident.Status.Deliveries
	if i := slices.IndexFunc(records, func(card v1alpha1.DeliveryRecord) bool { return card.IsChat() && r.LeadsTo(card.Destination) }); i >= 0 {
		return records[i]
	}
	return v1alpha1.DeliveryRecord{}
}
