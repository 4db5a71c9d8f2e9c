package workload_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/test/scenario"
)

// calledHealthy returns what a person who asks is told, and whether an incident on the blocked objects would end as resolved.
func calledHealthy(t *testing.T, facts *diagnose.Facts, workload state.Ref, blocked []state.Ref) (asked, resolved bool) {
	t.Helper()
	facts.Scope = diagnose.Scope{Namespace: workload.Namespace, Target: workload}
	standing, err := diagnose.Standing(facts)
	if err != nil {
		t.Fatal(err)
	}
	recovery := facts.RecoveryOf(diagnose.Blocked{
		Workloads: []state.Ref{workload}, Affected: blocked, Since: facts.Now.Add(-time.Hour), Cleared: facts.Now.Add(-time.Minute),
	})
	return strings.Contains(standing, " is healthy"), len(recovery.Ready) > 0
}

func TestNoScenarioCallsAWorkloadHealthyThatLacksReadyCurrentPods(t *testing.T) {
	folders, err := os.ReadDir(filepath.Join("..", "testdata"))
	if err != nil {
		t.Fatal(err)
	}
	short := 0
	for _, folder := range folders {
		facts := scenario.Load(t, folder.Name()).Facts
		for _, kind := range state.WorkloadKinds {
			for _, workload := range facts.Cluster.WorkloadsOf(kind.Name) {
				unready := slices.ContainsFunc(facts.PodsOf([]state.Ref{workload.Ref}), func(pod *state.Pod) bool {
					return !pod.Ready && !pod.Finished() && !pod.Terminating && workload.Ready <= workload.Desired && workload.Existing > workload.Ready
				})
				if !unready && workload.Ready >= workload.Desired && workload.Updated >= workload.Desired {
					continue
				}
				short++
				if asked, _ := calledHealthy(t, facts, workload.Ref, nil); asked {
					t.Errorf("%s: %s is called healthy", folder.Name(), workload.Ref)
				}
			}
		}
	}
	if short == 0 {
		t.Error("no scenario has such a workload")
	}
}

// randomWorkload is a workload whose status agrees with its pods, as its controller would count them.
type randomWorkload struct {
	*rand.Rand
	cluster state.Cluster
	kind    *state.Kind
	pods    []state.Ref
	// The rest count pods. good ones are ready and of the current revision.
	desired, existing, ready, updated, good int32
	// generation is above 2 where the controller has not seen the latest spec.
	generation int64
}

func newRandomWorkload(seed uint64) *randomWorkload {
	w := &randomWorkload{Rand: rand.New(rand.NewPCG(seed, 0)), generation: 2}
	w.kind, w.desired = []*state.Kind{state.Deployments, state.StatefulSets, state.DaemonSets, state.Jobs}[w.IntN(4)], 1+w.Int32N(4)
	if w.kind != state.Jobs && w.IntN(10) == 0 {
		w.generation++
	}
	for range w.desired + []int32{-1, 0, 0, 0, 1}[w.IntN(5)] {
		w.addPod()
	}
	w.addController()
	for _, kind := range state.Kinds {
		w.cluster.SetCoverage(kind, state.Coverage{Completeness: state.Complete})
	}
	return w
}

