package pullrequest

import (
	"encoding/json"
	"errors"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate/internal/gitops"
)

// Offer returns the change in the form in which an Incident stores it.
func (c *Change) Offer() v1alpha1.PullRequestOffer {
	offer := v1alpha1.PullRequestOffer{
		Hash: c.Hash(), Plan: c.Plan, Summary: c.Summary, Commit: c.Instruction(), Patches: gitops.Encode(c.Patches),
	}
	if c.Fix != nil && c.Plan.Target.Namespace == "" {
		offer.Namespaces = c.Fix.Namespaces()
	}
	return offer
}

// StoredChange returns the change that an offer was made from. An Incident can be edited, so no write may rest on that alone.
func StoredChange(offer *v1alpha1.PullRequestOffer) (*Change, error) {
	change := &Change{Plan: offer.Plan, Summary: offer.Summary}
	if json.Unmarshal([]byte(offer.Patches), &change.Patches) != nil || len(change.Patches) == 0 || change.Hash() != offer.Hash {
		return nil, errors.New("the Incident's record of the change is damaged")
	}
	return change, nil
}

// MadeBy reports whether the receipt is of a live fix that made exactly this change.
func (c *Change) MadeBy(receipt *v1alpha1.Receipt) bool {
	offer := v1alpha1.PullRequestOffer{Plan: c.Plan}
	return offer.IsFor(receipt.Offer.Plan) && receipt.Offer.PatchHash == gitops.Hash(c.Patches)
}
