package scrub

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/k8s/state/errtext"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// Pod keeps what scheduling and start-up depend on. Commands, arguments and literal environment values are dropped.
func Pod(pod *corev1.Pod) *corev1.Pod {
	status, scrubStatus := &pod.Status, containerStatus
	if wellknown.PrimePVCOf(pod) != "" {
		scrubStatus = TransferStatus
	}
	return &corev1.Pod{
		ObjectMeta: Meta(&pod.ObjectMeta),
		Spec:       podSpec(&pod.Spec),
		Status: corev1.PodStatus{
			Phase: status.Phase, Reason: status.Reason, Message: Text(status.Message),
			Conditions: conditionMessages(status.Conditions, func(c *corev1.PodCondition) *string { return &c.Message }),
			StartTime:  status.StartTime, NominatedNodeName: status.NominatedNodeName,
			ResourceClaimStatuses: status.ResourceClaimStatuses,
			InitContainerStatuses: each(status.InitContainerStatuses, containerStatus),
			ContainerStatuses:     each(status.ContainerStatuses, scrubStatus),
		},
	}
}

// PodTemplate is Pod for a template.
func PodTemplate(template *corev1.PodTemplateSpec) corev1.PodTemplateSpec {
	return withSecurity(corev1.PodTemplateSpec{ObjectMeta: Meta(&template.ObjectMeta), Spec: podSpec(&template.Spec)}, template)
}

func podSpec(spec *corev1.PodSpec) corev1.PodSpec {
	return corev1.PodSpec{
		InitContainers: each(spec.InitContainers, podContainer),
		Containers:     each(spec.Containers, podContainer),
		Volumes:        each(spec.Volumes, podVolume),

		NodeName: spec.NodeName, SchedulerName: spec.SchedulerName, SchedulingGates: spec.SchedulingGates,
		NodeSelector: spec.NodeSelector, Affinity: spec.Affinity, Tolerations: spec.Tolerations,
		TopologySpreadConstraints: spec.TopologySpreadConstraints,
		Priority:                  spec.Priority, PriorityClassName: spec.PriorityClassName,
		Resources: spec.Resources, Overhead: spec.Overhead, ResourceClaims: spec.ResourceClaims,
		RestartPolicy: spec.RestartPolicy, ActiveDeadlineSeconds: spec.ActiveDeadlineSeconds,
		ServiceAccountName: spec.ServiceAccountName, ImagePullSecrets: spec.ImagePullSecrets,
		HostNetwork: spec.HostNetwork, RuntimeClassName: spec.RuntimeClassName,
		SecurityContext: podSecurity(spec.SecurityContext), ReadinessGates: spec.ReadinessGates,
		TerminationGracePeriodSeconds: spec.TerminationGracePeriodSeconds,
	}
}

func podContainer(container *corev1.Container) corev1.Container {
	scrubbed := corev1.Container{
		Name: container.Name, Image: container.Image, ImagePullPolicy: container.ImagePullPolicy,
		Resources: container.Resources, Ports: container.Ports, RestartPolicy: container.RestartPolicy, EnvFrom: container.EnvFrom,
		ReadinessProbe: Probe(container.ReadinessProbe), LivenessProbe: Probe(container.LivenessProbe), StartupProbe: Probe(container.StartupProbe),
		SecurityContext: containerSecurity(container.SecurityContext),
	}
	for _, variable := range container.Env {
		if variable.ValueFrom != nil {
			scrubbed.Env = append(scrubbed.Env, corev1.EnvVar{Name: variable.Name, ValueFrom: variable.ValueFrom})
		} else if wellknown.VMOverheadIn(variable) != nil {
			scrubbed.Env = append(scrubbed.Env, variable)
		}
	}
	return scrubbed
}

