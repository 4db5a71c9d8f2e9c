package scheduling

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state/podspec"
)

// correctSelector gives the exact edit for a slip in the template's node selector, if a node would then take the pod.
func correctSelector(facts *diagnose.Facts, u *Unschedulable, wanted corev1.NodeSelectorRequirement) (advice diagnose.Advice, certain bool) {
	pod, workload := *u.Pod.Suspect, facts.Cluster.Workload(u.Workload)
	if workload == nil || !fit.InNodeSelector(&pod.Spec, wanted) {
		return advice, false
	}
	// Admission may have added to the pod's selector, and the template may have been changed since.
	written, err := labels.ConvertSelectorToLabelsMap(workload.Settings.Value(podspec.NodeSelectorField))
	key, value := wanted.Key, pod.Spec.NodeSelector[wanted.Key]
	if err != nil || written[key] != value {
		return advice, false
	}
	if known := labelsOfNodes(facts); known[key] != nil {
		value = typo.Certain(value, sets.List(known[key]))
	} else {
		key = typo.Certain(key, sets.List(sets.KeySet(known)))
	}
	if _, taken := pod.Spec.NodeSelector[key]; key == "" || value == "" || taken && key != wanted.Key {
		return advice, false
	}
	pod.Spec.NodeSelector = maps.Clone(pod.Spec.NodeSelector)
	delete(pod.Spec.NodeSelector, wanted.Key)
	pod.Spec.NodeSelector[key] = value
	requireBoundPods(facts, u.Pod)
	if len(facts.Model().PodInfo(&pod).Feasible()) == 0 {
		return advice, false
	}
	path := manifest.Field("spec.template.spec.nodeSelector")
	patch := facts.WorkloadPatch(u.Workload, manifest.SetMap(path, u.Pod.Suspect.Spec.NodeSelector, pod.Spec.NodeSelector)...)
	if patch == nil {
		return advice, false
	}
	return facts.PatchAdvice(text.Sprintf("If %s=%s was meant, correct the node selector:", key, value), patch), true
}
