package workload

import (
	"maps"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Replicas are some pods of one template.
type Replicas struct {
	Template *corev1.PodTemplateSpec
	Count    int
}

// Pod returns one of them as admission leaves it, with the defaults of the namespace's LimitRanges.
func (r Replicas) Pod(facts *diagnose.Facts, namespace string) *corev1.Pod {
	pod := admittedPod(facts, &state.Workload{Ref: state.Ref{Namespace: namespace}, Template: r.Template})
	pod.Namespace, pod.Labels = namespace, r.Template.Labels
	return pod
}

// OverQuota says in a clause which ResourceQuota would refuse the replicas once the others have gone, or returns "".
func (r Replicas) OverQuota(facts *diagnose.Facts, namespace string, gone []Replicas) text.Text {
	for _, quota := range quotasIn(facts, namespace) {
		ref, pod := state.ResourceQuotas.RefTo(quota), r.Pod(facts, namespace)
		if !coversPod(quota, pod) {
			continue
		}
		if unstated := unstatedIn(pod, quota.Status.Hard); len(unstated) > 0 {
			return text.Sprintf("%s needs every container to state %s", ref, unstated[0].Resource)
		}
		needed, used := corev1.ResourceList{}, corev1.ResourceList{}
		maps.Copy(used, quota.Status.Used)
		addUsage(needed, podUsage(pod), r.Count)
		for _, other := range gone {
			if theirs := other.Pod(facts, namespace); coversPod(quota, theirs) {
				addUsage(used, podUsage(theirs), -other.Count)
			}
		}
		if exceeded := exceededBy(needed, used, quota.Status.Hard); len(exceeded) > 0 {
			use := exceeded[0]
			return text.Sprintf("%s would be short by %s of %s", ref, use.show(use.ShortBy), use.Resource)
		}
	}
	return ""
}

func addUsage(total, usage corev1.ResourceList, count int) {
	for name, each := range usage {
		sum := each.DeepCopy()
		sum.Mul(int64(count))
		sum.Add(total[name])
		if sum.Sign() < 0 {
			sum.Set(0)
		}
		total[name] = sum
	}
}
