package remediate

import (
	"context"
	"fmt"

	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate/internal/action"
)

// Cluster is one cluster and the means to read and change it.
type Cluster struct {
	// Live sees every write that was made before it was asked.
	Live   gather.Gatherer
	Kube   *k8s.Client
	Clouds *gather.Clients
}

func (c *Cluster) clients() *action.Clients { return (*action.Clients)(c) }

// Name is the cluster's configured name.
func (c *Cluster) Name() string { return c.Live.ClusterName }

// IsApplied reads the plan's target, and reports whether it has the new values.
func (c *Cluster) IsApplied(ctx context.Context, plan v1alpha1.Plan) (bool, error) {
	values, err := c.readValues(ctx, plan)
	return err == nil && action.Live{Values: values}.IsAfter(plan), err
}

// checkUID fails unless this is the cluster that the plan was made for. Its name alone does not show that:
// a kubeconfig can be pointed elsewhere, and what a plan changes in a cloud has no UID of its own.
func (c *Cluster) checkUID(ctx context.Context, plan v1alpha1.Plan) error {
	if plan.ClusterUID == "" {
		return nil
	}
	uid, err := c.Kube.UID(ctx)
	if err != nil {
		return fmt.Errorf("cannot read the namespaces of cluster %s, to confirm that the plan is for it: %w", c.Name(), err)
	}
	if uid != plan.ClusterUID {
		return fmt.Errorf("the name %s now leads to another cluster than the plan was made for; check --context and the configuration",
			c.Name())
	}
	return c.Kube.Duplicate()
}
