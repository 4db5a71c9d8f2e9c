package receiver_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/bot/receiver/alertmanager"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	lab "github.com/unstick-bot/unstick/test/lab/alertmanager"
)

// lead starts a term, which knows nothing of the last. The fixture's clock is an hour behind Alertmanager's.
func (f *fixture) lead(replicas ...*lab.Server) *alertmanager.Notifier {
	settings := alertmanager.Settings{Heartbeat: metav1.Duration{Duration: 2 * time.Hour}}
	for _, replica := range replicas {
		settings.URLs = append(settings.URLs, replica.URL)
	}
	client := alertmanager.New(settings, func() (string, error) { return "", nil })
	return client.Notifier(destination, f.dispatcher, "home", zap.NewNop())
}

func (f *fixture) failure() string { return f.dispatcher.Health()[0].Failure }

// firing sums up each alert by the labels that these tests change.
func firing(server *lab.Server) (alerts []string) {
	for _, alert := range server.Alerts("UnstickIncident") {
		alerts = append(alerts, strings.Join([]string{alert.Labels["incident"], alert.Labels["route"], alert.Labels["severity"], alert.Labels["size"]}, " "))
	}
	slices.Sort(alerts)
	return alerts
}

func TestAlertmanagerFollowsIncidentsAcrossLeaders(t *testing.T) {
	f, server := newFixture(t), lab.Start(t)
	expect := func(want ...string) {
		t.Helper()
		f.lead(server).Sync(t.Context())
		equal(t, "the failure", f.failure(), "")
		equal(t, "alerts", firing(server), want)
	}
	f.open("one", "shop", "labs")
	expect("one shop warning 1+")
	alert := server.Alerts("UnstickIncident")[0]
	equal(t, "labels", alert.Labels, map[string]string{
		"alertname": "UnstickIncident", "incident": "one", "cluster": "prod", "namespace": "shop", "route": "shop",
		"cause": "node-cordoned", "severity": "warning", "size": "1+",
	})
	if said := alert.Annotations["description"]; !strings.Contains(said, "shop/app-of-shop") || strings.Contains(said, "app-of-labs") {
		t.Errorf("want its own workload and no other team in:\n%s", said)
	}
	if left := time.Until(alert.EndsAt); left < 12*time.Hour {
		t.Errorf("with no bot, the alert would look recovered in %s", left)
	}
	equal(t, "the record", f.Incident("one").Status.Delivery(destination).ID, "one")

	f.escalate("one")
	expect("one shop critical 1+")
	f.changeAlert("one", func(alert *v1alpha1.Alert) { alert.Told.Blocked = 50 })
	f.snooze("one")
	expect("one shop critical 10+")
	f.end("one")
	expect()
	f.recur("one")
	expect()
	f.changeAlert("one", func(alert *v1alpha1.Alert) { alert.Snooze = nil })
	expect("one shop critical 10+")
}

func TestAlertmanagerKeepsAnotherBotsAlertsAndLosesADeletedIncidents(t *testing.T) {
	ours, theirs, server := newFixture(t), newFixture(t), lab.Start(t)
	theirs.open("theirs", "shop")
	theirs.lead(server).Sync(t.Context())
	ours.open("ours", "shop")
	leader := ours.lead(server)
	leader.Sync(t.Context())
	equal(t, "alerts", len(firing(server)), 2)
	if said := server.Alerts("UnstickIncident")[0].Annotations["description"]; !strings.Contains(said, "Uncordon it.\nkubectl uncordon a") {
		t.Errorf("want the advice in:\n%s", said)
	}
	ours.incidents = nil
	leader.Sync(t.Context())
	equal(t, "alerts", firing(server), []string{"theirs shop warning 1+"})
}

func TestTwoReceiversShareAnAlertmanager(t *testing.T) {
	f, server := newFixture(t), lab.Start(t)
	f.open("one", "shop")
	f.lead(server).Sync(t.Context())
	client := alertmanager.New(alertmanager.Settings{URLs: []string{server.URL}}, func() (string, error) { return "", nil })
	client.Notifier(v1alpha1.Destination{Kind: destination.Kind, Name: "other"}, f.dispatcher, "home", zap.NewNop()).Sync(t.Context())
	equal(t, "alerts", firing(server), []string{"one shop warning 1+"})
}

func TestAReplicaThatIsDownIsShownAndCatchesUp(t *testing.T) {
	f, down, up := newFixture(t), lab.Start(t), lab.Start(t)
	leader := f.lead(down, up)
	down.Stop()
	f.open("one", "shop")
	leader.Sync(t.Context())
	equal(t, "the other's alerts", firing(up), []string{"one shop warning 1+"})
	if !strings.Contains(f.failure(), down.URL) {
		t.Errorf("the failure does not name the replica: %q", f.failure())
	}
	down.Resume()
	f.pass(5 * time.Second)
	leader.Sync(t.Context())
	equal(t, "its alerts", firing(down), firing(up))
	equal(t, "the failure", f.failure(), "")
}

func TestNoHeartbeatIsSentWithoutTheHomeCluster(t *testing.T) {
	f, server := newFixture(t), lab.Start(t)
	leader := f.lead(server)
	endAfter := func(span time.Duration) time.Time {
		f.pass(span)
		leader.Sync(t.Context())
		return server.Alerts("UnstickHeartbeat")[0].EndsAt
	}
	first := endAfter(0)
	equal(t, "the second heartbeat's end", endAfter(time.Minute), first.Add(time.Minute))
	f.homeDown = true
	equal(t, "its end in the outage", endAfter(time.Minute), first.Add(time.Minute))
}
