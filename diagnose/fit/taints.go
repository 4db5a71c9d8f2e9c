package fit

import (
	"slices"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"

	"github.com/unstick-bot/unstick/k8s/state"
)

// Untolerated returns the node's taints of the given obstacles that keep the pod off it.
func (d *Demand) Untolerated(node *corev1.Node, obstacles Obstacles) []corev1.Taint {
	var taints []corev1.Taint
	for _, taint := range taintsOf(node) {
		if obstacles.Has(obstacleOf(taint)) && d.repelledBy(&taint) {
			taints = append(taints, taint)
		}
	}
	return taints
}

func (d *Demand) taintObstacles(node *corev1.Node) Obstacles {
	var found Obstacles
	for _, taint := range d.Untolerated(node, Taint|Pressure|Cordoned|NotReady) {
		found |= obstacleOf(taint)
	}
	return found
}

func (d *Demand) repelledBy(taint *corev1.Taint) bool {
	// The API server accepts Lt and Gt tolerations only where the scheduler honours them.
	const comparisonOperators = true
	return taint.Effect != corev1.TaintEffectPreferNoSchedule &&
		!schedulinghelper.TolerationsTolerateTaint(logr.Discard(), d.Pod.Spec.Tolerations, taint, comparisonOperators)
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

func obstacleOf(taint corev1.Taint) Obstacles {
	switch taint.Key {
	case corev1.TaintNodeUnschedulable:
		return Cordoned
	case corev1.TaintNodeDiskPressure, corev1.TaintNodeMemoryPressure, corev1.TaintNodePIDPressure:
		return Pressure
	case corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable, corev1.TaintNodeNetworkUnavailable, corev1.TaintNodeOutOfService,
		"node.cloudprovider.kubernetes.io/uninitialized", "karpenter.sh/unregistered":
		return NotReady
	}
	switch {
	case strings.HasSuffix(taint.Key, "/agent-not-ready"), strings.HasPrefix(taint.Key, "startup-taint.cluster-autoscaler.kubernetes.io/"):
		return NotReady
	case drainerOf(taint.Key) != "":
		return Cordoned
	}
	return Taint
}

// drainMarks are prefixes of the taints, labels and annotations by which a program says that it is taking a node away.
var drainMarks = []struct{ prefix, drainer string }{
	{"ToBeDeletedByClusterAutoscaler", "the cluster autoscaler"},
	{"karpenter.sh/disrupt", "Karpenter"},
	{"aws-node-termination-handler/", "the AWS node termination handler"},
	{"eks.amazonaws.com/nodegroup=unschedulable", "an EKS node group update"},
	{"cloud.google.com/impending-node-termination", "GKE, ahead of its shutdown"},
	{"operation.gke.io/type", "a GKE upgrade"},
	{"node.cloudprovider.kubernetes.io/shutdown", "the cloud, which has shut it down"},
	{"weave.works/kured-reboot-in-progress", "kured, for a reboot"},
	{"cluster.x-k8s.io/delete-machine", "Cluster API"},
}

func drainerOf(mark string) string {
	for _, known := range drainMarks {
		if strings.HasPrefix(mark, known.prefix) {
			return known.drainer
		}
	}
	return ""
}

// Drained is the trait of having a Drainer.
var Drained = Trait{"drained", func(node *corev1.Node) bool { return Drainer(node) != "" }}

// Drainer names the program that is taking the node out of service, or returns "".
func Drainer(node *corev1.Node) string {
	// Of several marks, the first in order decides.
	var first string
	consider := func(mark string) {
		if drainerOf(mark) != "" && (first == "" || mark < first) {
			first = mark
		}
	}
	for _, taint := range node.Spec.Taints {
		consider(taint.Key + "=" + taint.Value)
	}
	for key := range node.Labels {
		// This label only opts the node in to the handler.
		if key != "aws-node-termination-handler/managed" {
			consider(key)
		}
	}
	for key := range node.Annotations {
		consider(key)
	}
	if first != "" {
		return drainerOf(first)
	}
	if node.DeletionTimestamp != nil {
		return "whoever deleted it"
	}
	return ""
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

// Reservations returns the taints that a new node like this one would have too.
func Reservations(node *corev1.Node) []corev1.Taint {
	return slices.DeleteFunc(slices.Clone(node.Spec.Taints), func(taint corev1.Taint) bool {
		return obstacleOf(taint) != Taint || drainerOf(taint.Key+"="+taint.Value) != ""
	})
}
