package bot

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/store"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
	"github.com/unstick-bot/unstick/test/people"
	"github.com/unstick-bot/unstick/test/standin/gitrepo"
	"github.com/unstick-bot/unstick/test/standin/tracker"
)

func TestOnlyAnApproversPressOfTheCurrentButtonAsksForAPullRequest(t *testing.T) {
	g := newGitBot(t)
	g.configure(func(o *Options) {
		team := notify.Route{Name: "ml", Match: notify.Match{Clusters: []string{"test"}}, Approvers: people.Approvers("U0TEAM")}
		o.Routes = notify.Routes{team, {Name: "default"}}
	})
	g.opened()
	click := g.button(g.first())
	bystander, team, earlier, other := click, click, click, click
	bystander.User, team.User, earlier.Round, other.PlanHash = people.Slack("U0BYSTANDER"), people.Slack("U0TEAM"), click.Round+1, "another"
	for name, err := range map[string]error{
		"a bystander": g.press(bystander), "a team's approver, for a node": g.press(team), "another round": g.press(earlier), "another change": g.press(other),
	} {
		if err == nil {
			t.Errorf("the press was taken: %s", name)
		}
	}
	g.poll()
	g.mustNotHaveWritten()
	if request := g.first().Status.PullRequest; request != nil {
		t.Errorf("the incident shows %+v", request)
	}
}

func TestWhatChangesAfterThePressStopsThePullRequest(t *testing.T) {
	const pause = `{apiVersion: v1, kind: ConfigMap, metadata: {name: unstick-pause, namespace: unstick}}`
	for name, test := range map[string]struct {
		happen func(*gitBot)
		// says is empty where the request is to wait.
		says string
	}{
		"a pause with kubectl": {func(g *gitBot) { g.must(g.server.Apply(pause)) }, "paused"},
		"a pause while the repository is read": {func(g *gitBot) {
			g.host.BeforeNext(tracker.GetBranch, func() { _ = g.server.Apply(pause) })
		}, "paused"},
		"policy.paused":             {func(g *gitBot) { g.policy.Paused = true }, "paused"},
		"a dry run":                 {func(g *gitBot) { g.policy.DryRun = true }, "would have been opened in acme/deploy"},
		"the approver is taken off": {func(g *gitBot) { g.policy.Approvers = people.Approvers("U0SECOND") }, "not an approver"},
		"the problem goes":          {func(g *gitBot) { g.remove(state.Pods, "ml", "job") }, "has gone"},
		"another node becomes the one to label": {func(g *gitBot) {
			g.remove(state.Nodes, "", "big")
			g.must(g.server.Apply(readyNode("other", "8", "")))
			g.repository.Commit(gitrepo.DefaultBranch, gitrepo.Files{"nodes/other.yaml": strings.ReplaceAll(nodeManifest, "big", "other")})
		}, "no longer the one to make"},
		"hours pass": {func(g *gitBot) { g.now = g.now.Add(3 * time.Hour) }, "could not be opened within"},
		"the pause cannot be read": {happen: func(g *gitBot) {
			g.bot.pullRequests.ReadPause = func(context.Context) (store.PauseState, error) { return store.PauseState{}, errors.New("no answer") }
		}},
		"the ledger cannot be read":   {happen: func(g *gitBot) { g.server.Refuse("configmaps", http.StatusForbidden) }},
		"the Incident cannot be kept": {happen: func(g *gitBot) { g.server.Refuse("incidents", http.StatusForbidden) }},
		"another replica leads": {happen: func(g *gitBot) {
			g.bot.Fence = func(ctx context.Context) (context.Context, context.CancelFunc, error) {
				return ctx, func() {}, errors.New("not leading")
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGitBot(t)
			g.requested()
			test.happen(g)
			g.poll()
			g.mustNotHaveWritten()
			if test.says == "" {
				g.mustBe(v1alpha1.PullRequestRequested)
			} else {
				g.mustBe(v1alpha1.PullRequestDeclined, test.says)
			}
		})
	}
}

// fixedLive approves the live fix, and runs until the incident has ended.
func (g *gitBot) fixedLive() {
	g.t.Helper()
	incident := g.only(v1alpha1.PhaseStuck)
	g.must(g.clickLast(incident))
	g.runFor(time.Second)
	g.putPod("big", "Running")
	g.runFor(2 * resolveAfter)
	g.only(v1alpha1.PhaseResolved)
}

func TestAnEditedIncidentOpensNoPullRequest(t *testing.T) {
	forged := func(incident *v1alpha1.Incident) {
		incident.Status.PullRequestRound = 1
		incident.Status.PullRequest = &v1alpha1.PullRequest{
			Offer: incident.Spec.PullRequestOffers[0], State: v1alpha1.PullRequestRequested, RequestedBy: people.Slack("U0FIRST"),
		}
	}
	for name, edit := range map[string]func(*gitBot){
		"a request that nobody made": func(g *gitBot) {
			g.opened()
			g.tamper(forged)
		},
		"a copy of a real request": func(g *gitBot) {
			g.requested()
			g.duplicate(func(*v1alpha1.Incident) {})
			g.must(g.bot.incidents.Delete(g.t.Context(), g.first()))
		},
		"another change than was asked for": func(g *gitBot) {
			g.opened()
			genuine := g.first().Spec.PullRequestOffers[0].Hash
			g.tamper(func(incident *v1alpha1.Incident) { incident.Spec.PullRequestOffers[0].Hash = "harmless" })
			g.must(g.press(g.button(g.first())))
			g.tamper(func(incident *v1alpha1.Incident) { incident.Status.PullRequest.Offer.Hash = genuine })
		},
		"a declined request that is put back": func(g *gitBot) {
			g.requested()
			g.policy.DryRun = true
			g.poll()
			g.policy.DryRun = false
			g.tamper(forged)
		},
		"other edits than the live fix made": func(g *gitBot) {
			g.opened()
			g.fixedLive()
			g.sync(wantedLabel + ", tier: gold")
			g.tamper(func(incident *v1alpha1.Incident) {
				offer := incident.Status.AppliedOffer
				change, err := pullrequest.StoredChange(offer)
				g.must(err)
				edit := &change.Patches[0].Edits[0]
				edit.Path, edit.After.Text = edit.Path[:2].Key("tier"), "gold"
				*offer = change.Offer()
			})
			g.must(g.press(g.button(g.first())))
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGitBot(t)
			edit(g)
			g.poll()
			g.mustNotHaveWritten()
			g.mustBe(v1alpha1.PullRequestDeclined, "ledger")
		})
	}
}

