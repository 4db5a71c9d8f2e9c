package blocks

import (
	"slices"
	"time"

	"github.com/slack-go/slack"

	"github.com/unstick-bot/unstick/bot/command"
	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

var snoozeChoices = []struct {
	label    string
	duration time.Duration
}{
	{"30 minutes", 30 * time.Minute},
	{"2 hours", 2 * time.Hour},
	{"8 hours", 8 * time.Hour},
	{"1 day", 24 * time.Hour},
	{"1 week", 7 * 24 * time.Hour},
}

// controlsOf returns the buttons that change nothing in a cluster.
func controlsOf(incident *v1alpha1.Incident, audiences []notify.Audience) []slack.BlockElement {
	name, status, alert := incident.Name, &incident.Status, incident.Status.CombinedAlert()
	var controls []slack.BlockElement
	add := func(label string, request grammar.Request) {
		controls = append(controls, button(command.Button{Label: label, Request: request}))
	}
	stuck, open := status.Phase == v1alpha1.PhaseStuck, status.Ending == nil
	if stuck && incident.Spec.Form != nil && status.Frozen == "" {
		add("Edit", grammar.Edit{Incident: name})
	}
	add("Details", grammar.IncidentDetails{Incident: name})
	slowToRecover := open && status.StillUnready()
	needsSomeone := stuck || slowToRecover
	if needsSomeone && alert.Acknowledged == nil {
		add("Acknowledge", grammar.Acknowledge{Incident: name})
	}
	if open && notify.TicketRoute(incident, audiences) != nil {
		add("Ticket", grammar.OpenTicket{Incident: name})
	}
	switch {
	case alert.Snooze != nil:
		add("End snooze", grammar.Snooze{Incident: name})
	case needsSomeone && !incident.Spec.IsLowHeadroom():
		controls = append(controls, snoozeMenu(name))
	}
	return controls
}

func snoozeMenu(incident string) slack.BlockElement {
	var options []*slack.OptionBlockObject
	for _, choice := range snoozeChoices {
		_, value := encode(grammar.Snooze{Incident: incident, Duration: choice.duration})
		options = append(options, slack.NewOptionBlockObject(value, plain(choice.label, maxLabel), nil))
	}
	return slack.NewOptionsSelectBlockElement(slack.OptTypeStatic, plain("Snooze", maxLabel), snoozeAction, options...)
}

// attention says who is on it, and mentions those who should be. Routes may share the card, so it can do both.
func (m *Message) attention(status *v1alpha1.Progress, mentions []string) {
	all := status.CombinedAlert()
	if all.Snooze != nil {
		m.statusLine(statusLine{emoji: "zzz", bold: "Snoozed", rest: " until", at: all.Snooze.Until.Time, exact: true})
		if !all.Snooze.User.IsZero() {
			m.lines(slack.NewRichTextSection(person(all.Snooze.User), span(" snoozed this.")))
		}
	}
	if status.Ending != nil {
		return
	}
	if all.Flapping {
		m.statusLine(statusLine{emoji: "repeat", bold: "Flapping", rest: " · it keeps coming back, so it stays open and each return is not announced"})
	}
	var named []v1alpha1.Principal
	for _, alert := range status.Alerts {
		if given := alert.Acknowledged; given != nil && !slices.Contains(named, given.User) {
			named = append(named, given.User)
			m.lines(slack.NewRichTextSection(person(given.User), span(" is on it.")))
		}
	}
	// A team may be reached while another's fix is under way.
	if status.Phase == v1alpha1.PhaseStuck || len(status.Routings) > 1 && status.ClearedAt == nil {
		m.mention(mentions)
	}
}

func (m *Message) ticket(ticket v1alpha1.DeliveryRecord) {
	switch {
	case ticket.URL != "":
		m.lines(slack.NewRichTextSection(bold("Ticket: "), slack.NewRichTextSectionLinkElement(ticket.URL, ticket.Key, nil)))
	case !ticket.RequestedBy.IsZero() && ticket.Failure == "":
		m.note("A ticket is being opened.")
	}
	if ticket.Failure != "" {
		m.lines(line("Ticket failed:", ticket.Failure))
	}
}
