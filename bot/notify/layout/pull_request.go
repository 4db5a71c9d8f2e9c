package layout

import (
	"net/url"
	"strings"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// LabelPullRequest labels an incident's pull request, and the offer of one.
const LabelPullRequest Label = "Pull request"

// PullRequest is how an incident's pull request stands.
type PullRequest struct {
	// Name reads like "acme/deploy#12". It and URL are empty until the pull request exists.
	Name, URL string
	// Status is labeled with the state. Its code is the change to make by hand, where no pull request will make it.
	Status Field
}

// PullRequestOffer is a pull request that someone may ask for.
type PullRequestOffer struct {
	Hash string
	// PlanHash is that of the fix that makes the same change, if there is one.
	PlanHash string
	Summary  Field
	// Blocked says why it cannot be asked for now.
	Blocked string
}

// OfPullRequest returns nil if the incident has none, or only a declined one that no longer matters.
func OfPullRequest(incident *v1alpha1.Incident) *PullRequest {
	request := incident.Status.PullRequest
	if request == nil {
		return nil
	}
	needed := incident.Status.ClearedAt == nil || incidents.AppliedReceipt(incident.Status.Receipts, &request.Offer) != nil
	if request.State == v1alpha1.PullRequestDeclined && !needed {
		return nil
	}
	doc := &PullRequest{Name: request.Name, Status: pullRequestStatus(request, incident.Status.ClearedAt != nil)}
	if address, err := url.Parse(request.URL); err == nil && (address.Scheme == "https" || address.Scheme == "http") {
		doc.URL = request.URL
	}
	if request.Is(v1alpha1.PullRequestDeclined, v1alpha1.PullRequestClosed) && needed {
		doc.Status.Code = request.Offer.Commit.String()
	}
	return doc
}

func pullRequestStatus(request *v1alpha1.PullRequest, cleared bool) Field {
	target, change := request.Offer.Plan.Target.String(), incidents.Sentence(request.Offer.Summary).String()
	var status Field
	switch request.State {
	case v1alpha1.PullRequestRequested:
		status = Field{Label: "Opening a pull request", Text: change}
	case v1alpha1.PullRequestDeclined:
		return Field{Label: "No pull request was opened", Text: request.Detail.String()}
	case v1alpha1.PullRequestOpen:
		status = Field{Label: "Pull request open", Text: change}
		if request.Conflicting {
			status.Label, status.Text = "Pull request has a conflict", change+" It cannot be merged until someone resolves the conflict."
		}
	case v1alpha1.PullRequestMerged:
		status = Field{Label: "Pull request merged"}
		if !request.Unfollowed {
			status.Text = "the change has not been seen in " + target + " yet."
		}
	case v1alpha1.PullRequestLive:
		status = Field{Label: "Pull request live", Text: "it is merged, and " + target + " has the change."}
		if !cleared {
			status.Text += " The problem has not gone yet."
		}
	case v1alpha1.PullRequestFixed:
		status = Field{Label: "Fixed by pull request", Text: "it is merged, " + target + " has the change, and the incident is resolved."}
	case v1alpha1.PullRequestClosed:
		status = Field{Label: "Pull request closed", Text: "it was not merged, so the repository is as it was."}
	default:
		status = Field{Label: LabelPullRequest, Text: change}
	}
	status.Text = strings.TrimSpace(status.Text + " " + request.Detail.String())
	return status
}

// PullRequestState is a few words for a list, such as "pull request open". It is empty if the incident has none.
func PullRequestState(incident *v1alpha1.Incident) string {
	switch request := incident.Status.PullRequest; {
	case OfPullRequest(incident) == nil:
		return ""
	case request.State == v1alpha1.PullRequestFixed:
		return "fixed by pull request"
	case request.Conflicting:
		return "pull request has a conflict"
	default:
		return "pull request " + strings.ToLower(string(request.State))
	}
}

func pullRequestOffersOf(incident *v1alpha1.Incident) (docs []PullRequestOffer) {
	for _, offer := range incidents.PullRequestOffers(incident) {
		summary := text.Sprintf("A pull request can make this change in the repository: %s", incidents.Sentence(offer.Summary))
		doc := PullRequestOffer{Hash: offer.Hash, Summary: Field{Text: summary.String()}, Blocked: offer.Barred.String()}
		if offer.Plan.Action != "" {
			doc.PlanHash = offer.Plan.Hash()
		} else {
			doc.Summary.Code = offer.Commit.String()
		}
		docs = append(docs, doc)
	}
	return docs
}
