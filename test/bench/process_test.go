package bench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/test/lab"
)

const mebibyte = 1 << 20

// environment is all that a measured program is given. Its proxy refuses, and reports, any request that would leave loopback.
func environment(t *testing.T, kubeconfig string) []string {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("a measured program asked for %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(proxy.Close)
	return []string{"HOME=" + t.TempDir(), "KUBECONFIG=" + kubeconfig, "HTTP_PROXY=" + proxy.URL, "HTTPS_PROXY=" + proxy.URL}
}

func writeFile(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func withConfig(t *testing.T, env []string, c *config.Config) []string {
	return append(slices.Clip(env), "UNSTICK_CONFIG="+writeFile(t, must(json.Marshal(c))(t)))
}

// cost is what a command took, in seconds and in MiB of peak resident memory.
type cost struct {
	wall, cpu, memory float64
	output            []byte
}

// runOnce goes through GNU time, since Linux counts the memory of whoever starts a program into that program's peak.
func runOnce(t *testing.T, env []string, arguments ...string) cost {
	t.Helper()
	usage := writeFile(t, nil)
	command := exec.Command(lab.Program(t, "time"), append([]string{"--quiet", "--format=%U %S %M", "--output=" + usage}, arguments...)...)
	var stderr strings.Builder
	command.Env, command.Stderr = env, &stderr
	began := time.Now()
	output, err := command.Output()
	wall := time.Since(began).Seconds()
	// Status 1 says that something is stuck.
	if err != nil && command.ProcessState.ExitCode() != 1 {
		t.Fatalf("%s: %v\n%s", arguments, err, stderr.String())
	}
	var user, system, kibibytes float64
	must(fmt.Sscan(string(must(os.ReadFile(usage))(t)), &user, &system, &kibibytes))(t)
	return cost{wall: wall, cpu: user + system, memory: kibibytes / 1024, output: output}
}

// trial does a piece of work once.
type trial func(*testing.T) cost

// alternate runs the trials in turn, so that whatever else the machine does slows them alike, and gives the medians of each.
// Each runs 21 times, or until it has taken 25 seconds, since about one large list in three is much slower than the others.
func alternate(t *testing.T, trials ...trial) []cost {
	t.Helper()
	type samples struct {
		walls, cpus, memories []float64
		total                 float64
		output                []byte
	}
	taken := make([]samples, len(trials))
	for range 21 {
		for i, run := range trials {
			if s := &taken[i]; s.total < 25 {
				spent := run(t)
				s.walls, s.cpus, s.memories = append(s.walls, spent.wall), append(s.cpus, spent.cpu), append(s.memories, spent.memory)
				s.total, s.output = s.total+spent.wall, spent.output
			}
		}
	}
	var medians []cost
	for _, s := range taken {
		t.Logf("%.3f s, %.2f s of CPU, %.0f MiB", s.walls, s.cpus, s.memories)
		medians = append(medians, cost{wall: median(s.walls), cpu: median(s.cpus), memory: median(s.memories), output: s.output})
	}
	return medians
}

// runOften times a command that is compared with no other.
func runOften(t *testing.T, env []string, arguments ...string) cost {
	t.Helper()
	return alternate(t, func(t *testing.T) cost { return runOnce(t, env, arguments...) })[0]
}

func median[T cmp.Ordered](samples []T) T { return percentile(samples, 50) }

// percentile is by nearest rank, so the 99th of fewer than a hundred samples is the worst.
func percentile[T cmp.Ordered](samples []T, rank int) T {
	return slices.Sorted(slices.Values(samples))[(len(samples)*rank+99)/100-1]
}

// diagnosing runs "unstick diagnose", and checks the number of findings.
func diagnosing(env []string, findings int, arguments ...string) trial {
	return func(t *testing.T) cost {
		spent := runOnce(t, env, append([]string{*unstickPath, "diagnose", "-o", "json"}, arguments...)...)
		var report struct{ Findings []struct{ Summary string } }
		if err := json.Unmarshal(spent.output, &report); err != nil || len(report.Findings) != findings {
			t.Fatalf("got %d findings, want %d (%v):\n%.2000s", len(report.Findings), findings, err, spent.output)
		}
		return spent
	}
}

func diagnoseOften(t *testing.T, env []string, findings int, arguments ...string) cost {
	t.Helper()
	return alternate(t, diagnosing(env, findings, arguments...))[0]
}

// daemon is a program that keeps running while it is measured.
type daemon struct {
	*lab.Child
	proc procfs.Proc
}

// startDaemon returns once the program has logged that it is ready.
func startDaemon(t *testing.T, env []string, ready, path string, arguments ...string) daemon {
	t.Helper()
	child := lab.StartChild(t, env, path, arguments...)
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the log of %s ends:\n%s", path, child.LogTail())
		}
	})
	d := daemon{child, must(procfs.NewProc(child.PID()))(t)}
	d.awaitLog(t, ready)
	return d
}

func (d daemon) awaitLog(t *testing.T, phrase string) {
	t.Helper()
	lab.WaitFor(t, "a log line with "+phrase, func() bool { return strings.Contains(string(must(os.ReadFile(d.LogPath()))(t)), phrase) })
}

func (d daemon) peakMemory(t *testing.T) float64 {
	return float64(must(d.proc.NewStatus())(t).VmHWM) / mebibyte
}

// cpuTime adds up the threads, since the process's own count is only in hundredths of a second.
func (d daemon) cpuTime(t *testing.T) (seconds float64) {
	for _, thread := range must(procfs.AllThreads(d.proc.PID))(t) {
		seconds += time.Duration(must(thread.Schedstat())(t).RunningNanoseconds).Seconds()
	}
	return seconds
}

// cpuTimeOf returns what the program spends on the burst of work that follows the stimulus.
func (d daemon) cpuTimeOf(t *testing.T, stimulus func()) float64 {
	// An idle program spends less than this between two looks.
	const noise = 0.01
	before := d.cpuTime(t)
	stimulus()
	lab.WaitFor(t, "work to begin", func() bool {
		now := d.cpuTime(t)
		if now > before+noise {
			return true
		}
		before = now
		return false
	})
	lab.WaitFor(t, "the work to end", func() bool { return d.shareOfCore(t, 300*time.Millisecond) < 2 })
	return d.cpuTime(t) - before
}

// shareOfCore returns the percentage of one core that the program uses over the span.
func (d daemon) shareOfCore(t *testing.T, span time.Duration) float64 {
	before := d.cpuTime(t)
	time.Sleep(span)
	return 100 * (d.cpuTime(t) - before) / span.Seconds()
}

// settle waits for two seconds in which the program does next to nothing.
func (d daemon) settle(t *testing.T) {
	lab.WaitFor(t, "a program to fall quiet", func() bool { return d.shareOfCore(t, 2*time.Second) < 5 })
}
