package slack

import (
	"fmt"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/bot/command"
	"github.com/unstick-bot/unstick/bot/notify"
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
		s.press(card, command.Acknowledge{Incident: incidentOn(card)})
		since := s.now()
		s.stick(problem{namespace: team, name: "db", pods: 30, shared: true})
		s.mustSay(s.mustTell(team, grace+12*time.Minute, mentionOf(team), "only reminder")[0].parent, "[Acknowledge]")
		s.mustHaveTold("shop", since)
	}
}
