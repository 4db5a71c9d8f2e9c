package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/test/standin/jira"
	"github.com/unstick-bot/unstick/test/standin/slack"
	"github.com/unstick-bot/unstick/test/standin/tracker"
)

// recording is all that a release had stored and sent when it was killed. TestRecordARelease makes one.
type recording struct {
	At       time.Time                    `json:"at"`
	JiraURL  string                       `json:"jiraURL"`
	Objects  []*unstructured.Unstructured `json:"objects"`
	Messages []slack.Archived             `json:"messages"`
	Issues   []tracker.Issue              `json:"issues"`
}

// Each of these names a pod in namespace shop, the label that it selects, and the only node that it tolerates.
const (
	// openPod has a card with an Approve button, and a ticket.
	openPod = "open"
	// snoozedPod has a snoozed card, and a ticket that Jira made but never confirmed.
	snoozedPod = "snoozed"
	// undoablePod was fixed, and its card has an Undo button.
	undoablePod = "undoable"
	// underwayPod's node was labelled just before the kill.
	underwayPod = "underway"
)

func TestAnUpgradeTakesOverWhatEachReleaseLeft(t *testing.T) {
	t.Parallel()
	paths := must(filepath.Glob("testdata/upgrade/*.json"))(t)
	if len(paths) == 0 {
		t.Fatal("no release is recorded")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { upgradeFrom(t, path) })
	}
}

func upgradeFrom(t *testing.T, path string) {
	w := newWorld(t)
	tickets, configuration := w.configureAsReleased()
	w.config = must(config.Load(configuration))(t)
	left := w.restore(path, tickets)
	messages, patches := len(w.cards()), w.nodePatches()
	open, snoozed, undoable, underway := w.cardOf(openPod), w.cardOf(snoozedPod), w.cardOf(undoablePod), w.cardOf(underwayPod)
	digest, snoozedReplies := w.card("6 problems"), len(w.slack.Thread(snoozed.TS))
	// The storm goes on while no bot runs. Eight pods were waiting before it.
	w.startStorm("late")
	w.waitUntilRefused("shop", 14)
	w.startBot()

	w.waitForCard(underway, "Fixed:", "[Undo]")
	w.mustHavePatchedNodes(patches, "after taking over a change under way")
	w.waitForCard(snoozed, "Snoozed", "OPS-2")

	// These are the cards as the release drew them.
	w.click(onCall, open, "approve")
	w.waitForCard(open, "Fixed:")
	if node := w.pod("shop", openPod).Spec.NodeName; node != openPod {
		t.Errorf("after the old Approve button the pod is on %q", node)
	}
	w.waitFor("the old ticket to tell of the fix", func() bool {
		return slices.ContainsFunc(tickets.Issues()[0].Comments, func(comment tracker.Content) bool { return strings.Contains(comment.Text, "Fixed") })
	})
	w.click(onCall, undoable, "undo")
	w.waitForCard(undoable, "Undone:")
	if value, labelled := w.node(undoablePod).Labels[undoablePod]; labelled {
		t.Errorf("after the old Undo button the node still has the label %q", value)
	}
	w.mustSay(w.privateReply(onCall, func() { w.click(onCall, open, "approve") }), "out of date")
	w.mustHavePatchedNodes(patches+2, "after an approval, an undo and a replay")

	w.waitForCard(digest, "12 problems")

	if got := w.cards(); len(got) != messages {
		t.Errorf("the channel had %d messages and now has %d:\n%s", messages, len(got), textOf(got))
	}
	if got := tickets.Issues(); len(got) != len(left.Issues) {
		t.Errorf("there were %d tickets and now there are %d: %+v", len(left.Issues), len(got), got)
	}
	if got := len(w.incidents()); got != 16 {
		t.Errorf("there are %d incidents, want the 10 that there were and 6 new ones", got)
	}
	for _, reply := range w.slack.Thread(snoozed.TS)[snoozedReplies:] {
		if strings.Contains(reply.PlainText(), "<@"+onCall.ID+">") && !strings.Contains(reply.PlainText(), "OPS-2") {
			t.Errorf("the snoozed incident called someone: %s", reply.PlainText())
		}
	}
	for _, card := range w.cards() {
		said := map[string]bool{}
		for _, reply := range w.slack.Thread(card.TS) {
			if said[reply.PlainText()] {
				t.Errorf("a reply was repeated: %s", reply.PlainText())
			}
			said[reply.PlainText()] = true
		}
	}
}

