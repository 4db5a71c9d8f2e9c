package doctor

import (
	"context"
	"errors"

	"github.com/unstick-bot/unstick/k8s/store"
)

// checkCommandLineApprovals makes the check that the bot makes before it believes a request.
func (c *clusterCheck) checkCommandLineApprovals(ctx context.Context) []Result {
	if !c.isHome() || !c.Config.HasKubernetesApprovers() {
		return nil
	}
	subject := c.subject("approvals from the command line")
	requests, err := store.NewRequests(c.cluster.Kube, c.namespace)
	if err == nil {
		err = requests.CheckVouched(ctx)
	}
	vouched := resultOf(subject, "the API server vouches for who approves", err)
	if errors.Is(err, store.ErrNotVouched) {
		vouched = c.withChartCommand(Failed, subject, err.Error()+"; install it", "admissionPolicy.enabled=true")
	}
	return []Result{c.checkRBAC(ctx, "RBAC for approvals", c.permissions.Approvals, []string{c.namespace}), vouched}
}
