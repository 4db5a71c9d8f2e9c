package autoscaler

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/supply"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Serves reports whether the pod's priority is high enough for the autoscaler to add a node for it.
func Serves(pod *corev1.Pod) bool { return schedulinghelper.PodPriority(pod) >= defaultPriorityCutoff }

// ReportedGroups returns the groups in the autoscaler's status.
func ReportedGroups(facts *diagnose.Facts) []message.NodeGroup { return nodeGroups(facts, false) }

// HasEvents reports whether some event shows that an autoscaler runs, for a cluster where its status cannot be found.
func HasEvents(facts *diagnose.Facts) bool {
	facts.Has(state.Events)
	type key struct{}
	return diagnose.Memo(facts, key{}, func() bool {
		for _, event := range facts.Cluster.Events {
			if event.Reason == "TriggeredScaleUp" || event.Reason == "NotTriggerScaleUp" {
				return true
			}
		}
		return false
	})
}

// Failing gives the clause of a [supply.Option] for a group that is backing off, and "" for any other.
func Failing(group message.NodeGroup) text.Text {
	if !group.BackingOff {
		return ""
	}
	return text.Sprintf("the last scale-up of node group %s failed", path.Base(group.Name))
}

// Supply goes by the autoscaler's status and the groups' nodes. It is for a cloud that cannot be read.
func Supply(facts *diagnose.Facts, info *fit.PodInfo) (offer supply.Offer) {
	nodes := info.Filter()
	for _, group := range ReportedGroups(facts) {
		members := nodes.Having(MemberOf(group.Name))
		if len(members) == 0 {
			if group.Target < group.Max {
				offer.Unknown = text.Sprintf("node group %s has no node that shows what it would add", path.Base(group.Name))
			}
			continue
		}
		first := members.First()
		models := slices.DeleteFunc(scheduling.NextNodesLike(facts, slices.Collect(members.Nodes())), func(model *corev1.Node) bool {
			return info.Obstacles(model) != 0 || scheduling.AgentHoldsPort(info, first)
		})
		if full := groupDetails(first); len(models) > 0 {
			full.Max = group.Max
			offer.Options = append(offer.Options, supply.Option{
				Group: NodeGroupRef(path.Base(group.Name)), MachineType: full.MachineType, Models: supply.Known(models...), Failing: Failing(group),
				Limits: supply.Known(supply.Limit{
					Key: "group " + group.Name, Left: int64(group.Max - min(group.Target, group.Registered)), Each: 1,
					Reached: func(facts *diagnose.Facts, u *scheduling.Unschedulable, _ int64) diagnose.Finding {
						return full.atMax(facts, u, "the autoscaler would have", "")
					},
				}),
			})
		}
	}
	return offer
}
