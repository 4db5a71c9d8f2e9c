package sim

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/cloudlimit"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/gke"
	"github.com/unstick-bot/unstick/diagnose/karpenter"
	"github.com/unstick-bot/unstick/diagnose/lifecycle"
	"github.com/unstick-bot/unstick/diagnose/nodehealth"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/supply"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// AddedNode is a node that an autoscaler added.
type AddedNode struct {
	Name string
	// Group is its node group or NodePool. It has no name for a pool that GKE would create.
	Group       state.Ref
	MachineType string
	// For is the pod that it was added for.
	For *Pod
}

// Added lists the new nodes in their order.
func (c *Cluster) Added() []AddedNode { return c.added }

// ScaleUp adds one node for the first waiting pod that an autoscaler can help, and reports whether it did. Call it once
// Schedule gets no further.
func (c *Cluster) ScaleUp() bool {
	tried := map[*podClass]bool{}
	for _, pod := range c.waiting {
		if pod.Gone || pod.Node != "" || tried[pod.class] {
			continue
		}
		tried[pod.class] = true
		if node := c.nodeFor(pod); node != nil {
			c.bindNew(pod, node)
			return true
		}
	}
	return false
}

// bindNew puts the pod on the node at once, so that each node that is added helps one.
func (c *Cluster) bindNew(pod *Pod, node *corev1.Node) {
	c.objects.Nodes[state.KeyOf(node)] = node
	c.model.NodesChanged()
	c.freed, c.work = append(c.freed, node.Name), c.work+workPerNode*len(c.objects.Nodes)
	c.bind(pod, c.infoOf(pod), node)
}

// nodeFor takes what the node that it returns uses of the limits.
func (c *Cluster) nodeFor(pod *Pod) *corev1.Node {
	options := c.offerFor(pod.class).Options
	if len(options) == 0 {
		return nil
	}
	info := c.infoOf(pod)
	for _, option := range c.byPreference(pod, options) {
		limits := option.Limits()
		if option.Failing != "" || c.firstReached(limits) != nil {
			continue
		}
		if models := modelsFor(info, option); len(models) > 0 {
			for _, limit := range limits {
				c.used[limit.Key] += limit.Each
			}
			node := scheduling.CopyNode(models[c.Choose(len(models))], fmt.Sprintf("%s-%d", scheduling.NewNodeName, len(c.added)+1))
			c.added = append(c.added, AddedNode{node.Name, option.Group, option.MachineType, pod})
			return node
		}
	}
	return nil
}

func (c *Cluster) firstReached(limits []supply.Limit) *supply.Limit {
	for i, limit := range limits {
		if c.used[limit.Key]+limit.Each > limit.Left {
			return &limits[i]
		}
	}
	return nil
}

// modelsFor returns the option's nodes that would take the pod now, given its volumes and where the other pods are.
func modelsFor(info *fit.PodInfo, option supply.Option) []*corev1.Node {
	if len(info.Unready) > 0 {
		return nil
	}
	seen := info
	if option.View != nil && len(info.Pod.Spec.TopologySpreadConstraints) > 0 {
		seen = option.View(info)
	}
	return slices.DeleteFunc(slices.Clone(option.Models()), func(model *corev1.Node) bool { return seen.Obstacles(model) != 0 })
}

// byPreference puts first, within a rank, the smallest node that holds the most of the pods that wait.
// Where the size is fixed, the autoscaler's expander decides, so any order is possible.
func (c *Cluster) byPreference(pod *Pod, options []supply.Option) []supply.Option {
	order := make([]int, len(options))
	for i := range order {
		order[i] = i
	}
	holds, batches := make([]int, len(options)), map[state.Ref][]state.Amounts{}
	for i, option := range options {
		if option.Room == nil {
			holds[i] = c.Choose(len(options))
			continue
		}
		if batches[option.Group] == nil {
			batches[option.Group] = c.batchFor(pod, option.Group)
		}
		batch := batches[option.Group]
		holds[i] = sort.Search(len(batch), func(n int) bool { return exceeds(batch[n], option.Room) })
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(options[a].Rank-options[b].Rank, holds[b]-holds[a]) })
	sorted := make([]supply.Option, len(options))
	for i, at := range order {
		sorted[i] = options[at]
	}
	return sorted
}

func exceeds(requests, room state.Amounts) bool {
	for name, amount := range requests {
		if amount > room[name] {
			return true
		}
	}
	return false
}

