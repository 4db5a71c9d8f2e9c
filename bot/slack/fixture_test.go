package slack

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/zap"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/bot/health"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/notify/notifytest"
	"github.com/unstick-bot/unstick/bot/slack/client"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/lease"
	"github.com/unstick-bot/unstick/k8s/state"
	standin "github.com/unstick-bot/unstick/test/standin/slack"
)

// saying returns a delivery with the text in every place that a cluster can reach.
func saying(words string, times int) notify.View {
	texts := slices.Repeat([]text.Text{text.Plain(words)}, times)
	offer := v1alpha1.Offer{Summary: text.Plain(words), Check: text.Plain(words), Owner: &v1alpha1.Owner{Warning: text.Plain(words), Commit: text.Plain(words)}}
	incident := &v1alpha1.Incident{
		Spec: v1alpha1.Diagnosis{
			Cluster: "prod", Cause: "unknown", Summary: text.Plain(words), Chain: texts, Evidence: texts, Withheld: texts, Offers: []v1alpha1.Offer{offer},
			Affected: []state.Ref{{Kind: "Pod", Name: words}}, AffectedCount: 1, Workloads: []state.Ref{{Kind: "Pod", Name: words}},
			Advice: slices.Repeat([]v1alpha1.Advice{{Text: text.Plain(words), Command: text.Plain(words)}}, times), Gaps: []v1alpha1.Gap{{What: text.Plain(words), Reason: words}},
		},
		Status: v1alpha1.Progress{
			Phase: v1alpha1.PhaseStuck, WaitingFor: text.Plain(words), Timeline: []v1alpha1.Entry{{Number: 1, Text: text.Plain(words)}}, Deliveries: []v1alpha1.DeliveryRecord{{Destination: v1alpha1.TicketTracker("ops"), Failure: words}},
		},
	}
	incident.Name, incident.UID = "one", "one"
	return notify.View{Incident: incident, Offers: incident.Spec.Offers}
}

const teamChannel = "C0TEAM"

// workspace runs channels against the stand-in, with its rate limits, on a clock of its own. It keeps incidents as the bot would.
type workspace struct {
	*standin.Server
	t          testing.TB
	app        *App
	channels   []*channel
	routes     notify.Routes
	elapsed    atomic.Int64
	stored     map[string]*v1alpha1.Incident
	digests    v1alpha1.Digests
	dispatcher *notify.Dispatcher
	// storeFailure is what each write of the digests meets.
	storeFailure error
	storeWrites  int
	// replaced is set while another replica leads.
	replaced bool
}

var epoch = time.Date(2027, 1, 1, 3, 0, 0, 0, time.UTC)

func (w *workspace) now() time.Time { return epoch.Add(time.Duration(w.elapsed.Load())) }

func newWorkspace(t testing.TB) *workspace {
	t.Helper()
	w := &workspace{t: t, stored: map[string]*v1alpha1.Incident{}, routes: notify.Routes{
		{Name: "team", Receivers: notifytest.Channel(teamChannel, "S0TEAM", "U0LEAD")}, {Name: "default", Receivers: notifytest.Channel(standin.ChannelID)},
	}}
	var err error
	if w.Server, err = standin.Start(standin.Options{Now: w.now, Channels: map[string]string{teamChannel: "team"}}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		for _, fault := range w.Faults() {
			t.Errorf("Slack would refuse this: %s", fault)
		}
		w.Close()
	})
	w.restart()
	return w
}

// restart forgets all but what is stored.
func (w *workspace) restart(otherChannels ...string) {
	api := client.New(client.Settings{BotToken: standin.BotToken, AppToken: standin.AppToken, APIURL: w.APIURL()}, zap.NewNop())
	w.app = New(api, client.NewDirectory(api, w.now), zap.NewNop())
	w.channels, w.dispatcher = nil, notify.NewDispatcher(w, w.routes, w.now, zap.NewNop())
	for _, id := range append(otherChannels, standin.ChannelID, teamChannel) {
		w.channels = append(w.channels, w.app.newChannel(v1alpha1.SlackChannel(id), w.dispatcher, Storms{Digests: w}, w.now))
	}
}

func (w *workspace) Incidents() []*v1alpha1.Incident {
	return slices.SortedFunc(maps.Values(w.stored), func(a, b *v1alpha1.Incident) int { return strings.Compare(a.Name, b.Name) })
}

