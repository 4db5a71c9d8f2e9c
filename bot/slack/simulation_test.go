package slack

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/bot/attention"
	"github.com/unstick-bot/unstick/bot/command"
	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/notify/notifytest"
	"github.com/unstick-bot/unstick/bot/slack/client"
	"github.com/unstick-bot/unstick/bot/watcher"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/saved"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/store"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/people"
	"github.com/unstick-bot/unstick/test/standin/kube"
	standin "github.com/unstick-bot/unstick/test/standin/slack"
)

const grace, resolveAfter = 5 * time.Minute, 2 * time.Minute

// Each team has the namespaces that start with its name. The shop and the ml team share a channel.
var channelOfTeam = map[string]string{"shop": teamChannel, "ml": teamChannel, "bank": standin.ChannelID}

func mentionOf(team string) string { return "S0" + strings.ToUpper(team) }

// problem is a workload whose pods cannot be scheduled.
type problem struct {
	namespace, name string
	pods            int
	// shared is set for the one cause that blocks any number of workloads. Any other problem is a finding of its own.
	shared bool
	// ready counts its other pods, and labels are on them all, as JSON members.
	ready  int
	labels string
	// claims counts the PVCs that each pod mounts and that do not exist. They are then all that is wrong.
	claims int
	since  time.Time
}

func (p problem) key() string { return p.namespace + "/" + p.name }

func (p problem) team() string {
	team, _, _ := strings.Cut(p.namespace, "-")
	return team
}

func (p problem) objects() []string {
	selector := `"disk": "none"`
	if p.shared {
		selector = `"cloud.google.com/compute-class": "gcs-to-hdml-compute-class"`
	}
	var pods, volumes []string
	for i := range p.claims {
		selector, volumes = "", append(volumes, fmt.Sprintf(`{"name": "v%[1]d", "persistentVolumeClaim": {"claimName": "data-%[1]d"}}`, i))
	}
	for i := range p.pods + p.ready {
		node, status := "", `"phase": "Pending", "conditions": [{"type": "PodScheduled", "status": "False", "lastTransitionTime": "SINCE"}]`
		if i >= p.pods {
			node, status = "big", `"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]`
		}
		pods = append(pods, strings.ReplaceAll(fmt.Sprintf(`{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "%[1]s-%[3]d", "namespace": %[2]q,
  "labels": {%[7]s}, "creationTimestamp": "SINCE", "ownerReferences": [{"apiVersion": "example.com/v1", "kind": "Server", "name": %[1]q, "controller": true}]},
  "spec": {"nodeName": %[4]q, "nodeSelector": {%[5]s}, "containers": [{"name": "main"}], "volumes": [%[8]s]}, "status": {%[6]s}}`,
			p.name, p.namespace, i, node, selector, status, p.labels, strings.Join(volumes, ",")), "SINCE", p.since.Format(time.RFC3339)))
	}
	return pods
}

// simulation runs the real diagnosis, watcher, store and channels, one step at a time, on the workspace's clock.
type simulation struct {
	*workspace
	home     *k8s.Client
	problems map[string]problem
	// unreadable is a kind that the bot cannot read, or nil.
	unreadable *state.Kind
	// cluster is nil once the problems have changed.
	cluster   *state.Cluster
	incidents *incidents.Store
	router    notify.Router
	policy    *remediate.Policy
	watcher   *watcher.Watcher
	passAt    time.Time
	buttons   *command.Handler
}

func newSimulation(t *testing.T, changes ...func(notify.Routes)) *simulation {
	t.Helper()
	s := &simulation{workspace: newWorkspace(t), problems: map[string]problem{}, policy: &remediate.Policy{Approvers: people.Approvers("U0APPROVER")}}
	s.routes = nil
	for _, team := range []string{"shop", "ml", "bank"} {
		s.routes = append(s.routes, notify.Route{
			Name: team, Match: notify.Match{Namespaces: []string{team + "*"}},
			Receivers: append(notifytest.Channel(channelOfTeam[team], mentionOf(team)), notifytest.TicketOnRequest("ops")),
		})
	}
	s.routes = append(s.routes, notify.Route{Name: "default"})
	for _, change := range changes {
		change(s.routes)
	}
	server := kube.New()
	t.Cleanup(server.Close)
	var err error
	s.home, err = k8s.Connect(server.KubeconfigFile(t), "")
	s.must(err)
	s.restart()
	return s
}

