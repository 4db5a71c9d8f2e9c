package state

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/k8s/state/scrub"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// Protection is what a pod asks of the autoscalers that drain its node. The eviction API reads none of it.
type Protection struct {
	// DoNotDisrupt is the value of Karpenter's annotation: "true", or for how long after the pod's start.
	DoNotDisrupt string
	// NotSafeToEvict is set where the cluster autoscaler's annotation is "false".
	NotSafeToEvict bool
	// ToleratesDisruption is set for a pod that Karpenter neither evicts nor waits for, since it would come back.
	ToleratesDisruption bool
}

// ProtectionOf reads the pod's annotations and tolerations.
func ProtectionOf(pod *corev1.Pod) Protection {
	return Protection{
		DoNotDisrupt:        scrub.Text(pod.Annotations[wellknown.DoNotDisruptAnnotation]),
		NotSafeToEvict:      pod.Annotations[wellknown.SafeToEvictAnnotation] == "false",
		ToleratesDisruption: slices.ContainsFunc(pod.Spec.Tolerations, toleratesDisruption),
	}
}

func toleratesDisruption(toleration corev1.Toleration) bool {
	anyKey := toleration.Key == "" && toleration.Operator == corev1.TolerationOpExists
	named := toleration.Key == wellknown.DisruptedTaint && toleration.Value == ""
	return (anyKey || named) && (toleration.Effect == "" || toleration.Effect == corev1.TaintEffectNoSchedule)
}

// isProtection reports whether one entry of a pod's annotations, in protobuf, is read by ProtectionOf.
func isProtection(entry []byte) bool {
	const key = 1
	name := FieldOf(entry, key)
	return string(name) == wellknown.DoNotDisruptAnnotation || string(name) == wellknown.SafeToEvictAnnotation
}
