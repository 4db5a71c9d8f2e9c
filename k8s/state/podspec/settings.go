// Package podspec reads from a pod template the settings that tell two revisions of a workload apart.
package podspec

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/k8s/state/intern"
	"github.com/unstick-bot/unstick/k8s/state/scrub"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// Settings holds the values of a pod template that tell two revisions apart. It has no command and no environment value.
// It is packed into strings, since a cluster keeps ten old ReplicaSets for each Deployment.
type Settings struct {
	// Common is what revisions tend to share. It names every setting, and leaves a value empty where Own has it.
	Common string
	// Own holds the images or digests, in order.
	Own string
}

// Empty reports whether there are no settings.
func (s Settings) Empty() bool { return s == Settings{} }

// Setting is one value of a pod template, such as the "image" or the "memory limit" of a container.
type Setting struct {
	// Container is empty for a setting of the whole pod.
	Container, Field, Value string
}

// The fields that rules tell apart.
const (
	ImageField        = "image"
	RestartedField    = "restart time"
	NodeSelectorField = "node selector"
	NodeNameField     = "node name"
)

const fieldSeparator, settingSeparator = "\x1f", "\x1e"

// List unpacks the settings, in the template's order.
func (s Settings) List() []Setting {
	var settings []Setting
	own := s.Own
	for packed := range strings.SplitSeq(s.Common, settingSeparator) {
		if parts := strings.Split(packed, fieldSeparator); len(parts) == 3 {
			if parts[2] == "" {
				parts[2], own, _ = strings.Cut(own, settingSeparator)
			}
			settings = append(settings, Setting{parts[0], parts[1], parts[2]})
		}
	}
	return settings
}

// Value returns a setting of the whole pod, or "".
func (s Settings) Value(field string) string {
	for _, setting := range s.List() {
		if setting.Container == "" && setting.Field == field {
			return setting.Value
		}
	}
	return ""
}

type packer struct{ common, own []byte }

func (p *packer) settings() Settings { return Settings{intern.String(string(p.common)), string(p.own)} }

func (p *packer) add(container, field, value string) {
	if value != "" {
		p.write(container, field, value)
	}
}

// addOwn is add for a value that few others have. One that holds a separator would shift those after it.
func (p *packer) addOwn(container, field, value string) {
	if value == "" || strings.ContainsAny(value, fieldSeparator+settingSeparator) {
		p.add(container, field, value)
		return
	}
	p.write(container, field, "")
	p.own = append(append(p.own, value...), settingSeparator...)
}

func (p *packer) write(container, field, value string) {
	for _, part := range [...]string{container, fieldSeparator, field, fieldSeparator, value, settingSeparator} {
		p.common = append(p.common, part...)
	}
}

// SettingsOf gives the same for a template and for its scrubbed copy.
func SettingsOf(template *corev1.PodTemplateSpec) Settings {
	p, spec := packer{common: make([]byte, 0, 512)}, &template.Spec
	for _, containers := range [][]corev1.Container{spec.Containers, spec.InitContainers} {
		for i := range containers {
			p.addContainer(&containers[i])
		}
	}
	var selected, gates []string
	for _, key := range slices.Sorted(maps.Keys(spec.NodeSelector)) {
		selected = append(selected, key+"="+spec.NodeSelector[key])
	}
	for _, gate := range spec.ReadinessGates {
		gates = append(gates, string(gate.ConditionType))
	}
	p.add("", NodeNameField, spec.NodeName)
	p.add("", NodeSelectorField, strings.Join(selected, ","))
	p.add("", "readiness gates", strings.Join(gates, ","))
	p.add("", "service account", spec.ServiceAccountName)
	p.add("", "ConfigMaps and Secrets", strings.Join(configNames(spec), ","))
	p.add("", RestartedField, scrub.Text(template.Annotations[wellknown.RestartedAnnotation]))
	return p.settings()
}

func (p *packer) addContainer(container *corev1.Container) {
	p.addOwn(container.Name, ImageField, container.Image)
	p.addResources(container.Name, " request", container.Resources.Requests)
	p.addResources(container.Name, " limit", container.Resources.Limits)
	var ports []string
	for _, port := range container.Ports {
		ports = append(ports, strconv.Itoa(int(port.ContainerPort)))
	}
	p.add(container.Name, "ports", strings.Join(ports, ","))
	p.addProbe(container.Name, "readiness probe", container.ReadinessProbe)
	p.addProbe(container.Name, "liveness probe", container.LivenessProbe)
	p.addProbe(container.Name, "startup probe", container.StartupProbe)
}

func (p *packer) addResources(container, suffix string, amounts corev1.ResourceList) {
	for _, name := range slices.Sorted(maps.Keys(amounts)) {
		amount := amounts[name]
		p.add(container, string(name)+suffix, amount.String())
	}
}

// addProbe words the timing as kubectl describe does.
func (p *packer) addProbe(container, field string, probe *corev1.Probe) {
	if probe == nil {
		return
	}
	timing := TimingOf(probe)
	p.add(container, field, ProbeTarget(scrub.Probe(probe)))
	p.add(container, field+" timing", "delay="+strconv.Itoa(timing.Delay)+"s timeout="+strconv.Itoa(timing.Timeout)+
		"s period="+strconv.Itoa(timing.Period)+"s failures="+strconv.Itoa(timing.Failures))
}

// ProbeTiming is a probe's timing, in seconds, with the API server's defaults.
type ProbeTiming struct{ Delay, Timeout, Period, Failures int }

// TimingOf returns the probe's timing.
func TimingOf(probe *corev1.Probe) ProbeTiming {
	return ProbeTiming{
		Delay: int(probe.InitialDelaySeconds), Timeout: int(cmp.Or(probe.TimeoutSeconds, 1)),
		Period: int(cmp.Or(probe.PeriodSeconds, 10)), Failures: int(cmp.Or(probe.FailureThreshold, 3)),
	}
}

// ProbeTarget says what a scrubbed probe tries: "HTTP :8080/healthz", "TCP :5432", "gRPC :9000" or "a command".
func ProbeTarget(probe *corev1.Probe) string {
	switch {
	case probe.HTTPGet != nil:
		get := probe.HTTPGet
		return string(cmp.Or(get.Scheme, corev1.URISchemeHTTP)) + " " + get.Host + ":" + get.Port.String() + "/" + strings.TrimPrefix(get.Path, "/")
	case probe.TCPSocket != nil:
		return "TCP " + probe.TCPSocket.Host + ":" + probe.TCPSocket.Port.String()
	case probe.GRPC != nil:
		return "gRPC :" + strconv.Itoa(int(probe.GRPC.Port))
	}
	return "a command"
}

// configNames returns the names of the ConfigMaps and Secrets that are mounted or read whole. Tools put a hash of the content in them.
func configNames(spec *corev1.PodSpec) (names []string) {
	for i := range spec.Volumes {
		if source := spec.Volumes[i].ConfigMap; source != nil {
			names = append(names, source.Name)
		}
		if source := spec.Volumes[i].Secret; source != nil {
			names = append(names, source.SecretName)
		}
	}
	for i := range spec.Containers {
		for _, source := range spec.Containers[i].EnvFrom {
			if source.ConfigMapRef != nil {
				names = append(names, source.ConfigMapRef.Name)
			}
			if source.SecretRef != nil {
				names = append(names, source.SecretRef.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
