package deploy

import (
	"maps"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/unstick-bot/unstick/check/release"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/drain"
	"github.com/unstick-bot/unstick/diagnose/eviction"
	"github.com/unstick-bot/unstick/k8s/state"
)

// maxPodsMadeUp bounds the work on a manifest with absurd replicas.
const maxPodsMadeUp = 10_000

// checkBudgets finds the PodDisruptionBudgets that would allow no eviction even once the release has gone through.
func (c *checker) checkBudgets() {
	for _, namespace := range c.Namespaces() {
		if len(drain.BudgetsIn(c.Facts, namespace)) == 0 || !c.Facts.Has(state.Pods, state.PVCs) {
			continue
		}
		settled, samples := c.settled(namespace)
		for _, pod := range samples {
			owner := settled.WorkloadOf(pod)
			if c.changesBudgetOf(owner, drain.VerdictOn(settled, pod)) {
				c.found.Add(symptomOf(owner), drain.WouldBlockEveryDrain(settled, pod)...)
			}
		}
	}
}

// changesBudgetOf is false where the release holds none of the pod's budgets, and leaves its workload's size and labels alone.
func (c *checker) changesBudgetOf(owner state.Ref, verdict eviction.Verdict) bool {
	inRelease := func(budget *eviction.Budget) bool {
		_, found := c.Find(budget.Ref())
		return found
	}
	return slices.ContainsFunc(verdict.Budgets, inRelease) || slices.ContainsFunc(c.Workloads, func(w *release.Workload) bool {
		return w.Ref == owner && (w.Live == nil || w.Live.Pods == nil || w.Live.Desired != w.Replicas || !maps.Equal(w.Live.Pods.Labels, w.Pod.Labels))
	})
}

// settled returns the facts of a namespace in which every workload has all its pods, ready, and one pod of each that a drain would evict.
// They are no WhatIf, since that shares its pods with the actual facts.
func (c *checker) settled(namespace string) (facts *diagnose.Facts, samples []*state.Pod) {
	cluster := c.Facts.Cluster.Clone()
	cluster.Pods = state.Table[*state.Pod]{}
	replicas, sampleOf := map[state.Ref]int32{}, map[state.Ref]*state.Pod{}
	for _, pod := range c.Facts.PodsIn(namespace) {
		owner := c.Facts.WorkloadOf(pod)
		if live := cluster.Workload(owner); live != nil && serves(owner) {
			replicas[owner] = live.Desired
		} else if pod.Finished() || pod.Terminating || drain.IsNodeAgent(pod) {
			continue
		} else {
			replicas[owner]++
		}
		if known := sampleOf[owner]; known == nil || known.Name < pod.Name {
			sampleOf[owner] = pod
		}
	}
	for _, w := range c.Workloads {
		if w.Namespace == namespace && serves(w.Ref) {
			replicas[w.Ref], sampleOf[w.Ref] = w.Replicas, controlledPod(w)
		}
	}
	for _, owner := range slices.SortedFunc(maps.Keys(sampleOf), state.Ref.Compare) {
		for i := range min(replicas[owner], maxPodsMadeUp) {
			pod := &state.Pod{Footprint: sampleOf[owner].Footprint, Name: owner.Name, Phase: corev1.PodRunning, Ready: true}
			if !owner.Is(state.Pods) {
				pod.Name += "-" + strconv.Itoa(int(i))
			}
			cluster.Pods[state.Key{Namespace: namespace, Name: owner.Kind + "/" + pod.Name}] = pod
			if i == 0 && !owner.Is(state.Jobs) && !owner.Is(state.CronJobs) {
				samples = append(samples, pod)
			}
		}
	}
	for _, budget := range drain.BudgetsIn(c.Facts, namespace) {
		state.PDBs.Put(cluster, withAllHealthy(budget, cluster.Pods))
	}
	actual := c.Facts
	return &diagnose.Facts{
		KubeContext: actual.KubeContext, Now: actual.Now, Scope: actual.Scope, Detectors: actual.Detectors, Manifests: actual.Manifests, Cluster: cluster,
	}, samples
}

// serves reports whether the workload keeps a number of pods, which a drain would evict.
func serves(workload state.Ref) bool {
	return workload.Is(state.Deployments) || workload.Is(state.StatefulSets) || workload.Is(state.ReplicaSets)
}

// controlledPod has the owner that the workload's pods would have. For a Deployment that is a ReplicaSet named after it.
func controlledPod(w *release.Workload) *state.Pod {
	const hash = "new"
	pod := recordOf(w, w.Pod)
	if w.Is(state.Deployments) {
		pod.Owner = state.ReplicaSets.Ref(w.Namespace, w.Name+"-"+hash)
		pod.Labels = labels.Merge(pod.Labels, labels.Set{appsv1.DefaultDeploymentUniqueLabelKey: hash})
	}
	return pod
}

// withAllHealthy gives the status that the disruption controller would write.
func withAllHealthy(budget *eviction.Budget, pods state.Table[*state.Pod]) *policyv1.PodDisruptionBudget {
	var count int32
	for _, pod := range pods {
		if budget.Selects(pod) {
			count++
		}
	}
	pdb := budget.DeepCopy()
	pdb.Status = policyv1.PodDisruptionBudgetStatus{ObservedGeneration: pdb.Generation, CurrentHealthy: count}
	if budget.Setting() != "" {
		pdb.Status.ExpectedPods, pdb.Status.DesiredHealthy, pdb.Status.DisruptionsAllowed = count, budget.Needed(count), budget.Allows(count, count)
	}
	return pdb
}
