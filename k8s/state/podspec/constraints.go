package podspec

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Constraints is where a running pod may be scheduled, as protobuf. A drain's check places the pod's replacement by it:
// unlike a template it has what admission added, and it is there whatever made the pod.
type Constraints string

// ConstraintsOf keeps what the scheduler must obey, and leaves out what it only prefers.
// Requests, ports, PVCs and anti-affinity are in the pod's footprint already.
func ConstraintsOf(spec *corev1.PodSpec) Constraints {
	kept := corev1.PodSpec{
		NodeSelector: spec.NodeSelector, Tolerations: spec.Tolerations, SchedulerName: spec.SchedulerName,
		Priority: spec.Priority, PriorityClassName: spec.PriorityClassName, ResourceClaims: spec.ResourceClaims,
	}
	for _, spread := range spec.TopologySpreadConstraints {
		if spread.WhenUnsatisfiable == corev1.DoNotSchedule {
			kept.TopologySpreadConstraints = append(kept.TopologySpreadConstraints, spread)
		}
	}
	if spec.Affinity != nil {
		kept.Affinity = &corev1.Affinity{}
		if nodes := spec.Affinity.NodeAffinity; nodes != nil && nodes.RequiredDuringSchedulingIgnoredDuringExecution != nil {
			kept.Affinity.NodeAffinity = &corev1.NodeAffinity{
				RequiredDuringSchedulingIgnoredDuringExecution: nodes.RequiredDuringSchedulingIgnoredDuringExecution,
			}
		}
		if pods := spec.Affinity.PodAffinity; pods != nil {
			kept.Affinity.PodAffinity = &corev1.PodAffinity{
				RequiredDuringSchedulingIgnoredDuringExecution: pods.RequiredDuringSchedulingIgnoredDuringExecution,
			}
		}
	}
	if slices.ContainsFunc(spec.Volumes, isEmptyDir) {
		kept.Volumes = []corev1.Volume{{VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}}
	}
	return Constraints(marshal(&kept))
}

func isEmptyDir(volume corev1.Volume) bool { return volume.EmptyDir != nil }

// Unpack returns a spec with no containers and no volumes, and whether the pod has an emptyDir.
func (c Constraints) Unpack() (spec corev1.PodSpec, emptyDir bool) {
	_ = spec.Unmarshal([]byte(c)) // ConstraintsOf marshalled it.
	emptyDir, spec.Volumes = len(spec.Volumes) > 0, nil
	return spec, emptyDir
}
