package bot

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/bot/approval"
	"github.com/unstick-bot/unstick/bot/notify/layout"
	githubhost "github.com/unstick-bot/unstick/githost/github"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
	"github.com/unstick-bot/unstick/test/people"
	"github.com/unstick-bot/unstick/test/standin/github"
	"github.com/unstick-bot/unstick/test/standin/gitrepo"
)

const (
	nodeFile     = "nodes/big.yaml"
	nodeManifest = "apiVersion: v1\nkind: Node\nmetadata:\n  name: big\n  labels:\n    rack: a\n"
)

// gitBot is a podBot whose node Flux applies from a repository.
type gitBot struct {
	*podBot
	host       *github.Server
	repository *gitrepo.Repository
}

func newGitBot(t *testing.T) *gitBot {
	t.Helper()
	t.Parallel()
	g := &gitBot{podBot: newPodBot(t), host: github.Start(github.Options{})}
	t.Cleanup(func() {
		g.host.Close()
		for _, fault := range g.host.Faults() {
			t.Error(fault)
		}
	})
	g.repository = g.host.AddRepository("acme/deploy", gitrepo.Files{nodeFile: nodeManifest})
	opener, err := pullrequest.New(pullrequest.Settings{
		Repositories: []pullrequest.Repository{{GitHub: &githubhost.Settings{URL: g.host.URL, Repository: g.repository.Name}}},
		Mappings: []pullrequest.Mapping{
			{Kind: "Node", Repository: g.repository.Name, Path: "nodes"}, {Namespace: "shop", Repository: g.repository.Name, Path: "shop"},
		},
	}, func(*pullrequest.Repository) (string, error) { return github.Token, nil })
	g.must(err)
	g.sync("")
	g.configure(func(o *Options) { o.PullRequests = opener })
	return g
}

// sync stands for Flux applying the node, with a further label.
func (g *gitBot) sync(label string) {
	g.must(g.server.Apply(fmt.Sprintf(`{apiVersion: v1, kind: Node, metadata: {name: big, creationTimestamp: "2020-01-01T00:00:00Z",
  labels: {rack: a, kustomize.toolkit.fluxcd.io/name: nodes, kustomize.toolkit.fluxcd.io/namespace: flux-system, %s},
  managedFields: [{manager: kustomize-controller, operation: Apply}]},
  status: {allocatable: {cpu: "8", pods: "10"}, conditions: [{type: Ready, status: "True"}]}}`, label)))
}

// pass runs every loop, with a poll of the pull requests after each step of the clock.
func (g *gitBot) pass(steps int, each time.Duration) {
	g.t.Helper()
	for range steps {
		g.runFor(each)
		g.poll()
	}
}

func (g *gitBot) poll() {
	g.bot.pullRequests.OpenRequested(g.t.Context())
	g.bot.pullRequests.Follow(g.t.Context())
}

func (g *gitBot) card(incident *v1alpha1.Incident) layout.Incident {
	view := g.bot.View(incident)
	return layout.OfIncident(view.Incident, view.Offers)
}

// button returns the press of the button that the incident's card has now.
func (g *gitBot) button(incident *v1alpha1.Incident) approval.Click {
	g.t.Helper()
	offers := g.card(incident).PullRequestOffers
	if len(offers) == 0 || offers[0].Blocked != "" {
		g.t.Fatalf("the card has no button: %+v", g.card(incident))
	}
	return approval.Click{Incident: incident.Name, Round: incident.Status.PullRequestRound, PlanHash: offers[0].Hash, User: people.Slack("U0FIRST")}
}

func (g *gitBot) press(click approval.Click) error {
	return g.bot.pullRequests.Request(g.t.Context(), click)
}

// requested runs until the incident has opened, and presses the button. Nothing has acted on the press yet.
func (g *gitBot) requested() approval.Click {
	g.t.Helper()
	g.opened()
	click := g.button(g.first())
	g.must(g.press(click))
	return click
}

func (g *gitBot) withOpenPullRequest() {
	g.t.Helper()
	g.requested()
	g.poll()
	g.mustBe(v1alpha1.PullRequestOpen)
}

// mustBe checks the first incident's pull request, and what its card says of it.
func (g *gitBot) mustBe(state v1alpha1.PullRequestState, phrases ...string) {
	g.t.Helper()
	request := g.first().Status.PullRequest
	if !request.Is(state) {
		g.t.Fatalf("want a pull request that is %s, got %+v", state, request)
	}
	said := fmt.Sprint(g.card(g.first()).PullRequest)
	for _, phrase := range phrases {
		if !strings.Contains(said, phrase) {
			g.t.Fatalf("want %q in %s", phrase, said)
		}
	}
}

func (g *gitBot) mustNotHaveWritten() {
	g.t.Helper()
	if writes := g.host.Writes(); len(writes) > 0 {
		g.t.Fatalf("writes reached the Git host: %+v", writes)
	}
}

// mustHold checks the pull requests, and the branches besides the default one.
func (g *gitBot) mustHold(pullRequests, branches int) {
	g.t.Helper()
	if got, names := g.repository.PullRequests(), g.repository.Branches(); len(got) != pullRequests || len(names) != branches+1 {
		g.t.Fatalf("want %d pull requests and %d new branches, got %+v and %v", pullRequests, branches, got, names)
	}
}
