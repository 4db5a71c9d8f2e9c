package drains

import (
	"fmt"
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/test/lab"
)

// stage is a lab in which many scenarios run side by side.
type stage struct {
	*lab.Lab
	t            *testing.T
	scenarios    []*scenario
	kubectlCache string
}

func newStage(t *testing.T, scenarios []*scenario) *stage {
	st := &stage{lab.StartWith(t, lab.Options{Controllers: []string{"disruption"}}), t, scenarios, t.TempDir()}
	st.RunPods(t)
	class := &schedulingv1.PriorityClass{ObjectMeta: metav1.ObjectMeta{Name: urgent}, Value: 1000}
	st.must(st.Client.SchedulingV1().PriorityClasses().Create(t.Context(), class, metav1.CreateOptions{}))
	for _, s := range scenarios {
		st.Namespace(t, s.name)
		for _, node := range s.nodes {
			st.AddNode(t, node)
		}
		for _, w := range s.workloads {
			st.createVolumes(s, w)
		}
	}
	for _, s := range scenarios {
		for _, w := range s.workloads {
			st.createWorkload(s.name, w)
		}
	}
	st.settle(func(view) {})
	running := st.look()
	for _, s := range scenarios {
		st.failProbes(s, running.pods[s.name])
		for _, pdb := range s.budgets {
			st.must(st.Client.PolicyV1().PodDisruptionBudgets(s.name).Create(t.Context(), pdb, metav1.CreateOptions{}))
		}
	}
	st.settle(func(view) {})
	return st
}

func (st *stage) must(_ any, err error) {
	st.t.Helper()
	if err != nil {
		st.t.Fatal(err)
	}
}

func claimSpec() corev1.PersistentVolumeClaimSpec {
	return corev1.PersistentVolumeClaimSpec{
		StorageClassName: new(""), AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		Resources: corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}},
	}
}

func (st *stage) createVolumes(s *scenario, w *workload) {
	for i, place := range w.volumes {
		claim := &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: w.claim(i)}, Spec: claimSpec()}
		claim.Spec.VolumeName = s.name + "-" + claim.Name
		terms := []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{place}}}
		volume := &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: claim.Spec.VolumeName}, Spec: corev1.PersistentVolumeSpec{
			Capacity: claim.Spec.Resources.Requests, AccessModes: claim.Spec.AccessModes,
			NodeAffinity: &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: terms}},
		}}
		volume.Spec.CSI = &corev1.CSIPersistentVolumeSource{Driver: "disk.example.com", VolumeHandle: volume.Name}
		st.must(st.Client.CoreV1().PersistentVolumes().Create(st.t.Context(), volume, metav1.CreateOptions{}))
		st.must(st.Client.CoreV1().PersistentVolumeClaims(s.name).Create(st.t.Context(), claim, metav1.CreateOptions{}))
	}
}

func (st *stage) createWorkload(namespace string, w *workload) {
	ctx, options, apps := st.t.Context(), metav1.CreateOptions{}, st.Client.AppsV1()
	meta, replicas := metav1.ObjectMeta{Name: w.name}, new(int32(w.replicas))
	switch w.kind {
	case "Deployment":
		spec := appsv1.DeploymentSpec{Replicas: replicas, Selector: w.selector(), Template: w.template}
		st.must(apps.Deployments(namespace).Create(ctx, &appsv1.Deployment{ObjectMeta: meta, Spec: spec}, options))
	case "ReplicaSet":
		spec := appsv1.ReplicaSetSpec{Replicas: replicas, Selector: w.selector(), Template: w.template}
		st.must(apps.ReplicaSets(namespace).Create(ctx, &appsv1.ReplicaSet{ObjectMeta: meta, Spec: spec}, options))
	case "StatefulSet":
		spec := appsv1.StatefulSetSpec{Replicas: replicas, Selector: w.selector(), Template: w.template}
		if !w.ordered {
			spec.PodManagementPolicy = appsv1.ParallelPodManagement
		}
		if w.volumes != nil {
			spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data"}, Spec: claimSpec()}}
		}
		st.must(apps.StatefulSets(namespace).Create(ctx, &appsv1.StatefulSet{ObjectMeta: meta, Spec: spec}, options))
	case "DaemonSet":
		spec := appsv1.DaemonSetSpec{Selector: w.selector(), Template: w.template}
		st.must(apps.DaemonSets(namespace).Create(ctx, &appsv1.DaemonSet{ObjectMeta: meta, Spec: spec}, options))
	case "Job":
		job := &batchv1.Job{ObjectMeta: meta, Spec: batchv1.JobSpec{Template: w.template}}
		job.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
		st.must(st.Client.BatchV1().Jobs(namespace).Create(ctx, job, options))
	default:
		pod := &corev1.Pod{ObjectMeta: w.template.ObjectMeta, Spec: w.template.Spec}
		pod.Name = w.name
		st.must(st.Client.CoreV1().Pods(namespace).Create(ctx, pod, options))
	}
}

func (st *stage) failProbes(s *scenario, pods []corev1.Pod) {
	patch := fmt.Appendf(nil, `{"status":{"conditions":[{"type":%q,"status":"False"}]}}`, corev1.PodReady)
	for _, w := range s.workloads {
		if ready := slices.DeleteFunc(w.among(pods), func(pod corev1.Pod) bool { return !isReady(pod) }); w.oneUnready && len(ready) > 0 {
			name := pick(s, ready...).Name
			st.must(st.Client.CoreV1().Pods(s.name).Patch(st.t.Context(), name, types.StrategicMergePatchType, patch, metav1.PatchOptions{}, "status"))
		}
	}
}
