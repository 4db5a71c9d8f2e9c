package bench

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"
	"time"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/lab"
)

func measureShapes(t *testing.T, results *table) {
	for _, name := range slices.Sorted(maps.Keys(providers)) {
		t.Run(name, func(t *testing.T) {
			measureShape(t, results, "replay: "+name+", ", newHosted(*seed, tenth, providers[name]))
		})
	}
}

func measureShape(t *testing.T, results *table, what string, h *hosted) {
	server, c, cloud := h.start(t)
	env := environment(t, server.kubeconfig)
	const runs, passes = 5, 3
	var report struct {
		Findings []verdict
		Gaps     []json.RawMessage
	}
	var walls, cpus, memories []float64
	for range runs {
		spent := runOnce(t, withConfig(t, env, c), *unstickPath, "diagnose", "-o", "json")
		if err := json.Unmarshal(spent.output, &report); err != nil || len(report.Gaps) > 0 {
			t.Fatalf("the diagnosis is incomplete (%v): %s", err, report.Gaps)
		}
		h.checkCauses(t, report.Findings)
		walls, cpus, memories = append(walls, spent.wall), append(cpus, spent.cpu), append(memories, spent.memory)
	}
	results.note(what+"diagnose", "%.2f s, %.2f s of CPU, %.0f MiB, %.3g cloud calls; %d pools",
		median(walls), median(cpus), median(memories), float64(cloud.calls())/runs, len(h.pools))

	b := startBot(t, env, c)
	lab.WaitFor(t, "the first message", func() bool { return len(b.slack.Calls("chat.postMessage")) > 0 })
	b.ask(t, 1, len(report.Findings))
	b.settle(t)
	calls, began := cloud.calls(), time.Now()
	pass := b.meanPass(t, server, passes)
	results.note(what+"a full pass", "%.3f s of CPU; %d cloud calls in %d passes over %.0f s", pass, cloud.calls()-calls, passes, time.Since(began).Seconds())
}

// examine diagnoses the cluster in this process, checks the findings, and returns the facts with the cloud's answers.
func (h *hosted) examine(t testing.TB) (facts *diagnose.Facts) {
	var report *remediate.Report
	access := h.provider.serve(t, h).endpoints.Access(config.Cluster{})
	access.AWS.ReadInterval = time.Microsecond
	from := gather.Gatherer{Now: time.Now, Source: gather.Saved(compact(h.allObjects())), Cloud: gather.NewClients(access).Cloud(cloud.Site{})}
	err := from.Run(t.Context(), diagnose.Scope{}, func(gathered *diagnose.Facts) {
		facts, report = gathered, remediate.AssessAll(gathered, &remediate.Policy{})
	})
	if err != nil || len(report.Gaps) > 0 {
		t.Fatalf("the diagnosis is incomplete (%v): %v", err, report.Gaps)
	}
	var found []verdict
	for _, finding := range report.Findings {
		found = append(found, verdict{finding.Cause, finding.State, finding.Workloads})
	}
	h.checkCauses(t, found)
	return facts
}

func TestAHostedClusterHasOnlyItsProblems(t *testing.T) {
	for name, p := range providers {
		t.Run(name, func(t *testing.T) {
			newHosted(*seed, size{nodes: 120, pods: 2400, stuckPods: 12, shapes: 6}, p).examine(t)
		})
	}
}

// BenchmarkHostedPass is BenchmarkPass on GKE and EKS, with the cloud's answers at hand.
func BenchmarkHostedPass(b *testing.B) {
	for name, p := range providers {
		for sizeName, s := range map[string]size{"tenth": tenth, "largest": largest} {
			b.Run(name+"/"+sizeName, func(b *testing.B) {
				facts := newHosted(*seed, s, p).examine(b)
				timePasses(b, facts.Cluster, facts.Cloud)
			})
		}
	}
}
