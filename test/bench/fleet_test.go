package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/standin/slack"
)

var memberSize = size{nodes: 100, pods: 3_000, stuckPods: 30, shapes: 3}

const (
	fleetSize     = 100
	memberChanges = 5
	// fleetGrace is short so that cards can be timed, and long enough that the bot paces itself as with the default.
	fleetGrace = 10 * time.Second
	// So many members hang, and as many storm: each of those gets stormProblems at once, and changes ten times as fast.
	troubled      = 10
	stormProblems = 100
	// The cards are spread over more time than it takes the bot to report the members that hang.
	fleetCards     = 50
	fleetCardEvery = 2 * time.Second
)

// fleet is many replayed clusters, and a lab that holds the bot's lease and Incidents.
type fleet struct {
	home    *lab.Lab
	members []*member
	slack   *slack.Server
	// incidents is how many each member should have by now.
	incidents map[string]int
}

func measureFleet(t *testing.T, results *table) {
	const what = "fleet: 100 clusters, "
	f, env := startFleet(t)
	leader := startDaemon(t, env, botReady, *unstickPath, "run")
	f.awaitWatched(t, leader, 1)
	standby := startDaemon(t, env, "", *unstickPath, "run")
	f.churn(t)
	f.checkIncidents(t)
	opened := time.Now()
	f.awaitQuietChannel(t)

	const span = 30 * time.Second
	before := f.changesSent()
	busy := leader.shareOfCore(t, span)
	each := float64(f.changesSent()-before) / span.Seconds() / fleetSize
	results.judge(what+"5 pod changes a second each", "under 50% of a core", busy < 50 && each > memberChanges-0.1, "%.0f%% at %.1f a second", busy, each)
	peak := leader.peakMemory(t)
	results.judge(what+"peak memory", "under 1 GiB", peak < 1024, "%.0f MiB", peak)

	if err := leader.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	standby.awaitLog(t, `"leading"`)
	tookOver := time.Now()
	f.awaitWatched(t, standby, 2)
	again := time.Since(tookOver).Seconds()
	results.judge(what+"takeover to all watched", "30 s", again <= 30, "%.1f s, and %.1f s of CPU", again, standby.cpuTime(t))

	// Within a minute of a member's first problems, one more would make a storm there and get no card.
	time.Sleep(time.Until(opened.Add(time.Minute - fleetGrace + 2*time.Second)))
	began, cpuBefore := time.Now(), standby.cpuTime(t)
	delays := f.timeCardsInTrouble(t)
	busy = 100 * (standby.cpuTime(t) - cpuBefore) / time.Since(began).Seconds()
	t.Logf("end of grace to card: %.2f s", delays)
	lost := fleetCards - len(delays)
	results.judge(what+"10 hang and 10 storm: the others' cards", "3 s from the end of grace", lost == 0 && slices.Max(delays) < 3,
		"worst %.2f s, median %.2f s of %d; %d more got no card", slices.Max(delays), median(delays), len(delays), lost)
	f.checkIncidents(t)
	peak = standby.peakMemory(t)
	results.judge(what+"peak memory in that trouble", "under 1 GiB", peak < 1024, "%.0f MiB, and %.0f%% of a core", peak, busy)
}

// startFleet also returns the environment of a bot that serves it, with every cluster's cards in one channel.
func startFleet(t *testing.T) (f *fleet, env []string) {
	f = &fleet{home: lab.Start(t), incidents: map[string]int{}}
	f.home.Namespace(t, botNamespace)
	f.home.Apply(t, string(must(os.ReadFile("../../deploy/crd/unstick-bot.github.io_incidents.yaml"))(t)))
	c := offlineConfig(botNamespace)
	c.GracePeriod.Duration = fleetGrace
	for i := range uint64(fleetSize) {
		m := startMember(t, fmt.Sprintf("cluster-%02d", i), newCluster(*seed*fleetSize+i, memberSize))
		f.members, f.incidents[m.name] = append(f.members, m), memberSize.shapes
		c.Clusters = append(c.Clusters, config.Cluster{Name: m.name, Kubeconfig: m.kubeconfig})
	}
	f.slack, env = withSlack(t, environment(t, f.home.Kubeconfig), c)
	return f, env
}

