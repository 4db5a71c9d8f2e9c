package workload

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/admission"
	"github.com/unstick-bot/unstick/diagnose/startup"
	health "github.com/unstick-bot/unstick/diagnose/workload"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/nodefault"
	"github.com/unstick-bot/unstick/remediate/internal/placement"
)

// simulateStart follows the next pod of an owner through admission, the scheduler and the kubelet, once the other pods have gone.
// It returns a clause such as "fits on node a", or else one on what would stop the pod. fault may be nil.
func simulateStart(
	facts *diagnose.Facts, owner state.Ref, next *corev1.Pod, fault *nodefault.Fault, gone ...*state.Pod,
) (where, obstacle text.Text) {
	if obstacle = whyNotCreated(facts, owner, next, gone); obstacle != "" {
		return "", obstacle
	}
	if name := startup.ConfigRequiredBy(&next.Spec).MissingConfigMap(facts, next.Namespace); name != "" {
		return "", text.Sprintf("%s does not exist", state.ConfigMaps.Ref(next.Namespace, name))
	}
	for _, other := range facts.Suspects() {
		if other.Namespace == next.Namespace && !slices.Contains(gone, other) && failsToPullToo(other.Suspect, next) {
			return "", text.Sprintf("pod %s cannot pull an image that it needs", other.Name)
		}
	}

	var nodes []*corev1.Node
	unseen := facts.GapsDuring(func() {
		info := placement.InfoOf(facts, facts.Model().Without(gone...), next)
		if fault != nil {
			nodes, obstacle = fault.HealthyNodesFor(facts, info)
		} else {
			nodes, obstacle = placement.NodesFor(facts, info)
		}
	})
	switch {
	case obstacle != "" && len(unseen) > 0 && fault == nil:
		// The gaps keep the fix from running.
		return "needs a node, which Unstick cannot check", ""
	case obstacle != "":
		return "", text.Shorten(obstacle, diagnose.MaxEvidence)
	case len(nodes) == 1:
		return text.Sprintf("fits on node %s", nodes[0].Name), ""
	}
	return text.Sprintf("fits on %d nodes", len(nodes)), ""
}

func whyNotCreated(facts *diagnose.Facts, owner state.Ref, next *corev1.Pod, gone []*state.Pod) text.Text {
	asTemplate := func(pod *corev1.Pod) *corev1.PodTemplateSpec {
		return &corev1.PodTemplateSpec{ObjectMeta: pod.ObjectMeta, Spec: pod.Spec}
	}
	// Only a template keeps what Pod Security judges.
	judged := health.TemplateOf(facts, owner)
	if judged == nil {
		judged = asTemplate(next)
	}
	if why := admission.WhyRefused(facts, owner, judged); why != "" {
		return why
	}
	var freed []health.Replicas
	for _, pod := range gone {
		if pod.Suspect != nil {
			freed = append(freed, health.Replicas{Template: asTemplate(pod.Suspect), Count: 1})
		}
	}
	return health.Replicas{Template: asTemplate(next), Count: 1}.OverQuota(facts, next.Namespace, freed)
}

// failsToPullToo is pullsTheSame for an unrelated pod, which shows nothing unless it has next's pull secrets.
func failsToPullToo(other, next *corev1.Pod) bool {
	return slices.Equal(other.Spec.ImagePullSecrets, next.Spec.ImagePullSecrets) && pullsTheSame(other, next)
}