func (s *simulation) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// restart forgets all but what is stored.
func (s *simulation) restart() {
	log := zap.NewNop()
	var err error
	s.incidents, err = incidents.NewStore(s.home, "unstick", s.policy, log, s.now)
	s.must(err)
	_, err = s.incidents.Load(s.t.Context())
	s.must(err)
	s.router = notify.Router{Routes: s.routes, Namespaces: func(string, string) (*corev1.Namespace, bool) { return nil, true }}
	describe := func(finding *remediate.Assessment) v1alpha1.Diagnosis {
		return s.router.Describe("prod", finding, incidents.NewPresenter(s.policy, nil, store.PauseState{}, s.now()))
	}
	s.passAt, s.watcher = s.now(), watcher.New(watcher.Config{
		Cluster: "prod", Facts: s, Incidents: s.incidents, Policy: s.policy, Routes: s.routes, Log: log, Now: s.now,
		Alerting:  watcher.Alerting{GracePeriod: grace, ResolveAfter: resolveAfter},
		Describer: func() func(*remediate.Assessment) v1alpha1.Diagnosis { return describe },
	})
	s.buttons = command.New(command.Config{Router: s.router, Incidents: s.incidents, Attention: &attention.Requests{Incidents: s.incidents, Now: s.now}})
	api := client.New(client.Settings{BotToken: standin.BotToken, AppToken: standin.AppToken, APIURL: s.APIURL()}, log)
	app, dispatcher := New(api, client.NewDirectory(api, s.now), log), notify.NewDispatcher(s, s.routes, s.now, log)
	s.channels = nil
	for _, id := range []string{standin.ChannelID, teamChannel} {
		c := app.newChannel(v1alpha1.SlackChannel(id), dispatcher, Storms{Limit: 3, Digests: s.workspace}, s.now)
		s.channels = append(s.channels, c)
		s.incidents.OnChange(c.changed)
	}
}

func (s *simulation) Incidents() []*v1alpha1.Incident { return s.incidents.All() }

func (s *simulation) Incident(name string) *v1alpha1.Incident { return s.incidents.Get(name) }

func (s *simulation) View(incident *v1alpha1.Incident) notify.View {
	return s.router.View(incident, incidents.Offers(incident))
}

func (s *simulation) UpdateStatus(ctx context.Context, name string, change func(*v1alpha1.Progress) error) error {
	return s.incidents.Update(ctx, name, func(incident *v1alpha1.Incident) error { return change(&incident.Status) })
}

// Run implements watcher.Source.
func (s *simulation) Run(ctx context.Context, scope diagnose.Scope, evaluate func(*diagnose.Facts)) error {
	if s.cluster == nil {
		objects := []string{`{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "big", "creationTimestamp": "2020-01-01T00:00:00Z"},
  "status": {"allocatable": {"cpu": "8", "pods": "1000"}, "conditions": [{"type": "Ready", "status": "True"}]}}`}
		for _, key := range slices.Sorted(maps.Keys(s.problems)) {
			objects = append(objects, s.problems[key].objects()...)
		}
		input, err := saved.Load([]string{"-"}, strings.NewReader(`{"apiVersion": "v1", "kind": "List", "items": [`+strings.Join(objects, ",")+"]}"), nil)
		s.must(err)
		s.cluster = input.Cluster
		for _, kind := range state.Kinds {
			s.cluster.SetCoverage(kind, state.Coverage{Completeness: state.Complete})
		}
		if s.unreadable != nil {
			s.cluster.SetCoverage(s.unreadable, state.Coverage{Completeness: state.Unreadable, Reason: "forbidden"})
		}
	}
	return gather.Gatherer{ClusterName: "prod", Now: s.now, Source: gather.Saved(s.cluster)}.Run(ctx, scope, evaluate)
}

