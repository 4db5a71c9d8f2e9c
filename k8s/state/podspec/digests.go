package podspec

import (
	"hash/maphash"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/unstick-bot/unstick/k8s/state/scrub"
)

// digestSeed is new in each process and never leaves it, so a digest cannot be used to guess a value.
var digestSeed = maphash.MakeSeed()

// OtherField stands for all that has no digest of its own, of a container or of the pod.
const OtherField = "other settings"

func (p *packer) addDigest(container, field string, value marshaller) {
	p.addOwn(container, field, strconv.FormatUint(maphash.Bytes(digestSeed, marshal(value)), 36))
}

// digestsOf covers every field of the template that Settings do not state in full, apart from the numbers and plain paths of probes.
func digestsOf(template *corev1.PodTemplateSpec) Settings {
	// The API server fills in this field, and scrubbing drops it.
	if template.Spec.DNSPolicy == "" {
		return Settings{}
	}
	var p packer
	rest := template.Spec
	rest.Containers, rest.InitContainers = p.addDigests(rest.Containers), p.addDigests(rest.InitContainers)
	p.addDigest("", "labels", &metav1.ObjectMeta{Labels: template.Labels})
	p.addDigest("", "annotations", &metav1.ObjectMeta{Annotations: template.Annotations})
	p.addDigest("", "volumes", &corev1.PodSpec{Volumes: rest.Volumes})
	p.addDigest("", "affinity", &corev1.PodSpec{Affinity: rest.Affinity})
	p.addDigest("", "tolerations", &corev1.PodSpec{Tolerations: rest.Tolerations})
	rest.Volumes, rest.Affinity, rest.Tolerations, rest.NodeSelector, rest.ReadinessGates = nil, nil, nil, nil, nil
	rest.NodeName, rest.ServiceAccountName, rest.DeprecatedServiceAccount = "", "", ""
	p.addDigest("", OtherField, &rest)
	return p.settings()
}

// addDigests returns the containers with only their names.
func (p *packer) addDigests(containers []corev1.Container) []corev1.Container {
	containers = slices.Clone(containers)
	for i, rest := range containers {
		name := rest.Name
		containers[i] = corev1.Container{Name: name}
		for j := range rest.Env {
			p.addDigest(name, "variable "+rest.Env[j].Name, &rest.Env[j])
		}
		p.addDigest(name, "command", &corev1.Container{Command: rest.Command})
		p.addDigest(name, "arguments", &corev1.Container{Args: rest.Args})
		p.addDigest(name, "envFrom", &corev1.Container{EnvFrom: rest.EnvFrom})
		p.addDigest(name, "ports", &corev1.Container{Ports: rest.Ports})
		p.addProbeDigest(name, "readiness probe", rest.ReadinessProbe)
		p.addProbeDigest(name, "liveness probe", rest.LivenessProbe)
		p.addProbeDigest(name, "startup probe", rest.StartupProbe)
		rest.Env, rest.Command, rest.Args, rest.EnvFrom, rest.Ports = nil, nil, nil, nil, nil
		rest.ReadinessProbe, rest.LivenessProbe, rest.StartupProbe = nil, nil, nil
		rest.Resources.Requests, rest.Resources.Limits = nil, nil
		p.addDigest(name, OtherField, &rest)
	}
	return containers
}

// addProbeDigest leaves out what Settings state exactly: the timing, the port, and a path that scrubbing keeps whole.
func (p *packer) addProbeDigest(container, field string, probe *corev1.Probe) {
	if probe == nil {
		return
	}
	rest := probe.DeepCopy()
	rest.InitialDelaySeconds, rest.TimeoutSeconds, rest.PeriodSeconds, rest.FailureThreshold = 0, 0, 0, 0
	switch {
	case rest.HTTPGet != nil:
		rest.HTTPGet.Port = intstr.IntOrString{}
		if scrub.Probe(probe).HTTPGet.Path == rest.HTTPGet.Path {
			rest.HTTPGet.Path = ""
		}
	case rest.TCPSocket != nil:
		rest.TCPSocket.Port = intstr.IntOrString{}
	case rest.GRPC != nil:
		rest.GRPC.Port = 0
	}
	p.addDigest(container, field, rest)
}
