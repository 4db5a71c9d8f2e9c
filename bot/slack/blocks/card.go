package blocks

import (
	"fmt"
	"slices"

	"github.com/slack-go/slack"

	"github.com/unstick-bot/unstick/bot/command"
	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/notify/layout"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

const maxLossesShown = 3

// Card shows an incident to someone who has just been woken: what, where, since when, and what to press.
// The incident and the offers must already be redacted for the audiences, and narrowed to them.
func Card(incident *v1alpha1.Incident, offers []v1alpha1.Offer, audiences []notify.Audience, mentions []string) *Message {
	doc := layout.OfIncident(incident, offers)
	title := doc.Headline + " · " + doc.Cluster
	m := &Message{fallback: fmt.Sprintf("%s: %s. %s", doc.Status.Word, title, doc.Summary.Text)}
	m.header(title)
	m.incidentStatus(doc.Status, doc.Severity)
	m.attention(&incident.Status, mentions)
	m.fields(doc.Frozen)
	m.summary(&doc.Finding)
	if deadline := doc.Deadline; deadline != nil && !doc.Cleared {
		m.statusLine(statusLine{emoji: "alarm_clock", bold: deadline.Event, at: deadline.At, exact: true})
	}
	m.fields(doc.PausedHolds...)
	m.fields(doc.Losses[max(0, len(doc.Losses)-maxLossesShown):]...)
	for i := range doc.Attempts {
		m.attempt(&doc.Attempts[i])
	}
	m.fields(doc.RevertWarnings...)
	m.fields(doc.WaitingFor)
	for _, ticket := range incident.Status.Tickets() {
		m.ticket(ticket)
	}
	m.pullRequest(doc.PullRequest)
	m.pullRequestsWithButtons(incident, &doc)
	lastButton := m.fixesWithButtons(incident, &doc)
	m.add(slack.NewActionBlock("", append(lastButton, controlsOf(incident, audiences)...)...))
	if doc.Status.Phase == v1alpha1.PhaseStuck {
		canApproveFix := slices.ContainsFunc(doc.Fixes, func(fix layout.Fix) bool { return !fix.IsUndo && !fix.IsHold && fix.Blocked == "" })
		m.explanation(&doc.Finding, !canApproveFix)
	}
	m.note("Incident " + doc.Name)
	return m
}

// MovedCard replaces the card in a channel that the incident is no longer routed to.
func MovedCard(incident *v1alpha1.Incident) *Message {
	return notice("Incident " + incident.Name + " no longer concerns this channel.")
}

func (m *Message) attempt(attempt *layout.Attempt) {
	switch attempt.State {
	case layout.Running:
		m.lines(line("Running:", attempt.Summary))
		m.note(attempt.Progress)
	case layout.Reverted:
		m.lines(line("Reverted:", "something else has put this change back: "+attempt.Summary+"."))
		m.fields(attempt.ToCommit)
	case layout.Finished:
		change, separator := line("", "The change was to "+attempt.Summary), ", approved by "
		for _, approver := range attempt.By {
			change.Elements = append(change.Elements, span(separator), person(approver))
			separator = " and "
		}
		m.lines(fieldLine(attempt.Outcome), change)
	}
}

// fixesWithButtons puts each fix's buttons under it, except the last's: it returns those, to start the row of controls.
func (m *Message) fixesWithButtons(incident *v1alpha1.Incident, doc *layout.Incident) (last []slack.BlockElement) {
	for i := range doc.Fixes {
		fix := &doc.Fixes[i]
		if last != nil {
			m.add(slack.NewActionBlock("", last...))
		}
		if fix.IsUndo {
			m.fields(fix.StillInPlace, fix.Summary)
		} else {
			m.fix(fix)
		}
		m.note(fix.Notice)
		if m.truncated {
			// Nobody may approve what the card had no room to show.
			return nil
		}
		last = m.approveButton(incident, fix)
		for _, offer := range doc.PullRequestOffers {
			if offer.PlanHash == fix.Plan.Hash {
				last = append(last, m.pullRequestButton(incident, &offer)...)
			}
		}
	}
	return last
}

// approveButton returns the Approve or Undo button, or says why there is none.
func (m *Message) approveButton(incident *v1alpha1.Incident, fix *layout.Fix) []slack.BlockElement {
	label := "Approve"
	if fix.IsUndo {
		label = "Undo"
	}
	if fix.Blocked != "" {
		m.note("No " + label + " button: " + fix.Blocked)
		return nil
	}
	if fix.ApprovalsNeeded > 1 {
		label += fmt.Sprintf(" (%d of %d so far)", fix.ApprovalsGiven, fix.ApprovalsNeeded)
	}
	approve := grammar.Approve{Incident: incident.Name, Round: incident.Status.Round, PlanHash: fix.Plan.Hash}
	element := button(command.Button{Label: label, Request: approve})
	if fix.IsUndo {
		element.ActionID = undoAction
	} else {
		element.Style = slack.StylePrimary
	}
	return []slack.BlockElement{element}
}
