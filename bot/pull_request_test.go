package bot

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/unstick-bot/unstick/bot/audit"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/notify/notifytest"
	"github.com/unstick-bot/unstick/bot/watcher"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/people"
	"github.com/unstick-bot/unstick/test/standin/gitrepo"
	"github.com/unstick-bot/unstick/test/standin/tracker"
)

func TestAPullRequestIsLiveAndFixedOnlyOnceTheClusterShowsIt(t *testing.T) {
	g := newGitBot(t)
	core, logs := observer.New(zap.InfoLevel)
	g.configure(func(o *Options) { o.Log = zap.New(core) })
	g.withOpenPullRequest()
	g.mustBe(v1alpha1.PullRequestOpen, "acme/deploy#1", g.host.URL)
	if diff, body := g.repository.Diff(1), g.repository.PullRequests()[0].Body.Text; !strings.Contains(diff, "+    "+wantedLabel) ||
		!strings.Contains(body, "U0FIRST") || !strings.Contains(body, "blocks 1 pod") {
		t.Errorf("the pull request says\n%s\nand changes\n%s", body, diff)
	}

	g.must(g.repository.Merge(1))
	g.pass(4, 10*time.Second)
	g.mustBe(v1alpha1.PullRequestMerged, "has not been seen in node big")

	g.sync(wantedLabel)
	g.pass(2, 5*time.Second)
	g.mustBe(v1alpha1.PullRequestLive)

	g.putPod("big", "Running")
	g.pass(2, resolveAfter)
	g.mustBe(v1alpha1.PullRequestFixed, "Fixed by pull request")
	g.mustHavePatched(0)

	var audited []string
	for _, entry := range logs.FilterMessage("audit").All() {
		record := entry.ContextMap()["record"].(audit.Record)
		audited = append(audited, fmt.Sprint(record.Kind, " ", record.Who, " ", *record.PullRequest)[:len("PullRequest [U0FIRST] {Open")])
	}
	var want []string
	for _, state := range []string{"Requ", "Requ", "Open", "Merg", "Live", "Fixe"} {
		want = append(want, "PullRequest [U0FIRST] {"+state)
	}
	if diff := cmp.Diff(want, audited); diff != "" {
		t.Errorf("the audit log (-want +got):\n%s", diff)
	}

	// Someone takes the label away again.
	g.sync("")
	g.putPod("", "Pending")
	g.runFor(grace + time.Minute)
	g.only(v1alpha1.PhaseStuck)
	g.mustBe(v1alpha1.PullRequestMerged)
}

func TestAPressOpensThePullRequestWithoutWaitingForAPoll(t *testing.T) {
	g := newGitBot(t)
	g.opened()
	ctx, stop := context.WithCancel(t.Context())
	var opening sync.WaitGroup
	opening.Go(func() { g.bot.pullRequests.KeepOpening(ctx, time.Hour) })
	defer opening.Wait()
	defer stop()
	g.must(g.press(g.button(g.first())))
	lab.WaitFor(t, "the pull request", func() bool { return g.first().Status.PullRequest.Is(v1alpha1.PullRequestOpen) })
}

func TestAPullRequestWhoseWorkloadIsDeletedIsNotFixed(t *testing.T) {
	g := newGitBot(t)
	g.withOpenPullRequest()
	g.must(g.repository.Merge(1))
	g.sync(wantedLabel)
	g.remove(state.Pods, "ml", "job")
	g.pass(5, resolveAfter)
	g.only(v1alpha1.PhaseGone)
	g.mustBe(v1alpha1.PullRequestLive)
}