// awaitWatched waits until the bot has read and diagnosed every cluster, and each member has had so many watches of pods.
func (f *fleet) awaitWatched(t *testing.T, bot daemon, watches int64) {
	lab.WaitFor(t, "every cluster to be watched", func() bool {
		return strings.Count(string(must(os.ReadFile(bot.LogPath()))(t)), botReady) > fleetSize &&
			!slices.ContainsFunc(f.members, func(m *member) bool { return m.podWatches.Load() < watches })
	})
}

// churn goes on until the test ends. The members are out of step, so that the bot never handles two changes together.
func (f *fleet) churn(t *testing.T) {
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	began := time.Now()
	for i, m := range f.members {
		m.changesPerSecond.Store(memberChanges)
		running.Go(func() { m.churn(t.Context(), began.Add(time.Duration(i)*time.Second/(fleetSize*memberChanges))) })
	}
}

func (f *fleet) changesSent() (sum int64) {
	for _, m := range f.members {
		sum += m.changesSent.Load()
	}
	return sum
}

// checkIncidents waits until each member has an incident for each of its problems, and fails if any has more.
func (f *fleet) checkIncidents(t *testing.T) {
	var got map[string]int
	lab.WaitFor(t, "an incident for each problem", func() bool {
		time.Sleep(time.Second)
		request := f.home.Client.CoreV1().RESTClient().Get().AbsPath("apis", v1alpha1.GroupVersion.String(), "incidents")
		var list v1alpha1.IncidentList
		if err := json.Unmarshal(must(request.DoRaw(t.Context()))(t), &list); err != nil {
			t.Fatal(err)
		}
		got = map[string]int{}
		for _, incident := range list.Items {
			got[incident.Spec.Cluster]++
		}
		return !slices.ContainsFunc(f.members, func(m *member) bool { return got[m.name] < f.incidents[m.name] })
	})
	if diff := cmp.Diff(f.incidents, got); diff != "" {
		t.Fatalf("incidents by cluster (-want +got):\n%s", diff)
	}
}

func (f *fleet) awaitQuietChannel(t *testing.T) {
	lab.WaitFor(t, "the first problems to be posted", func() bool {
		posts := f.slack.Messages(slack.ChannelID)
		return len(posts) > 0 && time.Since(posts[len(posts)-1].Posted) > 5*time.Second
	})
}

// timeCardsInTrouble gives one calm member after another a problem, while others hang or storm. It leaves out any that gets no card.
func (f *fleet) timeCardsInTrouble(t *testing.T) (seconds []float64) {
	hanging, storming, calm := f.members[:troubled], f.members[troubled:2*troubled], f.members[2*troubled:]
	for _, m := range hanging {
		m.hung.Store(true)
		f.incidents[m.name]++
	}
	for _, m := range storming {
		m.changesPerSecond.Store(10 * memberChanges)
		for i := range stormProblems {
			m.addStuckPod(t.Context(), m.cluster.namespaces[i%len(m.cluster.namespaces)], fmt.Sprintf("storm-%d", i))
		}
		f.incidents[m.name] += stormProblems
	}
	var due []time.Time
	for i, m := range calm[:fleetCards] {
		due = append(due, m.addStuckPod(t.Context(), m.cluster.namespaces[0], latecomer(i)).Add(fleetGrace))
		f.incidents[m.name]++
		time.Sleep(fleetCardEvery)
	}
	var card slack.Message
	hasCard := func(i int) bool {
		cards := slices.DeleteFunc(f.slack.Messages(slack.ChannelID), func(m slack.Message) bool { return strings.Contains(m.Text, "at once") })
		return find(cards, &card, latecomer(i))
	}
	waiting, cancel := context.WithTimeout(t.Context(), 3*fleetGrace)
	defer cancel()
	for i := range due {
		if f.slack.WaitFor(waiting, func() bool { return hasCard(i) }) == nil {
			seconds = append(seconds, card.Posted.Sub(due[i]).Seconds())
		}
	}
	if len(seconds) == 0 {
		t.Fatal("no calm cluster got a card")
	}
	return seconds
}
