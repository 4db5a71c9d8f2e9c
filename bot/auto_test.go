package bot

import (
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/bot/health"
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/people"
)

// tellPeople does what a working notifier would: every incident has a card.
func tellPeople(t *testing.T, b *Bot) {
	t.Helper()
	b.Dispatcher.Report(health.Destination{ID: v1alpha1.SlackChannel("C0OPS")})
	for _, incident := range b.incidents.All() {
		err := b.incidents.Update(t.Context(), incident.Name, func(incident *v1alpha1.Incident) error {
			incident.Status.SetDelivery(v1alpha1.DeliveryRecord{Destination: v1alpha1.SlackChannel("C0ALERTS"), ID: "1.1"})
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

// newAutoBot has an incident that people have been told of, whose fix auto has yet to look at.
func newAutoBot(t *testing.T) *podBot {
	p := newPodBot(t)
	p.opened()
	p.policy.Actions = map[string]remediate.ActionPolicy{"label-node": {Mode: remediate.Auto, Namespaces: []string{"ml"}}}
	tellPeople(t, p.bot)
	return p
}

func (p *podBot) mustNotice(phrase string) {
	p.t.Helper()
	if notice := p.bot.shown(p.first(), p.first().Spec.Offers[0]).Notice.String(); !strings.Contains(notice, phrase) {
		p.t.Fatalf("the card's notice is %q, want it to say %q", notice, phrase)
	}
}

func TestAutoHoldsBackAndSaysWhy(t *testing.T) {
	edit := func(change func(*v1alpha1.Incident)) func(*podBot) { return func(p *podBot) { p.tamper(change) } }
	storm := func(cluster string, age time.Duration) func(*podBot) {
		return func(p *podBot) {
			p.duplicate(func(other *v1alpha1.Incident) {
				other.Spec.Cluster, other.Spec.FindingID, other.Spec.Offers = cluster, "other", nil
				other.Status.AmongMany, other.Status.OpenedAt = true, *incidents.Stamp(p.now.Add(-age))
			})
		}
	}
	for name, test := range map[string]struct {
		arrange func(*podBot)
		notice  string
		writes  int
	}{
		"nothing is in its way":       {func(*podBot) {}, "", 1},
		"a storm is over":             {storm("test", stormCooldown), "", 1},
		"another cluster has a storm": {storm("other", 0), "", 1},
		"its cluster has a storm":     {storm("test", time.Minute), "at once", 0},
		"it is part of an old storm": {edit(func(incident *v1alpha1.Incident) {
			incident.Status.Alerts[0].Grouping, incident.Status.Alerts[0].OpenedAt = v1alpha1.GroupedInStorm, *incidents.Stamp(incident.Status.OpenedAt.Add(-time.Hour))
		}), "at once", 0},
		"it is snoozed": {func(p *podBot) {
			p.must(p.bot.Attention.Snooze(p.t.Context(), p.first().Name, people.Slack("U0FIRST"), time.Hour))
		}, "snoozed", 0},
		"it has no card and no ticket": {edit(func(incident *v1alpha1.Incident) { incident.Status.Deliveries = nil }), "", 0},
		"it has only a ticket": {edit(func(incident *v1alpha1.Incident) {
			incident.Status.Deliveries = []v1alpha1.DeliveryRecord{{Destination: v1alpha1.TicketTracker("ops"), ID: "10001", Key: "OPS-1"}}
		}), "", 1},
		"every destination is failing": {func(p *podBot) {
			p.bot.Dispatcher.Report(health.Destination{ID: v1alpha1.SlackChannel("C0OPS"), Failure: "503"})
		}, "nobody could be told", 0},
		"there is no destination": {func(p *podBot) { p.restart() }, "nobody could be told", 0},
		"another tool manages the target": {edit(func(incident *v1alpha1.Incident) {
			incident.Spec.Offers[0].Owner = &v1alpha1.Owner{Tool: "Argo CD"}
		}), "Argo CD", 0},
	} {
		t.Run(name, func(t *testing.T) {
			p := newAutoBot(t)
			test.arrange(p)
			p.mustNotice(test.notice)
			p.actOn(p.first())
			p.mustHavePatched(test.writes)
		})
	}
}

func TestAutoNeverReappliesWhatWasPutBackEvenInANewIncident(t *testing.T) {
	p := newAutoBot(t)
	p.runFor(time.Second)
	p.putPod("big", "Running")
	p.runFor(time.Second)
	p.only(v1alpha1.PhaseFixed)
	p.tamper(func(incident *v1alpha1.Incident) { incident.Status.Receipts[0].RevertedAt = incidents.Stamp(p.now) })

	p.putNode("", "")
	p.putPod("", "Pending")
	p.runFor(11 * time.Minute)
	p.deleteAndReopen()
	p.runFor(time.Minute)
	p.mustNotice("it was put back")
	p.mustHavePatched(1)
	if p.bot.ledger.History()[0].RevertedAt == nil {
		t.Error("the revert went with the Incident")
	}
}

func TestAFixThatDidNotWorkStopsAutoInTheClusterUntilAPersonLiftsIt(t *testing.T) {
	p := newAutoBot(t)
	p.runFor(4 * time.Minute)
	p.mustHaveSaid("Not fixed")
	p.mustHavePatched(1)

	p.putNode(wantedLabel, "")
	p.putPod("big", "Running")
	p.must(p.server.Apply(`{apiVersion: v1, kind: Node, metadata: {name: spare, creationTimestamp: "2020-01-01T00:00:00Z"},
  status: {allocatable: {cpu: "8", pods: "10"}, conditions: [{type: Ready, status: "True"}]}}`))
	p.putBarePods("ml", "slow", 0, 1)
	p.deleteAndReopen()
	p.runFor(time.Minute)
	p.mustNotice("did not work in this cluster. /diagnose resume-auto")
	p.mustHavePatched(1)

	// Lifting a pause lifts nothing else, even if two people do it.
	p.must(p.bot.Pauser.Pause(t.Context(), people.Slack("U0FIRST"), ""))
	p.must(p.bot.Pauser.Resume(t.Context(), people.Slack("U0FIRST")))
	p.must(p.bot.Pauser.Resume(t.Context(), people.Slack("U0SECOND")))
	if _, err := p.bot.Pauser.ResumeAuto(t.Context(), people.Slack("U0BYSTANDER")); err == nil {
		t.Error("someone who is no approver resumed auto")
	}
	p.runFor(time.Second)
	p.mustHavePatched(1)
	if lifted, err := p.bot.Pauser.ResumeAuto(t.Context(), people.Slack("U0FIRST")); err != nil || len(lifted) != 1 {
		t.Errorf("got %v and lifted %v, want the one stop", err, lifted)
	}
	p.runFor(time.Second)
	p.mustHavePatched(2)
}

func TestAnAutomaticHoldGoesOnWhenNobodyCanBeToldButNotInAPauseOfAll(t *testing.T) {
	h := newHookBot(t)
	h.holdAutomatically(time.Hour)
	h.runFor(3 * time.Minute)
	h.Must(h.bot.incidents.Transition(t.Context(), h.incident(v1alpha1.PhaseStuck).Name, func(incident *v1alpha1.Incident) error {
		incident.Status.Alerts[0].Grouping, incident.Status.Alerts[0].Snooze = v1alpha1.GroupedInStorm, &v1alpha1.Snooze{Until: *incidents.Stamp(h.Now().Add(time.Hour))}
		return nil
	}))
	h.runFor(7 * time.Minute)
	h.incident(v1alpha1.PhaseStuck)

	heartbeats := len(h.AWS.Writes())
	h.Must(h.bot.Pauser.PauseAll(t.Context(), people.Slack("U0ONCALL"), ""))
	h.runFor(4 * time.Minute)
	if got := len(h.AWS.Writes()); heartbeats < 2 || got != heartbeats {
		t.Errorf("%d heartbeats before the pause and %d in all", heartbeats, got)
	}
}
