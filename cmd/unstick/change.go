package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/user"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/cmd/config"
	"github.com/unstick-bot/unstick/cmd/internal/terminal"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/filejournal"
)

// change takes one offer through the executor, with the caller's confirmation in place of approval.
type change struct {
	*changeFlags
	config   *config.Config
	cluster  *remediate.Cluster
	executor *remediate.Executor
	journal  filejournal.Journal
	print    *terminal.Printer
}

func (c *change) sayDryRun(offer *v1alpha1.Offer) {
	c.print.Say("Dry run: nothing was changed. " + remediate.DescribeDryRun(offer).String())
	if c.executor.Policy.DryRun {
		c.print.Say("The configuration makes every change a dry run (policy.dryRun).")
	}
}

func (c *change) run(ctx context.Context, offer v1alpha1.Offer) error {
	request := remediate.Request{Cluster: c.cluster, Journal: c.journal, Offer: offer, Consent: remediate.Consent{Operator: operator()}}
	c.print.Offer(&offer, c.cluster.Kube.Context)
	if err := c.advanceSlowChanges(ctx); err != nil {
		return refused(err)
	}
	// Nobody should be asked about a change that would then be refused.
	if c.dryRun || !c.yes {
		if err := c.executor.Check(ctx, request); err != nil {
			return refused(err)
		}
	}
	if c.dryRun {
		c.sayDryRun(&offer)
		return nil
	}
	if err := c.confirm(ctx); err != nil {
		return err
	}

	receipt, err := c.executor.Start(ctx, request)
	if receipt == nil {
		return refused(err)
	}
	c.print.Say("Receipt: " + receipt.ID)
	if err == nil {
		err = c.waitForOutcome(ctx, receipt)
	}
	err = c.report(receipt, err)
	return cmp.Or(c.undoAsPlanned(ctx, receipt), err)
}

// resume continues a replacement that was interrupted.
func (c *change) resume(ctx context.Context, receipt *v1alpha1.Receipt) error {
	c.print.Say("Change " + receipt.ID + " was cut short, and what is left of it will be done.")
	c.print.Offer(&receipt.Offer, c.cluster.Kube.Context)
	if c.dryRun {
		c.sayDryRun(&receipt.Offer)
		return nil
	}
	if err := c.confirm(ctx); err != nil {
		return err
	}
	return c.report(receipt, c.waitForOutcome(ctx, receipt))
}

// report prints the state of the change. err is why waiting for its outcome stopped, if it did.
func (c *change) report(receipt *v1alpha1.Receipt, err error) error {
	c.print.Outcome(receipt)
	if receipt.Replacing() {
		c.print.Say("The receipt holds the replacement, which is not in place yet. To finish: " + c.command("fix", receipt.ID))
	}
	if receipt.Offer.Reversible && receipt.Outcome != v1alpha1.Failed {
		c.print.Say("To undo: " + c.command("undo", receipt.ID))
	}
	if err == nil && receipt.Pending() {
		c.print.Say("That can take days. Run unstick diagnose to see how things stand.")
		return nil
	}
	if err == nil && !receipt.Succeeded() {
		return errStuck
	}
	return err
}

func refused(err error) error { return fmt.Errorf("nothing was changed: %w", err) }

func operator() v1alpha1.Principal {
	name := "local user"
	if current, err := user.Current(); err == nil {
		name = cmp.Or(current.Username, current.Uid)
	}
	return v1alpha1.Principal{Provider: v1alpha1.ProviderLocal, ID: name}
}

func (c *change) confirm(ctx context.Context) error { return c.confirmThat(ctx, "Make this change?") }

func (c *change) confirmThat(ctx context.Context, question string) error {
	if c.yes {
		return nil
	}
	agreed, err := ask(ctx, question)
	if err != nil {
		return refused(err)
	}
	if !agreed {
		c.print.Say("Nothing was changed.")
		return errStuck
	}
	return nil
}

// ask puts a question on the terminal, and reports whether the answer is yes.
func ask(ctx context.Context, question string) (bool, error) {
	if !terminal.IsTerminal(os.Stdin) {
		return false, errors.New("there is no terminal to ask on; pass --yes to go ahead")
	}
	fmt.Fprint(os.Stderr, question+" [y/N] ")
	answered := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // No answer is a no.
		answered <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answered:
		return answer == "y" || answer == "yes", nil
	case <-ctx.Done():
		return false, nil
	}
}

// advanceSlowChanges checks once on the slow changes that earlier runs left pending, since each locks its target until it ends.
func (c *change) advanceSlowChanges(ctx context.Context) error {
	history, err := c.journal.History(ctx)
	for i := range history {
		if receipt := &history[i]; receipt.Pending() && receipt.Offer.Plan.Cluster == c.cluster.Name() && c.executor.Slow(receipt) {
			_, _ = c.executor.Advance(ctx, c.cluster, c.journal, receipt) // One that cannot be checked stays pending.
		}
	}
	return err
}

// waitForOutcome waits for the receipt's outcome, unless that is slow to come.
func (c *change) waitForOutcome(ctx context.Context, receipt *v1alpha1.Receipt) error {
	began := time.Now()
	for receipt.Pending() {
		said := receipt.Detail.String()
		pause, err := c.executor.Advance(ctx, c.cluster, c.journal, receipt)
		takesDays := receipt.Outcome == v1alpha1.Verifying && c.executor.Slow(receipt)
		if err != nil || !receipt.Pending() || takesDays {
			return err
		}
		if receipt.Replacing() {
			if time.Since(began) >= c.wait {
				c.print.Say(fmt.Sprintf("Stopped waiting after %s: %s. Nothing creates it again until you finish the change.",
					c.wait, receipt.Detail))
				return errStuck
			}
			if receipt.Detail.String() != said {
				c.print.Say("Waiting: " + receipt.Detail.String())
			}
			// The pause grows with the receipt's age, and someone is waiting.
			pause = min(pause, 5*time.Second)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return errors.New("stopped before the effect was seen; run unstick diagnose to see how things stand")
		}
	}
	return nil
}
