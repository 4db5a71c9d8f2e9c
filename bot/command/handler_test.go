package command

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/bot/command/grammar"
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
)

func TestEachCallerSeesTheirOwnNamespaces(t *testing.T) {
	f := newFixture(t)
	f.says(f.ask(approver, ""), "2 problems", "cart", "vault", "!left out")
	f.says(f.ask(shopper, ""), "1 problem", "shop/cart", "other teams is left out", "!bank", "!vault")
	f.says(f.ask(callerIn("lobby", "banker"), ""), "1 problem", "bank/vault", "!shop", "!cart")
	f.says(f.ask(stranger, ""), "answers its approvers", "!problem")
	f.says(f.ask(shopper, "incidents"), "1 open incident", "in-shop", "stuck 60 min", "!bank")
	f.says(f.ask(shopper, "report"), "The last 7 days", "1 problem", "1 still open", "Stuck longest")
	f.says(f.Report(t.Context(), room("platform")), "No incidents.")
	f.says(f.ask(shopper, "status"), "Cluster prod", "watched", "!archived", "!bucket")
	f.says(f.ask(approver, "status"), "Changes are not paused", "2 to deliver. It is archived.", "Cannot see a bucket")
}

func TestTheAccessSettingDecidesWhoIsServed(t *testing.T) {
	for access, want := range map[Access]string{ForApprovers: "only its approvers", ForEveryone: "2 problems", ForRouted: "1 problem"} {
		f := newFixture(t, func(config *Config) { config.Access = access })
		f.says(f.ask(shopper, ""), want)
		f.says(f.ask(approver, ""), "2 problems")
	}
}

func TestAFailedMembershipLookupGrantsNothing(t *testing.T) {
	f := newFixture(t, func(config *Config) {
		config.IsMember = func(context.Context, v1alpha1.Destination, v1alpha1.Principal) (bool, error) {
			return true, errors.New("timed out")
		}
	})
	f.says(f.ask(stranger, ""), "could not find out which channels", "!problem")
	f.says(f.ask(shopper, ""), "shop/cart", "could not be listed", "!bank")
}

func TestAnotherTeamsObjectLooksLikeOneThatDoesNotExist(t *testing.T) {
	with := newFixture(t)
	without := newFixture(t, func(config *Config) {
		documents := slices.DeleteFunc(strings.Split(twoTeams, "---"), func(document string) bool { return strings.Contains(document, "bank") })
		config.Clusters = []Cluster{&fakeCluster{name: "prod", objects: loadCluster(t, strings.Join(documents, "---"))}}
	})
	without.bot.stored = without.bot.stored[:1]
	for _, typed := range []string{"vault", "vautl", "pod/vault -n bank", "bank/web", "-n bank", "-n bnak", "in-bank", "incidents -n bank", "report -n bank"} {
		if hidden, absent := plainText(with.ask(shopper, typed)), plainText(without.ask(shopper, typed)); hidden != absent {
			t.Errorf("%q, hidden:\n%s\nabsent:\n%s", typed, hidden, absent)
		}
	}
}

func TestASuggestionIsAButtonThatAsksAgain(t *testing.T) {
	f := newFixture(t)
	for typed, want := range map[string]string{"crat": "1 problem for pod shop/cart", "incidents -n shpo": "1 open incident"} {
		answer := f.ask(shopper, typed)
		f.says(answer, noMatch, didYouMean)
		response := f.press(shopper, buttons(answer.Blocks)[0].Request)
		if f.says(response.Answer, want); !response.Replaces {
			t.Errorf("%q: the new answer does not replace the old", typed)
		}
	}
}

func TestAnAmbiguousNameGivesChoicesAndAnUnsyncedClusterIsNamed(t *testing.T) {
	f := newFixture(t, func(config *Config) { config.Clusters = append(config.Clusters, &fakeCluster{name: "staging"}) })
	f.says(f.ask(approver, "web"), "2 things are named web", "pod bank/web · prod", "No answer from staging")
	f.says(f.ask(approver, "nope"), "but not everything could be seen", "No answer from staging")
	f.says(f.ask(approver, "kubectl get pods --context context-of-prod"), "2 problems", "!staging")
	f.says(f.ask(approver, "--cluster prdo"), `no cluster is named "prdo"`, "nearest name is prod")
}

func TestLikeFindingsShareARowThatOpensIntoPages(t *testing.T) {
	objects := twoTeams
	for i := range 12 {
		objects += oversizedPod("shop", "large-"+strconv.Itoa(i))
	}
	f := newFixture(t, func(config *Config) {
		config.Clusters = []Cluster{&fakeCluster{name: "prod", objects: loadCluster(t, objects)}}
	})
	folded := f.ask(shopper, "")
	f.says(folded, "13 like problems", "Show all 13", "!bank")
	// A renderer may have room for only part of a page.
	const room = 5
	seen := map[grammar.Request]bool{}
	for next := &buttons(folded.Blocks)[0]; next.Label != "First page"; {
		answer := f.press(shopper, next.Request).Answer
		f.says(answer, "!bank")
		list := answer.Blocks[0].(List)
		shown := list.Items[:min(room, len(list.Items))]
		for _, button := range buttons(slices.Concat(shown...)) {
			seen[button.Request] = true
		}
		_, next = list.Rest(len(shown))
	}
	if len(seen) != 13 {
		t.Errorf("the pages held %d findings, want 13", len(seen))
	}
	f.says(f.press(shopper, grammar.Query{Like: grammar.Likeness{Cause: "gone"}}).Answer, "13 problems")
}

