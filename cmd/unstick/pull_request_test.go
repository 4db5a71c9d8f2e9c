package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/cmd/internal/app"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/standin/github"
	"github.com/unstick-bot/unstick/test/standin/gitrepo"
	"github.com/unstick-bot/unstick/test/standin/kube"
	"github.com/unstick-bot/unstick/test/standin/tracker"
)

const (
	mistypedService = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\nspec:\n  selector:\n    app: wbe\n  ports: [{port: 80}]\n"
	missedWorkload  = `
{apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop, creationTimestamp: "2020-01-01T00:00:00Z",
   annotations: {argocd.argoproj.io/tracking-id: "shop:/Service:shop/web"}},
 spec: {selector: {app: wbe}, ports: [{port: 80, targetPort: 80}]}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, creationTimestamp: "2020-01-01T00:00:00Z"},
 spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web}]}}},
 status: {replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}}
---
{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop, namespace: argocd},
 spec: {destination: {name: in-cluster}, source: {repoURL: "REPO", path: shop}}, status: {resources: [{kind: Service, namespace: shop, name: web}]}}`

	committedNode = "apiVersion: v1\nkind: Node\nmetadata:\n  name: big\n  labels:\n    disk: ssd\n"
)

type proposing struct {
	*testing.T
	host    *github.Server
	git     *gitrepo.Repository
	global  *globalFlags
	finding string
}

// startProposing has a cluster with one finding. HOST in the configuration stands for the fields that name the repository.
func startProposing(t *testing.T, objects, configuration string) *proposing {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	cluster, host, dir := kube.New(), github.Start(github.Options{}), t.TempDir()
	t.Cleanup(func() {
		cluster.Close()
		if host.Close(); len(cluster.Writes()) > 0 || len(host.Faults()) > 0 {
			t.Errorf("the cluster got the writes %v, and the host saw the faults %v", cluster.Writes(), host.Faults())
		}
	})
	t.Setenv("XDG_STATE_HOME", dir)
	t.Setenv("GITHUB_TOKEN", github.Token)
	p := &proposing{T: t, host: host, git: host.AddRepository("acme/deploy", gitrepo.Files{"shop/web.yaml": mistypedService, "nodes/big.yaml": committedNode})}
	p.global = &globalFlags{config: filepath.Join(dir, "config.yaml"), Selection: app.Selection{Kubeconfig: cluster.KubeconfigFile(t)}}
	check(cluster.Apply(strings.ReplaceAll(objects, "REPO", p.git.CloneURL)))
	configuration = strings.ReplaceAll(configuration, "HOST", fmt.Sprintf("github: {url: %q, repository: acme/deploy}", host.URL))
	check(os.WriteFile(p.global.config, []byte(configuration), 0o600))
	c, connected, err := p.global.connect()
	check(err)
	report, err := remediate.Examine(t.Context(), connected.Live, diagnose.Scope{}, &c.Policy)
	check(err)
	if len(report.Findings) != 1 {
		t.Fatalf("got the findings %+v", report.Findings)
	}
	p.finding = report.Findings[0].ID
	return p
}

// fix wants the exit status, the number of pull requests afterwards, and the phrases.
func (p *proposing) fix(flags string, status, pullRequests int, phrases ...string) {
	p.Helper()
	var output strings.Builder
	command := fixCommand(p.global)
	command.SetOut(&output)
	command.SilenceUsage, command.SilenceErrors = true, true
	command.SetArgs(append([]string{p.finding, "--pull-request"}, strings.Fields(flags)...))
	err, got := command.ExecuteContext(p.Context()), 0
	if errors.Is(err, errStuck) {
		got = 1
	} else if err != nil {
		got = 2
	}
	said := strings.Join(strings.Fields(fmt.Sprint(output.String(), err)), " ")
	for _, phrase := range phrases {
		if !strings.Contains(said, phrase) || got != status || len(p.git.PullRequests()) != pullRequests {
			p.Fatalf("want %q, status %d and %d pull requests; got status %d, %d, %v and:\n%s",
				phrase, status, pullRequests, got, len(p.git.PullRequests()), err, &output)
		}
	}
	p.Log(&output)
}

