package ticket_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/bot/ticket"
	"github.com/unstick-bot/unstick/bot/ticket/servicenow"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	servicenowserver "github.com/unstick-bot/unstick/test/standin/servicenow"
	"github.com/unstick-bot/unstick/test/standin/tracker"
)

// withServiceNow signs in with an API key.
func withServiceNow(t *testing.T, options servicenowserver.Options, settings servicenow.Settings) (*fixture, *servicenowserver.Server) {
	server := servicenowserver.Start(options)
	settings.URL = server.URL
	return newFixture(t, func(f *fixture) (*tracker.Server, ticket.Tracker) {
		return server.Server, servicenow.New(settings, f.token(servicenowserver.Token))
	}), server
}

func TestServiceNowGetsTheFieldsAndTheCodeOfEachEnding(t *testing.T) {
	f, server := withServiceNow(t, servicenowserver.Options{}, servicenow.Settings{Fields: map[string]string{"assignment_group": "Platform"}})
	f.ticketed()
	f.must(f.client.Check(t.Context()))
	f.mustSay(server.Created(1)["assignment_group"], "Platform")
	f.end("one", v1alpha1.PhaseGone)
	f.deliver("one")
	f.mustSay(f.only(true, 1).Reason, "No resolution provided")
	f.recur("one")
	f.deliver("one")
	f.end("one", v1alpha1.PhaseResolved)
	f.deliver("one")
	f.mustSay(f.only(true, 3).Reason, "Solution provided")

	// The instance closes it some days later.
	f.server.Edit(1, func(issue *tracker.Issue) { issue.Status = servicenowserver.StatusClosed })
	f.open("two", "auto")
	f.deliver("two")
	f.mustSay(f.ticket("two").Key, "INC0000002")
}

func TestAnIncidentThatServiceNowDoesNotResolveSaysWhy(t *testing.T) {
	for want, test := range map[string]struct {
		options  servicenowserver.Options
		settings servicenow.Settings
	}{
		"servicenow.closeCode":     {settings: servicenow.Settings{CloseCode: "Solved (Permanently)"}},
		"did not change the state": {options: servicenowserver.Options{LockState: true}},
	} {
		f, _ := withServiceNow(t, test.options, test.settings)
		f.ticketed()
		f.end("one", v1alpha1.PhaseResolved)
		_ = f.mustFail("one")
		f.only(false, 1)
		f.mustSay(f.ticket("one").Failure, want)
	}
}

func TestAQueryThatServiceNowDropsFindsNobodyElsesIncident(t *testing.T) {
	f, _ := withServiceNow(t, servicenowserver.Options{HideCorrelation: true}, servicenow.Settings{})
	f.server.File("someone else's")
	f.open("one", "auto")
	f.server.FailNext(tracker.CreateIssue, http.StatusGatewayTimeout)
	_ = f.mustFail("one")
	f.pass(5 * time.Minute)
	f.without(f.server.Writes, func() { f.mustSay(f.mustFail("one").Error(), "correlation_id") })
	if f.client.Check(t.Context()) == nil {
		t.Error("the check passed")
	}
}

func TestNoHTMLOrMentionReachesAWorkNote(t *testing.T) {
	f := newFixture(t, serviceNow)
	f.ticketed()
	f.deliverFilled("[code]<b>x</b>[/code] [CoDe] @[admin]", 1)
	if note := f.only(false, 1).Comments[0]; note.Live != nil {
		t.Errorf("ServiceNow would act on %q in:\n%s", note.Live, note.Source)
	}
}
