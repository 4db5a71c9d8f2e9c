package remediate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/store"
	"github.com/unstick-bot/unstick/remediate/internal/action"
)

// Executor makes every change, in five steps: (1) the policy allows it, (2) it is approved, (3) a fresh plan is the same,
// (4) the intent is recorded and the write made, (5) the effect is verified.
type Executor struct {
	Policy *Policy
	Now    func() time.Time
	// Groups may be nil, and then nobody is in any group.
	Groups Groups
	// Paused reads the pause live. It is nil where there is no bot to pause.
	Paused func(context.Context) (store.PauseState, error)
	// Fence is nil where no other process could take over.
	Fence Fence

	// admitMu makes the last check of budgets and pending changes atomic with storing the receipt that counts against them.
	admitMu sync.Mutex
	// writesInFlight holds the hash of each plan whose write has not returned yet.
	writesInFlight sync.Map
}

// Fence confirms that this process may write, and returns a context that ends before another process could take over.
type Fence func(context.Context) (context.Context, context.CancelFunc, error)

// Request asks for one change.
type Request struct {
	Cluster *Cluster
	Journal Journal
	// Offer is what the people were shown. It is compared with a fresh plan, and is never itself written.
	Offer   v1alpha1.Offer
	Consent Consent
}

// writeAttempts bounds how often a write that met a conflict is checked and tried again.
// A kubelet's status report is enough to change its node's resource version.
const writeAttempts = 3

// writeTimeout bounds all the attempts together.
const writeTimeout = 2 * time.Minute

// Start takes a change through the guards and makes the write. Advance then follows it to its outcome.
// If there is no receipt, nothing was written.
func (e *Executor) Start(ctx context.Context, request Request) (*v1alpha1.Receipt, error) {
	offer, target, err := e.check(ctx, request)
	if err != nil {
		return nil, err
	}
	if e.Policy.DryRun { // guard: dry run
		return nil, refuse(DryRun, "this is a dry run (policy.dryRun). %s", DescribeDryRun(offer))
	}
	if _, taken := e.writesInFlight.LoadOrStore(offer.Plan.Hash(), true); taken {
		return nil, refuse(NotAllowed, "another change to %s is under way", offer.Plan.Target)
	}
	defer e.writesInFlight.Delete(offer.Plan.Hash())
	receipt, err := e.recordIntent(ctx, request, offer, target.Replacement)
	if err != nil {
		return nil, err
	}

	// Once the intent is stored, a shutdown waits for the write, so that its outcome is known.
	ctx = context.WithoutCancel(ctx)
	switch operation, err := e.write(ctx, request, offer, target); {
	case err == nil && receipt.Replacing():
		// It is still being written until Advance has put the replacement in place.
	case err == nil:
		receipt.Outcome, receipt.Operation = v1alpha1.Verifying, operation
	case outcome.IsRefused(err):
		e.end(receipt, v1alpha1.Failed, text.Sprintf("nothing was changed: %s", err))
	default:
		receipt.Detail, receipt.UnansweredAt = text.Sprintf("the write got no clear answer: %s", err), new(metav1.NewTime(e.Now()))
	}
	return receipt, request.Journal.Save(ctx, receipt)
}

// DescribeDryRun says what a dry run of the offer stands for.
func DescribeDryRun(offer *v1alpha1.Offer) text.Text {
	change := text.Sprintf("%s (%s)", offer.Summary, DescribeChanges(offer.Plan))
	return "The change would have been to " + offer.Restrict(change) + "."
}

// DescribeChanges gives each of the plan's fields, before and after.
func DescribeChanges(plan v1alpha1.Plan) string {
	var fields []string
	for _, change := range plan.Changes {
		fields = append(fields, fmt.Sprintf("%s: %s → %s", change.Field, cmp.Or(change.Before, "not set"), cmp.Or(change.After, "not set")))
	}
	return strings.Join(fields, "; ")
}

// Check runs the guards that come before a write, and changes nothing.
func (e *Executor) Check(ctx context.Context, request Request) error {
	_, _, err := e.check(ctx, request)
	return err
}

