package startup

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
)

// RequiredConfig is what a pod cannot start without.
type RequiredConfig struct{ refs configRefs }

// ConfigRequiredBy returns the ConfigMaps and Secrets that the pod mounts or reads, unless they are optional.
func ConfigRequiredBy(spec *corev1.PodSpec) (c RequiredConfig) {
	for i := range spec.Volumes {
		c.refs = append(c.refs, configOfVolume(&spec.Volumes[i])...)
	}
	for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
		c.refs = append(c.refs, configOfContainer(&container)...)
	}
	return c
}

// Includes reports whether the object or key that a finding misses is required too.
func (c RequiredConfig) Includes(missing *ConfigDetails) bool {
	return slices.ContainsFunc(c.refs, func(ref configRef) bool {
		return ref.kind == missing.Kind && ref.name == missing.Name && (missing.Key == "" || slices.Contains(ref.keys, missing.Key))
	})
}

// IncludesAll reports whether every object and key that the other pod requires is required too.
func (c RequiredConfig) IncludesAll(other RequiredConfig) bool {
	return !slices.ContainsFunc(other.refs, func(ref configRef) bool {
		lacks := func(key string) bool { return !c.Includes(&ConfigDetails{Kind: ref.kind, Name: ref.name, Key: key}) }
		// Admission mounts this one in every pod, so no template has it.
		return ref.name != rootCA && (lacks("") || slices.ContainsFunc(ref.keys, lacks))
	})
}

// Secrets names those that are required. Unstick cannot see whether they exist.
func (c RequiredConfig) Secrets() (names []string) {
	for _, ref := range c.refs {
		if ref.kind == secretKind {
			names = append(names, ref.name)
		}
	}
	return diagnose.Distinct(names)
}

// MissingConfigMap names the first one that is known not to exist, or returns "".
func (c RequiredConfig) MissingConfigMap(facts *diagnose.Facts, namespace string) string {
	use := configUse{pod: &state.Pod{Footprint: &state.Footprint{Namespace: namespace}}}
	for _, ref := range c.refs {
		if ref.kind != secretKind && use.isAbsent(facts, ref.name) {
			return ref.name
		}
	}
	return ""
}
