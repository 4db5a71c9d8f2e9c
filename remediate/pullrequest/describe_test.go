package pullrequest_test

import (
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/standin/gitrepo"
)

func TestTheDescriptionHasTheDiagnosisAndNoOtherTeamsName(t *testing.T) {
	r := layout{objects: []string{shopApplication}}.rig(t)
	ledger := state.Deployments.Ref("bank", "ledger")
	r.request.Incident = "drain-blocked-1"
	r.request.Finding.Summary = text.Sprintf("%s and %s block a drain.", web, ledger)
	r.request.Finding.Evidence = []text.Text{"The budget allows no disruption.", text.Sprintf("The kubelet says: %s", text.Quote("password=hunter2"))}
	r.mustOpen()
	request := r.git.PullRequests()[0]
	for _, want := range []string{
		"Problem: Deployment shop/web and Deployment (hidden) block a drain.", "The budget allows no disruption.", "The new pod would fit.",
		"Application argocd/shop lists Deployment shop/web", "Asked for by: on-call", "Incident: drain-blocked-1",
	} {
		if !strings.Contains(request.Body.Text, want) {
			t.Errorf("want %q in:\n%s", want, request.Body.Text)
		}
	}
	if source := request.Body.Source; strings.Contains(source, "ledger") || strings.Contains(source, "hunter2") || request.Title != "Update replicas of Deployment shop/web" {
		t.Errorf("got %q and:\n%s", request.Title, source)
	}
}

func FuzzTextStaysTextInAPullRequest(f *testing.F) {
	for _, seed := range []string{
		"@acme/everyone fixes #12, Closes acme/ops#3 and resolves issue https://example.com/acme/ops/-/issues/4", "implements: OPS-7",
		"x\n/merge\n/close\r\n/assign @root", "` [link](https://example.com) ![i](x) <img src=x> ``` ~label !5 %1", "\u202e\x1b[2J\x00\xff", " ",
		strings.Repeat("@long ", 20_000),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, words string) {
		for _, host := range []string{"GitHub", "GitLab"} {
			r := newRig(t, host, gitrepo.Files{shopFile: deployment})
			r.apply(shopApplication)
			own := text.Of("shop", words)
			r.request.AskedBy, r.request.Change.Summary, r.request.Change.Check = words, own, own
			r.request.Finding.Summary, r.request.Finding.Chain, r.request.Finding.Evidence = own, []text.Text{own}, []text.Text{own}
			r.mustOpen()
			if body := r.git.PullRequests()[0].Body; len(body.Live) > 0 || strings.ContainsAny(body.Source, "\x1b\x00\r\u202e") {
				t.Errorf("%s would act on %q in:\n%q", host, body.Live, body.Source)
			}
		}
	})
}

func TestATitleHoldsNoKeyOrValue(t *testing.T) {
	const service = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\nspec:\n  selector:\n    fixes-12: wbe\n"
	r := layout{files: gitrepo.Files{shopFile: service}, objects: []string{strings.Replace(shopApplication, "group: apps, version: v1, kind: Deployment", "kind: Service", 1)}}.rig(t)
	patch := &r.request.Change.Patches[0]
	patch.Target = state.Services.Ref("shop", "web")
	patch.Edits = []manifest.Edit{{Path: manifest.Field("spec.selector").Key("fixes-12"), Before: manifest.Value{Text: "wbe"}, After: manifest.Value{Text: "web"}}}
	r.mustOpen()
	if title := r.git.PullRequests()[0].Title; title != "Update selector of Service shop/web" {
		t.Errorf("got %q", title)
	}
}
