package slack

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/slack-go/slack"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/bot"
	"github.com/unstick-bot/unstick/bot/command"
	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/bot/notify/notifytest"
	"github.com/unstick-bot/unstick/bot/slack/blocks"
	"github.com/unstick-bot/unstick/bot/watcher"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/display"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/store"
	"github.com/unstick-bot/unstick/remediate"
	standin "github.com/unstick-bot/unstick/test/standin/slack"
)

func TestEachPersonIsToldOfTheirOwnNamespaces(t *testing.T) {
	h := newHarness(t)
	h.says(h.ask(approver, lobby, "").PlainText(), "2 problems", "blocks 2 pods", "vault", "!Share", "!left out")
	h.says(h.ask(shopper, lobby, "").PlainText(), "1 problem", "shop/cart", "1 workload of other teams", "!bank", "!ledger", "!vault")
	h.says(h.ask(banker, bankChannel, "").PlainText(), "2 problems", "in bank selects", "!shop", "!cart")
	h.says(h.ask(shopper, lobby, "web").PlainText(), "Pod shop/web is healthy")
	h.says(h.ask(shopper, lobby, "crat").PlainText(), "nothing named crat", "Did you mean", "pod shop/cart")
	h.says(h.ask(shopper, lobby, "shop").PlainText(), "1 problem in namespace shop")
	h.says(h.ask(stranger, lobby, "").PlainText(), "answers its approvers", "!problem")
	h.says(h.ask(shopper, lobby, "status").PlainText(), "Cluster prod: watched", "!Delivery")
	h.says(h.ask(approver, lobby, "status").PlainText(), "Changes are not paused", "Cluster prod: watched")

	h.SetMembers(shopChannel)
	h.ahead.Store(int64(time.Minute))
	h.says(h.ask(shopper, lobby, "").PlainText(), "answers its approvers")
}

func TestForbiddenAndAbsentLookTheSame(t *testing.T) {
	with := newHarness(t)
	without := newHarness(t, func(h *harness, options *bot.Options) {
		documents := slices.DeleteFunc(strings.Split(twoTeams, "---"), func(document string) bool { return !strings.Contains(document, "shop") })
		options.Clusters[0] = h.cluster("prod", strings.Join(documents, "---"))
	})
	for _, text := range []string{"vault", "vautl", "pod/vault -n bank", "bank/web", "-n bank", "-n bnak", "bank", "node/big-1", "incidents -n bank", "report -n bank"} {
		if forbidden, absent := with.ask(shopper, shopChannel, text), without.ask(shopper, shopChannel, text); forbidden.PlainText() != absent.PlainText() {
			t.Errorf("%q, forbidden:\n%s\nabsent:\n%s", text, forbidden.PlainText(), absent.PlainText())
		}
	}
}

func TestARouteForACauseShowsOnlyThatCause(t *testing.T) {
	h := newHarness(t, func(_ *harness, options *bot.Options) {
		room := notify.Route{Name: "room", Receivers: notifytest.Channel(shopChannel), Match: notify.Match{Causes: []diagnose.Cause{scheduling.InsufficientResources}}}
		options.Routes = slices.Insert(options.Routes, 0, room)
	})
	h.says(h.ask(shopper, shopChannel, "-n bank").PlainText(), "1 problem in namespace bank", "vault", "!ledger")
	h.says(h.ask(shopper, shopChannel, "vault").PlainText(), "1 problem for pod bank/vault")
	h.says(h.ask(shopper, shopChannel, "ledger").PlainText(), "nothing named ledger")
	h.says(h.ask(banker, bankChannel, "vault").PlainText(), "1 problem for pod bank/vault")
}

func TestTheAccessSettingWidensOrNarrows(t *testing.T) {
	for access, want := range map[command.Access]string{command.ForApprovers: "only its approvers", command.ForEveryone: "2 problems"} {
		h := newHarness(t, func(h *harness, _ *bot.Options) { h.access = access })
		h.says(h.ask(shopper, shopChannel, "").PlainText(), want)
		h.says(h.ask(approver, lobby, "").PlainText(), "2 problems")
	}
}

func TestPeopleFromOtherWorkspacesAreRefused(t *testing.T) {
	h := newHarness(t)
	outsider := standin.User{ID: approver.ID, TeamID: "T0ELSEWHERE"}
	for _, text := range []string{"", "pause"} {
		h.says(h.ask(outsider, shopChannel, text).PlainText(), "only members of this workspace")
	}
	h.press(outsider, h.ask(shopper, shopChannel, ""), findingAction)
	h.says(h.lastPrivate(outsider).PlainText(), "only members of this workspace")
	if views := h.Views(outsider); len(views) > 0 || h.bot.Pauser.Restrictions() != "" {
		t.Errorf("the outsider got the modals %v, or paused the bot: %q", views, h.bot.Pauser.Restrictions())
	}
}

