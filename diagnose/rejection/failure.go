package rejection

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/k8s/state"
)

// failure is one pod that a kubelet rejected or evicted.
type failure struct {
	pod                   state.Ref
	uid                   types.UID
	node, reason, message string
	created, at           time.Time
	// ran is set for a pod that was evicted after it had been admitted.
	ran bool
}

// The kubelet's reasons that have advice of their own. Those for a lack of room start with outOf.
const (
	evicted         = "Evicted"
	sysctlForbidden = "SysctlForbidden"
	admissionError  = "UnexpectedAdmissionError"
	topologyError   = "TopologyAffinityError"
	smtError        = "SMTAlignmentError"
	appArmor        = "AppArmor"
	wrongOS         = "PodOSNotSupported"
	nodeAffinity    = "NodeAffinity"
	outOf           = "OutOf"
)

var knownReasons = []string{
	evicted, sysctlForbidden, admissionError, topologyError, smtError, appArmor, wrongOS, nodeAffinity,
	"MatchNodeSelector", "NodePorts", "TaintToleration", "PodOSSelectorNodeLabelDoesNotMatch", "VolumeAttachmentLimitExceeded",
}

// templateReasons are those for which the pod's own spec is to blame.
var templateReasons = []string{sysctlForbidden, appArmor, smtError}

// nodeStateReasons are those for which a kubelet and the scheduler disagree about one node.
var nodeStateReasons = []string{evicted, nodeAffinity, "MatchNodeSelector", "NodePorts", "TaintToleration", "VolumeAttachmentLimitExceeded"}

// IsAboutNode reports whether a rejection is known to come from the state of that one node.
// Any other may be of a feature that no kubelet of the cluster has.
func IsAboutNode(status *corev1.PodStatus) bool {
	lostDevice := status.Reason == admissionError && message.IsDeviceFailure(status.Message)
	return lostDevice || strings.HasPrefix(status.Reason, outOf) || slices.Contains(nodeStateReasons, status.Reason)
}

// isKubeletReason reports whether the kubelet rejected or evicted the pod. A node's shutdown does not count, since it ends by itself.
func isKubeletReason(reason, said string) bool {
	return slices.Contains(knownReasons, reason) || strings.HasPrefix(reason, outOf) || message.IsRejection(said) && reason != "NodeShutdown"
}

func failedPodsByOwner(facts *diagnose.Facts) map[state.Ref][]*state.Pod {
	type key struct{}
	return diagnose.Memo(facts.Actual(), key{}, func() map[state.Ref][]*state.Pod {
		byOwner := map[state.Ref][]*state.Pod{}
		for _, pod := range facts.FailedPods() {
			if status := &pod.Stopped.Status; pod.Owner != (state.Ref{}) && isKubeletReason(status.Reason, status.Message) {
				byOwner[pod.Owner] = append(byOwner[pod.Owner], pod)
			}
		}
		return byOwner
	})
}

// failuresOf returns the controller's failures, in no order. A StatefulSet or DaemonSet deletes its failed pods, so only events tell of those.
func failuresOf(facts *diagnose.Facts, ref state.Ref) (failures []failure) {
	for _, pod := range failedPodsByOwner(facts)[ref] {
		failures = append(failures, failureOf(pod))
	}
	controller := facts.Cluster.Workload(ref)
	if controller == nil || !ref.Is(state.StatefulSets) && !ref.Is(state.DaemonSets) || controller.Ready >= controller.Desired {
		return failures
	}
	facts.HasIn(ref.Namespace, state.Events)
	stillThere := slices.Clone(failures)
	for _, reported := range reportedFailures(facts)[state.Key{Namespace: ref.Namespace, Name: ref.Name}] {
		if !slices.ContainsFunc(stillThere, func(known failure) bool { return known.pod == reported.pod && known.uid == reported.uid }) {
			failures = append(failures, reported)
		}
	}
	// Such a controller says when it replaces a failed pod. Without that, the events may be of another's pods with a similar name.
	if len(failures) > len(stillThere) && len(replacementsBy(facts, controller)) == 0 {
		return stillThere
	}
	return failures
}

// replacementsBy returns the events in which a StatefulSet or DaemonSet says that it replaces a failed pod.
func replacementsBy(facts *diagnose.Facts, controller *state.Workload) diagnose.Events {
	return facts.EventsOf(controller.Ref, controller.UID).WithReason("RecreatingFailedPod", "FailedDaemonPod")
}

func failureOf(pod *state.Pod) failure {
	status := &pod.Stopped.Status
	failed := failure{
		pod: pod.Ref(), uid: pod.UID, node: pod.Node, reason: status.Reason, message: status.Message, created: pod.Created,
		ran: wasRunning(status.Reason, status.Message),
	}
	// A rejected pod has only a start time. An evicted one has conditions, which show when it stopped.
	times := []time.Time{pod.Created, ptr.Deref(status.StartTime, metav1.Time{}).Time}
	if failed.ran {
		times = append(times, state.PodCondition(pod.Stopped, corev1.PodReady).LastTransitionTime.Time)
	}
	failed.at = slices.MaxFunc(times, time.Time.Compare)
	return failed
}

func wasRunning(reason, said string) bool {
	return reason == evicted && !message.IsRejection(said) && message.ParseEviction(said).Condition == ""
}

// reportedFailures indexes the events on failed pods by the pod's name without its last part.
func reportedFailures(facts *diagnose.Facts) map[state.Key][]failure {
	type key struct{}
	return diagnose.Memo(facts.Actual(), key{}, func() map[state.Key][]failure {
		type pod struct {
			state.Ref
			uid types.UID
		}
		byOwner, seen := map[state.Key][]failure{}, map[pod]bool{}
		isFailure := func(event *state.Event) bool {
			return event.Warning && event.Object.Is(state.Pods) && isKubeletReason(event.Reason, "")
		}
		for _, event := range facts.Cluster.Events.Where(isFailure) {
			about := pod{event.Object, event.ObjectUID}
			if seen[about] {
				continue
			}
			seen[about] = true
			owner := state.Key{Namespace: about.Namespace, Name: about.Name[:max(0, strings.LastIndex(about.Name, "-"))]}
			at := cmp.Or(event.First, event.Last)
			byOwner[owner] = append(byOwner[owner], failure{
				pod: about.Ref, uid: about.uid, node: event.Host, reason: event.Reason, message: event.Message, created: at, at: at,
				ran: wasRunning(event.Reason, event.Message),
			})
		}
		return byOwner
	})
}
