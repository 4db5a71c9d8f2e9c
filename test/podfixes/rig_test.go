package podfixes

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/filejournal"
	"github.com/unstick-bot/unstick/test/people"
	"github.com/unstick-bot/unstick/test/scenario"
	"github.com/unstick-bot/unstick/test/standin/kube"
)

const approver = "U0ONCALL"

// rig is a cluster at noon, and an executor for one action.
type rig struct {
	t        *testing.T
	action   string
	server   *kube.Server
	now      time.Time
	cluster  *remediate.Cluster
	executor *remediate.Executor
	journal  *hookedJournal
}

// hookedJournal lets a test act in the moment between the intent and the write.
type hookedJournal struct {
	filejournal.Journal
	afterBegin func()
}

func (j *hookedJournal) Begin(ctx context.Context, receipt *v1alpha1.Receipt) error {
	err := j.Journal.Begin(ctx, receipt)
	if hook := j.afterBegin; hook != nil {
		j.afterBegin = nil
		hook()
	}
	return err
}

func newRig(t *testing.T, action string, objects ...string) *rig {
	t.Helper()
	r := &rig{t: t, action: action, server: kube.New(), now: scenario.Noon, journal: &hookedJournal{Journal: filejournal.Journal{Dir: t.TempDir()}}}
	t.Cleanup(r.server.Close)
	r.apply(`{apiVersion: v1, kind: Namespace, metadata: {name: shop}}`, `{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: shop}}`)
	r.apply(objects...)
	client, err := k8s.Connect(r.server.KubeconfigFile(t), "")
	r.check(err)
	now := func() time.Time { return r.now }
	r.cluster = &remediate.Cluster{Kube: client, Live: gather.Gatherer{ClusterName: "test", Now: now, Source: gather.Live(client)}}
	r.executor = &remediate.Executor{Now: now, Policy: &remediate.Policy{
		Approvers: people.Approvers(approver), Actions: map[string]remediate.ActionPolicy{action: {Mode: remediate.Approve}},
	}}
	return r
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) apply(objects ...string) {
	r.t.Helper()
	if len(objects) > 0 {
		r.check(r.server.Apply("# objects\n" + strings.Join(objects, "\n---\n")))
	}
}

// assess returns the action's fixes that could run, and every reason why a fix is withheld.
func (r *rig) assess() (offers []v1alpha1.Offer, withheld string) {
	r.t.Helper()
	report, err := remediate.Examine(r.t.Context(), r.cluster.Live, diagnose.Scope{}, r.executor.Policy)
	r.check(err)
	for _, finding := range report.Findings {
		withheld += strings.Join(text.Strings(finding.Withheld), " ") + " [" + finding.Summary.String() + "] "
		for _, fix := range finding.Fixes {
			if fix.Plan.Action == r.action && fix.Confirmed() {
				offers = append(offers, fix.Offer)
			}
		}
	}
	return offers, withheld
}

// offer returns the first fix, whose words must hold the phrases.
func (r *rig) offer(phrases ...string) v1alpha1.Offer {
	r.t.Helper()
	offers, withheld := r.assess()
	if len(offers) == 0 {
		r.t.Fatalf("%s is not offered: %s", r.action, withheld)
	}
	r.mustSay(text.Join([]text.Text{offers[0].Summary, offers[0].Check, offers[0].UndoNote}, " ").String(), phrases...)
	return offers[0]
}

func (r *rig) mustSay(said string, phrases ...string) {
	r.t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(said, phrase) {
			r.t.Errorf("want %q in: %s", phrase, said)
		}
	}
}

// start approves the offer and runs it.
func (r *rig) start(offer v1alpha1.Offer) (*v1alpha1.Receipt, error) {
	approval := v1alpha1.Approval{User: people.Slack(approver), PlanHash: offer.Plan.Hash(), At: metav1.NewTime(r.now)}
	return r.executor.Start(r.t.Context(), remediate.Request{
		Cluster: r.cluster, Journal: r.journal, Offer: offer, Consent: remediate.Consent{Approvals: []v1alpha1.Approval{approval}},
	})
}

func (r *rig) run(offer v1alpha1.Offer) *v1alpha1.Receipt {
	r.t.Helper()
	receipt, err := r.start(offer)
	r.check(err)
	if receipt.Outcome != v1alpha1.Verifying {
		r.t.Fatalf("the change is %s: %s", receipt.Outcome, receipt.Detail)
	}
	return receipt
}

