// Package gke holds the actions that make room on GKE: node auto-provisioning, node pools and Compute Engine quotas.
package gke

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/cloud/gcp"
	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/action"
	"github.com/unstick-bot/unstick/remediate/internal/placement"
)

// The kinds of target on GKE. The TargetID of each is the cluster's resource name.
const (
	clusterKind = "GKECluster"
	poolKind    = "GKENodePool"
)

// settleTime covers an operation that restarts the control plane or creates nodes.
const settleTime = 45 * time.Minute

func planOnGKE(cluster *cloud.GKECluster, kind, name string, changes ...v1alpha1.Change) v1alpha1.Plan {
	return v1alpha1.Plan{Target: state.Ref{Kind: kind, Name: name}, TargetID: cluster.ID.String(), Changes: changes}
}

// gkeChange is what the actions on a GKE cluster or pool have in common.
type gkeChange struct{}

func (gkeChange) Verify(facts *diagnose.Facts, receipt *v1alpha1.Receipt) (action.Result, error) {
	return action.VerifyRoomOr(facts, receipt, placement.VerifyNewNode)
}

func (gkeChange) OperationError(ctx context.Context, cluster *action.Clients, receipt *v1alpha1.Receipt) (string, error) {
	client, err := cluster.Clouds.GCP()
	if err != nil {
		return "", err
	}
	return client.OperationError(ctx, gcp.Operation(receipt.Operation))
}

// gkeTarget is a plan's cluster as it was just read. pool is set if the plan is on a pool.
type gkeTarget struct {
	client  *gcp.Client
	cluster *cloud.GKECluster
	pool    *cloud.GKEPool
}

func fetchGKE(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan) (target gkeTarget, err error) {
	id, named := cloud.ParseGKEClusterID(plan.TargetID)
	if !named {
		return target, fmt.Errorf("%q is not the name of a GKE cluster", plan.TargetID)
	}
	if target.client, err = cluster.Clouds.GCP(); err != nil {
		return target, err
	}
	target.cluster, err = target.client.Cluster(ctx, id)
	if errors.Is(err, gcp.ErrNotFound) {
		return target, action.ErrTargetGone
	}
	if err == nil && plan.Target.Kind == poolKind {
		if target.pool = target.cluster.Pool(plan.Target.Name); target.pool == nil {
			return target, action.ErrTargetGone
		}
	}
	return target, err
}

func (t gkeTarget) etag() string {
	if t.pool != nil {
		return t.pool.Etag
	}
	return t.cluster.Etag
}

// readGKE reads each of the plan's fields with value.
func readGKE(ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan, value func(gkeTarget, string) string) (action.Live, error) {
	target, err := fetchGKE(ctx, cluster, plan)
	if err != nil {
		return action.Live{}, err
	}
	return action.LiveAt(target.etag(), plan, func(field string) string { return value(target, field) }), nil
}

// writeGKE starts an operation if the target is as it was read. start may refuse with outcome.Refused.
func writeGKE(
	ctx context.Context, cluster *action.Clients, plan v1alpha1.Plan, seen action.Live, start func(gkeTarget) (gcp.Operation, error),
) (operation string, err error) {
	target, err := fetchGKE(ctx, cluster, plan)
	switch {
	case err != nil:
		return "", outcome.Refused(err)
	case target.etag() != seen.Version:
		return "", action.ErrConflict
	}
	started, err := start(target)
	if err != nil {
		return "", err
	}
	return string(started), nil
}

// refuseIfInUse refuses an undo if inUse, given the live facts, names a reason or cannot see.
func refuseIfInUse(ctx context.Context, cluster *action.Clients, inUse func(*diagnose.Facts) text.Text) error {
	var reason text.Text
	var gaps []diagnose.Gap
	err := cluster.Live.Run(ctx, diagnose.Scope{}, func(facts *diagnose.Facts) { reason, gaps = inUse(facts), facts.Gaps() })
	switch {
	case err != nil:
		return outcome.Refused(err)
	case len(gaps) > 0:
		return outcome.Refused(text.Errorf("cannot tell whether it is in use. %s", gaps[0]))
	case reason != "":
		return outcome.Refused(text.Errorf("it is in use: %s", reason))
	}
	return nil
}

// withPool returns the cluster as it would be with a pool changed.
func withPool(cluster *cloud.GKECluster, name string, change func(*cloud.GKEPool)) *cloud.GKECluster {
	changed := *cluster
	changed.Pools = slices.Clone(cluster.Pools)
	change(changed.Pool(name))
	return &changed
}

// isWorkloadPod reports whether the pod belongs to a workload, and is no DaemonSet pod or stateless system add-on.
func isWorkloadPod(pod *state.Pod) bool {
	system := pod.Namespace == "kube-system" || strings.HasPrefix(pod.Namespace, "gke-managed-") || pod.Namespace == "gmp-system"
	statelessAddOn := system && len(pod.PVCs) == 0
	return !pod.Finished() && pod.Owner.Kind != state.DaemonSets.Name && !statelessAddOn
}
