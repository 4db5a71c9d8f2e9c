package layout

import (
	"slices"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/diagnose/display"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// Incident is a finding together with what has happened to it.
type Incident struct {
	Finding
	Name   string
	Status Status
	// Outcome is nil until the incident has ended.
	Outcome *Outcome
	// Frozen says what can no longer be seen, and WaitingFor what is not yet ready.
	Frozen, WaitingFor Field
	// PausedHolds says what a pause means for the instances that wait on a lifecycle hook.
	PausedHolds Section
	// Losses lists what has run past its deadline, oldest first.
	Losses Section
	// Attempts holds the changes that explain the present status, oldest first.
	Attempts []Attempt
	// RevertWarnings covers the changes that are approved or in place, and that another tool will revert.
	RevertWarnings Section
	// PullRequest is nil until someone has asked for one.
	PullRequest       *PullRequest
	PullRequestOffers []PullRequestOffer
}

// OfIncident lays out an incident with the fixes and undos that are on offer now.
func OfIncident(incident *v1alpha1.Incident, offers []v1alpha1.Offer) Incident {
	status, current := &incident.Status, incidents.CurrentReceipts(incident)
	doc := Incident{
		Finding:    OfDiagnosis(&incident.Spec),
		Name:       incident.Name,
		Frozen:     optional("Frozen, so this may be out of date", status.Frozen.String()),
		WaitingFor: optional("Now", status.WaitingFor.String()),
		Attempts:   attemptsOf(current),
	}
	if status.ClearedAt != nil {
		doc.MarkCleared(&incident.Spec)
	} else if status.Holds != nil {
		doc.PausedHolds = sectionOf("", text.Strings(status.Holds.Text))
	}
	for _, loss := range status.Lost {
		doc.Losses = append(doc.Losses, Field{Label: "Lost", Text: loss.Text.String()})
	}
	for _, owner := range incidents.RevertWarnings(incident) {
		doc.RevertWarnings = append(doc.RevertWarnings, revertWarning(owner))
	}
	willBeReverted := len(doc.RevertWarnings) > 0
	doc.Status, doc.Outcome = statusOf(incident, willBeReverted), outcomeOf(status, willBeReverted)

	doc.PullRequest, doc.PullRequestOffers = OfPullRequest(incident), pullRequestOffersOf(incident)
	for i := range current {
		if request := incidents.PullRequestFor(status, current[i].Offer.Plan); request.Is(v1alpha1.PullRequestOpen) || request.IsMerged() {
			doc.Attempts[i].ToCommit = Field{}
		}
	}

	doc.Fixes = fixesOf(offers)
	for i := range doc.Fixes {
		fix := &doc.Fixes[i]
		fix.Owner = Field{}
		if owner := incidents.OwnerNow(status, &offers[i]); owner != nil {
			fix.Owner = revertWarning(*owner)
		}
		if original := remediate.History(status.Receipts).Find(offers[i].Undoes); fix.IsUndo && original != nil && current.Find(original.ID) == nil {
			fix.StillInPlace = Field{Label: "Still in place", Text: original.Offer.Summary.String()}
		}
		for _, approval := range status.Approvals {
			if approval.PlanHash == fix.Plan.Hash {
				fix.ApprovalsGiven++
			}
		}
	}
	return doc
}

// Details is the whole case for a finding and its fixes.
type Details struct {
	Finding
	// Figures are computed afresh, so there are none once the cause has gone.
	Figures []display.Detail
	// Attempts holds every change that was tried, newest first.
	Attempts []Attempt
	// PullRequest is nil unless these are an incident's details, and it has one.
	PullRequest *PullRequest
}

// DetailsOf takes the offers apart from the diagnosis, so that a fresh diagnosis can be shown with an incident's own plans.
func DetailsOf(diagnosis *v1alpha1.Diagnosis, figures []display.Detail, offers []v1alpha1.Offer, receipts []v1alpha1.Receipt) Details {
	details := Details{Finding: OfDiagnosis(diagnosis), Figures: figures, Attempts: attemptsOf(receipts)}
	details.Fixes = fixesOf(offers)
	slices.Reverse(details.Attempts)
	return details
}

// OneLine sums an incident up for a list: its cause or, once that has gone, what it still waits for.
func OneLine(incident *v1alpha1.Incident) string {
	if status := &incident.Status; status.WaitingFor != "" && status.Ending == nil {
		return "The cause has gone. " + status.WaitingFor.String()
	}
	return incident.Spec.Summary.String()
}
