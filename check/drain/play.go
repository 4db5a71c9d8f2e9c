package drain

import (
	"fmt"
	"slices"

	"github.com/unstick-bot/unstick/check/sim"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/diagnose/eviction"
	"github.com/unstick-bot/unstick/k8s/state"
)

// play is one way in which the drain could go. It plays the drainer, the eviction API and the pods' controllers.
type play struct {
	*sim.Cluster
	checker *checker
	// replicas are by the pod that each began as. moved holds those that lost their pod, and owed those that have no new one yet.
	replicas    map[*state.Pod]*replica
	moved, owed []*replica
	// held are the pods that the eviction API kept refusing.
	held []*state.Pod
	// preempted counts the preemptions that have been dealt with.
	preempted int
	// waitingBefore are the pods that had no node before the drain, and nodesBefore counts the nodes that were added for others.
	waitingBefore []*sim.Pod
	nodesBefore   int
}

// replica is a pod and then its replacements.
type replica struct {
	original *state.Pod
	now      *sim.Pod
	// thrives is whether the present pod is ready once it runs.
	thrives bool
	// preemptedFor is the pod that took its place, unless the drain evicted it.
	preemptedFor *sim.Pod
}

func (r *replica) isHealthy() bool {
	return r.thrives && !r.now.Gone && !r.now.Terminating && !r.now.IsBlocked()
}

// maxInterleaved is the most pods for which the controllers get a turn between two evictions.
const maxInterleaved = 200

func (c *checker) play(cluster *sim.Cluster) *play {
	p := &play{Cluster: cluster, checker: c, replicas: map[*state.Pod]*replica{}}
	p.Cordon(c.figures.Nodes...)
	for _, pod := range c.facts.TerminatingPods() {
		// Other controllers have replaced such a pod already.
		if pod.Owner.Is(state.StatefulSets) && c.isReplaced(pod) {
			p.owed = append(p.owed, p.replicaOf(pod))
		}
	}
	p.settle()
	for _, pod := range c.facts.Suspects() {
		if pod.Node == "" && p.Pod(pod).IsBlocked() {
			p.waitingBefore = append(p.waitingBefore, p.Pod(pod))
		}
	}
	p.nodesBefore, p.moved = len(p.Added()), nil
	// kubectl empties one node at a time, and an upgrade may take several at once.
	if len(c.nodes) > 1 && p.Choose(2) == 1 {
		p.empty(c.all)
		return p
	}
	for _, pods := range c.toEvict {
		p.empty(pods)
	}
	return p
}

// empty evicts the pods, and tries those that are refused again for as long as anything changes.
func (p *play) empty(pods []*state.Pod) {
	left := slices.Clone(pods)
	sim.Shuffle(p.Cluster, left)
	for changed := true; changed && len(left) > 0; {
		before := len(left)
		left = p.evictWhatMayGo(left)
		changed = p.settle() || len(left) < before
	}
	p.held = append(p.held, left...)
}

func (p *play) evictWhatMayGo(pods []*state.Pod) (refused []*state.Pod) {
	// gained is how many more healthy pods each budget has than its status says.
	gained := map[*eviction.Budget]int32{}
	for _, pod := range pods {
		r := p.replicaOf(pod)
		if r.now.IsNew() || r.now.Gone {
			continue
		}
		budgets := p.checker.budgetsOf(pod)
		var present []*eviction.Budget
		for _, budget := range budgets {
			if _, counted := gained[budget]; !counted {
				gained[budget] = p.healthGained(budget)
			}
			present = append(present, budget.After(gained[budget]))
		}
		seen := *pod
		if seen.Ready = r.isHealthy(); eviction.Check(&seen, present).Refusal != "" {
			refused = append(refused, pod)
			continue
		}
		if seen.Ready && len(budgets) == 1 {
			gained[budgets[0]]--
		}
		p.Delete(r.now)
		p.lose(r)
		if len(p.checker.all) <= maxInterleaved && p.Choose(2) == 1 {
			p.step()
			clear(gained)
		}
	}
	return refused
}

