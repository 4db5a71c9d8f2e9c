package slack

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/notify/notifytest"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	standin "github.com/unstick-bot/unstick/test/standin/slack"
)

// newSharedChannel routes two teams to the default channel, whose own route mentions nobody.
func newSharedChannel(t *testing.T) *workspace {
	w := newWorkspace(t)
	w.routes = notify.Routes{
		{Name: "shop", Receivers: notifytest.Channel(standin.ChannelID, "S0SHOP")},
		{Name: "bank", Receivers: notifytest.Channel(standin.ChannelID, "S0BANK")},
		{Name: "default", Receivers: notifytest.Channel(standin.ChannelID)},
	}
	w.restart()
	return w
}

// mustHaveNotified counts the messages that mentioned each team as they were posted.
func (w *workspace) mustHaveNotified(shop, bank int) {
	w.t.Helper()
	var posted strings.Builder
	for _, message := range w.runFor(2 * time.Minute) {
		for _, each := range append(w.Thread(message.TS), message) {
			posted.WriteString(append(slices.Clone(each.Revisions), each)[0].PlainText() + "\n---\n")
		}
	}
	if text := posted.String(); strings.Count(text, "S0SHOP") != shop || strings.Count(text, "S0BANK") != bank {
		w.t.Errorf("want the shop notified %d times and the bank %d in:\n%s", shop, bank, text)
	}
	w.mustBeUpToDate()
}

func TestATeamThatSharesAChannelIsNotifiedOnce(t *testing.T) {
	for story, steps := range map[string]struct {
		begin, join func(*workspace)
		messages    int
	}{
		"a card": {
			func(w *workspace) { w.open("one", 1, routedTo("shop")) },
			func(w *workspace) { w.change("one-0", routedTo("shop", "bank")) },
			1,
		},
		"a storm of its own": {
			func(w *workspace) { w.open("many", 5, routedTo("shop"), inStorm) },
			func(w *workspace) { w.open("more", 1, routedTo("bank"), inStorm) },
			2,
		},
		"a digest's member spreads": {
			func(w *workspace) { w.open("many", 5, routedTo("shop"), inStorm) },
			func(w *workspace) {
				w.change("many-0", routedTo("shop", "bank"))
				w.change("many-0", inStorm)
			},
			2,
		},
	} {
		for trouble, disturb := range map[string]func(*workspace){
			"all goes well":        func(*workspace) {},
			"the reply is lost":    func(w *workspace) { w.LoseNextReply("chat.postMessage") },
			"Slack fails the post": func(w *workspace) { w.FailNext("chat.postMessage", 500) },
		} {
			t.Run(story+", "+trouble, func(t *testing.T) {
				w := newSharedChannel(t)
				for _, step := range []func(*workspace){steps.begin, steps.join} {
					disturb(w)
					step(w)
					w.runFor(4 * time.Second)
					w.restart()
					w.runFor(time.Minute)
				}
				w.mustHaveNotified(1, 1)
				w.mustHave(w.Messages(standin.ChannelID), steps.messages)
			})
		}
	}
}

func TestATeamThatJoinsWhileACardsPostIsInDoubtIsNotified(t *testing.T) {
	w := newSharedChannel(t)
	w.LoseNextReply("chat.postMessage")
	w.open("one", 1)
	w.runFor(time.Millisecond)
	w.change("one-0", routedTo("bank", "default"))
	w.restart()
	w.mustHaveNotified(0, 1)
}

func TestOneTeamsSnoozeDoesNotQuietAnotherInItsChannel(t *testing.T) {
	w := newSharedChannel(t)
	w.open("one", 1, routedTo("shop"))
	w.runFor(time.Minute)
	w.change("one-0", snoozed)
	w.change("one-0", routedTo("shop", "bank"))
	w.mustHaveNotified(1, 1)
	w.change("one-0", noted(v1alpha1.Entry{Text: "Reverted", Notify: true}))
	w.mustHaveNotified(1, 2)
	w.change("one-0", unsnoozed)
	w.change("one-0", noted(v1alpha1.Entry{Text: "The snooze is over", Notify: true, Route: "shop"}))
	w.mustHaveNotified(2, 2)
}

func TestATeamThatComesAndGoesIsNotifiedAtMostOnceAnHour(t *testing.T) {
	w := newSharedChannel(t)
	w.open("one", 1, routedTo("shop", "bank"))
	for _, round := range []struct {
		away time.Duration
		bank int
	}{{time.Minute, 1}, {2 * time.Hour, 2}, {time.Minute, 2}} {
		w.runFor(time.Minute)
		w.change("one-0", routedTo("shop"))
		w.runFor(round.away)
		w.change("one-0", routedTo("shop", "bank"))
		w.mustHaveNotified(1, round.bank)
	}
}

func TestAnUpgradeNotifiesNobodyAgain(t *testing.T) {
	w := newSharedChannel(t)
	w.open("one", 1, routedTo("shop"))
	w.open("many", 5, routedTo("shop"), inStorm)
	w.runFor(time.Minute)
	// The first release recorded no mentions.
	w.change("one-0", func(incident *v1alpha1.Incident) { incident.Status.Deliveries[0].Mentions = nil })
	digest := &w.digests.Items[0]
	digest.Card.Mentions, digest.Route, digest.Told = nil, "", nil
	w.restart()
	w.mustHaveNotified(2, 0)

	w.change("one-0", routedTo("shop", "bank"))
	w.change("many-0", routedTo("shop", "bank"))
	w.change("many-0", inStorm)
	w.mustHaveNotified(2, 2)
}

func TestADigestLeavesTheCallToAMembersOwnCard(t *testing.T) {
	w := newSharedChannel(t)
	w.open("many", 5, routedTo("shop"), inStorm)
	w.runFor(time.Minute)
	w.change("many-0", outOfStorm)
	w.change("many-0", routedTo("bank"))
	w.mustHaveNotified(1, 1)
}
