package e2e

import (
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/standin/slack"
)

func (w *world) mustHavePatchedNodes(want int, when string) {
	w.t.Helper()
	if got := w.nodePatches(); got != want {
		w.t.Fatalf("%s: %d patches of nodes reached the API server, want %d", when, got, want)
	}
}

func taint(node *corev1.Node) {
	node.Spec.Taints = []corev1.Taint{{Key: "maintenance", Effect: corev1.TaintEffectNoSchedule}}
}

func TestAStuckPodIsFixedOnceAndOnlyOnApproval(t *testing.T) {
	w := newWorld(t, "compute-class.yaml")
	w.config.ResolveAfter.Duration = 3 * time.Second
	patches := w.nodePatches()
	bot := w.startBot()

	first := w.card("Missing compute class label blocks 1 pod", "Stuck", "label node fit-1", "[Approve]")

	guest := slack.User{ID: onCall.ID, TeamID: "T0ELSEWHERE"}
	w.mustSay(w.privateReply(bystander, func() { w.click(bystander, first, "approve") }), "Nothing was changed", "not listed as an approver")
	w.mustSay(w.privateReply(guest, func() { w.click(guest, first, "approve") }), "only members of this workspace")
	w.mustHavePatchedNodes(patches, "after outsiders' clicks")

	// The click races with the watch. The card refuses it if the watch wins, and the executor if not.
	w.changeNode("fit-1", taint)
	w.click(onCall, first, "approve")
	w.waitFor("a refusal", func() bool {
		return strings.Contains(textOf(w.slack.Ephemerals(onCall)), "out of date") || strings.Contains(textOf(w.slack.Thread(first.TS)), "nothing was changed")
	})
	second := w.card("Stuck", "label node fit-2", "[Approve]")
	w.mustHavePatchedNodes(patches, "after a click on a plan whose node had changed")

	var clicks sync.WaitGroup
	for range 2 {
		clicks.Go(func() {
			if _, err := w.slack.Click(onCall, second, "approve"); err != nil {
				t.Error(err)
			}
		})
	}
	clicks.Wait()
	w.card("Fixed:", "the scheduler placed 1 pod on fit-2", "[Undo]")
	if node := w.pod("ml", "transfer").Spec.NodeName; node != "fit-2" {
		t.Fatalf("the scheduler put the pod on %q, want fit-2", node)
	}
	w.mustHavePatchedNodes(patches+1, "after a double click")

	resolved := w.card("Resolved", "[Undo]")
	if !slices.ContainsFunc(resolved.Revisions, func(earlier slack.Message) bool { return strings.Contains(earlier.PlainText(), "*Fixed*") }) {
		t.Errorf("the card never stood at Fixed:\n%s", textOf(resolved.Revisions))
	}
	w.waitForThread(first, onCall.ID, "approved: label node fit-2", "running", "Fixed:", "Resolved")

	w.click(onCall, resolved, "undo")
	w.card("Undone:")
	if value, labelled := w.node("fit-2").Labels[diagnose.ComputeClassLabel]; labelled {
		t.Errorf("after the undo the node still has the label %q", value)
	}
	w.mustSay(w.privateReply(onCall, func() { w.click(onCall, second, "approve") }), "out of date")
	w.mustHavePatchedNodes(patches+2, "after an undo and a replay of the old approval")

	if status := bot.signal(syscall.SIGTERM); status != 0 {
		t.Errorf("exit status after SIGTERM = %d, want 0", status)
	}
	if cards, incidents := w.cards(), w.incidents(); len(cards) != 1 || len(incidents) != 1 || incidents[0].Status.Phase != v1alpha1.PhaseResolved {
		t.Errorf("got %d cards and incidents %+v, want one of each, resolved", len(cards), incidents)
	}
}

