package receiver_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

var (
	destination = v1alpha1.Destination{Kind: "test", Name: "pager"}
	channel     = v1alpha1.SlackChannel("C0CHAT")
)

// Each team has the namespace of its name.
var routes = notify.Routes{
	{Name: "shop", Match: notify.Match{Namespaces: []string{"shop"}}, Receivers: []notify.Receiver{{Destination: destination}}},
	{Name: "bank", Match: notify.Match{Namespaces: []string{"bank"}}, Receivers: []notify.Receiver{{Destination: destination}}},
	{Name: "labs", Match: notify.Match{Namespaces: []string{"labs"}}, Receivers: []notify.Receiver{{Destination: destination, MinSeverity: v1alpha1.SeverityCritical}}},
	{Name: "chat", Match: notify.Match{Namespaces: []string{"chat"}}, Receivers: []notify.Receiver{{Destination: channel}, {Destination: destination}}},
	{Name: "default"},
}

// fixture is a notify.Source in memory, whose clock stands still.
type fixture struct {
	*testing.T
	dispatcher *notify.Dispatcher
	incidents  []*v1alpha1.Incident
	now        time.Time
	// homeDown fails the fence and every write.
	homeDown bool
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, now: time.Now().Add(-time.Hour).Truncate(time.Minute)}
	f.dispatcher = notify.NewDispatcher(f, routes, func() time.Time { return f.now }, zap.NewNop())
	return f
}

var errHomeDown = errors.New("the home cluster is down")

func (f *fixture) Incidents() []*v1alpha1.Incident { return slices.Clone(f.incidents) }
func (f *fixture) OnChange(func(string))           {}

func (f *fixture) index(name string) int {
	return slices.IndexFunc(f.incidents, func(incident *v1alpha1.Incident) bool { return incident.Name == name })
}

func (f *fixture) Incident(name string) *v1alpha1.Incident { return f.incidents[f.index(name)] }

func (f *fixture) View(incident *v1alpha1.Incident) notify.View {
	return notify.Router{Routes: routes, Namespaces: func(string, string) (*corev1.Namespace, bool) { return nil, true }}.View(incident, nil)
}

func (f *fixture) UpdateStatus(_ context.Context, name string, change func(*v1alpha1.Progress) error) (err error) {
	if f.homeDown {
		return errHomeDown
	}
	f.change(name, func(incident *v1alpha1.Incident) { err = change(&incident.Status) })
	return err
}

func (f *fixture) Fenced(ctx context.Context) (context.Context, context.CancelFunc, error) {
	if f.homeDown {
		return nil, nil, errHomeDown
	}
	return ctx, func() {}, nil
}

func (f *fixture) pass(span time.Duration) metav1.Time {
	f.now = f.now.Add(span)
	return metav1.NewTime(f.now)
}

// open makes an incident that is a warning for each of the teams.
func (f *fixture) open(name string, teams ...string) {
	now := f.pass(time.Second)
	incident := &v1alpha1.Incident{
		ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID("uid-of-" + name)},
		Spec: v1alpha1.Diagnosis{
			Cluster: "prod", FindingID: name, Cause: "node-cordoned", Summary: "The only node that fits is cordoned.", AffectedCount: len(teams),
			Advice: []v1alpha1.Advice{{Text: "Uncordon it.", Command: "kubectl uncordon a"}},
		},
		Status: v1alpha1.Progress{Phase: v1alpha1.PhaseStuck, OpenedAt: now},
	}
	for _, team := range teams {
		spec, status := &incident.Spec, &incident.Status
		spec.Workloads = append(spec.Workloads, state.Ref{Kind: "Deployment", Namespace: team, Name: "app-of-" + team})
		spec.Affected = append(spec.Affected, state.Ref{Kind: "Pod", Namespace: team, Name: "app-of-" + team + "-1"})
		status.Routings = append(status.Routings, v1alpha1.Routing{Route: team, Namespaces: []string{team}})
		status.Alerts = append(status.Alerts, v1alpha1.Alert{
			Route: team, OpenedAt: now, Severity: v1alpha1.SeverityWarning, Told: v1alpha1.Told{At: now, Blocked: 1},
		})
	}
	f.incidents = append(f.incidents, incident)
}

func (f *fixture) change(name string, change func(*v1alpha1.Incident)) {
	next := f.Incident(name).DeepCopy()
	change(next)
	f.incidents[f.index(name)] = next
}

// changeAlert changes that of the incident's first team.
func (f *fixture) changeAlert(name string, change func(*v1alpha1.Alert)) {
	f.change(name, func(incident *v1alpha1.Incident) { change(&incident.Status.Alerts[0]) })
}

func (f *fixture) escalate(name string) {
	f.changeAlert(name, func(alert *v1alpha1.Alert) {
		alert.Severity, alert.Told.At, alert.Acknowledged = v1alpha1.SeverityCritical, f.pass(time.Second), nil
	})
}

func (f *fixture) acknowledge(name string) {
	f.changeAlert(name, func(alert *v1alpha1.Alert) { alert.Acknowledged = &v1alpha1.Acknowledgement{} })
}

func (f *fixture) snooze(name string) {
	f.changeAlert(name, func(alert *v1alpha1.Alert) { alert.Snooze = &v1alpha1.Snooze{At: f.pass(time.Second)} })
}

func (f *fixture) end(name string) {
	f.change(name, func(incident *v1alpha1.Incident) {
		incident.Status.Ending = &v1alpha1.Ending{Phase: v1alpha1.PhaseResolved}
	})
}

func (f *fixture) recur(name string) {
	f.change(name, func(incident *v1alpha1.Incident) {
		incident.Status.Ending, incident.Status.Alerts[0].OpenedAt = nil, f.pass(time.Minute)
	})
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}
