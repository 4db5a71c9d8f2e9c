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
)

// Serves reports whether the pod's priority is high enough for the autoscaler to add a node for it.
func Serves(pod *corev1.Pod) bool { return schedulinghelper.PodPriority(pod) >= defaultPriorityCutoff }

// ReportedGroups returns the groups in the autoscaler's status.
func ReportedGroups(facts *diagnose.Facts) []message.NodeGroup { return nodeGroups(facts, false) }

// BackingOff completes "A node may come, but …".
func BackingOff(group string) text.Text {
	return text.Sprintf("the last scale-up of node group %s failed", path.Base(group))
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
		switch full := groupDetails(first); {
		case len(models) == 0:
		case group.BackingOff:
			offer.Unknown = BackingOff(group.Name)
		default:
			full.Max = group.Max
			offer.Options = append(offer.Options, supply.Option{
				Group: NodeGroupRef(path.Base(group.Name)), MachineType: full.MachineType, Models: supply.Known(models...),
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
