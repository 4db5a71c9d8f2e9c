package sim

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/k8s/state"
)

// Like returns a pod that asks the scheduler for what this one does.
func (p *Pod) Like() *corev1.Pod {
	if p.class != nil {
		return p.class.spec
	}
	return Like(p.Pod)
}

// Like returns a pod that asks the scheduler for what one of the facts does. It has one container, which takes all of that.
func Like(record *state.Pod) *corev1.Pod {
	spec, _ := record.Constraints.Unpack()
	container := corev1.Container{Name: "main", Resources: corev1.ResourceRequirements{Requests: record.Requests.List()}}
	delete(container.Resources.Requests, corev1.ResourcePods)
	for _, port := range record.HostPorts {
		container.Ports = append(container.Ports,
			corev1.ContainerPort{ContainerPort: port.Port, HostPort: port.Port, HostIP: port.IP, Protocol: port.Protocol})
	}
	spec.Containers = []corev1.Container{container}
	if len(record.AntiAffinity) > 0 {
		spec.Affinity = cmp.Or(spec.Affinity, &corev1.Affinity{})
		spec.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: record.AntiAffinity}
	}
	for _, claim := range record.PVCs {
		source := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim}}
		spec.Volumes = append(spec.Volumes, corev1.Volume{Name: claim, VolumeSource: source})
	}
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: record.Namespace, Labels: record.Labels}, Spec: spec}
	if owner := record.Owner; owner != (state.Ref{}) {
		pod.OwnerReferences = []metav1.OwnerReference{{APIVersion: owner.Group + "/v1", Kind: owner.Kind, Name: owner.Name, Controller: new(true)}}
	}
	return pod
}