// stick starts a problem, or changes one that goes on.
func (s *simulation) stick(p problem) {
	p.since = s.now().Truncate(time.Second)
	if known, goesOn := s.problems[p.key()]; goesOn {
		p.since = known.since
	}
	s.problems[p.key()], s.cluster, s.passAt = p, nil, s.now()
}

// stickMany starts problems of one pod each, spread over some of a team's namespaces.
func (s *simulation) stickMany(team, prefix string, count, namespaces int) {
	for i := range count {
		s.stick(problem{namespace: fmt.Sprint(team, "-", i%namespaces), name: fmt.Sprint(prefix, i), pods: 1})
	}
}

// clear ends the problems whose NAMESPACE/NAME starts with the prefix.
func (s *simulation) clear(prefix string) {
	maps.DeleteFunc(s.problems, func(key string, _ problem) bool { return strings.HasPrefix(key, prefix) })
	s.cluster, s.passAt = nil, s.now()
}

func (s *simulation) runFor(span time.Duration) {
	s.t.Helper()
	for end := s.now().Add(span); s.now().Before(end); {
		if !s.now().Before(s.passAt) {
			delay, err := s.watcher.Pass(s.t.Context())
			s.must(err)
			s.passAt = s.now().Add(delay)
		}
		pause := min(end.Sub(s.now()), s.passAt.Sub(s.now()))
		for _, c := range s.channels {
			pause = min(pause, c.step(s.t.Context()))
		}
		s.elapsed.Add(int64(max(pause, time.Millisecond)))
	}
}

// post is a message or a reply as it was first sent, which is all that can notify anyone.
type post struct {
	at   time.Time
	text string
	// parent is the card or the digest, as it stands now.
	parent standin.Message
}

// postsTo returns the posts since a time that mentioned the team, oldest first.
func (s *simulation) postsTo(team string, since time.Time) []post {
	var posts []post
	for _, message := range s.Messages(channelOfTeam[team]) {
		for _, each := range append(s.Thread(message.TS), message) {
			first := append(slices.Clone(each.Revisions), each)[0].PlainText()
			if strings.Contains(first, mentionOf(team)) && !each.Posted.Before(since) {
				posts = append(posts, post{each.Posted, first, message})
			}
		}
	}
	slices.SortStableFunc(posts, func(a, b post) int { return a.at.Compare(b.at) })
	return posts
}

// mustTell runs for a while, in which the team must get one post for each of the phrases, with that phrase in it, and no other.
func (s *simulation) mustTell(team string, span time.Duration, phrases ...string) []post {
	s.t.Helper()
	since := s.now()
	s.runFor(span)
	return s.mustHaveTold(team, since, phrases...)
}

func (s *simulation) mustHaveTold(team string, since time.Time, phrases ...string) []post {
	s.t.Helper()
	posts := s.postsTo(team, since)
	if !slices.EqualFunc(posts, phrases, func(p post, phrase string) bool { return strings.Contains(p.text, phrase) }) {
		var texts []string
		for _, p := range posts {
			texts = append(texts, p.at.Sub(epoch).String()+" "+p.text)
		}
		s.t.Fatalf("want %s told %q, got %d posts:\n%s", team, phrases, len(posts), strings.Join(texts, "\n---\n"))
	}
	return posts
}

// incidentOn returns the name of a card's incident, or "" for any other message.
func incidentOn(card standin.Message) string {
	for _, button := range card.Buttons() {
		if button.ActionID == detailsAction {
			return button.Value
		}
	}
	return ""
}

func (s *simulation) press(card standin.Message, request grammar.Request) command.Response {
	caller := command.Caller{Principal: people.Slack("U0SOMEONE"), Channel: v1alpha1.SlackChannel(card.Channel)}
	return s.buttons.Press(s.t.Context(), caller, request)
}

func (s *simulation) snooze(card standin.Message, span time.Duration) command.Response {
	return s.press(card, grammar.Snooze{Incident: incidentOn(card), Duration: span})
}
