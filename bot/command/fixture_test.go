package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/bot/approval"
	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/health"
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/headroom"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/saved"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/store"
	"github.com/unstick-bot/unstick/remediate"
)

// The tests use a made-up chat system, so that nothing in them can rest on Slack.
func room(name string) v1alpha1.Destination { return v1alpha1.Destination{Kind: "chat", Name: name} }

func callerIn(channel, id string) Caller {
	return Caller{Principal: v1alpha1.Principal{Provider: "Chat", ID: id}, Channel: room(channel)}
}

var (
	approver = callerIn("lobby", "approver")
	shopper  = callerIn("shop", "shopper")
	banker   = callerIn("bank", "banker")
	stranger = callerIn("lobby", "stranger")
)

// twoTeams has a pod of each team that fits on no node, and a healthy pod whose name both use.
var twoTeams = `# YAML
{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: bank}}
---
{apiVersion: v1, kind: Node, metadata: {name: big, creationTimestamp: "2020-01-01T00:00:00Z"},
 status: {allocatable: {cpu: "8", pods: "10"}, conditions: [{type: Ready, status: "True"}]}}
` + oversizedPod("shop", "cart") + oversizedPod("bank", "vault") + runningPod("shop", "web") + runningPod("bank", "web")

func oversizedPod(namespace, name string) string {
	return fmt.Sprintf(`---
{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: %s, creationTimestamp: "2020-01-01T00:00:00Z"},
 spec: {containers: [{name: main, resources: {requests: {cpu: "12"}}}]}, status: {phase: Pending}}
`, name, namespace)
}

func runningPod(namespace, name string) string {
	return fmt.Sprintf(`---
{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: %s}, spec: {nodeName: big, containers: [{name: main}]},
 status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}
`, name, namespace)
}

