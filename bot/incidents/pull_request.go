package incidents

import (
	"slices"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

const (
	maxPullRequestOffers     = 3
	maxPullRequestOfferBytes = 4000
)

// PullRequestOffers returns the pull requests that people can ask for. An incident gets only one, so there are none once it has that.
func PullRequestOffers(incident *v1alpha1.Incident) []v1alpha1.PullRequestOffer {
	status := &incident.Status
	if status.PullRequest != nil && status.PullRequest.State != v1alpha1.PullRequestDeclined { // guard: one pull request for an incident
		return nil
	}
	offers := slices.Clone(incident.Spec.PullRequestOffers)
	if applied := status.AppliedOffer; applied != nil && AppliedReceipt(status.Receipts, applied) != nil {
		if !slices.ContainsFunc(offers, func(offer v1alpha1.PullRequestOffer) bool { return offer.Hash == applied.Hash }) {
			offers = append(offers, *applied)
		}
	}
	// An attempt whose outcome could not be learned may have opened one, which must not pass for another change's.
	if unsettled := status.PullRequest; unsettled != nil && unsettled.Repository != "" {
		offers = slices.DeleteFunc(offers, func(offer v1alpha1.PullRequestOffer) bool { return offer.Hash != unsettled.Offer.Hash })
	}
	return offers
}

// AppliedReceipt returns the live fix that made the offer's change and may still be in place, or nil.
func AppliedReceipt(history remediate.History, offer *v1alpha1.PullRequestOffer) *v1alpha1.Receipt {
	for i := range slices.Backward(history) {
		if receipt := &history[i]; offer.IsFor(receipt.Offer.Plan) && history.MayBeInPlace(receipt) {
			return receipt
		}
	}
	return nil
}

// keepAppliedOffer withdraws the pull requests that a live fix outdates, and keeps the one that would make it last.
func keepAppliedOffer(incident *v1alpha1.Incident, plan v1alpha1.Plan) {
	// A request that is under way may yet be declined, and asked for again.
	request := incident.Status.PullRequest
	mayAsk := request == nil || request.Is(v1alpha1.PullRequestRequested, v1alpha1.PullRequestDeclined)
	for _, offer := range incident.Spec.PullRequestOffers {
		if mayAsk && offer.IsFor(plan) {
			incident.Status.AppliedOffer = &offer
		}
	}
	incident.Spec.PullRequestOffers = nil
}

// unfollowIfTakenBack gives up a pull request whose change was live, and now has to be made again: a later commit may have undone it.
// Otherwise the new live fix would pass for the pull request's doing, and for one that lasts.
func unfollowIfTakenBack(status *v1alpha1.Progress, receipt *v1alpha1.Receipt) {
	wasLive := slices.ContainsFunc(status.Timeline, func(entry v1alpha1.Entry) bool {
		return entry.Reason == v1alpha1.ReasonPullRequestLive && entry.At.Before(Stamp(receipt.StartedAt.Time))
	})
	if request := PullRequestFor(status, receipt.Offer.Plan); request.IsMerged() && wasLive {
		request.State, request.Unfollowed = v1alpha1.PullRequestMerged, true
		request.Detail = "Its change was live and did not stay, so the repository may have changed again. Unstick no longer follows it."
	}
}

// PullRequestFor returns the incident's pull request if it makes the same change as the plan, or nil.
// One that was merged and is no longer followed says nothing of what the repository has now.
func PullRequestFor(status *v1alpha1.Progress, plan v1alpha1.Plan) *v1alpha1.PullRequest {
	request := status.PullRequest
	if request == nil || !request.Offer.IsFor(plan) || (request.IsMerged() && request.Unfollowed) {
		return nil
	}
	return request
}

// OwnerNow returns the offer's warning as the incident's pull request leaves it. That is nil once the change is in the repository.
func OwnerNow(status *v1alpha1.Progress, offer *v1alpha1.Offer) *v1alpha1.Owner {
	switch request := PullRequestFor(status, offer.Plan); {
	case offer.Owner == nil, request.IsMerged():
		return nil
	case request.Is(v1alpha1.PullRequestOpen):
		return &v1alpha1.Owner{Tool: offer.Owner.Tool, Warning: offer.Owner.Warning + " It lasts only once the pull request is merged."}
	}
	return offer.Owner
}

// OfferPullRequests adds the offers to a diagnosis that has been cut to size, if there is room for them.
func OfferPullRequests(d *v1alpha1.Diagnosis, offers []v1alpha1.PullRequestOffer) {
	if d.PullRequestOffers = offers; len(offers) > 0 {
		FitDiagnosis(d, MaxDiagnosisBytes)
	}
}

// smallPullRequestOffers drops those that are too large to store, since an edit is never cut.
func smallPullRequestOffers(offers []v1alpha1.PullRequestOffer) []v1alpha1.PullRequestOffer {
	return first(slices.DeleteFunc(slices.Clone(offers), func(offer v1alpha1.PullRequestOffer) bool {
		return jsonSize(offer) > maxPullRequestOfferBytes
	}), maxPullRequestOffers)
}

// clipPullRequest bounds what a Git host has said. Half an address would lead elsewhere.
func clipPullRequest(request *v1alpha1.PullRequest) {
	if request == nil {
		return
	}
	request.Detail = clip(request.Detail, maxTextBytes)
	if jsonSize(request.URL) > maxTextBytes {
		request.URL = ""
	}
}
