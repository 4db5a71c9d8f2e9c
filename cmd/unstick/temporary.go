package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// maxUndoPause bounds the pause between two looks at a temporary change. Each reads every pod.
const maxUndoPause = 15 * time.Second

// resumeTemporary goes on with a temporary change that an earlier run left in place.
func (c *change) resumeTemporary(ctx context.Context, receipt *v1alpha1.Receipt) error {
	c.print.Say("Change " + receipt.ID + " has yet to be undone as planned.")
	c.print.Offer(&receipt.Offer, c.cluster.Kube.Context)
	if c.dryRun {
		c.print.Say("Dry run: nothing was changed.")
		return nil
	}
	if err := c.confirm(ctx); err != nil {
		return err
	}
	if err := c.waitForOutcome(ctx, receipt); err != nil {
		return err
	}
	return c.undoAsPlanned(ctx, receipt)
}

// undoAsPlanned waits until a temporary change is no longer needed, and undoes it. It does nothing for any other change.
func (c *change) undoAsPlanned(ctx context.Context, receipt *v1alpha1.Receipt) error {
	if !(remediate.History{*receipt}).AwaitsUndo(receipt) {
		return nil
	}
	stays := fmt.Sprintf("Change %s stays in place, and nothing undoes it by itself. To go on waiting: %s", receipt.ID, c.command("fix", receipt.ID))
	if receipt.Pending() {
		c.print.Say(stays)
		return nil
	}
	c.print.Say(fmt.Sprintf("Waiting up to %s to undo it as planned.", c.wait))
	if due, err := c.waitUntilUndoIsDue(ctx, receipt); !due {
		c.print.Say(stays)
		return err
	}
	undo, err := c.executor.StartPlannedUndo(ctx, c.cluster, c.journal, receipt)
	if refusal, stopped := errors.AsType[*remediate.Refusal](err); stopped && refusal.Guard == remediate.Overtaken {
		c.print.Say("It is not undone: " + refusal.Reason.String() + ".")
		receipt.Keep(c.executor.Now(), refusal.Reason)
		return c.journal.Save(ctx, receipt)
	}
	if undo == nil {
		c.print.Say(stays)
		return fmt.Errorf("it was not undone: %w", err)
	}
	if err == nil {
		err = c.waitForOutcome(ctx, undo)
	}
	if undo.Outcome == v1alpha1.Failed {
		defer c.print.Say(stays)
	}
	return c.report(undo, err)
}

func (c *change) waitUntilUndoIsDue(ctx context.Context, receipt *v1alpha1.Receipt) (due bool, err error) {
	timeUp := time.After(c.wait)
	for pause := time.Second; ; pause = min(2*pause, maxUndoPause) {
		if due, err = remediate.IsUndoDue(ctx, c.cluster.Live, receipt); due && err == nil {
			return true, nil
		}
		select {
		case <-time.After(pause):
		case <-timeUp:
			return false, err
		case <-ctx.Done():
			return false, errors.New("stopped before the change was undone")
		}
	}
}
