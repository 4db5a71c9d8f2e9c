package slack

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/bot/slack/client"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	standin "github.com/unstick-bot/unstick/test/standin/slack"
)

// onEachRoute changes the alert of each route that the incident takes.
func onEachRoute(change func(*v1alpha1.Alert)) func(*v1alpha1.Incident) {
	return func(incident *v1alpha1.Incident) {
		for _, routing := range incident.Status.Routings {
			change(incident.Status.AlertOf(routing.Route))
		}
	}
}

var (
	inStorm    = onEachRoute(func(alert *v1alpha1.Alert) { alert.Grouping = v1alpha1.GroupedInStorm })
	outOfStorm = onEachRoute(func(alert *v1alpha1.Alert) { alert.Grouping = "" })
	snoozed    = onEachRoute(func(alert *v1alpha1.Alert) { alert.Snooze = &v1alpha1.Snooze{} })
	unsnoozed  = onEachRoute(func(alert *v1alpha1.Alert) { alert.Snooze = nil })
)

func withDeadline(incident *v1alpha1.Incident) {
	incident.Spec.AffectedCount, incident.Spec.Deadline = 1, &v1alpha1.Deadline{Event: "Abandoned"}
}

func noted(entry v1alpha1.Entry) func(*v1alpha1.Incident) {
	return func(incident *v1alpha1.Incident) {
		entry.Number = len(incident.Status.Timeline) + 1
		incident.Status.Timeline = append(incident.Status.Timeline, entry)
	}
}

func routedTo(routes ...string) func(*v1alpha1.Incident) {
	return func(incident *v1alpha1.Incident) {
		incident.Status.Routings = nil
		for _, route := range routes {
			incident.Status.Routings = append(incident.Status.Routings, v1alpha1.Routing{Route: route})
			if incident.Status.AlertOf(route) == nil {
				incident.Status.Alerts = append(incident.Status.Alerts, v1alpha1.Alert{Route: route, OpenedAt: incident.Status.OpenedAt, Blocked: 2})
			}
		}
	}
}

func (w *workspace) mustNotHaveBeenLimited() {
	w.t.Helper()
	for _, call := range append(w.Calls("chat.postMessage"), w.Calls("chat.update")...) {
		if call.Status == http.StatusTooManyRequests {
			w.t.Fatalf("Slack had to limit %s", call.Method)
		}
	}
}

func TestNothingIsPostedTwiceOrLost(t *testing.T) {
	for name, disturb := range map[string]func(*workspace){
		"the reply is lost":    func(w *workspace) { w.LoseNextReply("chat.postMessage") },
		"Slack fails the post": func(w *workspace) { w.FailNext("chat.postMessage", 500) },
		"Slack limits it":      func(w *workspace) { w.FailNext("chat.postMessage", 429) },
		"Slack fails the search too": func(w *workspace) {
			w.LoseNextReply("chat.postMessage")
			w.FailNext("conversations.history", 500)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t)
			for _, news := range []func(){
				func() { w.open("one", 1) },
				func() { w.change("one-0", noted(v1alpha1.Entry{Text: "news"})) },
				func() { w.open("many", 20, inStorm) },
			} {
				disturb(w)
				news()
				w.runFor(4 * time.Second)
				w.restart()
				w.runFor(2 * time.Minute)
			}
			w.mustHave(w.Thread(w.mustHave(w.Messages(standin.ChannelID), 2)[0].TS), 1)
		})
	}
}

func TestAPostThatMayStillTurnUpIsNotMadeAgain(t *testing.T) {
	w := newWorkspace(t)
	w.FailNext("chat.postMessage", 500)
	w.open("one", 1)
	w.runFor(client.CallTimeout)
	if posts := w.Calls("chat.postMessage"); len(posts) != 1 {
		t.Fatalf("got %d posts while the first might still appear, want 1", len(posts))
	}
	w.mustHave(w.runFor(time.Minute), 1)
}

