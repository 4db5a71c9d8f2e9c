package slack

import (
	"errors"
	"fmt"
	"testing"

	"github.com/unstick-bot/unstick/bot"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/slack/client"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/people"
	standin "github.com/unstick-bot/unstick/test/standin/slack"
)

const onCallGroup = "S0ONCALL"

func TestOnEnterpriseGridColleaguesCanPressButtonsAndOutsidersCannot(t *testing.T) {
	sibling := standin.User{ID: "W0SIBLING", TeamID: standin.SiblingTeamID}
	outsider := standin.User{ID: "W0OUTSIDER", TeamID: "T0ELSEWHERE"}
	unknown := standin.User{ID: "W0UNKNOWN", TeamID: standin.SiblingTeamID}
	for name, install := range map[string]standin.Install{"one workspace": standin.GridWorkspace, "org-wide": standin.GridOrganisation} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHarnessIn(t, install, alerting, func(h *harness, options *bot.Options) {
				options.Policy.Approvers = append(people.Group(onCallGroup), people.Approvers(outsider.ID, unknown.ID)...)
				h.SetGroup(onCallGroup, sibling)
				h.SetMembers(shopChannel, shopper, outsider)
			})
			card := h.posted(shopChannel, "[Acknowledge]")
			for _, refused := range []standin.User{outsider, unknown} {
				h.press(refused, card, acknowledgeAction)
				h.says(h.lastPrivate(refused).PlainText(), "Nothing was changed")
			}
			h.did(h.Click(sibling, card, acknowledgeAction))
			h.waitFor("an answer to the click", func() bool {
				return h.incidentOn(card).Status.AlertOf("shop").Acknowledged != nil || len(h.Ephemerals(sibling)) > 0
			})
			if acknowledged := h.incidentOn(card).Status.AlertOf("shop").Acknowledged; acknowledged == nil || acknowledged.User != people.Slack(sibling.ID) {
				t.Errorf("got the acknowledgement %+v, want that of %s", acknowledged, sibling.ID)
			}
			h.says(h.ask(shopper, shopChannel, "pause").PlainText(), "only an approver")
			h.says(h.ask(sibling, shopChannel, "pause").PlainText(), "!did not work")
		})
	}
}

func TestEveryActiveMemberOfALargeGroupMayApprove(t *testing.T) {
	w := newWorkspace(t)
	crowd := make([]standin.User, 500)
	for i := range crowd {
		crowd[i].ID = fmt.Sprint("U", i)
	}
	w.SetGroup(onCallGroup, crowd...)
	w.Deactivate(crowd[7])
	directory := w.app.people
	policy := &remediate.Policy{Approvers: people.Group(onCallGroup)}
	for user, want := range map[string]error{"U0": nil, "U499": nil, "U7": remediate.ErrNotApprover, "U0STRANGER": remediate.ErrNotApprover} {
		if err := policy.ApproverOfAny(t.Context(), directory, people.Slack(user)); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", user, err, want)
		}
	}
	if lookups := len(w.Calls("users.info")); lookups > 3 {
		t.Errorf("got %d lookups, want only those of the three members who asked", lookups)
	}
}

func TestTheDirectoryNamesPeopleForTickets(t *testing.T) {
	w := newWorkspace(t)
	w.SetMembers(teamChannel, shopper)
	var directory notify.Namer = w.app.people
	if name, err := directory.UserName(t.Context(), client.Principal(shopper.ID)); err != nil || name != shopper.Name {
		t.Errorf("got %q and error %v, want %q", name, err, shopper.Name)
	}
}
