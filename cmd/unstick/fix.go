package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

func fixCommand(global *globalFlags) *cobra.Command {
	flags := &changeFlags{globalFlags: global}
	var action string
	var choice v1alpha1.Choice
	var pullRequest pullRequestFlags
	command := &cobra.Command{
		Use:   "fix ID",
		Short: "Show a finding's fix, ask, make the change and verify it",
		Long: `Show a finding's fix, ask, make the change with your own credentials and verify it. ID comes from unstick diagnose.
If a restart-transfer was cut short, the same ID, or its receipt's, finishes it.
After an add-replica it waits for the drain, and takes the replica away again. The receipt's ID goes on with that.

With --pull-request it changes nothing live. It shows the diff to the repository that defines the target, asks, and opens a
pull request. That also works for advice that is one exact edit, and while the action is off.

Exit status: 0 fixed or pull request open, 1 declined, failed or not fixed, 2 refused or could not run.`,
		Args: oneArgument("the id of one finding, from unstick diagnose"),
		RunE: func(command *cobra.Command, arguments []string) error {
			if err := remediate.CheckSize(choice.Size); err != nil {
				return fmt.Errorf("--size: %w", err)
			}
			if err := remediate.CheckPath(choice.Path); err != nil {
				return fmt.Errorf("--path: %w", err)
			}
			if !pullRequest.wanted && (pullRequest.again || pullRequest.change != 0) {
				return errors.New("--change and --again go with --pull-request")
			}
			change, err := flags.prepare(command)
			if err != nil {
				return err
			}
			if pullRequest.wanted {
				return change.proposeChange(command.Context(), arguments[0], action, pullRequest)
			}
			choice.FindingID = arguments[0]
			return change.fix(command.Context(), choice, action)
		},
	}
	flags.register(command)
	command.Flags().StringVar(&action, "action", "", "which fix, where the finding has several")
	command.Flags().StringVar(&choice.Size, "size", "", "for restart-transfer: the PVC's new size, such as 200Gi")
	command.Flags().StringVar(&choice.Path, "path", "", "for restart-transfer: the path to copy from, such as gs://bucket/folder/")
	command.Flags().DurationVar(&flags.wait, "wait", 5*time.Minute,
		"how long restart-transfer waits for the old PVC to be deleted, and add-replica for the drain; the receipt's ID resumes")
	command.Flags().BoolVar(&pullRequest.wanted, "pull-request", false, "propose the change to the repository that defines the target, and leave the live one")
	command.Flags().IntVar(&pullRequest.change, "change", 0, "with --pull-request: which change, where the finding has several")
	command.Flags().BoolVar(&pullRequest.again, "again", false, "with --pull-request: open another, after the change's last one was merged or closed")
	command.MarkFlagsMutuallyExclusive("pull-request", "size")
	command.MarkFlagsMutuallyExclusive("pull-request", "path")
	return command
}

func (c *change) fix(ctx context.Context, given v1alpha1.Choice, action string) error {
	history, err := c.journal.History(ctx)
	if err != nil {
		return err
	}
	id := given.FindingID
	if stranded := history.UnfinishedReplacement(id); stranded != nil {
		return c.resume(ctx, stranded)
	}
	if temporary := history.Find(id); temporary != nil && history.AwaitsUndo(temporary) {
		return c.resumeTemporary(ctx, temporary)
	}
	var choice *v1alpha1.Choice
	if given.Size != "" || given.Path != "" {
		choice = &given
	}
	report, err := remediate.ExamineWith(ctx, c.cluster.Live, c.executor.Policy, choice)
	if err != nil {
		return err
	}
	offer, err := chooseFix(report, id, action)
	if err != nil {
		return err
	}
	if choice != nil && offer.Choice == nil {
		return fmt.Errorf("%s takes no --size or --path; they are for restart-transfer", offer.Plan.Action)
	}
	if warning := history.RevertWarning(&offer); warning != "" {
		c.print.Say(warning)
	}
	err = c.run(ctx, offer)
	if refusal, stopped := errors.AsType[*remediate.Refusal](err); stopped && refusal.Guard == remediate.NotAllowed && offer.Holds {
		for _, instance := range c.executor.Policy.Holdable(&report.Finding(id).Finding, c.executor.Now()) {
			c.print.Say("Without a hold, " + instance.DescribeDeadline().String())
		}
	}
	return err
}

func noSuchFinding(id string) error {
	return fmt.Errorf("no finding has the id %q now; run unstick diagnose for the current ones", id)
}

func chooseFix(report *remediate.Report, id, action string) (v1alpha1.Offer, error) {
	finding := report.Finding(id)
	if finding == nil {
		return v1alpha1.Offer{}, noSuchFinding(id)
	}
	if len(finding.Fixes) == 0 {
		return v1alpha1.Offer{}, fmt.Errorf("finding %s has no fix; follow the advice from unstick diagnose. %s",
			id, strings.Join(text.Strings(finding.Withheld), " "))
	}
	// A finding that teams share may have a fix of one action for each. Each run makes the first that is left.
	oneAction := !slices.ContainsFunc(finding.Fixes, func(fix remediate.Fix) bool { return fix.Plan.Action != finding.Fixes[0].Plan.Action })
	if action == "" && oneAction {
		return finding.Fixes[0].Offer, nil
	}
	var actions []string
	for _, fix := range finding.Fixes {
		if fix.Plan.Action == action {
			return fix.Offer, nil
		}
		actions = append(actions, fix.Plan.Action)
	}
	return v1alpha1.Offer{}, fmt.Errorf("choose a fix for finding %s with --action: %s", id, strings.Join(actions, " or "))
}

func undoCommand(global *globalFlags) *cobra.Command {
	flags := &changeFlags{globalFlags: global}
	command := &cobra.Command{
		Use:   "undo RECEIPT",
		Short: "Put back what unstick fix changed, if nobody has changed it since",
		Args:  oneArgument("the id of one receipt, from unstick fix"),
		RunE: func(command *cobra.Command, arguments []string) error {
			change, err := flags.prepare(command)
			if err != nil {
				return err
			}
			history, err := change.journal.History(command.Context())
			if err != nil {
				return err
			}
			offer, err := history.UndoOf(arguments[0])
			if err != nil {
				return fmt.Errorf("%w; receipts are in %s", err, change.journal.Dir)
			}
			return change.run(command.Context(), offer)
		},
	}
	flags.register(command)
	return command
}
