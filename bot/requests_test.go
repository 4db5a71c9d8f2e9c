package bot

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/store"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/people"
)

// requestBot has an open incident, and takes requests. The stand-in has no admission, so the test says what its check finds.
type requestBot struct {
	*podBot
	// shown is what unstick approve would send for the first approver.
	shown    v1alpha1.RequestedApproval
	vouching error
	made     int
}

func newRequestBot(t *testing.T, approvals int, changes ...func(*Options)) *requestBot {
	t.Helper()
	r := &requestBot{podBot: newPodBot(t)}
	r.policy.Approvers = append(r.policy.Approvers, people.KubernetesApprovers("first", "second")...)
	r.policy.Actions = map[string]remediate.ActionPolicy{"label-node": {Approvals: &approvals}}
	r.changes = changes
	r.restart()
	click := r.opened()
	r.shown = v1alpha1.RequestedApproval{User: "first", Incident: click.Incident, IncidentUID: r.first().UID, Round: click.Round, PlanHash: click.PlanHash}
	r.mustAnswer(r.store(r.shown, r.now), v1alpha1.RequestRepeat, "")
	return r
}

// store makes a request, and returns its name.
func (r *requestBot) store(approval v1alpha1.RequestedApproval, at time.Time) string {
	r.t.Helper()
	r.made++
	request := v1alpha1.ApprovalRequest{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: "ApprovalRequest"},
		ObjectMeta: metav1.ObjectMeta{Namespace: "unstick", Name: fmt.Sprint("approval-", r.made), CreationTimestamp: metav1.NewTime(at)},
		Spec:       approval,
	}
	encoded, err := json.Marshal(request)
	r.must(err)
	r.must(r.server.Apply(string(encoded)))
	return request.Name
}

// poll lets the bot take what waits, and act on it.
func (r *requestBot) poll() {
	r.bot.inbox.CheckVouched = func(context.Context) error { return r.vouching }
	r.bot.inbox.Poll(r.t.Context())
	r.runFor(time.Second)
}

func (r *requestBot) mustAnswer(name string, want v1alpha1.RequestAnswer, reason string) {
	r.t.Helper()
	r.poll()
	request, err := r.bot.inbox.Requests.Get(r.t.Context(), name)
	r.must(err)
	if got := request.Status; got.Answer != want || !strings.Contains(got.Reason, reason) {
		r.t.Errorf("%s got %+v, want %q and a reason that says %q", name, got, want, reason)
	}
}

func TestARequestRunsItsFixOnceAndCannotBeReplayed(t *testing.T) {
	r := newRequestBot(t, 1)
	r.mustHavePatched(0)
	name := r.store(r.shown, r.now)
	r.mustAnswer(name, v1alpha1.RequestRecorded, "")
	r.mustHavePatched(1)
	if by := r.first().Status.LastReceipt().By; len(by) != 1 || by[0] != r.shown.Principal() {
		t.Errorf("the change is by %v", by)
	}

	// The label is taken off, so the same plan is on offer again.
	r.policy.Actions["label-node"] = remediate.ActionPolicy{Cooldown: &metav1.Duration{}}
	r.putNode("", "")
	r.runFor(time.Hour)
	if incidents.OfferWithHash(r.first(), r.shown.PlanHash) == nil {
		t.Fatal("the plan is not on offer again")
	}
	r.mustAnswer(r.store(r.shown, r.now), v1alpha1.RequestRefused, "out of date")
	r.mustHavePatched(1)
	if _, err := r.bot.inbox.Requests.Get(t.Context(), name); err == nil {
		t.Error("an old request was not deleted")
	}
}

func TestARequestForAnythingButWhatWasShownCausesNoWrite(t *testing.T) {
	type request = v1alpha1.RequestedApproval
	for name, test := range map[string]struct {
		change func(*request)
		age    time.Duration
		reason string
	}{
		"another plan":                {change: func(a *request) { a.PlanHash = "other" }, reason: "out of date"},
		"another round":               {change: func(a *request) { a.Round++ }, reason: "out of date"},
		"a namesake of the incident":  {change: func(a *request) { a.IncidentUID = "other" }, reason: "another incident"},
		"someone who is not listed":   {change: func(a *request) { a.User = "bystander" }, reason: "not listed"},
		"a namesake of a Slack user":  {change: func(a *request) { a.User = "U0FIRST" }, reason: "not listed"},
		"a team's approver of a node": {change: func(a *request) { a.User = "team" }, reason: "not listed"},
		"one that nobody waits for":   {change: func(*request) {}, age: 2 * time.Minute, reason: "expired"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRequestBot(t, 1, func(o *Options) {
				team := notify.Route{Name: "ml", Match: notify.Match{Namespaces: []string{"ml"}}, Approvers: people.KubernetesApprovers("team")}
				o.Routes = notify.Routes{team, {Name: "default"}}
			})
			test.change(&r.shown)
			r.mustAnswer(r.store(r.shown, r.now.Add(-test.age)), v1alpha1.RequestRefused, test.reason)
			r.mustHavePatched(0)
		})
	}
}

