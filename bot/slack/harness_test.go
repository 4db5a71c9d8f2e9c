package slack

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/zap"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/unstick-bot/unstick/bot"
	"github.com/unstick-bot/unstick/bot/command"
	"github.com/unstick-bot/unstick/bot/health"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/notify/notifytest"
	"github.com/unstick-bot/unstick/bot/slack/client"
	"github.com/unstick-bot/unstick/bot/watcher"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/store"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/people"
	"github.com/unstick-bot/unstick/test/standin/kube"
	standin "github.com/unstick-bot/unstick/test/standin/slack"
)

const shopChannel, bankChannel, lobby = "C0SHOP", "C0BANK", standin.UninvitedChannelID

// The ids of buttons, as Slack sends them back. They are repeated here on purpose: posted cards hold them, so a change must fail a test.
const (
	detailsAction     = "details"
	acknowledgeAction = "acknowledge"
	snoozeAction      = "snooze"
	endSnoozeAction   = "end-snooze"
	ticketAction      = "ticket"
	digestCardAction  = "digest-card"
	listCardAction    = "ask-card"
	queryAction       = "ask-again"
	shareAction       = "ask-share"
	findingAction     = "ask-details"
)

var (
	approver = standin.User{ID: "U0APPROVER", Name: "approver"}
	shopper  = standin.User{ID: "U0SHOPPER", Name: "shopper"}
	banker   = standin.User{ID: "U0BANKER", Name: "banker"}
	stranger = standin.User{ID: "U0STRANGER", Name: "stranger"}
)

// twoTeams has one cause that blocks a pod of each team, one that is the bank's alone, and a name that both use.
var twoTeams = `
{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: bank, labels: {team: bank}}}
---
{apiVersion: v1, kind: Node, metadata: {name: big, creationTimestamp: "2020-01-01T00:00:00Z"},
 status: {allocatable: {cpu: "8", pods: "10"}, conditions: [{type: Ready, status: "True"}]}}
` + pendingPod("shop", "cart", needsLabel, 1) + pendingPod("bank", "ledger", needsLabel, 1) + pendingPod("bank", "vault", "", 12) +
	runningPod("shop", "web") + runningPod("bank", "web")

const needsLabel = "cloud.google.com/compute-class: gcs-to-hdml-compute-class"

func pendingPod(namespace, name, selector string, cpu int) string {
	return fmt.Sprintf(`---
{apiVersion: v1, kind: Pod, metadata: {name: %[1]s, namespace: %[2]s, creationTimestamp: %[5]q},
 spec: {nodeSelector: {%[3]s}, containers: [{name: main, resources: {requests: {cpu: "%[4]d"}}}]},
 status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", lastTransitionTime: %[5]q}]}}
`, name, namespace, selector, cpu, time.Now().Add(-time.Hour).Format(time.RFC3339))
}

func runningPod(namespace, name string) string {
	return fmt.Sprintf(`---
{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: %s}, spec: {nodeName: big, containers: [{name: main}]},
 status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}
`, name, namespace)
}

// harness is a whole bot between the stand-ins, with a route for each team.
type harness struct {
	*standin.Server
	t      *testing.T
	app    *App
	bot    *bot.Bot
	access command.Access
	// ahead is added to the bot's clock.
	ahead atomic.Int64
}

func (h *harness) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h *harness) now() time.Time { return time.Now().Add(time.Duration(h.ahead.Load())) }

func (h *harness) connect(name string, kubeconfig []byte) *remediate.Cluster {
	path := filepath.Join(h.t.TempDir(), "kubeconfig")
	h.must(os.WriteFile(path, kubeconfig, 0o600))
	client, err := k8s.Connect(path, "")
	h.must(err)
	return &remediate.Cluster{Kube: client, Live: gather.Gatherer{ClusterName: name, Now: h.now, Source: gather.Live(client)}}
}

func (h *harness) cluster(name, objects string) *remediate.Cluster {
	server := kube.New()
	h.t.Cleanup(server.Close)
	h.must(server.Apply(objects))
	return h.connect(name, server.Kubeconfig())
}

func newHarness(t *testing.T, changes ...func(*harness, *bot.Options)) *harness {
	t.Helper()
	return newHarnessIn(t, standin.LoneWorkspace, changes...)
}