func TestALiveFixLastsOnceItsPullRequestIsMerged(t *testing.T) {
	for name, both := range map[string]func(*gitBot){
		"the pull request comes first": func(g *gitBot) {
			g.withOpenPullRequest()
			g.fixedLive()
		},
		"the live fix comes first": func(g *gitBot) {
			g.opened()
			g.fixedLive()
			g.must(g.press(g.button(g.first())))
		},
		"the live fix runs between the press and the check": func(g *gitBot) {
			g.requested()
			g.fixedLive()
		},
		"the first request is refused after the live fix": func(g *gitBot) {
			g.requested()
			g.fixedLive()
			g.repository.Configure(gitrepo.Settings{Archived: true})
			g.poll()
			g.mustBe(v1alpha1.PullRequestDeclined, "archived")
			g.repository.Configure(gitrepo.Settings{})
			g.must(g.press(g.button(g.first())))
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGitBot(t)
			both(g)
			g.poll()
			g.mustHold(1, 1)
			const lasts = "lasts only once the pull request is merged"
			if card := g.card(g.first()); !card.Status.Temporary || !strings.Contains(card.Status.Detail, lasts) || !card.Outcome.AwaitsMerge ||
				!strings.Contains(card.RevertWarnings[0].Text, lasts) {
				t.Fatalf("before the merge the card says %+v", card)
			}

			g.must(g.repository.Merge(1))
			g.pass(4, time.Minute)
			g.mustBe(v1alpha1.PullRequestFixed)
			if card := g.card(g.first()); card.Status.Temporary || card.Outcome.AwaitsCommit || len(card.RevertWarnings) > 0 {
				t.Errorf("after the merge the card says %+v", card)
			}
		})
	}
}

func TestAPullRequestWhoseChangeWasTakenBackMakesNoLiveFixLast(t *testing.T) {
	g := newGitBot(t)
	g.withOpenPullRequest()
	g.must(g.repository.Merge(1))
	g.sync(wantedLabel)
	g.pass(3, 10*time.Second)
	g.mustBe(v1alpha1.PullRequestLive)

	// Someone reverts the commit, and the problem is then fixed live.
	g.sync("")
	g.runFor(grace + time.Minute)
	g.fixedLive()
	g.pass(4, time.Minute)
	g.mustBe(v1alpha1.PullRequestMerged, "did not stay")
	if card := g.card(g.first()); !card.Status.Temporary || !card.Outcome.AwaitsCommit || len(card.RevertWarnings) == 0 {
		t.Errorf("the card says %+v", card)
	}
}

func TestAnIncidentGetsOnePullRequest(t *testing.T) {
	g := newGitBot(t)
	g.opened()
	click := g.button(g.first())
	var presses sync.WaitGroup
	errs := make([]error, 4)
	for i := range errs {
		presses.Go(func() { errs[i] = g.press(click) })
	}
	presses.Wait()
	if taken := slices.DeleteFunc(errs, func(err error) bool { return err != nil }); len(taken) != 1 {
		t.Errorf("%d of the presses were taken, want 1", len(taken))
	}
	g.poll()

	g.repository.Close(1)
	g.pass(1, time.Minute)
	g.mustBe(v1alpha1.PullRequestClosed, "was not merged", `compute-class"] to "fast"`)
	click.Round = g.first().Status.PullRequestRound
	if g.press(click) == nil || len(g.card(g.first()).PullRequestOffers) > 0 {
		t.Error("a second one is on offer")
	}
	g.poll()
	g.mustHold(1, 1)

	g.repository.Reopen(1)
	g.pass(1, time.Minute)
	g.mustBe(v1alpha1.PullRequestOpen)
}

func TestAPullRequestWhoseReplyWasLostIsFollowedThoughTheProblemHasGone(t *testing.T) {
	g := newGitBot(t)
	g.requested()
	g.host.BeforeNext(tracker.CreateObject, func() {
		// The look before the write has been made, so this fails the one after it.
		g.host.FailNext(tracker.ListPullRequests, http.StatusBadGateway)
	})
	g.host.DropNextReply(tracker.CreatePullRequest)
	g.poll()
	g.mustBe(v1alpha1.PullRequestRequested, "will try again")

	g.remove(state.Pods, "ml", "job")
	g.restart()
	g.pass(1, time.Minute)
	g.mustBe(v1alpha1.PullRequestOpen, "acme/deploy#1")
	g.mustHold(1, 1)
}

func TestARequestThatIsGivenUpLeavesNoBranch(t *testing.T) {
	g := newGitBot(t)
	g.requested()
	g.host.FailNext(tracker.CreatePullRequest, http.StatusBadGateway)
	g.poll()
	g.mustHold(0, 1)
	g.remove(state.Pods, "ml", "job")
	g.now = g.now.Add(time.Minute)
	g.poll()
	g.mustBe(v1alpha1.PullRequestDeclined, "has gone")
	g.mustHold(0, 0)
}

