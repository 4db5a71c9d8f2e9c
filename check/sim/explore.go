package sim

import (
	"slices"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Outcome sums up several plays of the same steps.
type Outcome[K comparable] struct {
	// First is the end of the first play, whose choices are the likeliest. It is nil where nothing could be played, and the facts have a gap for that.
	First *Cluster
	// Failures are in the order in which they were first met.
	Failures []Failure[K]
	Plays    int
	// AlwaysFails is set where each play had some failure, even if not the same one.
	AlwaysFails bool
}

// Failure is something that did not finish.
type Failure[K comparable] struct {
	Key K
	// In is the end of the first play in which it failed, and Plays counts those.
	In    *Cluster
	Plays int
	// Always is set where it failed in every play. Else the scheduler's choices or the order of events decide.
	Always bool
}

// A small cluster gets maxPlays, and a large one what the budget allows. Work is counted in nodes that a pod is tried on.
const (
	minPlays, maxPlays = 2, 200
	workBudget         = 1_000_000
	maxWork            = 100_000_000
	workPerPod         = 100
	workPerNode        = 20
)

// Explore calls play several times, each on a new cluster that makes other choices. play returns what did not finish,
// in any terms. The same facts always give the same outcome.
func Explore[K comparable](facts *diagnose.Facts, play func(*Cluster) []K) (outcome Outcome[K]) {
	if !facts.Has(state.Nodes, state.Pods) {
		return outcome
	}
	s, work := newStart(facts), 0
	for outcome.Plays < minPlays || outcome.Plays < maxPlays && work < workBudget {
		c := s.newCluster(outcome.Plays)
		failed := play(c)
		if c.IsTooLarge() {
			facts.AddGap("simulation", "where the pods would go", "too many pods and nodes would be added to simulate")
			return Outcome[K]{}
		}
		outcome.add(c, failed)
		// With facts still to be fetched, the answer would be thrown away.
		if work += c.work + len(c.Nodes()); c.choices == 0 || len(facts.Needs()) > 0 {
			break
		}
	}
	for i := range outcome.Failures {
		outcome.Failures[i].Always = outcome.Failures[i].Plays == outcome.Plays
	}
	return outcome
}

func (o *Outcome[K]) add(c *Cluster, failed []K) {
	if o.Plays++; o.First == nil {
		o.First, o.AlwaysFails = c, true
	}
	o.AlwaysFails = o.AlwaysFails && len(failed) > 0
	for _, key := range diagnose.Distinct(failed) {
		if at := slices.IndexFunc(o.Failures, func(known Failure[K]) bool { return known.Key == key }); at >= 0 {
			o.Failures[at].Plays++
		} else {
			o.Failures = append(o.Failures, Failure[K]{Key: key, In: c, Plays: 1})
		}
	}
}
