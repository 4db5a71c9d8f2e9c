package sim

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Preemption is a pod that the scheduler removed to make room for another.
type Preemption struct{ Victim, For *Pod }

// Preemptions lists them in their order. The caller replaces the victims, as their controllers would.
func (c *Cluster) Preemptions() []Preemption { return c.preemptions }

func (c *Cluster) mayPreempt(pod *Pod) bool {
	return pod.priority > c.lowest && ptr.Deref(pod.class.spec.Spec.PreemptionPolicy, "") != corev1.PreemptNever
}

// preempt places the pod on some node that would take it without the pods of lower priority there.
// A PodDisruptionBudget only makes the scheduler prefer another node, so it plays no part.
func (c *Cluster) preempt(pod *Pod, info *fit.PodInfo, nodes fit.FilterResults) bool {
	candidates := slices.Collect(nodes.Without(lasting | fit.NoVolume | fit.Affinity).Nodes())
	Shuffle(c, candidates)
	for _, node := range candidates {
		lower := slices.DeleteFunc(slices.Clone(c.model.PodsOn(node.Name)), func(other *state.Pod) bool {
			return c.priorityNow(other) >= pod.priority
		})
		if len(lower) == 0 || !wouldFreeEnough(lower, info.Shortfalls(node)) {
			continue
		}
		if victims, enough := c.victimsOn(node, pod, lower); enough {
			for _, record := range victims {
				victim := c.Pod(record)
				if c.Remove(victim); !victim.Terminating {
					c.preemptions = append(c.preemptions, Preemption{victim, pod})
				}
			}
			c.bind(pod, c.infoOf(pod), node)
			return true
		}
	}
	return false
}

func (c *Cluster) priorityNow(record *state.Pod) int32 {
	if pod := c.pods[record]; pod != nil {
		return pod.priority
	}
	return c.priorityOf(record)
}

func wouldFreeEnough(pods []*state.Pod, shortfalls []fit.Shortfall) bool {
	return !slices.ContainsFunc(shortfalls, func(short fit.Shortfall) bool {
		for _, pod := range pods {
			short.Free += pod.Requests[short.Resource]
		}
		return short.Free < short.Needed
	})
}

// victimsOn does as the scheduler: it takes all the lower pods off the node, and puts back those that it can, the most important first.
func (c *Cluster) victimsOn(node *corev1.Node, pod *Pod, lower []*state.Pod) (victims []*state.Pod, enough bool) {
	fits := func() bool {
		c.work += workPerPod
		return c.infoOf(pod).Obstacles(node) == 0
	}
	slices.SortFunc(lower, func(a, b *state.Pod) int {
		return cmp.Or(cmp.Compare(c.priorityNow(b), c.priorityNow(a)), a.Created.Compare(b.Created), a.Ref().Compare(b.Ref()))
	})
	if c.Choose(2) == 1 {
		// Within a priority the scheduler goes by when they started, which is not kept.
		Shuffle(c, lower)
		slices.SortStableFunc(lower, func(a, b *state.Pod) int { return cmp.Compare(c.priorityNow(b), c.priorityNow(a)) })
	}
	for _, other := range lower {
		c.model.Remove(other)
	}
	enough = fits()
	for _, other := range lower {
		if c.model.Add(other); enough && !fits() {
			c.model.Remove(other)
			victims = append(victims, other)
		}
	}
	return victims, enough
}