func TestALeaderThatHasBeenReplacedPostsNothing(t *testing.T) {
	w := newWorkspace(t)
	w.open("early", 1)
	w.runFor(time.Minute)
	w.replaced = true
	w.change("early-0", noted(v1alpha1.Entry{Text: "news"}))
	w.open("late", 1)
	w.open("many", 20, inStorm)
	w.runFor(time.Minute)
	if posts := w.Calls("chat.postMessage"); len(posts) != 1 {
		t.Fatalf("got %d posts, want only the early card's", len(posts))
	}
	w.replaced = false
	w.restart()
	w.mustHave(w.Thread(w.mustHave(w.runFor(time.Minute), 3)[0].TS), 1)
}

func TestWhatCameAndWentIsToldToEachRouteOnce(t *testing.T) {
	const newChannel = "C0NEW"
	w := newWorkspace(t)
	w.open("own", 1, w.end, routedTo("team"))
	w.open("shared", 1, w.end, routedTo("team", "default"))
	w.mustSay(w.mustHave(w.runFor(time.Minute), 1)[0], "1 problem came and went")
	w.mustSay(w.mustHave(w.Messages(teamChannel), 1)[0], "2 problems came and went")

	w.routes[0].Receivers[0].Name = newChannel
	w.restart(newChannel)
	w.runFor(time.Minute)
	if posts := w.Calls("chat.postMessage"); len(posts) != 2 {
		t.Errorf("got %d posts, want none in the team's new channel", len(posts))
	}
}

func TestACardMovesFromAChannelThatIsOutOfReach(t *testing.T) {
	for name, card := range map[string]v1alpha1.Card{
		"it was posted there":           {Channel: "C0FORMER", Timestamp: "1.000001", Content: "old"},
		"it may have been posted there": {Channel: "C0FORMER", PostingSince: &metav1.Time{Time: epoch}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t)
			w.open("one", 1, func(incident *v1alpha1.Incident) { incident.Status.SetDelivery(card.Record()) })
			w.restart("C0FORMER")
			w.mustHave(w.runFor(time.Minute), 1)
			if left := w.channels[0].tasks; len(left) > 0 {
				t.Errorf("the former channel is still being tried: %v", left)
			}
		})
	}
}

func TestPostsArePacedAndDeadlinesGoFirst(t *testing.T) {
	w := newWorkspace(t)
	w.open("plain", minBacklog)
	w.open("urgent", 2, withDeadline)
	cards := w.mustHave(w.runFor(time.Minute), minBacklog+2)
	w.mustSay(cards[0], "urgent-0")
	w.mustSay(cards[1], "urgent-1")
	w.mustNotHaveBeenLimited()
}

func TestTheCardsOfUnreadableClustersHoldUpNoOther(t *testing.T) {
	for clusters, messages := range map[int]int{minBacklog: minBacklog + 1, 3 * minBacklog: 2} {
		w := newWorkspace(t)
		w.open("lost", clusters, func(incident *v1alpha1.Incident) {
			incident.Spec.Cause, incident.Spec.AffectedCount = string(diagnose.ClusterUnreadable), 1
		})
		w.open("stuck", 1, func(incident *v1alpha1.Incident) { incident.Spec.AffectedCount = 1 })
		w.mustSay(w.mustHave(w.runFor(time.Minute), messages)[0], "stuck-0")
	}
}

func TestRetryAfterHoldsOnlyItsOwnChannel(t *testing.T) {
	w := newWorkspace(t)
	w.FailNext("chat.postMessage", 429)
	w.open("held", 2)
	w.open("other", 1, routedTo("team"))
	w.mustHave(w.runFor(900*time.Millisecond), 0)
	w.mustHave(w.Messages(teamChannel), 1)
	w.mustHave(w.runFor(2*time.Second), 2)
}

func TestEditsAreCoalesced(t *testing.T) {
	w := newWorkspace(t)
	w.open("busy", 3)
	w.runFor(time.Minute)
	const changes = 600
	for i := range changes {
		w.change(fmt.Sprint("busy-", i%3), func(incident *v1alpha1.Incident) { incident.Spec.Summary = text.Plain(fmt.Sprint("Wording ", i)) })
		w.runFor(100 * time.Millisecond)
	}
	w.mustSay(w.runFor(10 * time.Second)[2], fmt.Sprint("Wording ", changes-1))
	if edits := len(w.Calls("chat.update")); edits > 80 {
		t.Errorf("%d changes in a minute took %d edits", changes, edits)
	}
	w.mustNotHaveBeenLimited()
}

