package faults

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/test/standin/slack"
)

// tell takes the problem from its start to its end, as the people in the channel would, whatever the fault does meanwhile.
func (r *run) tell() {
	if r.consent == byAuto {
		r.tellAuto()
		return
	}
	r.startReplicas()
	r.await("a card with the words: "+r.offer, func() bool { return r.button(fixPhase) != nil })
	// An incident that has ended gets no ticket.
	r.await("a ticket", func() bool { return slices.Contains(r.ticketTopics(), theProblem) })
	r.await("a bystander's press to be delivered", func() bool {
		offered := r.button(fixPhase)
		return offered != nil && offered.deliver(r.slack, bystander) == nil
	})

	success := "Fixed:"
	if r.holds {
		success = "Held:"
	}
	if r.pursue(fixPhase, success) && !r.lingers {
		r.await("the incident to end", func() bool { return r.says("Resolved") || r.says("Gone") })
	}
	if r.makeUndoDue != nil && r.seen.contestedAt.IsZero() {
		r.awaitPlannedUndo()
	} else if r.undo != nil && r.seen.contestedAt.IsZero() {
		if r.vacate != nil {
			r.vacate(r)
		}
		r.pursue(undoPhase, "Undone:")
	}
	if r.fault.kind == expiredWatches {
		r.await("a watch to expire", r.someWatchHasExpired)
	}
	r.watchFor(time.Second)
	r.await("the last approval to be taken up", r.noApprovalWaits)
}

func (r *run) noApprovalWaits() bool {
	incidents, err := incidentVersions(r.auditLog.of(r.suffix()))
	r.must(err)
	for _, versions := range incidents {
		if len(versions[len(versions)-1].Status.Approvals) > 0 {
			return false
		}
	}
	return true
}

func (r *run) says(phrase string) bool { return strings.Contains(r.channelText(), phrase) }

var leftAlone = regexp.MustCompile(`(?i)nothing was changed|Reverted:`)

// pursue approves as often as the card asks, until the channel tells of success.
// Once a person has changed what was approved, the phase is over when the bot has given way, and pursue returns false.
func (r *run) pursue(phase phase, success string) (succeeded bool) {
	var first *pressed
	r.await("the button to "+string(phase), func() bool {
		first = r.button(phase)
		return first != nil
	})
	faulty := phase == r.fault.phase
	if faulty && r.participant != nil {
		r.participant.awaitOthers()
	}
	r.mutex.Lock()
	r.phase = phase
	r.mutex.Unlock()
	if faulty && r.fault.at == press {
		r.deal(faultRequest{&exchange{}, make(chan struct{})})
	}
	r.pressAsApprover(first)

	cured := phase == undoPhase || r.cure == nil
	r.await("the channel to say "+success, func() bool {
		contested := !r.seen.contestedAt.IsZero()
		if offered := r.button(phase); offered != nil && (!contested || r.earlierPress(offered) != nil) {
			r.pressAsApprover(offered)
		}
		if !cured && r.cureIsDue() {
			r.cure(r)
			cured = true
		}
		succeeded = r.says(success)
		return succeeded || contested && leftAlone.MatchString(r.channelText())
	})
	if faulty {
		r.seeFaultThrough()
	}
	return succeeded
}

// cureIsDue holds the world's answer back until the replica that now leads has had the chance to claim success too soon.
func (r *run) cureIsDue() bool {
	const chance = 1500 * time.Millisecond
	now := r.now()
	if len(now.ledger.Entries) == 0 {
		return false
	}
	writes := r.writesSoFar()
	switch {
	case len(writes) == 0, r.scenario == restartTransfer && len(writes) == 1:
		return false
	case !now.chosen && slices.Contains([]*step{saveStored, saveShown, verification}, r.fault.at):
		return false
	case r.fault.causesFailover && now.chosen && (now.takenOverAt.IsZero() || time.Since(now.takenOverAt) < chance):
		return false
	}
	return time.Since(writes[len(writes)-1].at) > chance
}

// seeFaultThrough fails a run whose fault never came, so that no run passes without being tested.
func (r *run) seeFaultThrough() {
	r.await("the fault's moment", func() bool { return !r.now().struckAt.IsZero() })
	if r.fault.causesFailover {
		r.await("the other replica to take over", func() bool { return !r.now().takenOverAt.IsZero() })
	}
	switch r.fault.kind {
	case longFreeze:
		r.thaw()
	case redelivery:
		r.pressAgain()
	default:
		return
	}
	r.watchFor(3 * time.Second)
}

// pressed is a button on one copy of a card.
type pressed struct {
	card   slack.Message
	button slack.Button
	last   time.Time
}

func (p *pressed) deliver(workspace *slack.Server, user slack.User) error {
	_, err := workspace.ClickButton(user, p.card, p.button)
	return err
}

// button returns the phase's button as the channel now shows it, or nil. No other plan than the scenario's is ever approved.
func (r *run) button(phase phase) *pressed {
	for _, card := range r.cards() {
		for _, button := range card.Buttons() {
			if button.ActionID == string(phase) && (phase == undoPhase || strings.Contains(card.PlainText(), r.offer)) {
				return &pressed{card: card, button: button}
			}
		}
	}
	return nil
}

func (r *run) earlierPress(offered *pressed) *pressed {
	i := slices.IndexFunc(r.presses, func(earlier *pressed) bool { return earlier.button.Value == offered.button.Value })
	if i < 0 {
		return nil
	}
	return r.presses[i]
}

// pressAsApprover presses a button again if it is still there after a while, as a person would.
func (r *run) pressAsApprover(offered *pressed) {
	const again = 5 * time.Second
	if earlier := r.earlierPress(offered); earlier != nil {
		offered = earlier
	} else if r.consent == byTwo && !r.colleagueHasApproved(offered) {
		return
	} else {
		r.presses = append(r.presses, offered)
		r.seen.approvals = append(r.seen.approvals, approval{time.Now(), phase(offered.button.ActionID)})
	}
	if time.Since(offered.last) > again {
		offered.last = time.Now()
		r.send(offered)
	}
}

// pressAgain delivers every press so far once more.
func (r *run) pressAgain() {
	for _, earlier := range r.presses {
		r.send(earlier)
	}
}

// send does not wait for the acknowledgement, since the fault may come first. A press that is lost is made again.
func (r *run) send(button *pressed) {
	if r.consent == byCommand {
		r.typeApproval(button)
		return
	}
	r.pressing.Go(func() { _ = button.deliver(r.slack, onCall) })
}
