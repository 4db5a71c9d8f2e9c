package drain

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/check/sim"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/admission"
	"github.com/unstick-bot/unstick/diagnose/control"
	"github.com/unstick-bot/unstick/diagnose/rollout"
	"github.com/unstick-bot/unstick/diagnose/startup"
	"github.com/unstick-bot/unstick/diagnose/workload"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/podspec"
)

// replacement is the pod that a controller would make in place of one that was evicted.
type replacement struct {
	pod *corev1.Pod
	// emptyDir is set where the old pod has one.
	emptyDir bool
}

// replacementOf goes by the running pod, which has what admission adds. Replicas get the same one.
func (c *checker) replacementOf(old *state.Pod) *replacement {
	return c.replacements.Get(old.Footprint, func(*state.Footprint) *replacement {
		_, emptyDir := old.Constraints.Unpack()
		pod := sim.Like(old)
		spec := pod.Spec
		owner := c.facts.Cluster.Workload(old.Owner)
		if owner != nil && owner.Is(state.StatefulSets) && rollout.IsOutdated(c.facts, old) && ordinalOf(old, owner) >= owner.Rollout.Partition {
			priority := spec.Priority
			spec = workload.Replicas{Template: workload.TemplateOf(c.facts, old.Owner)}.Pod(c.facts, old.Namespace).Spec
			spec.Priority = priority
		}
		if owner != nil {
			spec.NodeName = owner.Settings.Value(podspec.NodeNameField)
		}
		spec.Volumes = c.volumesOf(old)
		pod.Spec = spec
		return &replacement{emptyDir: emptyDir, pod: pod}
	})
}

// volumesOf returns the pod's PVCs. An ephemeral one goes with the pod, so the replacement gets another like it.
func (c *checker) volumesOf(old *state.Pod) (volumes []corev1.Volume) {
	if len(old.PVCs) > 0 {
		c.facts.Has(state.PVCs)
	}
	for _, name := range old.PVCs {
		volume := corev1.Volume{Name: strings.TrimPrefix(name, old.Name+"-")}
		if pvc := c.facts.Cluster.PVCs.Get(old.Namespace, name); pvc != nil && metav1.IsControlledBy(pvc, &metav1.ObjectMeta{UID: old.UID}) {
			volume.Ephemeral = &corev1.EphemeralVolumeSource{VolumeClaimTemplate: &corev1.PersistentVolumeClaimTemplate{Spec: pvc.Spec}}
			volume.Ephemeral.VolumeClaimTemplate.Spec.VolumeName = ""
		} else {
			volume.PersistentVolumeClaim = &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name}
		}
		volumes = append(volumes, volume)
	}
	return volumes
}

// ordinalOf counts a StatefulSet's pods from zero.
func ordinalOf(pod *state.Pod, set *state.Workload) int32 {
	ordinal, _ := strconv.ParseInt(strings.TrimPrefix(pod.Name, set.Name+"-"), 10, 32) // The controller numbers every pod.
	return int32(ordinal) - set.Rollout.FirstOrdinal
}

// isReplaced is false for a pod that has no controller, or whose controller wants it no more.
func (c *checker) isReplaced(pod *state.Pod) bool {
	owner := c.facts.Cluster.Workload(pod.Owner)
	switch {
	case owner == nil:
		return pod.Owner != (state.Ref{})
	case owner.Is(state.StatefulSets):
		return !owner.Terminating && ordinalOf(pod, owner) < owner.Desired
	}
	return !owner.Terminating && owner.Desired > 0
}

// refusalOf says why the pod's controller could create no other pod, or none that starts, though it once could.
func (c *checker) refusalOf(pod *state.Pod) []diagnose.Finding {
	return c.refusals.Get(pod.Owner, func(owner state.Ref) []diagnose.Finding {
		if owner == (state.Ref{}) {
			return nil
		}
		template := workload.TemplateOf(c.facts, owner)
		if template == nil {
			return control.WebhooksBlocking(c.facts, control.CreatePod(pod.Namespace, pod.Labels))
		}
		refusals := admission.WouldRefuse(c.facts, admission.Request{Object: c.facts.WorkloadOf(pod), Action: "create a pod", Template: template})
		if len(refusals) > 0 || len(template.Spec.Containers) == 0 {
			return refusals
		}
		return c.missingConfig(pod, template.Spec.DeepCopy())
	})
}

// missingConfig finds a ConfigMap that was deleted after the pod had started.
func (c *checker) missingConfig(pod *state.Pod, spec *corev1.PodSpec) []diagnose.Finding {
	// A template's mounts are not kept.
	for _, volume := range spec.Volumes {
		spec.Containers[0].VolumeMounts = append(spec.Containers[0].VolumeMounts, corev1.VolumeMount{Name: volume.Name})
	}
	next := *pod
	next.Suspect = &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name}, Spec: *spec}
	findings, _ := startup.WouldLackConfig(c.facts, &next, func(state.Ref) ([]string, bool) { return nil, false })
	return findings
}

// isStarting reports whether a pod that is not ready may be so by the time that it matters.
func (c *checker) isStarting(pod *state.Pod) bool {
	isStuck := func(finding diagnose.Finding) bool { return finding.State != diagnose.Waiting }
	return !pod.Ready && pod.Node != "" && c.facts.Age(pod.Created) < diagnose.StartTime && !slices.ContainsFunc(c.facts.Explain(pod.Ref()), isStuck)
}

// allFail reports whether several pods of the pod's controller have a node and none is ready, so that one more would not be either.
func (c *checker) allFail(pod *state.Pod) bool {
	return c.failing.Get(pod.Owner, func(owner state.Ref) bool {
		failing := 0
		for _, other := range c.facts.PodsIn(pod.Namespace) {
			if other.Owner != owner || other.Node == "" || other.Terminating || other.Finished() {
				continue
			}
			if failing++; other.Ready || c.isStarting(other) {
				return false
			}
		}
		return failing > 1
	})
}
