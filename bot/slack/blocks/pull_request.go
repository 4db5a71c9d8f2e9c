package blocks

import (
	"cmp"
	"slices"

	"github.com/slack-go/slack"

	"github.com/unstick-bot/unstick/bot/command"
	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// pullRequest says how the incident's pull request stands. It may be nil.
func (m *Message) pullRequest(request *layout.PullRequest) {
	if request == nil {
		return
	}
	m.fields(request.Status)
	if request.URL != "" {
		label := text.Shorten(cmp.Or(request.Name, request.URL), maxLine)
		m.lines(slack.NewRichTextSection(slack.NewRichTextSectionLinkElement(request.URL, label, nil)))
	}
}

// pullRequestButton returns the offer's button, or says why there is none.
func (m *Message) pullRequestButton(incident *v1alpha1.Incident, offer *layout.PullRequestOffer) []slack.BlockElement {
	if offer.Blocked != "" {
		m.note("No pull request button: " + offer.Blocked)
		return nil
	}
	request := grammar.OpenPullRequest{Incident: incident.Name, Round: incident.Status.PullRequestRound, Hash: offer.Hash}
	return []slack.BlockElement{button(command.Button{Label: "Open pull request", Request: request})}
}

// pullRequestsWithButtons adds the offers that belong to no fix on the card: advice, and a fix that is already in place.
func (m *Message) pullRequestsWithButtons(incident *v1alpha1.Incident, doc *layout.Incident) {
	for i := range doc.PullRequestOffers {
		offer := &doc.PullRequestOffers[i]
		if slices.ContainsFunc(doc.Fixes, func(fix layout.Fix) bool { return fix.Plan.Hash == offer.PlanHash }) {
			continue
		}
		// Nobody may ask for what the card had no room to show.
		if m.fields(offer.Summary); m.truncated {
			return
		}
		if buttons := m.pullRequestButton(incident, offer); buttons != nil {
			m.add(slack.NewActionBlock("", buttons...))
		}
	}
}
