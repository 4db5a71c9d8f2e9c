package slack

import (
	"errors"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	standin "github.com/unstick-bot/unstick/test/standin/slack"
)

// An edit wakes nobody. These are the cases in which one is not enough.

func TestADifferentStormGetsADigestOfItsOwn(t *testing.T) {
	for name, test := range map[string]struct {
		first, second func(*v1alpha1.Incident)
		want          int
	}{
		"more of the same": {inStorm, inStorm, 1},
		"another cause":    {inStorm, func(incident *v1alpha1.Incident) { incident.Spec.Cause = "taint" }, 2},
		"another cluster":  {inStorm, func(incident *v1alpha1.Incident) { incident.Spec.Cluster = "eu" }, 2},
		"the first was over": {func(incident *v1alpha1.Incident) {
			incident.Status.Ending = &v1alpha1.Ending{At: incident.Status.OpenedAt}
		}, inStorm, 2},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t)
			w.open("first", 1, inStorm)
			w.runFor(3 * time.Minute)
			w.change("first-0", test.first)
			w.open("second", 5, inStorm, test.second)
			w.mustHave(w.runFor(time.Minute), test.want)
		})
	}
}

func TestAStormIsToldEvenIfItsDigestCannotBeStored(t *testing.T) {
	w := newWorkspace(t)
	w.storeFailure = errors.New("configmaps is forbidden")
	w.open("many", 20, routedTo("team"), inStorm)
	w.runFor(time.Hour)
	w.mustSay(w.mustHave(w.Messages(teamChannel), 1)[0], "20 problems", "/diagnose incidents", "S0TEAM")
	if w.storeWrites > 80 {
		t.Errorf("an hour took %d writes", w.storeWrites)
	}
	w.storeFailure = nil
	w.runFor(2 * time.Minute)
	w.mustSay(w.mustHave(w.Messages(teamChannel), 2)[1], "20 problems at once")
}

func TestADigestIsNotHeldBackForEverByCards(t *testing.T) {
	w := newWorkspace(t)
	w.open("early", burst)
	w.open("many", 20, inStorm)
	for _, prefix := range []string{"a", "b", "c"} {
		w.runFor(30 * time.Second)
		w.open(prefix, burst)
	}
	w.mustHave(w.runFor(10*time.Second), 4*burst+1)
}

func TestATeamHearsOfWhatAnotherHasSnoozed(t *testing.T) {
	w := newWorkspace(t)
	w.open("shared", 1)
	w.runFor(time.Minute)
	w.change("shared-0", snoozed)
	w.change("shared-0", routedTo("team", "default"))
	w.runFor(time.Minute)
	w.mustSay(w.mustHave(w.Messages(teamChannel), 1)[0], "S0TEAM", "[Snooze")
	w.mustSay(w.mustHave(w.Messages(standin.ChannelID), 1)[0], "Snoozed", "[End snooze]")
}

func TestATeamThatIsBlockedAgainMuchLaterGetsANewCard(t *testing.T) {
	w := newWorkspace(t)
	w.open("shared", 1, routedTo("team", "default"))
	for _, round := range []struct {
		away  time.Duration
		cards int
	}{{time.Minute, 1}, {2 * time.Hour, 2}, {time.Minute, 2}} {
		w.runFor(time.Minute)
		w.change("shared-0", routedTo("team"))
		w.runFor(round.away)
		w.change("shared-0", routedTo("team", "default"))
		w.mustSay(w.mustHave(w.runFor(time.Minute), round.cards)[round.cards-1], "lacks room")
	}
}

func TestABacklogOfCallsCallsOnce(t *testing.T) {
	w := newWorkspace(t)
	w.open("one", 1)
	for range 3 * maxEntriesPerReply {
		w.change("one-0", noted(v1alpha1.Entry{Text: "Reopened", Notify: true}))
	}
	w.runFor(time.Minute)
	var loud []standin.Call
	for _, post := range w.Calls("chat.postMessage") {
		if post.Params.Get("reply_broadcast") == "true" {
			loud = append(loud, post)
		}
	}
	if len(loud) != 1 {
		t.Errorf("%d replies show in the channel, want 1", len(loud))
	}
}

func TestAReminderDoesNotWaitForTheCardsAddress(t *testing.T) {
	w := newWorkspace(t)
	for range 20 {
		w.FailNext("chat.getPermalink", 500)
	}
	w.open("one", 1, noted(v1alpha1.Entry{Text: "Still stuck", Notify: true}))
	w.mustHave(w.Thread(w.runFor(time.Minute)[0].TS), 1)
}

func TestADigestDoesNotWaitForOtherClustersCards(t *testing.T) {
	w := newWorkspace(t)
	w.open("elsewhere", burst, func(incident *v1alpha1.Incident) { incident.Spec.Cluster = "eu" })
	w.open("many", 20, inStorm)
	w.mustHave(w.runFor(10*time.Second), burst+1)
}
