//go:build long

package layouts

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/gather"
	githubclient "github.com/unstick-bot/unstick/githost/github"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state/managedby"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
	"github.com/unstick-bot/unstick/test/standin/github"
	"github.com/unstick-bot/unstick/test/standin/gitrepo"
	"github.com/unstick-bot/unstick/test/standin/kube"
)

var update = flag.Bool("update", false, "rewrite each layout's want.diff")

const (
	cluster    = "prod"
	repository = "acme/deploy"
)

func TestEachLayoutGetsExactlyThePlannedChangeOrNone(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txtar")
	check(t, err)
	var opened, declined atomic.Int32
	t.Cleanup(func() { t.Logf("%d layouts: %d opened, %d declined", len(names), opened.Load(), declined.Load()) })
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			t.Parallel()
			l := readLayout(t, name)
			diff, refusal := l.run(t)
			if l.Declined == "" && refusal == nil {
				l.compareDiff(t, name, diff)
				opened.Add(1)
				return
			}
			if l.Declined == "" || refusal == nil || !strings.Contains(refusal.Error(), l.Declined) {
				t.Fatalf("got the refusal %v and the diff %q, want the refusal %q", refusal, diff, l.Declined)
			}
			t.Log(refusal.Reason)
			declined.Add(1)
		})
	}
}

// run returns the diff of the pull request, or why there is none. It fails the test on a wrong edit.
func (l *layout) run(t *testing.T) (string, *pullrequest.Declined) {
	host := github.Start(github.Options{})
	t.Cleanup(host.Close)
	git := host.AddRepository(repository, nil)
	for name, content := range l.files {
		l.files[name] = strings.ReplaceAll(content, "REPO", git.CloneURL)
	}
	git.Commit(gitrepo.DefaultBranch, l.files)
	var before *checkout
	if !l.NotLive {
		before = deploy(t, l, write(t, l.files), l.Declined == "")
		l.plan(before)
	}
	request, err := l.open(t, host, git, before)
	if faults := host.Faults(); len(faults) > 0 {
		t.Errorf("the host saw the faults %q", faults)
	}
	if refusal, isDeclined := errors.AsType[*pullrequest.Declined](err); isDeclined && len(host.Writes()) == 0 {
		return "", refusal
	}
	check(t, err)
	diff, merged := git.Diff(request.Number), t.TempDir()
	if l.Declined != "" {
		return diff, nil
	}
	check(t, git.Merge(request.Number))
	git.Checkout(gitrepo.DefaultBranch, merged)
	if wrong := l.judge(before, deploy(t, l, merged, true)); wrong != "" {
		t.Fatalf("a wrong edit:\n%s\n(-planned +rendered):\n%s", diff, wrong)
	}
	return diff, nil
}

