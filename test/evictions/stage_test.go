package evictions

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/unstick-bot/unstick/test/lab"
)

const otherNode = "other"

// stage is a lab in which the test binds the pods and writes their status.
type stage struct {
	*lab.Lab
	t *testing.T
}

func newStage(t *testing.T) stage {
	s := stage{lab.StartWith(t, lab.Options{Controllers: []string{"disruption"}}), t}
	s.AddNode(t, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: otherNode}})
	return s
}

func (s stage) must(_ any, err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// create adds the case's node, marked as the cluster autoscaler marks one that it drains, and its workloads.
func (s stage) create(c drainCase) {
	ctx, options := s.t.Context(), metav1.CreateOptions{}
	s.Namespace(s.t, c.name)
	s.AddNode(s.t, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: c.name}, Spec: corev1.NodeSpec{Taints: []corev1.Taint{{
		Key: "ToBeDeletedByClusterAutoscaler", Value: strconv.FormatInt(time.Now().Unix(), 10), Effect: corev1.TaintEffectNoSchedule,
	}}}})
	for _, w := range c.workloads {
		meta := metav1.ObjectMeta{Name: w.name, Labels: map[string]string{"app": w.name}}
		replicas, selector := new(int32(len(w.pods))), &metav1.LabelSelector{MatchLabels: meta.Labels}
		template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: meta.Labels}, Spec: corev1.PodSpec{
			SchedulerName: "test", Containers: []corev1.Container{{Name: "main", Image: "app"}},
		}}
		switch w.kind {
		case "Deployment":
			spec := appsv1.DeploymentSpec{Replicas: replicas, Selector: selector, Template: template}
			s.must(s.Client.AppsV1().Deployments(c.name).Create(ctx, &appsv1.Deployment{ObjectMeta: meta, Spec: spec}, options))
		case "StatefulSet":
			spec := appsv1.StatefulSetSpec{Replicas: replicas, Selector: selector, Template: template, PodManagementPolicy: appsv1.ParallelPodManagement}
			s.must(s.Client.AppsV1().StatefulSets(c.name).Create(ctx, &appsv1.StatefulSet{ObjectMeta: meta, Spec: spec}, options))
		case "Job":
			template.Spec.RestartPolicy = corev1.RestartPolicyNever
			spec := batchv1.JobSpec{Parallelism: replicas, Template: template}
			s.must(s.Client.BatchV1().Jobs(c.name).Create(ctx, &batchv1.Job{ObjectMeta: meta, Spec: spec}, options))
		default:
			for i := range w.pods {
				meta.Name = fmt.Sprint(w.name, "-", i)
				s.must(s.Client.CoreV1().Pods(c.name).Create(ctx, &corev1.Pod{ObjectMeta: meta, Spec: template.Spec}, options))
			}
		}
	}
}

func (s stage) pods(namespace, selector string) []corev1.Pod {
	list, err := s.Client.CoreV1().Pods(namespace).List(s.t.Context(), metav1.ListOptions{LabelSelector: selector})
	s.must(nil, err)
	return list.Items
}

// runPods waits for the workload to have as many pods without a node as there are plans, and puts each in its planned state.
func (s stage) runPods(c drainCase, app string, plans []podPlan) {
	var pods []corev1.Pod
	s.WaitFor(s.t, "the pods of "+c.name, func() bool {
		pods = slices.DeleteFunc(s.pods(c.name, "app="+app), func(pod corev1.Pod) bool { return pod.Spec.NodeName != "" })
		return len(pods) == len(plans)
	})
	ctx, client := s.t.Context(), s.Client.CoreV1().Pods(c.name)
	for i, plan := range plans {
		name, node := pods[i].Name, otherNode
		if plan.drained {
			node = c.name
		}
		binding := &corev1.Binding{ObjectMeta: metav1.ObjectMeta{Name: name}, Target: corev1.ObjectReference{Kind: "Node", Name: node}}
		s.must(nil, client.Bind(ctx, binding, metav1.CreateOptions{}))
		phase, isReady := corev1.PodRunning, corev1.ConditionFalse
		switch plan.state {
		case pending:
			continue
		case succeeded:
			phase = corev1.PodSucceeded
		case ready, terminating:
			isReady = corev1.ConditionTrue
		}
		patch := fmt.Sprintf(`{"status":{"phase":%q,"conditions":[{"type":"Ready","status":%q,"lastTransitionTime":%q}]}}`,
			phase, isReady, time.Now().UTC().Format(time.RFC3339))
		s.must(client.Patch(ctx, name, types.StrategicMergePatchType, []byte(patch), metav1.PatchOptions{}, "status"))
		if plan.state == terminating {
			s.must(nil, client.Delete(ctx, name, metav1.DeleteOptions{}))
		}
	}
}

// awaitBudget waits until the disruption controller has seen the pods as they are, or has given up on counting them.
func (s stage) awaitBudget(planned *policyv1.PodDisruptionBudget) {
	var healthy int32
	if planned.Spec.Selector != nil {
		selector, err := metav1.LabelSelectorAsSelector(planned.Spec.Selector)
		s.must(nil, err)
		for _, pod := range s.pods(planned.Namespace, selector.String()) {
			isReady := func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue }
			if pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, isReady) {
				healthy++
			}
		}
	}
	s.WaitFor(s.t, "the status of "+planned.Namespace+"/"+planned.Name, func() bool {
		pdb, err := s.Client.PolicyV1().PodDisruptionBudgets(planned.Namespace).Get(s.t.Context(), planned.Name, metav1.GetOptions{})
		s.must(nil, err)
		failed := len(pdb.Status.Conditions) > 0 && pdb.Status.Conditions[0].Reason == policyv1.SyncFailedReason
		return failed || pdb.Status.ObservedGeneration == pdb.Generation && pdb.Status.CurrentHealthy == healthy
	})
}

// evict asks the eviction API in a dry run, and returns its refusal or nil.
func (s stage) evict(namespace, pod string) error {
	eviction := &policyv1.Eviction{
		TypeMeta:      metav1.TypeMeta{APIVersion: "policy/v1", Kind: "Eviction"},
		ObjectMeta:    metav1.ObjectMeta{Namespace: namespace, Name: pod},
		DeleteOptions: &metav1.DeleteOptions{DryRun: []string{metav1.DryRunAll}},
	}
	// The client would otherwise wait and retry, as a refusal asks it to.
	err := s.Client.PolicyV1().RESTClient().Post().AbsPath("/api/v1").Namespace(namespace).Resource("pods").Name(pod).
		SubResource("eviction").Body(eviction).MaxRetries(0).Do(s.t.Context()).Error()
	if err != nil && !apierrors.IsTooManyRequests(err) && !apierrors.IsInternalError(err) {
		s.t.Fatalf("evicting %s/%s: %v", namespace, pod, err)
	}
	return err
}

// becomesEvictable gives the disruption controller time to act on a change.
func (s stage) becomesEvictable(namespace, pod string) bool {
	return wait.PollUntilContextTimeout(s.t.Context(), 50*time.Millisecond, 30*time.Second, true, func(context.Context) (bool, error) {
		return s.evict(namespace, pod) == nil, nil
	}) == nil
}
