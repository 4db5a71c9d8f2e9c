package doctor

import (
	"fmt"
	"testing"

	"github.com/unstick-bot/unstick/test/standin/github"
	"github.com/unstick-bot/unstick/test/standin/gitlab"
	"github.com/unstick-bot/unstick/test/standin/gitrepo"
)

func TestRepositoriesAreCheckedWithoutAWrite(t *testing.T) {
	hub, lab := github.Start(github.Options{}), gitlab.Start()
	defer hub.Close()
	defer lab.Close()
	files := gitrepo.Files{"infra/main.tf": ""}
	onGitHub, onGitLab := hub.AddRepository("acme/deploy", files), lab.AddRepository("acme/deploy", files)
	t.Setenv("GITHUB_TOKEN", github.Token)
	t.Setenv("GITHUB_APP_KEY", github.AppKey())
	t.Setenv("GITLAB_TOKEN", gitlab.Token)
	t.Setenv("OLD", "token-revoked")
	token := fmt.Sprintf("github: {url: %q, repository: acme/deploy}", hub.URL)
	app := fmt.Sprintf("github: {url: %q, repository: acme/deploy, appID: %d}", hub.URL, github.AppID)
	project := fmt.Sprintf("gitlab: {url: %q, project: acme/deploy}", lab.URL)
	for name, test := range map[string]struct {
		host, mapping string
		settings      gitrepo.Settings
		want          []string
	}{
		"a token":              {token, "path: infra", gitrepo.Settings{}, []string{"ok pull requests: acme/deploy", "show only on a write"}},
		"an App":               {app, "path: infra", gitrepo.Settings{}, []string{"ok pull requests: acme/deploy: the App may write"}},
		"GitLab":               {project, "path: .", gitrepo.Settings{}, []string{"ok pull requests: acme/deploy"}},
		"a revoked token":      {project + ", tokenEnv: OLD", "path: .", gitrepo.Settings{}, []string{"FAIL", "replace it"}},
		"a reporter":           {project, "path: .", gitrepo.Settings{ReadOnly: true}, []string{"FAIL", "Developer"}},
		"an App without right": {app, "path: .", gitrepo.Settings{NoPullRequests: true}, []string{"FAIL", "Contents and Pull requests"}},
		"a public repository":  {token, "path: .", gitrepo.Settings{Public: true}, []string{"FAIL", "allowPublic"}},
		"a mistyped path":      {token, "path: infar", gitrepo.Settings{}, []string{"FAIL", "mappings[0] names infar"}},
		"a mistyped branch":    {token, "path: ., branch: mian", gitrepo.Settings{}, []string{"FAIL", "mappings[0].branch", "no branch mian"}},
	} {
		t.Run(name, func(t *testing.T) {
			onGitHub.Configure(test.settings)
			onGitLab.Configure(test.settings)
			d := doctorFor(t, fmt.Sprintf("pullRequests: {repositories: [{%s}], mappings: [{terraform: true, repository: acme/deploy, %s}]}", test.host, test.mapping))
			mustReport(t, d.checkRepositories(t.Context()), test.want...)
		})
	}
	if len(hub.Writes())+len(lab.Writes())+len(hub.Faults())+len(lab.Faults()) > 0 {
		t.Errorf("the hosts saw writes or faults: %v %v %v %v", hub.Writes(), lab.Writes(), hub.Faults(), lab.Faults())
	}
}