const listed = "pullRequests: {repositories: [{HOST, paths: [{path: '{namespace}'}]}]}\n"

func TestAdviceIsShownAsADiffAndOpenedOnce(t *testing.T) {
	p := startProposing(t, missedWorkload, listed)
	p.fix("--dry-run", 0, 0, "Update selector of Service shop/web", "+++ b/shop/web.yaml", "- app: wbe + app: web", "Dry run")
	p.fix("", 2, 0, "+ app: web", "pass --yes")
	p.fix("--change 2 --yes", 2, 0, "--change: 1 (advice: ")
	if writes := p.host.Writes(); len(writes) > 0 {
		t.Fatalf("the host got %v before anyone agreed", writes)
	}
	p.host.LimitNext(tracker.CreatePullRequest, 2*time.Minute)
	p.fix("--yes", 2, 0, "rate limit", "try again in 2 min")
	p.host.DropNextReply(tracker.CreatePullRequest)
	p.fix("--yes", 0, 1, "Opened acme/deploy#1: "+p.host.URL)
	p.fix("--yes --again", 0, 1, "acme/deploy#1, which is open")
	p.git.Close(1)
	p.fix("--yes", 1, 1, "which is closed", "--again")
	p.fix("--yes --again", 0, 2, "Opened acme/deploy#2")
	p.fix("--yes", 0, 2, "acme/deploy#2, which is open")
}

func TestDiagnoseGivesTheCommandOnlyWhereAPullRequestIsOffered(t *testing.T) {
	for configuration, want := range map[string]bool{listed: true, "{}": false} {
		p := startProposing(t, missedWorkload, configuration)
		var output strings.Builder
		command := diagnoseCommand(p.global)
		command.SetOut(&output)
		command.SilenceUsage, command.SilenceErrors = true, true
		command.SetArgs([]string{})
		err := command.ExecuteContext(t.Context())
		if !errors.Is(err, errStuck) || strings.Contains(output.String(), "fix "+p.finding+" --pull-request") != want || len(p.host.Calls()) > 0 {
			t.Errorf("with %s, got %v, the calls %v and:\n%s", configuration, err, p.host.Calls(), &output)
		}
	}
}

func TestAFixIsProposedWhileItsActionIsOff(t *testing.T) {
	objects := strings.Replace(pausedWithAStuckPod, "{name: big}", "{name: big, labels: {disk: ssd}}", 1)
	p := startProposing(t, objects, `policy: {actions: {label-node: {mode: "off"}}}
pullRequests: {repositories: [{HOST}], mappings: [{kind: Node, repository: acme/deploy, path: nodes}]}`)
	p.fix("--yes --action label-node", 0, 1, "+ cloud.google.com/compute-class: fast", "Opened acme/deploy#1")
}

func TestTheCommandLineSaysWhyItOpensNoPullRequest(t *testing.T) {
	const pause = "\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: unstick-pause, namespace: unstick}, data: {reason: upgrade}}"
	for says, test := range map[string]struct {
		objects, configuration string
		status                 int
	}{
		`lists no repository under pullRequests. Instead In the Application's source for Service shop/web, set spec.selector["app"] to "web"`: {missedWorkload, "{}", 1},

		"shop/web.yaml":    {missedWorkload, strings.Replace(listed, "{namespace}", "apps/{namespace}", 1), 1},
		"paused (upgrade)": {missedWorkload + pause, listed + "namespace: unstick", 2},
		"policy.paused":    {missedWorkload, listed + "policy: {paused: true}", 2},
		"Dry run":          {missedWorkload, listed + "policy: {dryRun: true}", 0},
	} {
		t.Run(says[:7], func(t *testing.T) {
			p := startProposing(t, test.objects, test.configuration)
			if p.fix("--yes", test.status, 0, says); len(p.host.Writes()) > 0 {
				t.Errorf("the host got %v", p.host.Writes())
			}
		})
	}
}
