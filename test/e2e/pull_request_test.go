package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	jiratracker "github.com/unstick-bot/unstick/bot/ticket/jira"
	"github.com/unstick-bot/unstick/cmd/config"
	githubhost "github.com/unstick-bot/unstick/githost/github"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
	"github.com/unstick-bot/unstick/test/standin/github"
	"github.com/unstick-bot/unstick/test/standin/gitrepo"
	"github.com/unstick-bot/unstick/test/standin/jira"
	"github.com/unstick-bot/unstick/test/standin/tracker"
)

// gitOpsWorld has a Deployment that Argo CD applies from a repository. Its latest commit asks for more CPU than the node has.
type gitOpsWorld struct {
	*world
	repository *gitrepo.Repository
	jira       *jira.Server
}

const webFile = "apps/shop/web.yaml"

func webManifest(cpu string) string {
	return `# The shop's front end.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
  annotations:
    argocd.argoproj.io/tracking-id: shop:apps/Deployment:shop/web
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: main
          image: example.com/web:1
          resources:
            requests:
              cpu: ` + cpu + ` # per pod
`
}

func newGitOpsWorld(t *testing.T) *gitOpsWorld {
	w := &gitOpsWorld{world: newWorld(t, "argocd.yaml"), jira: jira.Start(jira.Options{})}
	host := github.Start(github.Options{})
	t.Cleanup(func() {
		host.Close()
		w.jira.Close()
		for _, fault := range slices.Concat(host.Faults(), w.jira.Faults()) {
			t.Error(fault)
		}
	})
	w.repository = host.AddRepository("acme/deploy", gitrepo.Files{webFile: webManifest("500m")})
	w.lab.Apply(t, fmt.Sprintf(`{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop, namespace: argocd},
  spec: {source: {repoURL: %q, path: apps/shop}, destination: {server: "https://kubernetes.default.svc", namespace: shop}},
  status: {resources: [{group: apps, kind: Deployment, namespace: shop, name: web}]}}`, w.repository.CloneURL))
	w.sync()
	w.waitForWebToServe()
	w.repository.Commit(gitrepo.DefaultBranch, gitrepo.Files{webFile: webManifest("50500m")})
	w.sync()

	w.env = append(w.env, "GITHUB_TOKEN="+github.Token, "JIRA_TOKEN="+jira.Token)
	w.config.ResolveAfter.Duration = time.Second
	w.config.Tickets = config.Tickets{{Name: "ops", Jira: &jiratracker.Settings{URL: w.jira.URL, Email: jira.Email, Project: jira.Project}}}
	w.config.Routes = []config.Route{{Name: "all", Ticket: "ops", AutoTicket: true}}
	w.config.PullRequests.Repositories = []pullrequest.Repository{{
		GitHub: &githubhost.Settings{URL: host.URL, Repository: w.repository.Name}, Paths: []pullrequest.PathRule{{Path: "apps/{namespace}"}},
	}}
	return w
}

// sync applies the repository's default branch, as Argo CD would.
func (w *gitOpsWorld) sync() {
	w.t.Helper()
	checkout := w.t.TempDir()
	w.repository.Checkout(gitrepo.DefaultBranch, checkout)
	w.kubectl("apply", "--server-side", "--force-conflicts", "--field-manager=argocd-controller", "-f", checkout+"/apps/shop")
}

func (w *gitOpsWorld) merge() {
	w.t.Helper()
	if err := w.repository.Merge(1); err != nil {
		w.t.Fatal(err)
	}
}

func (w *gitOpsWorld) waitForTicket(closed bool, phrases ...string) {
	w.t.Helper()
	w.waitFor(fmt.Sprintf("the ticket to have closed=%t and say %q", closed, phrases), func() bool {
		issues := w.jira.Issues()
		if len(issues) == 0 {
			return false
		}
		var said strings.Builder
		for _, content := range append([]tracker.Content{issues[0].Body}, issues[0].Comments...) {
			said.WriteString(content.Text)
		}
		return issues[0].Closed == closed && containsAll(said.String(), phrases)
	})
}

func TestAPullRequestIsMergedAndAppliedAndTheCardSaysFixed(t *testing.T) {
	w := newGitOpsWorld(t)
	bot := w.startBot()
	first := w.card("roll Deployment shop/web back", "rollback-deployment is off", "[Open pull request]")
	w.mustSay(w.privateReply(bystander, func() { w.click(bystander, first, "pull-request") }), "not listed as an approver")

	w.click(onCall, first, "pull-request")
	if open := w.card("Stuck", "Pull request open", "acme/deploy#1"); strings.Contains(open.PlainText(), "[Open pull request]") {
		t.Errorf("a second one is on offer:\n%s", open.PlainText())
	}
	w.mustSay(w.privateReply(onCall, func() { w.click(onCall, first, "pull-request") }), "out of date")
	w.mustSay(w.repository.PullRequests()[0].Body.Text, "insufficient-resources", "Checked", onCall.ID)
	w.mustSay(w.ask(onCall, "incidents"), "pull request open")
	w.mustSay(w.ask(onCall, "deploy/web -n shop"), "Pull request open", "acme/deploy#1")
	w.expect(0, []string{"incidents", w.incidents()[0].Name}, "Pull request open", "/acme/deploy/pull/1")

	w.merge()
	if merged := w.repository.File(gitrepo.DefaultBranch, webFile); merged != webManifest("500m") {
		t.Errorf("after the merge the file is\n%s", merged)
	}
	w.card("Stuck", "Pull request merged", "has not been seen in Deployment shop/web")

	w.sync()
	w.card("Resolved", "Fixed by pull request")
	w.waitForWebToServe()
	w.waitForThread(first, onCall.ID, "Pull request opened", "Pull request merged", "Pull request live", "Fixed by pull request")
	w.waitForTicket(true, "Pull request opened", "Pull request merged", "Fixed by pull request")
	w.expect(0, []string{"incidents", "--ended", "-o", "json"}, `"state": "Fixed"`)
	if requests := w.repository.PullRequests(); len(requests) != 1 || strings.Contains(bot.log.String(), github.Token) {
		t.Errorf("got the pull requests %+v, and the log:\n%s", requests, bot.log.String())
	}
}

func TestALiveRollbackIsResolvedForNowUntilItsPullRequestIsMerged(t *testing.T) {
	w := newGitOpsWorld(t)
	w.config.Policy.Actions = map[string]remediate.ActionPolicy{"rollback-deployment": {Mode: remediate.Approve, Namespaces: []string{"shop"}}}
	w.startBot()
	w.click(onCall, w.card("[Approve] [Open pull request]"), "approve")

	w.click(onCall, w.card("*Resolved* for now", "commit the change to keep it", "[Open pull request]"), "pull-request")
	w.card("*Resolved* for now", "lasts only once the pull request is merged", "acme/deploy#1")
	w.waitForTicket(false, "This ticket closes once the pull request is merged")

	w.merge()
	if card := w.card("Resolved", "Fixed by pull request").PlainText(); strings.Contains(card, "for now") || strings.Contains(card, "Will be reverted") {
		t.Errorf("after the merge the card says:\n%s", card)
	}
	w.waitForTicket(true, "Resolved, and nothing is stuck")
}
