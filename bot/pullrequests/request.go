package pullrequests

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/unstick-bot/unstick/bot/approval"
	"github.com/unstick-bot/unstick/bot/audit"
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/store"
	"github.com/unstick-bot/unstick/remediate"
)

var errOutdated = errors.New("that button is out of date: the change is no longer on offer, or has been asked for. The card shows how things stand")

// Request records a press of "Open pull request", which OpenRequested then acts on. The error is a sentence for the person who pressed.
// The click's round is the incident's PullRequestRound, and its hash is the offer's.
func (m *Manager) Request(ctx context.Context, click approval.Click) error {
	origin, err := remediate.Origin{Incident: click.Incident}, store.ErrNoIncident
	record := audit.Record{Kind: audit.Refusal, Who: []v1alpha1.Principal{click.User}}
	if incident := m.Incidents.Get(click.Incident); incident != nil {
		var request *v1alpha1.PullRequest
		origin = incidents.OriginOf(incident)
		if request, err = m.request(ctx, incident, click); err == nil || errors.Is(err, approval.ErrMaybeApproved) {
			record = audit.OfPullRequest(request, "Pull request asked for: "+request.Offer.Summary.String())
			defer m.wake()
		}
	}
	if record.Kind == audit.Refusal {
		record.Detail = "no pull request: " + err.Error()
	}
	m.Audit.Write(ctx, origin, record)
	return err
}

// request writes the ledger first. A request counts only once it is in both, so one that is edited into an Incident never does.
func (m *Manager) request(ctx context.Context, incident *v1alpha1.Incident, click approval.Click) (*v1alpha1.PullRequest, error) {
	offer, err := m.offerFor(incident, click)
	if err != nil {
		return nil, err
	}
	if _, err := m.Policy.Approver(ctx, m.Groups, click.User, offer.Plan); err != nil { // guard: pull request asked for by an approver
		return nil, err
	}
	now := *incidents.Stamp(m.Now())
	consent := v1alpha1.PullRequestConsent{UID: incident.UID, Round: click.Round + 1, Hash: offer.Hash, User: click.User, At: now}
	err = m.Ledger.Update(ctx, func(ledger *remediate.Ledger) error {
		ledger.PullRequests = append(slices.DeleteFunc(ledger.PullRequests, func(old v1alpha1.PullRequestConsent) bool {
			replaced := old.UID == consent.UID && old.Round == consent.Round && old.User == consent.User && old.Hash == consent.Hash
			return replaced || now.Sub(old.At.Time) > 2*openWithin
		}), consent)
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("your request was not stored: %w", err)
	}
	var request *v1alpha1.PullRequest
	err = m.Incidents.Transition(ctx, click.Incident, func(incident *v1alpha1.Incident) error {
		request = nil
		offer, err := m.offerFor(incident, click)
		if err != nil {
			return err
		}
		status := &incident.Status
		request = &v1alpha1.PullRequest{Offer: *offer, State: v1alpha1.PullRequestRequested, RequestedBy: click.User, RequestedAt: now, ChangedAt: now}
		if earlier := status.PullRequest; earlier != nil {
			request.Repository = earlier.Repository
		}
		status.PullRequest, status.PullRequestRound = request, consent.Round
		incidents.AddEntry(incident, m.Now(), v1alpha1.Entry{
			Reason: v1alpha1.ReasonPullRequestRequested, User: click.User,
			Text: "asked for a pull request: " + offer.AsOffer().Restrict(offer.Summary.TrimSuffix(".")) + ".",
		})
		return nil
	})
	if err != nil && request != nil && !outcome.IsRefused(err) && !errors.Is(err, store.ErrNoIncident) {
		err = maybeStored{err}
	}
	return request, err
}

// maybeStored is a request that the cluster neither confirmed nor refused.
type maybeStored struct{ cause error }

func (e maybeStored) Error() string {
	return fmt.Sprintf("your request may or may not have been stored; the card will show it if it was (%v)", e.cause)
}

func (maybeStored) Unwrap() error { return approval.ErrMaybeApproved }

// offerFor returns the offer that the click is for, if it can be asked for now.
func (m *Manager) offerFor(incident *v1alpha1.Incident, click approval.Click) (*v1alpha1.PullRequestOffer, error) {
	offers := incidents.PullRequestOffers(incident)
	i := slices.IndexFunc(offers, func(offer v1alpha1.PullRequestOffer) bool { return offer.Hash == click.PlanHash })
	switch {
	case i < 0 || click.Round != incident.Status.PullRequestRound: // guard: pull request button of this round
		return nil, errOutdated
	case incident.Status.Frozen != "":
		return nil, errors.New("the incident is frozen, so the change cannot be checked")
	}
	if barred := m.barred(&offers[i]); barred != "" {
		return nil, errors.New(barred.String())
	}
	return &offers[i], nil
}