func TestAStormIsOneDigestThatFollowsItsIncidents(t *testing.T) {
	w := newWorkspace(t)
	w.open("first", 200, inStorm)
	w.runFor(time.Second)
	w.open("second", 100, inStorm)
	digest := w.mustHave(w.runFor(time.Minute), 1)[0]
	w.mustSay(digest, "300 problems at once · prod", "Lack of room: 300 problems, 600 objects", "[Show card]")
	if len(digest.Revisions) > 0 {
		t.Error("the digest did not wait for the storm to gather")
	}

	w.restart()
	w.open("third", 10, inStorm)
	w.change("first-0", w.end)
	w.change("first-1", outOfStorm)
	messages := w.mustHave(w.runFor(time.Hour), 2)
	w.mustSay(messages[0], "310 problems", "309 open", "1 ended")
	w.mustSay(messages[1], "first-1 lacks room")

	w.open("later", 10, inStorm)
	w.mustSay(w.mustHave(w.runFor(time.Minute), 3)[2], "10 problems at once")
	for name := range w.stored {
		w.change(name, w.end)
	}
	w.mustSay(w.mustHave(w.runFor(time.Minute), 3)[0], "None is open")
}

func TestAnIncidentMayEndBetweenJoiningADigestAndItsPost(t *testing.T) {
	w := newWorkspace(t)
	w.SetOutage(standin.ServerErrors)
	w.open("many", 10, inStorm)
	w.runFor(10 * time.Second)
	w.change("many-0", w.end)
	w.runFor(2 * time.Minute)
	w.SetOutage(standin.NoOutage)
	w.mustSay(w.mustHave(w.runFor(5*time.Minute), 1)[0], "10 problems", "9 open", "1 ended")
}

func TestAStormThatBeginsSlowlyGivesThreeMessagesInItsFirstMinute(t *testing.T) {
	w := newWorkspace(t)
	w.open("first", 3)
	w.runFor(10 * time.Second)
	w.open("rest", 297, inStorm)
	w.mustHave(w.runFor(50*time.Second), 3)
	w.mustHave(w.runFor(10*time.Second), 4)
}

func TestAfterAnOutageComeTheCurrentStateAndOneDigest(t *testing.T) {
	for name, outage := range map[string]standin.Outage{"errors": standin.ServerErrors, "no connection": standin.Unreachable} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t)
			w.open("earlier", 1)
			w.runFor(time.Minute)
			w.SetOutage(outage)
			w.change("earlier-0", w.end)
			for i := range 6 {
				prefix := fmt.Sprint("passing", i)
				w.open(prefix, 1)
				w.runFor(8 * time.Minute)
				w.change(prefix+"-0", w.end)
				w.runFor(2 * time.Minute)
			}
			w.open("lasting", 2)
			w.runFor(time.Minute)
			if w.health().Failure == "" || w.health().Backlog == 0 {
				t.Errorf("in the outage the channel reports %+v", w.health())
			}

			w.SetOutage(standin.NoOutage)
			messages := w.mustHave(w.runFor(3*time.Minute), 4)
			w.mustSay(messages[0], "Resolved")
			w.mustSay(messages[1], "lasting-0")
			w.mustSay(messages[2], "lasting-1")
			w.mustSay(messages[3], "6 problems came and went", "Resolved after 8 min")
			if w.health().Failure != "" || w.health().Backlog != 0 {
				t.Errorf("after the outage the channel reports %+v", w.health())
			}
		})
	}
}

func TestCardsThatHavePiledUpBecomeADigest(t *testing.T) {
	w := newWorkspace(t)
	w.open("piled", 40)
	w.open("urgent", 1, withDeadline)
	messages := w.mustHave(w.runFor(time.Minute), 2)
	w.mustSay(messages[0], "urgent-0")
	w.mustSay(messages[1], "40 problems at once")
}

