package command

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/bot/approval"
	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

func TestACardsControlsWorkOnlyWhereTheIncidentIsRouted(t *testing.T) {
	f := newFixture(t)
	for call, request := range map[string]grammar.Request{
		"acknowledge in-shop shopper":   grammar.Acknowledge{Incident: "in-shop"},
		"snooze in-shop shopper 2h0m0s": grammar.Snooze{Incident: "in-shop", Duration: 2 * time.Hour},
		"ticket in-shop shopper shop":   grammar.OpenTicket{Incident: "in-shop"},
	} {
		f.says(f.press(banker, request).Answer, "no longer routed to this channel")
		f.called()
		if response := f.press(shopper, request); response != (Response{}) {
			t.Errorf("%s: got %+v, want no reply", call, response)
		}
		f.called(call)
	}
}

func TestADigestsButtonAnswersWithALinkToTheCard(t *testing.T) {
	f, request := newFixture(t), grammar.ShowCard{Incident: "in-shop"}
	f.says(f.press(banker, request).Answer, "no longer routed to this channel")
	f.called()
	f.bot.stored[0].Status.Deliveries = []v1alpha1.DeliveryRecord{
		{Destination: room("bank"), URL: "https://example.com/theirs"}, {Destination: room("shop"), URL: "https://example.com/ours"},
	}
	f.says(f.press(shopper, request).Answer, "has been posted", "/ours", "!/theirs")
	f.called("show in-shop shopper")
}

func TestAListsButtonShowsACardForWhoeverMaySeeIt(t *testing.T) {
	f, request := newFixture(t), grammar.ShowCard{Incident: "in-shop", FromList: true}
	f.says(f.press(banker, request).Answer, errNotVisible.Error())
	f.called()
	f.says(f.press(callerIn("lobby", "shopper"), request).Answer, "on its way")
	f.called("show in-shop shopper")
}

func TestAnApprovalThatMayHaveBeenStoredIsNotCalledRefused(t *testing.T) {
	f, request := newFixture(t), grammar.Approve{Incident: "in-shop", Round: 3, PlanHash: "abc"}
	f.says(f.press(approver, request).Answer, "!changed")
	f.called("approve in-shop approver 3 abc")
	f.bot.err = errors.New("that button is out of date")
	f.says(f.press(approver, request).Answer, "Nothing was changed: that button is out of date.")
	f.bot.err = fmt.Errorf("%w (timed out)", approval.ErrMaybeApproved)
	f.says(f.press(approver, request).Answer, "Not confirmed", "!Nothing was changed")
}

func TestAnUnknownButtonChangesNothing(t *testing.T) {
	f := newFixture(t)
	f.says(f.press(approver, nil).Answer, errUnknownButton.Error())
	f.called()
}

func TestDetailsAreOnlyForThoseWhoMaySeeThem(t *testing.T) {
	f := newFixture(t)
	ofFinding := buttons(f.ask(shopper, "cart").Blocks)[0].Request
	for _, request := range []grammar.Request{ofFinding, grammar.IncidentDetails{Incident: "in-shop"}} {
		if details := f.press(shopper, request).Details; details == nil || !strings.Contains(details.Affects.Text, "shop/") {
			t.Errorf("%+v: got %+v", request, details)
		}
		f.says(f.press(banker, request).Answer, errNotVisible.Error())
	}
	f.says(f.press(shopper, grammar.IncidentDetails{Incident: "deleted"}).Answer, errNotVisible.Error())
}

func TestAnAnswerIsSharedOnceByItsAskerAndOnlyIfTheChannelMaySeeIt(t *testing.T) {
	f, asker := newFixture(t), callerIn("shop", "approver")
	if share := f.ask(approver, "").Share; share != nil {
		t.Errorf("got %+v in a channel with no route", share)
	}
	whole := f.ask(asker, "")
	f.says(whole, "vault", "Preview for this channel")
	preview := f.press(asker, whole.Share.Request).Answer
	f.says(preview, "cart", "Share in this channel", "!bank")

	f.says(f.press(shopper, preview.Share.Request).Answer, "ask again")
	shared := f.press(asker, preview.Share.Request).Answer
	sameBlocks := fmt.Sprint(shared.Blocks) == fmt.Sprint(preview.Blocks)
	if shared.SharedBy == nil || *shared.SharedBy != asker.Principal || shared.Share != nil || !sameBlocks {
		t.Errorf("got %+v, want the preview's blocks with no button", shared)
	}
	f.says(f.press(asker, preview.Share.Request).Answer, "shared already")

	old := f.ask(shopper, "")
	f.now = f.now.Add(shareWithin + time.Second)
	f.says(f.press(shopper, old.Share.Request).Answer, "too old")
}

func TestAFormIsSavedOnlyWithValidValues(t *testing.T) {
	f := newFixture(t)
	if form := f.press(approver, grammar.Edit{Incident: "in-shop"}).Form; form == nil || form.Incident != "in-shop" || form.Size != "10Gi" {
		t.Errorf("got the form %+v", form)
	}
	if errs := f.Submit(t.Context(), approver, "in-shop", v1alpha1.Choice{Size: "huge"}); errs.Size == "" || errs.Path != "" {
		t.Errorf("got %+v, want an error at the size", errs)
	}
	f.called()
	if errs := f.Submit(t.Context(), approver, "in-shop", v1alpha1.Choice{Size: "20Gi"}); errs != (FormErrors{}) {
		t.Errorf("got %+v", errs)
	}
	f.called("edit in-shop approver 20Gi")
}
