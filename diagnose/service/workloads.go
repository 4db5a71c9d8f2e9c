package service

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/state"
)

var servingKinds = []*state.Kind{state.Deployments, state.StatefulSets, state.DaemonSets, state.ReplicaSets}

// controllerLabels are on a workload's pods and not in its template.
var controllerLabels = []string{
	appsv1.DefaultDeploymentUniqueLabelKey, appsv1.ControllerRevisionHashLabelKey, appsv1.StatefulSetPodNameLabel, appsv1.PodIndexLabel,
}

type label struct{ namespace, key, value string }

// workloadIndex holds the workloads that can back a Service, in order of kind and name.
type workloadIndex struct {
	byNamespace map[string][]*state.Workload
	byLabel     map[label][]*state.Workload
}

func indexOf(facts *diagnose.Facts) *workloadIndex {
	facts.Has(servingKinds...)
	type key struct{}
	return diagnose.Memo(facts, key{}, func() *workloadIndex {
		index := &workloadIndex{map[string][]*state.Workload{}, map[label][]*state.Workload{}}
		serves := func(workload *state.Workload) bool { return workload.Pods != nil && !workload.Terminating }
		for _, kind := range servingKinds {
			for _, workload := range facts.Cluster.WorkloadsOf(kind.Name).Where(serves) {
				index.byNamespace[workload.Namespace] = append(index.byNamespace[workload.Namespace], workload)
				for key, value := range workload.Pods.Labels {
					own := label{workload.Namespace, key, value}
					index.byLabel[own] = append(index.byLabel[own], workload)
				}
			}
		}
		return index
	})
}

// selectedBy returns the workloads whose pods the Service selects.
func selectedBy(facts *diagnose.Facts, service *corev1.Service) []*state.Workload {
	if len(service.Spec.Selector) == 0 {
		return nil
	}
	index := indexOf(facts)
	candidates := index.byNamespace[service.Namespace]
	for key, value := range service.Spec.Selector {
		if having := index.byLabel[label{service.Namespace, key, value}]; len(having) < len(candidates) && !slices.Contains(controllerLabels, key) {
			candidates = having
		}
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(workload *state.Workload) bool {
		return len(unmatchedKeys(service.Spec.Selector, workload.Pods.Labels)) > 0
	})
}

// unmatchedKeys returns the selector's keys that a template's labels do not satisfy, sorted.
func unmatchedKeys(selector, labels map[string]string) (keys []string) {
	for key, wanted := range selector {
		if value, has := labels[key]; (!has || value != wanted) && !slices.Contains(controllerLabels, key) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// servicesOf returns the Services that select the workload.
func servicesOf(facts *diagnose.Facts, workload *state.Workload) []*corev1.Service {
	return slices.DeleteFunc(slices.Clone(diagnose.InNamespace(facts, state.Services, facts.Cluster.Services, workload.Namespace)),
		func(service *corev1.Service) bool {
			return len(service.Spec.Selector) == 0 || len(unmatchedKeys(service.Spec.Selector, workload.Pods.Labels)) > 0
		})
}

func withReplicas(workloads []*state.Workload) []*state.Workload {
	return slices.DeleteFunc(slices.Clone(workloads), func(workload *state.Workload) bool { return workload.Desired == 0 })
}

// ExplainNoReadyPod returns what keeps a workload from having a ready pod: the findings of its first stuck pod, or else its own.
func ExplainNoReadyPod(facts *diagnose.Facts, workload *state.Workload) []diagnose.Finding {
	var parts []state.Ref
	for _, pod := range facts.Suspects() {
		if pod.Namespace == workload.Namespace && len(parts) < diagnose.FewFindings && slices.Contains(facts.Owners(pod), workload.Ref) {
			parts = append(parts, pod.Ref())
		}
	}
	if workload.LacksPods() {
		for _, set := range facts.Cluster.ReplicaSets.Where(func(set *state.Workload) bool { return set.Owner == workload.Ref && set.LacksPods() }) {
			parts = append(parts, set.Ref)
		}
	}
	// Skip findings whose subject is a pod: only the pod detector can give those their id.
	skip := func(finding diagnose.Finding) bool {
		return finding.State == diagnose.Waiting || finding.Subject.Is(state.Pods)
	}
	for _, part := range append(parts, workload.Ref) {
		if findings := slices.DeleteFunc(facts.Explain(part), skip); len(findings) > 0 {
			return findings
		}
	}
	return nil
}
