package karpenter

import (
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// IsOverdue reports whether the NodeClaim has taken too long to join. That holds at once if the pool's earlier instances did not join.
func IsOverdue(facts *diagnose.Facts, claim *custom.NodeClaim) bool {
	if facts.Age(claim.CreationTimestamp.Time) >= aws.LaunchRound {
		return true
	}
	pool := facts.Cluster.NodePools.Named(nodepool.OfClaim(claim))
	return pool != nil && meta.IsStatusConditionFalse(pool.Status.Conditions, "NodeRegistrationHealthy")
}
