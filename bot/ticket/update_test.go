package ticket_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/test/people"
	"github.com/unstick-bot/unstick/test/standin/tracker"
)

func TestALostReplyMakesNoSecondTicket(t *testing.T) {
	inEachTracker(t, func(f *fixture) {
		f.server.File("an older issue")
		f.server.Edit(f.server.File("a deleted one"), func(issue *tracker.Issue) { issue.Deleted = true })
		f.open("one", "auto")
		f.server.DropNextReply(tracker.CreateIssue)
		_ = f.mustFail("one")
		for range 120 {
			f.server.File("a newer issue")
		}
		f.pass(5 * time.Minute)
		f.use("ops", f.client)
		f.deliver("one")
		f.only(false, 0)
		f.mustSay(f.ticket("one").Key, "3")
	})
}

func TestALostReplyMakesNoSecondComment(t *testing.T) {
	inEachTracker(t, func(f *fixture) {
		f.ticketed()
		f.server.Edit(1, func(issue *tracker.Issue) { issue.Comments = make([]tracker.Content, 130) })
		f.note("one", "The first.")
		f.server.DropNextReply(tracker.CreateComment)
		_ = f.mustFail("one")
		f.note("one", "The second.")
		f.pass(5 * time.Minute)
		f.deliver("one")
		comments := f.only(false, 132).Comments
		f.mustSay(comments[130].Text, "The first.")
		f.mustSay(comments[131].Text, "The second.")
		f.mustNotSay(comments[131].Text, "The first.")
	})
}

func TestAWriteOfUnknownEffectIsRepeatedOnlyOnceItCanNoLongerLand(t *testing.T) {
	inEachTracker(t, func(f *fixture) {
		failThenWait := func(method tracker.Method) {
			f.server.FailNext(method, http.StatusGatewayTimeout)
			_ = f.mustFail("one")
			f.pass(59 * time.Second)
			f.without(f.server.Writes, func() { _ = f.mustFail("one") })
			f.pass(time.Second)
			f.deliver("one")
		}
		f.open("one", "auto")
		failThenWait(tracker.CreateIssue)
		f.note("one", "Fixed.")
		failThenWait(tracker.CreateComment)
		f.only(false, 1)
	})
}

func TestAFailedSearchIsNoProofThatNothingWasMade(t *testing.T) {
	inEachTracker(t, func(f *fixture) {
		f.open("one", "auto")
		f.server.DropNextReply(tracker.CreateIssue)
		_ = f.mustFail("one")
		f.pass(5 * time.Minute)
		f.server.FailNext(tracker.ListIssues, http.StatusServiceUnavailable)
		_ = f.mustFail("one")
		f.badToken = true
		_ = f.mustFail("one")
		f.badToken = false
		f.deliver("one")
		f.only(false, 0)
	})
}

func TestNothingIsSentUntilTheIntentIsStored(t *testing.T) {
	f := newFixture(t, gitHub)
	f.open("one", "auto")
	f.server.BeforeNext(tracker.GetProject, func() { f.kube.Refuse("incidents", http.StatusForbidden) })
	f.without(f.server.Writes, func() { _ = f.mustFail("one") })
}

func TestALeaderThatHasBeenReplacedWritesNothing(t *testing.T) {
	f := newFixture(t, gitHub)
	f.ticketed()
	f.note("one", "Fixed.")
	f.open("two", "auto")
	f.replaced.Store(true)
	f.without(f.server.Writes, func() {
		_ = f.mustFail("one")
		_ = f.mustFail("two")
	})
}

