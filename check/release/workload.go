package release

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/admission"
	"github.com/unstick-bot/unstick/diagnose/rollout"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/podspec"
	"github.com/unstick-bot/unstick/k8s/state/unapplied"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// Workload is a manifest that makes pods: a Deployment, ReplicaSet, StatefulSet, DaemonSet, Job, CronJob or Pod.
type Workload struct {
	state.Ref
	// Object is the typed manifest, such as an *appsv1.Deployment, with its defaults and its replicas.
	Object state.Object
	// Live is the record from before the deploy. It is nil for a new workload, a hook, a CronJob and a Pod.
	Live *state.Workload
	// Replicas is how many pods it would run at once. It is 0 for a DaemonSet, since the nodes decide that.
	Replicas int32
	Revision Revision
	Template *corev1.PodTemplateSpec
	// Pod is the template after admission: it has the LimitRanges' defaults, its priority and its RuntimeClass's overhead.
	// It has no name, and none of the volumes that a StatefulSet adds.
	Pod *corev1.Pod
}

// Revision says how a manifest's pod template compares with the live one.
type Revision int

const (
	// Changed is also for a new workload.
	Changed Revision = iota
	// Unchanged means that no pod would be replaced.
	Unchanged
	// MaybeChanged means that they are the same in all that is kept. A snapshot lacks the environment, for example.
	MaybeChanged
)

// OnlyIfChanged is the evidence for a finding that needs a MaybeChanged template to have changed.
const OnlyIfChanged = "That is only if the pod template changes. It is the same in all that can be compared."

// Symptom is what a finding blocks when it blocks the workload.
func (w *Workload) Symptom() diagnose.Symptom {
	return diagnose.Symptom{Object: w.Ref, Workload: w.Ref}
}

// AddsPods reports whether pods would be created whatever becomes of the old ones: it is new, or grows.
func (w *Workload) AddsPods() bool {
	switch {
	case w.Live == nil:
		return w.Revision == Changed && (w.Replicas > 0 || w.Is(state.DaemonSets))
	case w.Is(state.DaemonSets), w.Is(state.Jobs):
		return w.Live.LacksPods()
	}
	return w.Replicas > w.Live.Existing
}

// ReplacesPods reports whether its controller is certain to replace every pod that it has.
func (w *Workload) ReplacesPods() bool {
	if w.Live == nil || w.Revision != Changed {
		return false
	}
	switch object := w.Object.(type) {
	case *appsv1.Deployment:
		return !object.Spec.Paused
	case *appsv1.StatefulSet:
		strategy := object.Spec.UpdateStrategy
		partition := ptr.Deref(strategy.RollingUpdate, appsv1.RollingUpdateStatefulSetStrategy{}).Partition
		return strategy.Type != appsv1.OnDeleteStatefulSetStrategyType && ptr.Deref(partition, 0) == 0
	case *appsv1.DaemonSet:
		return object.Spec.UpdateStrategy.Type != appsv1.OnDeleteDaemonSetStrategyType
	}
	return false
}

// Selector returns nil for a kind whose manifest has none.
func (w *Workload) Selector() *metav1.LabelSelector {
	selector, _ := selectorOf(w.Object)
	return selector
}

// workloadOf returns nil for a manifest that makes no pods. The facts must have the release's other objects already.
func workloadOf(facts *diagnose.Facts, manifest unapplied.Object) *Workload {
	if templateOf(manifest.Object) == nil {
		return nil
	}
	w := &Workload{Ref: manifest.Ref(), Object: copyOf(manifest.Object)}
	w.Template = templateOf(w.Object)
	if !IsHook(manifest) {
		w.Live = facts.Cluster.Workload(w.Ref)
		w.Revision = w.compare(facts)
	}
	w.Replicas = w.replicas(facts)
	if field := replicasOf(w.Object); field != nil {
		*field = new(w.Replicas)
	}
	w.Pod = admission.Admit(facts, w.Namespace, w.Template)
	return w
}

func copyOf(object state.Object) state.Object {
	if copier, copies := object.(runtime.Object); copies {
		return copier.DeepCopyObject().(state.Object)
	}
	return object
}

