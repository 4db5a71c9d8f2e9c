package karpenter

import (
	"cmp"
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/diagnose/nodepool"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// JoinDetector finds the instances that do not join where no pod waits for them, as when Karpenter replaces a drifted node.
type JoinDetector struct{}

// Kinds implements [diagnose.Detector].
func (JoinDetector) Kinds() diagnose.Kinds {
	return diagnose.Kinds{OnDemand: []*state.Kind{state.NodeClaims, state.NodePools, state.EC2NodeClasses, state.AutoNodeClasses}}
}

// Causes implements [diagnose.Detector].
func (JoinDetector) Causes() []diagnose.CauseInfo { return nil }

func poolOfClaim(claim *state.NodeClaim) string {
	return cmp.Or(claim.Labels[nodepool.PoolLabel], poolOfNodeClaim(claim.Name))
}

// hasNotJoined reports whether the NodeClaim's instance runs and has no Node.
func hasNotJoined(claim *state.NodeClaim) bool {
	return claim.DeletionTimestamp == nil && has(claim, "Launched") && !has(claim, "Registered")
}

// isOverdue holds at once in a pool whose earlier instances did not join either.
func isOverdue(facts *diagnose.Facts, claim *state.NodeClaim) bool {
	if facts.Age(claim.CreationTimestamp.Time) >= aws.LaunchRound {
		return true
	}
	pool := facts.Cluster.NodePools.Named(poolOfClaim(claim))
	return pool != nil && meta.IsStatusConditionFalse(pool.Status.Conditions, "NodeRegistrationHealthy")
}

// mayRunKarpenter spares other clusters the read of the NodeClaims.
func mayRunKarpenter(facts *diagnose.Facts) bool {
	if facts.Cluster.Coverage(state.NodeClaims).Completeness != state.Unread {
		return true
	}
	for _, node := range facts.Cluster.Nodes {
		if node.Labels[nodepool.PoolLabel] != "" {
			return true
		}
	}
	return false
}

// Detect yields the overdue NodeClaims. They belong to no namespace and to no target.
func (JoinDetector) Detect(facts *diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(yield func(diagnose.Symptom) bool) {
		if facts.Scope != (diagnose.Scope{}) || !mayRunKarpenter(facts) || !seesNodeClaims(facts) {
			return
		}
		for _, claim := range facts.Cluster.NodeClaims.Where(hasNotJoined) {
			pool := state.NodePools.Ref("", poolOfClaim(claim))
			symptom := diagnose.Symptom{Object: state.NodeClaims.RefTo(claim), Workload: pool, Since: claim.CreationTimestamp.Time, Fallback: true}
			if !yield(symptom) {
				return
			}
		}
	}
}

// Explain implements [diagnose.Detector].
func (JoinDetector) Explain(facts *diagnose.Facts, object state.Ref) []diagnose.Finding {
	claim := facts.Cluster.NodeClaims.Named(object.Name)
	if !object.Is(state.NodeClaims) || claim == nil || !hasNotJoined(claim) {
		return nil
	}
	if facts.HasIfReadable(state.NodePools); !isOverdue(facts, claim) {
		return nil
	}
	return []diagnose.Finding{notJoined(facts, "", poolOfClaim(claim), claim.CreationTimestamp.Time, claim)}
}

// Status holds a NodePool to an instance that has joined, since Karpenter replaces each that does not with a new one.
func (JoinDetector) Status(facts *diagnose.Facts, object state.Ref, earlier *diagnose.Blocked) diagnose.Status {
	if !object.Is(state.NodePools) || earlier == nil {
		return diagnose.Status{}
	}
	if !facts.Has(state.NodeClaims) {
		return diagnose.Status{Health: diagnose.HealthUnknown}
	}
	claims := facts.Cluster.NodeClaims.Where(func(claim *state.NodeClaim) bool { return poolOfClaim(claim) == object.Name })
	joined := func(claim *state.NodeClaim) bool {
		return has(claim, "Registered") && !claim.CreationTimestamp.Time.Before(earlier.Since)
	}
	if slices.ContainsFunc(claims, joined) {
		return diagnose.Status{Health: diagnose.Healthy}
	}
	if i := slices.IndexFunc(claims, func(claim *state.NodeClaim) bool { return !has(claim, "Registered") }); i >= 0 {
		return diagnose.Status{Health: diagnose.Unhealthy, Summary: text.Sprintf("waits for NodeClaim %s to join", claims[i].Name)}
	}
	return diagnose.Status{Health: diagnose.Gone}
}
