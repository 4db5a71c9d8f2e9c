package receiver

import (
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

const stormPrefix = "unstick-storm-"

// stormKey is the same for a route's alerts of one cause, severity and size that had news in one minute.
// So a storm wakes people once, and an old storm never stands in for what is new.
func stormKey(alert Alert, own v1alpha1.Alert) string {
	minute := toldAt(own).UTC().Format("20060102T1504")
	return stormPrefix + minute + "-" + v1alpha1.ShortHash(alert.Cluster, alert.Route, alert.Cause, string(alert.Severity), Size(own))
}

// ForStorm reports whether the event's page stands for many incidents.
func (e Event) ForStorm() bool { return strings.HasPrefix(e.Key, stormPrefix) }

// shared reports whether another incident's record, of the same destination and route, uses the page. Only a storm's page can be shared.
func (n *Notifier) shared(delivery notify.Delivery, key string, uses func(record v1alpha1.DeliveryRecord, key string) bool) bool {
	record := delivery.Record
	return n.sender.Pages() && strings.HasPrefix(key, stormPrefix) && slices.ContainsFunc(n.source.Incidents(), func(other *v1alpha1.Incident) bool {
		return other.Name != delivery.Incident.Name && uses(other.Status.DeliveryFor(record.Destination, record.Audience), key)
	})
}

// isRinging is true of a record whose page has been sent, and that nobody has answered.
func isRinging(record v1alpha1.DeliveryRecord, key string) bool {
	// One that is moving on to another page may already have resolved this one.
	return record.ID == key && record.State == Firing && record.Pending == nil
}

// isHolding is true of a record that will resolve the page when its own problem ends.
func isHolding(record v1alpha1.DeliveryRecord, key string) bool {
	return record.ID == key && isOpen(record) || record.Pending != nil && record.Pending.Marker == key
}
