// Package sim is a simulated cluster. Its caller plays the controllers, which create and delete pods. It plays the
// scheduler, the volume controllers and the autoscalers, with the rules that diagnose has for each.
//
// Those programs have choices that nobody can foresee. So [Explore] plays the same steps several times with other
// choices, and an outcome is certain only if every play has it.
package sim

import (
	"maps"
	"math/rand/v2"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Cluster is the state of one play.
type Cluster struct {
	*start
	// objects has tables of its own for nodes and volumes. Its pods are those of the start, and model has the present ones.
	objects *state.Cluster
	model   *fit.Model
	// pods holds those that the play has touched, by their present records and by those of the start.
	pods    map[*state.Pod]*Pod
	touched []*Pod
	// waiting pods have no node, starting ones wait for a volume, and terminating ones still take room.
	waiting, starting, terminating []*Pod
	preemptions                    []Preemption
	// changes counts all changes, and freed lists the nodes that have gained room. They say when a pod is worth another try.
	changes  int
	freed    []string
	failures map[*podClass]*failure
	// changedIn holds the namespaces in which some pod has changed.
	changedIn map[string]bool
	// passedOver counts the freed nodes that are of no use to a class which was stuck at the start.
	passedOver map[*podClass]int

	added []AddedNode
	// used is what the added nodes take of each limit.
	used map[string]int64

	play   int
	random *rand.Rand
	// choices counts the decisions that could have gone another way, and work the nodes that were looked at.
	choices, work int
}

func (s *start) newCluster(play int) *Cluster {
	objects := *s.facts.Cluster
	objects.Nodes, objects.PVCs, objects.PVs = cloneTable(objects.Nodes), cloneTable(objects.PVCs), cloneTable(objects.PVs)
	objects.VolumeAttachments = s.idleAttachments
	c := &Cluster{
		start: s, objects: &objects, model: s.facts.Model().Clone(&objects),
		pods: map[*state.Pod]*Pod{}, failures: map[*podClass]*failure{}, used: map[string]int64{},
		changedIn: map[string]bool{}, passedOver: map[*podClass]int{},
		play: play, random: rand.New(rand.NewPCG(uint64(play), 0)),
	}
	for _, record := range s.pending {
		c.waiting = append(c.waiting, c.Pod(record))
	}
	for _, record := range s.leaving {
		c.terminating = append(c.terminating, c.Pod(record))
	}
	return c
}

func cloneTable[R any](table state.Table[R]) state.Table[R] {
	if table == nil {
		return state.Table[R]{}
	}
	return maps.Clone(table)
}

// Nodes returns the present nodes, by name.
func (c *Cluster) Nodes() []*corev1.Node { return c.model.Nodes() }

// Model is the present state, for questions only.
func (c *Cluster) Model() *fit.Model { return c.model }

// Cordon keeps new pods off the nodes. They are marked as being drained, so that a pod is explained by the other nodes.
func (c *Cluster) Cordon(names ...string) {
	for _, name := range names {
		if node := c.objects.Nodes.Named(name); node != nil {
			cordoned := *node
			cordoned.Spec.Unschedulable, cordoned.Annotations = true, labels.Merge(node.Annotations, labels.Set{fit.PlannedDrain: ""})
			c.objects.Nodes[state.Key{Name: name}] = &cordoned
		}
	}
	c.model.NodesChanged()
}

// IsTooLarge reports whether the play has taken so much work that it should stop. Explore then records a gap.
func (c *Cluster) IsTooLarge() bool { return c.work > maxWork }

// Choose returns one of n ways for something to go. In the first play it is 0, so that should be the likeliest.
func (c *Cluster) Choose(n int) int {
	if n <= 1 {
		return 0
	}
	if c.choices++; c.play == 0 {
		return 0
	}
	return c.random.IntN(n)
}

// Either is Choose for a decision on which the outcome may well turn: the first two plays try it both ways.
func (c *Cluster) Either() bool { return c.Choose(2) == 1 || c.play == 1 }

// Shuffle puts the items in any order. The first play keeps the one that they have.
func Shuffle[T any](c *Cluster, items []T) {
	for i := range items {
		j := i + c.Choose(len(items)-i)
		items[i], items[j] = items[j], items[i]
	}
}