// configureAsReleased starts Jira, and returns it with the path of a configuration file in the release's own words.
func (w *world) configureAsReleased() (*jira.Server, string) {
	server := jira.Start(jira.Options{})
	w.t.Cleanup(func() {
		server.Close()
		for _, fault := range server.Faults() {
			w.t.Error(fault)
		}
	})
	w.env = append(w.env, "JIRA_TOKEN="+jira.Token)
	w.lab.Namespace(w.t, "shop")
	addresses := strings.NewReplacer("SLACK_URL", w.slack.APIURL(), "JIRA_URL", server.URL, "JIRA_EMAIL", jira.Email)
	return server, w.tempFile([]byte(addresses.Replace(string(must(os.ReadFile("testdata/upgrade/config.yaml"))(w.t)))))
}

// restore puts a recording in the cluster, Slack and Jira, as if it had been made a moment ago.
func (w *world) restore(path string, tickets *jira.Server) (left recording) {
	w.t.Helper()
	text := string(must(os.ReadFile(path))(w.t))
	decode := func(text string) {
		if err := json.Unmarshal([]byte(text), &left); err != nil {
			w.t.Fatal(err)
		}
	}
	decode(text)
	decode(strings.ReplaceAll(shiftTimes(text, left.At, time.Now()), left.JiraURL, tickets.URL))
	for _, object := range left.Objects {
		w.lab.Restore(w.t, object)
	}
	if err := w.slack.Import(left.Messages); err != nil {
		w.t.Fatal(err)
	}
	for _, issue := range left.Issues {
		tickets.Locked(func() { tickets.Store.Add(issue) })
	}
	w.waitFor("the restored incidents", func() bool { return len(w.incidents()) > 0 })
	return left
}

var (
	calendarTime = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d`)
	// unixTime finds the seconds in Slack's timestamps, links and dates, and in a digest's members.
	unixTime = regexp.MustCompile(`["p^@]\d{10}`)
)

// shiftTimes moves every time in the text forward by the whole seconds between two moments.
func shiftTimes(text string, from, to time.Time) string {
	const layout = "2006-01-02T15:04:05"
	shift := to.Sub(from).Truncate(time.Second)
	text = calendarTime.ReplaceAllStringFunc(text, func(match string) string {
		at, _ := time.Parse(layout, match)
		return at.Add(shift).Format(layout)
	})
	return unixTime.ReplaceAllStringFunc(text, func(match string) string {
		seconds, _ := strconv.ParseInt(match[1:], 10, 64)
		if at := time.Unix(seconds, 0); at.Sub(from).Abs() < 24*time.Hour {
			return match[:1] + strconv.FormatInt(at.Add(shift).Unix(), 10)
		}
		return match // It is part of a hash.
	})
}

func (w *world) cardOf(pod string) slack.Message {
	w.t.Helper()
	return w.card("shop/"+pod, "label node "+pod)
}

// current returns the message as it now stands.
func (w *world) current(message slack.Message) slack.Message {
	cards := w.cards()
	return cards[slices.IndexFunc(cards, func(card slack.Message) bool { return card.TS == message.TS })]
}

func (w *world) waitForCard(card slack.Message, phrases ...string) slack.Message {
	w.t.Helper()
	w.waitFor("the same card to say "+strings.Join(phrases, " and "), func() bool { return containsAll(w.current(card).PlainText(), phrases) })
	return w.current(card)
}

// startStorm makes six pods that no node can take, each a problem of its own.
func (w *world) startStorm(prefix string) {
	var pods []string
	for i := range 6 {
		pods = append(pods, fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s-%d, namespace: shop},
  spec: {nodeSelector: {disk: ssd}, tolerations: [{operator: Exists}], containers: [{name: main, image: app}]}}`, prefix, i))
	}
	w.lab.Apply(w.t, strings.Join(pods, "\n---\n"))
}
