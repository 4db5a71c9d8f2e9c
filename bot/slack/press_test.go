package slack

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/bot"
	"github.com/unstick-bot/unstick/bot/notify/notifytest"
	"github.com/unstick-bot/unstick/bot/watcher"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/test/people"
	standin "github.com/unstick-bot/unstick/test/standin/slack"
)

func alerting(_ *harness, options *bot.Options) {
	options.Alerting = watcher.Alerting{GracePeriod: time.Minute, ResolveAfter: time.Hour, QuietCauses: watcher.QuietCauses{}}
}

// posted waits for a message in the channel that has every phrase.
func (h *harness) posted(channel string, phrases ...string) (found standin.Message) {
	h.t.Helper()
	h.waitFor("a message with "+strings.Join(phrases, ", "), func() bool {
		return slices.ContainsFunc(h.Messages(channel), func(message standin.Message) bool {
			found = message
			return !slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(message.PlainText(), phrase) })
		})
	})
	return found
}

func (h *harness) did(_ time.Duration, err error) {
	h.t.Helper()
	h.must(err)
}

func (h *harness) incidentOn(card standin.Message) *v1alpha1.Incident {
	h.t.Helper()
	all := h.bot.Incidents()
	return all[slices.IndexFunc(all, func(incident *v1alpha1.Incident) bool { return strings.Contains(card.PlainText(), incident.Name) })]
}

func TestTheControlsOfACard(t *testing.T) {
	t.Parallel()
	h := newHarness(t, alerting, func(_ *harness, options *bot.Options) {
		options.Routes[0].Receivers = append(options.Routes[0].Receivers, notifytest.TicketOnRequest("ops"))
	})
	first := h.posted(shopChannel, "[Acknowledge]", "[Ticket]")
	h.says(h.posted(bankChannel, "bank/ledger").PlainText(), "![Ticket]")

	h.press(standin.User{ID: "U0GUEST", TeamID: "T0ELSEWHERE"}, first, acknowledgeAction)
	if status := h.incidentOn(first).Status.AlertOf("shop"); status.Acknowledged != nil {
		t.Fatalf("a guest acknowledged it: %+v", status.Acknowledged)
	}
	h.did(h.Click(shopper, first, acknowledgeAction))
	h.says(h.posted(shopChannel, shopper.ID, "is on it").PlainText(), "![Acknowledge]")

	h.did(h.Click(shopper, first, ticketAction))
	h.says(h.posted(shopChannel, "A ticket is being opened").PlainText(), "![Ticket]")
	if ticket := h.incidentOn(first).Status.TicketOf("shop"); ticket.RequestedBy != people.Slack(shopper.ID) || ticket.RequestedOn != "shop" {
		t.Errorf("got %+v", ticket)
	}

	h.did(h.Select(shopper, first, snoozeAction, "2 hours"))
	snoozed := h.posted(shopChannel, "Snoozed", "[End snooze]")
	if snooze := h.incidentOn(first).Status.AlertOf("shop").Snooze; snooze.Until.Sub(snooze.At.Time).Round(time.Hour) != 2*time.Hour {
		t.Errorf("got %+v", snooze)
	}
	if theirs := h.incidentOn(first).Status.AlertOf("bank"); theirs.Snooze != nil || theirs.Acknowledged != nil {
		t.Errorf("the shop has answered for the bank: %+v", theirs)
	}
	h.did(h.Click(shopper, snoozed, endSnoozeAction))
	h.waitFor("the end of the snooze", func() bool { return h.incidentOn(first).Status.AlertOf("shop").Snooze == nil })
}

func TestACardThatSomeoneAskedForSaysWho(t *testing.T) {
	t.Parallel()
	h := newHarness(t, alerting, func(_ *harness, options *bot.Options) { options.Alerting.Storm.Incidents = 1 })
	h.did(h.Click(banker, h.posted(bankChannel, "[Show card]"), digestCardAction))
	// A person's entry is what stops the reminder, which for an old incident would be due at once.
	if timeline := h.incidentOn(h.posted(bankChannel, "[Acknowledge]")).Status.Timeline; len(timeline) != 1 || timeline[0].User != people.Slack(banker.ID) {
		t.Errorf("got %+v", timeline)
	}
}
