package ticket_test

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

func TestATicketStaysOpenWhileItsFixWillBeReverted(t *testing.T) {
	inEachTracker(t, func(f *fixture) {
		owner := &v1alpha1.Owner{Tool: "Argo CD", Warning: "Argo CD will revert this change.", Commit: "Set spec.limits.cpu to 10."}
		change := func(id string, offer v1alpha1.Offer, outcome v1alpha1.Outcome) {
			f.change("one", func(incident *v1alpha1.Incident) {
				now := metav1.NewTime(f.now())
				incident.Status.Receipts = append(incident.Status.Receipts, v1alpha1.Receipt{ID: id, Offer: offer, Outcome: outcome, StartedAt: now, EndedAt: &now})
				f.add(incident, v1alpha1.Entry{Text: text.Sprintf("The outcome is %s", outcome)})
			})
			f.deliver("one")
		}
		f.ticketed()
		change("r1", v1alpha1.Offer{Summary: "raise the limit", Reversible: true, Owner: owner}, v1alpha1.Fixed)
		f.mustSay(f.only(false, 1).Comments[0].Text, owner.Warning.String(), owner.Commit.String())

		f.end("one", v1alpha1.PhaseResolved)
		f.deliver("one")
		f.mustSay(f.only(false, 2).Comments[1].Text, "Resolved for now", owner.Warning.String(), owner.Commit.String())
		f.pass(time.Hour)
		f.without(f.server.Calls, func() { f.deliver("one") })

		change("r2", v1alpha1.Offer{Undoes: "r1"}, v1alpha1.Undone)
		f.mustNotSay(f.only(true, 3).Comments[2].Text, owner.Warning.String())
	})
}

func TestATicketFollowsAPullRequestAndClosesOnceItIsMerged(t *testing.T) {
	inEachTracker(t, func(f *fixture) {
		const address = "https://git.example.com/acme/deploy/pull/7"
		offer := v1alpha1.Offer{
			Plan: v1alpha1.Plan{Action: "raise-nodepool-limit"}, Summary: "raise the limit", Reversible: true,
			Owner: &v1alpha1.Owner{Tool: "Argo CD", Warning: "Argo CD will revert this change.", Commit: "Set spec.limits.cpu to 10."},
		}
		move := func(state v1alpha1.PullRequestState, reason v1alpha1.Reason) {
			f.change("one", func(incident *v1alpha1.Incident) {
				now := metav1.NewTime(f.now())
				incident.Status.Receipts = []v1alpha1.Receipt{{ID: "r1", Offer: offer, Outcome: v1alpha1.Fixed, StartedAt: now, EndedAt: &now}}
				incident.Status.PullRequest = &v1alpha1.PullRequest{
					Offer: v1alpha1.PullRequestOffer{Plan: offer.Plan, Summary: offer.Summary}, State: state, URL: address,
				}
				f.add(incident, v1alpha1.Entry{Reason: reason, Text: "It has moved."})
			})
			f.deliver("one")
		}
		f.ticketed()
		move(v1alpha1.PullRequestOpen, v1alpha1.ReasonPullRequestOpened)
		f.mustSay(f.only(false, 1).Comments[0].Text, "Pull request open", "lasts only once the pull request is merged")

		f.end("one", v1alpha1.PhaseResolved)
		f.deliver("one")
		f.mustSay(f.only(false, 2).Comments[1].Text, "Resolved for now", "closes once the pull request is merged")

		move(v1alpha1.PullRequestMerged, v1alpha1.ReasonPullRequestMerged)
		last := f.only(true, 3).Comments[2].Text
		f.mustSay(last, "Resolved, and nothing is stuck", "Pull request merged")
		f.mustNotSay(last, "will revert")
	})
}
