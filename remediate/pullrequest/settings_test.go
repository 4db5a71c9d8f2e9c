package pullrequest

import (
	"io/fs"
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/githost/github"
	"github.com/unstick-bot/unstick/githost/gitlab"
)

func TestARepositoryIsKnownByEachWayToCloneItAndNoOther(t *testing.T) {
	public := &Repository{GitHub: &github.Settings{Repository: "acme/deploy"}}
	enterprise := &Repository{GitHub: &github.Settings{URL: "https://git.example.com/api/v3/", Repository: "acme/deploy"}}
	nested := &Repository{GitLab: &gitlab.Settings{Project: "acme/platform/deploy"}}
	for cloneURL, want := range map[string]*Repository{
		"https://github.com/acme/deploy":                 public,
		"https://x:token@GitHub.com/Acme/Deploy.git/":    public,
		"git@github.com:acme/deploy.git":                 public,
		"ssh://git@github.com:22/acme/deploy":            public,
		"https://git.example.com/acme/deploy.git":        enterprise,
		"git@gitlab.com:acme/platform/deploy.git":        nested,
		"https://github.com/acme/deploy-old":             nil,
		"https://github.com.example.com/acme/deploy":     nil,
		"https://github.com@example.com/acme/deploy":     nil,
		"https://example.com/github.com/acme/deploy.git": nil,
		"oci://github.com/acme/deploy":                   nil,
		"":                                               nil,
	} {
		for _, repository := range []*Repository{public, enterprise, nested} {
			if got := repository.isAt(cloneURL); got != (repository == want) {
				t.Errorf("whether %s is at %q: got %t", repository.Name(), cloneURL, got)
			}
		}
	}
}

func TestAPathRuleIsOnlyForItsClusters(t *testing.T) {
	repository := &Repository{Paths: []PathRule{
		{Path: "{cluster}/{namespace}/"}, {Path: "legacy", Namespaces: []string{"shop"}, Clusters: []string{"staging"}}, {Path: "infra", ClusterWide: true},
	}}
	for target, want := range map[[2]string]string{{"prod", "shop"}: "prod/shop", {"staging", "shop"}: "staging/shop legacy", {"prod", ""}: "infra"} {
		if got := strings.Join(repository.allowed(target[0], target[1]), " "); got != want {
			t.Errorf("%q: got %q, want %q", target, got, want)
		}
	}
}

func FuzzAnOwnersWordsStayInTheirPlace(f *testing.F) {
	for _, seed := range []string{"git@host:a/b.git", "https://u:p@host/a", "../x", "/a/./b/", "a/../../b", "main?x=1", "a:b", "%2e%2e/x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, given string) {
		if clean, err := cleanPath("charts/web", given); err == nil && !fs.ValidPath(clean) {
			t.Errorf("the path %q became %q", given, clean)
		}
		if host, _, _ := strings.Cut(repositoryAddress(given), "/"); strings.Contains(host, "@") {
			t.Errorf("the URL %q kept its credentials", given)
		}
		if ref := "heads/" + url.PathEscape(given); isBranchName(given) && (path.Clean(ref) != ref || path.Clean("heads/"+given) != "heads/"+given) {
			t.Errorf("the branch %q leads elsewhere", given)
		}
	})
}
