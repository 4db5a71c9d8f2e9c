package workload

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// AdmittedPod returns the pod that a template would make in the namespace, with the requests and limits that admission fills in.
func AdmittedPod(facts *diagnose.Facts, namespace string, template *corev1.PodTemplateSpec) *corev1.Pod {
	pod := admittedPod(facts, &state.Workload{Ref: state.Ref{Namespace: namespace}, Template: template})
	pod.Namespace, pod.Labels = namespace, template.Labels
	return pod
}

// WhyOverQuota says in a clause which ResourceQuota would refuse one more such pod, or returns "".
func WhyOverQuota(facts *diagnose.Facts, pod *corev1.Pod) text.Text {
	for _, quota := range quotasIn(facts, pod.Namespace) {
		if !coversPod(quota, pod) {
			continue
		}
		ref := state.ResourceQuotas.RefTo(quota)
		if unstated := unstatedIn(pod, quota.Status.Hard); len(unstated) > 0 {
			return text.Sprintf("%s counts %s, which the pod does not state", ref, unstated[0].Resource)
		}
		if exceeded := exceededBy(podUsage(pod), quota.Status.Used, quota.Status.Hard); len(exceeded) > 0 {
			use := exceeded[0]
			return text.Sprintf("%s has %s of %s %s used, and the pod needs %s", ref, use.show(use.Used), use.show(use.Limit), use.Resource,
				use.show(use.Needed))
		}
	}
	return ""
}
