// Package supply describes the nodes that an autoscaler could add for a pod, and the limits that they count against.
// Each autoscaler's package fills it in with its own rules, and a simulation draws on it.
package supply

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Offer is what one or more autoscalers could add for a pod.
type Offer struct {
	Options []Option
	// Unknown is set where some other node may come. It is a clause that says why Unstick cannot tell.
	Unknown text.Text
}

// Option is one kind of node that suits the pod's selector, tolerations and size.
type Option struct {
	// Group is the node group or NodePool. It has no name for a pool that GKE would create.
	Group       state.Ref
	MachineType string
	// Rank orders the options: one is used only where none of a lower rank will do.
	Rank int
	// Room is what the node has for pods. It is set only where the autoscaler picks a size for all the pods that wait.
	Room state.Amounts
	// Models gives the node as it would join, less its DaemonSets, in each zone that it could be in.
	Models func() []*corev1.Node
	// Limits is called only for an option that is considered, since it may ask a cloud.
	Limits func() []Limit
	// Failing is set where the autoscaler has tried and failed to add such a node. It is a clause that says so.
	Failing text.Text
	// View, if set, gives the pod as the autoscaler sees it, where that is not as the scheduler does.
	View func(*fit.PodInfo) *fit.PodInfo
}

// Limit is a maximum or a quota that new nodes use up.
type Limit struct {
	// Key is the same for all options that share the limit.
	Key string
	// Left is what is left of it now, and Each what one node takes.
	Left, Each int64
	// Reached explains a pod that it keeps waiting. The facts have the nodes that were added, which took added of it.
	Reached func(facts *diagnose.Facts, u *scheduling.Unschedulable, added int64) diagnose.Finding
}

// Known is for Models and Limits that cost nothing to work out.
func Known[T any](items ...T) func() []T { return func() []T { return items } }

// SharedView remembers a View's last answer, since each of hundreds of options is asked about the same pod in turn.
func SharedView(view func(*fit.PodInfo) *fit.PodInfo) func(*fit.PodInfo) *fit.PodInfo {
	var asked, viewed *fit.PodInfo
	return func(info *fit.PodInfo) *fit.PodInfo {
		if info != asked {
			asked, viewed = info, view(info)
		}
		return viewed
	}
}