func TestOnlyApproversPauseAndResume(t *testing.T) {
	h := newHarness(t)
	h.says(h.ask(shopper, shopChannel, "pause").PlainText(), "only an approver", "Ask an approver: <@"+approver.ID+">.")
	h.ask(approver, lobby, "pause")
	h.waitFor("the pause", func() bool { return h.bot.Pauser.Restrictions() != "" })
	h.ask(approver, lobby, "resume")
	h.waitFor("the end of the pause", func() bool { return h.bot.Pauser.Restrictions() == "" })
}

func TestAStopOfAutoIsLiftedOnlyByItsOwnWord(t *testing.T) {
	h := newHarness(t, func(h *harness, options *bot.Options) {
		stored, err := store.NewDocument[remediate.Ledger](options.Home, options.Namespace, "unstick-ledger")
		h.must(err)
		_, err = stored.Update(t.Context(), func(ledger *remediate.Ledger) error {
			ledger.AutoSuspensions = []remediate.AutoSuspension{{Cluster: "prod", Action: "label-node", Reason: "change r1 did not work", Until: metav1.NewTime(h.now().Add(time.Hour))}}
			return nil
		})
		h.must(err)
	})
	h.says(h.ask(shopper, shopChannel, "resume-auto").PlainText(), "only an approver")
	for range 2 {
		h.says(h.ask(approver, lobby, "resume").PlainText(), "Auto stays stopped for label-node in prod (change r1 did not work)", "/diagnose resume-auto")
	}
	h.says(h.ask(approver, lobby, "resume-auto").PlainText(), "no longer stopped for label-node in prod")
	h.says(h.ask(approver, lobby, "resume-auto").PlainText(), "No fix has stopped auto")
}

func TestWhatIsSharedIsWhatTheChannelMaySeeAndTheAskerRead(t *testing.T) {
	h := newHarness(t)
	wide := h.ask(approver, shopChannel, "")
	h.says(wide.PlainText(), "vault", "[Preview for this channel]", "!Share")
	h.press(approver, wide, queryAction)
	preview := h.lastPrivate(approver)
	h.ask(banker, bankChannel, "")
	h.press(banker, preview, shareAction)
	h.press(approver, preview, shareAction)
	h.press(approver, preview, shareAction)

	shared := h.Messages(shopChannel)
	want := "<@" + approver.ID + "> shared:\n" + strings.TrimSuffix(preview.PlainText(), "\n[Share in this channel]")
	if len(shared) != 1 || shared[0].PlainText() != want {
		t.Fatalf("got %+v, want one message:\n%s", shared, want)
	}
	h.says(want, "shop/cart", "!bank")
	h.says(h.details(shopper, shared[0], findingAction), "Figures", "shop/cart", "before: (not set)", "after:  gcs-to-hdml-compute-class", "!bank")
}

func TestANameInSeveralPlacesGivesChoicesAndADeadClusterHoldsNothingUp(t *testing.T) {
	h := newHarness(t, func(h *harness, options *bot.Options) {
		frozen := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-t.Context().Done() }))
		t.Cleanup(frozen.Close)
		kubeconfig := `{current-context: c, contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: "` + frozen.URL + `"}}]}`
		options.Clusters = append(options.Clusters, h.cluster("staging", twoTeams), h.connect("frozen", []byte(kubeconfig)))
		options.Routes[0].Clusters = []string{"prod"}
	})
	h.waitUntilRead("staging")
	choices := h.ask(approver, lobby, "web")
	h.says(choices.PlainText(), "4 things are named web", "pod shop/web · staging", "No answer from frozen")
	h.replied(func() (time.Duration, error) { return h.ClickButton(approver, choices, choices.Buttons()[3]) })
	h.says(h.lastPrivate(approver).PlainText(), "staging: Pod shop/web is healthy")
	h.says(h.ask(approver, lobby, "").PlainText(), "prod: 2 problems", "staging: 2 problems", "No answer from frozen")
	h.says(h.ask(shopper, shopChannel, "--cluster staging").PlainText(), `no cluster is named "staging"; there is prod.`)
}

