package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/test/lab"
)

// command prepares the binary with the world's configuration and environment.
func (w *world) command(arguments ...string) *exec.Cmd {
	w.t.Helper()
	return w.commandWith(w.config, arguments...)
}

func (w *world) commandWith(c *config.Config, arguments ...string) *exec.Cmd {
	w.t.Helper()
	command := exec.Command(must(binary())(w.t), arguments...)
	command.Env = append([]string{"UNSTICK_CONFIG=" + w.tempFile(must(json.Marshal(c))(w.t))}, w.env...)
	return command
}

func (w *world) dropSlackTokens() {
	w.env = slices.DeleteFunc(slices.Clone(w.env), func(variable string) bool { return strings.HasPrefix(variable, "SLACK_") })
}

func (w *world) tempFile(content []byte) string {
	w.t.Helper()
	path := filepath.Join(w.t.TempDir(), "file")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		w.t.Fatal(err)
	}
	return path
}

type result struct {
	status         int
	stdout, stderr string
}

// unstick runs a command to its end, with no terminal.
func (w *world) unstick(arguments ...string) result {
	w.t.Helper()
	var stdout, stderr strings.Builder
	command := w.command(arguments...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		w.t.Fatal(err)
	}
	return result{command.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// expect runs a command, and fails the test unless it ends with the status and says all the phrases.
func (w *world) expect(status int, arguments []string, phrases ...string) result {
	w.t.Helper()
	got := w.unstick(arguments...)
	if got.status != status || !containsAll(got.stdout+got.stderr, phrases) {
		w.t.Fatalf("unstick %v: exit %d, want %d and %q; it said:\n%s%s", arguments, got.status, status, phrases, got.stdout, got.stderr)
	}
	return got
}

func (w *world) kubectl(arguments ...string) string {
	w.t.Helper()
	command := exec.Command(lab.Program(w.t, "kubectl"), arguments...)
	command.Env = w.env
	output, err := command.CombinedOutput()
	if err != nil {
		w.t.Fatalf("kubectl %v: %v\n%s", arguments, err, output)
	}
	return string(output)
}

func containsAll(text string, phrases []string) bool {
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			return false
		}
	}
	return true
}

// output collects what a process writes while it runs.
type output struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (o *output) Write(p []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.text.String()
}

// replica is one running "unstick run".
type replica struct {
	command *exec.Cmd
	log     output
}

// startReplica starts the bot as the chart would: with its service account, rights, admission policy and configuration.
func (w *world) startReplica() *replica {
	w.t.Helper()
	return w.startReplicaWith(w.applyChart())
}

// startReplicaWith starts the bot as the chart's service account. Its log is shown if the test fails.
func (w *world) startReplicaWith(c *config.Config) *replica {
	w.t.Helper()
	r := &replica{command: w.commandWith(c, "run")}
	if i := slices.Index(r.command.Env, "KUBECONFIG="+w.lab.Kubeconfig); i >= 0 {
		r.command.Env[i] = "KUBECONFIG=" + w.botKubeconfig()
	}
	r.command.Stderr = &r.log
	if err := r.command.Start(); err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() {
		r.signal(syscall.SIGKILL)
		if w.t.Failed() {
			w.t.Logf("the bot's log:\n%s\nthe channel:\n%s", r.log.String(), w.channelText())
		}
	})
	return r
}

// startBot starts a replica and waits until it can take clicks.
func (w *world) startBot() *replica {
	w.t.Helper()
	r := w.startReplica()
	w.waitForLog(r, "connected to Slack")
	w.waitFor("a connection to Slack", func() bool { return w.slack.Connections() == 1 })
	return r
}

func (w *world) waitForLog(r *replica, phrases ...string) {
	w.t.Helper()
	w.waitFor("the bot to log "+strings.Join(phrases, " and "), func() bool { return containsAll(r.log.String(), phrases) })
}

// crash kills the leader and takes away its lease, so that the next replica need not wait for that to run out.
func (w *world) crash(leader *replica) {
	w.t.Helper()
	leader.signal(syscall.SIGKILL)
	if err := w.lab.Client.CoordinationV1().Leases(botNamespace).DeleteCollection(w.t.Context(), metav1.DeleteOptions{}, metav1.ListOptions{}); err != nil {
		w.t.Fatal(err)
	}
}

// signal returns the exit status, which is -1 for a process that was killed.
func (r *replica) signal(signal os.Signal) int {
	// Both fail only if the process has ended, and the status says how.
	_ = r.command.Process.Signal(signal)
	_ = r.command.Wait()
	return r.command.ProcessState.ExitCode()
}
