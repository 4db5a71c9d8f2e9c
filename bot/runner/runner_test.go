package runner

import (
	"errors"
	"testing"
	"time"

	"go.uber.org/zap"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/bot/audit"
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/ledger"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/people"
	"github.com/unstick-bot/unstick/test/standin/kube"
)

// fixture is a runner with one incident, in a cluster whose one node has the label that the receipt sets.
type fixture struct {
	*Runner
	t        *testing.T
	now      time.Time
	incident *v1alpha1.Incident
	receipt  v1alpha1.Receipt
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, now: time.Now()}
	server := kube.New()
	t.Cleanup(server.Close)
	f.must(server.Apply(`{apiVersion: v1, kind: Node, metadata: {name: big, labels: {speed: fast}}}`))
	client, err := k8s.Connect(server.KubeconfigFile(t), "")
	f.must(err)
	clock, policy := func() time.Time { return f.now }, &remediate.Policy{Approvers: people.Approvers("U0FIRST")}
	cluster := &remediate.Cluster{Kube: client, Live: gather.Gatherer{ClusterName: "test", Now: clock, Source: gather.Live(client)}}
	f.Runner = &Runner{
		Executor: &remediate.Executor{Policy: policy, Now: clock}, Log: zap.NewNop(), Now: clock,
		Clusters: map[string]Cluster{"test": {Cluster: cluster, Invalidate: func() {}}}, ApproversUnknown: func(string) bool { return false },
	}
	f.Incidents, err = incidents.NewStore(client, "unstick", policy, f.Log, clock)
	f.must(err)
	f.Ledger, err = ledger.New(client, "unstick")
	f.must(err)
	f.Audit = &audit.Log{Logger: f.Log, Events: f.Incidents, Now: clock}

	f.must(f.Incidents.Create(t.Context(), &v1alpha1.Incident{ObjectMeta: metav1.ObjectMeta{Name: "one"}, Spec: v1alpha1.Diagnosis{Cluster: "test"}}))
	f.incident = f.Incidents.Get("one")
	plan := v1alpha1.Plan{
		Action: "label-node", Cluster: "test", Target: state.Nodes.Ref("", "big"), Changes: []v1alpha1.Change{{Field: "label speed", After: "fast"}},
	}
	f.receipt = v1alpha1.Receipt{
		ID: "r0-1", Offer: v1alpha1.Offer{Plan: plan, Reversible: true}, By: []v1alpha1.Principal{people.Slack("U0FIRST")},
		Outcome: v1alpha1.Writing, StartedAt: *incidents.Stamp(f.now),
	}
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) changeLedger(change func(*remediate.Ledger)) {
	f.t.Helper()
	f.must(f.Ledger.Update(f.t.Context(), func(ledger *remediate.Ledger) error {
		change(ledger)
		return nil
	}))
}

func TestAnIntentIsStoredOnlyOnWhatTheGuardsSaw(t *testing.T) {
	origin := func(f *fixture) remediate.Origin { return incidents.OriginOf(f.incident) }
	for want, meanwhile := range map[error]func(*fixture, *remediate.Ledger){
		nil:                 func(*fixture, *remediate.Ledger) {},
		errConcurrentChange: func(_ *fixture, ledger *remediate.Ledger) { ledger.Serial++ },
		errApprovalUsed:     func(f *fixture, ledger *remediate.Ledger) { ledger.DropApprovals(origin(f)) },
	} {
		f := newFixture(t)
		approval := v1alpha1.Approval{User: f.receipt.By[0], PlanHash: f.receipt.Offer.Plan.Hash(), At: f.receipt.StartedAt}
		f.changeLedger(func(ledger *remediate.Ledger) {
			ledger.Approve(remediate.GivenApproval{Origin: origin(f), Approval: approval}, f.Executor.Policy)
		})
		journal := &ledgerJournal{runner: f.Runner, origin: origin(f)}
		_, err := journal.History(t.Context())
		f.must(err)
		f.changeLedger(func(ledger *remediate.Ledger) { meanwhile(f, ledger) })
		if err := journal.Begin(t.Context(), &f.receipt); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestAnOldChangeIsReadSeldom(t *testing.T) {
	const pollEvery = 15 * time.Second
	f := newFixture(t)
	f.receipt.Outcome, f.receipt.EndedAt = v1alpha1.Fixed, &f.receipt.StartedAt
	f.changeLedger(func(ledger *remediate.Ledger) {
		ledger.Entries = []remediate.Entry{{Origin: incidents.OriginOf(f.incident), Receipt: f.receipt}}
	})
	f.must(f.mirror(t.Context(), f.incident.Name))
	reverts := &Reverts{
		Incidents: f.Incidents, Ledger: f.Ledger, Cluster: f.Clusters["test"], Readable: func() bool { return true }, Log: f.Log, Now: f.Now,
	}
	f.now = f.now.Add(30 * 24 * time.Hour)
	reads := 0
	for range 2 * time.Hour / pollEvery {
		reads += len(reverts.due())
		reverts.Poll(t.Context())
		f.now = f.now.Add(pollEvery)
	}
	if reads != 2 {
		t.Errorf("its target was read %d times in two hours, want 2", reads)
	}
}
