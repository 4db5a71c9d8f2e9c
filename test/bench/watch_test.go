package bench

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/unstick-bot/unstick/cmd/config"
)

// kwatchConfig turns off all that would listen, or reach past the API server.
const kwatchConfig = `
upgrader: {disableUpdateCheck: true}
healthCheck: {enabled: false}
pvcMonitor: {enabled: false}
`

const botReady = `"watching"`

// botConfig readies the lab for a bot with a namespace of its own.
func (l *filledLab) botConfig(t *testing.T, namespace string) *config.Config {
	l.addStuck(t)
	l.Namespace(t, namespace)
	l.Apply(t, string(must(os.ReadFile("../../deploy/crd/unstick-bot.github.io_incidents.yaml"))(t)))
	return offlineConfig(namespace)
}

func offlineConfig(namespace string) *config.Config {
	c := config.Default()
	c.Namespace, c.Cloud.Disabled = namespace, true
	return c
}

// measureWatch has every watcher live through one restart of the API server, after which each must list again.
func (l *filledLab) measureWatch(t *testing.T, results *table) {
	kwatch, absent := exec.LookPath("kwatch")
	type pair struct {
		what         string
		ours, theirs daemon
	}
	var pairs []pair
	var all []daemon
	for _, streaming := range []bool{true, false} {
		namespace := fmt.Sprint("watch-", streaming)
		env := append(slices.Clip(l.env), fmt.Sprint("KUBE_FEATURE_WatchListClient=", streaming))
		p := pair{what: fmt.Sprint("lab: watch, WatchListClient=", streaming)}
		p.ours = startDaemon(t, withConfig(t, env, l.botConfig(t, namespace)), botReady, *unstickPath, "run")
		all = append(all, p.ours)
		if absent == nil {
			p.theirs = startDaemon(t, append(env, "POD_NAMESPACE="+namespace, "CONFIG_FILE="+writeFile(t, []byte(kwatchConfig))), "starting workers", kwatch)
			all = append(all, p.theirs)
		}
		pairs = append(pairs, p)
	}
	report := func(when string) {
		for _, p := range pairs {
			if absent != nil {
				results.note(p.what+when, "%.0f MiB; kwatch is not on PATH", p.ours.peakMemory(t))
			} else {
				ours, theirs := p.ours.peakMemory(t), p.theirs.peakMemory(t)
				results.judge(p.what+when, "6x smaller than kwatch", theirs >= 6*ours, "%.0f MiB against %.0f MiB: %s", ours, theirs, times(theirs/ours))
			}
		}
	}
	all[len(all)-1].settle(t)
	report(", peak")

	if err := l.RestartAPIServer(); err != nil {
		t.Fatal(err)
	}
	l.WaitFor(t, "the scheduler and every watcher to watch pods again", func() bool { return l.metric(t, podWatches) > len(all) })
	all[len(all)-1].settle(t)
	t.Logf("pages of pods listed since the restart: %d", l.metric(t, podLists))
	report(", peak with a relist")
}

var (
	podWatches = regexp.MustCompile(`(?m)^apiserver_longrunning_requests\{.*resource="pods",scope="cluster".*verb="WATCH".*\} (\d+)$`)
	podLists   = regexp.MustCompile(`(?m)^apiserver_request_total\{code="200".*resource="pods",scope="cluster".*verb="LIST".*\} (\d+)$`)
)

// metric adds up the API server's own series that match.
func (l *filledLab) metric(t *testing.T, series *regexp.Regexp) (total int) {
	metrics := must(l.Client.CoreV1().RESTClient().Get().AbsPath("/metrics").DoRaw(t.Context()))(t)
	for _, match := range series.FindAllSubmatch(metrics, -1) {
		total += must(strconv.Atoi(string(match[1])))(t)
	}
	return total
}
