package headroom

import (
	"maps"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/gke"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// undescribedPools finds, from the nodes' labels and the autoscaler's status, the pools that are not among those described.
func undescribedPools(facts *diagnose.Facts, described []*nodeSource) (sources []*nodeSource) {
	knownNodes, knownGroups, knownPools := sets.New[*corev1.Node](), sets.New[string](), sets.New[state.Ref]()
	for _, source := range described {
		knownNodes.Insert(source.members...)
		knownGroups.Insert(source.groups...)
		knownPools.Insert(source.Subject)
	}
	members := map[state.Ref][]*corev1.Node{}
	for _, node := range facts.Cluster.Nodes.Sorted() {
		if pool := poolByLabels(node); pool.Name != "" && !knownNodes.Has(node) && !knownPools.Has(pool) {
			members[pool] = append(members[pool], node)
		}
	}
	statuses := slices.DeleteFunc(slices.Clone(autoscaler.ReportedGroups(facts)), func(group message.NodeGroup) bool {
		return knownGroups.Has(path.Base(group.Name))
	})
	groups := groupsByPool(statuses, members)
	for _, pool := range slices.SortedFunc(maps.Keys(sets.KeySet(members).Union(sets.KeySet(groups))), state.Ref.Compare) {
		source := newSource(pool, members[pool])
		source.fill(facts, func() { source.measureUndescribed(facts, groups[pool]) })
		sources = append(sources, source)
	}
	return sources
}

func poolByLabels(node *corev1.Node) state.Ref {
	if name := node.Labels[nodepool.PoolLabel]; name != "" {
		return state.NodePools.Ref("", name)
	}
	return autoscaler.NodeGroupRef(autoscaler.GroupOf(node))
}

// groupsByPool gives each of the autoscaler's groups to the pool of its nodes. One with no nodes is a pool of its own,
// unless it is an empty zone of a GKE pool.
func groupsByPool(groups []message.NodeGroup, members map[state.Ref][]*corev1.Node) map[state.Ref][]message.NodeGroup {
	owners, stems := map[string]state.Ref{}, map[string]state.Ref{}
	for _, pool := range slices.SortedFunc(maps.Keys(members), state.Ref.Compare) {
		// A pool's nodes in one zone are in one group.
		samples := map[string]*corev1.Node{}
		for _, node := range members[pool] {
			samples[state.ZoneOf(node)] = node
		}
		nodes := slices.Collect(maps.Values(samples))
		for _, group := range groups {
			// Group eks-web-spot-1a2b has both "web" and "web-spot" in its name.
			closer := !pool.Is(state.NodePools) && len(pool.Name) > len(owners[group.Name].Name)
			if closer && slices.ContainsFunc(nodes, autoscaler.MemberOf(group.Name).Has) {
				owners[group.Name], stems[stemOf(group.Name)] = pool, pool
			}
		}
	}
	byPool := map[state.Ref][]message.NodeGroup{}
	for _, group := range groups {
		pool, found := owners[group.Name]
		if !found {
			if pool, found = stems[stemOf(group.Name)]; !found {
				pool = autoscaler.NodeGroupRef(stemOf(group.Name))
			}
		}
		byPool[pool] = append(byPool[pool], group)
	}
	return byPool
}

// stemOf drops what sets apart the zones of a GKE pool: gke-prod-web-1a2b3c4d-grp gives gke-prod-web.
func stemOf(group string) string {
	name, onGKE := strings.CutSuffix(path.Base(group), "-grp")
	if last := strings.LastIndexByte(name, '-'); onGKE && last > 0 {
		return name[:last]
	}
	return path.Base(group)
}

func (s *nodeSource) measureUndescribed(facts *diagnose.Facts, groups []message.NodeGroup) {
	if len(groups) > 0 {
		s.add(s.maximumInStatus(facts, groups))
	} else {
		cannotSee(facts, text.Sprintf("the limits of %s", s.Subject), "only labels on nodes show such a pool")
	}
	_, onAWS := aws.Cluster(facts)
	switch {
	case len(s.members) > 0 && onAWS:
		s.ec2 = ec2NodeLike(s.usualNode())
	case len(s.members) > 0 && gke.Project(facts) != "":
		s.add(gceNodeQuotas(facts, gke.NodeLike(s.usualNode()))...)
		cannotSee(facts, text.Sprintf("the disks and addresses of %s", s.Subject), "GKE has not described the pool")
	default:
		cloudUnseen(facts, s.Subject)
	}
}

func cloudUnseen(facts *diagnose.Facts, pool state.Ref) {
	cannotSee(facts, text.Sprintf("the quotas and addresses of %s", pool), "Unstick reads those only for a pool that GKE or AWS describes")
}

func (s *nodeSource) maximumInStatus(facts *diagnose.Facts, groups []message.NodeGroup) Constraint {
	var most, target int64
	for _, group := range groups {
		// A zone that is above its maximum takes no room from the others.
		most, target = most+int64(max(group.Max, group.Target)), target+int64(group.Target)
	}
	maximum := groupMaximum(s.Subject, s.Subject.Name)
	maximum.measure(most, target)
	maximum.Advice = []diagnose.Advice{{Text: "Raise the group's maximum in its cloud. See each group's size:", Command: autoscaler.StatusCommand(facts)}}
	return maximum
}

// groupMaximum starts the constraint. id tells apart groups that go by the same name.
func groupMaximum(group state.Ref, id string) Constraint {
	return Constraint{ID: "maximum/" + id, Cause: autoscaler.NodeGroupMax, Subject: group, Title: "maximum size", Unit: string(Nodes), Each: 1}
}
