package lab

import (
	"context"
	"hash/crc32"
	"net/netip"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/tools/cache"
)

// KubeletAnnotation, on a pod, has RunPods treat it in one of the ways below.
const KubeletAnnotation = "lab/kubelet"

const (
	// Unready pods run and are not ready.
	Unready = "unready"
	// Succeeds has the pod end at once, with success.
	Succeeds = "succeeds"
	// NeverStops pods run, and stay once they are deleted.
	NeverStops = "never-stops"
	// Untouched pods are left to the test, which writes their status.
	Untouched = "untouched"
)

// RunPods plays every node's kubelet until the test ends: a bound pod that is
// Pending becomes Running and Ready, and a deleted one goes away. No container runs.
func (l *Lab) RunPods(t testing.TB) {
	l.runPods(t, fields.OneTermNotEqualSelector("spec.nodeName", ""), nil)
}

// RunPodsIf is RunPods, but leaves a pod Pending while canStart returns false for it.
func (l *Lab) RunPodsIf(t testing.TB, canStart func(*corev1.Pod) bool) {
	l.runPods(t, fields.OneTermNotEqualSelector("spec.nodeName", ""), canStart)
}

// RunPodsOn is RunPods for one node, as beside a real one.
func (l *Lab) RunPodsOn(t testing.TB, node string) {
	l.runPods(t, fields.OneTermEqualSelector("spec.nodeName", node), nil)
}

func (l *Lab) runPods(t testing.TB, bound fields.Selector, canStart func(*corev1.Pod) bool) {
	ctx, retry := t.Context(), 5*time.Second
	if canStart != nil {
		retry = time.Second
	}
	handle := func(object any) {
		pod := object.(*corev1.Pod)
		if canStart != nil && pod.Status.Phase == corev1.PodPending && pod.DeletionTimestamp == nil && !canStart(pod) {
			return
		}
		err := l.syncPod(ctx, pod)
		// After a conflict the watch delivers the newer pod.
		if err != nil && ctx.Err() == nil && !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) {
			t.Logf("simulated kubelet will retry %s/%s: %v", pod.Namespace, pod.Name, err)
		}
	}
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewListWatchFromClient(l.Client.CoreV1().RESTClient(), "pods", metav1.NamespaceAll, bound),
		ObjectType:    &corev1.Pod{},
		ResyncPeriod:  retry,
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc:    handle,
			UpdateFunc: func(_, object any) { handle(object) },
		},
	})
	var running sync.WaitGroup
	running.Go(func() { informer.RunWithContext(ctx) })
	t.Cleanup(running.Wait)
}

func (l *Lab) syncPod(ctx context.Context, pod *corev1.Pod) error {
	pods := l.Client.CoreV1().Pods(pod.Namespace)
	script := pod.Annotations[KubeletAnnotation]
	if script == Untouched || script == NeverStops && pod.DeletionTimestamp != nil {
		return nil
	}
	if pod.DeletionTimestamp != nil {
		options := metav1.NewDeleteOptions(0)
		options.Preconditions = metav1.NewUIDPreconditions(string(pod.UID))
		return pods.Delete(ctx, pod.Name, *options)
	}
	if pod.Status.Phase != corev1.PodPending {
		return nil
	}
	pod = asRunning(pod)
	switch script {
	case Unready:
		markUnready(pod, "ContainersNotReady")
	case Succeeds:
		markSucceeded(pod)
	}
	_, err := pods.UpdateStatus(ctx, pod, metav1.UpdateOptions{})
	return err
}

func markUnready(pod *corev1.Pod, reason string) {
	for i, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady || condition.Type == corev1.ContainersReady {
			pod.Status.Conditions[i].Status, pod.Status.Conditions[i].Reason = corev1.ConditionFalse, reason
		}
	}
	for i := range pod.Status.ContainerStatuses {
		pod.Status.ContainerStatuses[i].Ready = false
	}
}

func markSucceeded(pod *corev1.Pod) {
	markUnready(pod, "PodCompleted")
	pod.Status.Phase = corev1.PodSucceeded
	for i := range pod.Status.ContainerStatuses {
		ended := &corev1.ContainerStateTerminated{Reason: "Completed", StartedAt: *pod.Status.StartTime, FinishedAt: *pod.Status.StartTime}
		pod.Status.ContainerStatuses[i].State, pod.Status.ContainerStatuses[i].Started = corev1.ContainerState{Terminated: ended}, new(false)
	}
}

// addressOf gives a pod an address in the range that is set aside for tests. A pod without one is no Service's endpoint.
func addressOf(pod *corev1.Pod) string {
	sum := crc32.ChecksumIEEE([]byte(pod.UID))
	return netip.AddrFrom4([4]byte{198, 18, byte(sum >> 8), byte(sum)}).String()
}

func asRunning(pod *corev1.Pod) *corev1.Pod {
	pod = pod.DeepCopy()
	now := metav1.Now()
	pod.Status.Phase = corev1.PodRunning
	pod.Status.StartTime, pod.Status.PodIP = &now, addressOf(pod)
	pod.Status.Conditions = nil
	for _, kind := range []corev1.PodConditionType{corev1.PodScheduled, corev1.PodInitialized, corev1.ContainersReady, corev1.PodReady} {
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: kind, Status: corev1.ConditionTrue, LastTransitionTime: now})
	}
	pod.Status.ContainerStatuses = nil
	for _, container := range pod.Spec.Containers {
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, corev1.ContainerStatus{
			Name:    container.Name,
			Image:   container.Image,
			Ready:   true,
			Started: new(true),
			State:   corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: now}},
		})
	}
	return pod
}
