package bench

import (
	"fmt"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/standin/slack"
)

const clickSamples = 20

// labelFix is an offer to put a label on a node, for a pod that can run on no other.
type labelFix struct{ node, label string }

// measureClicks approves one fix after another: first while no pod changes, and then while many do.
func (l *filledLab) measureClicks(t *testing.T, results *table) {
	c := l.botConfig(t, "clicks")
	c.GracePeriod.Duration, c.Storm.Incidents = time.Second, 1000
	c.Policy.Actions = map[string]remediate.ActionPolicy{"label-node": {HourlyBudget: new(2 * clickSamples)}}
	fixes := l.addPodsThatNeedALabel(t, 2*clickSamples)
	b := startBot(t, l.env, c)
	b.settle(t)
	var fetches []float64
	for range 11 {
		fetches = append(fetches, l.fetchPods(t).wall)
	}

	judge := func(what string) {
		var clicks []float64
		for range clickSamples {
			var next int
			var card slack.Message
			lab.WaitFor(t, "the next offer", func() bool {
				cards := b.slack.Messages(slack.ChannelID)
				next = slices.IndexFunc(fixes, func(fix labelFix) bool { return find(cards, &card, "with "+fix.label) })
				return next >= 0
			})
			clicks = append(clicks, l.timeClick(t, b, card, fixes[next]))
			fixes = slices.Delete(fixes, next, next+1)
		}
		t.Logf("%s: %.2f s; fetches: %.2f s", what, clicks, fetches)
		worst, fetch := slices.Max(clicks), median(fetches)
		results.judge("lab: click to write, "+what, "worst of 20 under fetching every pod", worst < fetch,
			"%.2f s against %.2f s; median %.2f s", worst, fetch, median(clicks))
	}
	judge("no pod changes")
	stop, _ := l.churn(t)
	defer stop()
	judge("50 pod changes a second")
	results.note("lab: bot, peak memory after those clicks", "%.0f MiB", b.peakMemory(t))
}

// addPodsThatNeedALabel ties each pod to a node of its own, so that one fix does not change the others.
func (l *filledLab) addPodsThatNeedALabel(t *testing.T, count int) (fixes []labelFix) {
	nodes := must(l.Client.CoreV1().Nodes().List(t.Context(), metav1.ListOptions{LabelSelector: poolLabel + "=general"}))(t).Items
	for i, node := range nodes[:count] {
		name := fmt.Sprintf("click-%02d", i)
		must(l.Client.CoreV1().Pods(metav1.NamespaceDefault).Create(t.Context(), &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Spec: corev1.PodSpec{
				Containers:   []corev1.Container{{Name: "main", Image: "registry.example.com/click"}},
				NodeSelector: map[string]string{diagnose.ComputeClassLabel: name, corev1.LabelHostname: node.Labels[corev1.LabelHostname]},
			},
		}, metav1.CreateOptions{}))(t)
		fixes = append(fixes, labelFix{node: node.Name, label: diagnose.ComputeClassLabel + "=" + name})
	}
	return fixes
}

// timeClick runs until a watch shows the label. It returns once the bot has seen that the fix worked.
func (l *filledLab) timeClick(t *testing.T, b slackBot, card slack.Message, fix labelFix) (seconds float64) {
	labelled := metav1.ListOptions{LabelSelector: fix.label, ResourceVersion: "0", TimeoutSeconds: new(int64(60))}
	nodes := must(l.Client.CoreV1().Nodes().Watch(t.Context(), labelled))(t)
	defer nodes.Stop()
	began := time.Now()
	must(b.slack.Click(onCall, card, "approve"))(t)
	node, written := (<-nodes.ResultChan()).Object.(*corev1.Node)
	seconds = time.Since(began).Seconds()
	if !written || node.Name != fix.node {
		t.Fatalf("node %s did not get %s; the card says:\n%s", fix.node, fix.label, b.card(t, fix.label).PlainText())
	}
	b.awaitLog(t, "placed 1 pod on "+fix.node)
	return seconds
}
