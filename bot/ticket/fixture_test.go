package ticket_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.uber.org/zap"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/unstick-bot/unstick/bot"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/notify/notifytest"
	"github.com/unstick-bot/unstick/bot/ticket"
	"github.com/unstick-bot/unstick/bot/ticket/github"
	"github.com/unstick-bot/unstick/bot/ticket/jira"
	"github.com/unstick-bot/unstick/bot/ticket/servicenow"
	"github.com/unstick-bot/unstick/internal/restcall"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/store"
	"github.com/unstick-bot/unstick/remediate"
	githubserver "github.com/unstick-bot/unstick/test/standin/github"
	jiraserver "github.com/unstick-bot/unstick/test/standin/jira"
	"github.com/unstick-bot/unstick/test/standin/kube"
	servicenowserver "github.com/unstick-bot/unstick/test/standin/servicenow"
	"github.com/unstick-bot/unstick/test/standin/tracker"
)

// vendor starts a stand-in, and returns it with a real client that takes its token from the fixture.
type vendor func(*fixture) (*tracker.Server, ticket.Tracker)

func jiraCloud(f *fixture) (*tracker.Server, ticket.Tracker) {
	server := jiraserver.Start(jiraserver.Options{})
	return server.Server, jira.New(jira.Settings{URL: server.URL, Email: jiraserver.Email, Project: jiraserver.Project}, f.token(jiraserver.Token))
}

func jiraDataCenter(f *fixture) (*tracker.Server, ticket.Tracker) {
	server := jiraserver.Start(jiraserver.Options{DataCenter: true})
	return server.Server, jira.New(jira.Settings{URL: server.URL, Project: jiraserver.Project}, f.token(jiraserver.Token))
}

func gitHub(f *fixture) (*tracker.Server, ticket.Tracker) {
	server := githubserver.Start(githubserver.Options{})
	client, err := github.New(github.Settings{URL: server.URL, Repository: githubserver.Repository}, f.token(githubserver.Token))
	f.must(err)
	return server.Server, client
}

func serviceNow(f *fixture) (*tracker.Server, ticket.Tracker) {
	server := servicenowserver.Start(servicenowserver.Options{})
	return server.Server, servicenow.New(servicenow.Settings{URL: server.URL, Username: servicenowserver.User}, f.token(servicenowserver.Token))
}

func inEachTracker(t *testing.T, test func(*fixture)) {
	for name, start := range map[string]vendor{"Jira Cloud": jiraCloud, "Jira Data Center": jiraDataCenter, "GitHub": gitHub, "ServiceNow": serviceNow} {
		t.Run(name, func(t *testing.T) { test(newFixture(t, start)) })
	}
}

// fixture is a bot with no clusters. The test changes its incidents, and makes each delivery.
type fixture struct {
	*testing.T
	bot       *bot.Bot
	incidents *store.Incidents
	kube      *kube.Server
	server    *tracker.Server
	client    ticket.Tracker
	// notifier serves destination.
	notifier    *ticket.Notifier
	destination v1alpha1.Destination
	// ahead is how far the bot's clock has been moved on.
	ahead    atomic.Int64
	replaced atomic.Bool
	badToken bool
}

const (
	channel  = "C0OPS"
	cardLink = "https://acme.slack.com/archives/C0OPS/p1700000000000100"
	wrongKey = "an-expired-token"
)

// The namespace of an incident's workload picks its route.
var routes = notify.Routes{
	{Name: "auto", Match: notify.Match{Namespaces: []string{"auto"}}, Receivers: append(notifytest.Channel(channel), notifytest.AutoTicket("ops"))},
	{Name: "asked", Match: notify.Match{Namespaces: []string{"asked"}}, Receivers: append(notifytest.Channel("C0ASKED"), notifytest.TicketOnRequest("ops"))},
	{Name: "elsewhere", Match: notify.Match{Namespaces: []string{"elsewhere"}}, Receivers: append(notifytest.Channel("C0ELSE"), notifytest.AutoTicket("other"))},
	{Name: "calm", Match: notify.Match{Namespaces: []string{"calm"}}, Receivers: []notify.Receiver{
		{Destination: v1alpha1.SlackChannel("C0CALM"), MinSeverity: v1alpha1.SeverityCritical}, notifytest.AutoTicket("ops"),
	}},
	{Name: "default", Receivers: notifytest.Channel("C0REST")},
}

