package placement_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/placement"
)

func TestAPodThatItsNodeRejectsIsNotPlaced(t *testing.T) {
	rejected := corev1.PodStatus{Phase: corev1.PodFailed, Reason: "NodeAffinity", Message: "Pod was rejected: Predicate NodeAffinity failed"}
	for fixed, status := range map[bool]corev1.PodStatus{true: {Phase: corev1.PodRunning}, false: rejected} {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "web", Namespace: "shop"}, Spec: corev1.PodSpec{NodeName: "a"}, Status: status}
		cluster := &state.Cluster{}
		state.Pods.Put(cluster, pod)
		cluster.SetCoverage(state.Pods, state.Coverage{Completeness: state.Complete})
		var receipt v1alpha1.Receipt
		refs := []state.Ref{state.Pods.RefTo(pod)}
		receipt.Offer.Expect = v1alpha1.Expectation{Placed: 1, Pods: refs, Workloads: refs}

		result, err := placement.Verify(&diagnose.Facts{Cluster: cluster}, &receipt)
		if err != nil || result.Fixed != fixed {
			t.Errorf("a pod that is %s gives %+v, %v", status.Phase, result, err)
		}
	}
}