// batchFor returns the running totals of the requests of the waiting pods that could share a new node of the group, this one first.
func (c *Cluster) batchFor(first *Pod, group state.Ref) []state.Amounts {
	const mostPerNode = 110
	totals, counted := []state.Amounts{first.Requests}, map[state.Ref]bool{first.Owner: true}
	for _, pod := range c.waiting {
		if len(totals) == mostPerNode {
			break
		}
		if pod == first || pod.Gone || pod.Node != "" || counted[pod.Owner] && len(pod.AntiAffinity)+len(pod.HostPorts) > 0 {
			continue
		}
		if slices.ContainsFunc(c.offerFor(pod.class).Options, func(option supply.Option) bool { return option.Group == group }) {
			total := state.Amounts{}
			total.Add(totals[len(totals)-1])
			total.Add(pod.Requests)
			totals, counted[pod.Owner] = append(totals, total), true
		}
	}
	// Karpenter may launch before it has seen them all.
	if c.Choose(min(2, len(totals))) == 1 {
		totals = totals[:1+c.Choose(len(totals))]
	}
	return totals
}

// offerFor returns what the autoscalers could add for the class, and marks what they are failing to add for other pods.
func (s *start) offerFor(class *podClass) *supply.Offer {
	if class.offer != nil {
		return class.offer
	}
	if class.offer = new(supply.Offer); class.ignored || pinnedNode(class.spec) != "" {
		return class.offer
	}
	*class.offer = s.offerForSpec(class.spec.Spec)
	class.offer.Options = slices.Clone(class.offer.Options)
	for i := range class.offer.Options {
		option := &class.offer.Options[i]
		option.Failing = cmp.Or(option.Failing, s.failingNodes()[nodeKind{option.Group, option.MachineType}])
	}
	return class.offer
}

// offerForSpec asks the autoscalers without the rules that depend on other pods and on volumes, which change in a play.
func (s *start) offerForSpec(spec corev1.PodSpec) supply.Offer {
	alone := &corev1.Pod{Spec: spec}
	alone.Spec.Volumes, alone.Spec.TopologySpreadConstraints = nil, nil
	if affinity := alone.Spec.Affinity; affinity != nil {
		alone.Spec.Affinity = &corev1.Affinity{NodeAffinity: affinity.NodeAffinity}
	}
	// Marshalling generated types cannot fail, and sorts their maps.
	key, _ := alone.Marshal()
	return s.offers.Get(string(key), func(string) supply.Offer { return s.ask(s.facts.Model().PodInfo(alone)) })
}

type nodeKind struct {
	group       state.Ref
	machineType string
}

// launchFailures are the causes that may show only once an autoscaler has tried to add a node.
var launchFailures = []diagnose.Cause{
	cloudlimit.Stockout, cloudlimit.Quota, cloudlimit.IPExhausted, autoscaler.ScaleUpFailed, autoscaler.AutoprovisioningLimit,
	nodehealth.NotJoining, lifecycle.LaunchHookStuck,
}

// failingNodes returns the kinds of node that would suit a pod which is stuck on such a cause now, each with a clause that says so.
func (s *start) failingNodes() map[nodeKind]text.Text {
	if s.failing != nil {
		return s.failing
	}
	s.failing = map[nodeKind]text.Text{}
	for _, pod := range s.pending {
		if scheduling.ClassOf(s.facts, pod).Pod != pod {
			continue
		}
		for _, finding := range s.facts.Actual().Explain(pod.Ref()) {
			if finding.State == diagnose.Waiting || !slices.Contains(launchFailures, finding.Cause) {
				continue
			}
			for _, option := range s.offerForSpec(pod.Suspect.Spec).Options {
				s.failing[nodeKind{option.Group, option.MachineType}] = text.Sprintf("pods that wait for such a node are stuck now (%s)", string(finding.Cause))
			}
		}
	}
	return s.failing
}

func (s *start) ask(info *fit.PodInfo) supply.Offer {
	offer := karpenter.Supply(s.facts, info)
	if !autoscaler.Serves(info.Pod) {
		return offer
	}
	groups, known := gke.Supply(s.facts, info)
	if !known {
		groups, known = aws.Supply(s.facts, info)
	}
	if !known {
		groups = autoscaler.Supply(s.facts, info)
	}
	return supply.Offer{Options: append(offer.Options, groups.Options...), Unknown: cmp.Or(offer.Unknown, groups.Unknown)}
}
