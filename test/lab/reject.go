package lab

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// AwaitPendingPod returns a Pending pod of the namespace once one is on the node. With no node, it waits for the scheduler to refuse one.
func (l *Lab) AwaitPendingPod(t testing.TB, namespace, node string) (found corev1.Pod) {
	t.Helper()
	WaitFor(t, "a pending pod in namespace "+namespace, func() bool {
		pods, err := l.Client.CoreV1().Pods(namespace).List(t.Context(), metav1.ListOptions{FieldSelector: "status.phase=Pending,spec.nodeName=" + node})
		if err != nil || len(pods.Items) == 0 || len(pods.Items[0].Status.Conditions) == 0 {
			return false
		}
		found = pods.Items[0]
		return true
	})
	return found
}

// RejectPod has the node's kubelet reject the namespace's next Untouched pod, as it does when it has lost a device.
func (l *Lab) RejectPod(t testing.TB, namespace, node string) {
	t.Helper()
	const status = `{"status": {"phase": "Failed", "reason": "UnexpectedAdmissionError",
  "message": "Pod was rejected: Allocate failed due to no healthy devices present; cannot allocate unhealthy devices example.com/gpu, which is unexpected"}}`
	l.patchPendingPod(t, namespace, node, status, "status")
}

// AdmitPod leaves the namespace's next Untouched pod on the node to RunPods.
func (l *Lab) AdmitPod(t testing.TB, namespace, node string) {
	t.Helper()
	l.patchPendingPod(t, namespace, node, fmt.Sprintf(`{"metadata": {"annotations": {%q: null}}}`, KubeletAnnotation))
}

func (l *Lab) patchPendingPod(t testing.TB, namespace, node, patch string, subresources ...string) {
	t.Helper()
	name := l.AwaitPendingPod(t, namespace, node).Name
	_, err := l.Client.CoreV1().Pods(namespace).Patch(t.Context(), name, types.MergePatchType, []byte(patch), metav1.PatchOptions{}, subresources...)
	if err != nil {
		t.Fatalf("patching pod %s: %v", name, err)
	}
}
