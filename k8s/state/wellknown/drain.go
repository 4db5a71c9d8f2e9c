package wellknown

// The names by which pods and autoscalers agree on a drain.
const (
	// DoNotDisruptAnnotation keeps Karpenter from evicting a pod.
	DoNotDisruptAnnotation = "karpenter.sh/do-not-disrupt"
	// SafeToEvictAnnotation, as "false", keeps the cluster autoscaler from removing a pod's node.
	SafeToEvictAnnotation = "cluster-autoscaler.kubernetes.io/safe-to-evict"
	// DisruptedTaint is on a node that Karpenter is about to drain, or is draining.
	DisruptedTaint = "karpenter.sh/disrupted"
	// TerminationTimeAnnotation says when Karpenter ends a deleted NodeClaim's instance, drained or not.
	TerminationTimeAnnotation = "karpenter.sh/nodeclaim-termination-timestamp"
)
