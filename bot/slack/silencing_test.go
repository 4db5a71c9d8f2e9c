package slack

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

// These are the ways in which a storm, a snooze or an acknowledgement could keep a team from being told.

const week = 7 * 24 * time.Hour

func reminding(routes notify.Routes) {
	for i := range routes {
		routes[i].RemindAfter = 10 * time.Minute
	}
}

func TestOneTeamsStormLeavesTheOthersTheirCards(t *testing.T) {
	t.Parallel()
	s := newSimulation(t, reminding)
	s.stickMany("shop", "app", 60, 6)
	s.stick(problem{namespace: "bank", name: "ledger", pods: 1, shared: true})
	s.stick(problem{namespace: "ml", name: "trainer", pods: 1})
	s.runFor(30 * time.Second)
	s.stick(problem{namespace: "bank", name: "vault", pods: 1})
	s.runFor(grace + 11*time.Minute)

	cards := s.mustHaveTold("bank", epoch, "bank/ledger", "bank/vault", "only reminder", "only reminder")
	s.mustSay(cards[0].parent, "[Approve]", "[Ticket]")
	s.mustHaveTold("shop", epoch, "60 problems at once")
	s.mustHaveTold("ml", epoch, "ml/trainer", "only reminder")
}

func TestATrickleThatKeepsADigestOpenHidesNoOutage(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		outage func(*simulation)
		want   string
	}{
		"one workload of 50 pods": {func(s *simulation) { s.stick(problem{namespace: "shop-0", name: "web", pods: 50}) }, "blocks 50 pods"},
		"50 workloads":            {func(s *simulation) { s.stickMany("shop", "web", 50, 1) }, "This has spread"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSimulation(t)
			for i := range 12 {
				s.stick(problem{namespace: "shop-0", name: fmt.Sprint("ci", i), pods: 1})
				if i == 5 {
					test.outage(s)
				}
				s.runFor(15 * time.Second)
			}
			s.runFor(grace)
			s.mustHaveTold("shop", epoch.Add(grace+75*time.Second), test.want)
		})
	}
}

func TestWhatRecoversWithinItsGraceMakesNoStorm(t *testing.T) {
	t.Parallel()
	for _, later := range []time.Duration{5 * time.Second, 30 * time.Second} {
		s := newSimulation(t)
		s.stick(problem{namespace: "shop-0", name: "web", pods: 1})
		s.runFor(later)
		s.stickMany("shop", "brief", 3, 1)
		s.runFor(grace - time.Second)
		s.clear("shop-0/brief")
		s.runFor(time.Minute)
		if card := s.mustHaveTold("shop", epoch, "[Acknowledge]")[0]; card.at.After(epoch.Add(grace + 11*time.Second)) {
			t.Errorf("the card came after %s", card.at.Sub(epoch))
		}
	}
}

func TestASnoozeCoversOnlyWhatItsAuthorSaw(t *testing.T) {
	t.Parallel()
	seen := problem{namespace: "shop-0", name: "web", pods: 1, shared: true}
	for name, test := range map[string]struct {
		next problem
		want []string
	}{
		"the same again":         {seen, nil},
		"a few more of its pods": {problem{namespace: "shop-0", name: "web", pods: 3, shared: true}, nil},
		"many more of its pods":  {problem{namespace: "shop-0", name: "web", pods: 8, shared: true}, []string{"the snooze has ended"}},
		"another workload":       {problem{namespace: "shop-0", name: "cart", pods: 1, shared: true}, []string{"the snooze has ended"}},
		"another namespace":      {problem{namespace: "shop-1", name: "web", pods: 50, shared: true}, []string{"the snooze has ended"}},
		"a team in its channel":  {problem{namespace: "ml", name: "web", pods: 50, shared: true}, []string{"your team's workloads too"}},
		"a team elsewhere":       {problem{namespace: "bank", name: "web", pods: 50, shared: true}, []string{"blocks 50 pods"}},
	} {
		for _, ended := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", ended ", ended), func(t *testing.T) {
				s := newSimulation(t)
				s.stick(seen)
				s.snooze(s.mustTell("shop", grace+time.Minute, "shop-0/web")[0].parent, week)
				if ended {
					s.clear("")
					s.runFor(resolveAfter + time.Minute)
					s.elapsed.Add(int64(48 * time.Hour))
				}
				s.restart()
				since := s.now()
				s.stick(test.next)
				s.mustTell(test.next.team(), grace+2*time.Minute, test.want...)
				if test.next.team() != "shop" {
					s.mustHaveTold("shop", since)
				}
			})
		}
	}
}

