package bench

import (
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/bot/runner"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/standin/slack"
)

// measureFixes has as many fixes checked at once as the bot allows. A dry run checks a fix as it would before a write.
func measureFixes(t *testing.T, results *table) {
	const fixes = runner.WorkersPerCluster
	server := &costliestChecks{replay: startReplay(t, newCluster(*seed, largest).allObjects()), together: make(chan struct{})}
	front := httptest.NewServer(server)
	t.Cleanup(front.Close)
	kubeconfig := regexp.MustCompile(`http://[\d.:]+`).ReplaceAll(must(os.ReadFile(server.kubeconfig))(t), []byte(front.URL))

	c := offlineConfig(botNamespace)
	c.Storm.Incidents, c.Policy.DryRun = 1000, true
	b := startBot(t, environment(t, writeFile(t, kubeconfig)), c)
	var cards []slack.Message
	lab.WaitFor(t, "an offer of each fix", func() bool {
		cards = slices.DeleteFunc(b.slack.Messages(slack.ChannelID), func(card slack.Message) bool {
			return !strings.Contains(card.PlainText(), "label node ")
		})
		return len(cards) >= fixes
	})

	before, began := b.peakMemory(t), time.Now()
	server.checking.Store(true)
	for _, card := range cards[:fixes] {
		must(b.slack.Click(onCall, card, "approve"))(t)
	}
	lab.WaitFor(t, "each check to pass", func() bool {
		log := string(must(os.ReadFile(b.LogPath()))(t))
		if strings.Contains(log, `"kind":"Refusal"`) {
			t.Fatal("a fix was refused")
		}
		return strings.Count(log, `"kind":"DryRun"`) >= fixes
	})
	peak := b.peakMemory(t)
	results.judge("replay: 5,000 nodes, bot, peak with four fixes checked", "under 400 MiB", peak < 400,
		"%.0f MiB, in %.1f s; %.0f MiB before", peak, time.Since(began).Seconds(), before)
}

// costliestChecks is a replay on which each check has to list every kind whole, and all of them list the pods at once.
type costliestChecks struct {
	*replay
	checking atomic.Bool
	lists    atomic.Int64
	together chan struct{}
}

func (c *costliestChecks) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	switch query := request.URL.Query(); {
	case !c.checking.Load() || c.byPath[request.URL.Path] == nil || query.Has("watch") || query.Has("continue"):
	case strings.Contains(request.Header.Get("Accept"), "as=PartialObjectMetadataList"):
		w.WriteHeader(http.StatusNotAcceptable)
		return
	case request.URL.Path != routeOf(state.Pods):
	case c.lists.Add(1) == runner.WorkersPerCluster:
		close(c.together)
	default:
		select {
		case <-c.together:
		case <-request.Context().Done():
		}
	}
	c.replay.ServeHTTP(w, request)
}
