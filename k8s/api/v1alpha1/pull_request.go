package v1alpha1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/unstick-bot/unstick/internal/text"
)

// PullRequestOffer is a fix, or a step of advice, that can be proposed to the repository that defines its target.
type PullRequestOffer struct {
	// Hash covers the cluster and the patches. A button names the offer by it.
	Hash string `json:"hash"`
	// Plan is the fix's. For advice it has only the cluster and the target.
	Plan    Plan      `json:"plan"`
	Summary text.Text `json:"summary"`
	// Commit gives the fields and values to put in the repository, for a person who makes the change by hand.
	Commit text.Text `json:"commit,omitempty"`
	// Namespaces are those whose teams the change is for. With none, it is for all that its finding blocks.
	Namespaces []string `json:"namespaces,omitempty"`
	// Patches holds the edits as JSON, so that they can be looked for in the live target after the finding has gone.
	Patches string `json:"patches,omitempty"`
	// Barred says why it cannot be asked for now. It is shown, never stored.
	Barred text.Text `json:"-"`
}

// IsFor reports whether the offer makes the same change as the plan. A commit is the same whatever the target's generation,
// which an autoscaler raises, and whichever drain the live change is for.
func (o *PullRequestOffer) IsFor(plan Plan) bool {
	plan.Generation, plan.Until = o.Plan.Generation, o.Plan.Until
	return o.Plan.Action != "" && o.Plan.Hash() == plan.Hash()
}

// AsOffer returns the offer in the form that says which teams may read it.
func (o *PullRequestOffer) AsOffer() *Offer {
	offer := &Offer{Plan: o.Plan, Summary: o.Summary}
	for _, namespace := range o.Namespaces {
		offer.Effects = append(offer.Effects, Effect{Namespace: namespace})
	}
	return offer
}

// PullRequest is an incident's one pull request, from the moment that a person asks for it.
type PullRequest struct {
	Offer       PullRequestOffer `json:"offer"`
	State       PullRequestState `json:"state"`
	RequestedBy Principal        `json:"requestedBy"`
	RequestedAt metav1.Time      `json:"requestedAt"`
	// ChangedAt is when State last changed.
	ChangedAt metav1.Time `json:"changedAt"`
	// Repository is stored before the first write to it. From then on the pull request may exist, even without a Number.
	Repository string `json:"repository,omitempty"`
	// Name reads like acme/deploy#12, or acme/deploy!12 on GitLab.
	Name   string `json:"name,omitempty"`
	Number int    `json:"number,omitempty"`
	URL    string `json:"url,omitempty"`
	// Conflicting is set while an open pull request cannot be merged into its base branch.
	Conflicting bool `json:"conflicting,omitempty"`
	// Detail says why it was declined, or what keeps it from being opened or followed for now.
	Detail text.Text `json:"detail,omitempty"`
	// RetryAt is when the Git host may next be called about it, after a rate limit or an outage.
	RetryAt *metav1.Time `json:"retryAt,omitempty"`
	// Unfollowed is set once Unstick stops reading it.
	Unfollowed bool `json:"unfollowed,omitempty"`
}

// PullRequestState is how far a pull request has got.
type PullRequestState string

// The states.
const (
	// PullRequestRequested means that it is being checked and opened.
	PullRequestRequested PullRequestState = "Requested"
	// PullRequestDeclined means that none was opened. It can be asked for again.
	PullRequestDeclined PullRequestState = "Declined"
	PullRequestOpen     PullRequestState = "Open"
	PullRequestMerged   PullRequestState = "Merged"
	// PullRequestLive means that it is merged, and that the target was seen with the new values.
	PullRequestLive PullRequestState = "Live"
	// PullRequestFixed means that it is live, and that the incident is resolved.
	PullRequestFixed PullRequestState = "Fixed"
	// PullRequestClosed means closed without a merge.
	PullRequestClosed PullRequestState = "Closed"
)

// PullRequestStates lists every state.
var PullRequestStates = []PullRequestState{
	PullRequestRequested, PullRequestDeclined, PullRequestOpen, PullRequestMerged, PullRequestLive, PullRequestFixed, PullRequestClosed,
}

// Is reports whether the pull request is in one of the states. It may be nil.
func (p *PullRequest) Is(states ...PullRequestState) bool {
	return p != nil && slices.Contains(states, p.State)
}

// IsMerged reports whether the change is in the repository. The pull request may be nil.
func (p *PullRequest) IsMerged() bool {
	return p.Is(PullRequestMerged, PullRequestLive, PullRequestFixed)
}

// Pending reports whether news is still to come from the Git host or the target. The pull request may be nil.
func (p *PullRequest) Pending() bool {
	return p.Is(PullRequestRequested, PullRequestOpen, PullRequestMerged) && !p.Unfollowed
}

// PullRequestConsent is the ledger's record that the bot itself was asked for a pull request, and has yet to open or decline it.
type PullRequestConsent struct {
	// UID is the incident's, and Round its PullRequestRound once it shows the request.
	Round int         `json:"round"`
	UID   types.UID   `json:"uid"`
	Hash  string      `json:"hash"`
	User  Principal   `json:"user"`
	At    metav1.Time `json:"at"`
}