func TestAZoneMismatchIsPostedOnceThroughLostRepliesAndFailover(t *testing.T) {
	w := newWorld(t, "volume-zone.yaml")
	w.slack.FailNext("chat.postMessage", 429)
	w.slack.LoseNextReply("chat.postMessage")
	leader := w.startBot()
	w.card("Volume zone mismatch blocks 1 pod", "is in us-central1-f", "us-central1-a, us-central1-b and us-central1-c", "What to do:")
	w.waitFor("the card to be found again", func() bool { return w.incidents()[0].Status.StoredCards[0].Content != "" })

	standby := w.startReplica()
	leader.signal(syscall.SIGTERM)
	w.waitForLog(standby, "connected to Slack", "us-central1-f")
	if strings.Index(standby.log.String(), "leading") > strings.Index(standby.log.String(), "connected to Slack") {
		t.Errorf("a replica connected to Slack before it led:\n%s", standby.log.String())
	}

	// An edit by the new leader shows that it has taken up the old card.
	w.deletePod("shop", "orders-db")
	w.card("Recovering")
	if cards := w.cards(); len(cards) != 1 {
		t.Errorf("got %d cards, want 1:\n%s", len(cards), textOf(cards))
	}
}

func TestDiagnoseAnswersPrivatelyInSlack(t *testing.T) {
	w := newWorld(t, "volume-zone.yaml", "compute-class.yaml")
	w.config.GracePeriod.Duration = time.Hour
	w.waitUntilRefused("shop", 1)
	w.startBot()

	for text, phrases := range map[string][]string{
		"":                        {"2 problems", "us-central1-f", "label node fit-1"},
		"-n shop":                 {"1 problem in namespace shop", "us-central1-f"},
		"pvc/orders-data -n shop": {"1 problem for PVC shop/orders-data"},
		"node/web-a":              {"Node web-a is healthy"},
		"po/orders-bd -n shop":    {"pod shop/orders-bd was not found", "Did you mean", "pod shop/orders-db"},
		"`orders-db` –n “shop”":   {"1 problem for pod shop/orders-db", "[Share in this channel]"},
		"secret/web":              {"cannot diagnose", "/diagnose deploy/web -n shop"},
		"--frobnicate":            {"unknown flag", "/diagnose -n shop"},
		"--cluster moon":          {"no cluster is named", "lab"},
		"help":                    {"Ask why something is stuck"},
	} {
		w.mustSay(w.ask(bystander, text), phrases...)
	}
	w.mustSay(w.ask(onCall, "-n unstik"), "namespace unstik was not found")

	elsewhere := func(user slack.User) string {
		return w.privateReply(user, func() { must(w.slack.Command(user, slack.UninvitedChannelID, ""))(t) })
	}
	w.mustSay(elsewhere(onCall), "2 problems")
	if reply := elsewhere(bystander); strings.Contains(reply, "orders") {
		t.Errorf("someone outside the channel was told about the cluster:\n%s", reply)
	}
	if cards := w.cards(); len(cards) > 0 {
		t.Errorf("cards were posted within the grace period:\n%s", textOf(cards))
	}
}

func TestAnIncidentKeptWithoutSlackIsPostedLaterAndOffersNoNodeWhereNoneWouldDo(t *testing.T) {
	w := newWorld(t, "compute-class.yaml")
	withTokens := w.env
	w.dropSlackTokens()
	bot := w.startReplica()
	w.waitForLog(bot, `"cause":"compute-class-missing"`, "incident opened")

	kubectl := exec.Command(lab.Program(t, "kubectl"), "--kubeconfig", w.lab.Kubeconfig, "--cache-dir", t.TempDir(), "get", "incidents", "-n", botNamespace)
	table := strings.Join(strings.Fields(string(must(kubectl.Output())(t))), " ")
	w.mustSay(table, "NAME CLUSTER NAMESPACES CAUSE SUBJECT SEVERITY BLOCKS PHASE FIX SINCE",
		"lab ml compute-class-missing gcs-to-hdml-compute-class", "1 Stuck label-node")
	if calls := w.slack.Calls("auth.test"); len(calls) > 0 {
		t.Errorf("Slack was called without tokens: %+v", calls)
	}

	bot.signal(syscall.SIGTERM)
	w.changeNode("fit-1", taint)
	w.changeNode("fit-2", taint)
	w.env = withTokens
	w.startBot()
	card := w.card("Missing compute class label", "No fix:", "Labelling a node would not help", "c-tainted", "tainted dedicated=training")
	if text := card.PlainText(); strings.Contains(text, "[Approve") {
		t.Errorf("the card can be approved:\n%s", text)
	}
}