// check is steps 1 to 3. It returns the fresh offer, which has also passed steps 1 and 2 itself.
func (e *Executor) check(ctx context.Context, request Request) (*v1alpha1.Offer, action.Live, error) {
	if _, _, err := e.admit(ctx, request, &request.Offer); err != nil {
		return nil, action.Live{}, err
	}
	offer, target, err := e.recheck(ctx, request)
	if err == nil {
		_, _, err = e.admit(ctx, request, offer)
	}
	return offer, target, err
}

// admit is steps 1 and 2: allowed, and approved.
func (e *Executor) admit(ctx context.Context, request Request, offer *v1alpha1.Offer) (history History, by []v1alpha1.Principal, err error) {
	if offer.Plan.Cluster != request.Cluster.Name() { // guard: plan's cluster
		return nil, nil, refuse(NotAllowed, "the plan is for cluster %s, not %s", offer.Plan.Cluster, request.Cluster.Name())
	}
	if history, err = request.Journal.History(ctx); err != nil {
		return nil, nil, err
	}
	if err := e.Policy.Allowed(offer, history, e.Now()); err != nil {
		return nil, nil, err
	}
	if earlier := history.RevertedBefore(offer); request.Consent.Auto && earlier != nil { // guard: auto and a reverted change
		return nil, nil, refuse(NotApproved, "something put back change %s, so auto does not make it again", earlier.ID)
	}
	by, err = e.checkPauseAndApprovals(ctx, offer, request.Consent)
	return history, by, err
}

// checkPauseAndApprovals reads what people can change at any moment: the pause, and who is an approver.
// If either cannot be read, the change stops.
func (e *Executor) checkPauseAndApprovals(ctx context.Context, offer *v1alpha1.Offer, consent Consent) (by []v1alpha1.Principal, err error) {
	if e.Paused != nil {
		pause, err := e.Paused(ctx)
		if err != nil { // guard: unreadable pause
			return nil, fmt.Errorf("cannot tell whether changes are paused: %w", err)
		}
		if reason := BarredByPause(pause, offer.Plan); reason != "" { // guard: live pause
			return nil, refuse(NotAllowed, "%s", reason)
		}
	}
	if consent.Approvals, err = e.Policy.currentApprovals(ctx, e.Groups, offer.Plan, consent.Approvals); err != nil {
		return nil, err
	}
	return e.Policy.Approved(offer, consent, e.Now())
}

// fenced runs a step that writes, unless another process may have taken over.
func (e *Executor) fenced(ctx context.Context, step func(context.Context) error) error {
	if e.Fence == nil { // guard: fence
		return step(ctx)
	}
	ctx, cancel, err := e.Fence(ctx)
	if err != nil {
		return outcome.Refused(err)
	}
	defer cancel()
	return step(ctx)
}

// recheck is step 3: it plans again from live state, and returns that plan if it is the approved one.
//
// The target is read first. Whatever happens to it during or after the diagnosis then fails the conditional write.
func (e *Executor) recheck(ctx context.Context, request Request) (*v1alpha1.Offer, action.Live, error) {
	approved := request.Offer.Plan
	if err := request.Cluster.checkUID(ctx, approved); err != nil {
		return nil, action.Live{}, refuse(NoLongerRight, "%v", err)
	}
	target, err := actions.forPlan(approved).Read(ctx, request.Cluster.clients(), approved)
	planned, ifGone := request.Consent.Planned != nil, NoLongerRight
	if planned {
		ifGone = Overtaken
	}
	if errors.Is(err, action.ErrTargetGone) {
		return nil, action.Live{}, refuse(ifGone, "%s has been deleted or replaced", approved.Target)
	}
	if err != nil {
		return nil, action.Live{}, refuse(NoLongerRight, "cannot read %s: %v", approved.Target, err)
	}
	if planned && (!target.IsBefore(approved) || target.SetByOthers) { // guard: planned undo and another's change
		return nil, action.Live{}, refuse(Overtaken, "someone else has set the %s of %s since", approved.Changes[0].Field, approved.Target)
	}
	plan := e.planFix
	if request.Offer.Undoes != "" {
		plan = e.planUndo
	}
	offer, err := plan(ctx, request)
	if err != nil {
		return nil, action.Live{}, err
	}
	if offer.Plan.Hash() != approved.Hash() || // guard: undo's values from the journal
		!target.IsBefore(offer.Plan) { // guard: target unchanged
		return nil, action.Live{}, refuse(NoLongerRight, "%s has changed since", approved.Target)
	}
	return offer, target, nil
}

