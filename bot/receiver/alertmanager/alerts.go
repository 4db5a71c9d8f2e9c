package alertmanager

import (
	"maps"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/bot/receiver"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

const (
	incidentAlert  = "UnstickIncident"
	heartbeatAlert = "UnstickHeartbeat"
	downAlert      = "UnstickDown"

	// uidAnnotation tells this bot's alerts from those of another that shares the Alertmanager.
	uidAnnotation = "incident_uid"
	// receiverAnnotation does the same for two receivers of one bot.
	receiverAnnotation = "receiver"

	// lifetime is how long an alert fires with no word from the bot. It is long, since silence is no recovery.
	lifetime = 24 * time.Hour
)

// alert is the API's form, both posted and listed.
type alert struct {
	Labels       labels.Set        `json:"labels"`
	Annotations  map[string]string `json:"annotations"`
	StartsAt     time.Time         `json:"startsAt,omitzero"`
	EndsAt       time.Time         `json:"endsAt,omitzero"`
	GeneratorURL string            `json:"generatorURL,omitempty"`
	// UpdatedAt is only listed. It is by Alertmanager's clock.
	UpdatedAt time.Time `json:"updatedAt,omitzero"`
}

// alertsOf returns an alert for each of the route's namespaces, so that Alertmanager can route by that label. EndsAt is not set.
func alertsOf(delivery notify.Delivery) []alert {
	described := receiver.Describe(delivery)
	annotations := map[string]string{
		"summary": described.Title(), "description": described.Text(), uidAnnotation: string(delivery.Incident.UID),
		receiverAnnotation: delivery.Record.Destination.Name,
	}
	if described.CardURL != "" {
		annotations["card_url"] = described.CardURL
	}
	if !described.Deadline.IsZero() {
		annotations["deadline"] = described.Deadline.Format(time.RFC3339)
	}
	common := labels.Set{
		"alertname": incidentAlert, "incident": described.Incident, "cluster": described.Cluster, "route": described.Route,
		"cause": described.Cause, "severity": string(described.Severity), "size": receiver.Size(delivery.Alert()),
	}
	first := alert{Labels: common, Annotations: annotations, StartsAt: described.OpenedAt, GeneratorURL: described.CardURL}
	if len(described.Namespaces) == 0 {
		return []alert{first}
	}
	var alerts []alert
	for _, namespace := range described.Namespaces {
		first.Labels = labels.Merge(common, labels.Set{"namespace": namespace})
		alerts = append(alerts, first)
	}
	return alerts
}

// ended returns a listed alert as one that is over. deliveries are its incident's, and there are none if that has been deleted.
func ended(listed alert, deliveries []notify.Delivery) alert {
	outcome := "The incident was deleted, or is no longer routed here"
	for _, delivery := range deliveries {
		if delivery.Record.Route() != listed.Labels["route"] {
			continue
		}
		outcome = "The incident goes on under other labels, or on other routes"
		if ending := layout.OfIncident(delivery.Incident, nil).Outcome; ending != nil {
			outcome = ending.Text
		}
	}
	listed.Annotations = maps.Clone(listed.Annotations)
	listed.Annotations["outcome"] = outcome
	// Alertmanager ignores an end that is in the future by its own clock, and refuses one before the start.
	listed.EndsAt, listed.UpdatedAt = listed.UpdatedAt, time.Time{}
	if listed.EndsAt.Before(listed.StartsAt) {
		listed.EndsAt = listed.StartsAt
	}
	return listed
}

// heartbeats returns an alert that ends soon after the bot does, and one that outlasts it.
// An inhibit rule lets the first hold back the second, so that Alertmanager alone can page for a bot that has gone.
func heartbeats(home string, now time.Time, within time.Duration) []alert {
	return []alert{{
		Labels:      labels.Set{"alertname": heartbeatAlert, "cluster": home, "severity": "none"},
		Annotations: map[string]string{"summary": "Unstick is running, and can reach its home cluster " + home},
		StartsAt:    now, EndsAt: now.Add(within),
	}, {
		Labels: labels.Set{"alertname": downAlert, "cluster": home, "severity": string(v1alpha1.SeverityCritical)},
		Annotations: map[string]string{
			"summary": "Unstick has stopped, or cannot reach its home cluster " + home,
			"description": "No cluster is being watched, and no alert of Unstick's will change. Check the home cluster and the bot's pods. " +
				"If " + heartbeatAlert + " is firing too, the bot is well and Alertmanager lacks the inhibit rule.",
		},
		StartsAt: now, EndsAt: now.Add(lifetime),
	}}
}
