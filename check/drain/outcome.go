package drain

import (
	"slices"

	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/check/sim"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// failure is one thing that went wrong in a play.
type failure struct {
	// object is a budget that held pods, or a controller or lone pod that was left short.
	object state.Ref
	held   bool
}

// trouble is a failure as one play had it.
type trouble struct {
	failure
	// pods are those that stayed, and short the replicas that did not run again.
	pods  []*state.Pod
	short []*replica
}

// troubles are in the order of the drain.
func (p *play) troubles() (all []*trouble) {
	byFailure := map[failure]*trouble{}
	troubleOf := func(f failure) *trouble {
		if byFailure[f] == nil {
			byFailure[f] = &trouble{failure: f}
			all = append(all, byFailure[f])
		}
		return byFailure[f]
	}
	for _, pod := range p.held {
		t := troubleOf(failure{p.checker.budgetsOf(pod)[0].Ref(), true})
		t.pods = append(t.pods, pod)
	}
	// A replica that had no node before may have taken the place that an evicted one left.
	gained := map[state.Ref]int{}
	for _, pod := range p.waitingBefore {
		if !pod.IsBlocked() && !pod.Gone {
			gained[pod.Owner]++
		}
	}
	for _, r := range diagnose.Distinct(p.moved) {
		owner, isDown := r.original.Owner, r.now.Gone || r.now.IsBlocked()
		switch {
		case !isDown, r.preemptedFor == nil && !p.checker.isReplaced(r.original):
		case owner == state.Ref{}:
			troubleOf(failure{object: r.original.Ref()}).short = []*replica{r}
		case gained[owner] > 0:
			gained[owner]--
		default:
			t := troubleOf(failure{object: owner})
			t.short = append(t.short, r)
		}
	}
	return all
}

// prediction is a finding on some pods, before it is known how sure it is.
type prediction struct {
	findings []diagnose.Finding
	pods     []*state.Pod
}

// playDrain plays the drain in several ways, and reports what went wrong in any of them.
func (c *checker) playDrain() {
	plays, troubles := map[*sim.Cluster]*play{}, map[*sim.Cluster][]*trouble{}
	outcome := sim.Explore(c.facts, func(cluster *sim.Cluster) (failures []failure) {
		p := c.play(cluster)
		added := len(p.Added()) - p.nodesBefore
		if len(plays) == 0 {
			c.figures.NewNodes = added
			c.notePlacements(p)
		}
		c.figures.NewNodes, c.figures.NewNodesAtMost = min(c.figures.NewNodes, added), max(c.figures.NewNodesAtMost, added)
		plays[cluster], troubles[cluster] = p, p.troubles()
		for _, t := range troubles[cluster] {
			failures = append(failures, t.failure)
		}
		return failures
	})
	// Each failure is explained in the first play that had it.
	e := &explainer{checker: c, predictions: map[failure][]prediction{}, doubted: map[failure]bool{}}
	for _, first := range outcome.Failures {
		if e.predictions[first.Key] == nil {
			e.explain(plays[first.In], troubles[first.In])
		}
	}
	isSure := func(t *trouble) bool { return !e.doubted[t.failure] }
	// Where every play fails, but each in its own way, the drain is stuck all the same. The likeliest play then stands for all.
	likeliestStands := !slices.ContainsFunc(outcome.Failures, func(f sim.Failure[failure]) bool { return f.Always && !e.doubted[f.Key] })
	for _, had := range troubles {
		likeliestStands = likeliestStands && slices.ContainsFunc(had, isSure)
	}
	for _, f := range outcome.Failures {
		switch {
		case e.doubted[f.Key]:
			e.report(f.Key, check.MayGetStuck, "")
		case f.Always:
			e.report(f.Key, diagnose.Stuck, "")
		case likeliestStands && f.In == outcome.First:
			e.report(f.Key, diagnose.Stuck, "Some pod is left over however the drain goes. The scheduler's choices decide which.")
		default:
			e.report(f.Key, check.MayGetStuck, "That depends on the order of the evictions, the nodes that the scheduler picks, "+
				"or a pod that is not ready now.")
		}
	}
}

func (e *explainer) report(f failure, as diagnose.State, why text.Text) {
	for _, predicted := range e.predictions[f] {
		findings := slices.Clone(predicted.findings)
		for i := range findings {
			findings[i].Evidence = append(slices.Clip(findings[i].Evidence), why)
		}
		for _, pod := range predicted.pods {
			e.add(pod, as, findings...)
		}
	}
}

// notePlacements tells of the replacements that would run, but not where or how one would expect.
func (c *checker) notePlacements(p *play) {
	for _, r := range diagnose.Distinct(p.moved) {
		workload := c.facts.WorkloadOf(r.original)
		note := func(key string, summary text.Text) {
			c.add(r.original, diagnose.Waiting, diagnose.Finding{Cause: drain.Blocked, Subject: workload, Key: key, Summary: summary})
		}
		switch {
		case r.now.Gone || r.now.IsBlocked():
		case r.preemptedFor != nil:
			note("preempted", text.Sprintf("%s would have a pod preempted for one of %s, and would start it elsewhere.",
				workload, c.facts.WorkloadOf(r.preemptedFor.Pod)))
		case slices.Contains(c.figures.Nodes, r.now.Node):
			note("returns", text.Sprintf("%s is not kept off by a cordon, so its new pod may start on node %s.", workload, r.now.Node))
		}
	}
}
