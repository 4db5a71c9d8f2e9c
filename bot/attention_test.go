package bot

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/watcher"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/people"
)

func TestAFindingThatComesAndGoesSaysSoOnce(t *testing.T) {
	p := newIdleBot(t)
	for i := range 8 {
		p.putJobPod(fmt.Sprint("job", i), "20", "")
		p.runFor(45 * time.Second)
		p.remove(state.Pods, "ci", fmt.Sprint("job", i, "-pod"))
		p.runFor(30 * time.Second)
	}
	if timeline := p.mustHaveIncidents(1)[0].Status.Timeline; len(timeline) != 1 {
		t.Errorf("want one line of history, got %v", timeline)
	}
}

func TestASnoozeThatEndsBetweenTwoPodsStillNotifies(t *testing.T) {
	p := newPodBot(t)
	p.must(p.bot.Attention.Snooze(t.Context(), p.opened().Incident, people.Slack("U0ANYONE"), 10*time.Second))
	p.remove(state.Pods, "ml", "job")
	p.runFor(30 * time.Second)
	p.putPod("", "Pending")
	p.runFor(time.Second)
	if got := notifications(p.only(v1alpha1.PhaseStuck)); len(got) != 1 || !strings.Contains(got[0], "The snooze is over") {
		t.Errorf("got notifications %q", got)
	}
}

func TestAnOldIncidentThatGrowsTenfoldNotifiesOnce(t *testing.T) {
	p := newIdleBot(t)
	p.putWaiting("shop", "first", "")
	p.runFor(grace + time.Minute)
	name := p.mustHaveIncidents(1)[0].Name
	p.must(p.bot.Attention.Snooze(t.Context(), name, people.Slack("U0ANYONE"), 24*time.Hour))
	p.must(p.bot.incidents.Transition(t.Context(), name, func(incident *v1alpha1.Incident) error {
		incident.Status.Alerts[0].Grouping = v1alpha1.GroupedInStorm
		return nil
	}))
	for range 2 {
		p.now = p.now.Add(time.Hour)
		for i := range 9 {
			p.putWaiting("shop", fmt.Sprint("later", i), "")
		}
		p.runFor(time.Second)
		p.now = p.now.Add(time.Hour)
		for i := range 9 {
			p.remove(state.Pods, "shop", fmt.Sprint("later", i))
		}
		p.runFor(time.Second)
	}
	incident := p.only(v1alpha1.PhaseStuck)
	alert := incident.Status.CombinedAlert()
	if got := notifications(incident); len(got) != 1 || !strings.Contains(got[0], "from 1 to 10") || alert.Snooze != nil || alert.Grouped() {
		t.Errorf("got notifications %q, snooze %v, storm %t", got, alert.Snooze, alert.Grouped())
	}
}

func TestAnIgnoredPodDoesNotUseUpAnothersGrace(t *testing.T) {
	p := newIdleBot(t)
	p.configure(func(o *Options) {
		o.Alerting.Ignore = []watcher.IgnoreRule{{Match: notify.Match{Namespaces: []string{"filler"}}}}
	})
	created := func() string { return fmt.Sprintf("creationTimestamp: %q", p.now.Format(time.RFC3339)) }
	p.putWaiting("filler", "one", created())
	p.now = p.now.Add(time.Hour)
	p.runFor(time.Second)
	p.putWaiting("shop", "web", created())
	p.runFor(grace - time.Second)
	p.mustHaveIncidents(0)
	p.runFor(2 * time.Second)
	p.mustHaveIncidents(1)
}

func TestAReceiptThatWasEditedToHaveNoEndStopsNothing(t *testing.T) {
	p := newFixedBot(t)
	p.tamper(func(incident *v1alpha1.Incident) { incident.Status.Receipts[0].EndedAt = nil })
	p.runFor(resolveAfter + time.Minute)
	p.only(v1alpha1.PhaseResolved)
}
