package drains

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/k8s/state"
)

// view holds the lab's pods and budgets by namespace.
type view struct {
	pods    map[string][]corev1.Pod
	budgets map[string][]policyv1.PodDisruptionBudget
	// claimsUnbound counts the PVCs that the volume controller has yet to bind.
	claimsUnbound int
}

func (st *stage) look() view {
	ctx, all := st.t.Context(), metav1.ListOptions{}
	seen := view{pods: map[string][]corev1.Pod{}, budgets: map[string][]policyv1.PodDisruptionBudget{}}
	pods, err := st.Client.CoreV1().Pods("").List(ctx, metav1.ListOptions{LabelSelector: appKey})
	st.must(nil, err)
	for _, pod := range pods.Items {
		seen.pods[pod.Namespace] = append(seen.pods[pod.Namespace], pod)
	}
	budgets, err := st.Client.PolicyV1().PodDisruptionBudgets("").List(ctx, all)
	st.must(nil, err)
	for _, pdb := range budgets.Items {
		seen.budgets[pdb.Namespace] = append(seen.budgets[pdb.Namespace], pdb)
	}
	claims, err := st.Client.CoreV1().PersistentVolumeClaims("").List(ctx, all)
	st.must(nil, err)
	seen.claimsUnbound = len(slices.DeleteFunc(claims.Items, func(claim corev1.PersistentVolumeClaim) bool { return claim.Status.Phase == corev1.ClaimBound }))
	return seen
}

const (
	// quietPasses is how many passes of the scheduler in a row must change nothing.
	quietPasses = 3
	// A lab that stands still for this long without being at rest fails the test, and so does one that never stops moving.
	stillTime, movingTime = 3 * time.Minute, 20 * time.Minute
)

// settle calls step again and again, until the controllers and the scheduler have nothing left to do.
func (st *stage) settle(step func(view)) {
	var last string
	began, moved := time.Now(), time.Now()
	for quiet := 0; quiet <= quietPasses; {
		asked := time.Now()
		seen := st.look()
		step(seen)
		placement, busy := st.placement(seen), st.busy(seen)
		if placement != last {
			moved = time.Now()
		}
		if time.Since(moved) > stillTime || time.Since(began) > movingTime {
			st.t.Fatalf("the lab does not come to rest, and is busy with %s", busy)
		}
		if busy != "" || placement != last {
			quiet, last = 0, placement
		} else {
			if quiet++; quiet == 1 {
				st.requeue(seen)
			}
			st.awaitSchedulingPass()
		}
		// On a busy machine, the polling must leave time to what it waits for.
		<-time.After(max(250*time.Millisecond, min(time.Since(asked), 5*time.Second)))
	}
}

func (st *stage) placement(seen view) string {
	var out strings.Builder
	for _, s := range st.scenarios {
		for _, pod := range seen.pods[s.name] {
			fmt.Fprintln(&out, pod.UID, pod.Spec.NodeName, isMoving(pod))
		}
	}
	return out.String()
}

// busy names something that a controller, a kubelet or the scheduler has yet to act on, or returns "".
func (st *stage) busy(seen view) string {
	if seen.claimsUnbound > 0 {
		return "a PVC"
	}
	for _, s := range st.scenarios {
		pods := seen.pods[s.name]
		if i := slices.IndexFunc(pods, isMoving); i >= 0 {
			return fmt.Sprintf("pod %s on %q of\n%s", pods[i].Name, pods[i].Spec.NodeName, s)
		}
		if i := slices.IndexFunc(s.workloads, func(w *workload) bool { return w.awaitsController(pods) }); i >= 0 {
			return fmt.Sprintf("workload %s of\n%s", s.workloads[i].name, s)
		}
		if slices.ContainsFunc(seen.budgets[s.name], func(pdb policyv1.PodDisruptionBudget) bool { return isBehind(pdb, pods) }) {
			return fmt.Sprintf("a budget of\n%s", s)
		}
	}
	return ""
}

func isMoving(pod corev1.Pod) bool {
	if pod.Spec.NodeName == "" {
		return state.PodCondition(&pod, corev1.PodScheduled).Type == "" || pod.DeletionTimestamp != nil
	}
	return pod.DeletionTimestamp != nil || pod.Status.Phase == corev1.PodPending
}

func isReady(pod corev1.Pod) bool {
	return state.PodCondition(&pod, corev1.PodReady).Status == corev1.ConditionTrue
}

func isAgent(pod corev1.Pod) bool {
	return len(pod.OwnerReferences) > 0 && pod.OwnerReferences[0].Kind == "DaemonSet"
}

func (w *workload) among(pods []corev1.Pod) []corev1.Pod {
	return slices.DeleteFunc(slices.Clone(pods), func(pod corev1.Pod) bool { return pod.Labels[appKey] != w.name })
}

func (w *workload) awaitsController(pods []corev1.Pod) bool {
	own := w.among(pods)
	if !w.ordered {
		return w.kind != "Pod" && len(own) < w.replicas
	}
	// The list is by name, and there are fewer than ten.
	for i := range w.replicas {
		if i == len(own) || own[i].Name != fmt.Sprint(w.name, "-", i) {
			return true
		}
		if !isReady(own[i]) {
			break
		}
	}
	return false
}

func isBehind(pdb policyv1.PodDisruptionBudget, pods []corev1.Pod) bool {
	var healthy int32
	for _, pod := range pods {
		if isReady(pod) && labels.SelectorFromSet(pdb.Spec.Selector.MatchLabels).Matches(labels.Set(pod.Labels)) {
			healthy++
		}
	}
	if len(pdb.Status.Conditions) > 0 && pdb.Status.Conditions[0].Reason == policyv1.SyncFailedReason {
		return false
	}
	return pdb.Status.ObservedGeneration < pdb.Generation || pdb.Status.CurrentHealthy != healthy || len(pdb.Status.DisruptedPods) > 0
}

// requeue has the scheduler try every pending pod again, as it would by itself within five minutes.
// It does so for a pod that comes to tolerate more, since another scenario's taint is among the reasons why it has no node.
func (st *stage) requeue(seen view) {
	for namespace, pods := range seen.pods {
		for _, pod := range pods {
			if pod.Spec.NodeName != "" {
				continue
			}
			patch := fmt.Appendf(nil, `[{"op":"add","path":"/spec/tolerations/-","value":{"key":"again-%s","operator":"Exists"}}]`, pod.ResourceVersion)
			_, err := st.Client.CoreV1().Pods(namespace).Patch(st.t.Context(), pod.Name, types.JSONPatchType, patch, metav1.PatchOptions{})
			if !apierrors.IsNotFound(err) {
				st.must(nil, err)
			}
		}
	}
}

// awaitSchedulingPass queues a pod that no node takes behind all others, and waits for the scheduler to refuse it.
func (st *stage) awaitSchedulingPass() {
	ctx, pods := st.t.Context(), st.Client.CoreV1().Pods(metav1.NamespaceDefault)
	probe, err := pods.Create(ctx, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "probe-"},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "app"}}},
	}, metav1.CreateOptions{})
	st.must(nil, err)
	st.WaitFor(st.t, "the scheduler to refuse "+probe.Name, func() bool {
		probe, err = pods.Get(ctx, probe.Name, metav1.GetOptions{})
		st.must(nil, err)
		return !isMoving(*probe)
	})
	st.must(nil, pods.Delete(ctx, probe.Name, metav1.DeleteOptions{}))
}
