package slack

import (
	"fmt"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/gke"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	standin "github.com/unstick-bot/unstick/test/standin/slack"
)

func sharedIn(namespace string) problem {
	return problem{namespace: namespace, name: "web", pods: 1, shared: true}
}

func TestEachRouteHasItsOwnGracePeriodAndQuietCauses(t *testing.T) {
	t.Parallel()
	s := newSimulation(t, func(routes notify.Routes) {
		routes.Named("bank").GracePeriod = new(time.Minute)
		routes.Named("ml").QuietCauses = []diagnose.Cause{gke.ComputeClassMissing}
	})
	for team := range channelOfTeam {
		s.stick(sharedIn(team))
	}
	s.mustTell("bank", time.Minute+time.Second, "bank/web")
	s.mustTell("shop", grace-time.Minute-2*time.Second)
	s.mustTell("shop", 3*time.Second, "shop/web")
	s.runFor(time.Hour)
	s.mustHaveTold("ml", epoch)
}

func TestATeamThatJoinsGetsItsWholeGracePeriod(t *testing.T) {
	t.Parallel()
	s := newSimulation(t)
	s.stick(sharedIn("shop"))
	s.runFor(2 * grace)
	s.stick(sharedIn("bank"))
	s.mustTell("bank", grace-time.Second)
	s.mustTell("bank", 2*time.Second, "bank/web")
}

func TestOneTeamsRecoveryAlertsNoOtherTeam(t *testing.T) {
	t.Parallel()
	s := newSimulation(t, func(routes notify.Routes) {
		routes.Named("bank").GracePeriod = new(20 * time.Minute)
		routes.Named("ml").QuietCauses = []diagnose.Cause{gke.ComputeClassMissing}
	})
	for team := range channelOfTeam {
		s.stick(sharedIn(team))
	}
	card := s.mustTell("shop", 6*time.Minute, "shop/web")[0].parent
	s.clear("shop")
	s.mustTell("bank", 13*time.Minute)
	thread := s.Thread(card.TS)
	s.mustSay(thread[len(thread)-1], "Closed: what was reported", "still blocks other workloads")
	s.mustTell("bank", 2*time.Minute, "bank/web")
	s.mustHaveTold("ml", epoch)
}

func TestARouteMayGoByAWorkloadsLabels(t *testing.T) {
	t.Parallel()
	s := newSimulation(t, func(routes notify.Routes) {
		routes[0], routes[2] = routes[2], routes[0]
		routes[0].Match = notify.Match{Labels: map[string]string{"owner": "bank"}}
	})
	s.stick(problem{namespace: "shop-0", name: "payments", pods: 2, shared: true, labels: `"owner": "bank"`})
	s.stick(sharedIn("shop-1"))
	s.runFor(grace + time.Minute)
	theirs := s.mustHaveTold("bank", epoch, "shop-0/payments")[0].parent
	s.mustSay(theirs, "blocks 2 pods")
	if strings.Contains(theirs.PlainText(), "shop-1") {
		t.Errorf("the card shows a namespace in which the route has nothing:\n%s", theirs.PlainText())
	}
	s.mustHaveTold("shop", epoch, "shop-1/web")
}

func TestAReceiverHearsOfWhatIsSevereEnoughForItsOwnRoute(t *testing.T) {
	t.Parallel()
	s := newSimulation(t, func(routes notify.Routes) { routes.Named("bank").Receivers[0].MinSeverity = v1alpha1.SeverityCritical })
	degrade := func(namespace string) {
		s.stick(problem{namespace: namespace, name: "web", pods: 1, ready: 2, shared: true})
	}
	degrade("bank")
	degrade("ml")
	s.stick(sharedIn("shop"))
	s.mustTell("bank", grace+time.Minute)
	s.mustSay(s.mustHaveTold("shop", epoch, "shop/web")[0].parent, "· critical")
	if severity := s.Incidents()[0].Spec.Severity; severity != v1alpha1.SeverityCritical {
		t.Errorf("the stored severity is %q", severity)
	}

	since := s.now()
	s.stick(sharedIn("bank"))
	s.stick(sharedIn("ml"))
	s.mustTell("bank", 2*time.Minute, "· critical")
	s.mustHaveTold("ml", since, "risen from warning to critical")
	s.mustHaveTold("shop", since)
}