func (e *Executor) planFix(ctx context.Context, request Request) (*v1alpha1.Offer, error) {
	approved := request.Offer
	report, err := reexamine(ctx, request.Cluster.Live.WithEveryPod(), e.Policy, &approved)
	if err != nil {
		return nil, refuse(NoLongerRight, "cannot check the fix again: %v", err)
	}
	finding := report.Finding(approved.Expect.FindingID)
	if finding == nil {
		return nil, refuse(NoLongerRight, "the problem has gone, or its cause has changed")
	}
	for _, fix := range finding.FixesFor(&approved) {
		switch {
		case fix.Plan.Action != approved.Plan.Action:
		case fix.Plan.Hash() != approved.Plan.Hash(): // guard: fresh plan
			reason := "the plan has changed; the fix would now be to " + fix.Restrict(fix.Summary)
			return nil, &Refusal{Guard: NoLongerRight, Reason: reason, Fresh: &fix}
		case !fix.Confirmed(): // guard: confirmed fix
			return nil, refuse(NoLongerRight, "the fix cannot be checked. %s", fix.Gaps[0])
		default:
			return &fix.Offer, nil
		}
	}
	return nil, refuse(NoLongerRight, "%s", text.Join(append([]text.Text{"the fix would no longer work."}, finding.Withheld...), " "))
}

func (e *Executor) planUndo(ctx context.Context, request Request) (*v1alpha1.Offer, error) {
	history, err := request.Journal.History(ctx)
	if err != nil {
		return nil, err
	}
	offer, err := history.UndoOf(request.Offer.Undoes)
	switch {
	case err != nil:
	case request.Consent.Planned != nil:
		err = asPlanned(ctx, request.Cluster, history, &offer)
	default:
		err = refuseIfOvertaken(ctx, request.Cluster, history.Find(offer.Undoes))
	}
	return &offer, err
}

// recordIntent is the first half of step 4. Steps 1 and 2 run again, on the fresh plan and the history as it is now.
func (e *Executor) recordIntent(ctx context.Context, request Request, offer *v1alpha1.Offer, replacement string) (*v1alpha1.Receipt, error) {
	e.admitMu.Lock()
	defer e.admitMu.Unlock()
	history, by, err := e.admit(ctx, request, offer)
	if err != nil {
		return nil, err
	}
	receipt := &v1alpha1.Receipt{
		ID: history.nextID(offer.Plan), Offer: *offer, By: by, Outcome: v1alpha1.Writing, StartedAt: metav1.NewTime(e.Now()),
	}
	receipt.Replacement = replacement
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// Storing the intent uses up the approvals, so a shutdown must not interrupt it.
	ctx = context.WithoutCancel(ctx)
	begin := func(ctx context.Context) error { return request.Journal.Begin(ctx, receipt) }
	if err := e.fenced(ctx, begin); err != nil { // guard: intent before the write
		return nil, fmt.Errorf("cannot record the change, so it was not made: %w", err)
	}
	return receipt, nil
}

// write is the second half of step 4. It tries again only where the API has said that nothing was written.
func (e *Executor) write(ctx context.Context, request Request, offer *v1alpha1.Offer, target action.Live) (operation string, err error) {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	for attempt := 1; ; attempt++ {
		if _, err := e.checkPauseAndApprovals(ctx, offer, request.Consent); err != nil { // guard: last look before the write
			return "", outcome.Refused(err)
		}
		err := e.fenced(ctx, func(ctx context.Context) (err error) {
			operation, err = newActions(e.Policy).forPlan(offer.Plan).Write(ctx, request.Cluster.clients(), offer.Plan, target)
			return err
		})
		if !outcome.IsConflict(err) {
			return operation, err
		}
		if attempt == writeAttempts {
			return "", action.ErrConflict
		}
		if _, target, err = e.recheck(ctx, request); err != nil {
			return "", outcome.Refused(err)
		}
	}
}

func (e *Executor) end(receipt *v1alpha1.Receipt, ending v1alpha1.Outcome, detail text.Text) {
	now := metav1.NewTime(e.Now())
	receipt.Outcome, receipt.Detail, receipt.EndedAt = ending, detail, &now
}