func (r *rig) advance(receipt *v1alpha1.Receipt, after time.Duration, want v1alpha1.Outcome, phrases ...string) {
	r.t.Helper()
	r.now = r.now.Add(after)
	_, err := r.executor.Advance(r.t.Context(), r.cluster, r.journal, receipt)
	r.check(err)
	if receipt.Outcome != want {
		r.t.Fatalf("the outcome is %s (%s), want %s", receipt.Outcome, receipt.Detail, want)
	}
	r.mustSay(receipt.Detail.String(), phrases...)
}

func (r *rig) mustHaveWritten(want ...kube.Write) {
	r.t.Helper()
	if got := r.server.Writes(); !slices.Equal(got, want) {
		r.t.Fatalf("these writes reached the API: %v; want %v", got, want)
	}
}

func deletionOf(path string) kube.Write { return kube.Write{Verb: http.MethodDelete, Path: path} }

// never is a change to a cluster that calls for an action, after which the action must not write.
type never struct {
	change []string
	// because is part of the reason that people are given. It is "" where the change ends the finding.
	because string
	// notAtTheWrite is set where only the check that follows the approval sees the change.
	notAtTheWrite bool
}

// testNever makes each change after the approval, and again between the intent and the write.
func testNever(t *testing.T, action string, stuck []string, cases map[string]never) {
	for name, test := range cases {
		t.Run(name+", after the approval", func(t *testing.T) {
			r := newRig(t, action, stuck...)
			offer := r.offer()
			r.apply(test.change...)
			offers, withheld := r.assess()
			if len(offers) > 0 && offers[0].Plan.Hash() == offer.Plan.Hash() {
				t.Errorf("it is still offered to %s", offers[0].Summary)
			}
			r.mustSay(withheld, test.because)
			if receipt, err := r.start(offer); receipt != nil || err == nil {
				t.Errorf("it was not refused: %v", receipt)
			}
			r.mustHaveWritten()
		})
		if test.notAtTheWrite {
			continue
		}
		t.Run(name+", after the intent", func(t *testing.T) {
			r := newRig(t, action, stuck...)
			r.journal.afterBegin = func() { r.apply(test.change...) }
			receipt, err := r.start(r.offer())
			r.check(err)
			r.mustHaveWritten()
			if receipt.Outcome != v1alpha1.Failed {
				t.Errorf("the outcome is %s", receipt.Outcome)
			}
			r.mustSay(receipt.Detail.String(), "nothing was changed")
		})
	}
}

func TestEachIsOffUntilThePolicyTurnsItOn(t *testing.T) {
	for action, stuck := range map[string][]string{"delete-pod": corrected, "delete-job": oldRun, "cordon-node": lostDevice} {
		r := newRig(t, action, stuck...)
		r.executor.Policy.Actions = nil
		if _, err := r.start(r.offer()); err == nil || !strings.Contains(err.Error(), action+" is off") {
			t.Errorf("%s: got %v", action, err)
		}
		r.mustHaveWritten()

		r.executor.Policy.Actions = map[string]remediate.ActionPolicy{action: {Mode: remediate.Auto, Namespaces: []string{"bank"}}}
		if mayAuto := r.executor.Policy.Validate(nil) == nil; mayAuto == (action == "delete-job") {
			t.Errorf("%s: auto is accepted: %t", action, mayAuto)
		}
		if _, err := r.start(r.offer()); err == nil || !strings.Contains(err.Error(), "not enabled for namespace shop") {
			t.Errorf("%s: got %v", action, err)
		}
		r.mustHaveWritten()
	}
}

// proposalCase is a cluster, and a part of either the offer or the reason why it is withheld.
type proposalCase struct {
	objects        []string
	says, withheld string
}

// checkProposals also runs each fix that is offered.
func checkProposals(t *testing.T, action string, cases map[string]proposalCase) {
	for name, test := range cases {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, action, test.objects...)
			if test.says != "" {
				r.run(r.offer(test.says))
				return
			}
			offers, withheld := r.assess()
			if r.mustSay(withheld, test.withheld); len(offers) > 0 {
				t.Errorf("offered to %s", offers[0].Summary)
			}
		})
	}
}