func TestAPagerGetsADeliveryForEachRouteUntilThatRoutesProblemIsOver(t *testing.T) {
	t.Parallel()
	pager := v1alpha1.Destination{Kind: "pager", Name: "all"}
	s := newSimulation(t, func(routes notify.Routes) {
		for i := range routes {
			routes[i].Receivers = append(routes[i].Receivers, notify.Receiver{Destination: pager, MinSeverity: v1alpha1.SeverityCritical})
		}
	})
	mustDeliver := func(want string) {
		t.Helper()
		var got []string
		for _, delivery := range notify.NewDispatcher(s, s.routes, s.now, nil).Deliveries(s.Incidents()[0], pager) {
			s.must(delivery.Record.Save(t.Context(), func(record *v1alpha1.DeliveryRecord) { record.ID = "paged" }))
			got = append(got, fmt.Sprint(delivery.Audience.Route.Name, " ", delivery.Firing(), " ", delivery.Alert().Acknowledged != nil))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("got the routes, firing and acknowledged, %q, want %q", got, want)
		}
	}
	s.stick(sharedIn("shop"))
	s.stick(sharedIn("bank"))
	s.stick(problem{namespace: "ml", name: "web", pods: 1, ready: 2, shared: true})
	card := s.mustTell("bank", grace+time.Minute, "bank/web")[0].parent
	s.press(card, grammar.Acknowledge{Incident: incidentOn(card)})
	mustDeliver("shop true false, bank true true")
	s.clear("shop")
	s.runFor(time.Minute + time.Second)
	mustDeliver("shop true false, bank true true")
	s.runFor(resolveAfter)
	mustDeliver("shop false false, bank true true")
}

func TestAFlappingProblemIsKeptOpenAndSaysSo(t *testing.T) {
	t.Parallel()
	for name, alongside := range map[string][]problem{"alone": nil, "in another team's incident": {sharedIn("bank")}} {
		t.Run(name, func(t *testing.T) {
			s := newSimulation(t)
			for _, p := range alongside {
				s.stick(p)
			}
			for range 8 {
				s.stick(sharedIn("shop"))
				s.runFor(grace + time.Minute)
				s.clear("shop")
				s.runFor(resolveAfter + 2*time.Minute)
			}
			s.stick(sharedIn("shop"))
			s.runFor(grace + time.Minute)
			s.mustSay(s.mustHaveTold("shop", epoch, "shop/web", "Reopened", "Reopened", "This is flapping")[0].parent, "Flapping")
			s.restart()
			s.mustTell("shop", 31*time.Minute, "has stopped flapping")
		})
	}
}

func TestAFlappingProblemEndsOnceItHasStayedAway(t *testing.T) {
	t.Parallel()
	s := newSimulation(t)
	for range 4 {
		s.stick(sharedIn("shop"))
		s.runFor(grace + time.Second)
		s.clear("")
		s.runFor(resolveAfter + time.Minute)
	}
	for _, ended := range []bool{false, true} {
		if got := s.Incidents()[0].Status.Ending != nil; got != ended {
			t.Errorf("ended is %t after %s", got, s.now().Sub(epoch))
		}
		s.runFor(28 * time.Minute)
	}
}

func TestATeamIsToldWhileAnothersChangeIsUnderWay(t *testing.T) {
	t.Parallel()
	s := newSimulation(t)
	s.stick(sharedIn("shop"))
	s.runFor(grace + time.Minute)
	s.must(s.incidents.Transition(t.Context(), s.Incidents()[0].Name, func(incident *v1alpha1.Incident) error {
		receipt := v1alpha1.Receipt{ID: "slow", Offer: incident.Spec.Offers[0], Outcome: v1alpha1.Writing, StartedAt: *incidents.Stamp(s.now())}
		incidents.ShowStarted(incident, &receipt, s.now())
		return nil
	}))
	s.stick(sharedIn("bank"))
	s.mustTell("bank", grace+time.Minute, "bank/web")
}

func TestRenamingARouteRepeatsNothingAndKeepsItsSnooze(t *testing.T) {
	t.Parallel()
	s := newSimulation(t)
	s.stick(sharedIn("bank"))
	s.stickMany("shop", "app", 10, 1)
	s.snooze(s.mustTell("bank", grace+2*time.Minute, "bank/web")[0].parent, week)
	s.runFor(time.Minute)
	posts := len(s.Calls("chat.postMessage"))
	s.routes[0].Name, s.routes[2].Name = "store", "finance"
	s.restart()
	s.runFor(10 * time.Minute)
	if got := len(s.Calls("chat.postMessage")); got != posts {
		t.Errorf("%d more posts", got-posts)
	}
	s.mustSay(s.mustHave(s.Messages(standin.ChannelID), 1)[0], "Snoozed")
}

