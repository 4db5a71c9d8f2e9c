package diagnose

import (
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

// HasIfReadable is Has for a kind that only adds detail, so that it is no gap where the kind cannot be read.
func (f *Facts) HasIfReadable(kind *state.Kind) bool {
	return f.Cluster.Coverage(kind).Completeness != state.Unreadable && f.Has(kind)
}

// NodeClaimOf returns the NodeClaim whose instance became the node, or nil. It records no need or gap.
func (f *Facts) NodeClaimOf(node string) *custom.NodeClaim {
	type key struct{}
	nodeOf := func(claim *custom.NodeClaim) string { return claim.Status.NodeName }
	if claims := Lookup(f, key{}, f.Cluster.NodeClaims, nodeOf, node); len(claims) > 0 {
		return claims[0]
	}
	return nil
}
