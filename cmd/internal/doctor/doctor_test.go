package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/cmd/internal/app"
	"github.com/unstick-bot/unstick/deploy"
	"github.com/unstick-bot/unstick/deploy/iam"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/standin/aws"
	"github.com/unstick-bot/unstick/test/standin/gcp"
	"github.com/unstick-bot/unstick/test/standin/github"
	"github.com/unstick-bot/unstick/test/standin/iamtest"
	"github.com/unstick-bot/unstick/test/standin/kube"
	"github.com/unstick-bot/unstick/test/standin/slack"
)

// The checks of a cluster itself need a real API server, so the chart's end-to-end test has them.

func mustSucceed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func doctorFor(t *testing.T, configuration string) Doctor {
	t.Helper()
	closed := kube.New()
	defer closed.Close()
	path := filepath.Join(t.TempDir(), "unstick.yaml")
	mustSucceed(t, os.WriteFile(path, []byte(configuration), 0o600))
	c, err := config.Load(path)
	mustSucceed(t, err)
	return Doctor{Config: c, Flags: app.Selection{Kubeconfig: closed.KubeconfigFile(t)}}
}

// mustReport wants each phrase, and no failure unless a phrase starts with one.
func mustReport(t *testing.T, results []Result, phrases ...string) {
	t.Helper()
	var report strings.Builder
	for _, result := range results {
		fmt.Fprintf(&report, "%s %s: %s\n", result.Verdict, result.Subject, result.Detail)
	}
	text := report.String()
	missing := slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(text, phrase) })
	if missing || strings.Count(text, string(Failed)) != strings.Count(strings.Join(phrases, " "), string(Failed)) || strings.Contains(text, "-revoked") {
		t.Errorf("want %q, no other failure and no token in:\n%s", phrases, text)
	}
}

func TestSlack(t *testing.T) {
	fewerScopes := slices.DeleteFunc(slack.AllScopes(), func(scope string) bool { return scope == "commands" })
	for name, test := range map[string]struct {
		bot, app, routed string
		scopes, want     []string
	}{
		"all is well":           {slack.BotToken, slack.AppToken, slack.ChannelID, nil, []string{"ok Slack: app token", "ok Slack: scopes", "ok Slack: route ml", "ok Slack: route default"}},
		"a channel, no tokens":  {"", "", slack.ChannelID, nil, []string{"FAIL Slack", "tokenSecret"}},
		"a revoked bot token":   {"xoxb-revoked", slack.AppToken, slack.ChannelID, nil, []string{"FAIL Slack: bot token", "OAuth & Permissions"}},
		"a revoked app token":   {slack.BotToken, "xapp-revoked", slack.ChannelID, nil, []string{"FAIL Slack: app token", "connections:write"}},
		"a missing scope":       {slack.BotToken, slack.AppToken, slack.ChannelID, fewerScopes, []string{"FAIL Slack: scopes: the app lacks commands;"}},
		"a route with no bot":   {slack.BotToken, slack.AppToken, slack.UninvitedChannelID, nil, []string{"FAIL Slack: route ml", "not in #uninvited; type /invite"}},
		"a route with a bad id": {slack.BotToken, slack.AppToken, "C0TYPO", nil, []string{"FAIL Slack: route ml: C0TYPO", "check the id"}},
	} {
		t.Run(name, func(t *testing.T) {
			server, err := slack.Start(slack.Options{NoRateLimits: true, Scopes: test.scopes})
			mustSucceed(t, err)
			defer server.Close()
			t.Setenv("SLACK_BOT_TOKEN", test.bot)
			t.Setenv("SLACK_APP_TOKEN", test.app)
			d := doctorFor(t, fmt.Sprintf("{slack: {channel: %s, apiURL: %q}, routes: [{name: ml, namespaces: [ml], channel: %s}]}", slack.ChannelID, server.APIURL(), test.routed))
			mustReport(t, d.checkSlack(t.Context()), test.want...)
			if server.Connections() > 0 || len(server.Calls("chat.postMessage")) > 0 || len(server.Faults()) > 0 {
				t.Errorf("Slack saw a connection, a post or a fault: %v", server.Faults())
			}
		})
	}
}

func TestEachApproverAndMentionIsLookedUp(t *testing.T) {
	server, err := slack.Start(slack.Options{NoRateLimits: true})
	mustSucceed(t, err)
	defer server.Close()
	server.SetGroup("S0TEAM", slack.User{ID: "U0KNOWN", Name: "on-call"})
	t.Setenv("SLACK_BOT_TOKEN", slack.BotToken)
	t.Setenv("SLACK_APP_TOKEN", slack.AppToken)
	d := doctorFor(t, fmt.Sprintf(`
slack: {channel: %s, apiURL: %q}
routes: [{name: default, mention: [S0TYPO]}]
policy: {approvers: [U0KNOWN, S0TEAM], actions: {label-node: {approvers: [U0TYPO]}}}`, slack.ChannelID, server.APIURL()))
	mustReport(t, d.checkSlack(t.Context()),
		"ok Slack: U0KNOWN: on-call", "ok Slack: S0TEAM: a user group of 1 member", "FAIL Slack: U0TYPO: user_not_found; check it", "FAIL Slack: S0TYPO")
}