func (w *Workload) replicas(facts *diagnose.Facts) int32 {
	switch object := w.Object.(type) {
	case *appsv1.DaemonSet:
		return 0
	case *corev1.Pod:
		return 1
	case *batchv1.Job:
		return podsOfJob(&object.Spec)
	case *batchv1.CronJob:
		if ptr.Deref(object.Spec.Suspend, false) {
			return 0
		}
		return podsOfJob(&object.Spec.JobTemplate.Spec)
	}
	replicas := int32(1)
	if w.Live != nil {
		replicas = w.Live.Desired
	}
	replicas = ptr.Deref(*replicasOf(w.Object), replicas)
	facts.Has(state.HPAs)
	for _, hpa := range diagnose.InNamespace(facts, state.HPAs, facts.Cluster.HPAs, w.Namespace) {
		// An autoscaler leaves a workload alone that is scaled to zero.
		if target := hpa.Spec.ScaleTargetRef; target.Kind == w.Kind && target.Name == w.Name && replicas > 0 {
			replicas = max(min(replicas, hpa.Spec.MaxReplicas), ptr.Deref(hpa.Spec.MinReplicas, 1))
		}
	}
	return replicas
}

func podsOfJob(spec *batchv1.JobSpec) int32 {
	if ptr.Deref(spec.Suspend, false) {
		return 0
	}
	parallelism := ptr.Deref(spec.Parallelism, 1)
	return max(0, min(parallelism, ptr.Deref(spec.Completions, parallelism)))
}

func (w *Workload) compare(facts *diagnose.Facts) Revision {
	switch {
	case w.Is(state.Pods) && facts.Has(state.Pods) && facts.Cluster.Pods.Get(w.Namespace, w.Name) != nil:
		return Unchanged
	case w.Live == nil:
		return Changed
	case w.Is(state.Jobs), w.Is(state.ReplicaSets):
		// Neither replaces its pods.
		return Unchanged
	}
	// A deploy leaves the annotation of kubectl rollout restart as it is.
	template := w.Template.DeepCopy()
	if restarted := w.Live.Settings.Value(podspec.RestartedField); restarted != "" && template.Annotations[wellknown.RestartedAnnotation] == "" {
		metav1.SetMetaDataAnnotation(&template.ObjectMeta, wellknown.RestartedAnnotation, restarted)
	}
	if podspec.SettingsOf(template) != w.Live.Settings {
		return Changed
	}
	var templates podspec.Templates
	own, live := templates.Pack(template), w.livePacked(facts)
	switch {
	case live == nil:
		return MaybeChanged
	case own.Packed != live.Packed, !live.Digests.Empty() && own.Digests != live.Digests:
		return Changed
	case live.Digests.Empty():
		return MaybeChanged
	}
	return Unchanged
}

func (w *Workload) livePacked(facts *diagnose.Facts) *podspec.Template {
	if w.Is(state.Deployments) && !w.Live.Unobserved {
		for _, set := range rollout.ReplicaSetsOf(facts, w.Ref) {
			if set.Revision == w.Live.Revision && set.Settings == w.Live.Settings {
				return set.Packed
			}
		}
	}
	return w.Live.Packed
}

// maxOrdinals bounds the PVCs that are made up for one StatefulSet.
const maxOrdinals = 2000

// PVCs returns those that a StatefulSet has for its pods, whether or not they exist.
func (w *Workload) PVCs() (claims []*corev1.PersistentVolumeClaim) {
	set, isSet := w.Object.(*appsv1.StatefulSet)
	if !isSet {
		return nil
	}
	first := ptr.Deref(set.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start
	for i := range min(w.Replicas, maxOrdinals) {
		for _, claim := range set.Spec.VolumeClaimTemplates {
			claim.Namespace, claim.Name = w.Namespace, fmt.Sprintf("%s-%s-%d", claim.Name, w.Name, first+i)
			claim.Status = corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimPending}
			claims = append(claims, &claim)
		}
	}
	return claims
}

// StatefulPod returns a StatefulSet's pod of that ordinal, with the volumes of its PVCs.
func (w *Workload) StatefulPod(ordinal int32) *corev1.Pod {
	pod := w.Pod.DeepCopy()
	pod.Name = fmt.Sprintf("%s-%d", w.Name, ordinal)
	for _, claim := range w.Object.(*appsv1.StatefulSet).Spec.VolumeClaimTemplates {
		pod.Spec.Volumes = slices.DeleteFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool { return volume.Name == claim.Name })
		source := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name + "-" + pod.Name}}
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: claim.Name, VolumeSource: source})
	}
	return pod
}

// HasClaimTemplate reports whether it is a StatefulSet that replaces the volume of that name with a PVC of its own.
func (w *Workload) HasClaimTemplate(name string) bool {
	set, isSet := w.Object.(*appsv1.StatefulSet)
	return isSet && slices.ContainsFunc(set.Spec.VolumeClaimTemplates, func(claim corev1.PersistentVolumeClaim) bool { return claim.Name == name })
}