func TestIncidentsLeadToTheirCardsAndCardsToDetails(t *testing.T) {
	h := newHarness(t, func(_ *harness, options *bot.Options) {
		options.Alerting = watcher.Alerting{Storm: watcher.Storm{Incidents: 1}}
	})
	h.waitFor("a storm", func() bool { return len(h.bot.Incidents()) == 2 })
	h.says(h.ask(shopper, lobby, "incidents").PlainText(), "1 open incident", "!in a digest", "in shop selects", "!bank")
	held := h.ask(banker, lobby, "incidents")
	h.says(held.PlainText(), "2 open incidents", "in a digest", "!shop")
	h.press(stranger, held, listCardAction)
	h.says(h.lastPrivate(stranger).PlainText(), "not routed to a channel that you are in")
	h.press(banker, held, listCardAction)

	var posted v1alpha1.DeliveryRecord
	h.waitFor("the card", func() bool {
		posted = h.bot.Incident(held.Buttons()[0].Value).Status.Delivery(v1alpha1.SlackChannel(bankChannel))
		return posted.URL != ""
	})
	if button := h.ask(banker, lobby, "incidents").Buttons()[0]; button.URL != posted.URL {
		t.Errorf("the list's button is %+v, want a link to %s", button, posted.URL)
	}
	card := h.posted(shopChannel, "shop/cart")
	h.says(card.PlainText(), "shop/cart", "[Approve]", "!bank")
	h.says(h.details(shopper, card, detailsAction), "Exact change: label-node on node big", "!bank")
	h.says(h.details(approver, card, detailsAction), "Exact change: label-node on node big", "pod bank/ledger", "pod shop/cart")
	h.says(h.ask(banker, lobby, "report").PlainText(), "The last 7 days", "2 problems", "2 still open", "Stuck longest", "!shop")
}

func TestHostileAndOversizedTextStaysInertInAnswers(t *testing.T) {
	const hostile = "<!channel> <https://evil.example|click> `x` @here "
	w := newWorkspace(t)
	for _, words := range []string{hostile, strings.Repeat(hostile, 400)} {
		d := saying(words, 60).Incident.Spec
		d.Offers[0].Plan.Changes = []v1alpha1.Change{{Field: words, After: words}}
		doc := layout.OfDiagnosis(&d)
		details := command.Button{Label: "Details", Request: grammar.FindingDetails{ID: d.FindingID}}
		headline, paragraph := command.Headline{Text: words, Cluster: words, State: words}, command.Paragraph{Label: "Label", Text: words}
		list := command.List{Items: slices.Repeat([][]command.Block{{headline, command.Row{Text: words, Button: details}, command.Note(words)}}, 60), Total: 60}
		bullets := command.Bullets{Title: "Came back", Points: slices.Repeat([]command.Paragraph{paragraph}, 5), Total: 60}
		for name, content := range map[string][]command.Block{
			"one finding": {command.Note(words), headline, command.Finding{Finding: doc, Details: details}},
			"many":        append(slices.Repeat([]command.Block{paragraph}, 60), list, list),
			"report":      {command.Heading(words), bullets, bullets, bullets, bullets},
			"mistake":     {command.Paragraph{Text: words, Code: words}},
			"status":      {command.Delivery{To: v1alpha1.SlackChannel(teamChannel), State: words}, command.Delivery{State: words}},
		} {
			answer := &command.Answer{Title: words, Blocks: content, Share: &details}
			_, err := w.app.api.Post(t.Context(), teamChannel, blocks.Answer(answer).Options(blocks.AllBlocks)...)
			reply := blocks.Reply(answer)
			if w.elapsed.Add(int64(time.Second)); err != nil || strings.Contains(reply.Text, "<") {
				t.Errorf("%s: error %v, notification %q", name, err, reply.Text)
			}
			mustHaveNoMarkup(t, reply.Blocks.BlockSet)
		}
		modal := blocks.DetailsModal(new(layout.DetailsOf(&d, []display.Detail{{Name: "name", Value: text.Plain(words)}}, d.Offers, nil))).Blocks.BlockSet
		if mustHaveNoMarkup(t, modal); len(modal) > 100 {
			t.Errorf("the modal has %d blocks", len(modal))
		}
	}
}

func mustHaveNoMarkup(t *testing.T, blocks []slack.Block) {
	t.Helper()
	if encoded, _ := (slack.Blocks{BlockSet: blocks}).MarshalJSON(); strings.Contains(string(encoded), slack.MarkdownType) {
		t.Errorf("Slack would interpret some of: %s", encoded)
	}
}

func TestALongListIsFoldedAndPaged(t *testing.T) {
	h := newHarness(t, func(h *harness, options *bot.Options) {
		objects := twoTeams
		for i := range 12 {
			objects += pendingPod("shop", "large-"+strconv.Itoa(i), "", 9)
		}
		options.Clusters[0] = h.cluster("prod", objects)
	})
	folded := h.ask(shopper, shopChannel, "")
	h.says(folded.PlainText(), "13 problems", "Missing compute class label blocks 1 pod", "12 like problems", "[Show all 12]", "!bank")
	h.press(shopper, folded, queryAction)
	h.says(h.lastPrivate(shopper).PlainText(), "And 4 more", "[Next]", "!compute class")
	h.says(h.ask(approver, lobby, "").PlainText(), "14 problems", "in bank selects", "[Show all 13]")
}
