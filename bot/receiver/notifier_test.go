package receiver_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/bot/receiver"
	"github.com/unstick-bot/unstick/bot/receiver/pagerduty"
	"github.com/unstick-bot/unstick/bot/receiver/webhook"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	pager "github.com/unstick-bot/unstick/test/standin/pagerduty"
	"github.com/unstick-bot/unstick/test/standin/tracker"
	hook "github.com/unstick-bot/unstick/test/standin/webhook"
)

// sending is a fixture with a notifier and its stand-in.
type sending struct {
	*fixture
	notifier *receiver.Notifier
	token    string
	pager    *pager.Server
	hook     *hook.Server
}

func (s *sending) use(server *tracker.Server, sender receiver.Sender) *sending {
	s.notifier = receiver.New(sender, s.dispatcher)
	s.Cleanup(func() {
		server.Close()
		equal(s, "faults", server.Faults(), nil)
	})
	return s
}

func (s *sending) readToken() (string, error) { return s.token, nil }

func withPagerDuty(t *testing.T) *sending {
	s := &sending{fixture: newFixture(t), pager: pager.Start(), token: pager.RoutingKey}
	return s.use(s.pager.Server, pagerduty.New(pagerduty.Settings{URL: s.pager.URL}, s.readToken))
}

func withWebhook(t *testing.T) *sending {
	s := &sending{fixture: newFixture(t), hook: hook.Start(), token: hook.Secret}
	return s.use(s.hook.Server, webhook.New(webhook.Settings{URL: s.hook.URL}, s.readToken))
}

func (s *sending) try() (failed error) {
	for _, incident := range s.Incidents() {
		for _, delivery := range s.dispatcher.Deliveries(incident, destination) {
			failed = errors.Join(failed, s.notifier.Notify(s.Context(), delivery))
		}
	}
	return failed
}

// deliver takes more rounds than any change needs, so a repeat would show.
func (s *sending) deliver() {
	s.Helper()
	for range 4 {
		s.must(s.try())
	}
}

func (s *sending) mustFail() string {
	s.Helper()
	err := s.try()
	if err == nil {
		s.Fatal("the delivery succeeded")
	}
	return err.Error()
}

// expect delivers, and checks the status of each alert that PagerDuty has ever had.
func (s *sending) expect(want ...tracker.Method) {
	s.Helper()
	s.deliver()
	var got []tracker.Method
	for _, alert := range s.pager.Alerts() {
		got = append(got, alert.Last)
	}
	equal(s, "alerts", got, want)
}

func TestAPageFollowsItsAlertAndNewsPagesAgain(t *testing.T) {
	s := withPagerDuty(t)
	s.open("one", "shop")
	s.expect(pager.Trigger)
	s.acknowledge("one")
	s.expect(pager.Acknowledge)
	s.escalate("one")
	s.expect(pager.Resolve, pager.Trigger)
	s.end("one")
	s.expect(pager.Resolve, pager.Resolve)
	s.recur("one")
	s.expect(pager.Resolve, pager.Resolve, pager.Trigger)

	equal(t, "calls", len(s.pager.Calls()), 6)
	alerts := s.pager.Alerts()
	equal(t, "severities", []string{alerts[0].Severity, alerts[1].Severity}, []string{"warning", "critical"})
	if !strings.Contains(alerts[0].Summary, "shop/app-of-shop") || !strings.Contains(string(alerts[0].Details), "kubectl uncordon a") {
		t.Errorf("the page lacks the diagnosis: %s\n%s", alerts[0].Summary, alerts[0].Details)
	}
}

func TestASnoozeHoldsPagesBackUntilItIsOver(t *testing.T) {
	s := withPagerDuty(t)
	wake := func() { s.changeAlert("one", func(alert *v1alpha1.Alert) { alert.Snooze = nil }) }
	s.open("one", "shop")
	s.deliver()
	s.snooze("one")
	s.pager.DropNextReply(pager.Acknowledge)
	s.mustFail()
	wake()
	s.expect(pager.Resolve, pager.Trigger)

	s.snooze("one")
	s.end("one")
	s.deliver()
	s.recur("one")
	s.expect(pager.Resolve, pager.Resolve)
	wake()
	s.expect(pager.Resolve, pager.Resolve, pager.Trigger)
}

