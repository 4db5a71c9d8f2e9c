package pullrequest_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/managedby"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
	"github.com/unstick-bot/unstick/test/standin/github"
	"github.com/unstick-bot/unstick/test/standin/gitlab"
	"github.com/unstick-bot/unstick/test/standin/gitrepo"
	"github.com/unstick-bot/unstick/test/standin/kube"
	"github.com/unstick-bot/unstick/test/standin/tracker"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const (
	shopFile = "apps/shop/web.yaml"
	bankFile = "apps/bank/web.yaml"
	// deployment names no namespace, so it fits whichever one it is applied to.
	deployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1 # until the sale
  template:
    spec:
      containers:
        - {name: web, image: "shop/web:1"}
`
	byNamespace = `paths: [{path: "apps/{namespace}"}]`
)

var (
	web    = state.Deployments.Ref("shop", "web")
	byArgo = managedby.Manager{Kind: managedby.ArgoApplication, Name: "shop"}
)

// application is Argo CD's, with the given spec less its destination. It lists shop/web. REPO stands for the repository's URL.
func application(spec string) string {
	return `{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop, namespace: argocd},
  spec: {destination: {server: "https://kubernetes.default.svc", namespace: shop}, ` + spec + `},
  status: {resources: [{group: apps, version: v1, kind: Deployment, namespace: shop, name: web}]}}`
}

var shopApplication = application("source: {repoURL: REPO, targetRevision: HEAD, path: apps/shop}")

// rig is a cluster, a host with the repository acme/deploy, and a request to give shop/web a second replica.
type rig struct {
	testing.TB
	kube *kube.Server
	host *tracker.Server
	add  func(name string, files gitrepo.Files) *gitrepo.Repository
	git  *gitrepo.Repository
	// entry gives the host's fields of a listed repository.
	entry   func(name string) string
	secret  string
	opener  *pullrequest.Opener
	request pullrequest.Request
}

var hosts = []string{"GitHub", "GitHub App", "GitLab"}

func newRig(t testing.TB, host string, files gitrepo.Files) *rig {
	r := &rig{TB: t, kube: kube.New()}
	t.Cleanup(r.kube.Close)
	if host == "GitLab" {
		server := gitlab.Start()
		t.Cleanup(server.Close)
		r.host, r.add, r.secret = server.Server, server.AddRepository, gitlab.Token
		r.entry = func(name string) string { return fmt.Sprintf("gitlab: {url: %q, project: %s}", server.URL, name) }
	} else {
		server, app := github.Start(github.Options{}), 0
		t.Cleanup(server.Close)
		r.host, r.add, r.secret = server.Server, server.AddRepository, github.Token
		if host == "GitHub App" {
			app, r.secret = github.AppID, github.AppKey()
		}
		r.entry = func(name string) string {
			return fmt.Sprintf("github: {url: %q, repository: %s, appID: %d}", server.URL, name, app)
		}
	}
	t.Cleanup(func() {
		if faults := r.host.Faults(); len(faults) > 0 || len(r.kube.Writes()) > 0 {
			t.Errorf("the host saw the faults %q, and the cluster the writes %v", faults, r.kube.Writes())
		}
	})
	r.git = r.add("acme/deploy", files)
	client, err := k8s.Connect(r.kube.KubeconfigFile(t), "")
	check(t, err)
	r.request = pullrequest.Request{
		Key: "incident", AskedBy: "on-call", Cluster: &remediate.Cluster{Live: gather.Gatherer{ClusterName: "prod"}, Kube: client},
		Finding: &diagnose.Finding{Cause: "drain-blocked", Summary: text.Sprintf("%s blocks a drain.", web)},
		Change:  replicas(byArgo, "2"),
	}
	r.configure(byNamespace, "")
	return r
}

func replicas(manager managedby.Manager, after string) pullrequest.Change {
	edit := manifest.Edit{Path: manifest.Field("spec.replicas"), Before: manifest.Value{Literal: "1"}, After: manifest.Value{Literal: after}}
	return pullrequest.Change{
		Plan: v1alpha1.Plan{Cluster: "prod", Target: web}, Summary: text.Sprintf("scale %s", web), Check: "The new pod would fit.",
		Patches: []manifest.Patch{{Target: web, Namespace: web.Namespace, Manager: manager, Edits: []manifest.Edit{edit}}},
	}
}

// configure lists acme/deploy with the fields, beside the other settings. The new opener knows nothing of the old, as after a restart.
func (r *rig) configure(fields, others string) {
	r.configureAll(fmt.Sprintf("{repositories: [{%s, %s}], %s}", r.entry("acme/deploy"), fields, others))
}

func (r *rig) configureAll(configuration string) {
	r.Helper()
	var settings pullrequest.Settings
	check(r, yaml.UnmarshalStrict([]byte(configuration), &settings))
	check(r, settings.Validate([]string{"prod"}))
	var err error
	r.opener, err = pullrequest.New(settings, func(*pullrequest.Repository) (string, error) { return r.secret, nil })
	check(r, err)
}

func (r *rig) apply(objects ...string) {
	r.Helper()
	check(r, r.kube.Apply(strings.ReplaceAll(strings.Join(objects, "\n---\n"), "REPO", fmt.Sprintf("%q", r.git.CloneURL))))
}

func onEachHost(t *testing.T, test func(*testing.T, *rig)) {
	for _, host := range hosts {
		t.Run(host, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, host, gitrepo.Files{shopFile: deployment, "README.md": "Ours.\n"})
			r.apply(shopApplication)
			test(t, r)
		})
	}
}

func (r *rig) open() (pullrequest.PullRequest, error) { return r.opener.Open(r.Context(), r.request) }

func (r *rig) mustOpen() pullrequest.PullRequest {
	r.Helper()
	opened, err := r.open()
	check(r, err)
	return opened
}

func (r *rig) mustFail(phrases ...string) error {
	r.Helper()
	_, err := r.open()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) || strings.Contains(err.Error(), r.secret) {
			r.Fatalf("got %v, want an error with %q and no token", err, phrase)
		}
	}
	return err
}

func (r *rig) mustDecline(phrase string) {
	r.Helper()
	if declined, is := errors.AsType[*pullrequest.Declined](r.mustFail(phrase)); !is || declined.Instead == "" {
		r.Errorf("got %v, want it declined with the change to make", declined)
	}
	r.mustHaveWrittenNothing()
}

func (r *rig) mustHaveWrittenNothing() {
	r.Helper()
	if writes := r.host.Writes(); len(writes) > 0 {
		r.Errorf("the host got the writes %v", writes)
	}
}

func (r *rig) mustHave(pullRequests, branchesBesideMain int) {
	r.Helper()
	if requests, branches := r.git.PullRequests(), r.git.Branches(); len(requests) != pullRequests || len(branches) != branchesBesideMain+1 {
		r.Errorf("got %d pull requests and the branches %v, want %d and %d beside main", len(requests), branches, pullRequests, branchesBesideMain)
	}
}

// mustChange compares the lines of the repository's first pull request that git shows as changed.
func mustChange(t testing.TB, repository *gitrepo.Repository, want ...string) {
	t.Helper()
	var got []string
	for line := range strings.Lines(repository.Diff(1)) {
		if strings.ContainsAny(line[:1], "+-") && !strings.HasPrefix(line, "--- ") {
			got = append(got, strings.TrimSuffix(line, "\n"))
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the pull request's diff (-want +got):\n%s", diff)
	}
}

var secondReplica = []string{"+++ b/" + shopFile, "-  replicas: 1 # until the sale", "+  replicas: 2 # until the sale"}
