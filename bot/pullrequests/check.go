package pullrequests

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
)

// refuse ends a request. Any other error of a check means that it could not be made, and is tried again.
func refuse(format string, values ...any) error {
	return &pullrequest.Declined{Reason: text.Sprintf(format, values...)}
}

// refuseOutdated ends a request whose change must no longer be made by hand either.
func refuseOutdated(why text.Text) error { return outdated{&pullrequest.Declined{Reason: why}} }

type outdated struct{ *pullrequest.Declined }

func (o outdated) Unwrap() error { return o.Declined }

// checkConsent fails unless the ledger shows that the bot itself was asked, and not too long ago.
func (m *Manager) checkConsent(ctx context.Context, incident *v1alpha1.Incident) error {
	ledger, err := m.Ledger.Read(ctx)
	if err != nil {
		return err
	}
	request := incident.Status.PullRequest
	i := slices.IndexFunc(ledger.PullRequests, func(consent v1alpha1.PullRequestConsent) bool {
		return consent.UID == incident.UID && // guard: pull request asked for on this incident
			consent.Hash == request.Offer.Hash && // guard: pull request of the change that was asked for
			consent.Round == incident.Status.PullRequestRound && consent.User == request.RequestedBy
	})
	if i < 0 {
		return refuse("The ledger does not show that anyone asked for it.")
	}
	if m.Now().Sub(ledger.PullRequests[i].At.Time) > openWithin { // guard: request for a pull request expires
		return refuse("It could not be opened within %s of being asked for. %s", text.Duration(openWithin), request.Detail.TrimSuffix(triesAgain))
	}
	return nil
}

// checkAllowed reads what people can change at any moment: the pause, and who is an approver. The plan must be a trusted one.
func (m *Manager) checkAllowed(ctx context.Context, user v1alpha1.Principal, plan v1alpha1.Plan) error {
	pause, err := m.ReadPause(ctx)
	if err != nil { // guard: pull request and an unreadable pause
		return fmt.Errorf("cannot tell whether changes are paused: %w", err)
	}
	if m.Policy.Paused || // guard: pull request and policy.paused
		pause.Reason != "" { // guard: pull request and a live pause
		return refuse("Changes are paused.")
	}
	_, err = m.Policy.Approver(ctx, m.Groups, user, plan)
	if errors.Is(err, remediate.ErrNotApprover) {
		return refuse("The person who asked for it is not an approver of this change now.")
	}
	return err
}

// checkLive returns the request as the live state gives it: the fresh finding has the same change, or a live fix has made it.
func (m *Manager) checkLive(ctx context.Context, incident *v1alpha1.Incident) (pullrequest.Request, error) {
	cluster, offer := m.Clusters[incident.Spec.Cluster], &incident.Status.PullRequest.Offer
	request := pullrequest.Request{Cluster: cluster}
	if cluster == nil {
		return request, refuse("Cluster %s is no longer in the configuration.", incident.Spec.Cluster)
	}
	report, err := remediate.ExamineWith(ctx, cluster.Live.WithEveryPod(), m.Policy, nil)
	if err != nil {
		return request, fmt.Errorf("cannot check the change again: %w", err)
	}
	finding := report.Finding(incident.Spec.FindingID)
	if finding != nil {
		for _, change := range m.Opener.Changes(cluster.Name(), finding) {
			if change.Hash() == offer.Hash { // guard: pull request of the change that was shown
				request.Finding, request.Change = &finding.Finding, change
				return request, nil
			}
		}
	}
	// This comes second, so that it sees a fix that was approved while the cluster was being read.
	applied, err := m.appliedChange(ctx, incident, cluster)
	switch {
	case err != nil:
		return request, err
	case applied != nil:
		spec := &incident.Spec
		request.Finding = &diagnose.Finding{Cause: diagnose.Cause(spec.Cause), Title: spec.Title, Summary: spec.Summary, Chain: spec.Chain, Evidence: spec.Evidence}
		request.Change = *applied
		return request, nil
	case finding == nil && len(report.Gaps) > 0:
		return request, refuseOutdated("The problem has gone, has another cause, or cannot be seen.")
	case finding == nil:
		return request, refuseOutdated("The problem has gone, or its cause has changed.")
	}
	return request, refuseOutdated("The change that the card showed is no longer the one to make.")
}

// appliedChange returns the offer's change if this incident's live fix has made it and the target still has it, or nil.
func (m *Manager) appliedChange(ctx context.Context, incident *v1alpha1.Incident, cluster *remediate.Cluster) (*pullrequest.Change, error) {
	offer, ledger := &incident.Status.PullRequest.Offer, m.Ledger.Cached()
	receipt := incidents.AppliedReceipt(ledger.History(), offer)
	if receipt == nil || incidents.OwnEntry(ledger, incident, receipt.ID) == nil {
		return nil, nil
	}
	change, err := pullrequest.StoredChange(offer)
	if err != nil || !change.MadeBy(receipt) { // guard: pull request of the fix in the ledger
		return nil, refuseOutdated("The Incident's record of the change differs from the ledger's.")
	}
	live, err := change.IsLive(ctx, cluster)
	switch {
	case err != nil:
		return nil, err
	case live: // guard: pull request of a fix that is still in place
		change.Summary = receipt.Offer.Summary
		change.Check = text.Sprintf("Unstick has made the same change live, as change %s, and it is still in place.", receipt.ID)
		return change, nil
	case receipt.Outcome == v1alpha1.Writing:
		return nil, errors.New("the live fix is still being made")
	}
	return nil, nil
}