func TestADeclinedPullRequestSaysWhatToChangeAndCanBeAskedForAgain(t *testing.T) {
	for name, test := range map[string]struct {
		settings gitrepo.Settings
		manifest string
		says     string
	}{
		"the node is not in the repository": {manifest: strings.ReplaceAll(nodeManifest, "big", "small"), says: "In acme/deploy"},
		"a protected branch":                {settings: gitrepo.Settings{Protected: "unstick/*"}, says: "annot create the branch"},
		"no right to open one":              {settings: gitrepo.Settings{NoPullRequests: true}, says: "annot open the pull request"},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGitBot(t)
			g.repository.Configure(test.settings)
			if test.manifest != "" {
				g.repository.Commit(gitrepo.DefaultBranch, gitrepo.Files{nodeFile: test.manifest})
			}
			click := g.requested()
			g.poll()
			g.mustBe(v1alpha1.PullRequestDeclined, test.says, `compute-class"] to "fast"`)
			g.mustHold(0, 0)

			g.repository.Configure(gitrepo.Settings{})
			g.repository.Commit(gitrepo.DefaultBranch, gitrepo.Files{nodeFile: "# Put right.\n" + nodeManifest})
			if g.press(click) == nil {
				t.Error("the first press was taken twice")
			}
			g.must(g.press(g.button(g.first())))
			g.poll()
			g.mustBe(v1alpha1.PullRequestOpen)
		})
	}
}

func TestARateLimitIsShownAndWaitedOut(t *testing.T) {
	g := newGitBot(t)
	g.requested()
	waitsOut := func(state v1alpha1.PullRequestState, method tracker.Method) {
		t.Helper()
		g.host.LimitNext(method, 10*time.Minute)
		g.pass(1, time.Minute)
		g.mustBe(state, "rate limit")
		calls := len(g.host.Calls())
		g.restart()
		g.pass(3, 3*time.Minute)
		if more := g.host.Calls()[calls:]; len(more) > 0 {
			t.Fatalf("the host was called during the wait: %+v", more)
		}
		g.pass(1, 2*time.Minute)
		g.mustBe(v1alpha1.PullRequestOpen)
		if detail := g.first().Status.PullRequest.Detail; detail != "" {
			t.Errorf("the card still says %q", detail)
		}
	}
	waitsOut(v1alpha1.PullRequestRequested, tracker.CreateBranch)
	waitsOut(v1alpha1.PullRequestOpen, tracker.GetPullRequest)
}

func TestAConflictIsShownWhileItLasts(t *testing.T) {
	g := newGitBot(t)
	g.withOpenPullRequest()
	g.repository.Commit(gitrepo.DefaultBranch, gitrepo.Files{nodeFile: strings.ReplaceAll(nodeManifest, "    rack: a\n", "    shelf: b\n    row: c\n")})
	g.pass(3, time.Minute)
	g.mustBe(v1alpha1.PullRequestOpen, "has a conflict")
	g.repository.Commit(gitrepo.DefaultBranch, gitrepo.Files{nodeFile: nodeManifest})
	g.pass(3, time.Minute)
	g.mustBe(v1alpha1.PullRequestOpen, "Pull request open")
}

func TestAnOpenPullRequestIsReadGentlyAfterItsIncidentEndsAndNotForever(t *testing.T) {
	g := newGitBot(t)
	g.withOpenPullRequest()
	g.remove(state.Pods, "ml", "job")
	g.runFor(2 * resolveAfter)
	calls := len(g.host.Calls())
	for range time.Hour / pollPullRequestsEvery {
		g.now = g.now.Add(pollPullRequestsEvery)
		g.poll()
	}
	if reads := len(g.host.Calls()) - calls; reads < 10 || reads > 60 {
		t.Errorf("it was read %d times in an hour", reads)
	}

	g.now = g.now.Add(29 * 24 * time.Hour)
	g.pass(1, time.Second)
	g.mustHaveIncidents(1)
	g.now = g.now.Add(24 * time.Hour)
	g.poll()
	g.mustBe(v1alpha1.PullRequestOpen, "no longer follows")
	g.runFor(time.Second)
	g.mustHaveIncidents(0)
}

func TestAProblemThatComesBackFollowsThePullRequestThatIsStillOpen(t *testing.T) {
	g := newGitBot(t)
	g.withOpenPullRequest()
	g.remove(state.Pods, "ml", "job")
	g.runFor(2 * resolveAfter)
	g.now = g.now.Add(2 * reopenWithin)
	g.putPod("", "Pending")
	g.runFor(2 * grace)
	g.must(g.press(g.button(g.mustHaveIncidents(2)[1])))
	g.poll()
	g.mustHold(1, 1)
	if request := g.mustHaveIncidents(2)[1].Status.PullRequest; request.Number != 1 {
		t.Errorf("the second incident has %+v", request)
	}
}

