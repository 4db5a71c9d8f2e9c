package diagnose

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose/manifest"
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