func newFixture(t *testing.T, start vendor) *fixture {
	f := &fixture{T: t, kube: kube.New()}
	t.Cleanup(f.kube.Close)
	f.server, f.client = f.serve(start)

	home, err := k8s.Connect(f.kube.KubeconfigFile(t), "")
	f.must(err)
	f.incidents, err = store.NewIncidents(home, "unstick", func(string) {})
	f.must(err)
	f.bot, err = bot.New(bot.Options{Home: home, Namespace: "unstick", Policy: &remediate.Policy{}, Routes: routes, Log: zap.NewNop(), Now: f.now, Fence: f.fence})
	f.must(err)
	f.use("ops", f.client)
	stopped := make(chan error)
	go func() { stopped <- f.bot.Run(t.Context()) }()
	t.Cleanup(func() { <-stopped })
	return f
}

// use starts a new notifier, as a restart would.
func (f *fixture) use(name string, client ticket.Tracker) {
	f.notifier, f.destination = ticket.New(name, client, f.bot.Dispatcher, directory{}), v1alpha1.TicketTracker(name)
}

func (f *fixture) delivery(incident *v1alpha1.Incident) notify.Delivery {
	return f.bot.Dispatcher.Deliveries(incident, f.destination)[0]
}

// firstTicket is empty if the incident has none.
func firstTicket(incident *v1alpha1.Incident) v1alpha1.DeliveryRecord {
	return incident.Status.Delivery(v1alpha1.TicketTracker(""))
}

// changeTicket edits the record of the incident's first ticket.
func changeTicket(incident *v1alpha1.Incident, change notify.Change) {
	records := incident.Status.Deliveries
	change(&records[slices.IndexFunc(records, func(record v1alpha1.DeliveryRecord) bool { return record.Kind == v1alpha1.KindTickets })])
}

func setCard(incident *v1alpha1.Incident, channel, link string) {
	incident.Status.SetDelivery(v1alpha1.DeliveryRecord{Destination: v1alpha1.SlackChannel(channel), URL: link})
}

// directory knows one name.
type directory struct{}

func (directory) UserName(_ context.Context, user v1alpha1.Principal) (string, error) {
	if user.ID == "U0ONCALL" {
		return "On Call", nil
	}
	return "", errors.New("slack is down")
}

func (f *fixture) serve(start vendor) (*tracker.Server, ticket.Tracker) {
	server, client := start(f)
	f.Cleanup(func() {
		server.Close()
		for _, fault := range server.Faults() {
			f.Error(fault)
		}
	})
	return server, client
}

func (f *fixture) token(good string) restcall.Token {
	return func() (string, error) {
		if f.badToken {
			return wrongKey, nil
		}
		return good, nil
	}
}

// The bot's clock stands still at epoch, so that a stalled test sees no wait run out.
var epoch = time.Now().Truncate(time.Second)

func (f *fixture) now() time.Time { return epoch.Add(time.Duration(f.ahead.Load())) }

func (f *fixture) fence(ctx context.Context) (context.Context, context.CancelFunc, error) {
	if f.replaced.Load() {
		return nil, nil, errors.New("another replica leads")
	}
	return ctx, func() {}, nil
}

func (f *fixture) pass(span time.Duration) { f.ahead.Add(int64(span)) }

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) waitFor(done func() bool) {
	f.Helper()
	f.must(wait.PollUntilContextTimeout(f.Context(), time.Millisecond, 3*time.Minute, true, func(context.Context) (bool, error) { return done(), nil }))
}

// open makes an incident of the one finding, which blocks a workload in each namespace.
func (f *fixture) open(name string, namespaces ...string) {
	f.Helper()
	f.pass(time.Second)
	incident := &v1alpha1.Incident{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: v1alpha1.Diagnosis{
			Cluster: "prod", FindingID: "finding", Cause: "node-cordoned", Summary: "The only node that fits is cordoned.",
			Subject: state.Ref{Kind: "Node", Name: "a"}, Since: metav1.NewTime(f.now()), AffectedCount: len(namespaces),
		},
		Status: v1alpha1.Progress{Phase: v1alpha1.PhaseStuck, OpenedAt: metav1.NewTime(f.now())},
	}
	for _, namespace := range namespaces {
		incident.Spec.Workloads = append(incident.Spec.Workloads, state.Ref{Kind: "Deployment", Namespace: namespace, Name: "app-of-" + namespace})
		incident.Spec.Affected = append(incident.Spec.Affected, state.Ref{Kind: "Pod", Namespace: namespace, Name: "app-of-" + namespace + "-1"})
		route := routes.For(notify.Place{Namespace: namespace}, "")
		incident.Status.Routings = append(incident.Status.Routings, v1alpha1.Routing{Route: route.Name, Namespaces: []string{namespace}})
	}
	f.must(f.incidents.Create(f.Context(), incident))
	// The bot freezes an incident of a cluster that it does not have. After that it writes no more by itself.
	f.waitFor(func() bool { return f.bot.Incident(name) != nil && f.bot.Incident(name).Status.Frozen != "" })
}