func TestWhatAnEarlierReleaseStoredIsNotToldAgain(t *testing.T) {
	t.Parallel()
	s := newSimulation(t, reminding)
	s.stick(sharedIn("bank"))
	s.stick(sharedIn("ml"))
	s.stickMany("shop", "app", 10, 2)
	s.runFor(grace + 12*time.Minute)
	posts := len(s.Calls("chat.postMessage"))
	s.dropNewFields()
	s.restart()
	s.runFor(time.Hour)
	if got := len(s.Calls("chat.postMessage")); got != posts {
		t.Errorf("%d more posts", got-posts)
	}
}

// dropNewFields leaves what a release that knows nothing of alerts would have stored.
func (s *simulation) dropNewFields() {
	client, err := dynamic.NewForConfig(s.home.Conn().Config)
	s.must(err)
	stored := client.Resource(v1alpha1.GroupVersion.WithResource("incidents")).Namespace("unstick")
	list, err := stored.List(s.t.Context(), metav1.ListOptions{})
	s.must(err)
	for _, incident := range list.Items {
		for _, path := range [][]string{{"spec", "severity"}, {"status", "alerts"}, {"status", "amongMany"}} {
			unstructured.RemoveNestedField(incident.Object, path...)
		}
		_, err := stored.Update(s.t.Context(), &incident, metav1.UpdateOptions{})
		s.must(err)
	}
	for i := range s.digests.Items {
		s.digests.Items[i].Route, s.digests.Items[i].Told = "", nil
	}
}

func TestAnOutageThatGivesEachTeamACardStillBrakesAuto(t *testing.T) {
	t.Parallel()
	s := newSimulation(t)
	for team := range channelOfTeam {
		s.stickMany(team, "app", 2, 1)
	}
	s.runFor(grace + time.Minute)
	for team := range channelOfTeam {
		s.mustHaveTold(team, epoch, "[Acknowledge]", "[Acknowledge]")
	}
	for _, incident := range s.Incidents() {
		if !incident.Status.AmongMany {
			t.Errorf("auto may run for %s", incident.Spec.Summary)
		}
	}
}

func TestOneRoutesBacklogLeavesAnotherItsCard(t *testing.T) {
	w := newSharedChannel(t)
	w.open("piled", 40, routedTo("shop"))
	w.open("lone", 1, routedTo("bank"))
	messages := w.mustHave(w.runFor(time.Minute), 2)
	w.mustSay(messages[0], "lone-0", "S0BANK", "[Acknowledge]")
	w.mustSay(messages[1], "40 problems at once", "S0SHOP")
}

func TestABroadcastDoesNotWaitForAnotherChannelsEdits(t *testing.T) {
	w := newWorkspace(t)
	w.open("one", 1, routedTo("team"))
	w.runFor(time.Minute)
	w.app.edits.PauseUntil(w.now().Add(time.Hour))
	w.change("one-0", func(incident *v1alpha1.Incident) { incident.Spec.AffectedCount = 50 })
	w.change("one-0", noted(v1alpha1.Entry{Text: "It has grown", Notify: true}))
	w.runFor(time.Second)
	w.mustSay(w.mustHave(w.Thread(w.Messages(teamChannel)[0].TS), 1)[0], "S0TEAM", "It has grown")
}

func TestATeamHearsOfWhatItMissedThoughAnotherHadACard(t *testing.T) {
	w := newWorkspace(t)
	w.open("shared", 1)
	w.runFor(time.Minute)
	w.change("shared-0", routedTo("team", "default"))
	w.change("shared-0", w.end)
	w.runFor(time.Minute)
	w.mustSay(w.mustHave(w.Messages(teamChannel), 1)[0], "1 problem came and went")
}

func TestAnEarlierReleasesDigestTakesInMoreOfItsOwnRouteOnly(t *testing.T) {
	w := newSharedChannel(t)
	w.open("old", 6, routedTo("shop"), inStorm)
	w.runFor(10 * time.Second)
	w.digests.Items[0].Route, w.digests.Items[0].Told = "", nil
	w.restart()
	w.open("more", 6, routedTo("shop"), inStorm)
	w.open("other", 5, routedTo("bank"), inStorm)
	messages := w.mustHave(w.runFor(time.Minute), 2)
	w.mustSay(messages[0], "12 problems")
	w.mustHave(w.Thread(messages[0].TS), 0)
	w.mustSay(messages[1], "5 problems", "S0BANK")
}
