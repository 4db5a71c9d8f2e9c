package watcher

import (
	"testing"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
)

func TestAnIncidentLeavesItsDigestWhenItGetsADeadline(t *testing.T) {
	routes := notify.Routes{{Name: "default"}}
	s := &step{scan: &scan{cluster: &state.Cluster{}, parts: map[string][]*part{"": {{route: &routes[0], namespaces: []string{""}}}}}, routes: routes}
	incident := &v1alpha1.Incident{Status: v1alpha1.Progress{Alerts: []v1alpha1.Alert{{Route: "default", Grouping: v1alpha1.GroupedInStorm}}}}
	s.describe = func(finding *remediate.Assessment) v1alpha1.Diagnosis {
		return incidents.Describe("test", finding, nil)
	}
	s.advance(incident, observation{current: &remediate.Assessment{Finding: diagnose.Finding{Deadline: &diagnose.Deadline{}}}}, false)
	if incident.Spec.Deadline == nil || incident.Status.CombinedAlert().Grouped() {
		t.Errorf("got %+v", incident)
	}
}

func TestARenamedRouteGetsNoSecondTicketWhenItsProblemComesBack(t *testing.T) {
	alert := &v1alpha1.Alert{Route: "store", SharesTicket: true}
	s := &step{scan: &scan{}}
	s.reopenAlert(&v1alpha1.Incident{}, alert, &remediate.Assessment{}, &part{route: &notify.Route{Name: "store"}})
	if !alert.SharesTicket {
		t.Error("the alert has forgotten the ticket that was opened under the route's former name")
	}
}
