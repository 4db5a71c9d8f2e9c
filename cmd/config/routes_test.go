package config

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

func TestARoutesSettingsBecomeItsReceivers(t *testing.T) {
	alerts, own, ops := v1alpha1.SlackChannel("C0ALERTS"), v1alpha1.SlackChannel("C0OWN"), v1alpha1.TicketTracker("ops")
	for name, test := range map[string]struct {
		slackChannel string
		route        Route
		want         []notify.Receiver
	}{
		"the default channel": {alerts.Name, Route{}, []notify.Receiver{{Destination: alerts}}},
		"a channel and mentions": {
			alerts.Name, Route{Channel: own.Name, Mention: []string{"S0TEAM"}},
			[]notify.Receiver{{Destination: own, Mention: []string{"S0TEAM"}}},
		},
		"a ticket waits for the button": {
			alerts.Name, Route{Ticket: ops.Name},
			[]notify.Receiver{{Destination: alerts}, {Destination: ops, OnRequest: true}},
		},
		"each has its lowest severity": {
			alerts.Name, Route{Ticket: ops.Name, AutoTicket: true, Receivers: []RouteReceiver{
				{Name: ops.Name, MinSeverity: "critical"}, {Name: "slack", MinSeverity: "warning"},
			}},
			[]notify.Receiver{{Destination: alerts, MinSeverity: "warning"}, {Destination: ops, MinSeverity: "critical"}},
		},
		"autoTicket without Slack": {"", Route{Ticket: ops.Name, AutoTicket: true}, []notify.Receiver{{Destination: ops}}},
		"nothing":                  {"", Route{}, nil},
	} {
		c := Config{Slack: Slack{Channel: test.slackChannel}, Routes: []Route{test.route}}
		if diff := cmp.Diff(test.want, c.AllRoutes()[0].Receivers); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
