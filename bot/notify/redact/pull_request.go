package redact

import (
	"slices"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

func (r *Redactor) hidesPullRequest(offer *v1alpha1.PullRequestOffer) bool {
	return r.hidesOffer(offer.AsOffer()) || r.hidesPartOf(offer.Commit)
}

// pullRequestOffers leaves out another team's, and the edits of the rest, which are never shown.
func (r *Redactor) pullRequestOffers(offers []v1alpha1.PullRequestOffer) (shown []v1alpha1.PullRequestOffer) {
	for _, offer := range offers {
		if !r.hidesPullRequest(&offer) {
			r.narrow(&offer)
			shown = append(shown, offer)
		}
	}
	return shown
}

func (r *Redactor) narrow(offer *v1alpha1.PullRequestOffer) {
	offer.Namespaces, offer.Patches = slices.DeleteFunc(slices.Clone(offer.Namespaces), r.foreign), ""
}

// pullRequest removes another team's whole, with its repository and its address.
func (r *Redactor) pullRequest(status *v1alpha1.Progress) {
	if offer := status.AppliedOffer; offer != nil && r.hidesPullRequest(offer) {
		status.AppliedOffer = nil
	} else if offer != nil {
		r.narrow(offer)
	}
	if request := status.PullRequest; request != nil && r.hidesPullRequest(&request.Offer) {
		status.PullRequest = nil
	} else if request != nil {
		r.narrow(&request.Offer)
	}
}