// change returns once the bot has seen the change.
func (f *fixture) change(name string, change func(*v1alpha1.Incident)) {
	f.Helper()
	_, err := f.incidents.Load(f.Context())
	f.must(err)
	f.must(f.incidents.Update(f.Context(), name, func(incident *v1alpha1.Incident) error {
		change(incident)
		return nil
	}))
	f.waitFor(func() bool { return f.bot.Incident(name).Generation >= f.incidents.Get(name).Generation })
}

func (f *fixture) add(incident *v1alpha1.Incident, entry v1alpha1.Entry) {
	entry.Number, entry.At = len(incident.Status.Timeline)+1, metav1.NewTime(f.now())
	incident.Status.Timeline = append(incident.Status.Timeline, entry)
}

func (f *fixture) note(name string, words text.Text) {
	f.Helper()
	f.change(name, func(incident *v1alpha1.Incident) { f.add(incident, v1alpha1.Entry{Text: words}) })
}

func (f *fixture) end(name string, phase v1alpha1.Phase) {
	f.Helper()
	f.change(name, func(incident *v1alpha1.Incident) {
		incident.Status.Ending = &v1alpha1.Ending{Phase: phase, At: metav1.NewTime(f.now())}
	})
}

func (f *fixture) recur(name string) {
	f.Helper()
	f.pass(time.Minute)
	f.change(name, func(incident *v1alpha1.Incident) {
		incident.Status.Ending, incident.Status.OpenedAt = nil, metav1.NewTime(f.now())
		f.add(incident, v1alpha1.Entry{Text: "Reopened.", Notify: true})
	})
	f.waitFor(func() bool { return f.bot.Incident(name).Status.Frozen != "" })
}

func (f *fixture) try(name string) error {
	var failed error
	for _, delivery := range f.bot.Dispatcher.Deliveries(f.bot.Incident(name), f.destination) {
		failed = errors.Join(failed, f.notifier.Notify(f.Context(), delivery))
	}
	return failed
}

// deliver goes on, as the bot's queue does, for as long as a delivery changes the incident.
func (f *fixture) deliver(name string) {
	f.Helper()
	for range 5 {
		before := f.bot.Incident(name).Generation
		if f.must(f.try(name)); f.bot.Incident(name).Generation == before {
			return
		}
	}
	f.Fatal("each delivery brings another")
}

func (f *fixture) mustFail(name string) error {
	f.Helper()
	err := f.try(name)
	if err == nil {
		f.Fatal("the delivery succeeded")
	}
	return err
}

// ticketed opens an incident, named "one", and its ticket.
func (f *fixture) ticketed() {
	f.Helper()
	f.open("one", "auto")
	f.deliver("one")
}

func (f *fixture) ticket(name string) v1alpha1.DeliveryRecord {
	return firstTicket(f.bot.Incident(name))
}

// only returns the one ticket that there must be.
func (f *fixture) only(closed bool, comments int) tracker.Issue {
	f.Helper()
	issues := f.server.Issues()
	if len(issues) != 1 || issues[0].Closed != closed || len(issues[0].Comments) != comments {
		f.Fatalf("want one ticket with closed = %t and %d comments, got %+v", closed, comments, issues)
	}
	return issues[0]
}

func (f *fixture) mustSay(text string, phrases ...string) {
	f.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			f.Errorf("want %q in:\n%s", phrase, text)
		}
	}
}

func (f *fixture) mustNotSay(text string, phrases ...string) {
	f.Helper()
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			f.Errorf("want no %q in:\n%s", phrase, text)
		}
	}
}

// without fails the test if the steps add to the log, which is the tracker's Calls or Writes.
func (f *fixture) without(log func() []tracker.Call, steps func()) {
	f.Helper()
	before := log()
	steps()
	if diff := cmp.Diff(before, log(), cmpopts.EquateEmpty()); diff != "" {
		f.Errorf("unwanted calls:\n%s", diff)
	}
}