func TestRenamingARouteResolvesNothing(t *testing.T) {
	s := withPagerDuty(t)
	s.open("one", "shop")
	s.expect(pager.Trigger)
	routes[0].Name = "store"
	t.Cleanup(func() { routes[0].Name = "shop" })
	s.expect(pager.Trigger)
	s.end("one")
	s.expect(pager.Resolve)
}

func TestAnEarlierReleasesAlertPagesOnce(t *testing.T) {
	s := withPagerDuty(t)
	s.open("one", "shop")
	for _, severity := range []v1alpha1.Severity{"", v1alpha1.SeverityInfo} {
		s.changeAlert("one", func(alert *v1alpha1.Alert) { alert.Severity = severity })
		s.expect(pager.Trigger)
	}
}

func TestTheEndOfASnoozePagesNoTeamThatHasRecovered(t *testing.T) {
	s := withPagerDuty(t)
	s.open("one", "shop")
	s.deliver()
	s.snooze("one")
	s.expect(pager.Acknowledge)
	s.change("one", func(incident *v1alpha1.Incident) {
		incident.Status.Alerts[0].Snooze, incident.Status.Recoveries = nil, []v1alpha1.RouteRecovery{{Route: "shop"}}
	})
	s.expect(pager.Acknowledge)
}

func TestEachTeamHasItsOwnPageAndSeesNoOther(t *testing.T) {
	s := withPagerDuty(t)
	s.open("one", "shop", "bank", "labs")
	s.deliver()
	s.acknowledge("one")
	s.expect(pager.Acknowledge, pager.Trigger)
	for i, other := range []string{"bank", "shop"} {
		alert := s.pager.Alerts()[i]
		if said := alert.Summary + string(alert.Details); strings.Contains(said, other) || strings.Contains(said, "app-of-labs") {
			t.Errorf("the page of %s shows another team: %s", alert.Group, said)
		}
	}
}

func TestAPageLinksToItsOwnTeamsCardAndDoesNotNeedOne(t *testing.T) {
	const link = "https://acme.slack.com/archives/C0CHAT/p1"
	s := withPagerDuty(t)
	s.open("one", "chat", "shop")
	s.change("one", func(incident *v1alpha1.Incident) {
		incident.Status.SetDelivery(v1alpha1.DeliveryRecord{Destination: channel, URL: link})
	})
	s.open("never posted", "chat")
	s.pass(5 * time.Second)
	s.deliver()
	var links []string
	for _, alert := range s.pager.Alerts() {
		links = append(links, alert.Group+" "+strings.Join(alert.Links, " "))
	}
	equal(t, "links", links, []string{"shop ", "chat " + link, "chat "})
}

func TestAReceiverHearsOnlyFromItsLowestSeverityUp(t *testing.T) {
	s := withPagerDuty(t)
	s.open("one", "labs")
	s.expect()
	s.escalate("one")
	s.expect(pager.Trigger)
}

func TestAStormIsOnePageUntilItsLastProblemEnds(t *testing.T) {
	s := withPagerDuty(t)
	storm := func(name, team string) {
		s.open(name, team)
		s.changeAlert(name, func(alert *v1alpha1.Alert) { alert.Grouping = v1alpha1.GroupedInStorm })
	}
	for i := range 3 {
		storm(fmt.Sprint(i), "shop")
	}
	s.pager.DropNextReply(pager.Trigger)
	s.mustFail()
	s.expect(pager.Trigger)
	s.acknowledge("0")
	s.end("1")
	s.expect(pager.Trigger)
	s.acknowledge("2")
	s.expect(pager.Acknowledge)

	storm("another team's", "bank")
	s.pass(75 * time.Second)
	storm("a later one", "shop")
	s.end("0")
	s.expect(pager.Acknowledge, pager.Trigger, pager.Trigger)
	s.end("2")
	s.expect(pager.Resolve, pager.Trigger, pager.Trigger)
}

