package ticket_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/test/people"
	"github.com/unstick-bot/unstick/test/standin/tracker"
)

func TestATicketFollowsItsIncident(t *testing.T) {
	inEachTracker(t, func(f *fixture) {
		f.ticketed()
		issue := f.only(false, 0)
		f.mustSay(issue.Title, "blocks 1 pod", "prod", "auto/app-of-auto")
		f.mustSay(issue.Body.Text, "The only node that fits is cordoned.", "one in cluster prod")
		if stored := f.ticket("one"); stored.Key == "" || stored.URL == "" {
			f.Errorf("the incident does not link to its ticket: %+v", stored)
		}

		f.change("one", func(incident *v1alpha1.Incident) {
			setCard(incident, channel, cardLink)
			setCard(incident, "C0ELSE", "https://acme.slack.com/other")
		})
		f.deliver("one")
		if diff := cmp.Diff([]string{cardLink}, f.only(false, 1).Comments[0].Live); diff != "" {
			f.Errorf("the link to the card:\n%s", diff)
		}

		f.change("one", func(incident *v1alpha1.Incident) {
			incident.Spec.FindingID, incident.Spec.Advice = "next", []v1alpha1.Advice{{Text: "Add a toleration.", Command: "kubectl edit deploy/web"}}
			f.add(incident, v1alpha1.Entry{Text: "The cause has changed: a taint."})
		})
		f.deliver("one")
		f.mustSay(f.only(false, 2).Comments[1].Text, "The cause has changed: a taint.", "Add a toleration.", "kubectl edit deploy/web")

		f.change("one", func(incident *v1alpha1.Incident) {
			incident.Status.Receipts = []v1alpha1.Receipt{{ID: "r7x", By: []v1alpha1.Principal{people.Slack("U0ONCALL"), people.Slack("U0OTHER")}, Outcome: v1alpha1.Fixed, StartedAt: metav1.NewTime(f.now()), EndedAt: new(metav1.NewTime(f.now()))}}
			f.add(incident, v1alpha1.Entry{Reason: v1alpha1.ReasonChangeStarted, Receipt: "r7x", Text: "Checked again and running, as change r7x."})
		})
		f.deliver("one")
		f.mustSay(f.only(false, 3).Comments[2].Text, "change r7x", "Approved by: On Call (Slack user U0ONCALL) and Slack user U0OTHER")

		f.end("one", v1alpha1.PhaseResolved)
		f.deliver("one")
		f.mustSay(f.only(true, 4).Comments[3].Text, "Resolved")

		f.recur("one")
		f.deliver("one")
		f.mustSay(f.only(false, 5).Comments[4].Text, "It has come back")
	})
}

func TestAttentionAndRewordingMakeNoCall(t *testing.T) {
	f := newFixture(t, jiraCloud)
	f.ticketed()
	f.without(f.server.Calls, func() {
		f.must(f.bot.Attention.Acknowledge(t.Context(), "one", people.Slack("U0OTHER")))
		f.must(f.bot.Attention.Snooze(t.Context(), "one", people.Slack("U0OTHER"), time.Hour))
		f.change("one", func(incident *v1alpha1.Incident) {
			incident.Spec.Summary, incident.Spec.AffectedCount = "Reworded.", 9
			f.add(incident, v1alpha1.Entry{Text: "Still stuck.", Notify: true})
		})
		f.deliver("one")
	})
}

func TestEachEndingIsToldAsItWas(t *testing.T) {
	for ending, want := range map[v1alpha1.Phase]struct{ says, reason string }{
		v1alpha1.PhaseResolved: {"Resolved", "completed"},
		v1alpha1.PhaseGone:     {"Gone, not fixed", "not_planned"},
		v1alpha1.PhaseLost:     {"Time ran out", "not_planned"},
		v1alpha1.PhaseMerged:   {"another incident still blocks", "not_planned"},
		v1alpha1.PhaseIgnored:  {"Ignored, not fixed", "not_planned"},
	} {
		t.Run(string(ending), func(t *testing.T) {
			f := newFixture(t, gitHub)
			f.ticketed()
			f.end("one", ending)
			f.deliver("one")
			issue := f.only(true, 1)
			f.mustSay(issue.Comments[0].Text, want.says)
			f.mustSay(issue.Reason, want.reason)
		})
	}
}

