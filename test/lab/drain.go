package lab

import (
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
)

// CordonAnHourAgo makes it look as if a drain had waited an hour for a budget that has one healthy pod, and spares none.
// The lab must run the disruption controller, which keeps the time of a condition that does not change.
func (l *Lab) CordonAnHourAgo(t testing.TB, nodeName, namespace, budgetName string) {
	t.Helper()
	ctx, then := t.Context(), metav1.NewTime(time.Now().Add(-time.Hour))
	budgets, nodes := l.Client.PolicyV1().PodDisruptionBudgets(namespace), l.Client.CoreV1().Nodes()
	WaitFor(t, fmt.Sprintf("budget %s to count its pod", budgetName), func() bool {
		budget, err := budgets.Get(ctx, budgetName, metav1.GetOptions{})
		if err != nil || budget.Status.CurrentHealthy != 1 || len(budget.Status.Conditions) == 0 {
			return false
		}
		budget.Status.Conditions[0].LastTransitionTime = then
		_, err = budgets.UpdateStatus(ctx, budget, metav1.UpdateOptions{})
		return err == nil
	})
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		node, err := nodes.Get(ctx, nodeName, metav1.GetOptions{})
		if err != nil {
			return err
		}
		taint := corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule, TimeAdded: &then}
		node.Spec.Unschedulable, node.Spec.Taints = true, append(node.Spec.Taints, taint)
		_, err = nodes.Update(ctx, node, metav1.UpdateOptions{})
		return err
	})
	if err != nil {
		t.Fatalf("cordoning node %s: %v", nodeName, err)
	}
}
