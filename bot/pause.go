package bot

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/remediate"
)

// pauseShownWithin is how often the pause is read for the cards. A write reads it for itself.
const pauseShownWithin = 5 * time.Second

// Pause stops every change until Resume. The error is a sentence for the person.
func (b *Bot) Pause(ctx context.Context, user string) error {
	if err := b.mayPause(ctx, user); err != nil {
		return err
	}
	if err := b.pause.Begin(ctx, "by "+user+" from Slack"); err != nil {
		return fmt.Errorf("changes may not be paused: %w", err)
	}
	b.audit(ctx, remediate.Origin{}, auditRecord{Kind: auditPause, Who: []string{user}})
	b.showPause(ctx)
	return nil
}

// Resume lifts the pause and nothing else, however often it is asked. The error is a sentence for the person.
func (b *Bot) Resume(ctx context.Context, user string) error {
	if err := b.mayPause(ctx, user); err != nil {
		return err
	}
	if b.Policy.Paused {
		return errors.New("the configuration pauses changes; take policy.paused out of it")
	}
	ended, err := b.pause.End(ctx)
	if err != nil {
		return fmt.Errorf("changes may not have resumed: %w", err)
	}
	if ended {
		b.audit(ctx, remediate.Origin{}, auditRecord{Kind: auditResume, Who: []string{user}, Detail: "lifted the pause"})
	}
	b.showPause(ctx)
	return nil
}

// Setbacks returns where auto has stopped after a change that did not work. It does no I/O.
func (b *Bot) Setbacks() []remediate.Setback { return b.ledger.known().SetbacksAt(b.Now()) }

// ResumeAuto lifts every setback, and returns those that it lifted. A pause stays. The error is a sentence for the person.
func (b *Bot) ResumeAuto(ctx context.Context, user string) (lifted []remediate.Setback, err error) {
	if err := b.mayPause(ctx, user); err != nil {
		return nil, err
	}
	err = b.ledger.update(ctx, func(ledger *remediate.Ledger) error {
		lifted, ledger.Setbacks = ledger.SetbacksAt(b.Now()), nil
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("auto may not have resumed: %w", err)
	}
	b.audit(ctx, remediate.Origin{}, auditRecord{Kind: auditResume, Who: []string{user}, Detail: "lifted any stop of auto"})
	b.reconsiderAll()
	return lifted, nil
}

func (b *Bot) mayPause(ctx context.Context, user string) error {
	err := b.Policy.ApproverOfAny(ctx, b.Directory, user)
	if errors.Is(err, remediate.ErrNotApprover) {
		return errors.New("only an approver can pause or resume changes")
	}
	return err
}

// Restraint says in a sentence why no change can run now, or returns "". It does no I/O.
func (b *Bot) Restraint() string {
	switch paused := b.paused(); {
	case b.Policy.Paused:
		return "All changes are paused (policy.paused)."
	case paused != "":
		return sentence(strings.ToUpper(paused[:1]) + paused[1:])
	case b.Policy.DryRun:
		return "This is a dry run: fixes are checked and never made (policy.dryRun)."
	}
	return ""
}

// IsApprover reports whether the person may approve anything.
func (b *Bot) IsApprover(ctx context.Context, user string) bool {
	return b.Policy.ApproverOfAny(ctx, b.Directory, user) == nil
}

// paused returns what the last read of the pause said.
func (b *Bot) paused() string {
	if reason := b.pausedFor.Load(); reason != nil {
		return *reason
	}
	return ""
}

// showPause reads the pause, and has the cards drawn again if it has changed.
func (b *Bot) showPause(ctx context.Context) {
	reason, err := b.pause.Read(ctx)
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		reason = "all changes wait until it can be seen whether they are paused: " + err.Error()
	}
	if reason != b.paused() {
		b.pausedFor.Store(&reason)
		b.reconsiderAll()
	}
}

func (b *Bot) reconsiderAll() {
	for _, w := range b.watchers {
		w.lookAgain()
	}
	for _, incident := range b.incidents.All() {
		b.incidentChanged(incident.Name)
	}
}
