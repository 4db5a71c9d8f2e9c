package faults

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"

	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/lab/populator"
)

// bench is what all runs share.
type bench struct {
	binary              string
	lab                 *lab.Lab
	auditLog            *auditLog
	signedIn, signedOut http.RoundTripper
}

func newBench(t *testing.T) *bench {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	b := &bench{binary: *binaryFlag, lab: lab.StartWith(t, lab.Options{AuditPolicy: auditPolicy, Controllers: []string{"disruption"}})}
	if b.binary == "" {
		b.binary = filepath.Join(t.TempDir(), "unstick")
		if output, err := exec.Command("go", "build", "-tags=grpcnotrace", "-ldflags=-w", "-o", b.binary, "../../cmd/unstick").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	incidents, err := os.ReadFile("../../deploy/crd/unstick-bot.github.io_incidents.yaml")
	check(err)
	karpenter, err := sharedFile("karpenter.yaml")
	check(err)
	nodePools, _, _ := strings.Cut(karpenter, "\n---\n")
	for _, definition := range []string{string(incidents), nodePools, populator.Definition} {
		b.lab.Apply(t, definition)
	}
	installApprovalRequests(t, b.lab)
	b.lab.RunPods(t)
	b.auditLog = followAuditLog(t, b.lab.AuditLog())
	b.signedIn, err = rest.TransportFor(b.lab.Config)
	check(err)
	b.signedOut, err = rest.TransportFor(rest.AnonymousClientConfig(b.lab.Config))
	check(err)
	return b
}

// result is what came of one run.
type result struct {
	script
	verdict verdict
	// struck is set if the fault was dealt, and finished if the run reached its end.
	struck, finished bool
	writes           int
	// failover is from the fault until the other replica could take a click, and zero where none had to.
	failover time.Duration
}

// playAll plays up to width runs at a time. Those that restart the API server go first, and together.
func (b *bench) playAll(t *testing.T, scripts []script, width int) []result {
	results := make([]result, len(scripts))
	play := func(i int, participant *participant) {
		results[i].script = scripts[i]
		t.Run(fmt.Sprint(scripts[i].number), func(t *testing.T) { b.play(t, participant, &results[i]) })
	}

	shared := &restart{over: make(chan struct{})}
	participants := map[int]*participant{}
	for i, script := range scripts {
		if script.fault.kind == apiRestart {
			participants[i] = shared.newParticipant()
		}
	}
	var seated sync.WaitGroup
	for i, participant := range participants {
		seated.Go(func() {
			defer participant.leave()
			play(i, participant)
		})
	}
	if shared.held.Wait(); len(participants) > 0 {
		if err := b.lab.RestartAPIServer(); err != nil {
			t.Errorf("restarting the API server: %v", err)
		}
	}
	close(shared.over)

	var others errgroup.Group
	others.SetLimit(width)
	for i := range scripts {
		if participants[i] == nil {
			others.Go(func() error {
				play(i, nil)
				return nil
			})
			// Replicas that all start at one instant would starve each other.
			time.Sleep(250 * time.Millisecond)
		}
	}
	_ = others.Wait()
	seated.Wait()
	return results
}

func (b *bench) play(t *testing.T, participant *participant, outcome *result) {
	r := &run{script: outcome.script, bench: b, t: t, participant: participant, faultRequests: make(chan faultRequest), renamed: map[string]string{}}
	r.phase = fixPhase
	r.startStandIns()
	r.configure()
	r.apply("{apiVersion: v1, kind: Namespace, metadata: {name: " + namespacePrefix + "}}")
	r.arrangeConsent()
	r.asPerson(r.stage)
	// A run that stops half way is judged too.
	defer r.conclude(outcome)
	r.tell()
	outcome.finished = true
}

// conclude stops the replicas, and judges what they did.
func (r *run) conclude(outcome *result) {
	var logs string
	for _, each := range r.replicas {
		if each != nil && each.process != nil {
			each.process.Kill()
			logs += fmt.Sprintf("\nthe end of the log of %s:\n%s", each.name, each.process.LogTail())
		}
	}
	r.pressing.Wait()
	seen := r.gatherEvidence()
	var err error
	outcome.verdict, err = judge(seen)
	r.must(err)

	now := r.now()
	outcome.struck, outcome.writes = !now.struckAt.IsZero(), len(r.writesSoFar())
	if r.fault.causesFailover && outcome.struck {
		outcome.failover = cmp.Or(now.takenOverAt, time.Now()).Sub(now.struckAt)
	}
	for _, kind := range violations {
		for _, instance := range outcome.verdict[kind] {
			r.t.Errorf("%s: %s", kind, instance)
		}
	}
	for _, fault := range r.standInFaults() {
		r.t.Errorf("a stand-in saw a fault: %s", fault)
		outcome.finished = false
	}
	if r.t.Failed() {
		r.t.Logf("%s\nthe channel:\n%s%s", r.script, r.channelText(), logs)
	}
	r.clearStage()
}

func (r *run) gatherEvidence() evidence {
	// The server logs a request after it has answered. Once this one is there, so are those that were answered well before.
	r.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: the-end, namespace: " + namespacePrefix + "}}")
	seen := r.seen
	lab.WaitFor(r.t, "the audit log to catch up", func() bool {
		seen.audit = r.auditLog.of(r.suffix())
		return slices.ContainsFunc(seen.audit, func(entry auditEntry) bool { return entry.Object.Name == "the-end" })
	})
	r.cloudTurn.Lock()
	defer r.cloudTurn.Unlock()
	seen.cloudWrites, seen.claims = r.cloudLogs.writes, r.now().claims
	seen.cards, seen.tickets = r.cardTopics(), r.ticketTopics()
	seen.fix, seen.undo, seen.endsSymptom = r.fix, r.undo, r.endsSymptom
	return seen
}
