package blocks

import (
	"testing"
	"time"

	"github.com/slack-go/slack"

	"github.com/unstick-bot/unstick/bot/command/grammar"
)

// The ids and values are written out, since buttons that are already posted must keep working.
func TestPostedButtonsKeepTheirMeaning(t *testing.T) {
	web := grammar.Question{Cluster: "prod", Namespace: "shop", Kind: "Pod", Name: "web"}
	const webJSON = `"cluster":"prod","namespace":"shop","kind":"Pod","name":"web"`
	for _, test := range []struct {
		action, value string
		request       grammar.Request
	}{
		{"approve", "one 2 abc", grammar.Approve{Incident: "one", Round: 2, PlanHash: "abc"}},
		{"edit", "one", grammar.Edit{Incident: "one"}},
		{"details", "one", grammar.IncidentDetails{Incident: "one"}},
		{"acknowledge", "one", grammar.Acknowledge{Incident: "one"}},
		{"snooze", "one 168h0m0s", grammar.Snooze{Incident: "one", Duration: 7 * 24 * time.Hour}},
		{"end-snooze", "one", grammar.Snooze{Incident: "one"}},
		{"ticket", "one", grammar.OpenTicket{Incident: "one"}},
		{"digest-card", "one", grammar.ShowCard{Incident: "one"}},
		{"ask-card", "one", grammar.ShowCard{Incident: "one", FromList: true}},
		{"ask-again", `{"topic":"report",` + webJSON + `,"forChannel":true}`, grammar.Query{Subcommand: "report", Question: web, ForChannel: true}},
		{"ask-details", `{` + webJSON + `,"id":"f1"}`, grammar.FindingDetails{Question: web, ID: "f1"}},
		{"ask-share", "XYZ", grammar.Share{ID: "XYZ"}},
		{"link", "", grammar.OpenLink{}},
	} {
		if got := Decode(pressed(test.action, test.value)); got != test.request {
			t.Errorf("%s %q: decoded as %#v", test.action, test.value, got)
		}
		if action, value := encode(test.request); action != test.action || value != test.value {
			t.Errorf("%#v: encoded as %s %q", test.request, action, value)
		}
	}
	if got, want := Decode(pressed("undo", "one 2 abc")), (grammar.Approve{Incident: "one", Round: 2, PlanHash: "abc"}); got != want {
		t.Errorf("undo: decoded as %#v", got)
	}
}

func TestAMalformedButtonIsNoRequest(t *testing.T) {
	for action, value := range map[string]string{"approve": "one abc", "snooze": "one soon", "ask-again": "{", "ask-details": "[]", "other": "one"} {
		if got := Decode(pressed(action, value)); got != nil {
			t.Errorf("%s %q: decoded as %#v", action, value, got)
		}
	}
}

func pressed(action, value string) *slack.BlockAction {
	if action == "snooze" {
		return &slack.BlockAction{ActionID: action, SelectedOption: slack.OptionBlockObject{Value: value}}
	}
	return &slack.BlockAction{ActionID: action, Value: value}
}
