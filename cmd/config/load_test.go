package config_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/remediate"
)

func write(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func mustLoad(t *testing.T, content string) *config.Config {
	t.Helper()
	loaded, err := config.Load(write(t, content))
	if err != nil {
		t.Fatalf("%v, in:\n%s", err, content)
	}
	return loaded
}

func TestAMistakeNamesItsField(t *testing.T) {
	const action = "policy: {actions: {label-node: "
	for content, want := range map[string]string{
		"graceperiod: 1m":                                    "graceperiod: no such field; the fields here are clusters,",
		"slack: {botToken: xoxb-secret}":                     "slack.botToken: no such field",
		"gracePeriod: 300":                                   "gracePeriod: expected a duration",
		"gracePeriod: five minutes":                          "gracePeriod: expected a duration",
		"resolveAfter: -1m":                                  "resolveAfter: must not be negative",
		"clusters: prod":                                     "clusters: expected a list",
		"clusters: []":                                       "clusters: list at least one",
		"clusters: [{context: a}]":                           "clusters[0].name",
		"clusters: [{name: a}, {name: 7}]":                   "clusters[1].name: expected text",
		"clusters: [{name: a}, {name: a}]":                   `clusters[1].name: "a" is used twice`,
		"clusters: [{name: a}, {name: b}]":                   "clusters[1].context",
		"clusters: [{name: a, gke: {name: b}}]":              "clusters[0].gke",
		"namespace: Not_A_Name":                              "namespace:",
		"quietCauses: [crashloop]":                           "quietCauses:",
		"headroomInterval: 1ms":                              "headroomInterval: must be at least 1s",
		"routes: [{name: a, channel: C0OPS, headroom: {}}]":  "routes[0].headroom.below: give a threshold",
		"routes: [{name: a, headroom: {below: {nodes: 3}}}]": "routes[0].headroom: the card goes only to Slack",
		"routes: [{name: a, channel: C0OPS, headroom: {below: {nodes: -1}}}]":               "routes[0].headroom.below: a threshold must be from 1",
		"routes: [{name: a, channel: C0OPS, headroom: {below: {nodes: 3}, for: -1s}}]":      "routes[0].headroom.for: must not be negative",
		"routes: [{name: a, channel: C0OPS, headroom: {below: {nodes: 3}, except: ['[']}}]": "routes[0].headroom.except:",
		"keepClosed: 5m":                                              "keepClosed: must be at least 1h",
		"storm: {incidents: -1}":                                      "storm.incidents",
		"ignore: [{}]":                                                "ignore[0].namespaces: a rule with no condition",
		"ignore: [{namespace: dev}]":                                  "ignore[0].namespace: no such field",
		"ignore: [{labels: {'a b': c}}]":                              "ignore[0].labels",
		"routes: [{namespaces: [a]}]":                                 "routes[0].name",
		"routes: [{name: a, labels: {'a b': c}}]":                     "routes[0].labels",
		"routes: [{name: a, gracePeriod: -1s}]":                       "routes[0].gracePeriod",
		"routes: [{name: a, quietCauses: [nap]}]":                     "routes[0].quietCauses",
		"routes: [{name: a, namespaces: [a], approvers: [ann]}]":      "routes[0].approvers",
		"routes: [{name: a, approvers: [U012AB3CD]}]":                 "is no team's",
		"routes: [{name: a, labels: {a: b}, approvers: [U012AB3CD]}]": "owns no namespace",
		"routes: [{name: a, receivers: [{name: nobody}]}]":            "routes[0].receivers[0].name",
		"routes: [{name: a, channel: C0TEAM, receivers: [{name: slack, minSeverity: high}]}]": "routes[0].receivers[0].minSeverity",
		"routes: [{name: a}, {name: b}]":                   "put it last",
		"routes: [{name: a, namespaces: []}]":              "an empty list matches nothing",
		"routes: [{name: a, namespaces: ['[']}]":           "routes[0].namespaces",
		"routes: [{name: a, causes: [quota]}]":             "routes[0].causes",
		"routes: [{name: a, clusters: [b]}]":               "routes[0].clusters",
		"routes: [{name: a, channel: '#b'}]":               "routes[0].channel",
		"routes: [{name: a, mention: ['@here']}]":          "routes[0].mention",
		"routes: [{name: a, ticket: jira}]":                "routes[0].ticket",
		"routes: [{name: a, autoTicket: true}]":            "routes[0].ticket",
		"routes: [{name: a, remindAfter: 5}]":              "routes[0].remindAfter: expected a duration",
		"slack: {channel: '#alerts'}":                      "slack.channel",
		"slack: {apiURL: 'http://example.com/a/'}":         "slack.apiURL",
		"cloud: {gcpEndpoint: 'http://a.example'}":         "cloud.gcpEndpoint",
		"cloud: {gcpEndpoint: 'http://127.0.0.1'}":         "cloud.gcpEndpoint",
		"cloud: {awsEndpoint: 'https://127.0.0.1:5000'}":   "cloud.awsEndpoint",
		"policy: {approvers: ['@someone']}":                "policy.approvers",
		"policy: {paused: yes}":                            "policy.paused: expected true or false",
		"policy: {actions: {label: {}}}":                   "policy.actions.label: no such action",
		action + "{mode: maybe}}}":                         "policy.actions.label-node.mode",
		action + "{mode: auto}}}":                          "policy.actions.label-node.namespaces",
		action + "{approvals: 2}}}":                        "policy.actions.label-node.approvals",
		action + "{cooldown: soon}}}":                      "policy.actions.label-node.cooldown: expected a duration",
		"policy: {actions: {uncordon-node: {mode: auto}}}": "always needs a person",
		"namespace: a\nnamespace: b":                       `line 2: mapping key "namespace" already defined`,
		"namespace: a\n---\nnamespace: b":                  "more than one YAML document",
		"slack:\n\tchannel: C123":                          "line 2",
		"just some words":                                  "top level",
	} {
		_, err := config.Load(write(t, content))
		if err == nil || !strings.Contains(err.Error(), want) || strings.ContainsAny(err.Error(), "\n") || strings.Contains(err.Error(), "xoxb-secret") {
			t.Errorf("%q: got %v, want one line with %q", content, err, want)
		}
	}
}

func TestAFileAsPeopleSaveItReadsAsACleanOne(t *testing.T) {
	const clean = "gracePeriod: 90s\npolicy:\n  actions:\n    label-node:\n      mode: off\n"
	want := mustLoad(t, clean)
	if want.GracePeriod.Duration != 90*time.Second || want.Policy.Actions["label-node"].Mode != remediate.Off {
		t.Fatalf("the clean file reads as %+v", want)
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"CRLF":                     strings.ReplaceAll(clean, "\n", "\r\n"),
		"a byte-order mark":        "\ufeff" + clean,
		"UTF-16":                   utf16,
		"document marks":           "---\n" + clean + "---\n",
		"values that are left out": clean + "clusters:\n# - name: prod\nresolveAfter:\n",
	} {
		if diff := cmp.Diff(want, mustLoad(t, content)); diff != "" {
			t.Errorf("with %s:\n%s", name, diff)
		}
	}
	if diff := cmp.Diff(config.Default(), mustLoad(t, "# Nothing yet.\n")); diff != "" {
		t.Errorf("an empty file is not the default:\n%s", diff)
	}
}

func TestTheExamplesInTheDocsLoad(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	examples := 0
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, example := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
			// Those with these keys are for Kubernetes, Alertmanager or GitHub Actions.
			if !regexp.MustCompile("apiVersion:|apiGroups:|inhibit_rules:|shell:").MatchString(example[1]) {
				mustLoad(t, example[1])
				examples++
			}
		}
	}
	if examples == 0 {
		t.Error("no example was found")
	}
}