func TestAStormThatGrowsTenfoldPagesOnceMore(t *testing.T) {
	s := withPagerDuty(t)
	names := []string{"a", "b", "c"}
	for _, name := range names {
		s.open(name, "shop")
		s.changeAlert(name, func(alert *v1alpha1.Alert) { alert.Grouping = v1alpha1.GroupedInStorm })
	}
	s.expect(pager.Trigger)
	for _, name := range names {
		s.changeAlert(name, func(alert *v1alpha1.Alert) { alert.Told = v1alpha1.Told{At: s.pass(time.Second), Blocked: 17} })
	}
	s.expect(pager.Resolve, pager.Trigger)
}

func TestALostReplyPagesOnceAndNeverAfterTheEnd(t *testing.T) {
	s := withPagerDuty(t)
	s.open("one", "shop")
	s.pager.DropNextReply(pager.Trigger)
	s.mustFail()
	s.expect(pager.Trigger)

	s.escalate("one")
	s.pager.DropNextReply(pager.Trigger)
	s.mustFail()
	s.end("one")
	s.expect(pager.Resolve, pager.Resolve)

	s.open("brief", "shop")
	s.pager.FailNext(pager.Trigger, http.StatusBadGateway)
	s.mustFail()
	s.end("brief")
	s.expect(pager.Resolve, pager.Resolve)
}

func TestARefusedKeyIsShownAndLosesNothing(t *testing.T) {
	s := withPagerDuty(t)
	s.open("one", "shop")
	s.token = "a-revoked-key"
	said := s.mustFail()
	if !strings.Contains(said, "400") || !strings.Contains(said, "integration key") || strings.Contains(said, s.token) {
		t.Errorf("want the status, a hint and no key in %q", said)
	}
	equal(t, "the stored failure", s.Incident("one").Status.Delivery(destination).Failure, said)
	s.token = pager.RoutingKey
	s.expect(pager.Trigger)
	equal(t, "the stored failure", s.Incident("one").Status.Delivery(destination).Failure, "")
}

func TestNothingIsSentDuringARateLimitOrWithoutTheLease(t *testing.T) {
	s := withPagerDuty(t)
	s.open("one", "shop")
	s.open("two", "shop")
	s.pager.LimitNext(pager.Trigger, 30*time.Second)
	s.mustFail()
	s.pass(30 * time.Second)
	s.homeDown = true
	s.mustFail()
	equal(t, "calls", len(s.pager.Calls()), 1)
	s.homeDown = false
	s.expect(pager.Trigger, pager.Trigger)
}

func TestAWebhookGetsEachEventUnderOneID(t *testing.T) {
	s := withWebhook(t)
	s.open("one", "shop")
	for _, step := range []struct {
		change func(string)
		event  tracker.Method
	}{{func(string) {}, hook.Firing}, {s.acknowledge, hook.Acknowledged}, {s.end, hook.Resolved}} {
		step.change("one")
		s.hook.DropNextReply(step.event)
		s.mustFail()
		s.deliver()
		equal(t, string(step.event), len(s.hook.Events(step.event)), 1)
	}
	equal(t, "calls", len(s.hook.Calls()), 6)
	alert := s.hook.Events(hook.Resolved)[0].Alert
	equal(t, "the alert", []string{alert.Incident, alert.Cluster, alert.Route, alert.Namespaces[0], alert.Cause, alert.Severity, alert.Ending},
		[]string{"one", "prod", "shop", "shop", "node-cordoned", "warning", "Resolved"})
}

func TestAWebhookHearsOfWhatEndedWhileItRefusedTheSecret(t *testing.T) {
	s := withWebhook(t)
	s.open("one", "shop")
	for token, want := range map[string]string{"short": "openssl rand", strings.Repeat("AAAA", 8): "401"} {
		if s.token = token; !strings.Contains(s.mustFail(), want) {
			t.Errorf("the failure for %s lacks %q", token, want)
		}
	}
	s.end("one")
	s.token = hook.Secret
	s.deliver()
	equal(t, "firing and resolved", []int{len(s.hook.Events(hook.Firing)), len(s.hook.Events(hook.Resolved))}, []int{0, 1})
}