func (w *randomWorkload) addPod() {
	current, owner := w.kind == state.Jobs || w.IntN(5) > 0, metav1.OwnerReference{Kind: w.kind.Name, Name: "web", Controller: new(true)}
	hash := map[bool]string{true: "new", false: "old"}[current]
	if w.kind == state.Deployments {
		owner.Kind, owner.Name = "ReplicaSet", "web-"+hash
	}
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: "shop", Name: fmt.Sprint("web-", len(w.pods)), OwnerReferences: []metav1.OwnerReference{owner},
			Labels: map[string]string{appsv1.DefaultDeploymentUniqueLabelKey: hash},
			// Each is older than the end of the finding. A workload whose later pods start well is allowed its turnover.
			CreationTimestamp: metav1.NewTime(scenario.Noon.Add(-time.Duration(60+w.IntN(7200)) * time.Second)),
		},
		Spec:   corev1.PodSpec{NodeName: "node"},
		Status: corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}},
	}
	switch w.IntN(16) {
	case 0:
		pod.Status = corev1.PodStatus{Phase: corev1.PodPending}
	case 1:
		// Nothing waits for a Job's pod to be ready.
		if w.kind != state.Jobs {
			pod.Status.Conditions[0].Status = corev1.ConditionFalse
		}
	case 2:
		pod.Status = corev1.PodStatus{Phase: corev1.PodFailed}
	case 3:
		pod.DeletionTimestamp = &metav1.Time{Time: scenario.Noon}
	}
	state.Pods.Put(&w.cluster, pod)
	w.pods = append(w.pods, state.Pods.RefTo(pod))
	record := w.cluster.Pods.Get(pod.Namespace, pod.Name)
	active := !record.Terminating && !record.Finished()
	for count, holds := range map[*int32]bool{&w.existing: true, &w.ready: record.Ready, &w.updated: current, &w.good: record.Ready && current} {
		if active && holds {
			*count++
		}
	}
}

func (w *randomWorkload) addController() {
	meta := metav1.ObjectMeta{Namespace: "shop", Name: "web", Generation: w.generation}
	switch w.kind {
	case state.Deployments:
		w.kind.Put(&w.cluster, &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{Replicas: &w.desired, Paused: w.IntN(4) == 0},
			Status: appsv1.DeploymentStatus{ObservedGeneration: 2, Replicas: w.existing, ReadyReplicas: w.ready, UpdatedReplicas: w.updated}})
	case state.StatefulSets:
		strategy := []appsv1.StatefulSetUpdateStrategyType{appsv1.RollingUpdateStatefulSetStrategyType, appsv1.OnDeleteStatefulSetStrategyType}[w.IntN(2)]
		w.kind.Put(&w.cluster, &appsv1.StatefulSet{ObjectMeta: meta,
			Spec: appsv1.StatefulSetSpec{Replicas: &w.desired, UpdateStrategy: appsv1.StatefulSetUpdateStrategy{Type: strategy}},
			Status: appsv1.StatefulSetStatus{
				ObservedGeneration: 2, Replicas: w.existing, ReadyReplicas: w.ready, UpdatedReplicas: w.updated, UpdateRevision: "web-new",
			}})
	case state.DaemonSets:
		w.kind.Put(&w.cluster, &appsv1.DaemonSet{ObjectMeta: meta, Status: appsv1.DaemonSetStatus{
			ObservedGeneration: 2, DesiredNumberScheduled: w.desired, CurrentNumberScheduled: w.existing, NumberReady: w.ready, UpdatedNumberScheduled: w.updated,
		}})
	default:
		w.kind.Put(&w.cluster, &batchv1.Job{ObjectMeta: meta, Spec: batchv1.JobSpec{Parallelism: &w.desired},
			Status: batchv1.JobStatus{Active: w.existing, Ready: &w.ready}})
	}
}

func TestNoRandomWorkloadIsCalledHealthyWithoutReadyCurrentPods(t *testing.T) {
	var whole, short int
	for seed := range uint64(5000) {
		w := newRandomWorkload(seed)
		facts := &diagnose.Facts{Detectors: rules.Detectors, Now: scenario.Noon, Cluster: &w.cluster}
		asked, resolved := calledHealthy(t, facts, w.kind.Ref("shop", "web"), w.pods)
		counts := fmt.Sprintf("seed %d: a %s with %d of %d pods ready and current, of %d", seed, w.kind.Name, w.good, w.desired, w.existing)
		switch {
		case w.good < w.desired || w.generation > 2:
			if short++; asked || resolved {
				t.Fatalf("%s is healthy: %v, and resolved: %v", counts, asked, resolved)
			}
		case w.good == w.existing:
			if whole++; !asked {
				t.Fatalf("%s is not called healthy", counts)
			}
		}
	}
	if whole < 500 || short < 500 {
		t.Errorf("only %d workloads are whole, and %d short", whole, short)
	}
}