func loadCluster(t testing.TB, objects string) *state.Cluster {
	t.Helper()
	input, err := saved.Load([]string{"-"}, strings.NewReader(objects), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range state.Kinds {
		input.Cluster.SetCoverage(kind, state.Coverage{Completeness: state.Complete})
	}
	return input.Cluster
}

// fakeCluster diagnoses fixed objects with the real rules. With no objects, it never syncs.
type fakeCluster struct {
	name    string
	objects *state.Cluster
	recent  *remediate.Report
}

func (c *fakeCluster) Name() string                    { return c.name }
func (c *fakeCluster) KubeContext() string             { return "context-of-" + c.name }
func (c *fakeCluster) Synced() bool                    { return c.objects != nil }
func (c *fakeCluster) RecentReport() *remediate.Report { return c.recent }

func (c *fakeCluster) Snapshot(context.Context) (*state.Cluster, error) {
	return c.objects.Clone(), nil
}

func (c *fakeCluster) Assess(ctx context.Context, snapshot *state.Cluster, scope diagnose.Scope) *remediate.Report {
	from := gather.Gatherer{ClusterName: c.name, Now: time.Now, Source: gather.Saved(snapshot)}
	report, err := remediate.Examine(ctx, from, scope, &remediate.Policy{})
	if err != nil {
		return &remediate.Report{}
	}
	return report
}

func headroomOf(ctx context.Context, cluster string, snapshot *state.Cluster) headroom.Report {
	report, _ := gather.Gatherer{ClusterName: cluster, Now: time.Now, Source: gather.Saved(snapshot)}.Headroom(ctx)
	return report
}

func (c *fakeCluster) Gather(ctx context.Context, snapshot *state.Cluster, evaluate func(*diagnose.Facts)) {
	_ = gather.Gatherer{ClusterName: c.name, Now: time.Now, Source: gather.Saved(snapshot)}.Run(ctx, diagnose.Scope{}, evaluate)
}

// fakeBot records each change that is asked of it.
type fakeBot struct {
	stored []*v1alpha1.Incident
	calls  []string
	// err is the result of every change.
	err error
}

func (b *fakeBot) record(call ...any) error {
	b.calls = append(b.calls, strings.TrimSpace(fmt.Sprintln(call...)))
	return b.err
}

func (b *fakeBot) All() []*v1alpha1.Incident { return b.stored }

func (b *fakeBot) Get(name string) *v1alpha1.Incident {
	if i := slices.IndexFunc(b.stored, func(incident *v1alpha1.Incident) bool { return incident.Name == name }); i >= 0 {
		return b.stored[i]
	}
	return nil
}

func (b *fakeBot) Acknowledge(_ context.Context, incident string, by v1alpha1.Principal, _ ...string) error {
	return b.record("acknowledge", incident, by.ID)
}

func (b *fakeBot) Snooze(_ context.Context, incident string, by v1alpha1.Principal, duration time.Duration, _ ...string) error {
	return b.record("snooze", incident, by.ID, duration)
}

func (b *fakeBot) Ungroup(_ context.Context, incident string, by v1alpha1.Principal, _ ...string) error {
	return b.record("show", incident, by.ID)
}

func (b *fakeBot) RequestTicket(_ context.Context, incident string, by v1alpha1.Principal, route *notify.Route) error {
	return b.record("ticket", incident, by.ID, route.Name)
}

func (b *fakeBot) IsApprover(_ context.Context, who v1alpha1.Principal) bool {
	return who == approver.Principal
}

func (b *fakeBot) Approve(_ context.Context, click approval.Click) error {
	return b.record("approve", click.Incident, click.User.ID, click.Round, click.PlanHash)
}

func (b *fakeBot) Form(context.Context, string, v1alpha1.Principal) (*v1alpha1.Form, error) {
	return &v1alpha1.Form{Size: "10Gi"}, b.err
}

func (b *fakeBot) Edit(_ context.Context, incident string, by v1alpha1.Principal, choice v1alpha1.Choice) error {
	return b.record("edit", incident, by.ID, choice.Size)
}

func (b *fakeBot) TurnedAway(_ context.Context, by v1alpha1.Principal, _ error) {
	_ = b.record("audit", by.ID)
}

func (b *fakeBot) Pause(_ context.Context, by v1alpha1.Principal, reason string) error {
	return b.record("pause", by.ID, reason)
}
func (b *fakeBot) PauseAll(_ context.Context, by v1alpha1.Principal, reason string) error {
	return b.record("pause all", by.ID, reason)
}
func (b *fakeBot) Resume(_ context.Context, by v1alpha1.Principal) error {
	return b.record("resume", by.ID)
}

func (b *fakeBot) ResumeAuto(_ context.Context, by v1alpha1.Principal) ([]remediate.AutoSuspension, error) {
	return nil, b.record("resume-auto", by.ID)
}

func (b *fakeBot) AutoSuspensions() []remediate.AutoSuspension { return nil }
func (b *fakeBot) State() store.PauseState                     { return store.PauseState{} }
func (b *fakeBot) Restrictions() string                        { return "" }
func (b *fakeBot) DescribeHolds(notify.Visibility) []string    { return nil }

// fixture is a handler with a route for each of two teams, and an open incident of each.
type fixture struct {
	*Handler
	t   testing.TB
	bot *fakeBot
	now time.Time
}

func newFixture(t testing.TB, changes ...func(*Config)) *fixture {
	t.Helper()
	f := &fixture{t: t, bot: &fakeBot{}, now: time.Now()}
	prod := &fakeCluster{name: "prod", objects: loadCluster(t, twoTeams)}
	var routes notify.Routes
	for _, team := range []string{"shop", "bank"} {
		routes = append(routes, notify.Route{
			Name: team, Match: notify.Match{Namespaces: []string{team}}, Receivers: []notify.Receiver{{Destination: room(team)}},
		})
		incident := &v1alpha1.Incident{
			Spec: v1alpha1.Diagnosis{
				Cluster: "prod", FindingID: team, Cause: "taint", Summary: "A taint blocks a pod.", Since: *incidents.Stamp(f.now.Add(-time.Hour)),
				Workloads: []state.Ref{state.Pods.Ref(team, "job")}, AffectedCount: 1,
			},
			Status: v1alpha1.Progress{Phase: v1alpha1.PhaseStuck, Routings: []v1alpha1.Routing{{Route: team, Namespaces: []string{team}}}},
		}
		incident.Name = "in-" + team
		f.bot.stored = append(f.bot.stored, incident)
	}
	config := Config{
		Router: notify.Router{
			Routes: append(routes, notify.Route{Name: "default", Receivers: []notify.Receiver{{Destination: room("platform")}}}),
			Namespaces: func(_, name string) (*corev1.Namespace, bool) {
				namespace := prod.objects.Namespaces.Named(name)
				return namespace, namespace != nil
			},
		},
		Clusters: []Cluster{prod}, Incidents: f.bot, Attention: f.bot, Approvals: f.bot, Pauser: f.bot,
		IsMember: func(_ context.Context, channel v1alpha1.Destination, person v1alpha1.Principal) (bool, error) {
			return slices.Contains([]Caller{shopper, banker}, Caller{Principal: person, Channel: channel}), nil
		},
		Offers:    func(incident *v1alpha1.Incident) []v1alpha1.Offer { return incident.Spec.Offers },
		Presenter: func() incidents.Presenter { return func(offer v1alpha1.Offer) v1alpha1.Offer { return offer } },
		Health: func() health.Status {
			return health.Status{
				Clusters:     []health.Cluster{{Name: "prod", DiagnosedAt: f.now, Gaps: []diagnose.Gap{{What: "a bucket", Reason: "access is denied"}}}},
				Destinations: []health.Destination{{ID: v1alpha1.Destination{Kind: "chat", Name: "bank"}, Backlog: 2, Failure: "It is archived."}},
			}
		},
		Headroom: headroomOf, KeepClosed: week, Log: zap.NewNop(), Now: func() time.Time { return f.now },
	}
	for _, change := range changes {
		change(&config)
	}
	f.Handler = New(config)
	return f
}

var errGuest = errors.New("guests are not served")

func (f *fixture) ask(caller Caller, typed string) *Answer {
	return f.Run(f.t.Context(), caller, typed)
}

func (f *fixture) press(caller Caller, request grammar.Request) Response {
	return f.Press(f.t.Context(), caller, request)
}

// says checks that the answer has each phrase, and none of those that start with "!".
func (f *fixture) says(answer *Answer, phrases ...string) {
	f.t.Helper()
	got := plainText(answer)
	for _, phrase := range phrases {
		if bare, unwanted := strings.CutPrefix(phrase, "!"); strings.Contains(got, bare) == unwanted {
			f.t.Errorf("want %q in:\n%s", phrase, got)
		}
	}
}

// called checks, and then forgets, the changes that have been asked of the bot.
func (f *fixture) called(want ...string) {
	f.t.Helper()
	if !slices.Equal(f.bot.calls, want) {
		f.t.Errorf("got the calls %q, want %q", f.bot.calls, want)
	}
	f.bot.calls = nil
}

// plainText dumps every field, so that a search of it also finds what a renderer would hide in a button.
func plainText(answer *Answer) string {
	if answer == nil {
		return ""
	}
	return fmt.Sprintf("%s\n%v\n%v", answer.Title, answer.Blocks, answer.Share)
}

// buttons returns those of the answer's rows and findings, in order.
func buttons(blocks []Block) []Button {
	var found []Button
	for _, block := range blocks {
		switch block := block.(type) {
		case Row:
			found = append(found, block.Button)
		case Finding:
			found = append(found, block.Details)
		case List:
			found = append(found, buttons(slices.Concat(block.Items...))...)
		}
	}
	return found
}