func TestALiveFixThatIsNoLongerInPlaceIsNotCommitted(t *testing.T) {
	g := newGitBot(t)
	g.opened()
	g.fixedLive()
	g.must(g.press(g.button(g.first())))
	g.sync("")
	g.poll()
	g.mustNotHaveWritten()
	g.mustBe(v1alpha1.PullRequestDeclined, "has gone")
}

func TestAPauseTakesThePullRequestButtonAway(t *testing.T) {
	g := newGitBot(t)
	g.opened()
	click := g.button(g.first())
	g.must(g.bot.Pauser.Pause(t.Context(), people.Slack("U0FIRST"), ""))
	if blocked := g.card(g.first()).PullRequestOffers[0].Blocked; !strings.Contains(blocked, "paused") || g.press(click) == nil {
		t.Errorf("the card says %q, and the request is %+v", blocked, g.first().Status.PullRequest)
	}
}

func TestAPullRequestIsOfferedWhileItsActionIsOffAndOnlyToItsApprovers(t *testing.T) {
	g := newGitBot(t)
	g.policy.Actions = map[string]remediate.ActionPolicy{"label-node": {Mode: remediate.Off, Approvers: people.Approvers("U0NODES")}}
	g.opened()
	click := g.button(g.first())
	if err := g.press(click); !errors.Is(err, remediate.ErrNotApprover) {
		t.Fatalf("an approver of other actions got %v", err)
	}
	click.User = people.Slack("U0NODES")
	g.must(g.press(click))
	g.poll()
	g.mustHold(1, 1)
	g.mustHavePatched(0)
}