func TestARequestDuringCreationMakesNoSecondTicket(t *testing.T) {
	f := newFixture(t, gitHub)
	f.open("one", "auto", "elsewhere")
	f.server.BeforeNext(tracker.CreateIssue, func() {
		if err := f.bot.Attention.RequestTicket(t.Context(), "one", people.Slack("U0OTHER"), routes.Named("auto")); err != nil {
			t.Error(err)
		}
	})
	stale := f.delivery(f.bot.Incident("one"))
	f.deliver("one")
	f.without(f.server.Writes, func() {
		if err := f.notifier.Notify(t.Context(), stale); err == nil {
			t.Error("a delivery from before the ticket was made succeeded")
		}
	})
	f.only(false, 0)
	f.mustSay(f.ticket("one").Audience.Route, "auto")
}

func TestTheBotsOwnCloseIsNotTakenForAPersons(t *testing.T) {
	inEachTracker(t, func(f *fixture) {
		f.ticketed()
		f.end("one", v1alpha1.PhaseResolved)
		f.server.DropNextReply(tracker.ChangeState)
		_ = f.mustFail("one")
		f.recur("one")
		f.server.DropNextReply(tracker.ChangeState)
		_ = f.mustFail("one")
		f.end("one", v1alpha1.PhaseResolved)
		f.deliver("one")
		f.only(true, 2)
	})
}

func TestARateLimitRestsEveryTicket(t *testing.T) {
	for asked, wait := range map[time.Duration]time.Duration{7 * time.Second: 7 * time.Second, 0: time.Minute} {
		t.Run(asked.String(), func(t *testing.T) {
			inEachTracker(t, func(f *fixture) {
				f.open("one", "auto")
				f.open("two", "auto")
				f.server.LimitNext(tracker.CreateIssue, asked)
				_ = f.mustFail("one")
				f.pass(wait - time.Second)
				f.without(f.server.Calls, func() {
					_ = f.mustFail("one")
					_ = f.mustFail("two")
				})
				if failure := f.ticket("one").Failure; failure != "" {
					f.Errorf("a rate limit is shown as a failure: %s", failure)
				}
				f.pass(time.Second)
				f.deliver("one")
				f.only(false, 0)
			})
		})
	}
}

func TestABadTokenIsShownUntilItIsMendedAndLosesNothing(t *testing.T) {
	inEachTracker(t, func(f *fixture) {
		f.ticketed()
		f.badToken = true
		f.end("one", v1alpha1.PhaseResolved)
		_ = f.mustFail("one")
		f.mustSay(f.ticket("one").Failure, "401", "replace")
		f.badToken = false
		f.deliver("one")
		f.only(true, 1)
		if failure := f.ticket("one").Failure; failure != "" {
			f.Errorf("the failure stays: %s", failure)
		}
	})
}

func TestARefusedCommentDoesNotKeepATicketOpen(t *testing.T) {
	f := newFixture(t, jiraCloud)
	f.ticketed()
	f.end("one", v1alpha1.PhaseResolved)
	f.server.FailNext(tracker.CreateComment, http.StatusRequestEntityTooLarge)
	_ = f.mustFail("one")
	f.only(true, 0)
	f.deliver("one")
	f.only(true, 1)
}

func TestATokenReachesNoErrorAndFollowsNoRedirect(t *testing.T) {
	inEachTracker(t, func(f *fixture) {
		elsewhere, _ := f.serve(gitHub)
		f.open("one", "auto")
		f.server.AnswerNext(tracker.CreateIssue, tracker.Reply{Status: http.StatusTemporaryRedirect, Header: map[string]string{"Location": elsewhere.URL + "/api/v3/repos/acme/ops/issues"}})
		f.without(elsewhere.Calls, func() { _ = f.mustFail("one") })
		f.mustSay(f.ticket("one").Failure, "307", ".url")

		f.badToken = true
		echo := "no such token: " + wrongKey
		f.server.AnswerNext(tracker.GetProject, tracker.Reply{Status: http.StatusUnauthorized, Body: map[string]any{"message": echo, "errorMessages": []string{echo}}})
		message := f.mustFail("one").Error() + f.ticket("one").Failure
		f.mustSay(message, "no such token")
		f.mustNotSay(message, wrongKey)
	})
}
