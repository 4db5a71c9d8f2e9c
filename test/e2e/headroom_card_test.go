package e2e

import (
	"strings"
	"syscall"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/test/lab/gkecapacity"
	"github.com/unstick-bot/unstick/test/lab/receivers"
)

func TestLowHeadroomPagesNobodyAndIsFixedAcrossARestart(t *testing.T) {
	w := newGKEWorld(t, gkecapacity.RoomInThePool())
	w.deletePod("ml", "trainer")
	quota := gkecapacity.CPUs
	quota.Limit = 20
	w.gcp.SetQuotas(quota)
	second := metav1.Duration{Duration: time.Second}
	w.config.HeadroomInterval, w.config.Serve.Address, w.config.Policy.QuotaContact = second, "127.0.0.1:0", "platform@example.com"
	w.config.Routes = []config.Route{{
		Name: "all", Mention: []string{onCall.ID}, RemindAfter: second,
		Headroom: &config.RouteHeadroom{Below: v1alpha1.Room{Nodes: 2}, For: &second, ResolveAfter: &metav1.Duration{Duration: 3 * time.Second}},
	}}
	all := w.addReceivers()
	bot := w.startBot()

	card := w.card("Low headroom in", "N2_CPUS", "room for 1 more node", "from 20 to 40", "room for 4 more nodes", "[Approve]", "[Ticket]")
	for _, unwanted := range []string{onCall.ID, "Stuck", "Snooze"} {
		if strings.Contains(card.PlainText(), unwanted) {
			t.Errorf("the card has %q:\n%s", unwanted, card.PlainText())
		}
	}
	w.expect(0, []string{"diagnose"})
	w.mustSay(w.ask(onCall, "headroom"), "What runs out next", "1 more node", "N2_CPUS")
	w.mustSay(w.ask(onCall, "report"), "No incidents.", "Headroom", "N2_CPUS")
	w.waitForEndpoint(bot, "/metrics", `unstick_headroom_by_limit{cluster="lab",kind="NodeGroup",limit="quota/gcp/us-central1/N2_CPUS",pool="general",unit="nodes"} 1`)

	w.click(onCall, card, "approve")
	w.waitForGCPWrites(1)
	bot.signal(syscall.SIGTERM)
	if err := w.gcp.GrantQuota(quota.Key()); err != nil {
		t.Fatal(err)
	}
	w.startBot()
	card = w.card("Resolved", "Fixed:", "Google granted the request, and the limit is 40", "room for 4 more nodes")
	w.waitForThread(card, "Resolved: quota N2_CPUS")

	if cards, writes := len(w.cards()), len(w.gcp.Writes()); cards != 1 || writes != 1 {
		t.Errorf("got %d cards and %d writes, want one of each:\n%s", cards, writes, w.channelText())
	}
	if len(all.PagerDuty.Alerts())+len(all.ServiceNow.Issues()) > 0 || all.Open() != (receivers.Counts{}) || len(w.incidents()[0].Status.Deliveries) > 0 {
		t.Errorf("a receiver was told: %+v", w.incidents()[0].Status.Deliveries)
	}
}