func (c *checker) budgetsOf(pod *state.Pod) []*eviction.Budget {
	return c.budgets.Get(pod.Footprint, func(*state.Footprint) []*eviction.Budget { return drain.VerdictOn(c.facts, pod).Budgets })
}

func (p *play) healthGained(budget *eviction.Budget) (gained int32) {
	for _, pod := range drain.MembersOf(p.checker.facts, budget) {
		wasHealthy := pod.Ready && !pod.Terminating
		if wasHealthy && p.replicas[pod] == nil {
			continue
		}
		switch isHealthy := p.replicaOf(pod).isHealthy(); {
		case isHealthy && !wasHealthy:
			gained++
		case wasHealthy && !isHealthy:
			gained--
		}
	}
	return gained
}

func (p *play) replicaOf(pod *state.Pod) *replica {
	r := p.replicas[pod]
	if r == nil {
		r = &replica{original: pod, now: p.Pod(pod), thrives: pod.Ready}
		switch {
		case pod.Node == "":
			r.thrives = !p.checker.allFail(pod)
		case p.checker.isStarting(pod):
			r.thrives = p.Choose(2) == 0
		}
		p.replicas[pod] = r
	}
	return r
}

// lose hands a replica whose pod was evicted or preempted to its controller.
func (p *play) lose(r *replica) {
	p.moved = append(p.moved, r)
	if p.checker.isReplaced(r.original) && !drain.IsNodeAgent(r.original) && len(p.checker.refusalOf(r.original)) == 0 {
		p.owed = append(p.owed, r)
	}
}

// settle reports whether anything happened.
func (p *play) settle() (changed bool) {
	for p.step() || p.ScaleUp() {
		changed = true
	}
	return changed
}

// step gives each controller and the scheduler a turn. An evicted pod mostly takes longer to end than its replacement to be tried.
func (p *play) step() bool {
	reaped := p.Choose(2) == 1 && p.Reap()
	for ; p.preempted < len(p.Preemptions()); p.preempted++ {
		preemption := p.Preemptions()[p.preempted]
		if original := p.checker.facts.Cluster.Pods.Get(preemption.Victim.Namespace, preemption.Victim.Name); original != nil {
			r := p.replicaOf(original)
			r.preemptedFor = preemption.For
			p.lose(r)
		}
	}
	created := p.replace()
	return p.Schedule() || created || reaped || p.Reap()
}

// replace creates the pods that their controllers would now. Each has the name of the old one, which is what a person can look at.
func (p *play) replace() bool {
	before := len(p.owed)
	p.owed = slices.DeleteFunc(p.owed, func(r *replica) bool {
		if r.original.Owner.Is(state.StatefulSets) && (!r.now.Gone || p.awaitedBy(r) != "") {
			return false
		}
		if !r.thrives {
			// Where others are ready, this pod's fault may be its own or its node's.
			r.thrives = r.original.Terminating || !p.checker.allFail(r.original) && p.Choose(2) == 0
		}
		r.now = p.Create(p.checker.replacementOf(r.original).pod, r.original.Name)
		return true
	})
	return len(p.owed) < before
}

// awaitedBy names the earlier pod that an ordered StatefulSet waits for before it makes this one, or returns "".
func (p *play) awaitedBy(r *replica) string {
	cluster := p.checker.facts.Cluster
	set := cluster.Workload(r.original.Owner)
	if set == nil || !set.Rollout.Ordered {
		return ""
	}
	for ordinal := range ordinalOf(r.original, set) {
		name := fmt.Sprint(set.Name, "-", set.Rollout.FirstOrdinal+ordinal)
		if earlier := cluster.Pods.Get(set.Namespace, name); earlier == nil || !p.replicaOf(earlier).isHealthy() {
			return name
		}
	}
	return ""
}