func TestEachRouteHasItsOwnCardMentionsAndReminder(t *testing.T) {
	w := newWorkspace(t)
	w.open("shared", 1, routedTo("team", "default"))
	ours := w.mustHave(w.runFor(time.Minute), 1)[0]
	theirs := w.mustHave(w.Messages(teamChannel), 1)[0]
	w.mustSay(theirs, "S0TEAM", "U0LEAD")
	if strings.Contains(ours.PlainText(), "S0TEAM") {
		t.Errorf("the team is mentioned in another channel:\n%s", ours.PlainText())
	}

	w.change("shared-0", noted(v1alpha1.Entry{Text: "Still stuck", Notify: true, Route: "team"}))
	w.runFor(time.Minute)
	w.mustHave(w.Thread(ours.TS), 0)
	w.mustSay(w.mustHave(w.Thread(theirs.TS), 1)[0], "S0TEAM", "Still stuck")
	if posts := w.Calls("chat.postMessage"); posts[len(posts)-1].Params.Get("reply_broadcast") != "true" {
		t.Error("the reminder does not show in the channel")
	}

	w.change("shared-0", routedTo("default"))
	w.runFor(time.Minute)
	if moved := w.Messages(teamChannel)[0]; len(moved.Buttons()) > 0 || strings.Contains(moved.PlainText(), "lacks room") {
		t.Errorf("a card that is no longer routed there still says:\n%s", moved.PlainText())
	}
}

func TestASnoozedIncidentSaysNothing(t *testing.T) {
	w := newWorkspace(t)
	w.open("one", 1, routedTo("team"))
	w.runFor(time.Minute)
	w.change("one-0", snoozed)
	w.change("one-0", noted(v1alpha1.Entry{Text: "Reopened", Notify: true}))
	w.runFor(time.Hour)
	card := w.mustHave(w.Messages(teamChannel), 1)[0]
	w.mustSay(card, "Snoozed", "[End snooze]")
	w.mustHave(w.Thread(card.TS), 0)
}

func TestStoppedHoldsAreToldEvenInASnooze(t *testing.T) {
	w := newWorkspace(t)
	w.open("one", 1)
	card := w.mustHave(w.runFor(time.Minute), 1)[0]
	w.change("one-0", func(incident *v1alpha1.Incident) {
		snoozed(incident)
		incident.Status.Holds = &v1alpha1.PausedHolds{Stopped: true}
	})
	w.change("one-0", noted(v1alpha1.Entry{Text: "Holds are stopped", Notify: true}))
	w.runFor(time.Minute)
	w.mustSay(w.mustHave(w.Thread(card.TS), 1)[0], "Holds are stopped")
}

func TestAnIncidentThatWaitsForItsPodsSaysSoAndCanBeAcknowledged(t *testing.T) {
	w := newWorkspace(t)
	unready := func(incident *v1alpha1.Incident) {
		status := &incident.Status
		status.Phase, status.ClearedAt, status.Overdue, status.WaitingFor = v1alpha1.PhaseRecovering, &status.OpenedAt, true, "0 of 1 pods are ready."
	}
	w.open("one", 1, unready)
	w.open("many", 1, unready, inStorm)
	messages := w.mustHave(w.runFor(time.Minute), 2)
	w.mustSay(messages[0], "[Acknowledge]", "[Snooze")
	w.mustSay(messages[1], "The cause has gone. 0 of 1 pods are ready.")
}

// BenchmarkAChangeInALargeDigest changes one of a digest's 300 incidents, 50 times a second.
func BenchmarkAChangeInALargeDigest(b *testing.B) {
	w := newWorkspace(b)
	w.open("many", 300, inStorm)
	w.runFor(time.Minute)
	for b.Loop() {
		w.change("many-7", func(incident *v1alpha1.Incident) { incident.Status.Round++ })
		w.runFor(20 * time.Millisecond)
	}
}
