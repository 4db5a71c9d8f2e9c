package sim

import (
	"cmp"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Schedule has the scheduler try each waiting pod once, and the kubelets start those that can. It reports whether any got further.
func (c *Cluster) Schedule() (progress bool) {
	c.waiting = slices.DeleteFunc(c.waiting, func(pod *Pod) bool { return pod.Gone || pod.Node != "" })
	// A pod that has failed once goes to the back of the queue, so the order within a priority is open.
	if len(c.waiting) > 1 && c.waiting[0].class != c.waiting[len(c.waiting)-1].class && c.Choose(2) == 1 {
		Shuffle(c, c.waiting)
	}
	slices.SortStableFunc(c.waiting, func(a, b *Pod) int { return cmp.Compare(b.priority, a.priority) })
	for _, pod := range c.waiting {
		if !pod.Gone && !c.IsTooLarge() && c.isWorthTrying(pod) && c.schedule(pod) {
			progress = true
		}
	}
	return c.startPods() || progress
}

// failure is a pod class's last failed try.
type failure struct {
	info           *fit.PodInfo
	changes, freed int
	// needsRoom is set where each node has an obstacle that only more room on that very node can end.
	needsRoom bool
}

// lasting are the obstacles that no other pod's coming or going ends.
const lasting = fit.Selector | fit.Taint | fit.Pressure | fit.Cordoned | fit.NotReady | fit.VolumeZone | fit.TooSmall

// beyondPreemption returns the obstacles of which the pod cannot rid a node by itself, as far as they are simple to tell.
func (c *Cluster) beyondPreemption(pod *Pod) fit.Obstacles {
	if c.mayPreempt(pod) {
		return lasting
	}
	return lasting | fit.NoRoom
}

// isWorthTrying spares a stuck pod the filters for each step of every other workload.
func (c *Cluster) isWorthTrying(pod *Pod) bool {
	last := c.failures[pod.class]
	switch {
	case last == nil:
		return c.isDisturbed(pod)
	case last.changes == c.changes:
		return false
	case !last.needsRoom:
		return true
	}
	for i, name := range c.freed[last.freed:] {
		// A drain frees one node many times in a row.
		if i > 0 && name == c.freed[last.freed+i-1] {
			continue
		}
		if node := c.objects.Nodes.Named(name); node != nil && !last.info.Obstacles(node).Has(c.beyondPreemption(pod)) {
			return true
		}
	}
	last.changes, last.freed = c.changes, len(c.freed)
	return false
}

// isDisturbed is false for a pod that was stuck at the start, until the play comes near it.
func (c *Cluster) isDisturbed(pod *Pod) bool {
	info := c.unplaced[pod.class]
	if info == nil || c.changedIn[pod.Namespace] {
		return true
	}
	for ; c.passedOver[pod.class] < len(c.freed); c.passedOver[pod.class]++ {
		if node := c.objects.Nodes.Named(c.freed[c.passedOver[pod.class]]); node != nil && !info.Obstacles(node).Has(lasting) {
			return true
		}
	}
	return false
}

func (c *Cluster) schedule(pod *Pod) bool {
	info := c.infoOf(pod)
	if node := c.objects.Nodes.Named(pinnedNode(info.Pod)); node != nil && len(info.Unready) == 0 && info.Obstacles(node) == 0 {
		c.bind(pod, info, node)
		return true
	}
	nodes := info.Filter()
	if c.work += len(c.Nodes()) + workPerPod; len(info.Unready) == 0 {
		if feasible := nodes.Exactly(0); len(feasible) > 0 {
			c.bind(pod, info, c.pick(pod, info, feasible))
			return true
		}
		if c.mayPreempt(pod) && c.preempt(pod, info, nodes) {
			return true
		}
	}
	c.failures[pod.class] = &failure{info, c.changes, len(c.freed), len(nodes.Without(c.beyondPreemption(pod))) == 0}
	return false
}

// pinnedNode returns the one node that the pod's affinity names, as that of a DaemonSet's pod does, or "".
func pinnedNode(pod *corev1.Pod) string {
	affinity := pod.Spec.Affinity
	if affinity == nil || affinity.NodeAffinity == nil || affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		return ""
	}
	terms := affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms
	if len(terms) != 1 || len(terms[0].MatchFields) != 1 {
		return ""
	}
	if wanted := terms[0].MatchFields[0]; wanted.Operator == corev1.NodeSelectorOpIn && len(wanted.Values) == 1 {
		return wanted.Values[0]
	}
	return ""
}

// pick chooses among the nodes that take the pod. The first play goes by the scheduler's main scores, and of the others
// some add noise to those and some take any node.
func (c *Cluster) pick(pod *Pod, info *fit.PodInfo, feasible fit.FilterResults) (best *corev1.Node) {
	if feasible.Size() == 1 {
		return feasible.First()
	}
	c.choices++
	bonus := map[string]float64{}
	// Where its volume is attached decides whether the pod starts, whatever the scores.
	if holder := c.holderOfVolume(pod.Pod); holder != nil {
		const decisive = 1000
		if bonus[holder.Node] = -decisive; c.Either() {
			bonus[holder.Node] = decisive
		}
	}
	scored, noise := 1.0, 0.0
	switch {
	case c.play%2 == 1:
		scored, noise = 0, 1
	case c.play > 0:
		noise = 0.3
	}
	highest := math.Inf(-1)
	for node, score := range info.FreeShares(feasible) {
		if pod.class.preferred != nil {
			score += float64(pod.class.preferred.Score(node))
		}
		if score *= scored; noise > 0 {
			score += noise * c.random.Float64()
		}
		if len(bonus) > 0 {
			score += bonus[node.Name]
		}
		if score > highest {
			best, highest = node, score
		}
	}
	return best
}

func (c *Cluster) bind(pod *Pod, info *fit.PodInfo, node *corev1.Node) {
	for claim, volume := range info.Bindings(node) {
		c.bindPVC(claim, volume, node)
	}
	c.update(pod, func(record *state.Pod) {
		record.Node = node.Name
		if c.canAttach(record) {
			run(record)
		}
	})
	if !pod.Ready {
		c.starting = append(c.starting, pod)
	}
}

func run(record *state.Pod) {
	record.Phase, record.Ready, record.Suspect = corev1.PodRunning, true, nil
}

func (c *Cluster) startPods() (progress bool) {
	c.starting = slices.DeleteFunc(c.starting, func(pod *Pod) bool {
		if pod.IsBlocked() && c.canAttach(pod.Pod) {
			c.update(pod, run)
			progress = true
		}
		return !pod.IsBlocked()
	})
	return progress
}
