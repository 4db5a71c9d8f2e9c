package fit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"

	"github.com/unstick-bot/unstick/k8s/state"
)

// Untolerated returns the node's taints of the given obstacles that keep the pod off it.
func (d *PodInfo) Untolerated(node *corev1.Node, obstacles Obstacles) []corev1.Taint {
	var taints []corev1.Taint
	for _, taint := range taintsOf(node) {
		if obstacles.Has(obstacleOf(taint)) && KeepsOff(&taint, d.Pod.Spec.Tolerations) {
			taints = append(taints, taint)
		}
	}
	return taints
}

func (d *PodInfo) taintObstacles(node *corev1.Node) Obstacles {
	var found Obstacles
	taints := taintsOf(node)
	for i := range taints {
		if KeepsOff(&taints[i], d.Pod.Spec.Tolerations) {
			found |= obstacleOf(taints[i])
		}
	}
	return found
}

// KeepsOff reports whether the taint keeps off a pod with these tolerations.
func KeepsOff(taint *corev1.Taint, tolerations []corev1.Toleration) bool {
	// The API server accepts Lt and Gt tolerations only where the scheduler honours them.
	const comparisonOperators = true
	return taint.Effect != corev1.TaintEffectPreferNoSchedule &&
		!schedulinghelper.TolerationsTolerateTaint(logr.Discard(), tolerations, taint, comparisonOperators)
}

// taintsOf adds the taints that the node controller derives from the node's state, in case it has not yet.
func taintsOf(node *corev1.Node) []corev1.Taint {
	taints := slices.Clip(node.Spec.Taints)
	imply := func(key string) {
		if !slices.ContainsFunc(taints, func(t corev1.Taint) bool { return t.Key == key && t.Effect == corev1.TaintEffectNoSchedule }) {
			taints = append(taints, corev1.Taint{Key: key, Effect: corev1.TaintEffectNoSchedule})
		}
	}
	if node.Spec.Unschedulable {
		imply(corev1.TaintNodeUnschedulable)
	}
	switch state.ReadyCondition(node).Status {
	case corev1.ConditionFalse:
		imply(corev1.TaintNodeNotReady)
	case corev1.ConditionUnknown:
		imply(corev1.TaintNodeUnreachable)
	}
	return taints
}

// startupDomains hold only taints that an agent removes once the node is ready.
var startupDomains = []string{"startup-taint.cluster-autoscaler.kubernetes.io", "ignore-taint.cluster-autoscaler.kubernetes.io", "readiness.k8s.io"}

func obstacleOf(taint corev1.Taint) Obstacles {
	switch taint.Key {
	case corev1.TaintNodeUnschedulable:
		return Cordoned
	case corev1.TaintNodeDiskPressure, corev1.TaintNodeMemoryPressure, corev1.TaintNodePIDPressure:
		return Pressure
	case corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable, corev1.TaintNodeNetworkUnavailable, corev1.TaintNodeOutOfService,
		"node.cloudprovider.kubernetes.io/uninitialized", "node.cluster.x-k8s.io/uninitialized",
		"karpenter.sh/unregistered", "cni.istio.io/not-ready":
		return NotReady
	}
	switch domain, _, _ := strings.Cut(taint.Key, "/"); {
	case strings.HasSuffix(taint.Key, "/agent-not-ready"), slices.Contains(startupDomains, domain):
		return NotReady
	case drainerOf(markOf(taint)) != "", taint.Key == deletionCandidate:
		return Cordoned
	}
	return Taint
}

// systemTaints reserve nodes for the cluster's own components, as on AKS's system pools, EKS Auto Mode and GKE.
var systemTaints = []string{"CriticalAddonsOnly", "components.gke.io/gke-managed-components"}

var startupWord = regexp.MustCompile(`(?i)(?:not[-_]?ready|(?:^|[/=._-])(?:unready|uninitiali[sz]ed|initiali[sz]ing|start-?up|bootstrap(?:ping)?))[/=:._-]`)

// LooksLikeStartup reports whether a taint is named like one that an agent removes once the node is ready, such as example.com/gpu-not-ready.
// A name is only a hint, so this changes the advice and never the cause.
func LooksLikeStartup(taint corev1.Taint) bool { return startupWord.MatchString(markOf(taint)) }

// MayTolerate reports whether it is safe to advise that a pod tolerate the taint, or that someone remove it.
// It is not safe for a taint that reserves a node for system add-ons, or says that the node is starting, failing or being drained.
func MayTolerate(taint corev1.Taint) bool {
	return obstacleOf(taint) == Taint && !slices.Contains(systemTaints, taint.Key) &&
		!drainWord.MatchString(markOf(taint)) && !LooksLikeStartup(taint)
}

// StartupTaints returns the keys of the taints that say that the node is not ready.
func StartupTaints(node *corev1.Node) []string {
	var keys []string
	for _, taint := range node.Spec.Taints {
		if obstacleOf(taint) == NotReady && !slices.Contains(keys, taint.Key) {
			keys = append(keys, taint.Key)
		}
	}
	return keys
}

// PersistentTaints returns the taints that a new node like this one would have too.
func PersistentTaints(node *corev1.Node) []corev1.Taint {
	return slices.DeleteFunc(slices.Clone(node.Spec.Taints), func(taint corev1.Taint) bool {
		return obstacleOf(taint) != Taint
	})
}