func TestWhoGetsATicket(t *testing.T) {
	snooze := &v1alpha1.Snooze{User: people.Slack("U0OTHER"), Until: metav1.NewTime(epoch.Add(time.Hour))}
	ended := &v1alpha1.Ending{Phase: v1alpha1.PhaseResolved, At: metav1.NewTime(epoch)}
	asked := []v1alpha1.DeliveryRecord{{Destination: v1alpha1.TicketTracker(""), RequestedBy: people.Slack("U0OTHER"), RequestedOn: "asked"}}
	for name, test := range map[string]struct {
		namespace string
		status    v1alpha1.Progress
		want      bool
	}{
		"a route with autoTicket":                  {"auto", v1alpha1.Progress{}, true},
		"not in a storm":                           {"auto", v1alpha1.Progress{Alerts: []v1alpha1.Alert{{Route: "auto", Grouping: v1alpha1.GroupedInStorm}}}, false},
		"a storm that its channel is not told of":  {"calm", v1alpha1.Progress{Alerts: []v1alpha1.Alert{{Route: "calm", Grouping: v1alpha1.GroupedInStorm}}}, true},
		"even while its channel has a backlog":     {"auto", v1alpha1.Progress{Alerts: []v1alpha1.Alert{{Route: "auto", Grouping: v1alpha1.GroupedInBacklog}}}, true},
		"not while snoozed":                        {"auto", v1alpha1.Progress{Alerts: []v1alpha1.Alert{{Route: "auto", Snooze: snooze}}}, false},
		"not what came and went":                   {"auto", v1alpha1.Progress{Ending: ended}, false},
		"not a route that waits for the button":    {"asked", v1alpha1.Progress{}, false},
		"not a route with no destination":          {"rest", v1alpha1.Progress{}, false},
		"not a route with another destination":     {"elsewhere", v1alpha1.Progress{}, false},
		"a request, even in a storm and snoozed":   {"asked", v1alpha1.Progress{Deliveries: asked, Alerts: []v1alpha1.Alert{{Route: "asked", Grouping: v1alpha1.GroupedInStorm, Snooze: snooze}}}, true},
		"a request whose incident has ended since": {"asked", v1alpha1.Progress{Deliveries: asked, Ending: ended}, true},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, jiraCloud)
			f.open("one", test.namespace)
			f.change("one", func(incident *v1alpha1.Incident) {
				status := &incident.Status
				status.Alerts, status.Ending = test.status.Alerts, test.status.Ending
				status.Deliveries = test.status.Deliveries
			})
			if !test.want {
				f.without(f.server.Calls, func() { f.deliver("one") })
				return
			}
			f.deliver("one")
			f.only(test.status.Ending != nil, 0)
		})
	}
}

func TestWhatIsNewsToATeamGetsAComment(t *testing.T) {
	f := newFixture(t, jiraCloud)
	f.ticketed()
	for i, reason := range []v1alpha1.Reason{v1alpha1.ReasonGrown, v1alpha1.ReasonSpread, v1alpha1.ReasonEscalated, v1alpha1.ReasonStoppedFlapping} {
		f.change("one", func(incident *v1alpha1.Incident) {
			f.add(incident, v1alpha1.Entry{Reason: reason, Route: "auto", Notify: true, Text: "It is worse."})
		})
		f.deliver("one")
		f.only(false, i+1)
	}
}

func TestATicketStaysClosedWhenItsIncidentReopensForAnotherTeam(t *testing.T) {
	f := newFixture(t, jiraCloud)
	f.ticketed()
	f.end("one", v1alpha1.PhaseResolved)
	f.deliver("one")
	f.recur("one")
	f.change("one", func(incident *v1alpha1.Incident) {
		status, ended := &incident.Status, &incident.Status.OpenedAt
		status.Routings = []v1alpha1.Routing{{Route: "asked", Namespaces: []string{"asked"}}}
		status.Alerts = []v1alpha1.Alert{{Route: "auto", LeftAt: ended, EndedAt: ended}, {Route: "asked"}}
	})
	f.deliver("one")
	f.only(true, 1)

	// An earlier release had one ticket for all routes.
	f.change("one", func(incident *v1alpha1.Incident) { incident.Status.AlertOf("asked").SharesTicket = true })
	f.deliver("one")
	f.only(false, 2)
}