func (w *workspace) Incident(name string) *v1alpha1.Incident { return w.stored[name] }

func (w *workspace) Fenced(ctx context.Context) (context.Context, context.CancelFunc, error) {
	if w.replaced {
		return nil, nil, lease.ErrNotLeading
	}
	return ctx, func() {}, nil
}

// OnChange is not needed, since put tells the channels itself.
func (*workspace) OnChange(func(string)) {}

// View has no router, and so hides nothing.
func (w *workspace) View(incident *v1alpha1.Incident) notify.View {
	return notify.View{Incident: incident, Offers: incident.Spec.Offers, Audiences: w.routes.Audiences(incident)}
}

func (w *workspace) UpdateStatus(_ context.Context, name string, change func(*v1alpha1.Progress) error) error {
	next := w.stored[name].DeepCopy()
	err := change(&next.Status)
	if err == nil {
		w.put(next)
	}
	return err
}

// health is the default channel's.
func (w *workspace) health() health.Destination {
	all := w.dispatcher.Health()
	return all[slices.IndexFunc(all, func(each health.Destination) bool { return each.ID.Name == standin.ChannelID })]
}

func (w *workspace) Read(context.Context) (v1alpha1.Digests, error) {
	return *w.digests.DeepCopy(), nil
}

func (w *workspace) Update(ctx context.Context, change func(*v1alpha1.Digests) error) (v1alpha1.Digests, error) {
	w.storeWrites++
	next := w.digests.DeepCopy()
	if err := cmp.Or(w.storeFailure, change(next)); err != nil {
		return v1alpha1.Digests{}, err
	}
	w.digests = *next
	return w.Read(ctx)
}

func (w *workspace) put(incident *v1alpha1.Incident) {
	w.stored[incident.Name] = incident
	for _, c := range w.channels {
		c.changed(incident.Name)
	}
}

func (w *workspace) change(name string, change func(*v1alpha1.Incident)) {
	next := w.stored[name].DeepCopy()
	change(next)
	w.put(next)
}

// open adds incidents named prefix-0 and up.
func (w *workspace) open(prefix string, count int, changes ...func(*v1alpha1.Incident)) {
	for i := range count {
		name, now := fmt.Sprint(prefix, "-", i), metav1.NewTime(w.now())
		incident := &v1alpha1.Incident{
			ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name)},
			Spec:       v1alpha1.Diagnosis{Cluster: "prod", Cause: "insufficient-resources", Summary: text.Sprintf("%s lacks room.", name), AffectedCount: 2, Since: now},
			Status:     v1alpha1.Progress{Phase: v1alpha1.PhaseStuck, OpenedAt: now},
		}
		routedTo("default")(incident)
		for _, change := range changes {
			change(incident)
		}
		w.put(incident)
	}
}

func (w *workspace) end(incident *v1alpha1.Incident) {
	now := metav1.NewTime(w.now())
	incident.Status.Phase, incident.Status.ClearedAt, incident.Status.Ending = v1alpha1.PhaseResolved, &now, &v1alpha1.Ending{Phase: v1alpha1.PhaseResolved, At: now}
}

// runFor steps the channels whenever they ask, and returns the default channel's cards and digests.
func (w *workspace) runFor(span time.Duration) []standin.Message {
	w.t.Helper()
	end := w.now().Add(span)
	for steps := 0; w.now().Before(end); steps++ {
		if steps > 100_000 {
			w.t.Fatal("the channels never go idle")
		}
		pause := end.Sub(w.now())
		for _, c := range w.channels {
			pause = min(pause, c.step(w.t.Context()))
		}
		w.elapsed.Add(int64(max(pause, time.Millisecond)))
	}
	return w.Messages(standin.ChannelID)
}

func (w *workspace) mustSay(message standin.Message, phrases ...string) {
	w.t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(message.PlainText(), phrase) {
			w.t.Errorf("want %q in:\n%s", phrase, message.PlainText())
		}
	}
}

func (w *workspace) mustHave(messages []standin.Message, want int) []standin.Message {
	w.t.Helper()
	if len(messages) != want {
		var texts []string
		for _, message := range messages {
			texts = append(texts, message.Text)
		}
		w.t.Fatalf("got %d messages, want %d: %q", len(messages), want, texts)
	}
	return messages
}
