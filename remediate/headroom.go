package remediate

import (
	"context"
	"slices"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/headroom"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate/lowroom"
)

// AssessFindings proposes fixes for findings that no diagnosis gives, such as those of package lowroom.
func AssessFindings(facts *diagnose.Facts, policy *Policy, findings []diagnose.Finding) *Report {
	report := &Report{}
	for _, finding := range findings {
		report.Findings = append(report.Findings, assess(facts, finding, policy, nil))
	}
	return report
}

// reexamine finds afresh what an offer was made for.
func reexamine(ctx context.Context, from gather.Gatherer, policy *Policy, offer *v1alpha1.Offer) (report *Report, err error) {
	if !offer.MakesRoom() {
		return ExamineWith(ctx, from, policy, offer.Choice)
	}
	watched := func(pool state.Ref) bool { return slices.Contains(offer.Expect.Workloads, pool) }
	err = from.Run(ctx, diagnose.Scope{}, func(facts *diagnose.Facts) {
		report = AssessFindings(facts, policy, lowroom.Find(new(headroom.Compute(facts)), offer.Expect.Room, watched))
	})
	return report, err
}
