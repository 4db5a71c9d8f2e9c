package remediate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate/internal/action"
)

// Advance is step 5. It checks a pending receipt once, and saves any progress. It never repeats a write,
// and writes only to finish a replacement, so it is also how a receipt is resumed after a crash.
// While the receipt stays pending, call it again after the returned pause. The cluster is nil if it has left the configuration.
func (e *Executor) Advance(
	ctx context.Context, cluster *Cluster, journal Journal, receipt *v1alpha1.Receipt,
) (pause time.Duration, err error) {
	// While the write is in flight, a target that looks unchanged proves nothing.
	if _, unanswered := e.writesInFlight.Load(receipt.Offer.Plan.Hash()); unanswered { // guard: no verdict during the write
		return time.Second, nil
	}
	before := receipt.Outcome
	err = e.follow(ctx, cluster, journal, receipt)
	if err != nil && ctx.Err() == nil && e.overdue(receipt) {
		e.end(receipt, v1alpha1.Unknown, text.Sprintf("Unstick has stopped checking it, so look at the target yourself; %s", err))
		err = nil
	}
	if receipt.Outcome != before {
		err = errors.Join(err, journal.Save(ctx, receipt))
	}
	if err != nil {
		return 0, fmt.Errorf("cannot follow change %s: %w", receipt.ID, err)
	}
	// Back off in proportion to the time already waited.
	return min(max(e.Now().Sub(receipt.StartedAt.Time)/5, 200*time.Millisecond), 5*time.Minute), nil
}

func (e *Executor) follow(ctx context.Context, cluster *Cluster, journal Journal, receipt *v1alpha1.Receipt) error {
	plan := receipt.Offer.Plan
	a := newActions(e.Policy).forPlan(plan)
	switch {
	case a == nil:
		return fmt.Errorf("this release has no action %q", plan.Action)
	case cluster == nil:
		return fmt.Errorf("cluster %s is no longer in the configuration", plan.Cluster)
	}
	if err := cluster.checkUID(ctx, plan); err != nil {
		return err
	}
	if held, err := e.resume(ctx, cluster, journal, a, receipt); held {
		return err
	}
	return e.checkTarget(ctx, cluster, a, receipt)
}

// giveUpAfter is how long past its deadline a change that cannot be seen keeps its incident waiting.
const giveUpAfter = time.Hour

// overdue is never true of an unfinished replacement, whose receipt is the only copy of what has been deleted.
func (e *Executor) overdue(receipt *v1alpha1.Receipt) bool {
	deadline := receipt.StartedAt.Time
	if a := actions.forPlan(receipt.Offer.Plan); a != nil {
		deadline = e.Policy.settingsOf(a).deadline(receipt)
	}
	return !receipt.Replacing() && // guard: replacement is never given up
		e.Now().Sub(deadline) >= giveUpAfter
}

// resume takes the next steps of an unfinished replacement, and reports whether it has to wait.
// Neither a deadline nor a pause ends it: giving up would lose what has been deleted.
func (e *Executor) resume(
	ctx context.Context, cluster *Cluster, journal Journal, a action.Action, receipt *v1alpha1.Receipt,
) (held bool, err error) {
	replacer, replaces := a.(action.Replacer)
	if !replaces || !receipt.Replacing() {
		return false, nil
	}
	var obstacle text.Text
	if err = cmp.Or(a.Permit(receipt.Offer.Plan), replacer.CheckReplacement(receipt)); err == nil { // guard: replacement as planned
		err = e.fenced(ctx, func(ctx context.Context) (err error) {
			obstacle, err = replacer.Resume(ctx, cluster.clients(), receipt)
			return err
		})
	}
	if err != nil {
		obstacle = text.Sprintf("the replacement is not in place yet: %s", err)
	}
	if obstacle != "" && obstacle.String() != receipt.Detail.String() {
		receipt.Detail = obstacle
		err = errors.Join(err, journal.Save(ctx, receipt))
	}
	return obstacle != "", err
}

// checkTarget reads whether the change is in place, and then checks its effect.
// What cannot be read is an error, since that means neither fixed nor failed.
func (e *Executor) checkTarget(ctx context.Context, cluster *Cluster, a action.Action, receipt *v1alpha1.Receipt) error {
	plan := receipt.Offer.Plan
	target, err := a.Read(ctx, cluster.clients(), plan)
	if errors.Is(err, action.ErrTargetGone) {
		e.end(receipt, v1alpha1.Failed, text.Sprintf("%s has been deleted or replaced", plan.Target))
		return nil
	}
	if err != nil {
		return err
	}
	switch accepted := a.Traits().WriteOnly && receipt.Outcome == v1alpha1.Verifying; {
	case !accepted && !target.IsAfter(plan):
		e.failIfSettled(ctx, cluster, a, receipt, target)
		return nil
	case receipt.Offer.Undoes != "":
		e.end(receipt, v1alpha1.Undone, action.DescribeUndo(a, plan))
		return nil
	}
	receipt.Outcome = v1alpha1.Verifying
	return e.checkEffect(ctx, cluster, a, receipt)
}

