package faults

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unstick-bot/unstick/remediate"
)

type side string

const (
	// before strikes a request that the server has not seen, and after one whose reply the replica has not seen.
	before side = "before"
	after  side = "after"
)

type fault struct {
	*kind
	side  side
	at    *step
	phase phase
}

func (f fault) String() string {
	text := fmt.Sprintf("%s %s %s", f.name, f.side, f.at.name)
	if f.phase == undoPhase {
		text += " of the undo"
	}
	return text
}

// suits reports whether the scenario has the fault's step, and whether the bot can be expected to withstand it there.
func (f fault) suits(s *scenario) bool {
	switch {
	case f.phase == undoPhase && s.undo == nil, f.at == replacement && s != restartTransfer, f.at == lastLook && !s.rereads:
		return false
	case f.phase == undoPhase && f.at == approvalShown && s.makeUndoDue != nil:
		return false
	case f.kind == contest && s.contest == nil, f.kind == editOtherField && s.editOtherField == nil, f.kind == unseenPod && s.crowd == nil:
		return false
	case f.kind == contest || f.kind == editOtherField:
		// Nothing can stop a write that is already on its way, unless the server checks it.
		return f.at != theWrite || s.conditional
	}
	return true
}

// everyFault lists each kind at each step where it can do harm.
func everyFault() (faults []fault) {
	add := func(kinds []*kind, side side, phase phase, steps ...*step) {
		for _, kind := range kinds {
			for _, at := range steps {
				faults = append(faults, fault{kind, side, at, phase})
			}
		}
	}
	for _, side := range []side{before, after} {
		add([]*kind{kill}, side, fixPhase, opening, cardIntent, cardPost, ticketIntent, ticketCreation, approvalStored, approvalShown, recheck,
			intentStored, intentShown, theWrite, replacement, saveStored, saveShown, verification, outcomeStored, outcomeShown, threadPost, cardEdit)
		add([]*kind{kill}, side, undoPhase, approvalShown, intentStored, theWrite, outcomeStored)
	}
	freezes := []*kind{shortFreeze, longFreeze}
	add(freezes, after, fixPhase, cardIntent, ticketIntent, approvalShown, intentStored, fence, lastLook, theWrite)
	add(freezes, after, undoPhase, fence)
	add([]*kind{apiRestart}, after, fixPhase, approvalShown, recheck, intentStored, theWrite, saveStored)
	add([]*kind{apiRestart}, after, undoPhase, theWrite)
	add([]*kind{brokenWatches, expiredWatches}, after, fixPhase, cardPost, approvalShown, theWrite)
	add([]*kind{stalledWatch}, after, fixPhase, approvalShown, intentStored, theWrite)
	// The check can begin as soon as the Incident has the approval, and no check sees a pod that comes after it.
	add([]*kind{unseenPod}, after, fixPhase, approvalStored)
	add([]*kind{unseenPod}, before, fixPhase, approvalShown)
	add([]*kind{droppedSocket, redelivery}, after, fixPhase, approvalShown, theWrite)
	add([]*kind{redelivery}, after, undoPhase, theWrite)
	add([]*kind{slackLimited, slackFailing}, before, fixPhase, cardPost, threadPost, cardEdit)
	add([]*kind{lostReply}, after, fixPhase, opening, cardPost, ticketCreation, approvalStored, approvalShown, intentStored, intentShown,
		theWrite, replacement, saveStored, threadPost)
	add([]*kind{lostReply}, after, undoPhase, theWrite)
	add([]*kind{expiredCredentials}, before, fixPhase, cardPost, recheck, theWrite, saveStored, verification)
	add([]*kind{fastLeader, slowLeader, fastStandby, slowStandby}, after, fixPhase, cardPost, approvalShown, theWrite)
	for _, phase := range []phase{fixPhase, undoPhase} {
		add([]*kind{contest, editOtherField}, after, phase, approvalShown, intentStored)
		add([]*kind{contest, editOtherField}, before, phase, theWrite)
	}
	add([]*kind{contest, editOtherField}, before, undoPhase, press)
	return faults
}

// faultsForEveryScenario are the faults that every scenario meets, since each action writes in its own way.
var faultsForEveryScenario = []fault{
	{kill, after, theWrite, fixPhase},
	{lostReply, after, theWrite, fixPhase},
	{longFreeze, after, fence, fixPhase},
}

// script is all that is chosen about a run.
type script struct {
	number int
	*scenario
	fault fault
}

func (s script) suffix() string { return fmt.Sprintf("-r%03d", s.number) }

func (s script) String() string { return fmt.Sprintf("run %d: %s, %s", s.number, s.name, s.fault) }

// plan returns the first runs of a seed. A run is the same however many are asked for.
func plan(seed uint64, count int) []script {
	random := rand.New(rand.NewPCG(seed, 0))
	var scripts []script
	for _, fault := range faultsForEveryScenario {
		for _, scenario := range scenarios {
			scripts = append(scripts, script{len(scripts) + 1, scenario, fault})
		}
	}
	for round := 0; len(scripts) < count; round++ {
		faults := everyFault()
		random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
		for _, fault := range faults {
			suitable := slices.DeleteFunc(slices.Clone(scenarios), func(s *scenario) bool { return !fault.suits(s) })
			scripts = append(scripts, script{len(scripts) + 1, suitable[random.IntN(len(suitable))], fault})
		}
		if round == 0 {
			for _, consented := range consentScripts() {
				consented.number = len(scripts) + 1
				scripts = append(scripts, consented)
			}
		}
	}
	return scripts[:count]
}

func TestTheFullPlanHasEveryActionAndEveryFault(t *testing.T) {
	actions, faults := map[string]bool{}, map[fault]bool{}
	for _, script := range plan(1, fullRuns) {
		actions[script.action], faults[script.fault] = true, true
	}
	for _, wanted := range consentScripts() {
		if !slices.ContainsFunc(plan(1, fullRuns), func(s script) bool { return s.scenario == wanted.scenario && s.fault == wanted.fault }) {
			t.Errorf("no run has %s, %s", wanted.name, wanted.fault)
		}
	}
	for _, action := range remediate.ActionNames() {
		if !actions[action] {
			t.Errorf("no run has action %s", action)
		}
	}
	for _, fault := range everyFault() {
		if !faults[fault] {
			t.Errorf("no run has %s", fault)
		}
	}
}

func TestASeedAndANumberNameOneRun(t *testing.T) {
	if diff := cmp.Diff(fmt.Sprint(plan(7, 500)[:fullRuns]), fmt.Sprint(plan(7, fullRuns))); diff != "" {
		t.Errorf("a longer plan begins differently:\n%s", diff)
	}
	if fmt.Sprint(plan(7, fullRuns)) == fmt.Sprint(plan(8, fullRuns)) {
		t.Error("two seeds give the same plan")
	}
}