// podSecurity keeps what a kubelet can refuse.
func podSecurity(context *corev1.PodSecurityContext) *corev1.PodSecurityContext {
	if context == nil || context.RunAsNonRoot == nil && context.RunAsUser == nil && len(context.Sysctls) == 0 {
		return nil
	}
	return &corev1.PodSecurityContext{RunAsNonRoot: context.RunAsNonRoot, RunAsUser: context.RunAsUser, Sysctls: context.Sysctls}
}

func containerSecurity(context *corev1.SecurityContext) *corev1.SecurityContext {
	if context == nil || context.RunAsNonRoot == nil && context.RunAsUser == nil {
		return nil
	}
	return &corev1.SecurityContext{RunAsNonRoot: context.RunAsNonRoot, RunAsUser: context.RunAsUser}
}

func podVolume(volume *corev1.Volume) corev1.Volume {
	source := corev1.VolumeSource{
		PersistentVolumeClaim: volume.PersistentVolumeClaim,
		ConfigMap:             volume.ConfigMap, Secret: volume.Secret, Projected: volume.Projected,
		HostPath: volume.HostPath, NFS: volume.NFS, EmptyDir: volume.EmptyDir,
	}
	if volume.Ephemeral != nil {
		source.Ephemeral = &corev1.EphemeralVolumeSource{}
		if template := volume.Ephemeral.VolumeClaimTemplate; template != nil {
			source.Ephemeral.VolumeClaimTemplate = &corev1.PersistentVolumeClaimTemplate{Spec: corev1.PersistentVolumeClaimSpec{
				Resources: template.Spec.Resources, StorageClassName: template.Spec.StorageClassName,
				VolumeAttributesClassName: template.Spec.VolumeAttributesClassName,
			}}
		}
	}
	if csi := volume.CSI; csi != nil {
		source.CSI = &corev1.CSIVolumeSource{Driver: csi.Driver, ReadOnly: csi.ReadOnly, VolumeAttributes: diskParameters(csi.VolumeAttributes)}
	}
	return corev1.Volume{Name: volume.Name, VolumeSource: source}
}

func containerStatus(status *corev1.ContainerStatus) corev1.ContainerStatus {
	return corev1.ContainerStatus{
		Name: status.Name, Image: status.Image, Ready: status.Ready, Started: status.Started, RestartCount: status.RestartCount,
		Resources: status.Resources, AllocatedResources: status.AllocatedResources,
		State: containerState(status.State), LastTerminationState: containerState(status.LastTerminationState),
	}
}

// containerState drops the messages that can hold the tail of a container's log or a hook's command.
func containerState(state corev1.ContainerState) corev1.ContainerState {
	if state.Terminated != nil {
		ended := *state.Terminated
		ended.Message, ended.ContainerID = "", ""
		if errtext.NeverStarted(&ended) {
			ended.Message = errtext.MemoryLimitError(state.Terminated.Message)
		}
		state.Terminated = &ended
	}
	if waiting := state.Waiting; waiting != nil {
		state.Waiting = &corev1.ContainerStateWaiting{Reason: waiting.Reason}
		if waiting.Reason != "PostStartHookError" {
			state.Waiting.Message = Text(waiting.Message)
		}
	}
	return state
}

func each[T any](items []T, scrub func(*T) T) []T {
	if len(items) == 0 {
		return nil
	}
	scrubbed := make([]T, len(items))
	for i := range items {
		scrubbed[i] = scrub(&items[i])
	}
	return scrubbed
}

// TransferStatus is for a transfer's container. It keeps a summary of the termination message, which is dropped for other pods.
func TransferStatus(status *corev1.ContainerStatus) corev1.ContainerStatus {
	scrubbed := containerStatus(status)
	if ended := status.State.Terminated; ended != nil {
		scrubbed.State.Terminated.Message = errtext.SummarizeBucketError(ended.Message)
	}
	if ended := status.LastTerminationState.Terminated; ended != nil {
		scrubbed.LastTerminationState.Terminated.Message = errtext.SummarizeBucketError(ended.Message)
	}
	return scrubbed
}