func TestEachRouteOfASharedIncidentHasATicketThatShowsOneTeam(t *testing.T) {
	f := newFixture(t, jiraCloud)
	otherServer, otherClient := f.serve(gitHub)
	f.open("one", "asked", "elsewhere")
	f.must(f.bot.Attention.RequestTicket(t.Context(), "one", people.Slack("U0OTHER"), routes.Named("asked")))
	f.deliver("one")

	// The incident is routed away from the ticket's team, which must not come to see the other's objects.
	f.change("one", func(incident *v1alpha1.Incident) {
		incident.Spec.FindingID, incident.Status.Routings = "next", incident.Status.Routings[1:]
	})
	f.deliver("one")
	issue := f.only(false, 1)
	f.mustSay(issue.Body.Text, "app-of-asked", "Slack user U0OTHER")
	f.mustNotSay(issue.Title+issue.Body.Source+issue.Comments[0].Source, "elsewhere")

	f.use("other", otherClient)
	f.deliver("one")
	theirs := otherServer.Issues()
	if len(theirs) != 1 {
		t.Fatalf("want a ticket for the other team, got %+v", theirs)
	}
	f.mustSay(theirs[0].Body.Text, "app-of-elsewhere")
	f.mustNotSay(theirs[0].Title+theirs[0].Body.Source, "app-of-asked", "U0OTHER")
}

func TestATicketThatAnEarlierReleaseOpenedServesAllItsRoutes(t *testing.T) {
	f := newFixture(t, jiraCloud)
	otherServer, otherClient := f.serve(gitHub)
	f.open("one", "auto", "elsewhere")
	f.deliver("one")
	f.change("one", func(incident *v1alpha1.Incident) { incident.Status.Alerts = nil })
	f.use("other", otherClient)
	f.without(otherServer.Calls, func() { f.deliver("one") })
}

func TestARouteThatLeftTheConfigurationSeesNoMoreThanItDid(t *testing.T) {
	f := newFixture(t, jiraCloud)
	f.open("one", "auto", "rest")
	f.deliver("one")
	f.change("one", func(incident *v1alpha1.Incident) {
		incident.Spec.FindingID = "next"
		changeTicket(incident, func(record *v1alpha1.DeliveryRecord) { record.Audience.Route = "removed" })
		incident.Status.Routings[0].Route, incident.Status.Alerts[0].Route = "removed", "removed"
	})
	f.deliver("one")
	comment := f.only(false, 1).Comments[0].Text
	f.mustSay(comment, "app-of-auto")
	f.mustNotSay(comment, "app-of-rest")
}

func TestALaterIncidentReopensTheTicket(t *testing.T) {
	inEachTracker(t, func(f *fixture) {
		f.open("one", "asked")
		f.must(f.bot.Attention.RequestTicket(f.Context(), "one", people.Slack("U0OTHER"), routes.Named("asked")))
		f.deliver("one")
		f.end("one", v1alpha1.PhaseResolved)
		f.deliver("one")

		f.pass(24 * time.Hour)
		f.open("two", "asked")
		f.deliver("two")
		f.mustSay(f.only(false, 2).Comments[1].Text, "It has come back", "two in cluster prod")
		if one, two := f.ticket("one"), f.ticket("two"); one.URL != two.URL {
			f.Errorf("the incidents link to %q and %q", one.URL, two.URL)
		}
		f.note("one", "Undone.")
		f.without(f.server.Calls, func() { f.deliver("one") })

		f.end("two", v1alpha1.PhaseResolved)
		f.deliver("two")
		f.open("three", "asked")
		f.deliver("three")
		f.only(false, 4)
	})
}