func TestAClusterThatIsDownHidesNoOtherResult(t *testing.T) {
	server := github.Start(github.Options{})
	defer server.Close()
	for variable, value := range map[string]string{"SLACK_BOT_TOKEN": "", "SLACK_APP_TOKEN": "", "GOOD": github.Token, "BAD": "ghp-revoked"} {
		t.Setenv(variable, value)
	}
	d := doctorFor(t, fmt.Sprintf(`
clusters: [{name: east}, {name: west, context: moon}]
tickets:
  - {name: good, tokenEnv: GOOD, github: {url: %q, repository: %s}}
  - {name: bad, tokenEnv: BAD, github: {url: %[1]q, repository: %[2]s}}`, server.URL, github.Repository))
	results, err := d.Run(t.Context())
	mustSucceed(t, err)
	mustReport(t, results, "the bot only reads", "FAIL east: connection", "FAIL west: connection", "moon", "skip Slack", "ok tickets: good", "FAIL tickets: bad")
	if writes := server.Writes(); len(writes) > 0 {
		t.Errorf("the tracker saw writes: %v", writes)
	}
}

func TestCloud(t *testing.T) {
	id := gcp.ClusterID("us-central1", "main")
	gkeNamed := func(name string) string {
		return fmt.Sprintf("gke: {project: %s, location: %s, name: %s}", id.Project, id.Location, name)
	}
	const raising = "policy: {actions: {raise-node-group-max: {approvers: [U012]}}}"
	const cards = "routes: [{name: platform, channel: C012, headroom: {below: {nodes: 3}}}]"
	figures := []string{"compute.subnetworks.get", "monitoring.timeSeries.list", "cloudwatch:GetMetricData"}
	eks := "eks: {name: main, region: " + aws.Region + "}"
	for name, test := range map[string]struct {
		site, more, providerID, as string
		denied, want               []string
	}{
		"a cluster in no cloud":        {want: []string{"skip lab: cloud"}},
		"someone else's rights":        {site: eks, as: "bot", want: []string{"skip lab: cloud", "in its pod"}},
		"reading on GKE":               {site: gkeNamed("main"), want: []string{"ok lab: cloud identity", "ok lab: cloud permissions", "ok lab: GKE cluster: main"}},
		"a misspelt GKE cluster":       {site: gkeNamed("mian"), want: []string{"FAIL lab: GKE cluster", "gke.name"}},
		"an action that GCP denies":    {site: gkeNamed("main"), more: raising, want: []string{"FAIL lab: cloud permissions for raise-node-group-max", "container.clusters.update", "deploy/iam/gcp/"}},
		"reading on EKS":               {site: eks, want: []string{"ok lab: cloud identity: arn:", "ok lab: cloud permissions"}},
		"an action that AWS denies":    {site: eks, more: raising, want: []string{"FAIL lab: cloud permissions for raise-node-group-max", "deploy/iam/aws/"}},
		"a cloud that only nodes show": {providerID: "aws:///us-west-2a/i-01", want: []string{"WARN lab: cloud identity", "eks.name", "cloud.disabled"}},

		"no headroom on GKE":          {site: gkeNamed("main"), denied: figures, want: []string{"WARN lab: cloud permissions for read", "ok lab: GKE cluster"}},
		"no headroom on EKS":          {site: eks, denied: figures, want: []string{"WARN lab: cloud permissions for read", "GetMetricData"}},
		"no headroom for cards":       {site: eks, more: cards, denied: figures, want: []string{"FAIL lab: cloud permissions for read", "route platform"}},
		"no headroom, and no volumes": {site: eks, denied: append(figures, "ec2:DescribeVolumes"), want: []string{"FAIL lab: cloud permissions for read"}},
	} {
		t.Run(name, func(t *testing.T) {
			google, err := gcp.Start()
			mustSucceed(t, err)
			defer google.Close()
			amazon, err := aws.Start(aws.Options{})
			mustSucceed(t, err)
			defer amazon.Close()
			google.AddCluster(cloud.GKECluster{ID: id})
			iamtest.Grant(t, google, "", iam.Read)
			iamtest.Attach(t, amazon, iam.Read, iam.Doctor)
			for _, permission := range test.denied {
				if strings.Contains(permission, ":") {
					amazon.Fail(permission, aws.Denied)
				} else {
					google.Deny(permission)
				}
			}

			d := doctorFor(t, fmt.Sprintf("clusters: [{name: lab, %s}]\ncloud: {gcpEndpoint: %q, awsEndpoint: %q}\n%s", test.site, google.URL, amazon.URL(), test.more))
			d.As = test.as
			c, err := d.newClusterCheck(d.Config.Clusters[0], deploy.Permissions{})
			mustSucceed(t, err)
			nodes := &state.Cluster{}
			state.Nodes.Put(nodes, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "only"}, Spec: corev1.NodeSpec{ProviderID: test.providerID}})
			results := c.checkCloud(t.Context(), nodes)
			mustReport(t, results, test.want...)
			if calls := len(google.Calls()) + len(amazon.Calls()); results[0].Verdict == Skipped && calls > 0 {
				t.Errorf("a cloud that was skipped got %d calls", calls)
			}
			if len(google.Writes())+len(amazon.Writes()) > 0 {
				t.Errorf("a cloud saw writes: %v %v", google.Writes(), amazon.Writes())
			}
		})
	}
}