func TestIncidentsAreListedByDeadlineAndThenSeverity(t *testing.T) {
	f := newFixture(t)
	first := func() grammar.Request { return buttons(f.ask(approver, "incidents").Blocks)[0].Request }
	shop, bank := &f.bot.stored[0].Spec, &f.bot.stored[1].Spec
	shop.Severity, bank.Severity, bank.AffectedCount = v1alpha1.SeverityCritical, v1alpha1.SeverityInfo, 50
	if got := first(); got != (grammar.IncidentDetails{Incident: "in-shop"}) {
		t.Errorf("got %v before the critical incident", got)
	}
	bank.Deadline = &v1alpha1.Deadline{At: *incidents.Stamp(f.now.Add(time.Minute))}
	if got := first(); got != (grammar.IncidentDetails{Incident: "in-bank"}) {
		t.Errorf("got %v before the incident with a deadline", got)
	}
}

func TestASectionOfTheReportOpensInFull(t *testing.T) {
	f := newFixture(t)
	for i := range maxLines {
		incident := f.bot.stored[0].DeepCopy()
		incident.Spec.FindingID += strconv.Itoa(i)
		f.bot.stored = append(f.bot.stored, incident)
	}
	section := f.ask(shopper, "report").Blocks[2].(Bullets)
	list := f.press(shopper, section.All.Request).Answer.Blocks[3].(List)
	if rest, next := list.Rest(len(list.Items)); rest != "And 1 more." || next == nil {
		t.Errorf("got %q and the button %v", rest, next)
	}
}

func TestWhatACardPrintsCanBeLookedUp(t *testing.T) {
	f := newFixture(t)
	f.bot.stored[0].Spec.Affected = []state.Ref{{Kind: state.InstanceKind, Name: "i-0a"}}
	for _, typed := range []string{"in-shop", "Incident in-shop", "i-0a", "instance i-0a"} {
		f.says(f.ask(shopper, typed), "Incident in-shop", "A taint blocks a pod")
		f.says(f.ask(banker, typed), noMatch, "!taint")
	}
	f.says(f.ask(shopper, "prod"), "shop/cart", "!bank")
	id := buttons(f.ask(shopper, "cart").Blocks)[0].Request.(grammar.FindingDetails).ID
	f.says(f.ask(shopper, id), "shop/cart")
	f.says(f.ask(banker, id), noMatch, "!cart")
}

func TestAMistypedSubcommandGetsASuggestionAndChangesNothing(t *testing.T) {
	f := newFixture(t)
	f.says(f.press(approver, buttons(f.ask(approver, "incidnets -n shop").Blocks)[0].Request).Answer, "1 open incident")
	for _, typed := range []string{"puase", "puase all"} {
		answer := f.ask(approver, typed)
		if f.says(answer, "Did you mean /diagnose pause? Nothing was changed."); len(buttons(answer.Blocks)) > 0 {
			t.Errorf("%q got a button", typed)
		}
	}
	f.called()
}

func TestEachPauseCommandReachesTheBotOnce(t *testing.T) {
	f := newFixture(t)
	for _, typed := range []string{"pause", "pause all", "resume", "resume-auto"} {
		f.ask(approver, typed)
		f.called(typed + " approver")
	}
	f.ask(approver, "pause Node upgrade")
	f.called("pause approver Node upgrade")
	f.says(f.ask(approver, "pause al"), "nothing was paused", "/diagnose pause all")
	f.called()
	f.bot.err = errors.New("only an approver can pause")
	f.says(f.ask(shopper, "pause"), "That did not work: only an approver can pause.")
}

func TestARejectedCallerGetsOnlyHelp(t *testing.T) {
	f, guest := newFixture(t), approver
	guest.Rejected = errGuest
	f.says(f.ask(guest, "help"), "Ask why something is stuck")
	for _, typed := range []string{"", "status", "pause"} {
		f.says(f.ask(guest, typed), errGuest.Error(), "!prod")
	}
	if errs := f.Submit(t.Context(), guest, "in-shop", v1alpha1.Choice{}); !strings.Contains(errs.Path, errGuest.Error()) {
		t.Errorf("the form got %+v", errs)
	}
	f.called()
	for _, request := range []grammar.Request{grammar.Approve{Incident: "in-shop"}, grammar.IncidentDetails{Incident: "in-shop"}, grammar.Query{}} {
		f.says(f.press(guest, request).Answer, "Nothing was changed", errGuest.Error())
		f.called("audit approver")
	}
}
