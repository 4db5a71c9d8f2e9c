package controller

import (
	"cmp"
	"slices"

	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/check/release"
	"github.com/unstick-bot/unstick/check/sim"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Play rolls the workloads out together, and adds to found what would or may keep each from finishing, and what it would wait for.
func Play(applied *release.Applied, workloads []*release.Workload, found *diagnose.Merger) {
	facts := applied.Facts
	if len(workloads) == 0 || !facts.Has(state.Nodes, state.Pods) {
		return
	}
	facts.Has(state.ReplicaSets, state.ResourceQuotas)
	predictions := predict(applied, workloads)
	doubtUnseenChanges(applied, workloads, predictions)
	for _, w := range workloads {
		predicted := predictions[w.Ref]
		for _, finding := range predicted.findings {
			finding.State, finding.Evidence = predicted.state, slices.Concat([]text.Text{predicted.caveat}, finding.Evidence)
			found.Add(w.Symptom(), finding)
		}
	}
}

// prediction is what the plays say of one workload. Its state is Waiting where it finishes in each.
type prediction struct {
	state diagnose.State
	// caveat says why it is not sure, or why it is.
	caveat   text.Text
	findings []diagnose.Finding
}

func predict(applied *release.Applied, workloads []*release.Workload) map[state.Ref]prediction {
	s, plays := newSetup(applied, workloads), map[*sim.Cluster]*play{}
	if len(applied.Facts.Needs()) > 0 {
		return nil
	}
	outcome := sim.Explore(applied.Facts, func(cluster *sim.Cluster) []*plan {
		plays[cluster] = s.newPlay(cluster)
		return plays[cluster].run()
	})
	if outcome.First == nil {
		return nil
	}
	predictions, explained := map[state.Ref]prediction{}, explain(outcome, plays)
	for ref, w := range s.plans {
		predictions[ref] = prediction{state: diagnose.Waiting, findings: plays[outcome.First].sideEffects(w)}
	}
	isCertain := func(failure sim.Failure[*plan]) bool { return failure.Always }
	// Where workloads compete for the last room, one of them is sure to lose, though none is sure to be the one.
	competing := outcome.AlwaysFails && !slices.ContainsFunc(outcome.Failures, isCertain)
	for _, failure := range outcome.Failures {
		why, predicted := explained[failure.Key], prediction{state: diagnose.Stuck}
		switch {
		case why.doubt != "":
			predicted.state, predicted.caveat = check.MayGetStuck, text.Sprintf("A node may come, but %s.", why.doubt)
		case !slices.ContainsFunc(why.findings, hasKnownCause):
			predicted.state = check.MayGetStuck
		case failure.Always:
		case competing && failure.In == outcome.First:
			predicted.caveat = "Some workload of the release gets stuck in any case. The order in which their pods are scheduled decides which."
		default:
			predicted.state, predicted.caveat = check.MayGetStuck, text.Sprintf(
				"It got stuck in %d of %d simulated runs: the scheduler's choices and the order of events decide.", failure.Plays, outcome.Plays)
		}
		for _, finding := range why.findings {
			finding.Evidence = slices.Concat([]text.Text{text.Plain(why.progress)}, finding.Evidence)
			predicted.findings = append(predicted.findings, finding)
		}
		predictions[failure.Key.Ref] = predicted
	}
	return predictions
}

func hasKnownCause(finding diagnose.Finding) bool { return finding.Cause != diagnose.Unknown }

// doubtUnseenChanges allows for the templates that were played as new ones, though they may be the same.
// It plays the release again with those unchanged. A workload is sure to get stuck only if it does both times.
func doubtUnseenChanges(applied *release.Applied, workloads []*release.Workload, predictions map[state.Ref]prediction) {
	unchanged := slices.Clone(workloads)
	for i, w := range workloads {
		if w.Revision == release.MaybeChanged {
			same := *w
			same.Revision, unchanged[i] = release.Unchanged, &same
		}
	}
	fails := func(w *release.Workload) bool { return predictions[w.Ref].state != diagnose.Waiting }
	if slices.Equal(unchanged, workloads) || len(predictions) == 0 || !slices.ContainsFunc(workloads, fails) {
		return
	}
	for ref, ifSame := range predict(applied, unchanged) {
		switch ifNew := predictions[ref]; {
		case ifNew.state == diagnose.Waiting:
		case ifSame.state == diagnose.Waiting:
			predictions[ref] = prediction{check.MayGetStuck, release.OnlyIfChanged, ifNew.findings}
		case ifNew.state == diagnose.Stuck:
			// What holds it with no rollout has to be fixed in any case.
			predictions[ref] = ifSame
		}
	}
}

// explanation says why a workload does not finish in one play.
type explanation struct {
	findings []diagnose.Finding
	doubt    text.Text
	progress string
}

// maxExplained bounds the pods that are explained for one workload.
const maxExplained = 20

func explain(outcome sim.Outcome[*plan], plays map[*sim.Cluster]*play) map[*plan]*explanation {
	explained, blocked := map[*plan]*explanation{}, map[*sim.Cluster][]*sim.Pod{}
	ownerOf := map[*sim.Pod]*explanation{}
	var clusters []*sim.Cluster
	for _, failure := range outcome.Failures {
		p := plays[failure.In]
		now := p.controllers[failure.Key].status()
		why := &explanation{progress: now.progress}
		if explained[failure.Key] = why; now.refused != nil {
			ledger := cmp.Or(now.refused.ledger, p.ledgerOf(failure.Key.Namespace))
			why.findings = ledger.Refusal(failure.Key.Ref, now.refused.pod, now.refused.missing, now.refused.surge)
		}
		for _, pod := range now.pods[:min(len(now.pods), maxExplained)] {
			if pod.IsBlocked() {
				clusters, blocked[failure.In], ownerOf[pod] = append(clusters, failure.In), append(blocked[failure.In], pod), why
			} else {
				why.findings = append(why.findings, p.troublesOf(pod.Ref())...)
			}
		}
	}
	for _, cluster := range diagnose.Distinct(clusters) {
		for i, own := range cluster.Explain(blocked[cluster]...) {
			why := ownerOf[blocked[cluster][i]]
			why.findings, why.doubt = append(why.findings, own.Findings...), cmp.Or(why.doubt, own.Doubt)
		}
	}
	for w, why := range explained {
		if len(why.findings) == 0 {
			why.findings = []diagnose.Finding{{
				Cause: diagnose.Unknown, Subject: w.Ref, Key: "rollout",
				Summary: text.Sprintf("%s would not get all its pods, for a reason that Unstick cannot name.", w.Ref),
			}}
		}
	}
	return explained
}

// sideEffects returns what a workload that goes through would wait for, or do to other pods.
func (p *play) sideEffects(w *plan) (findings []diagnose.Finding) {
	add := func(key, title string, summary text.Text) {
		findings = append(findings, diagnose.Finding{
			Cause: scheduling.InsufficientResources, Subject: w.Ref, Key: key, Title: title, Summary: summary,
		})
	}
	nodes := slices.DeleteFunc(slices.Clone(p.cluster.Added()), func(node sim.AddedNode) bool { return p.planOf(node.For.Pod) != w })
	if len(nodes) > 0 {
		add("nodes", "Scale-up", text.Sprintf("%s would wait for the autoscaler to add about %s.", w.Ref, text.Count(len(nodes), "node")))
	}
	victims := slices.DeleteFunc(slices.Clone(p.cluster.Preemptions()), func(preemption sim.Preemption) bool {
		return p.planOf(preemption.For.Pod) != w || p.planOf(preemption.Victim.Pod) == w
	})
	if len(victims) > 0 {
		add("preemption", "Preemption", text.Sprintf("%s would get room by preempting about %s of lower priority, such as one of %s.",
			w.Ref, text.Count(len(victims), "pod"), p.facts.WorkloadOf(victims[0].Victim.Pod)))
	}
	return findings
}
