package bot

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/bot/notify/notifytest"
	"github.com/unstick-bot/unstick/bot/watcher"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/people"
)

// sharingBot has one incident for a cordoned node, which blocks a pod of team bank and one of team shop.
type sharingBot struct {
	*podBot
	created time.Time
}

func newSharingBot(t *testing.T) sharingBot {
	p := sharingBot{podBot: newPodBot(t)}
	p.leaveUnreadyPodsUnexplained()
	p.remove(state.Pods, "ml", "job")
	p.configure(func(options *Options) {
		options.Routes = notify.Routes{
			{Name: "bank", Match: notify.Match{Namespaces: []string{"bank"}}, Receivers: notifytest.Channel("bank"), RemindAfter: 15 * time.Minute},
			{Name: "shop", Receivers: notifytest.Channel("shop"), RemindAfter: 15 * time.Minute},
		}
	})
	p.putNode("", "unschedulable: true")
	p.created = p.now
	p.put("bank", "unplaced")
	p.put("shop", "unplaced")
	p.runFor(grace + settleToOpen)
	p.only(v1alpha1.PhaseStuck)
	p.putNode("", "")
	return p
}

func (p sharingBot) put(team, standing string) {
	node := "big"
	switch standing {
	case "deleted":
		p.remove(state.Pods, team, "app")
		return
	case "unplaced":
		node = ""
	}
	p.must(p.server.Apply(fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: app, namespace: %s, creationTimestamp: %q},
  spec: {nodeName: %q, containers: [{name: main}]}, status: {%s}}`, team, p.created.UTC().Format(time.RFC3339), node, podStatuses[standing])))
}

// told is what a team's card and thread say.
type told struct {
	phase      v1alpha1.Phase
	red        bool
	calls      int
	now, story string
}

func (p sharingBot) told(team string) told {
	whole := p.bot.View(p.first())
	audience, _ := whole.At(v1alpha1.SlackChannel(team))
	view := whole.For(audience)
	status := layout.OfIncident(view.Incident, view.Offers).Status
	got := told{phase: status.Phase, red: status.Tone == layout.Alarming, now: view.Incident.Status.WaitingFor.String()}
	for _, entry := range view.Incident.Status.Timeline {
		if entry.Route == "" || entry.Route == team || !entry.Notify {
			got.story += entry.Text.String() + "\n"
			if entry.Notify {
				got.calls++
			}
		}
	}
	return got
}

func (p sharingBot) mustTell(team string, want told) {
	p.t.Helper()
	got, other := p.told(team), map[string]string{"bank": "shop", "shop": "bank"}[team]
	sameLook := got.phase == want.phase && got.red == want.red && got.calls == want.calls
	sameWords := strings.Contains(got.now, want.now) && strings.Count(got.story, want.story) == 1
	if !sameLook || !sameWords || strings.Contains(got.now+got.story, other) || strings.Contains(got.story, "hidden") {
		p.t.Errorf("%s is told %+v, want %+v", team, got, want)
	}
}

func TestEachTeamIsToldOfItsOwnWorkloads(t *testing.T) {
	unready := func(team string) told {
		sentence := "Pod " + team + "/app is running and is not ready."
		return told{phase: v1alpha1.PhaseRecovering, red: true, calls: 1, now: sentence, story: "not over yet: " + sentence}
	}
	var (
		ready    = told{phase: v1alpha1.PhaseRecovering, now: "Your team's workloads are ready", story: "stays open"}
		left     = told{phase: v1alpha1.PhaseRecovering, now: "failed or no longer exists", story: "stays open"}
		resolved = told{phase: v1alpha1.PhaseResolved, story: "Resolved"}
		gone     = told{phase: v1alpha1.PhaseGone, story: "Closed"}
	)
	for name, test := range map[string]struct {
		bank, shop       string
		forBank, forShop told
	}{
		"both are unready":           {"unready", "unready", unready("bank"), unready("shop")},
		"the first is unready":       {"unready", "ready", unready("bank"), ready},
		"the second is unready":      {"ready", "unready", ready, unready("shop")},
		"one is unready, one failed": {"unready", "evicted", unready("bank"), left},
		"one has failed":             {"evicted", "ready", gone, resolved},
		"one is deleted":             {"deleted", "ready", gone, resolved},
		"both are ready":             {"ready", "ready", resolved, resolved},
	} {
		t.Run(name, func(t *testing.T) {
			p := newSharingBot(t)
			p.put("bank", test.bank)
			p.put("shop", test.shop)
			p.runFor(2 * resolveAfter)
			p.restart()
			p.runFor(15 * time.Minute)
			p.mustTell("bank", test.forBank)
			p.mustTell("shop", test.forShop)
			if story := p.told("bank").story; test.forBank.phase != v1alpha1.PhaseResolved && strings.Contains(story, "Resolved") {
				t.Errorf("bank is told another team's verdict: %s", story)
			}
		})
	}
}

func TestATeamIsCalledOnlyOnceItsOwnWorkloadIsUnready(t *testing.T) {
	p := newSharingBot(t)
	p.must(p.bot.Attention.Snooze(t.Context(), p.first().Name, people.Slack("U0FIRST"), 10*time.Minute))
	p.put("bank", "unready")
	p.put("shop", "ready")
	p.runFor(11 * time.Minute)
	p.mustTell("bank", told{phase: v1alpha1.PhaseRecovering, red: true, calls: 1, story: "The snooze is over"})
	p.mustTell("shop", told{phase: v1alpha1.PhaseRecovering, story: "stays open"})

	p.put("bank", "ready")
	p.put("shop", "unready")
	p.runFor(time.Second)
	p.mustTell("shop", told{phase: v1alpha1.PhaseRecovering, red: true, now: "Pod shop/app", story: "not over yet: Pod shop/app"})
	p.mustTell("bank", told{phase: v1alpha1.PhaseRecovering, calls: 1, now: "are ready", story: "not over yet"})
}

func TestATeamIsNotToldMergedBecauseOfAnothersProblem(t *testing.T) {
	p := newSharingBot(t)
	p.put("shop", "ready")
	p.putNode("", reserved)
	p.duplicate(func(other *v1alpha1.Incident) {
		report, _ := assessed(t, p.bot, []byte("# saved\n"+readyNode("big", "8", reserved)+
			"\n---\n{apiVersion: v1, kind: Pod, metadata: {name: app, namespace: bank}, spec: {containers: [{name: main}]}, status: {phase: Pending}}"))
		other.Spec.FindingID = report.Findings[0].ID
	})
	p.runFor(2 * resolveAfter)
	p.mustTell("bank", told{phase: v1alpha1.PhaseMerged, story: "still blocks"})
	p.mustTell("shop", told{phase: v1alpha1.PhaseResolved, story: "Resolved"})
}

func TestATeamThatTheCauseLetGoEarlierIsToldThatItIsUnready(t *testing.T) {
	for _, ignored := range []bool{false, true} {
		p := newSharingBot(t)
		if ignored {
			p.configure(func(options *Options) {
				options.Alerting.Ignore = []watcher.IgnoreRule{{Match: notify.Match{Namespaces: []string{"bank"}}}}
			})
		}
		p.putNode("", "unschedulable: true")
		p.put("bank", "unready")
		p.runFor(2 * refreshEvery)
		p.put("shop", "ready")
		p.runFor(15 * time.Minute)
		if told := p.bot.Router().Routes.Reach(p.first(), v1alpha1.SlackChannel("bank")); told == ignored {
			t.Fatalf("bank is ignored: %t, and told: %t", ignored, told)
		}
		if !ignored {
			p.mustTell("bank", told{phase: v1alpha1.PhaseRecovering, red: true, calls: 1, now: "Pod bank/app", story: "not over yet: Pod bank/app"})
		}
		if shop := p.told("shop"); shop.red || !strings.Contains(shop.now, "Your team's workloads are ready") {
			t.Errorf("shop is told %+v", shop)
		}
	}
}
