package tenants

import (
	"context"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/unstick-bot/unstick/bot/command"
	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/receiver"
	"github.com/unstick-bot/unstick/bot/slack/blocks"
	"github.com/unstick-bot/unstick/bot/ticket"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/headroom"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
)

// outputs returns all that the team can be shown of a finding and its incident, by the code that the bot uses.
func outputs(t *testing.T, incident *v1alpha1.Incident, finding *remediate.Assessment, cluster *state.Cluster) map[string]any {
	t.Helper()
	b := &oneIncidentBot{incident: incident, finding: finding, cluster: cluster}
	now := func() time.Time { return noon }
	dispatcher := notify.NewDispatcher(b, router.Routes, now, zap.NewNop())
	card := dispatcher.Delivery(incident, ownChannel)
	digest := blocks.Digest(v1alpha1.Digest{}, []*v1alpha1.Incident{incident}, blocks.Channel{
		Visible:  func(*v1alpha1.Incident) *v1alpha1.Incident { return card.Incident },
		Mentions: func([]*v1alpha1.Incident) []string { return nil },
	})

	tracker := &recordingTracker{}
	err := ticket.New(ownTracker.Name, tracker, dispatcher, nil).Notify(t.Context(), dispatcher.Deliveries(incident, ownTracker)[0])
	if err != nil || tracker.written == nil {
		t.Fatalf("no ticket was opened: %v", err)
	}

	handler := command.New(command.Config{
		Router: router, Clusters: []command.Cluster{b}, Incidents: b, Approvals: noApprovers{}, Offers: incidents.Offers,
		Presenter: func() incidents.Presenter { return present }, KeepClosed: time.Hour, Log: zap.NewNop(), Now: now,
		Headroom: func(context.Context, string, *state.Cluster) headroom.Report { return headroom.Report{} },
	})
	caller := command.Caller{Channel: ownChannel}
	details := handler.Press(t.Context(), caller, grammar.IncidentDetails{Incident: incident.Name})
	if details.Details == nil {
		t.Fatalf("no details were shown: %s", encode(t, details))
	}
	return map[string]any{
		"the incident, its offers and its receipts": []any{card.Incident.Spec, card.Incident.Status, card.Offers},

		"the card":            blocks.Card(card.Incident, card.Offers, card.Audiences, nil),
		"the thread":          blocks.ThreadReply(card.Incident.Status.Timeline, false, nil),
		"the digest":          digest,
		"the ticket":          tracker.written,
		"a page":              receiver.Describe(dispatcher.Deliveries(incident, ownTracker)[0]),
		"the details":         details,
		"/diagnose":           handler.Run(t.Context(), caller, ""),
		"/diagnose incidents": handler.Run(t.Context(), caller, "incidents"),
		"/diagnose report":    handler.Run(t.Context(), caller, "report"),
	}
}

// oneIncidentBot stands in for the watcher and the store, with one finding and its incident.
type oneIncidentBot struct {
	incident *v1alpha1.Incident
	finding  *remediate.Assessment
	cluster  *state.Cluster
}

func (b *oneIncidentBot) All() []*v1alpha1.Incident          { return []*v1alpha1.Incident{b.incident} }
func (b *oneIncidentBot) Incidents() []*v1alpha1.Incident    { return b.All() }
func (b *oneIncidentBot) Get(string) *v1alpha1.Incident      { return b.incident }
func (b *oneIncidentBot) Incident(string) *v1alpha1.Incident { return b.incident }
func (b *oneIncidentBot) OnChange(func(string))              {}

func (b *oneIncidentBot) View(incident *v1alpha1.Incident) notify.View {
	return router.View(incident, incidents.Offers(incident))
}

func (b *oneIncidentBot) UpdateStatus(_ context.Context, _ string, change func(*v1alpha1.Progress) error) error {
	b.incident = b.incident.DeepCopy()
	return change(&b.incident.Status)
}

func (b *oneIncidentBot) Fenced(ctx context.Context) (context.Context, context.CancelFunc, error) {
	return ctx, func() {}, nil
}

func (b *oneIncidentBot) Name() string                                     { return "test" }
func (b *oneIncidentBot) KubeContext() string                              { return "" }
func (b *oneIncidentBot) Synced() bool                                     { return true }
func (b *oneIncidentBot) Snapshot(context.Context) (*state.Cluster, error) { return b.cluster, nil }
func (b *oneIncidentBot) RecentReport() *remediate.Report                  { return nil }

func (b *oneIncidentBot) Assess(context.Context, *state.Cluster, diagnose.Scope) *remediate.Report {
	return &remediate.Report{Findings: []remediate.Assessment{*b.finding}, Gaps: b.finding.Gaps}
}

func (b *oneIncidentBot) Gather(ctx context.Context, snapshot *state.Cluster, evaluate func(*diagnose.Facts)) {
	from := gather.Gatherer{ClusterName: b.Name(), Now: func() time.Time { return noon }, Source: gather.Saved(snapshot)}
	_ = from.Run(ctx, diagnose.Scope{}, evaluate)
}

type noApprovers struct{ command.Approvals }

func (noApprovers) IsApprover(context.Context, v1alpha1.Principal) bool { return false }

// recordingTracker can only open a ticket.
type recordingTracker struct {
	ticket.Tracker
	written []any
}

func (r *recordingTracker) Reach(context.Context) error { return nil }

func (r *recordingTracker) Create(_ context.Context, title string, body ticket.Text) (ticket.Ref, error) {
	r.written = append(r.written, title, body)
	return ticket.Ref{ID: "1", Key: "T-1"}, nil
}
