package state

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/k8s/state/intern"
	"github.com/unstick-bot/unstick/k8s/state/scrub"
)

// PodOutline is what Services and autoscalers depend on in a workload's pods. It is small enough to keep for a healthy workload.
type PodOutline struct {
	Labels map[string]string
	// Containers are those that run for the pod's whole life, sidecars included.
	Containers []ContainerOutline
	// RequestsCPU and RequestsMemory are set for requests of the pod as a whole.
	RequestsCPU, RequestsMemory bool
}

// ContainerOutline is one container of a PodOutline.
type ContainerOutline struct {
	Name  string
	Ports []ContainerPort
	// ProbedPorts are those that its probes name by number.
	ProbedPorts []int32
	// RequestsCPU and RequestsMemory are set by a limit too, which the API server copies to a pod's missing request.
	RequestsCPU, RequestsMemory bool
}

// ContainerPort is a port that a container declares. It may listen on others.
type ContainerPort struct {
	Name     string
	Protocol corev1.Protocol
	Port     int32
}

// OutlineOf returns the outline of the pods that a template makes.
func OutlineOf(template *corev1.PodTemplateSpec) *PodOutline {
	outline := &PodOutline{Labels: intern.Labels(scrub.Labels(template.Labels))}
	if whole := template.Spec.Resources; whole != nil {
		outline.RequestsCPU, outline.RequestsMemory = asksFor(whole, corev1.ResourceCPU), asksFor(whole, corev1.ResourceMemory)
	}
	for i := range template.Spec.Containers {
		outline.add(&template.Spec.Containers[i])
	}
	for i := range template.Spec.InitContainers {
		if container := &template.Spec.InitContainers[i]; ptr.Deref(container.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways {
			outline.add(container)
		}
	}
	return outline
}

func (o *PodOutline) add(container *corev1.Container) {
	outline := ContainerOutline{
		Name:        container.Name,
		RequestsCPU: asksFor(&container.Resources, corev1.ResourceCPU), RequestsMemory: asksFor(&container.Resources, corev1.ResourceMemory),
	}
	for _, port := range container.Ports {
		outline.Ports = append(outline.Ports, ContainerPort{port.Name, cmp.Or(port.Protocol, corev1.ProtocolTCP), port.ContainerPort})
	}
	for _, probe := range []*corev1.Probe{container.ReadinessProbe, container.LivenessProbe, container.StartupProbe} {
		if port := probedPort(probe); port != 0 && !slices.Contains(outline.ProbedPorts, port) {
			outline.ProbedPorts = append(outline.ProbedPorts, port)
		}
	}
	o.Containers = append(o.Containers, outline)
}

func probedPort(probe *corev1.Probe) int32 {
	switch {
	case probe == nil:
	case probe.HTTPGet != nil:
		return probe.HTTPGet.Port.IntVal
	case probe.TCPSocket != nil:
		return probe.TCPSocket.Port.IntVal
	case probe.GRPC != nil:
		return probe.GRPC.Port
	}
	return 0
}

func asksFor(resources *corev1.ResourceRequirements, name corev1.ResourceName) bool {
	_, requested := resources.Requests[name]
	_, limited := resources.Limits[name]
	return requested || limited
}