func TestOneTeamsAcknowledgementIsNotAnothers(t *testing.T) {
	t.Parallel()
	for _, team := range []string{"bank", "ml"} {
		s := newSimulation(t, reminding)
		s.stick(problem{namespace: "shop", name: "web", pods: 4, shared: true})
		card := s.mustTell("shop", grace+time.Minute, "shop/web")[0].parent
		s.press(card, grammar.Acknowledge{Incident: incidentOn(card)})
		since := s.now()
		s.stick(problem{namespace: team, name: "db", pods: 30, shared: true})
		s.mustSay(s.mustTell(team, grace+12*time.Minute, mentionOf(team), "only reminder")[0].parent, "[Acknowledge]")
		s.mustHaveTold("shop", since)
	}
}

func TestAPodWithFourMissingClaimsIsNoStorm(t *testing.T) {
	t.Parallel()
	s := newSimulation(t)
	s.stick(problem{namespace: "shop", name: "db", pods: 1, claims: 4})
	s.mustSay(s.mustTell("shop", grace+2*time.Minute, "[Acknowledge]")[0].parent, "data-0")
}

func TestASlowStormEndsInNoDigestOfOne(t *testing.T) {
	t.Parallel()
	const card = "[Acknowledge]"
	for count, last := range map[int]string{4: card, 5: "2 problems at once"} {
		s := newSimulation(t)
		for i := range count {
			s.stick(problem{namespace: "shop", name: fmt.Sprint("app", i), pods: 1})
			s.runFor(15 * time.Second)
		}
		s.mustTell("shop", grace+time.Minute, card, card, card, last)
	}
}

func TestADigestOfHarmlessProblemsTellsOfADegradedWorkload(t *testing.T) {
	w := newWorkspace(t)
	rated := func(severity v1alpha1.Severity) func(*v1alpha1.Incident) {
		return onEachRoute(func(alert *v1alpha1.Alert) { alert.Severity, alert.Blocked = severity, 1 })
	}
	w.open("job", 10, inStorm, rated(v1alpha1.SeverityInfo))
	w.runFor(2 * time.Minute)
	w.open("web", 50, inStorm, rated(v1alpha1.SeverityWarning))
	digest := w.mustHave(w.runFor(time.Minute), 1)[0]
	w.mustSay(w.mustHave(w.Thread(digest.TS), 1)[0], "This has spread")
}

func TestATeamIsToldWhileAnothersIncidentIsFrozen(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		first problem
		// clears is set if the cause has just gone when the incident freezes.
		clears bool
		next   []problem
	}{
		"the cause reaches it":          {sharedIn("shop"), false, nil},
		"the cause had gone":            {sharedIn("shop"), true, nil},
		"a new cause blocks both teams": {problem{namespace: "shop", name: "web", pods: 1}, false, []problem{sharedIn("shop")}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSimulation(t)
			s.stick(test.first)
			s.mustTell("shop", grace+time.Minute, "shop/web")
			if test.clears {
				s.clear("shop")
				s.runFor(time.Second)
			}
			s.unreadable, s.cluster = state.PVs, nil
			s.runFor(time.Minute)
			if s.Incidents()[0].Status.Frozen == "" {
				t.Fatal("the incident is not frozen")
			}
			for _, p := range append(test.next, problem{namespace: "bank", name: "ledger", pods: 1, shared: true}) {
				s.stick(p)
			}
			card := s.mustTell("bank", grace+time.Minute, "bank/ledger")[0].parent
			if words := card.PlainText(); strings.Contains(words, "shop") || strings.Contains(words, "(hidden)") {
				t.Errorf("the card is worded for another team:\n%s", words)
			}
		})
	}
}
