package fit

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/k8s/state"
)

// ControlPlane is the trait of having a role in the control plane.
var ControlPlane = ownTrait("control plane", state.IsControlPlane)

// BelongsOnWorkers reports whether the control plane's nodes are not meant for the pod:
// the cluster has other nodes, and the pod does not ask for the control plane.
func (d *PodInfo) BelongsOnWorkers() bool {
	controlPlane := int(d.model.having(ControlPlane).Count())
	return controlPlane == 0 || controlPlane < len(d.model.Nodes()) && !d.asksForControlPlane()
}

// WithoutControlPlane leaves out the control plane's nodes, unless they are meant for the pod.
func (d *PodInfo) WithoutControlPlane(nodes FilterResults) FilterResults {
	if d.BelongsOnWorkers() {
		return nodes.Lacking(ControlPlane)
	}
	return nodes
}

// asksForControlPlane reports whether the pod names the role, or one of the nodes. Tolerating every taint is not asking.
func (d *PodInfo) asksForControlPlane() bool {
	namesRole := func(toleration corev1.Toleration) bool {
		return state.IsControlPlaneRole(toleration.Key, toleration.Value)
	}
	return slices.ContainsFunc(d.Pod.Spec.Tolerations, namesRole) ||
		slices.ContainsFunc(slices.Concat(d.compiledAlternatives()...), d.model.namesControlPlane)
}

func (m *Model) namesControlPlane(wanted requirement) bool {
	switch {
	case wanted.Operator == corev1.NodeSelectorOpExists:
		return state.IsControlPlaneRole(wanted.Key, "")
	case wanted.Operator != corev1.NodeSelectorOpIn:
		return false
	case wanted.Key == metav1.ObjectNameField || wanted.Key == corev1.LabelHostname:
		return m.where(m.having(ControlPlane), wanted.metBy).Any()
	}
	return slices.ContainsFunc(wanted.Values, func(value string) bool { return state.IsControlPlaneRole(wanted.Key, value) })
}
