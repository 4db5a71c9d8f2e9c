package bot

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/people"
)

// startCaches returns once the cluster has been read.
func (p *podBot) startCaches(awaited *cluster) {
	ctx, stop := context.WithCancel(p.t.Context())
	var running sync.WaitGroup
	started := p.bot
	running.Go(func() { started.runCaches(ctx) })
	p.t.Cleanup(func() {
		stop()
		running.Wait()
	})
	lab.WaitFor(p.t, "the cluster to be read", func() bool { return !awaited.cache.SyncedAt().IsZero() })
}

func TestAnExecPluginThatHangsKeepsNoOtherClusterFromBeingRead(t *testing.T) {
	p := newPodBot(t)
	server := httptest.NewTLSServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	// The plugin waits for as long as its kubeconfig exists.
	p.must(os.WriteFile(kubeconfig, fmt.Appendf(nil, `{apiVersion: v1, kind: Config, current-context: a,
  clusters: [{name: a, cluster: {server: %q}}], contexts: [{name: a, context: {cluster: a, user: a}}],
  users: [{name: a, user: {exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never,
    command: sh, args: [-c, 'while [ -e "$0" ]; do sleep 0.1; done; exit 1', %q]}}}]}`, server.URL, kubeconfig), 0o600))
	defer func() { p.must(os.Remove(kubeconfig)) }()
	for i := range firstReadsAtOnce {
		client, err := k8s.Connect(kubeconfig, "")
		p.must(err)
		hung := &remediate.Cluster{Kube: client, Live: gather.Gatherer{ClusterName: fmt.Sprint("hung-", i), Now: p.clock, Source: gather.Live(client)}}
		p.configure(func(o *Options) { o.Clusters = slices.Insert(o.Clusters, 0, hung) })
	}
	p.startCaches(p.bot.clusters[firstReadsAtOnce])
}

// routeByLabel gives the namespace to a team by its label, and reads the cluster.
func (p *podBot) routeByLabel(namespace, approver string) {
	p.must(p.server.Apply(fmt.Sprintf(`{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {team: own}}}`, namespace)))
	p.configure(func(o *Options) {
		team := notify.Route{Name: "own", Match: notify.Match{NamespaceLabels: map[string]string{"team": "own"}}, Approvers: people.Approvers(approver)}
		o.Routes = notify.Routes{team, {Name: "default"}}
	})
	p.startCaches(p.bot.clusters[0])
}

func TestATeamsApprovalOutlastsTheWaitForItsClustersTurn(t *testing.T) {
	for name, test := range map[string]struct {
		team  string
		lapse bool
	}{"the namespace is still the team's": {"own", false}, "it has gone to another": {"other", true}} {
		t.Run(name, func(t *testing.T) {
			p := newPodBot(t)
			p.policy.Actions = map[string]remediate.ActionPolicy{"label-node": {Approvals: new(2)}}
			p.routeByLabel("ml", "U0TEAM")
			click := p.opened()
			// Only a target in a namespace is a team's to approve.
			p.tamper(func(incident *v1alpha1.Incident) { incident.Spec.Offers[0].Plan.Target.Namespace = "ml" })
			click.User, click.PlanHash = people.Slack("U0TEAM"), p.first().Spec.Offers[0].Plan.Hash()
			p.must(p.bot.Approvals.Approve(t.Context(), click))
			p.must(p.server.Apply(`{apiVersion: v1, kind: Namespace, metadata: {name: ml, labels: {team: ` + test.team + `}}}`))

			p.restart()
			if p.actOn(p.first()); len(p.first().Status.Approvals) == 0 {
				t.Fatalf("before the cluster was read: %s", p.first().Status.LastEntry().Text)
			}
			p.startCaches(p.bot.clusters[0])
			p.actOn(p.first())
			if said := p.first().Status.LastEntry().Text.String(); strings.Contains(said, "no longer an approver") != test.lapse {
				t.Errorf("once it was read: %s", said)
			}
		})
	}
}

func TestATeamsRequestForAPullRequestOutlastsTheWaitForItsClustersTurn(t *testing.T) {
	g := newGitBot(t)
	g.mistypeSelector()
	g.routeByLabel("shop", "U0SHOP")
	g.runFor(2 * grace)
	click := g.button(g.only(v1alpha1.PhaseStuck))
	click.User = people.Slack("U0SHOP")
	g.must(g.press(click))

	g.restart()
	g.poll()
	g.mustBe(v1alpha1.PullRequestRequested)
	g.startCaches(g.bot.clusters[0])
	g.poll()
	g.mustBe(v1alpha1.PullRequestOpen)
}
