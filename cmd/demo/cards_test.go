package main

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/standin/gcp"
	"github.com/unstick-bot/unstick/test/standin/slack"
)

// visit is a person's use of the demo's Slack.
type visit struct {
	*demo
	t *testing.T
}

func visitDemo(t *testing.T, scenarios ...scenario) visit {
	t.Helper()
	v := visit{startDemo(t, io.Discard, scenarios...), t}
	v.await("a connection", func() bool { return v.slack.Connections() > 0 })
	t.Cleanup(func() {
		for _, fault := range slices.Concat(v.slack.Faults(), v.gcp.Faults(), v.aws.Faults()) {
			t.Errorf("a stand-in refused a call: %s", fault)
		}
	})
	return v
}

func scenarioOf(cluster string) scenario {
	return scenarios[slices.IndexFunc(scenarios, func(s scenario) bool { return s.cluster == cluster })]
}

func (v visit) await(what string, done func() bool) {
	v.t.Helper()
	ctx, cancel := context.WithTimeout(v.ctx, 90*time.Second)
	defer cancel()
	if err := v.waitFor(ctx, what, done); err != nil {
		for _, message := range v.slack.Messages(slack.ChannelID) {
			v.t.Log(message.PlainText())
		}
		v.t.Fatal(err)
	}
}

func (v visit) did(_ time.Duration, err error) {
	v.t.Helper()
	if err != nil {
		v.t.Fatal(err)
	}
}

// mismatch returns the first phrase that the text lacks, or that starts with "!" and that the text has.
func mismatch(text string, phrases []string) string {
	for _, phrase := range phrases {
		if bare, unwanted := strings.CutPrefix(phrase, "!"); strings.Contains(text, bare) == unwanted {
			return phrase
		}
	}
	return ""
}

func (v visit) says(message slack.Message, phrases ...string) {
	v.t.Helper()
	if phrase := mismatch(message.PlainText(), phrases); phrase != "" {
		v.t.Errorf("want %q in:\n%s", phrase, message.PlainText())
	}
}

func (v visit) card(phrases ...string) (found slack.Message) {
	v.t.Helper()
	v.await("a card that says "+strings.Join(phrases, ", "), func() bool {
		return slices.ContainsFunc(v.slack.Messages(slack.ChannelID), func(message slack.Message) bool {
			found = message
			return mismatch(message.PlainText(), phrases) == ""
		})
	})
	return found
}

// reply does something, and returns the user's latest private message once the bot has answered.
func (v visit) reply(user slack.User, act func() (time.Duration, error)) slack.Message {
	v.t.Helper()
	before := len(v.slack.Calls(slack.ResponseURL))
	v.did(act())
	v.await("a reply", func() bool { return len(v.slack.Calls(slack.ResponseURL)) > before })
	private := v.slack.Ephemerals(user)
	return private[len(private)-1]
}

func (v visit) ask(typed string) slack.Message {
	v.t.Helper()
	return v.reply(onCall, func() (time.Duration, error) { return v.slack.Command(onCall, slack.ChannelID, typed) })
}

// press is for a button that gets a reply.
func (v visit) press(user slack.User, message slack.Message, label string) slack.Message {
	v.t.Helper()
	i := slices.IndexFunc(message.Buttons(), func(button slack.Button) bool { return button.Text == label })
	if i < 0 {
		v.t.Fatalf("no button %q in:\n%s", label, message.PlainText())
	}
	return v.reply(user, func() (time.Duration, error) { return v.slack.ClickButton(user, message, message.Buttons()[i]) })
}

// pages returns the text of an answer and of each page after it.
func (v visit) pages(answer slack.Message) string {
	v.t.Helper()
	if !strings.Contains(answer.PlainText(), "[Next]") {
		return answer.PlainText()
	}
	return answer.PlainText() + "\n" + v.pages(v.press(onCall, answer, "Next"))
}

func TestAnswersLeadToAllThatTheCardsName(t *testing.T) {
	v := visitDemo(t, scenarios...)
	page, err := v.servePage(0)
	if err != nil {
		t.Fatal(err)
	}
	digest := v.card("12 problems at once")
	for _, finding := range v.stuck {
		v.card("Incident " + finding.ID)
	}

	first := v.ask("")
	t.Log(first.PlainText())
	if _, rows, _ := strings.Cut(first.PlainText(), "shop-eu: 12 problems.\n"); !strings.Contains(strings.Split(rows, "[")[0], "deadline") {
		t.Errorf("the instance is not the first row of:\n%s", first.PlainText())
	}
	if all := v.pages(first); strings.Count(all, "StatefulSet shop/cart-") != 1 || !strings.Contains(all, "[Show all 12]") {
		t.Errorf("the outage is not one row of:\n%s", all)
	}
	unfolded := v.pages(v.press(onCall, v.ask("shop-eu"), "Show all 12"))
	for _, list := range []string{unfolded, v.pages(v.ask("incidents --cluster shop-eu"))} {
		if count := strings.Count(list, "StatefulSet shop/cart-"); count != 12 {
			t.Errorf("got %d of the outage's 12 problems in:\n%s", count, list)
		}
	}

	for _, finding := range v.stuck {
		v.says(v.ask("incident "+finding.ID), " · stuck", "!No match")
		for _, workload := range finding.Workloads {
			v.says(v.ask(workload.String()), "!No match", "!did not work", "!Nothing is stuck")
			if workload.Namespace != "" {
				v.says(v.ask("namespace "+workload.Namespace), "!No match")
			}
		}
	}
	v.card("Incident " + v.low[0].ID)
	v.says(v.ask("incident "+v.low[0].ID), "Low headroom", " · low", "!stuck")
	for typed, want := range map[string]string{
		"i-0b7e5c41d29a8f360": "1 problem for instance i-0b7e5c41d29a8f360", "NodePool metrics": "1 problem for NodePool metrics",
		"cart-7": "1 problem for StatefulSet shop/cart-7", "prometheus": "1 problem for StatefulSet monitoring/prometheus",
		"cluster prod-us": "prod-us: 2 problems", "incidnets": "Did you mean /diagnose incidents?",
	} {
		v.says(v.ask(typed), want)
	}

	confirmed := v.press(onCall, digest, "Show card")
	v.says(confirmed, "Its card has been posted", "[Open card]")
	card := v.card("StatefulSet shop/cart-", "[Acknowledge]")
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, confirmed.Buttons()[0].URL, nil)
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	want := page + "/?channel=" + slack.ChannelID + "#thread-" + card.TS
	if got := response.Request.URL.String(); response.StatusCode != http.StatusOK || got != want {
		t.Errorf("the link led to %s (%s), want %s", got, response.Status, want)
	}
}

