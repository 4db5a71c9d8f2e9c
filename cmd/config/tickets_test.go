package config_test

import (
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/bot/ticket/github"
	"github.com/unstick-bot/unstick/bot/ticket/jira"
	"github.com/unstick-bot/unstick/cmd/config"
)

func TestMistakesInTicketsNameTheirField(t *testing.T) {
	const repository = "github: {repository: acme/ops}"
	for destination, want := range map[string]string{
		repository:               "tickets[0].name",
		"name: a":                "give one of jira, github and servicenow",
		"name: a, token: secret": "tickets[0].token: no such field",
		"name: a, tokenEnv: secret, " + repository:                                                   "tickets[0].tokenEnv",
		"name: a, " + repository + "}, {name: a, " + repository:                                      "tickets[1].name",
		"name: a, github: {repository: 'https://github.com/acme/ops'}":                               "owner/name",
		"name: a, github: {repository: acme/..}":                                                     "owner/name",
		"name: a, github: {repository: acme/ops, url: 'http://git.example.com'}":                     "must be https",
		"name: a, jira: {project: OPS}":                                                              "jira.url",
		"name: a, jira: {project: OPS, url: jira.example.com}":                                       "jira.url",
		"name: a, jira: {project: OPS, url: 'https://me:secret@jira.example.com'}":                   "take the credentials out",
		"name: a, jira: {project: OPS, url: 'https://acme.atlassian.net'}":                           "jira.email",
		"name: a, jira: {project: 'A\" OR', url: 'https://j.example'}":                               "jira.project",
		"name: a, jira: {project: OPS, url: 'https://j.example', apiURL: 'http://j'}":                "jira.apiURL",
		"name: a, jira: {project: OPS, url: 'https://j.example', labels: [on call]}":                 "jira.labels",
		"name: a, jira: {project: OPS, url: 'https://j.example', fields: {summary: x}}":              "jira.fields",
		"name: a, jira: {project: OPS, url: 'https://j.example', transitionFields: {resolution: x}}": "use jira.resolution",
	} {
		_, err := config.Load(write(t, "tickets: [{"+destination+"}]"))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %q and no secret", destination, err, want)
		}
	}
}

func TestJiraFieldsAreKeptAsJSON(t *testing.T) {
	c := mustLoad(t, "tickets: [{name: a, jira: {project: OPS, url: 'https://j.example', fields: {components: [{name: Platform}]}}}]")
	if got := string(c.Tickets[0].Jira.Fields["components"]); got != `[{"name":"Platform"}]` {
		t.Errorf("got %s", got)
	}
}

func TestATrackersTokenComesFromAFileOrTheEnvironment(t *testing.T) {
	t.Setenv("JIRA_TOKEN", "from-jira")
	t.Setenv("GITHUB_TOKEN", "")
	t.Setenv("OWN", "from-own")
	for want, destination := range map[string]config.TicketDestination{
		"from-jira":             {Jira: &jira.Settings{}},
		"from-own":              {Jira: &jira.Settings{}, TokenEnv: "OWN"},
		"from-file":             {TokenEnv: "OWN", TokenFile: write(t, "\ufefffrom-file\r\n")},
		"set GITHUB_TOKEN":      {GitHub: &github.Settings{}},
		"cannot read tokenFile": {TokenFile: "secret"},
		"the token alone":       {TokenFile: write(t, "Bearer secret")},
	} {
		token, err := destination.Token()
		if token != want && (err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret")) {
			t.Errorf("got %q and %v, want %q", token, err, want)
		}
	}
}
