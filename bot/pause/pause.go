// Package pause lets an approver stop and resume changes, and says what a pause means for the instances that wait on a lifecycle hook.
package pause

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/bot/audit"
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/ledger"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/store"
	"github.com/unstick-bot/unstick/remediate"
)

// Switch pauses and resumes changes, and keeps the last read of the pause for all that leads to no write.
type Switch struct {
	Stored    *store.Pause
	Incidents *incidents.Store
	Ledger    *ledger.Store
	Policy    *remediate.Policy
	// Groups may be nil, and then nobody is in any group.
	Groups   remediate.Groups
	Router   notify.Router
	Clusters []string
	// LatestReport returns nil for a cluster that has not been diagnosed, or is not in the configuration.
	LatestReport func(cluster string) *remediate.Report
	// Changed is called when what may run has changed.
	Changed func()
	Audit   *audit.Log
	Log     *zap.Logger
	Now     func() time.Time

	// refreshing keeps a slow read from replacing a later one in last.
	refreshing sync.Mutex
	last       atomic.Pointer[store.PauseState]
}

// Pause stops every change but holds, until Resume. It does not narrow a pause that stops those too.
// The error is a sentence for the person.
func (s *Switch) Pause(ctx context.Context, user v1alpha1.Principal, reason string) error {
	if err := s.mayPause(ctx, user); err != nil {
		return err
	}
	if err := s.Stored.Begin(ctx, user, reason); err != nil {
		return fmt.Errorf("changes may not be paused: %w", err)
	}
	s.recordPause(ctx, user, reason)
	return nil
}

// PauseAll stops holds too, until Resume. The error is a sentence for the person.
func (s *Switch) PauseAll(ctx context.Context, user v1alpha1.Principal, reason string) error {
	if err := s.mayPause(ctx, user); err != nil {
		return err
	}
	if err := s.Stored.BeginAll(ctx, user, reason); err != nil {
		return fmt.Errorf("holds may not have stopped: %w", err)
	}
	s.recordPause(ctx, user, reason)
	return nil
}

func (s *Switch) audit(ctx context.Context, kind audit.Kind, user v1alpha1.Principal, detail string) {
	s.Audit.Write(ctx, remediate.Origin{}, audit.Record{Kind: kind, Who: []v1alpha1.Principal{user}, Detail: detail})
}

// recordPause audits the pause that is now in force. An earlier pause may make that wider than was asked for.
func (s *Switch) recordPause(ctx context.Context, user v1alpha1.Principal, reason string) {
	s.Refresh(ctx)
	detail := "holds go on"
	if s.State().StopsHolds {
		detail = strings.Join(append([]string{"holds are stopped too."}, s.DescribeHolds(s.Router.All())...), " ")
	}
	if reason != "" {
		detail = "reason: " + reason + "; " + detail
	}
	s.audit(ctx, audit.Pause, user, detail)
}

// Resume lifts the pause and nothing else, however often it is asked. The error is a sentence for the person.
func (s *Switch) Resume(ctx context.Context, user v1alpha1.Principal) error {
	if err := s.mayPause(ctx, user); err != nil {
		return err
	}
	if s.Policy.Paused {
		return errors.New("the configuration pauses changes; take policy.paused out of it")
	}
	ended, err := s.Stored.End(ctx)
	if err != nil {
		return fmt.Errorf("changes may not have resumed: %w", err)
	}
	if ended {
		s.audit(ctx, audit.Resume, user, "lifted the pause")
	}
	s.Refresh(ctx)
	return nil
}

// AutoSuspensions returns where auto is off after a change that did not work. It does no I/O.
func (s *Switch) AutoSuspensions() []remediate.AutoSuspension {
	return s.Ledger.Cached().AutoSuspensionsAt(s.Now())
}

// ResumeAuto lifts every auto suspension, and returns those that it lifted. A pause stays. The error is a sentence for the person.
func (s *Switch) ResumeAuto(ctx context.Context, user v1alpha1.Principal) (lifted []remediate.AutoSuspension, err error) {
	if err := s.mayPause(ctx, user); err != nil {
		return nil, err
	}
	err = s.Ledger.Update(ctx, func(ledger *remediate.Ledger) error {
		lifted, ledger.AutoSuspensions = ledger.AutoSuspensionsAt(s.Now()), nil
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("auto may not have resumed: %w", err)
	}
	s.audit(ctx, audit.Resume, user, "lifted any stop of auto")
	s.Changed()
	return lifted, nil
}

func (s *Switch) mayPause(ctx context.Context, user v1alpha1.Principal) error {
	err := s.Policy.ApproverOfAny(ctx, s.Groups, user)
	if refusal, refused := errors.AsType[remediate.NotApproverError](err); refused {
		refusal.Err = errors.New("only an approver can pause or resume changes")
		return refusal
	}
	return err
}

// Restrictions says in a few sentences what keeps changes from running now, or returns "". It does no I/O.
// It leaves out who paused them, so that a chat system can mention that person.
func (s *Switch) Restrictions() string {
	const dryRun = "This is a dry run: fixes are checked and never made (policy.dryRun)."
	pause := s.State()
	if pause.Reason == "" {
		if s.Policy.DryRun {
			return dryRun
		}
		return ""
	}
	paused := incidents.Sentence(text.Plain(text.Capitalize(cmp.Or(pause.Unsigned, pause.Reason)))).String()
	switch {
	case pause.StopsHolds:
		return paused + " Holds are stopped too, for as long as that lasts."
	case s.Policy.DryRun:
		return paused + " " + dryRun
	}
	return paused + " Only holds, which keep an instance waiting on its lifecycle hook, go on to their bound." +
		" /diagnose pause all stops those too."
}

// State returns the policy's pause if there is one, and otherwise the last read of the stored pause.
func (s *Switch) State() store.PauseState {
	if s.Policy.Paused {
		return remediate.PausedByPolicy
	}
	return ptr.Deref(s.last.Load(), store.PauseState{})
}

// Refresh reads the pause, and calls Changed if it has changed.
func (s *Switch) Refresh(ctx context.Context) {
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	pause, err := s.Stored.Read(ctx)
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		// A pause that cannot be read might stop holds too.
		pause = store.PauseState{Reason: "all changes wait until it can be seen whether they are paused: " + err.Error(), StopsHolds: true}
	}
	if pause != ptr.Deref(s.last.Swap(&pause), store.PauseState{}) {
		s.Log.Info("pause changed",
			zap.Bool("paused", pause.Reason != ""), zap.Bool("stopsHolds", pause.StopsHolds), zap.String("reason", pause.Reason))
		s.Changed()
	}
}
