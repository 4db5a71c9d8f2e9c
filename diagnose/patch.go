package diagnose

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// PatchedAdvice returns the steps that are one exact edit, in their order. They are alternatives: any one of them is enough.
// Where teams share the finding, ask the result of WordedFor, since these are the steps for the first team.
func (f *Finding) PatchedAdvice() []Advice {
	return slices.DeleteFunc(slices.Clone(f.Advice), func(step Advice) bool { return step.Patch == nil })
}

// PatchOf returns the patch that makes the edits in an object's manifest. It is nil where they change nothing,
// and for an object that a controller made, which no repository defines.
func (f *Facts) PatchOf(kind *state.Kind, object state.Object, edits ...manifest.Edit) *manifest.Patch {
	if metav1.GetControllerOfNoCopy(object) != nil || object.GetDeletionTimestamp() != nil {
		return nil
	}
	return f.patchOf(kind.RefTo(object), edits)
}

// WorkloadPatch is PatchOf for a Deployment, StatefulSet or DaemonSet. It is nil for any other workload, and for one that was not read.
func (f *Facts) WorkloadPatch(ref state.Ref, edits ...manifest.Edit) *manifest.Patch {
	workload := f.Cluster.Workload(ref)
	if workload == nil || workload.Rollout == nil || workload.Owner != (state.Ref{}) || workload.Terminating {
		return nil
	}
	return f.patchOf(ref, edits)
}

// PatchAdvice follows the text with the command that makes the patch. See [manifest.StrategicMerge] for the paths that it can take.
func (f *Facts) PatchAdvice(words text.Text, patch *manifest.Patch) Advice {
	return Advice{Text: words, Command: f.KubectlOn("patch", patch.Target, "-p", manifest.StrategicMerge(patch.Edits)), Patch: patch}
}

// ContainerPath locates one of a pod's containers in the template of its workload.
func ContainerPath(pod *corev1.PodSpec, name string) manifest.Path {
	list := "containers"
	if slices.ContainsFunc(pod.InitContainers, func(container corev1.Container) bool { return container.Name == name }) {
		list = "initContainers"
	}
	return manifest.Field("spec.template.spec."+list).Item("name", name)
}

func (f *Facts) patchOf(object state.Ref, edits []manifest.Edit) *manifest.Patch {
	edits = slices.DeleteFunc(slices.Clone(edits), func(edit manifest.Edit) bool { return edit.Before.String() == edit.After.String() })
	if len(edits) == 0 {
		return nil
	}
	patch := &manifest.Patch{Target: object, Edits: edits, Namespace: object.Namespace, Manager: f.Cluster.ManagerOf(object)}
	if patch.Manager.Tool() != "" {
		patch.Warning = patch.Manager.Warning(object.Text(), object.Namespace, revertsByHand)
	}
	return patch
}