func write(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

// compareDiff checks that the changed lines are those that a person would write, with the file's own line breaks.
func (l *layout) compareDiff(t *testing.T, name, diff string) {
	var changed string
	for line := range strings.Lines(diff) {
		isHeader := strings.HasPrefix(line, "+++ ") || strings.HasPrefix(line, "--- ")
		if strings.ContainsAny(line[:1], "+-") && !strings.HasPrefix(line, "--- ") {
			changed += strings.Replace(line, "\r\n", "\n", 1)
			if !isHeader && strings.HasSuffix(line, "\r\n") != l.CRLF {
				t.Errorf("the line %q does not end as the file's others do", line)
			}
		}
	}
	if *update {
		l.archive.Files = slices.DeleteFunc(l.archive.Files, func(file txtar.File) bool { return file.Name == diffFile })
		l.archive.Files = append(l.archive.Files, txtar.File{Name: diffFile, Data: []byte(changed)})
		check(t, os.WriteFile(name, txtar.Format(l.archive), 0o600))
	} else if changed != l.diff {
		t.Errorf("the pull request changes\n%s\nwant\n%s", changed, l.diff)
	}
}

func (l *layout) application(cloneURL string) object {
	l.Argo["repoURL"] = cloneURL
	return object{
		"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": object{"name": "web", "namespace": "argocd"},
		"spec": object{"source": l.Argo, "destination": object{"name": "in-cluster", "namespace": cmp.Or(l.patch.Namespace, "default")}},
	}
}

func (l *layout) kustomization() object {
	l.Flux["sourceRef"] = object{"kind": "GitRepository", "name": "deploy"}
	return object{
		"apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization",
		"metadata": object{"name": "apps", "namespace": "flux-system"}, "spec": l.Flux,
	}
}

// withRecord gives an owner the status in which Argo CD or Flux lists what it has applied.
func withRecord(owner object, applied map[string]object) object {
	var resources, entries []any
	for key, o := range applied {
		kind, name, _ := strings.Cut(key, " ")
		namespace, name := filepath.Split(name)
		group, _ := filepath.Split(text(o, "apiVersion"))
		namespace, group = strings.TrimSuffix(namespace, "/"), strings.TrimSuffix(group, "/")
		resources = append(resources, object{"group": group, "kind": kind, "namespace": namespace, "name": name})
		entries = append(entries, object{"id": strings.Join([]string{namespace, name, group, kind}, "_")})
	}
	owner["status"] = object{"resources": resources, "inventory": object{"entries": entries}}
	return owner
}

// live returns the objects in the cluster that lead to the repository, and the target's manager.
func (l *layout) live(cloneURL string, deployed *checkout) ([]object, managedby.Manager) {
	applied := map[string]object{l.patch.Target.Kind + " " + l.patch.Target.Path(): {"apiVersion": "apps/v1"}}
	if deployed != nil {
		applied = deployed.objects[own]
	}
	var objects []object
	var manager managedby.Manager
	var marks object
	switch {
	case l.Argo != nil:
		manager, marks = managedby.Manager{Kind: managedby.ArgoApplication, Name: "web"}, object{"argocd.argoproj.io/instance": "web"}
		objects = append(objects, withRecord(l.application(cloneURL), applied))
	case l.Flux != nil:
		manager = managedby.Manager{Kind: managedby.FluxKustomization, Name: "flux-system/apps"}
		marks = object{"kustomize.toolkit.fluxcd.io/name": "apps", "kustomize.toolkit.fluxcd.io/namespace": "flux-system"}
		objects = append(objects, withRecord(l.kustomization(), applied), object{
			"apiVersion": "source.toolkit.fluxcd.io/v1", "kind": "GitRepository", "metadata": object{"name": "deploy", "namespace": "flux-system"},
			"spec": object{"url": cloneURL, "ref": object{"branch": gitrepo.DefaultBranch}},
		})
	}
	for _, o := range applied {
		if l.Release == "" || text(o, "metadata", "name") != l.Release {
			continue
		}
		metadata := object{"name": l.Release, "namespace": text(o, "metadata", "namespace"), "labels": marks}
		release := object{"apiVersion": o["apiVersion"], "kind": o["kind"], "metadata": metadata, "spec": o["spec"]}
		objects = append(objects, withRecord(release, deployed.objects[l.environment()]))
		manager = managedby.Manager{Kind: managedby.ArgoApplication, Name: l.Release}
		if o["kind"] == "HelmRelease" {
			manager = managedby.Manager{Kind: managedby.FluxHelmRelease, Name: text(metadata, "namespace") + "/" + l.Release}
		}
	}
	return objects, manager
}

// open asks for the pull request as the bot and the command line do.
func (l *layout) open(t *testing.T, host *github.Server, git *gitrepo.Repository, deployed *checkout) (pullrequest.PullRequest, error) {
	server := kube.New()
	t.Cleanup(server.Close)
	objects, manager := l.live(git.CloneURL, deployed)
	for _, o := range objects {
		asJSON, err := json.Marshal(o)
		check(t, errors.Join(err, server.Apply(string(asJSON))))
	}
	client, err := k8s.Connect(server.KubeconfigFile(t), "")
	check(t, err)

	settings := pullrequest.Settings{Repositories: []pullrequest.Repository{{
		GitHub: &githubclient.Settings{URL: host.URL, Repository: repository},
		Paths:  []pullrequest.PathRule{{Path: cmp.Or(l.Allowed, "."), Namespaces: []string{"*"}, ClusterWide: true}},
	}}}
	if l.Mapping != nil {
		l.Mapping.Repository, l.Mapping.Namespace = repository, l.patch.Namespace
		settings.Mappings = []pullrequest.Mapping{*l.Mapping}
	}
	opener, err := pullrequest.New(settings, func(*pullrequest.Repository) (string, error) { return github.Token, nil })
	check(t, err)
	patch, live := l.patch, gather.Gatherer{ClusterName: cluster}
	patch.Manager, live.Cloud.Site.EKS.Name = manager, cluster
	return opener.Open(t.Context(), pullrequest.Request{
		Key: "incident", AskedBy: "on-call", Cluster: &remediate.Cluster{Live: live, Kube: client},
		Finding: &diagnose.Finding{Cause: "rollout-stalled", Summary: "It is stuck."},
		Change:  pullrequest.Change{Plan: v1alpha1.Plan{Cluster: cluster, Target: patch.Target}, Summary: "change it", Patches: []manifest.Patch{patch}},
	})
}
