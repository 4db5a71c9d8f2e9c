package scheduling

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/diagnose/units"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/bound"
)

// ResourceDetails are the details of insufficient-resources.
type ResourceDetails struct {
	diagnose.BaseDetails
	Resource corev1.ResourceName `json:"resource"`
	Unit     string              `json:"unit"`
	Needed   int64               `json:"needed"`
	// Available is what the closest node has free or, for a pod bigger than any node, what it has in all.
	Available         int64 `json:"available"`
	ShortBy           int64 `json:"shortBy"`
	BiggerThanAnyNode bool  `json:"biggerThanAnyNode"`
	// Fragmented is set when the nodes have enough between them.
	Fragmented bool       `json:"fragmented"`
	Closest    []NodeRoom `json:"closest"`
}

// NodeRoom is one node's shortage of one resource.
type NodeRoom struct {
	Node      string              `json:"node"`
	Resource  corev1.ResourceName `json:"resource"`
	Available int64               `json:"available"`
	ShortBy   int64               `json:"shortBy"`
}

func (r NodeRoom) needed() int64 { return r.Available + r.ShortBy }

func (r NodeRoom) share() float64 { return shareOf(r.Available, r.needed()) }

// shareOf is how much of the need the node meets, which compares across resources.
func shareOf(available, needed int64) float64 { return float64(available) / float64(needed) }

// closestRooms lists, for each of the few nodes that come closest, what it is short of.
// The closest node is first, and so is each node's worst shortage.
func closestRooms(u *Unschedulable, nodes fit.FilterResults, available func(fit.Shortfall) int64) (byNode [][]NodeRoom) {
	const named = 3
	for node, shortfalls := range u.Info.ShortfallsOn(nodes) {
		beaten := func(short fit.Shortfall) bool {
			return shareOf(available(short), short.Needed) <= byNode[named-1][0].share()
		}
		if len(byNode) == named && slices.ContainsFunc(shortfalls, beaten) {
			continue
		}
		var rooms []NodeRoom
		for _, short := range shortfalls {
			if has := available(short); has < short.Needed {
				rooms = append(rooms, NodeRoom{node.Name, short.Resource, has, short.Needed - has})
			}
		}
		slices.SortStableFunc(rooms, func(a, b NodeRoom) int { return cmp.Compare(a.share(), b.share()) })
		byNode = append(byNode, rooms)
		slices.SortStableFunc(byNode, func(a, b []NodeRoom) int { return cmp.Compare(b[0].share(), a[0].share()) })
		byNode = byNode[:min(len(byNode), named)]
	}
	return byNode
}

// shortage starts a finding from the nodes that come closest. Every node must be short of something.
func shortage(u *Unschedulable, nodes fit.FilterResults, available func(fit.Shortfall) int64) (diagnose.Finding, *ResourceDetails) {
	byNode := closestRooms(u, nodes, available)
	best := byNode[0][0]
	room := &ResourceDetails{
		Resource: best.Resource, Unit: units.Of(best.Resource), Needed: best.needed(), Available: best.Available, ShortBy: best.ShortBy,
	}
	finding := diagnose.Finding{Cause: InsufficientResources, Subject: u.Workload, Key: string(best.Resource), Details: room}
	for _, rooms := range byNode {
		room.Closest = append(room.Closest, rooms...)
		var shorts []string
		for _, r := range rooms {
			shorts = append(shorts, units.Amount(r.Resource, r.ShortBy))
		}
		finding.Evidence = append(finding.Evidence, text.Sprintf("Node %s is short by %s.", rooms[0].Node, text.List(shorts)))
	}
	return finding, room
}

// noRoom explains nodes that would take the pod if they were less full.
func noRoom(facts *diagnose.Facts, u *Unschedulable, nodes fit.FilterResults) diagnose.Finding {
	finding, room := shortage(u, nodes, func(short fit.Shortfall) int64 { return short.Free })
	emptiest := room.Closest[0].Node
	totalFree := facts.Model().Free(nodes, room.Resource)
	room.Fragmented = totalFree >= room.Needed && room.Available > 0

	which, free := "the emptiest node", "Add a node, or free "+units.Amount(room.Resource, room.ShortBy)+" on the closest."
	onNewNode := Allocatable(NextNodeLike(facts, facts.Cluster.Nodes.Named(emptiest)), room.Resource)
	switch {
	case u.Pod.Owner.Kind == state.DaemonSets.Name:
		// Its nodes may each be short of something else, and the fix is the same.
		which, finding.Key = "its node "+emptiest, ""
		free = "A new node would not help. Free " + units.Amount(room.Resource, room.ShortBy) + " on this one, or give the DaemonSet a priorityClassName that preempts."
	case onNewNode < room.Needed && len(u.SuitableNodes()) == 0:
		free = "Add a larger node. Another like this one would not help, since its DaemonSets leave only " +
			units.Amount(room.Resource, onNewNode) + "."
	case u.Nodes.Size() > 1 && u.Nodes.Without(fit.VolumeZone).Size() == 1:
		which = emptiest + ", the only node that reaches its volume,"
		free = "Free " + units.Amount(room.Resource, room.ShortBy) + " on that node. A new one helps only if it can reach the volume."
	}
	finding.Summary = text.Sprintf("%s needs %s; %s has %s free, short by %s.",
		u.Workload, units.Amount(room.Resource, room.Needed), which, units.Figure(room.Resource, room.Available), units.Figure(room.Resource, room.ShortBy))
	if room.Fragmented {
		finding.Summary += text.Sprintf(" The room is fragmented: %s free across %d nodes.",
			units.Figure(room.Resource, totalFree), nodes.Size())
	}
	if room.Resource == corev1.ResourcePods {
		finding.Summary = text.Sprintf("%s needs a pod slot, and %s already runs its limit of %s.",
			u.Workload, emptiest, text.Count(int(Allocatable(facts.Cluster.Nodes.Named(emptiest), corev1.ResourcePods)), "pod"))
	}
	finding.Advice = slices.Concat([]diagnose.Advice{
		{Text: text.Sprintf("%s See what it runs:", free), Command: facts.Kubectl("describe", "node", emptiest)},
	}, lowerRequestAdvice(facts, u, room), reservedNodeAdvice(u))
	return finding
}

