package bench

import (
	"sync"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/test/lab"
)

// longestRest is how long after one pass the bot may put off the next.
const longestRest = 5 * time.Second

// scaled is what a cluster of one size costs.
type scaled struct {
	command cost
	// pass is in seconds, memory in MiB and busy in percent of a core.
	pass, memory, busy float64
}

func measureScale(t *testing.T, results *table) {
	// Each is a test of its own, so that its programs and its memory are let go.
	var small, large scaled
	t.Run("1x", func(t *testing.T) { small = measureReplay(t, tenth) })
	t.Run("10x", func(t *testing.T) { large = measureReplay(t, largest) })
	if small.memory == 0 || large.memory == 0 {
		return
	}
	const what = "replay: 5,000 nodes, "
	results.judge(what+"bot, peak with a relist", "under 400 MiB", large.memory < 400, "%.0f MiB", large.memory)
	results.judge(what+"diagnose, memory", "under 400 MiB", large.command.memory < 400, "%.0f MiB, in %.1f s", large.command.memory, large.command.wall)
	results.judge(what+"CPU time of a full pass", "under 1 s", large.pass < 1, "%.2f s", large.pass)
	results.note(what+"bot, 50 pod changes a second", "%.0f%% of a core", large.busy)
	growth := func(of, unit string, from, to float64) {
		results.judge("replay: 1x to 10x, "+of, "at most 12x", to <= 12*from, "%.3g to %.3g %s: %s", from, to, unit, times(to/from))
	}
	growth("bot's memory", "MiB", small.memory, large.memory)
	growth("diagnose's CPU time", "s", small.command.cpu, large.command.cpu)
	growth("CPU time of a full pass", "s", small.pass, large.pass)
}

func measureReplay(t *testing.T, s size) (result scaled) {
	server := startReplay(t, newCluster(*seed, s).allObjects())
	env := environment(t, server.kubeconfig)
	result.command = diagnoseOften(t, withConfig(t, env, offlineConfig(botNamespace)), s.shapes)

	b := startBot(t, env, offlineConfig(botNamespace))
	lab.WaitFor(t, "the first message", func() bool { return len(b.slack.Calls("chat.postMessage")) > 0 })
	b.settle(t)
	result.pass = b.meanPass(t, server, 6)

	var churning sync.WaitGroup
	churning.Go(func() {
		tick := time.Tick(time.Second / changesPerSecond)
		for range 10 * changesPerSecond {
			<-tick
			server.changes <- struct{}{}
		}
	})
	result.busy = b.shareOfCore(t, 10*time.Second)
	churning.Wait()
	t.Logf("%.0f MiB before the relist", b.peakMemory(t))

	server.expire()
	lab.WaitFor(t, "a second watch of pods", func() bool { return server.podWatches.Load() == 2 })
	b.ask(t, 1, s.shapes)
	b.settle(t)
	result.memory = b.peakMemory(t)
	return result
}

// meanPass gives the bot's CPU time after one change. Some passes meet a garbage collection and some do not, so the mean is what counts.
func (b slackBot) meanPass(t *testing.T, server *replay, samples int) (mean float64) {
	passes := make([]float64, samples)
	for i := range passes {
		time.Sleep(longestRest)
		passes[i] = b.cpuTimeOf(t, func() { server.changes <- struct{}{} })
		mean += passes[i] / float64(samples)
	}
	t.Logf("passes of %.3f s", passes)
	return mean
}