// failIfSettled ends a receipt whose change is not in place, once its operation has failed or it has had its time to show.
func (e *Executor) failIfSettled(ctx context.Context, cluster *Cluster, a action.Action, receipt *v1alpha1.Receipt, target action.Live) {
	if failure := action.OperationFailure(ctx, cluster.clients(), a, receipt); failure != "" {
		e.end(receipt, v1alpha1.Failed, text.Sprintf("the change was accepted, and then failed: %s", text.Quote(failure)))
		return
	}
	if sent := cmp.Or(receipt.UnansweredAt, &receipt.StartedAt); e.Now().Sub(sent.Time) < a.Traits().SettleWithin {
		return
	}
	// With no operation that could have failed later, an accepted write was in place.
	wasInPlace := receipt.Outcome == v1alpha1.Verifying && receipt.Operation == ""
	if wasInPlace && receipt.Offer.Reversible && target.IsBefore(receipt.Offer.Plan) {
		receipt.RevertedAt = new(metav1.NewTime(e.Now()))
	}
	e.end(receipt, v1alpha1.Failed, action.WhyNotInPlace(receipt))
}

// checkEffect ends a receipt whose change is in place, once the symptom has gone or its time is up.
func (e *Executor) checkEffect(ctx context.Context, cluster *Cluster, a action.Action, receipt *v1alpha1.Receipt) error {
	var result action.Result
	var unreadable bool
	var gaps []text.Text
	err := cluster.Live.Run(ctx, diagnose.Scope{}, func(facts *diagnose.Facts) {
		var err error
		// A rule that has panicked gives no finding, which must not pass for fixed.
		finished := facts.Recover(func() { result, err = a.Verify(facts, receipt) })
		unreadable = err != nil || !finished || // guard: no verdict after a panic
			len(facts.BugsTouching(receipt.Offer.Expect.Workloads)) > 0
		gaps = nil
		for _, gap := range facts.Gaps() {
			gaps = append(gaps, gap.Text())
		}
	})
	switch s := e.Policy.settingsOf(a); {
	case err != nil:
		return err
	case unreadable:
		return text.Errorf("%s cannot be seen: [%s]", receipt.Offer.Plan.Target, text.Join(gaps, " "))
	case result.Fixed && s.holds:
		e.end(receipt, v1alpha1.Held, result.Detail)
	case result.Fixed: // guard: fixed only once seen
		e.end(receipt, v1alpha1.Fixed, result.Detail)
	case result.Final || !e.Now().Before(s.deadline(receipt)):
		e.end(receipt, v1alpha1.NotFixed, text.Join(slices.Insert(gaps, 0, result.Detail), ". "))
	}
	return nil
}

// Slow reports whether the receipt's outcome may take longer than anyone would wait at a terminal.
func (e *Executor) Slow(receipt *v1alpha1.Receipt) bool {
	a := actions.forPlan(receipt.Offer.Plan)
	return a != nil && e.Policy.settingsOf(a).VerifyWithin > 3*time.Hour
}

var outcomeWords = map[v1alpha1.Outcome]string{
	v1alpha1.Fixed: "Fixed", v1alpha1.Held: "Held", v1alpha1.NotFixed: "Not fixed",
	v1alpha1.Failed: "Failed", v1alpha1.Undone: "Undone", v1alpha1.Unknown: "Outcome unknown",
}

// Conclusion puts a receipt's outcome in a sentence.
func Conclusion(receipt *v1alpha1.Receipt) text.Text {
	if receipt.Pending() {
		return "The outcome is not known yet."
	}
	lead, detail := ConclusionParts(receipt)
	return text.Sprintf("%s: %s", lead, detail)
}

// ConclusionParts returns the two halves of an ended receipt's Conclusion, such as "Not undone" and "the node is in use."
func ConclusionParts(receipt *v1alpha1.Receipt) (lead string, detail text.Text) {
	lead = outcomeWords[receipt.Outcome]
	if receipt.Offer.Undoes != "" && receipt.Outcome == v1alpha1.Failed {
		lead = "Not undone"
	}
	return lead, receipt.Detail.TrimSuffix(".") + "."
}
