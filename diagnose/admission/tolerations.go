package admission

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
)

// The prefixes of the labels that each managed service gives its nodes.
const (
	gkeLabels = "cloud.google.com/gke-"
	eksLabels = "eks.amazonaws.com/"
	aksLabels = "kubernetes.azure.com/"
)

// addTolerations adds those that a managed service would, which is why manifests leave them out. GKE, EKS and AKS run the
// admission plugin ExtendedResourceToleration. GKE also lets a pod onto the Arm nodes or the compute class that it selects.
func addTolerations(facts *diagnose.Facts, pod *corev1.Pod) {
	tolerate := func(key string, operator corev1.TolerationOperator, value string) {
		pod.Spec.Tolerations = append(pod.Spec.Tolerations,
			corev1.Toleration{Key: key, Operator: operator, Value: value, Effect: corev1.TaintEffectNoSchedule})
	}
	for _, name := range slices.Sorted(maps.Keys(resourcehelper.AggregateContainerRequests(pod, resourcehelper.PodResourcesOptions{}))) {
		isExtended := strings.Contains(string(name), "/") && !strings.Contains(string(name), corev1.ResourceDefaultNamespacePrefix)
		if isExtended && (someNodeHas(facts, gkeLabels) || someNodeHas(facts, eksLabels) || someNodeHas(facts, aksLabels)) {
			tolerate(string(name), corev1.TolerationOpExists, "")
		}
	}
	for _, key := range []string{corev1.LabelArchStable, diagnose.ComputeClassLabel} {
		for _, value := range selectedValues(&pod.Spec, key) {
			if (key != corev1.LabelArchStable || value == "arm64") && someNodeHas(facts, gkeLabels) {
				tolerate(key, corev1.TolerationOpEqual, value)
			}
		}
	}
}

func someNodeHas(facts *diagnose.Facts, labelPrefix string) bool {
	facts.Has(state.Nodes)
	type key string
	return diagnose.Memo(facts, key(labelPrefix), func() bool {
		for _, node := range facts.Cluster.Nodes {
			for label := range node.Labels {
				if strings.HasPrefix(label, labelPrefix) {
					return true
				}
			}
		}
		return false
	})
}

// selectedValues returns the values of a node label that the pod's selector or required affinity names.
func selectedValues(spec *corev1.PodSpec, key string) (values []string) {
	if value := spec.NodeSelector[key]; value != "" {
		return []string{value}
	}
	if spec.Affinity == nil || spec.Affinity.NodeAffinity == nil || spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		return nil
	}
	for _, term := range spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms {
		for _, wanted := range term.MatchExpressions {
			if wanted.Key == key && wanted.Operator == corev1.NodeSelectorOpIn {
				values = append(values, wanted.Values...)
			}
		}
	}
	return values
}
