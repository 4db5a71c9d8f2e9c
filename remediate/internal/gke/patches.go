package gke

import (
	"fmt"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/gke"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/internal/gitops"

	cloud "github.com/unstick-bot/unstick/cloud/state"
)

func (autoscalingChange) Patches(facts *diagnose.Facts, plan v1alpha1.Plan) []manifest.Patch {
	patch := manifest.Patch{Target: plan.Target, Resource: "google_container_cluster"}
	for _, change := range plan.Changes {
		path := manifest.Field("cluster_autoscaling.enabled")
		if change.Field != enabledField {
			path = manifest.Field("cluster_autoscaling.resource_limits").Item("resource_type", change.Field).Field("maximum")
		}
		patch.Edits = append(patch.Edits, gitops.LiteralEdit(path, change))
	}
	return []manifest.Patch{gitops.MarkedBy(patch, gke.Cluster(facts).Owner, "cluster "+plan.Target.Name, gitops.NextApplyReverts)}
}

func (RaisePoolMax) Patches(facts *diagnose.Facts, plan v1alpha1.Plan) []manifest.Patch {
	path := manifest.Field("autoscaling.max_node_count")
	if plan.Changes[0].Field == totalMaxField {
		path = manifest.Field("autoscaling.total_max_node_count")
	}
	return poolPatches(gke.Cluster(facts), plan.Target, gitops.LiteralEdit(path, plan.Changes[0]))
}

func (AddNodeZone) Patches(facts *diagnose.Facts, plan v1alpha1.Plan) []manifest.Patch {
	return poolPatches(gke.Cluster(facts), plan.Target, gitops.ListEdit(manifest.Field("node_locations"), plan.Changes[0]))
}

// poolPatches goes by the cluster's mark where the pool has none, since Terraform leaves none on a pool.
// That is no proof, and the warning says so. An auto-provisioned pool is defined in no repository.
func poolPatches(cluster *cloud.GKECluster, target state.Ref, edit manifest.Edit) []manifest.Patch {
	patch := manifest.Patch{Target: target, Resource: "google_container_node_pool", Edits: []manifest.Edit{edit}}
	switch pool := cluster.Pool(target.Name); {
	case pool.Autoscaling.Autoprovisioned:
		return nil
	case pool.Owner != (cloud.OwnerMark{}):
		patch = gitops.MarkedBy(patch, pool.Owner, "pool "+pool.Name, gitops.NextApplyReverts)
	default:
		consequence := fmt.Sprintf("Unless pool %s was made outside it, its next apply %s", pool.Name, gitops.Reverts)
		patch = gitops.MarkedBy(patch, cluster.Owner, "cluster "+cluster.ID.Name, consequence)
	}
	return []manifest.Patch{patch}
}