func TestATicketThatWasNotYetClosedPassesOnOpen(t *testing.T) {
	f := newFixture(t, gitHub)
	f.ticketed()
	f.end("one", v1alpha1.PhaseResolved)
	f.open("two", "auto")
	f.deliver("two")
	f.deliver("one")
	f.only(false, 1)
}

func TestAnotherTeamsRecurrenceLeavesTheTicketClosed(t *testing.T) {
	f := newFixture(t, gitHub)
	f.ticketed()
	f.end("one", v1alpha1.PhaseResolved)
	f.deliver("one")
	f.open("two", "asked")
	f.without(f.server.Calls, func() { f.deliver("two") })
}

func TestWhatAPersonClosedMovedOrDeletedIsLeftAlone(t *testing.T) {
	for name, act := range map[string]func(*tracker.Issue){
		"closed":  func(issue *tracker.Issue) { issue.Closed = true },
		"moved":   func(issue *tracker.Issue) { issue.Moved = true },
		"deleted": func(issue *tracker.Issue) { issue.Deleted = true },
	} {
		t.Run(name, func(t *testing.T) {
			inEachTracker(t, func(f *fixture) {
				f.ticketed()
				f.server.Edit(1, act)
				f.without(f.server.Writes, func() {
					f.note("one", "Fixed.")
					f.deliver("one")
					f.end("one", v1alpha1.PhaseResolved)
					f.deliver("one")
					f.recur("one")
					f.deliver("one")
					f.end("one", v1alpha1.PhaseResolved)
					f.deliver("one")
				})
				f.open("two", "auto")
				f.deliver("two")
				if issues := f.server.Issues(); len(issues) != 2 || len(issues[0].Comments) > 0 {
					f.Errorf("want a later incident to get a ticket of its own, got %+v", issues)
				}
			})
		})
	}
}

func TestATicketDeletedAfterItWasClosedIsNotInherited(t *testing.T) {
	f := newFixture(t, jiraCloud)
	f.ticketed()
	f.end("one", v1alpha1.PhaseResolved)
	f.deliver("one")
	f.server.Edit(1, func(issue *tracker.Issue) { issue.Deleted = true })
	f.open("two", "auto")
	f.deliver("two")
	f.mustSay(f.ticket("two").Key, "OPS-2")
}

func TestWhatAPersonReopenedIsTheirsToClose(t *testing.T) {
	inEachTracker(t, func(f *fixture) {
		f.ticketed()
		f.end("one", v1alpha1.PhaseResolved)
		f.deliver("one")
		f.server.Edit(1, func(issue *tracker.Issue) { issue.Closed = false })
		f.recur("one")
		f.deliver("one")
		f.end("one", v1alpha1.PhaseResolved)
		f.deliver("one")
		f.only(false, 3)
	})
}

func TestAnUnrelatedIssueWithTheSameKeyIsNotTouched(t *testing.T) {
	inEachTracker(t, func(f *fixture) {
		f.ticketed()
		f.change("one", func(incident *v1alpha1.Incident) {
			changeTicket(incident, func(record *v1alpha1.DeliveryRecord) { record.ID = "from-the-tracker-of-an-earlier-configuration" })
		})
		f.end("one", v1alpha1.PhaseResolved)
		f.without(f.server.Writes, func() { f.deliver("one") })
	})
}

func TestATicketHearsThatItsFixWasReverted(t *testing.T) {
	f := newFixture(t, jiraCloud)
	f.ticketed()
	f.change("one", func(incident *v1alpha1.Incident) {
		now := metav1.NewTime(f.now())
		incident.Status.Receipts = []v1alpha1.Receipt{{ID: "r7x", Outcome: v1alpha1.Fixed, EndedAt: &now, RevertedAt: &now}}
		f.add(incident, v1alpha1.Entry{Reason: v1alpha1.ReasonChangeReverted, Receipt: "r7x", Text: "Reverted: something else has put back change r7x.", Notify: true})
	})
	f.deliver("one")
	f.mustSay(f.only(false, 1).Comments[0].Text, "put back change r7x")
}
