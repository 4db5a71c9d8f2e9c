package pullrequests

import (
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// OffersFor returns the pull requests that a finding could have. It makes no call.
func (m *Manager) OffersFor(cluster string, finding *remediate.Assessment) (offers []v1alpha1.PullRequestOffer) {
	for _, change := range m.Opener.Changes(cluster, finding) {
		offers = append(offers, change.Offer())
	}
	return offers
}

// Shown returns the incident with exactly the offers that its card is to show, each marked if it cannot be asked for now.
// That must come before redaction, which may hide the pull request that rules the others out.
func (m *Manager) Shown(incident *v1alpha1.Incident) *v1alpha1.Incident {
	if len(incident.Spec.PullRequestOffers) == 0 && incident.Status.AppliedOffer == nil {
		return incident
	}
	shown := *incident
	shown.Spec.PullRequestOffers, shown.Status.AppliedOffer = nil, nil
	if incident.Status.Frozen != "" || m.Opener == nil {
		return &shown
	}
	for _, offer := range incidents.PullRequestOffers(incident) {
		offer.Barred = m.barred(&offer)
		shown.Spec.PullRequestOffers = append(shown.Spec.PullRequestOffers, offer)
	}
	return &shown
}

// barred says why nobody can ask for the offer now, or returns "".
func (m *Manager) barred(offer *v1alpha1.PullRequestOffer) text.Text {
	switch {
	case m.Pause().Reason != "":
		return "changes are paused. /diagnose status says by whom, and how to resume"
	case len(m.Policy.ApproversOf(offer.Plan)) == 0:
		return "no approvers are listed (policy.approvers)"
	}
	return ""
}
