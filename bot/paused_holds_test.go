package bot

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/bot/approval"
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/test/people"
	"github.com/unstick-bot/unstick/test/standin/aws"
	"github.com/unstick-bot/unstick/test/standin/eks"
)

// setPause writes the ConfigMap as kubectl would, and lets the bot see it.
func (h *hookBot) setPause(data string) {
	h.Must(h.Kube.Apply(fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {name: unstick-pause, namespace: unstick}, data: {%s}}`, data)))
	h.bot.Pauser.Refresh(h.t.Context())
}

// notifications returns the timeline entries that ask for people's attention.
func (h *hookBot) notifications() (texts []string) {
	for _, entry := range h.bot.incidents.All()[0].Status.Timeline {
		if entry.Notify {
			texts = append(texts, entry.Text.String())
		}
	}
	return texts
}

func TestAHoldGoesOnThroughAPauseToItsBound(t *testing.T) {
	for name, pause := range map[string]func(*hookBot){
		"from Slack":                   func(h *hookBot) { h.Must(h.bot.Pauser.Pause(h.t.Context(), people.Slack("U0ONCALL"), "")) },
		"a ConfigMap with a reason":    func(h *hookBot) { h.setPause("reason: all") },
		"a ConfigMap with nothing":     func(h *hookBot) { h.setPause("") },
		"a ConfigMap that names fixes": func(h *hookBot) { h.setPause("scope: fixes") },
	} {
		t.Run(name, func(t *testing.T) {
			h := newHookBot(t)
			h.holdAutomatically(5 * time.Minute)
			pause(h)
			h.runFor(10 * time.Minute)
			h.incident(v1alpha1.PhaseStuck)
			h.runFor(6 * time.Minute)
			h.incident(v1alpha1.PhaseLost)
			if got := len(h.AWS.Writes()); got != 3 {
				t.Errorf("%d heartbeats, want the 3 that the bound allows", got)
			}
		})
	}
}

func TestAPauseLetsAHoldBeApprovedAndNoFix(t *testing.T) {
	h := newHookBot(t)
	h.Report("i-0a", "True")
	h.Must(h.bot.Pauser.Pause(t.Context(), people.Slack("U0ONCALL"), ""))
	h.runFor(3 * time.Minute)
	incident := h.incident(v1alpha1.PhaseStuck)
	if len(incident.Spec.Offers) != 2 {
		t.Fatalf("want a fix and a hold on offer, got %+v", incident.Spec.Offers)
	}
	for _, offer := range incident.Spec.Offers {
		err := h.bot.Approvals.Approve(t.Context(), approval.Click{Incident: incident.Name, Round: incident.Status.Round, PlanHash: offer.Plan.Hash(), User: people.Slack("U0ONCALL")})
		if (err == nil) != offer.Holds {
			t.Errorf("approving %s: %v", offer.Plan.Action, err)
		}
	}
	h.runFor(time.Minute)
	if writes := h.AWS.Writes(); len(writes) != 1 || !strings.HasSuffix(writes[0].Action, "Heartbeat") {
		t.Errorf("want one heartbeat and nothing else, got %v", writes)
	}
}

func TestWhatStopsAHoldNamesEachInstanceAndWhenItIsLost(t *testing.T) {
	for name, test := range map[string]struct {
		stop func(*hookBot)
		says string
	}{
		"the ConfigMap":    {func(h *hookBot) { h.setPause("scope: all, reason: audit") }, "paused (audit)"},
		"a mistyped scope": {func(h *hookBot) { h.setPause("scope: al") }, `scope "al" is neither fixes nor all`},
		"the policy":       {func(h *hookBot) { h.policy.Paused = true }, "policy.paused"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHookBot(t)
			h.holdAutomatically(time.Hour)
			h.runFor(time.Minute)
			h.AWS.Launch("workers", "i-0b")
			h.runFor(3 * time.Minute)
			var want []string
			for hold, at := range h.bot.ledger.History().Heartbeats() {
				want = append(want, hold.Instance+": abandoned as early as "+at.Add(300*time.Second).UTC().Format("2 Jan 15:04:05 UTC"))
			}
			heartbeats := len(h.AWS.Writes())

			test.stop(h)
			h.runFor(time.Minute)
			h.restart()
			h.bot.Pauser.Refresh(t.Context())
			h.runFor(6 * time.Minute)
			if got := len(h.AWS.Writes()); got != heartbeats || h.AWS.InstanceState("i-0a") == aws.PendingWait {
				t.Errorf("%d heartbeats before the stop and %d in all", heartbeats, got)
			}
			notifications := h.notifications()
			missing := func(phrase string) bool { return !strings.Contains(notifications[0], phrase) }
			if len(notifications) != 1 || len(want) != 2 || slices.ContainsFunc(append(want, test.says), missing) {
				t.Errorf("want one notification with %q and %q, got %q", test.says, want, notifications)
			}
		})
	}
}

func (h *hookBot) holdsSay(phrases ...string) {
	h.t.Helper()
	var words string
	if holds := h.bot.incidents.All()[0].Status.Holds; holds != nil {
		words = strings.Join(text.Strings(holds.Text), " ")
	}
	if slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(words, phrase) }) || phrases == nil && words != "" {
		h.t.Errorf("want %q on the card, got %q", phrases, words)
	}
}

func TestAPauseIsWidenedAndNeverNarrowed(t *testing.T) {
	h := newHookBot(t)
	h.holdAutomatically(time.Hour)
	h.setPause("reason: upgrade")
	h.runFor(3 * time.Minute)
	h.holdsSay("holds go on", "i-0a: can be held until 1 Jun 13:05:00 UTC")

	if h.bot.Pauser.PauseAll(t.Context(), people.Slack("U0BYSTANDER"), "") == nil {
		t.Fatal("someone who is no approver stopped holds")
	}
	h.Must(h.bot.Pauser.PauseAll(t.Context(), people.Slack("U0ONCALL"), ""))
	h.Must(h.bot.Pauser.Pause(t.Context(), people.Slack("U0ONCALL"), ""))
	h.runFor(3 * time.Minute)
	h.holdsSay("Holds are stopped", "by U0ONCALL from Slack; before that, upgrade", "i-0a: abandoned as early as")
	if got := len(h.AWS.Writes()); got != 1 {
		t.Errorf("%d heartbeats, want only the one before holds were stopped", got)
	}

	h.Must(h.bot.Pauser.Resume(t.Context(), people.Slack("U0ONCALL")))
	h.runFor(5 * time.Minute)
	h.incident(v1alpha1.PhaseStuck)
	h.holdsSay()
	h.Must(h.bot.Pauser.PauseAll(t.Context(), people.Slack("U0ONCALL"), ""))
	h.runFor(time.Second)
	if notifications := h.notifications(); len(notifications) != 2 {
		t.Errorf("want a notification for each of the two stops, got %q", notifications)
	}
}

func TestEachInstanceThatLosesItsHoldIsNamedOnce(t *testing.T) {
	h := newHookBot(t)
	h.AWS.AddGroup(aws.Group{Name: "theirs", Cluster: eks.Name, Max: 5, Hooks: []aws.Hook{aws.LaunchHook("unlisted", time.Hour)}})
	h.AWS.Launch("theirs", "i-0c")
	ids := []string{"i-0a"}
	for i := range incidents.MaxAffected + 5 {
		ids = append(ids, fmt.Sprintf("i-0123456789abcde%02d", i))
		h.AWS.Launch("workers", ids[i+1])
	}
	h.setPause("scope: all")
	h.runFor(time.Minute)
	h.AWS.Launch("workers", "i-0b")
	h.runFor(time.Minute)
	early := strings.Join(h.bot.Pauser.DescribeHolds(h.bot.Router().All()), " ")
	h.runFor(2 * time.Minute)

	ids = append(ids, "i-0b")
	h.holdsSay(ids...)
	var thread string
	for _, entry := range h.incident(v1alpha1.PhaseStuck).Status.Timeline {
		thread += entry.Text.String()
	}
	for _, id := range ids {
		if strings.Count(thread, id+": abandoned") != 1 || !strings.Contains(early, id+": abandoned") {
			t.Fatalf("want %s once in the thread, and in the status before it had an incident:\n%s\n%s", id, thread, early)
		}
	}
	if strings.Contains(early, "i-0c") || len(h.notifications()) != 2 || h.bot.Pauser.DescribeHolds(h.bot.Router().None()) != nil {
		t.Errorf("want only allowlisted hooks, two notifications and nothing for those who may not see them; got %q and %q", early, h.notifications())
	}
}

func TestAPauseThatCannotBeReadStopsHoldsAndSaysSo(t *testing.T) {
	h := newHookBot(t)
	h.holdAutomatically(time.Hour)
	h.runFor(3 * time.Minute)
	h.Kube.Refuse("configmaps", http.StatusForbidden)
	h.bot.Pauser.Refresh(t.Context())
	h.Kube.Refuse("configmaps", 0)
	h.runFor(time.Second)
	if notifications := h.notifications(); notifications != nil {
		t.Errorf("one failed read notified people: %q", notifications)
	}

	h.Kube.Refuse("configmaps", http.StatusForbidden)
	h.bot.Pauser.Refresh(t.Context())
	h.runFor(time.Second)
	h.holdsSay("Holds are stopped", "whether they are paused", "i-0a: abandoned as early as")
}

func TestStoppedHoldsAreNamedWhileAWSCannotBeRead(t *testing.T) {
	h := newHookBot(t)
	h.runFor(3 * time.Minute)
	h.AWS.Fail(aws.AnyAction, aws.Denied)
	h.runFor(30 * time.Second)
	h.Must(h.bot.Pauser.PauseAll(t.Context(), people.Slack("U0ONCALL"), ""))
	const fate = "i-0a: abandoned as early as 1 Jun 12:05:00 UTC"
	if reply := strings.Join(h.bot.Pauser.DescribeHolds(h.bot.Router().All()), " "); !strings.Contains(reply, fate) {
		t.Errorf("the reply says %q", reply)
	}
	h.runFor(time.Second)
	h.holdsSay(fate)
}

func TestADryRunPromisesNoHold(t *testing.T) {
	h := newHookBot(t)
	h.policy.DryRun = true
	h.setPause("")
	h.runFor(3 * time.Minute)
	h.holdsSay()
	if restrictions := h.bot.Pauser.Restrictions(); strings.Contains(restrictions, "go on") || !strings.Contains(restrictions, "dry run") {
		t.Errorf("the status says %q", restrictions)
	}
}
