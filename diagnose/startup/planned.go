package startup

import (
	"slices"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
)

// KnownKeys returns the keys of a ConfigMap or Secret, where its manifest is at hand.
type KnownKeys func(object state.Ref) (keys []string, known bool)

// WouldLackConfig finds the ConfigMaps and keys that a pod which is only planned needs, and that do not exist.
// unknown holds the Secrets that may not exist, and the ConfigMaps that may lack a key.
func WouldLackConfig(facts *diagnose.Facts, pod *state.Pod, keysOf KnownKeys) (findings []diagnose.Finding, unknown []state.Ref) {
	for _, use := range configUsesOf(pod) {
		for _, ref := range use.refs {
			object := state.Ref{Kind: ref.kind, Namespace: pod.Namespace, Name: ref.name}
			switch keys, known := keysOf(object); {
			case diagnose.EnoughForOnePod(findings), ref.name == rootCA:
			case known:
				for _, key := range ref.keys {
					if !slices.Contains(keys, key) {
						findings = append(findings, use.keyMissing(facts, ref, key))
					}
				}
			case ref.kind != secretKind && use.isAbsent(facts, ref.name):
				findings = append(findings, use.objectMissing(facts, ref))
			case ref.kind == secretKind || len(ref.keys) > 0:
				unknown = append(unknown, object)
			}
		}
	}
	return findings, unknown
}

// configUsesOf leaves out a volume that no container mounts, as the kubelet does.
func configUsesOf(pod *state.Pod) (uses []configUse) {
	spec := &pod.Suspect.Spec
	mounted := map[string]bool{}
	for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
		uses = append(uses, configUse{pod: pod, usedBy: "container " + container.Name, refs: configOfContainer(&container)})
		for _, mount := range container.VolumeMounts {
			mounted[mount.Name] = true
		}
	}
	for i := range spec.Volumes {
		if volume := &spec.Volumes[i]; mounted[volume.Name] {
			uses = append(uses, configUse{pod: pod, usedBy: "volume " + volume.Name, refs: configOfVolume(volume)})
		}
	}
	return uses
}
