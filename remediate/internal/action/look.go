package action

import (
	"context"
	"slices"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
)

// WithGaps returns propose's answer. Its fix gets all that propose looked for and could not see.
func WithGaps(facts *diagnose.Facts, propose func() Proposal) (proposal Proposal) {
	gaps := facts.GapsDuring(func() { proposal = propose() })
	if proposal.Fix != nil && len(gaps) > 0 {
		proposal.Fix.Gaps = diagnose.JoinGaps(slices.Concat(proposal.Fix.Gaps, gaps))
	}
	return proposal
}

// LastLook is for a Write that depends on other objects than its target, which no precondition covers.
// It reads the live state, and fails with whyNot's answer, or if whyNot could not see all that it asked for.
func LastLook(ctx context.Context, cluster *Clients, scope diagnose.Scope, whyNot func(*diagnose.Facts) text.Text) error {
	var why text.Text
	err := cluster.Live.WithEveryPod().Run(ctx, scope, func(facts *diagnose.Facts) {
		why = "a bug in Unstick kept it from checking"
		gaps := facts.GapsDuring(func() { facts.Recover(func() { why = whyNot(facts) }) })
		if len(gaps) > 0 {
			why = gaps[0].Text()
		}
	})
	if err == nil && why != "" {
		return text.Errorf("%s", why)
	}
	return err
}
