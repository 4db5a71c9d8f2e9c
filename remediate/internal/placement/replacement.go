package placement

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/fit"
	"github.com/unstick-bot/unstick/diagnose/rollout"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/workload"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/podspec"
)

// ReplacementOf returns the pod that the controller would make in place of this one, or nil if its spec is not known.
// The pod's own spec is the best guide where it is kept and current, since it has what admission adds.
func ReplacementOf(facts *diagnose.Facts, pod *state.Pod) *corev1.Pod {
	// A ReplicaSet and a Job keep their template.
	followsTemplate := pod.Owner.Is(state.StatefulSets) || pod.Owner.Is(state.DaemonSets)
	own := pod.Object()
	if own != nil && (!followsTemplate || !rollout.IsOutdated(facts, pod)) {
		next := &corev1.Pod{ObjectMeta: own.ObjectMeta, Spec: own.Spec}
		next.Spec.NodeName = pinnedNode(facts, pod.Owner)
		return next
	}
	template := workload.TemplateOf(facts, pod.Owner)
	if template == nil {
		return nil
	}
	next := PodFrom(facts, template, pod.Namespace)
	next.Name = pod.Name
	for _, claim := range pod.PVCs {
		if pod.Owner.Is(state.StatefulSets) && strings.HasSuffix(claim, "-"+pod.Name) {
			AddPVC(next, claim)
		}
	}
	if own != nil {
		KeepAdmitted(next, own)
	}
	if own != nil && pod.Owner.Is(state.DaemonSets) {
		// Its controller ties each pod to a node, and adds tolerations.
		next.Spec.Affinity, next.Spec.Tolerations = own.Spec.Affinity, slices.Concat(next.Spec.Tolerations, own.Spec.Tolerations)
	}
	return next
}

// AddPVC gives the pod a volume for the PVC of that name.
func AddPVC(pod *corev1.Pod, name string) {
	source := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name}}
	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: name, VolumeSource: source})
}

// PodFrom returns the template's pod, with the requests that admission fills in.
func PodFrom(facts *diagnose.Facts, template *corev1.PodTemplateSpec, namespace string) *corev1.Pod {
	return workload.Replicas{Template: template}.Pod(facts, namespace)
}

// KeepAdmitted gives a template's pod the tolerations that admission gave an earlier one for its devices, as GKE does for GPUs.
func KeepAdmitted(next, earlier *corev1.Pod) {
	requests := state.FootprintOf(next).Requests
	for _, toleration := range earlier.Spec.Tolerations {
		if requests[corev1.ResourceName(toleration.Key)] > 0 {
			next.Spec.Tolerations = append(next.Spec.Tolerations, toleration)
		}
	}
}

// pinnedNode returns the nodeName of a controller's template, or "".
func pinnedNode(facts *diagnose.Facts, controller state.Ref) string {
	if template := workload.TemplateOf(facts, controller); template != nil {
		return template.Spec.NodeName
	}
	if workload := facts.Cluster.Workload(controller); workload != nil {
		return workload.Settings.Value(podspec.NodeNameField)
	}
	return ""
}

// InfoOf prepares a pod that does not exist yet, and asks for all that its placement depends on.
func InfoOf(facts *diagnose.Facts, model *fit.Model, pod *corev1.Pod) *fit.PodInfo {
	facts.Has(state.Nodes, state.Pods)
	info := model.PodInfo(pod)
	if len(info.PVCs) > 0 {
		facts.Has(state.PVCs, state.PVs, state.CSINodes, state.VolumeAttachments)
	}
	if len(info.Bound) < len(info.PVCs) {
		facts.Has(state.StorageClasses)
	}
	if info.ReadsNamespaces {
		facts.Has(state.Namespaces)
	}
	return info
}

// NodesFor returns every node that could take the pod now, or else a clause on why there is none.
func NodesFor(facts *diagnose.Facts, info *fit.PodInfo) (nodes []*corev1.Node, obstacle text.Text) {
	spec := &info.Pod.Spec
	switch {
	case spec.NodeName != "":
		// The kubelet admits it or not, whatever the node's taints.
		if node := facts.Cluster.Nodes.Named(spec.NodeName); node != nil && !info.Obstacles(node).Has(^(fit.Taint | fit.Cordoned)) {
			return []*corev1.Node{node}, ""
		}
		return nil, text.Sprintf("its nodeName ties it to node %s, which cannot take it", spec.NodeName)
	case len(spec.ResourceClaims) > 0:
		return nil, "it uses ResourceClaims, which Unstick does not simulate"
	case len(spec.SchedulingGates) > 0:
		return nil, "it has a scheduling gate"
	case len(info.Unready) > 0:
		return nil, text.Sprintf("its PVC %s is not ready", info.Unready[0])
	}
	if nodes = info.Feasible(); len(nodes) > 0 {
		return nodes, ""
	}
	open := info.Filter().Without(fit.Cordoned)
	if len(open) == 0 {
		return nil, "no node is schedulable"
	}
	closest := open.Closest().First
	return nil, text.Sprintf("no node would take it; of the closest, %s, %s", closest.Name, scheduling.DescribeObstacles(info, closest))
}
