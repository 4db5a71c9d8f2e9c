package bench

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/time/rate"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/people"
	"github.com/unstick-bot/unstick/test/standin/slack"
)

const (
	botNamespace     = "unstick"
	grace            = 5 * time.Second
	changesPerSecond = 50
	cardSamples      = 20
)

var onCall = slack.User{ID: "U0ONCALL"}

// slackBot is "unstick run" together with the Slack stand-in that it talks to.
type slackBot struct {
	daemon
	slack *slack.Server
}

// withSlack starts the stand-in, and returns it with the environment of a bot that posts there.
func withSlack(t *testing.T, env []string, c *config.Config) (*slack.Server, []string) {
	server := must(slack.Start(slack.Options{}))(t)
	t.Cleanup(server.Close)
	c.Slack = config.Slack{Channel: slack.ChannelID, APIURL: server.APIURL()}
	c.Policy.Approvers = people.Approvers(onCall.ID)
	return server, append(withConfig(t, env, c), "SLACK_BOT_TOKEN="+slack.BotToken, "SLACK_APP_TOKEN="+slack.AppToken)
}

func startBot(t *testing.T, env []string, c *config.Config) slackBot {
	server, env := withSlack(t, env, c)
	b := slackBot{startDaemon(t, env, botReady, *unstickPath, "run"), server}
	lab.WaitFor(t, "a connection to Slack", func() bool { return server.Connections() == 1 })
	return b
}

// ask times /diagnose from the command to the answer, which must count the problems.
func (b slackBot) ask(t *testing.T, samples, problems int) (seconds []float64) {
	verdict := fmt.Sprintf("%d problems", problems)
	for i := range samples {
		user, began := slack.User{ID: fmt.Sprintf("U0ASKER%d", i)}, time.Now()
		must(b.slack.Command(user, slack.ChannelID, ""))(t)
		var answer slack.Message
		lab.WaitFor(t, "an answer that says "+verdict, func() bool { return find(b.slack.Ephemerals(user), &answer, verdict) })
		seconds = append(seconds, answer.Posted.Sub(began).Seconds())
	}
	return seconds
}

func find(messages []slack.Message, found *slack.Message, phrase string) bool {
	return slices.ContainsFunc(messages, func(message slack.Message) bool {
		*found = message
		return strings.Contains(message.PlainText(), phrase)
	})
}

func (b slackBot) card(t *testing.T, phrase string) (card slack.Message) {
	lab.WaitFor(t, "a card that says "+phrase, func() bool { return find(b.slack.Messages(slack.ChannelID), &card, phrase) })
	return card
}

var (
	lists = regexp.MustCompile(`(?m)^apiserver_request_total\{.*verb="LIST".*\} (\d+)$`)
	// The bot asks for the kube-system namespace by name, to tell a quiet cluster from a lost one.
	namespaceLists = regexp.MustCompile(`(?m)^apiserver_request_total\{.*resource="namespaces".*verb="LIST".*\} (\d+)$`)
)

func (l *filledLab) measureBot(t *testing.T, results *table) {
	c := l.botConfig(t, botNamespace)
	// Each problem is to get a card of its own.
	c.GracePeriod.Duration, c.Storm.Incidents = grace, 1000
	b := startBot(t, l.env, c)
	for _, w := range l.cluster.stuck {
		b.card(t, w.name)
	}
	b.settle(t)

	const span = 20 * time.Second
	allBefore, probesBefore := l.metric(t, lists), l.metric(t, namespaceLists)
	idle := b.shareOfCore(t, span)
	probes := l.metric(t, namespaceLists) - probesBefore
	others := l.metric(t, lists) - allBefore - probes
	results.judge("lab: bot, idle", "under 1% of a core", idle < 1, "%.2f%% over %s", idle, span)
	results.judge("lab: bot, idle, list calls", "none", others == 0, "%d, besides %d for one namespace by name", others, probes)

	stop, changes := l.churn(t)
	defer stop()
	busy := b.shareOfCore(t, span)
	perSecond := float64(changes.Load()) / span.Seconds()
	results.judge("lab: bot, 50 pod changes a second", "under 10% of a core", busy < 10 && perSecond > changesPerSecond-1, "%.1f%% at %.0f a second", busy, perSecond)

	judge := func(what string, limit float64, seconds []float64) {
		p99 := percentile(seconds, 99)
		results.judge(what, fmt.Sprintf("%g s at p99", limit), p99 <= limit, "%.3f s; median %.3f s of %d", p99, median(seconds), len(seconds))
	}
	judge("lab: /diagnose, during those changes", 0.2, b.ask(t, 200, l.cluster.shapes))
	judge("lab: end of grace to card, during those changes", 3, l.timeCards(t, b))
	results.note("lab: bot, peak memory after all that", "%.0f MiB", b.peakMemory(t))
}

// churn turns the readiness of running pods off and on, until stop is called.
func (l *filledLab) churn(t *testing.T) (stop func(), changes *atomic.Int64) {
	pods := l.Client.CoreV1().Pods(metav1.NamespaceSystem)
	daemons := must(pods.List(t.Context(), metav1.ListOptions{ResourceVersion: "0"}))(t).Items
	ctx, cancel := context.WithCancel(t.Context())
	changes = &atomic.Int64{}
	var running sync.WaitGroup
	running.Go(func() {
		// Unlike a ticker, this makes up for a stall.
		pace := rate.NewLimiter(changesPerSecond, changesPerSecond)
		pace.AllowN(time.Now(), changesPerSecond)
		for i := 0; pace.Wait(ctx) == nil; i++ {
			status := []corev1.ConditionStatus{corev1.ConditionFalse, corev1.ConditionTrue}[i/len(daemons)%2]
			// With its old transition time, the pod would have been unready for an hour, and so be stuck.
			patch := fmt.Appendf(nil, `{"status": {"conditions": [{"type": "Ready", "status": %q, "lastTransitionTime": %q}]}}`,
				status, time.Now().UTC().Format(time.RFC3339))
			running.Go(func() {
				if _, err := pods.Patch(ctx, daemons[i%len(daemons)].Name, types.StrategicMergePatchType, patch, metav1.PatchOptions{}, "status"); err == nil {
					changes.Add(1)
				}
			})
		}
	})
	return func() {
		cancel()
		running.Wait()
	}, changes
}

func latecomer(i int) string { return fmt.Sprintf("late-%02d", i) }

// timeCards makes pods that each want a compute class of their own, more slowly than Slack takes posts.
// With the pods of measureClicks, they would pass one namespace's limit of open incidents.
func (l *filledLab) timeCards(t *testing.T, b slackBot) (seconds []float64) {
	pods := l.Client.CoreV1().Pods(botNamespace)
	for i := range cardSamples {
		must(pods.Create(t.Context(), &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: latecomer(i)}, Spec: corev1.PodSpec{
			Containers:   []corev1.Container{container("main", "late", "10m", 8080)},
			NodeSelector: map[string]string{diagnose.ComputeClassLabel: latecomer(i)},
		}}, metav1.CreateOptions{}))(t)
		time.Sleep(1130 * time.Millisecond)
	}
	for i := range cardSamples {
		card := b.card(t, latecomer(i))
		refused := state.PodCondition(must(pods.Get(t.Context(), latecomer(i), metav1.GetOptions{}))(t), corev1.PodScheduled)
		seconds = append(seconds, card.Posted.Sub(refused.LastTransitionTime.Add(grace)).Seconds())
	}
	return seconds
}