// biggerThanAnyNode explains nodes that could not take the pod even if empty.
func biggerThanAnyNode(facts *diagnose.Facts, u *Unschedulable, nodes fit.FilterResults) diagnose.Finding {
	finding, room := shortage(u, nodes, func(short fit.Shortfall) int64 { return short.Allocatable })
	room.BiggerThanAnyNode = true
	needs := units.Amount(room.Resource, room.Needed)
	which := "any node"
	if nodes.Size() < u.Nodes.Size() {
		which = "any node that it may use"
	}
	finding.Summary = text.Sprintf("%s needs %s, more than %s: the largest offers %s, short by %s.",
		u.Workload, needs, which, units.Figure(room.Resource, room.Available), units.Figure(room.Resource, room.ShortBy))
	add := text.Sprintf("Add a node that offers %s after system pods. See what the nodes offer:", needs)

	if fit.IsDevice(room.Resource) && room.Available == 0 {
		finding.Summary = text.Sprintf("%s needs %s, which is not offered by %s.%s",
			u.Workload, needs, which, typo.Hint(typo.Nearest(string(room.Resource), offeredResources(facts))))
		add = text.Sprintf("Add a node with %s. If a node has the hardware, check that its device plugin runs:", string(room.Resource))
	}
	if strings.HasPrefix(string(room.Resource), corev1.ResourceHugePagesPrefix) {
		add = "Reserve huge pages of that size on a node (vm.nr_hugepages, or at boot), and restart its kubelet. See what it offers:"
	}
	finding.Advice = slices.Concat([]diagnose.Advice{
		{Text: add, Command: facts.Kubectl("describe", "node", room.Closest[0].Node)},
	}, lowerRequestAdvice(facts, u, room), reservedNodeAdvice(u))
	return finding
}

func noNodes(facts *diagnose.Facts, u *Unschedulable) diagnose.Finding {
	return diagnose.Finding{
		Cause: InsufficientResources, Subject: u.Workload, Key: "nodes",
		Summary: text.Sprintf("%s has nowhere to run: the cluster has no nodes.", u.Workload),
		Advice:  []diagnose.Advice{{Text: "Add a node, and watch it join:", Command: facts.Kubectl("get", "nodes", "--watch")}},
	}
}

func lowerRequestAdvice(facts *diagnose.Facts, u *Unschedulable, room *ResourceDetails) []diagnose.Advice {
	if room.Available == 0 || room.Resource == corev1.ResourcePods {
		return nil
	}
	lower := text.Sprintf("Or lower the pod's request by at least %s", units.Amount(room.Resource, room.ShortBy))
	if room.Needed == bound.MaxAmount {
		lower = text.Sprintf("Or lower the pod's request to at most %s", units.Amount(room.Resource, room.Available))
	}
	advice := []diagnose.Advice{facts.EditAdvice(u.Workload, lower)}

	// People add up the containers that they can see running, and get a smaller figure.
	var visible int64
	for _, container := range u.Pod.Suspect.Spec.Containers {
		visible = state.SumOf(visible, state.AmountOf(room.Resource, container.Resources.Requests[room.Resource]))
	}
	if visible < room.Needed {
		advice = append(advice, diagnose.Advice{Text: text.Sprintf("Its main containers request %s. The rest comes from init containers, sidecars, overhead or pod-level requests.",
			units.Amount(room.Resource, visible))})
	}
	return advice
}

// reservedNodeAdvice points out a node that only a taint keeps the pod from.
func reservedNodeAdvice(u *Unschedulable) []diagnose.Advice {
	reserved := u.tolerable(u.Nodes.Exactly(fit.Taint)).Lacking(fit.ControlPlane).Lacking(fit.Drained)
	if len(reserved) == 0 {
		return nil
	}
	taint := u.Info.Untolerated(reserved.First(), fit.Taint)[0]
	return []diagnose.Advice{{Text: text.Sprintf("Node %s is big enough, but is reserved by the taint %s.",
		reserved.First().Name, taint.ToString())}}
}

// Allocatable returns how much of the resource the node offers to pods.
func Allocatable(node *corev1.Node, resource corev1.ResourceName) int64 {
	return state.AmountOf(resource, node.Status.Allocatable[resource])
}

func offeredResources(facts *diagnose.Facts) []string {
	type key struct{}
	return diagnose.Memo(facts, key{}, func() []string {
		offered := sets.New[string]()
		for _, node := range facts.Cluster.Nodes {
			for name := range state.AmountsOf(node.Status.Allocatable) {
				offered.Insert(string(name))
			}
		}
		return sets.List(offered)
	})
}
