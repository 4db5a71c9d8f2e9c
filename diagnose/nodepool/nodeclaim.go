package nodepool

import (
	"cmp"
	"strings"

	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// OfClaim names the NodePool that made the NodeClaim.
func OfClaim(claim *custom.NodeClaim) string {
	return cmp.Or(claim.Labels[PoolLabel], OfClaimNamed(claim.Name))
}

// OfClaimNamed reads the pool from a NodeClaim's name, which is all that is left of a deleted one.
func OfClaimNamed(name string) string { return name[:max(0, strings.LastIndex(name, "-"))] }

// HasNotJoined reports whether the NodeClaim's instance runs and has no Node.
func HasNotJoined(claim *custom.NodeClaim) bool {
	return claim.DeletionTimestamp == nil && claim.Has("Launched") && !claim.Has("Registered")
}