func newHarnessIn(t *testing.T, install standin.Install, changes ...func(*harness, *bot.Options)) *harness {
	t.Helper()
	h := &harness{t: t}
	// A stopped clock keeps trigger IDs valid on a slow machine.
	began := time.Now()
	var err error
	h.Server, err = standin.Start(standin.Options{
		Now: func() time.Time { return began }, AckTimeout: time.Minute, NoRateLimits: true, Channels: map[string]string{shopChannel: "shop", bankChannel: "bank"},
		Install: install,
	})
	h.must(err)
	t.Cleanup(func() {
		h.Close()
		for _, fault := range h.Faults() {
			t.Errorf("Slack would refuse this: %s", fault)
		}
	})
	h.SetMembers(shopChannel, shopper)
	h.SetMembers(bankChannel, banker)

	api := client.New(client.Settings{BotToken: standin.BotToken, AppToken: standin.AppToken, APIURL: h.APIURL()}, zap.NewNop())
	h.app = New(api, client.NewDirectory(api, h.now), zap.NewNop())
	prod := h.cluster("prod", twoTeams)
	options := bot.Options{
		Home: prod.Kube, Namespace: "unstick", Clusters: []*remediate.Cluster{prod}, Log: zap.NewNop(), Now: h.now,
		Policy: &remediate.Policy{Approvers: people.Approvers(approver.ID)}, Alerting: watcher.Alerting{GracePeriod: 24 * time.Hour},
		Services: []bot.Service{h.listen}, Directory: h.app.people,
		Routes: notify.Routes{
			{Name: "shop", Receivers: notifytest.Channel(shopChannel), Match: notify.Match{Namespaces: []string{"shop"}}},
			{Name: "bank", Receivers: notifytest.Channel(bankChannel), Match: notify.Match{NamespaceLabels: map[string]string{"team": "bank"}}},
			{Name: "default", Receivers: notifytest.Channel(standin.ChannelID)},
		},
	}
	for _, change := range changes {
		change(h, &options)
	}
	digests, err := store.NewDocument[v1alpha1.Digests](options.Home, options.Namespace, DigestsConfigMap)
	h.must(err)
	options.Notifiers = append(options.Notifiers, h.app.Channels(Storms{Limit: options.Alerting.Storm.Limit(), Digests: digests}))
	h.bot, err = bot.New(options)
	h.must(err)
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() { _ = h.bot.Run(t.Context()) })
	h.waitFor("a connection", func() bool { return h.Connections() > 0 })
	h.waitUntilRead("prod")
	return h
}

func (h *harness) listen(ctx context.Context, b *bot.Bot) {
	h.app.Listen(ctx, b.Commands(h.access), b.SetChatConnected)
}

func (h *harness) waitFor(what string, done func() bool) {
	h.t.Helper()
	ctx, cancel := context.WithTimeout(h.t.Context(), time.Minute)
	defer cancel()
	if err := wait.PollUntilContextCancel(ctx, 5*time.Millisecond, true, func(context.Context) (bool, error) { return done(), nil }); err != nil {
		h.t.Fatalf("waiting for %s: %v", what, err)
	}
}

func (h *harness) waitUntilRead(cluster string) {
	h.t.Helper()
	h.waitFor("a diagnosis of "+cluster, func() bool {
		return slices.ContainsFunc(h.bot.Status().Clusters, func(c health.Cluster) bool { return c.Name == cluster && !c.DiagnosedAt.IsZero() })
	})
}

// replied does something, and waits until the bot has used its response_url.
func (h *harness) replied(do func() (time.Duration, error)) {
	h.t.Helper()
	before := len(h.Calls(standin.ResponseURL))
	_, err := do()
	h.must(err)
	h.waitFor("a reply", func() bool { return len(h.Calls(standin.ResponseURL)) > before })
}

func (h *harness) lastPrivate(user standin.User) standin.Message {
	private := h.Ephemerals(user)
	return private[len(private)-1]
}

func (h *harness) ask(user standin.User, channel, text string) standin.Message {
	h.t.Helper()
	h.replied(func() (time.Duration, error) { return h.Command(user, channel, text) })
	return h.lastPrivate(user)
}

// press is for a button that gets a reply.
func (h *harness) press(user standin.User, message standin.Message, action string) {
	h.t.Helper()
	h.replied(func() (time.Duration, error) { return h.Click(user, message, action) })
}

func (h *harness) details(user standin.User, message standin.Message, action string) string {
	h.t.Helper()
	before := len(h.Views(user))
	_, err := h.Click(user, message, action)
	h.must(err)
	h.waitFor("a modal", func() bool { return len(h.Views(user)) > before })
	return h.Views(user)[before].PlainText()
}

// says checks that the text has each phrase, and none of those that start with "!".
func (h *harness) says(text string, phrases ...string) {
	h.t.Helper()
	for _, phrase := range phrases {
		if bare, unwanted := strings.CutPrefix(phrase, "!"); strings.Contains(text, bare) == unwanted {
			h.t.Errorf("want %q in:\n%s", phrase, text)
		}
	}
}