func TestAnotherTeamSeesNothingOfAPullRequest(t *testing.T) {
	g := newGitBot(t)
	g.configure(func(o *Options) {
		own := notify.Route{Name: "own", Receivers: notifytest.Channel("C0OWN"), Match: notify.Match{Namespaces: []string{ownTeam}}}
		o.Routes = notify.Routes{own, {Name: "default", Receivers: notifytest.Channel("C0OTHER")}}
	})
	// The node is too small for the other team's pod, so the label is for one team alone.
	g.remove(state.Pods, "ml", "job")
	wantsClass := classIn(populatorClass)
	g.must(g.server.Apply(teamPod(ownTeam, "small", "1", wantsClass) + "\n---\n" + teamPod(rivalTeam, "huge", "64", wantsClass)))
	seenIn := func(channel string) string {
		whole := g.bot.View(g.first())
		audience, routed := whole.At(v1alpha1.SlackChannel(channel))
		if !routed {
			t.Fatalf("%s is not told", channel)
		}
		seen, _ := json.Marshal(whole.For(audience).Incident)
		return string(seen)
	}
	onlyItsTeamSees := func(phrases ...string) {
		t.Helper()
		for _, phrase := range phrases {
			if own, other := seenIn("C0OWN"), seenIn("C0OTHER"); !strings.Contains(own, phrase) || strings.Contains(other, phrase) {
				t.Fatalf("want %q in the first and not in the second:\n%s\n%s", phrase, own, other)
			}
		}
	}
	g.opened()
	onlyItsTeamSees("pullRequestOffers", "Kustomization's source")

	g.repository.Configure(gitrepo.Settings{Archived: true})
	g.must(g.press(g.button(g.first())))
	g.poll()
	onlyItsTeamSees("cme/deploy")

	g.repository.Configure(gitrepo.Settings{})
	g.must(g.press(g.button(g.first())))
	g.poll()
	g.must(g.repository.Merge(1))
	g.pass(1, time.Minute)
	onlyItsTeamSees("acme/deploy#1", g.host.URL)
}

// mistypeSelector leaves one problem: a Service in namespace shop that selects no pod.
func (g *gitBot) mistypeSelector() {
	const service = "apiVersion: v1\nkind: Service\nmetadata: {name: web, namespace: shop}\nspec:\n  selector: {app: wbe}\n  ports: [{port: 80}]\n"
	g.repository.Commit(gitrepo.DefaultBranch, gitrepo.Files{"shop/web.yaml": service})
	g.remove(state.Pods, "ml", "job")
	const old = `creationTimestamp: "2020-01-01T00:00:00Z"`
	g.must(g.server.Apply(strings.Replace(service, "shop}", "shop, "+old+"}", 1) + `---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, ` + old + `},
  spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: main}]}}},
  status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}}
---
{apiVersion: v1, kind: Pod, metadata: {name: web-1, namespace: shop, labels: {app: web}, ` + old + `,
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: web, controller: true}]},
  spec: {nodeName: big, containers: [{name: main}]}, status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}`))
	g.configure(func(o *Options) { o.Alerting.QuietCauses = watcher.QuietCauses{} })
}

func TestATeamsApproverAsksForAPullRequestOfAdviceInItsOwnNamespace(t *testing.T) {
	g := newGitBot(t)
	g.mistypeSelector()
	g.configure(func(o *Options) {
		o.Routes = notify.Routes{
			{Name: "shop", Match: notify.Match{Namespaces: []string{"shop"}}, Approvers: people.Approvers("U0SHOP")},
			{Name: "default", Approvers: people.Approvers("U0OTHER")},
		}
	})
	g.runFor(2 * grace)
	click := g.button(g.only(v1alpha1.PhaseStuck))
	if click.User = people.Slack("U0OTHER"); g.press(click) == nil {
		t.Fatal("another team's approver asked for it")
	}
	click.User = people.Slack("U0SHOP")
	g.must(g.press(click))
	g.poll()
	g.mustBe(v1alpha1.PullRequestOpen)
	if diff := g.repository.Diff(1); !strings.Contains(diff, "+  selector: {app: web}") {
		t.Errorf("the pull request changes\n%s", diff)
	}
}
