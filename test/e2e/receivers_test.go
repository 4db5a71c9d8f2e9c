package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/test/lab/receivers"
	"github.com/unstick-bot/unstick/test/standin/gate"
	"github.com/unstick-bot/unstick/test/standin/pagerduty"
	"github.com/unstick-bot/unstick/test/standin/slack"
	"github.com/unstick-bot/unstick/test/standin/webhook"
)

// addReceivers leads every route to one receiver of each kind.
func (w *world) addReceivers() receivers.All {
	w.env = append(w.env, receivers.Env...)
	return receivers.Start(w.t, w.config)
}

// countPages counts what the storm of Jobs and the zone outage have brought each receiver. The other routes must have had nothing.
func (w *world) countPages(all receivers.All, outageTold time.Time) {
	w.t.Helper()
	var alerts, events, pages map[string]int
	var incidents int
	w.waitFor("each receiver to hear of the zone outage", func() bool {
		alerts, events, pages = map[string]int{}, map[string]int{}, map[string]int{}
		for _, alert := range all.Incidents() {
			alerts[alert.Labels["route"]]++
		}
		for _, event := range all.Webhook.Events(webhook.Firing) {
			events[event.Alert.Route]++
		}
		for _, alert := range all.PagerDuty.Alerts() {
			pages[alert.Group]++
		}
		incidents = len(slices.DeleteFunc(w.incidents(), func(incident v1alpha1.Incident) bool {
			incident.Migrate()
			return incident.Status.Ending != nil || incident.Status.AlertOf("zone") == nil
		}))
		return alerts["zone"] == incidents && events["zone"] >= incidents && pages["zone"] > 0 && pages["jobs"] > 0
	})
	needless := 0
	for _, route := range []string{"scaleup", "spot"} {
		needless += alerts[route] + events[route] + pages[route]
	}
	w.count("scale-up, rollouts and Spot: pages, alerts and events", needless, 0)
	w.count("Jobs: pages", pages["jobs"], 1)
	w.count("zone outage: pages", pages["zone"], 3*(1+int(time.Since(outageTold).Minutes())))
	// An incident may open before its controller has made all the pods, and then grow tenfold.
	w.count("webhook events", events["zone"], 2*incidents)
	w.count("ServiceNow incidents", len(all.ServiceNow.Issues()), 1)
}

func TestEveryReceiverFollowsAnIncidentAndAHomeOutagePages(t *testing.T) {
	w := newWorld(t, "cordoned.yaml")
	w.config.ResolveAfter.Duration = time.Second
	w.config.Routes = []config.Route{{Name: "all"}}
	all := w.addReceivers()
	w.waitUntilRefused("shop", 2)
	waitForOpen := func(count int) {
		t.Helper()
		w.waitFor(fmt.Sprint("each receiver to have ", count, " open"), func() bool { return all.Open() == receivers.Each(count) })
	}
	waitForDown := func(state string) {
		t.Helper()
		w.waitFor("UnstickDown to be "+state, func() bool {
			down := all.Alertmanager.Alerts("UnstickDown")
			return len(down) == 1 && down[0].Status.State == state
		})
	}

	w.mustSay(w.unstick("doctor").stdout, "each replica lists and takes alerts", "PagerDuty takes events", "a signed ping", "the token is accepted there")
	if open := all.Open(); open != receivers.Each(0) || len(all.Alertmanager.Alerts("UnstickDown")) > 0 {
		t.Fatalf("doctor has paged: %+v", open)
	}

	// The first replica reaches its home cluster through a gate, which will cut it off.
	rendered := w.applyChart()
	home := gate.Start(t, must(clientcmd.BuildConfigFromFlags("", w.botKubeconfig()))(t), func(string) error { return nil })
	rendered.Clusters[0].Kubeconfig = w.tempFile(fmt.Appendf(nil, `{apiVersion: v1, kind: Config, current-context: home,
  clusters: [{name: home, cluster: {server: %q, certificate-authority: %q}}], users: [{name: bot, user: {token: dummy}}],
  contexts: [{name: home, context: {cluster: home, user: bot}}]}`, home.URL, w.tempFile(home.Authority)))
	first := w.startReplicaWith(rendered)
	waitForOpen(1)
	card := w.card("cordoned")
	if links := all.PagerDuty.Alerts()[0].Links; len(links) > 0 && !strings.Contains(links[0], slack.ChannelID) {
		t.Errorf("the page links to %q, and not to its card", links)
	}
	w.waitFor("the alert to link to the card", func() bool { return strings.Contains(all.Incidents()[0].Annotations["card_url"], slack.ChannelID) })
	w.waitFor("a connection to Slack", func() bool { return w.slack.Connections() == 1 })
	must(w.slack.Select(bystander, card, "snooze", "2 hours"))(t)
	w.waitFor("the page to be acknowledged", func() bool {
		return all.PagerDuty.Alerts()[0].Last == pagerduty.Acknowledge && len(all.Webhook.Events(webhook.Acknowledged)) == 1
	})
	waitForDown("suppressed")

	home.Freeze()
	waitForDown("active")
	if open := all.Open(); open != receivers.Each(1) {
		t.Errorf("the outage looks like a recovery: %+v", open)
	}
	w.crash(first)
	second := w.startReplica()
	waitForDown("suppressed")
	waitForOpen(1)

	patch := []byte(`{"spec": {"replicas": 0}}`)
	must(w.lab.Client.AppsV1().Deployments("shop").Patch(t.Context(), "web", types.MergePatchType, patch, metav1.PatchOptions{}))(t)
	waitForOpen(0)
	if told := []int{len(all.PagerDuty.Alerts()), len(all.ServiceNow.Issues()), len(all.Webhook.Events(webhook.Firing))}; slices.Max(told) > 1 {
		t.Errorf("want one page, one ticket and one event, got %v", told)
	}
	for _, variable := range receivers.Env {
		if name, token, _ := strings.Cut(variable, "="); strings.Contains(first.log.String()+second.log.String(), token) {
			t.Errorf("%s is in the log", name)
		}
	}
}
