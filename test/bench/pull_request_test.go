package bench

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/bot/watcher"
	"github.com/unstick-bot/unstick/cmd/config"
	githubhost "github.com/unstick-bot/unstick/githost/github"
	gitlabhost "github.com/unstick-bot/unstick/githost/gitlab"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
	"github.com/unstick-bot/unstick/test/lab/gkecapacity"
	"github.com/unstick-bot/unstick/test/standin/gcp"
	"github.com/unstick-bot/unstick/test/standin/github"
	"github.com/unstick-bot/unstick/test/standin/gitlab"
	"github.com/unstick-bot/unstick/test/standin/gitrepo"
	"github.com/unstick-bot/unstick/test/standin/kube"
	"github.com/unstick-bot/unstick/test/standin/tracker"
)

// unbackedService is the live state of a layout's application, up to its Application.
const unbackedService = `
{apiVersion: v1, kind: Service, metadata: {name: APP, namespace: shop, creationTimestamp: "2020-01-01T00:00:00Z",
   annotations: {argocd.argoproj.io/tracking-id: "APP:/Service:shop/APP"}},
 spec: {selector: {app: TYPO}, ports: [{port: 80, targetPort: 80}]}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: APP, namespace: shop, creationTimestamp: "2020-01-01T00:00:00Z"},
 spec: {replicas: 1, selector: {matchLabels: {app: APP}}, template: {metadata: {labels: {app: APP}}, spec: {containers: [{name: main}]}}},
 status: {replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}}
---
status: {resources: [{kind: Service, namespace: shop, name: APP}, {group: apps, kind: Deployment, namespace: shop, name: APP}]}
`

// gitOps is a cluster with one problem, and the repository in which it is fixed.
type gitOps struct {
	layout
	host   *tracker.Server
	git    *gitrepo.Repository
	env    []string
	config *config.Config
}

func measurePullRequests(t *testing.T, results *table) {
	var costs pairs
	for _, l := range layouts {
		for _, host := range []string{"GitHub", "GitLab"} {
			for _, files := range []int{20, 5_000} {
				t.Run(fmt.Sprint(l.name, ",", host, ",", files), func(t *testing.T) {
					g, what := startGitOps(t, l, host, files), l.name+" on "+host
					g.record(t, &costs, what+", command", g.openByCommand)
					g.record(t, &costs, what+", button", g.openByButton)
				})
			}
		}
	}
	costs.note(results, "20 | 5,000 files: pull request, ")
}

func startGitOps(t *testing.T, l layout, host string, files int) *gitOps {
	const name = "acme/deploy"
	g, cluster := &gitOps{layout: l, config: offlineConfig(botNamespace)}, kube.New()
	t.Cleanup(cluster.Close)
	listed := pullrequest.Repository{Paths: []pullrequest.PathRule{{Path: ".", Namespaces: []string{"shop"}}}}
	if host == "GitHub" {
		server := github.Start(github.Options{})
		t.Cleanup(server.Close)
		g.host, g.git, listed.GitHub = server.Server, server.AddRepository(name, nil), &githubhost.Settings{URL: server.URL, Repository: name}
	} else {
		server := gitlab.Start()
		t.Cleanup(server.Close)
		g.host, g.git, listed.GitLab = server.Server, server.AddRepository(name, nil), &gitlabhost.Settings{URL: server.URL, Project: name}
	}
	g.git.Commit(gitrepo.DefaultBranch, l.repository(g.git.CloneURL, files))
	g.env = append(environment(t, writeFile(t, cluster.Kubeconfig())), "GITHUB_TOKEN="+github.Token, "GITLAB_TOKEN="+gitlab.Token)
	// By default a Service that reaches no pod gets no card.
	g.config.GracePeriod.Duration, g.config.QuietCauses = 0, watcher.QuietCauses{}
	g.config.PullRequests.Repositories = []pullrequest.Repository{listed}

	fill := filler(targetApp, g.git.CloneURL, "")
	objects := fill.Replace(unbackedService + application("APP", l.source))
	if l.source == "" {
		cloud, incident := must(gcp.Start())(t), gkecapacity.PoolAtMax()
		t.Cleanup(cloud.Close)
		incident.Seed(cloud)
		objects, g.config.Cloud.Disabled, g.config.Cloud.GCPEndpoint = incident.Objects, false, cloud.URL
		g.config.PullRequests.Mappings = []pullrequest.Mapping{{Terraform: true, Repository: name, Path: fill.Replace(terraformRoot)}}
	}
	if err := cluster.Apply(objects); err != nil {
		t.Fatal(err)
	}
	return g
}

// record checks that open leaves one more pull request, which changes the right line.
func (g *gitOps) record(t *testing.T, costs *pairs, what string, open func(*testing.T) cost) {
	calls, number := len(g.host.Calls()), len(g.git.PullRequests())+1
	spent := open(t)
	costs.add(what, spent, fmt.Sprintf("%d calls", len(g.host.Calls())-calls))
	if len(g.git.PullRequests()) != number {
		t.Fatalf("%s opened no pull request:\n%s", what, spent.output)
	}
	fill, diff := filler(targetApp, "", ""), g.git.Diff(number)
	if _, added, _ := strings.Cut(diff, "\n+++ b/"+fill.Replace(g.changed)+"\n"); strings.Count(diff, "\n+") != 2 ||
		!strings.Contains(added, " "+fill.Replace(g.added)+"\n") {
		t.Errorf("%s made the wrong change:\n%s", what, diff)
	}
}

func (g *gitOps) openByCommand(t *testing.T) cost {
	env := withConfig(t, g.env, g.config)
	output := runOnce(t, env, *unstickPath, "diagnose", "-o", "json").output
	var report struct{ Findings []struct{ ID string } }
	if err := json.Unmarshal(output, &report); err != nil || len(report.Findings) == 0 {
		t.Fatalf("want a finding (%v):\n%.2000s", err, output)
	}
	return runOnce(t, env, *unstickPath, "fix", report.Findings[0].ID, "--pull-request", "--yes")
}

// openByButton runs from the click until the host is asked to open the pull request.
func (g *gitOps) openByButton(t *testing.T) cost {
	b := startBot(t, g.env, g.config)
	card, asked := b.card(t, "[Open pull request]"), make(chan time.Time, 1)
	g.host.BeforeNext(tracker.CreatePullRequest, func() { asked <- time.Now() })
	cpuBefore, began := b.cpuTime(t), time.Now()
	must(b.slack.Click(onCall, card, "pull-request"))(t)
	b.card(t, "Pull request open")
	return cost{wall: (<-asked).Sub(began).Seconds(), cpu: b.cpuTime(t) - cpuBefore}
}
