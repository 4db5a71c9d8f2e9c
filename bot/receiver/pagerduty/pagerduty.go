// Package pagerduty sends events to a PagerDuty service, through the Events API v2.
package pagerduty

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/bot/receiver"
	"github.com/unstick-bot/unstick/internal/restcall"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Kind is that of its destinations.
const Kind = "pagerduty"

// maxSummary counts characters. At four bytes each, that is the API's 1,024.
const maxSummary = 256

// Settings say where the Events API is.
type Settings struct {
	// URL is empty for PagerDuty's US region.
	URL string `json:"url"`
}

// Service is a receiver.Sender.
type Service struct {
	url string
	api receiver.Endpoint
}

// New opens no connection. The token is the service's integration key.
func New(settings Settings, token restcall.Token) *Service {
	return &Service{
		url: strings.TrimSuffix(cmp.Or(settings.URL, "https://events.pagerduty.com"), "/") + "/v2/enqueue",
		api: receiver.Endpoint{
			Name: "PagerDuty", Token: token,
			Hint: "check pagerduty.url, and that the token is the integration key of an Events API v2 integration",
		},
	}
}

type event struct {
	RoutingKey string   `json:"routing_key"`
	Action     string   `json:"event_action"`
	DedupKey   string   `json:"dedup_key"`
	Payload    *payload `json:"payload,omitempty"`
	Client     string   `json:"client,omitempty"`
	Links      []link   `json:"links,omitempty"`
}

type payload struct {
	Summary   string            `json:"summary"`
	Source    string            `json:"source"`
	Severity  v1alpha1.Severity `json:"severity"`
	Timestamp time.Time         `json:"timestamp,omitzero"`
	Group     string            `json:"group"`
	Class     string            `json:"class"`
	Details   receiver.Alert    `json:"custom_details"`
}

type link struct {
	Href string `json:"href"`
	Text string `json:"text"`
}

var actions = map[v1alpha1.DeliveryState]string{receiver.Firing: "trigger", receiver.Acknowledged: "acknowledge", receiver.Resolved: "resolve"}

// Pages is true: each key is an alert of its own.
func (*Service) Pages() bool { return true }

// Send uses the event's key as the dedup key, so that PagerDuty drops a repeat.
func (s *Service) Send(ctx context.Context, change receiver.Event) error {
	routingKey, err := s.api.Token()
	if err != nil {
		return restcall.Refuse("%v", err)
	}
	body := event{RoutingKey: routingKey, Action: actions[change.State], DedupKey: change.Key}
	if alert := change.Alert; change.State == receiver.Firing {
		title := alert.Title()
		if change.ForStorm() {
			title = "Many problems at once, among them: " + title
		}
		body.Client, body.Payload = "Unstick", &payload{
			Summary: text.Shorten(title, maxSummary), Source: alert.Cluster, Severity: alert.Severity, Timestamp: alert.OpenedAt,
			Group: alert.Route, Class: alert.Cause, Details: alert,
		}
		if alert.CardURL != "" {
			body.Links = []link{{alert.CardURL, "The incident's card"}}
		}
	}
	var reply struct {
		Status string `json:"status"`
	}
	if err := s.api.Call(ctx, http.MethodPost, s.url, body, &reply); err != nil || reply.Status == "success" {
		return err
	}
	return restcall.Refuse("the server did not answer as PagerDuty does; check pagerduty.url")
}

// Check resolves an alert that does not exist, which pages nobody.
func (s *Service) Check(ctx context.Context) error {
	return s.Send(ctx, receiver.Event{State: receiver.Resolved, Key: "unstick-doctor-" + rand.Text()})
}
