package blocks

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"github.com/unstick-bot/unstick/bot/command"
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
	if link, isLink := b.Request.(command.OpenLink); isLink {
		element.URL = link.URL
	}
	return element
}

func encode(request command.Request) (action, value string) {
	switch request := request.(type) {
	case command.Approve:
		return approveAction, fmt.Sprintf("%s %d %s", request.Incident, request.Round, request.PlanHash)
	case command.OpenPullRequest:
		return pullRequestAction, fmt.Sprintf("%s %d %s", request.Incident, request.Round, request.Hash)
	case command.Edit:
		return editAction, request.Incident
	case command.IncidentDetails:
		return detailsAction, request.Incident
	case command.Acknowledge:
		return acknowledgeAction, request.Incident
	case command.Snooze:
		if request.Duration == 0 {
			return endSnoozeAction, request.Incident
		}
		return snoozeAction, request.Incident + " " + request.Duration.String()
	case command.OpenTicket:
		return ticketAction, request.Incident
	case command.ShowCard:
		if request.FromList {
			return listCardAction, request.Incident
		}
		return digestCardAction, request.Incident
	case command.Query:
		return queryAction, toJSON(request)
	case command.Share:
		return shareAction, request.ID
	case command.FindingDetails:
		return findingAction, toJSON(request)
	}
	// Slack opens a link itself, from the button's URL.
	return linkAction, ""
}

// Decode returns the request behind a pressed button or a chosen menu item, or nil if it is not one of Unstick's.
func Decode(action *slack.BlockAction) command.Request {
	switch value := action.Value; action.ActionID {
	case approveAction, undoAction:
		var approve command.Approve
		if _, err := fmt.Sscanf(value, "%s %d %s", &approve.Incident, &approve.Round, &approve.PlanHash); err == nil {
			return approve
		}
	case pullRequestAction:
		var open command.OpenPullRequest
		if _, err := fmt.Sscanf(value, "%s %d %s", &open.Incident, &open.Round, &open.Hash); err == nil {
			return open
		}
	case editAction:
		return command.Edit{Incident: value}
	case detailsAction:
		return command.IncidentDetails{Incident: value}
	case acknowledgeAction:
		return command.Acknowledge{Incident: value}
	case snoozeAction:
		incident, length, _ := strings.Cut(action.SelectedOption.Value, " ")
		if duration, err := time.ParseDuration(length); err == nil {
			return command.Snooze{Incident: incident, Duration: duration}
		}
	case endSnoozeAction:
		return command.Snooze{Incident: value}
	case ticketAction:
		return command.OpenTicket{Incident: value}
	case digestCardAction, listCardAction:
		return command.ShowCard{Incident: value, FromList: action.ActionID == listCardAction}
	case queryAction:
		return fromJSON[command.Query](value)
	case shareAction:
		return command.Share{ID: value}
	case findingAction:
		return fromJSON[command.FindingDetails](value)
	case linkAction:
		return command.OpenLink{}
	}
	return nil
}

func toJSON(request command.Request) string {
	encoded, _ := json.Marshal(request) // Requests are plain structs.
	return string(encoded)
}

func fromJSON[T command.Request](value string) command.Request {
	var request T
	if json.Unmarshal([]byte(value), &request) != nil {
		return nil
	}
	return request
}
