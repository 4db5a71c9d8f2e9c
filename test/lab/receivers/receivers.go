// Package receivers starts one receiver of each kind, for tests of the built binary.
package receivers

import (
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	alertmanagerclient "github.com/unstick-bot/unstick/bot/receiver/alertmanager"
	pagerdutyclient "github.com/unstick-bot/unstick/bot/receiver/pagerduty"
	webhookclient "github.com/unstick-bot/unstick/bot/receiver/webhook"
	servicenowclient "github.com/unstick-bot/unstick/bot/ticket/servicenow"
	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/test/lab/alertmanager"
	"github.com/unstick-bot/unstick/test/standin/pagerduty"
	"github.com/unstick-bot/unstick/test/standin/servicenow"
	"github.com/unstick-bot/unstick/test/standin/webhook"
)

// All is the real Alertmanager, and stand-ins for the rest.
type All struct {
	Alertmanager *alertmanager.Server
	PagerDuty    *pagerduty.Server
	ServiceNow   *servicenow.Server
	Webhook      *webhook.Server
}

// Env holds their tokens.
var Env = []string{"PAGERDUTY_ROUTING_KEY=" + pagerduty.RoutingKey, "SERVICENOW_TOKEN=" + servicenow.Token, "WEBHOOK_SECRET=" + webhook.Secret}

// Start serves until the test ends, and leads each of the configuration's routes to all of them.
func Start(t testing.TB, c *config.Config) All {
	t.Helper()
	all := All{alertmanager.Start(t), pagerduty.Start(), servicenow.Start(servicenow.Options{}), webhook.Start()}
	t.Cleanup(func() {
		all.PagerDuty.Close()
		all.ServiceNow.Close()
		all.Webhook.Close()
		for _, fault := range slices.Concat(all.PagerDuty.Faults(), all.ServiceNow.Faults(), all.Webhook.Faults()) {
			t.Errorf("a stand-in saw a fault: %s", fault)
		}
	})
	heartbeat := metav1.Duration{Duration: 10 * time.Second}
	c.Receivers = []config.Receiver{
		{Name: "alerts", Alertmanager: &alertmanagerclient.Settings{URLs: []string{all.Alertmanager.URL}, Heartbeat: heartbeat}},
		{Name: "pager", PagerDuty: &pagerdutyclient.Settings{URL: all.PagerDuty.URL}},
		{Name: "hook", Webhook: &webhookclient.Settings{URL: all.Webhook.URL}},
	}
	c.Tickets = config.Tickets{{Name: "desk", ServiceNow: &servicenowclient.Settings{URL: all.ServiceNow.URL, Username: servicenow.User}}}
	for i := range c.Routes {
		route := &c.Routes[i]
		route.Ticket, route.AutoTicket, route.Receivers = "desk", true, []config.RouteReceiver{{Name: "alerts"}, {Name: "pager"}, {Name: "hook"}}
	}
	return all
}

// Incidents returns the alerts that Alertmanager has for incidents.
func (a All) Incidents() []alertmanager.Alert { return a.Alertmanager.Alerts("UnstickIncident") }

// Counts is how many problems each receiver knows of.
type Counts struct{ Alertmanager, PagerDuty, ServiceNow, Webhook int }

// Each returns the same count for every receiver.
func Each(count int) Counts { return Counts{count, count, count, count} }

// Open counts the problems that each receiver takes to be open.
func (a All) Open() Counts {
	open := Counts{Alertmanager: len(a.Incidents()), Webhook: len(a.Webhook.Events(webhook.Firing)) - len(a.Webhook.Events(webhook.Resolved))}
	for _, alert := range a.PagerDuty.Alerts() {
		if alert.Last != pagerduty.Resolve {
			open.PagerDuty++
		}
	}
	for _, issue := range a.ServiceNow.Issues() {
		if !issue.Closed {
			open.ServiceNow++
		}
	}
	return open
}
