package action

import (
	"context"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
)

// WithGaps returns propose's answer. Its fix gets all that propose looked for in the cluster and could not see.
func WithGaps(facts *diagnose.Facts, propose func() Proposal) (proposal Proposal) {
	gaps := clusterGaps(facts, func() { proposal = propose() })
	if proposal.Fix != nil && len(gaps) > 0 {
		proposal.Fix.Gaps = diagnose.JoinGaps(slices.Concat(proposal.Fix.Gaps, gaps))
	}
	return proposal
}

// clusterGaps leaves out the cloud. The rules ask it why a pod gets no new node, and these fixes count only on the nodes that exist.
func clusterGaps(facts *diagnose.Facts, look func()) []diagnose.Gap {
	return slices.DeleteFunc(facts.GapsDuring(look), func(gap diagnose.Gap) bool {
		return gap.Kind == nil && !gap.Bug && !strings.HasPrefix(gap.Key, "partial-")
	})
}

// LastLook is for a Write that depends on other objects than its target, which no precondition covers.
// It reads the live state, and fails with whyNot's answer, or if whyNot could not see all that it asked for.
func LastLook(ctx context.Context, cluster *Clients, scope diagnose.Scope, whyNot func(*diagnose.Facts) text.Text) error {
	var why text.Text
	err := cluster.Live.WithEveryPod().Run(ctx, scope, func(facts *diagnose.Facts) {
		why = "a bug in Unstick kept it from checking"
		gaps := clusterGaps(facts, func() { facts.Recover(func() { why = whyNot(facts) }) })
		if len(gaps) > 0 {
			why = gaps[0].Text()
		}
	})
	if err == nil && why != "" {
		return text.Errorf("%s", why)
	}
	return err
}
