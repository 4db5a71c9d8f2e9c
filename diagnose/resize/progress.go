package resize

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/volume"
	"github.com/unstick-bot/unstick/k8s/state"
)

// resize is what is known of one PVC's growth.
type resize struct {
	facts *diagnose.Facts
	claim *corev1.PersistentVolumeClaim
	ref   state.Ref
	// volume is nil if it was not read.
	volume *corev1.PersistentVolume
	step   Step
	// since is when the step began, or zero if nothing shows that.
	since   time.Time
	failure failure
}

// failure is the error of the current step. It is zero if there is none.
type failure struct {
	source, said string
	fault        message.Fault
	// final is set where the driver has said that it will never accept this size.
	final bool
}

var failedReasons = []string{"VolumeResizeFailed", "FileSystemResizeFailed"}

func resizeOf(facts *diagnose.Facts, claim *corev1.PersistentVolumeClaim) resize {
	facts.Has(state.PVs)
	r := resize{facts: facts, claim: claim, ref: state.PVCs.RefTo(claim), volume: facts.Cluster.PVs.Named(claim.Spec.VolumeName)}
	events := facts.EventsOf(r.ref, claim.UID)
	// What came before an earlier resize ended is about that one.
	events = events.After(events.Latest("VolumeResizeSuccessful", "FileSystemResizeSuccessful"))

	status := claim.Status.AllocatedResourceStatuses[corev1.ResourceStorage]
	pending, resizing := r.condition(corev1.PersistentVolumeClaimFileSystemResizePending), r.condition(corev1.PersistentVolumeClaimResizing)
	reported := r.condition(corev1.PersistentVolumeClaimControllerResizeError)
	// The condition of an earlier resize stays while no pod mounts the volume, even as a later one fails.
	volumeGrown := r.volume == nil || r.volume.Spec.Capacity.Storage().Cmp(*claim.Spec.Resources.Requests.Storage()) >= 0
	switch {
	case strings.HasPrefix(string(status), "Node") || pending.Type != "" && volumeGrown && status == "":
		r.step, r.since, reported = Filesystem, pending.LastTransitionTime.Time, r.condition(corev1.PersistentVolumeClaimNodeResizeError)
		events = r.filesystemEvents(events)
	case status != "" || resizing.Type != "" || reported.Type != "" || events.Latest("Resizing", "VolumeResizeFailed") != nil:
		r.step, r.since = Volume, resizing.LastTransitionTime.Time
	default:
		r.step = NotStarted
	}
	// The resizer writes its condition anew for each try.
	began := events.WithReason(append([]string{"ExternalExpanding", "Resizing"}, failedReasons...)...).FirstSeen()
	if r.since.IsZero() || r.step == Volume && !began.IsZero() && began.Before(r.since) {
		r.since = cmp.Or(began, reported.LastTransitionTime.Time)
	}

	r.failure = failure{source: string(reported.Type), said: reported.Message}
	if unspecific := []message.Fault{message.Slow, message.Conflict}; r.failure.said == "" || slices.Contains(unspecific, faultOf(facts, r.failure.said)) {
		if event := volume.MostSpecificError(facts, events.WithReason(failedReasons...), faultOf); event != nil {
			r.failure = failure{source: event.Reason, said: event.Message}
		}
	}
	// Kubernetes before 1.31 said Failed.
	r.failure.final = strings.HasSuffix(string(status), "Infeasible") || strings.HasSuffix(string(status), "Failed")
	if r.failure.said != "" || r.failure.final {
		r.failure.fault = faultOf(facts, r.failure.said)
	}
	return r
}

func faultOf(facts *diagnose.Facts, said string) message.Fault {
	type key string
	return diagnose.Memo(facts, key(said), func() message.Fault { return message.ResizeFault(said) })
}

// condition returns the PVC's condition of that type if it holds, or a zero one.
func (r resize) condition(kind corev1.PersistentVolumeClaimConditionType) corev1.PersistentVolumeClaimCondition {
	for _, condition := range r.claim.Status.Conditions {
		if condition.Type == kind && condition.Status == corev1.ConditionTrue {
			return condition
		}
	}
	return corev1.PersistentVolumeClaimCondition{}
}

// filesystemEvents returns the kubelet's errors since the volume grew. It reports them on the pod.
func (r resize) filesystemEvents(own diagnose.Events) diagnose.Events {
	events := own.WithReason(failedReasons...)
	for _, pod := range r.users() {
		events = append(events, r.facts.EventsOf(pod.Ref(), pod.UID).WithReason(failedReasons...).Where(func(event *state.Event) bool {
			return len(pod.PVCs) == 1 || strings.Contains(event.Message, r.claim.Spec.VolumeName)
		})...)
	}
	return events.Where(func(event *state.Event) bool { return event.Last.After(r.since) }).NewestFirst()
}

// users returns the pods that have the volume on a node.
func (r resize) users() []*state.Pod {
	r.facts.Has(state.Pods)
	return r.facts.Model().UsersOf(r.claim.Namespace, r.claim.Name)
}

// driver returns the name of the volume's CSI driver, or "".
func (r resize) driver() string {
	if r.volume != nil && r.volume.Spec.CSI != nil {
		return r.volume.Spec.CSI.Driver
	}
	return cmp.Or(r.claim.Annotations["volume.kubernetes.io/storage-resizer"], r.claim.Annotations["volume.kubernetes.io/storage-provisioner"])
}

// beganWithin reports whether the step is known to have begun less than that long ago.
func (r resize) beganWithin(allowed time.Duration) bool {
	return r.facts.Age(cmp.Or(r.since, r.claim.CreationTimestamp.Time)) < allowed
}