func TestARequestThatTheServerDidNotVouchForCausesNoWrite(t *testing.T) {
	for name, away := range map[string]time.Duration{"a moment": time.Second, "an hour": time.Hour} {
		t.Run("made while the policy was away for "+name, func(t *testing.T) {
			r := newRequestBot(t, 1)
			r.vouching = store.ErrNotVouched
			r.runFor(away)
			r.poll()
			request := r.store(r.shown, r.now)
			r.vouching = nil
			r.mustAnswer(request, v1alpha1.RequestRepeat, "before the bot had checked")
			r.mustHavePatched(0)
		})
	}
	t.Run("with no policy, nor once there is one", func(t *testing.T) {
		r := newRequestBot(t, 1)
		r.vouching = r.bot.inbox.Requests.CheckVouched(t.Context())
		if !errors.Is(r.vouching, store.ErrNotVouched) {
			t.Fatalf("the check of a server with no admission got %v", r.vouching)
		}
		name := r.store(r.shown, r.now)
		r.mustAnswer(name, v1alpha1.RequestRefused, "not in force")
		r.vouching = nil
		r.mustAnswer(r.store(r.shown, r.now), v1alpha1.RequestRepeat, "")
		r.mustAnswer(name, v1alpha1.RequestRefused, "not in force")
		r.mustHavePatched(0)
	})
	t.Run("while the policy cannot be checked", func(t *testing.T) {
		r := newRequestBot(t, 1)
		r.vouching = errors.New("timeout")
		name := r.store(r.shown, r.now)
		r.mustAnswer(name, "", "")
		r.vouching = nil
		r.mustAnswer(name, v1alpha1.RequestRepeat, "")
		r.mustHavePatched(0)
	})
	t.Run("while no bot was looking", func(t *testing.T) {
		r := newRequestBot(t, 1)
		name := r.store(r.shown, r.now)
		r.restart()
		r.mustAnswer(name, v1alpha1.RequestRepeat, "")
		r.mustAnswer(name, v1alpha1.RequestRepeat, "")
		r.mustHavePatched(0)
	})
}

func TestSlackAndKubernetesApprovalsDoNotAddUp(t *testing.T) {
	t.Run("two Kubernetes users are two people", func(t *testing.T) {
		r := newRequestBot(t, 2)
		r.mustAnswer(r.store(r.shown, r.now), v1alpha1.RequestRecorded, "")
		r.mustAnswer(r.store(r.shown, r.now), v1alpha1.RequestRefused, "already approved")
		r.mustRefuse(r.opened(), "one person may use both")
		r.mustHavePatched(0)
		r.shown.User = "second"
		r.mustAnswer(r.store(r.shown, r.now), v1alpha1.RequestRecorded, "")
		r.mustHavePatched(1)
	})
	t.Run("even if both were stored", func(t *testing.T) {
		r := newRequestBot(t, 2)
		r.mustAnswer(r.store(r.shown, r.now), v1alpha1.RequestRecorded, "")
		inSlack := v1alpha1.Approval{User: people.Slack("U0FIRST"), PlanHash: r.shown.PlanHash, At: *incidents.Stamp(r.now)}
		r.must(r.bot.ledger.Update(t.Context(), func(ledger *remediate.Ledger) error {
			ledger.Approve(remediate.GivenApproval{Origin: incidents.OriginOf(r.first()), Approval: inSlack}, r.policy)
			return nil
		}))
		r.tamper(func(incident *v1alpha1.Incident) {
			incident.Status.Approvals = append(incident.Status.Approvals, inSlack)
		})
		r.runFor(time.Second)
		r.mustHavePatched(0)
	})
}