func TestCardsAndRepliesNameThePeople(t *testing.T) {
	v, mention := visitDemo(t, scenarioOf("prod-us")), "<@"+onCall.ID+">"
	card := v.card("[Approve]")
	v.says(v.press(bystander, card, "Approve"), "Nothing was changed", "Ask an approver: "+mention)
	v.did(v.slack.Select(bystander, v.card("Volume zone mismatch"), "snooze", "2 hours"))
	v.card("Snoozed", "<@"+bystander.ID+"> snoozed this")

	for _, typed := range []string{"pause Upgrading etcd, back at 04:00", "status"} {
		v.says(v.ask(typed), "All changes are paused (Upgrading etcd, back at 04:00).", "Paused by "+mention, "/diagnose resume", "!from Slack")
	}
	v.card("No Approve button", "paused (Upgrading etcd, back at 04:00). /diagnose status")
	v.says(v.ask("resume"), "Changes are not paused", "!Paused by")

	v.did(v.slack.Click(onCall, v.card("[Approve]"), "approve"))
	fixed := v.card("Fixed:", "blocked 1 pod", "What was wrong:", "The change was to label node transfer-c", "Undo: remove label", "!Affects")
	v.did(v.slack.Click(onCall, fixed, "undo"))
	v.card("Undone:", "The change was to remove label cloud.google.com/compute-class from node transfer-c, approved by "+mention)
}

func TestAnEditedPathIsApprovedAndCopies(t *testing.T) {
	v := visitDemo(t, scenarioOf("training-us"))
	v.did(v.slack.Click(onCall, v.card("Bad source path", "[Edit]"), "edit"))
	v.await("the form", func() bool { return len(v.slack.Views(onCall)) > 0 })
	v.did(v.slack.Submit(onCall, v.slack.Views(onCall)[0], map[string]string{"path": "gs://models/llama-8b/"}))
	v.did(v.slack.Click(onCall, v.card("to copy from gs://models/llama-8b/", "[Approve]"), "approve"))
	v.card("Fixed:", "is copying")
}

func TestAQuotaRequestThatIsNotGrantedIsMadeOnceAndNeverCalledFixed(t *testing.T) {
	for name, test := range map[string]struct {
		denied bool
		// patience is added to the five minutes that the request has to settle. Zero is the default, which is days.
		patience time.Duration
		want     string
	}{
		"denied":        {denied: true, want: "Google denied the request"},
		"still pending": {patience: 15*time.Second - 5*time.Minute, want: "Google has not answered the request"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var quota gcp.Quota
			unanswered := scenarioOf("batch-us")
			unanswered.prepare = func(d *demo, c *simulatedCluster) error {
				quota = seedFullQuota(d, c)
				if test.patience != 0 {
					d.config.Policy.Actions = map[string]remediate.ActionPolicy{"request-quota": {VerifyWithin: &metav1.Duration{Duration: test.patience}}}
				}
				return nil
			}
			v := visitDemo(t, unanswered)
			v.did(v.slack.Click(onCall, v.card("ask Google to raise quota", "[Approve]"), "approve"))
			v.card("Running: ask Google", "![Approve]")
			if test.denied {
				ctx, cancel := context.WithTimeout(v.ctx, time.Minute)
				defer cancel()
				// This fails until the request has been made.
				deny := func(context.Context) (bool, error) { return v.gcp.DenyQuota(quota.Key()) == nil, nil }
				if err := wait.PollUntilContextCancel(ctx, 20*time.Millisecond, true, deny); err != nil {
					t.Fatal(err)
				}
			}
			card := v.card("Not fixed:", test.want, "Stuck", "blocks 1 pod")
			t.Log(card.PlainText())
			for _, revision := range append(card.Revisions, card) {
				v.says(revision, "!Fixed", "!Resolved")
			}
			if writes := v.gcp.Writes(); len(writes) != 1 {
				t.Errorf("got the writes %v, want one", writes)
			}
		})
	}
}
