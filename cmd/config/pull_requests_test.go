package config_test

import (
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/test/standin/github"
)

func TestMistakesInPullRequestsNameTheirField(t *testing.T) {
	const onGitHub, paths = "github: {repository: acme/deploy}", `, paths: [{path: "apps/{namespace}"}]`
	listed := func(fields string) string { return "repositories: [{" + fields + "}]" }
	rule := func(fields string) string { return listed(onGitHub + ", paths: [{" + fields + "}]") }
	mapped := func(fields string) string {
		return listed(onGitHub) + ", mappings: [{repository: acme/deploy, " + fields + "}]"
	}
	for settings, want := range map[string]string{
		listed("allowPublic: true"):                                            "repositories[0].github: give one of github and gitlab",
		listed(onGitHub):                                                       "repositories[0].paths: say where",
		listed(onGitHub + paths + ", token: secret"):                           "token: no such field",
		listed(onGitHub + paths + ", tokenEnv: secret"):                        "repositories[0].tokenEnv",
		listed(onGitHub + paths + ", aliases: [secret]"):                       "aliases[0]",
		listed(onGitHub + paths + "}, {" + onGitHub + paths):                   "listed twice",
		listed("github: {repository: deploy}" + paths):                         "owner/name",
		listed("gitlab: {project: acme/../x}" + paths):                         "gitlab.project",
		listed("gitlab: {project: a/b, url: 'http://git.example'}" + paths):    "must be https",
		listed("gitlab: {project: a/b, url: 'https://u:secret@x'}" + paths):    "take the credentials out",
		listed(onGitHub+paths) + ", argoCD: {cluster: hub}":                    "argoCD.cluster",
		listed(onGitHub+paths) + ", mappings: [{namespace: a, repository: b}]": "mappings[0].repository",

		rule("path: apps"):                                   "paths[0].namespaces: list those",
		rule("path: 'apps/*', namespaces: [shop]"):           "paths[0].path",
		rule("path: ../apps, namespaces: [shop]"):            "paths[0].path",
		rule("path: 'apps/{team}', namespaces: [shop]"):      "paths[0].path",
		rule("path: apps, namespaces: ['shop-*']"):           "not a namespace name",
		rule("path: '{namespace}', clusterWide: true"):       "paths[0].clusterWide",
		rule("path: '{namespace}', clusters: [gone]"):        "no cluster is named",
		mapped("path: apps"):                                 "mappings[0].namespace",
		mapped("namespace: shop"):                            "mappings[0].path",
		mapped("namespace: shop, path: /apps"):               "mappings[0].path",
		mapped("namespace: shop, path: ., branch: 'a b'"):    "mappings[0].branch",
		mapped("namespace: shop, path: ., terraform: true"):  "mappings[0].terraform",
		mapped("namespace: shop, helm: {chart: charts/web}"): "helm.release",
		mapped("namespace: shop, helm: {release: web}"):      "helm.valuesFiles",
	} {
		_, err := config.Load(write(t, "pullRequests: {"+settings+"}"))
		if err == nil || !strings.Contains(err.Error(), "pullRequests.") || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %q and no secret", settings, err, want)
		}
	}
}

func TestARepositorysSecretComesFromAFileOrTheEnvironment(t *testing.T) {
	t.Setenv("GITHUB_TOKEN", "from-github")
	t.Setenv("GITLAB_TOKEN", "from-gitlab")
	t.Setenv("GITHUB_APP_KEY", "")
	const app = "github: {repository: a/b, appID: 1}"
	for fields, want := range map[string]string{
		"github: {repository: a/b}":      "from-github",
		"gitlab: {project: a/b}":         "from-gitlab",
		app:                              "set GITHUB_APP_KEY",
		app + ", tokenEnv: GITHUB_TOKEN": "not an RSA key",

		app + ", tokenFile: " + write(t, github.AppKey()): github.AppKey(),
	} {
		c := mustLoad(t, "pullRequests: {repositories: [{"+fields+", paths: [{path: '{namespace}'}]}]}")
		got, err := config.RepositorySecret(&c.PullRequests.Repositories[0])
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", fields, got, want)
		}
	}
}
