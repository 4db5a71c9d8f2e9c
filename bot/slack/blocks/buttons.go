package blocks

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"github.com/unstick-bot/unstick/bot/command"
	"github.com/unstick-bot/unstick/bot/command/grammar"
)

// Buttons outlive the version that posted them, so neither these ids nor the format of a value may change.
const (
	approveAction     = "approve"
	undoAction        = "undo"
	pullRequestAction = "pull-request"
	editAction        = "edit"
	detailsAction     = "details"
	acknowledgeAction = "acknowledge"
	snoozeAction      = "snooze"
	endSnoozeAction   = "end-snooze"
	ticketAction      = "ticket"
	digestCardAction  = "digest-card"
	listCardAction    = "ask-card"
	queryAction       = "ask-again"
	shareAction       = "ask-share"
	findingAction     = "ask-details"
	linkAction        = "link"
)

func button(b command.Button) *slack.ButtonBlockElement {
	action, value := encode(b.Request)
	element := slack.NewButtonBlockElement(action, value, plain(b.Label, maxLabel))
	if link, isLink := b.Request.(grammar.OpenLink); isLink {
		element.URL = link.URL
	}
	return element
}

func encode(request grammar.Request) (action, value string) {
	switch request := request.(type) {
	case grammar.Approve:
		return approveAction, fmt.Sprintf("%s %d %s", request.Incident, request.Round, request.PlanHash)
	case grammar.OpenPullRequest:
		return pullRequestAction, fmt.Sprintf("%s %d %s", request.Incident, request.Round, request.Hash)
	case grammar.Edit:
		return editAction, request.Incident
	case grammar.IncidentDetails:
		return detailsAction, request.Incident
	case grammar.Acknowledge:
		return acknowledgeAction, request.Incident
	case grammar.Snooze:
		if request.Duration == 0 {
			return endSnoozeAction, request.Incident
		}
		return snoozeAction, request.Incident + " " + request.Duration.String()
	case grammar.OpenTicket:
		return ticketAction, request.Incident
	case grammar.ShowCard:
		if request.FromList {
			return listCardAction, request.Incident
		}
		return digestCardAction, request.Incident
	case grammar.Query:
		return queryAction, toJSON(request)
	case grammar.Share:
		return shareAction, request.ID
	case grammar.FindingDetails:
		return findingAction, toJSON(request)
	}
	// Slack opens a link itself, from the button's URL.
	return linkAction, ""
}

// Decode returns the request behind a pressed button or a chosen menu item, or nil if it is not one of Unstick's.
func Decode(action *slack.BlockAction) grammar.Request {
	switch value := action.Value; action.ActionID {
	case approveAction, undoAction:
		var approve grammar.Approve
		if _, err := fmt.Sscanf(value, "%s %d %s", &approve.Incident, &approve.Round, &approve.PlanHash); err == nil {
			return approve
		}
	case pullRequestAction:
		var open grammar.OpenPullRequest
		if _, err := fmt.Sscanf(value, "%s %d %s", &open.Incident, &open.Round, &open.Hash); err == nil {
			return open
		}
	case editAction:
		return grammar.Edit{Incident: value}
	case detailsAction:
		return grammar.IncidentDetails{Incident: value}
	case acknowledgeAction:
		return grammar.Acknowledge{Incident: value}
	case snoozeAction:
		incident, length, _ := strings.Cut(action.SelectedOption.Value, " ")
		if duration, err := time.ParseDuration(length); err == nil {
			return grammar.Snooze{Incident: incident, Duration: duration}
		}
	case endSnoozeAction:
		return grammar.Snooze{Incident: value}
	case ticketAction:
		return grammar.OpenTicket{Incident: value}
	case digestCardAction, listCardAction:
		return grammar.ShowCard{Incident: value, FromList: action.ActionID == listCardAction}
	case queryAction:
		return fromJSON[grammar.Query](value)
	case shareAction:
		return grammar.Share{ID: value}
	case findingAction:
		return fromJSON[grammar.FindingDetails](value)
	case linkAction:
		return grammar.OpenLink{}
	}
	return nil
}

func toJSON(request grammar.Request) string {
	encoded, _ := json.Marshal(request) // Requests are plain structs.
	return string(encoded)
}

func fromJSON[T grammar.Request](value string) grammar.Request {
	var request T
	if json.Unmarshal([]byte(value), &request) != nil {
		return nil
	}
	return request
}
