package sim

import (
	"cmp"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/lazy"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/supply"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/podspec"
)

// start is what all plays share.
type start struct {
	facts *diagnose.Facts
	// pending pods wait for a node already, and take room that becomes free. leaving ones are about to free some.
	pending, leaving []*state.Pod
	// unplaced holds the classes of the pending pods that fit no node at the start.
	unplaced map[*podClass]*fit.PodInfo
	// idleAttachments leaves out those that a pod accounts for, so that they go with the pod.
	idleAttachments state.Table[*storagev1.VolumeAttachment]
	// attached names the volumes that are seen to need attaching.
	attached map[string]bool

	classes    lazy.Map[*corev1.Pod, *podClass]
	offers     lazy.Map[string, supply.Offer]
	priorities lazy.Map[podspec.Constraints, int32]
	// failing is nil until failingNodes has filled it.
	failing map[nodeKind]text.Text
	// lowest is the lowest priority of any pod.
	lowest int32
}

func newStart(facts *diagnose.Facts) *start {
	s := &start{facts: facts, idleAttachments: state.Table[*storagev1.VolumeAttachment]{}, attached: map[string]bool{}, lowest: math.MaxInt32}
	s.unplaced = map[*podClass]*fit.PodInfo{}
	for _, pod := range facts.Suspects() {
		if pod.Node == "" && isForTheScheduler(&pod.Suspect.Spec) {
			s.addPending(pod)
		}
	}
	for _, pod := range facts.TerminatingPods() {
		// One that is long overdue is stuck, and keeps its room.
		if facts.Age(pod.Stopped.DeletionTimestamp.Time) < diagnose.StartTime {
			s.leaving = append(s.leaving, pod)
		}
	}
	var last *state.Footprint
	for _, node := range facts.Model().Nodes() {
		for _, pod := range facts.PodsOn(node.Name) {
			if pod.Footprint != last {
				s.lowest, last = min(s.lowest, s.priorityOf(pod)), pod.Footprint
			}
		}
	}
	for key, attachment := range facts.Cluster.VolumeAttachments {
		if name := attachment.Spec.Source.PersistentVolumeName; name != nil {
			if s.attached[*name] = true; !isMounted(facts, facts.Cluster.PVs.Named(*name), attachment.Spec.NodeName) {
				s.idleAttachments[key] = attachment
			}
		}
	}
	// Every play takes over the index of the nodes that this builds.
	facts.Model().PodInfo(&corev1.Pod{}).Filter()
	return s
}

func (s *start) addPending(pod *state.Pod) {
	s.pending = append(s.pending, pod)
	if first := scheduling.ClassOf(s.facts, pod).Pod; first == pod {
		if info := scheduling.PodInfoOf(s.facts, pod); len(info.Unready) == 0 && len(info.Filter().Exactly(0)) == 0 {
			s.unplaced[s.classOf(pod.Suspect)] = info
		}
	}
}

func isForTheScheduler(spec *corev1.PodSpec) bool {
	return len(spec.SchedulingGates)+len(spec.ResourceClaims) == 0 && cmp.Or(spec.SchedulerName, corev1.DefaultSchedulerName) == corev1.DefaultSchedulerName
}

func isMounted(facts *diagnose.Facts, volume *corev1.PersistentVolume, node string) bool {
	return volume != nil && volume.Spec.ClaimRef != nil && slices.ContainsFunc(facts.PodsOn(node), func(pod *state.Pod) bool {
		return pod.Namespace == volume.Spec.ClaimRef.Namespace && slices.Contains(pod.PVCs, volume.Spec.ClaimRef.Name)
	})
}

// priorityOf is for a pod of the facts.
func (s *start) priorityOf(pod *state.Pod) int32 {
	switch {
	case pod.Object() != nil:
		return schedulinghelper.PodPriority(pod.Object())
	case pod.Owner.Is(state.DaemonSets):
		return s.daemonPriority(pod.Owner)
	}
	return s.priorities.Get(pod.Constraints, func(constraints podspec.Constraints) int32 {
		spec, _ := constraints.Unpack()
		return schedulinghelper.PodPriority(&corev1.Pod{Spec: spec})
	})
}

// daemonPriority takes a pod whose class cannot be seen to be one that nothing preempts.
func (s *start) daemonPriority(owner state.Ref) int32 {
	cluster := s.facts.Actual().Cluster
	if set := cluster.Workload(owner); set != nil {
		if set.Template.Spec.PriorityClassName == "" {
			return 0
		}
		if class := cluster.PriorityClasses.Named(set.Template.Spec.PriorityClassName); class != nil {
			return class.Value
		}
	}
	return math.MaxInt32
}

// infoOf prepares a pod, and asks for all that its placement depends on.
func (c *Cluster) infoOf(pod *Pod) *fit.PodInfo {
	info := c.model.PodInfoWith(pod.class.spec, pod.class.footprint)
	if len(info.PVCs) > 0 {
		c.facts.Has(state.PVCs, state.PVs, state.StorageClasses, state.CSINodes, state.VolumeAttachments)
	}
	if info.ReadsNamespaces {
		c.facts.Has(state.Namespaces)
	}
	return info
}
