package bot

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/people"
	"github.com/unstick-bot/unstick/test/scenario"
	"github.com/unstick-bot/unstick/test/standin/kube"
)

// drainBot has added a replica, and the drain has since evicted the pod that it waited for.
type drainBot struct {
	*podBot
	scenario.BlockedDrain
}

func newDrainBot(t *testing.T) drainBot {
	t.Helper()
	p := drainBot{podBot: &podBot{t: t, server: kube.New(), now: scenario.Noon, policy: &remediate.Policy{
		Approvers: people.Approvers("U0FIRST"), Actions: map[string]remediate.ActionPolicy{"add-replica": {Mode: remediate.Approve}},
	}}}
	t.Cleanup(p.server.Close)
	client, err := k8s.Connect(p.server.KubeconfigFile(t), "")
	p.must(err)
	p.cluster = &remediate.Cluster{Kube: client, Live: gather.Gatherer{ClusterName: "test", Now: p.clock, Source: gather.Live(client)}}
	p.must(p.server.Apply("# objects\n" + p.Objects()))
	p.restart()
	p.must(p.bot.Approvals.Approve(t.Context(), p.opened()))
	p.runFor(time.Second)
	p.must(p.server.Apply(p.Pod("extra", "new", true)))
	p.remove(state.Pods, "shop", "held-0")
	p.runFor(time.Second)
	p.only(v1alpha1.PhaseFixed)
	return p
}

// followFor runs the loops that make a planned undo and follow it, as a bot does that has just started.
func (p drainBot) followFor(span time.Duration) {
	p.restart()
	undos, orphans := p.bot.runner.PlannedUndos("test", p.cluster.Live), p.bot.runner.Orphans("test")
	for end := p.now.Add(span); p.now.Before(end); p.now = p.now.Add(time.Minute) {
		undos.Poll(p.t.Context())
		orphans.Poll(p.t.Context())
		for _, incident := range p.bot.incidents.All() {
			p.actOn(incident)
		}
	}
}

func (p drainBot) mustHaveScaled(want int) {
	p.t.Helper()
	got := 0
	for _, write := range p.server.Writes() {
		if strings.Contains(write.Path, "/deployments/") {
			got++
		}
	}
	if got != want {
		p.t.Fatalf("%d writes reached the Deployment, want %d", got, want)
	}
}

func TestAPlannedUndoSurvivesRestartsAndHappensOnce(t *testing.T) {
	p := newDrainBot(t)
	p.followFor(2 * time.Minute)
	p.followFor(2 * time.Minute)
	p.mustHaveScaled(2)
	p.mustHaveSaid("back to 1 replica as planned, since its pods have left node old")
	shown := incidents.CurrentReceipts(p.first())
	if len(shown) != 2 || shown[0].Outcome != v1alpha1.Fixed || shown[1].Outcome != v1alpha1.Undone || len(incidents.Offers(p.first())) > 0 {
		t.Errorf("the incident shows %+v, and offers %+v", shown, incidents.Offers(p.first()))
	}
}

func TestAPlannedUndoOutlivesItsIncident(t *testing.T) {
	p := newDrainBot(t)
	p.must(p.bot.incidents.Delete(t.Context(), p.first()))
	p.followFor(2 * time.Minute)
	p.mustHaveScaled(2)
	if history := p.bot.ledger.History(); len(history) != 2 || history[1].Outcome != v1alpha1.Undone {
		t.Errorf("the ledger has %+v", history)
	}
}

func TestAPlannedUndoWaitsForAPauseToEnd(t *testing.T) {
	p := newDrainBot(t)
	p.must(p.bot.Pauser.Pause(t.Context(), people.Slack("U0FIRST"), "upgrade"))
	p.followFor(5 * time.Minute)
	p.mustHaveScaled(1)
	if last := p.first().Status.EntriesAfter(p.first().Status.LastEntry().Number - 2); last[0].Reason == last[1].Reason {
		t.Errorf("it was said twice: %+v", last)
	}
	p.mustHaveSaid("is due to be undone")
	p.must(p.bot.Pauser.Resume(t.Context(), people.Slack("U0FIRST")))
	p.followFor(time.Minute)
	p.mustHaveScaled(2)
}

func TestAPlannedUndoGivesWayForGoodToSomeoneWhoHasScaled(t *testing.T) {
	p := newDrainBot(t)
	p.must(p.server.Apply("# objects\n" + scenario.BlockedDrain{Replicas: 5}.Deployment()))
	p.followFor(time.Minute)
	if last := p.first().Status.LastEntry(); last.Reason != v1alpha1.ReasonChangeKept || !last.Notify {
		t.Errorf("the last entry is %+v", last)
	}
	p.mustHaveSaid("someone else has set the replicas")
	p.must(p.server.Apply("# objects\n" + scenario.BlockedDrain{Replicas: 2}.Deployment()))
	p.followFor(5 * time.Minute)
	p.mustHaveScaled(1)
}

func TestAMergedPullRequestKeepsTheReplica(t *testing.T) {
	p := newDrainBot(t)
	p.tamper(func(incident *v1alpha1.Incident) {
		offer := v1alpha1.PullRequestOffer{Plan: incident.Status.Receipts[0].Offer.Plan}
		incident.Status.PullRequest = &v1alpha1.PullRequest{Offer: offer, State: v1alpha1.PullRequestLive}
	})
	p.followFor(2 * time.Minute)
	p.mustHaveScaled(1)
	p.mustHaveSaid("has made it permanent")
}

func TestAPlannedUndoThatKeepsFailingIsLeftToPeople(t *testing.T) {
	p := newDrainBot(t)
	p.server.Refuse("deployments/scale", http.StatusForbidden)
	p.followFor(15 * time.Minute)
	p.mustHaveScaled(1 + 5)
	p.mustHaveSaid("5 attempts have failed")

	p.server.Refuse("deployments/scale", 0)
	p.must(p.clickLast(p.first()))
	p.followFor(2 * time.Minute)
	p.mustHaveSaid("is back at 1 replica")
}
