package validate

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/unstick-bot/unstick/test/lab"
)

// helmConfig returns the configuration that the real Helm renders from the values.
func helmConfig(t *testing.T, values string) (string, error) {
	t.Helper()
	command := exec.Command(lab.Program(t, "helm"), "template", "unstick", "../../../deploy/chart",
		"--namespace", "ops", "--values", "-", "--show-only", "templates/config.yaml")
	command.Env, command.Stdin = []string{"HOME=" + t.TempDir()}, strings.NewReader(values)
	text, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%w: %s", err, text)
	}
	var configMap corev1.ConfigMap
	if err := yaml.Unmarshal(text, &configMap); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return configMap.Data["unstick.yaml"], nil
}

func TestValidValuesGiveTheConfigurationThatHelmRenders(t *testing.T) {
	for _, file := range []string{
		"",
		"config:\nenv:\nreplicas: 1",
		"\ufeffport: 9090\r\nconfig:\r\n  gracePeriod:\r\n  namespace: ops\r\n",
		"config: {policy: {approvers: [U012AB3CD], actions: {label-node: {mode: off}, uncordon-node: {mode: approve}}}}",
		"config: {storm: {incidents: 2000000}}",
		"config: {gracePeriod: 1m}\n---\nconfig: {resolveAfter: 1m}",
		"config: {slack: {channel: C012AB3CD, botTokenFile: /absent}, tickets: [{name: ops, github: {repository: acme/ops}}]}",
		"config: {receivers: [{name: pager, pagerduty: {}}, {name: am, alertmanager: {urls: ['http://am:9093'], heartbeat: 5m}}, " +
			"{name: hook, webhook: {url: 'https://hook.example'}}], tickets: [{name: ops, servicenow: {url: 'https://now.example'}}], " +
			"routes: [{name: all, ticket: ops, receivers: [{name: pager, minSeverity: critical}, {name: am}, {name: hook}]}]}",
		"serviceAccount: {create: false, name: bot}\nextraVolumes: [{name: ca, emptyDir: {}}]",
		"serviceMonitor: {enabled: true}\nalertRules: {enabled: true}",
	} {
		want, err := helmConfig(t, file)
		if err != nil {
			t.Errorf("Helm refuses %q: %v", file, err)
			continue
		}
		if err := Values([]byte(file), "ops"); err != nil {
			t.Errorf("%q: %v", file, err)
			continue
		}
		got, err := render([]byte(file), "ops")
		if diff := cmp.Diff(strings.TrimSpace(want), got); err != nil || diff != "" {
			t.Errorf("%q: %v (-Helm +ours):\n%s", file, err, diff)
		}
	}
}

func TestValuesThatHelmOrTheBotRefusesNameTheField(t *testing.T) {
	for file, want := range map[string]string{
		"replica: 2": "replica: the chart has no such value",
		"replicas: 2\nslack: {channel: C012AB3CD}":       "slack: the chart has no such value",
		"image: {tags: v1}":                              "image.tags: the chart has no such value (it has digest, pullPolicy, repository, tag)",
		"image: {tag: 1.2}":                              "image.tag: got number, want string",
		"image:":                                         "image: it needs a value",
		"port: 80":                                       "port: minimum",
		"replicas: 2\n\tport: 8080":                      "line 2",
		"- a":                                            "top level",
		"member: {cluster: west}":                        "member.cluster:",
		"serviceAccount: {create: false}":                "serviceAccount.name:",
		"extraVolumes: [{name: config}]":                 "extraVolumes:",
		"config: {namespace: other}":                     "config.namespace:",
		"config: {serve: {address: ':1'}}":               "config.serve.address:",
		"config: {serve: text}":                          "config.serve: expected",
		"config: {gracePeriod: 5}":                       "config.gracePeriod: expected a duration",
		"config: {slack: {chanel: C012AB3CD}}":           "config.slack.chanel: no such field",
		"config: {slack: {botTokenFile: /absent}}":       "config.slack.channel:",
		"config: {routes: [{name: no}]}":                 "config.routes[0].name: expected text",
		"config: {policy: {actions: {x: {mode: auto}}}}": "config.policy.actions.x: no such action",
	} {
		if err := Values([]byte(file), "ops"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: want %q, got %v", file, want, err)
		}
		if rendered, err := helmConfig(t, file); err == nil && Configuration([]byte(rendered)) == nil {
			t.Errorf("%q: both Helm and the bot accept it", file)
		}
	}
}

func TestValuesAreValidInTheNamespaceThatTheyExpect(t *testing.T) {
	if err := Values([]byte("config: {namespace: other}"), ""); err != nil {
		t.Error(err)
	}
}
