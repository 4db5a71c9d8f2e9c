package blocks

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/notify/notifytest"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	standin "github.com/unstick-bot/unstick/test/standin/slack"
)

func TestACardHasTheControlsThatApply(t *testing.T) {
	route := &notify.Route{Receivers: []notify.Receiver{notifytest.TicketOnRequest("jira")}}
	ticket := []v1alpha1.DeliveryRecord{{Destination: v1alpha1.TicketTracker("jira"), Key: "OPS-1"}}
	for name, test := range map[string]struct {
		status v1alpha1.Progress
		want   []string
	}{
		"stuck": {v1alpha1.Progress{Phase: v1alpha1.PhaseStuck}, []string{"details", "acknowledge", "ticket", "snooze"}},
		"acknowledged, ticket": {
			v1alpha1.Progress{Phase: v1alpha1.PhaseStuck, Alerts: []v1alpha1.Alert{{Acknowledged: &v1alpha1.Acknowledgement{}}}, Deliveries: ticket},
			[]string{"details", "snooze"},
		},
		"snoozed": {
			v1alpha1.Progress{Phase: v1alpha1.PhaseStuck, Alerts: []v1alpha1.Alert{{Snooze: &v1alpha1.Snooze{}}}},
			[]string{"details", "acknowledge", "ticket", "end-snooze"},
		},
		"resolved": {v1alpha1.Progress{Phase: v1alpha1.PhaseResolved, Ending: &v1alpha1.Ending{}}, []string{"details"}},
	} {
		encoded, _ := json.Marshal(controlsOf(&v1alpha1.Incident{Status: test.status}, []notify.Audience{{Route: route}}))
		var controls []standin.Button
		if err := json.Unmarshal(encoded, &controls); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, control := range controls {
			got = append(got, control.ActionID)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}