func TestTokensComeFromFilesOrTheEnvironment(t *testing.T) {
	t.Setenv("SLACK_BOT_TOKEN", "")
	t.Setenv("SLACK_APP_TOKEN", "")
	if settings, err := (config.Slack{Channel: "C123"}).Settings(); settings != nil || err != nil {
		t.Errorf("with no tokens: got %v and %v, want neither", settings, err)
	}

	t.Setenv("SLACK_APP_TOKEN", "xapp-1")
	settings, err := config.Slack{Channel: "C123", BotTokenFile: write(t, "\ufeffxoxb-1\r\n")}.Settings()
	if err != nil || settings.BotToken != "xoxb-1" || settings.AppToken != "xapp-1" {
		t.Errorf("got %+v and %v", settings, err)
	}

	for want, slack := range map[string]config.Slack{
		"SLACK_BOT_TOKEN":   {Channel: "C123"},
		"starts with xoxb-": {Channel: "C123", BotTokenFile: write(t, "xapp-secret")},
		"the token alone":   {Channel: "C123", BotTokenFile: write(t, "xoxb-secret\nxapp-secret\n")},
		"is empty":          {Channel: "C123", BotTokenFile: write(t, "\n")},
		"cannot read":       {Channel: "C123", BotTokenFile: "xoxb-secret"},
		"slack.channel":     {BotTokenFile: write(t, "xoxb-secret")},
	} {
		if _, err := slack.Settings(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %q and no token", err, want)
		}
	}
}
