package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/standin/slack"
)

const scriptTimeout = 3 * time.Minute

// playScript presses Open pull request where a card has that, Approve on the others that have a fix, and Ticket on the rest.
// It fails unless each pull request goes live, each fix is verified and each ticket made.
func (d *demo) playScript() error {
	ctx, cancel := context.WithTimeoutCause(d.ctx, scriptTimeout, errors.New("it took too long"))
	defer cancel()
	if err := d.waitFor(ctx, "a connection to Slack", func() bool { return d.slack.Connections() > 0 }); err != nil {
		return err
	}
	var failures []error
	for _, finding := range slices.Concat(d.stuck, d.low) {
		failures = append(failures, d.playFinding(ctx, &finding))
	}
	for _, cluster := range d.storms {
		failures = append(failures, d.playStorm(ctx, cluster))
	}
	faults := slices.Concat(d.slack.Faults(), d.gcp.Faults(), d.aws.Faults(), d.jira.Faults())
	if d.github != nil {
		faults = append(faults, d.github.Faults()...)
	}
	for _, fault := range faults {
		failures = append(failures, errors.New("a stand-in refused a call: "+fault))
	}
	return errors.Join(failures...)
}

func (d *demo) playFinding(ctx context.Context, finding *remediate.Assessment) error {
	var card slack.Message
	says := func(phrases ...string) func() bool {
		return func() bool {
			card = d.cardOf(finding)
			return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(card.PlainText(), phrase) })
		}
	}
	if err := d.waitFor(ctx, "the card of "+finding.ID, says(finding.ID)); err != nil {
		return err
	}
	title, _, _ := strings.Cut(card.PlainText(), "\n")
	d.print.Say(title)
	if strings.Contains(card.PlainText(), "[Open pull request]") {
		return d.playPullRequest(ctx, finding, card)
	}
	if len(finding.Fixes) == 0 {
		d.print.Say("  No fix to approve; the card gives advice.")
		return d.playTicket(ctx, finding, card)
	}

	if _, err := d.slack.Click(onCall, card, "approve"); err != nil {
		return fmt.Errorf("%s: %w", title, err)
	}
	d.print.Say("  Approved: " + finding.Fixes[0].Summary.String())
	outcomes := []string{"Fixed:", "Not fixed:", "Failed:"}
	if err := d.waitFor(ctx, "the outcome of "+finding.ID, says(outcomes...)); err != nil {
		return fmt.Errorf("%w; the card says:\n%s", err, card.PlainText())
	}
	for line := range strings.Lines(card.PlainText()) {
		if i := slices.IndexFunc(outcomes, func(outcome string) bool { return strings.HasPrefix(line, outcome) }); i >= 0 {
			d.print.Say("  " + strings.TrimSpace(line))
			if i == 0 {
				return d.playPlannedUndo(ctx, finding)
			}
		}
	}
	return fmt.Errorf("%s: the fix did not verify", title)
}

func (d *demo) playStorm(ctx context.Context, cluster string) error {
	var title string
	isDigest := func(message slack.Message) bool {
		title, _, _ = strings.Cut(message.PlainText(), "\n")
		return strings.HasSuffix(title, "at once · "+cluster)
	}
	posted := func() bool { return slices.ContainsFunc(d.slack.Messages(slack.ChannelID), isDigest) }
	if err := d.waitFor(ctx, "the digest of "+cluster, posted); err != nil {
		return err
	}
	d.print.Say(title)
	d.print.Say("  One digest stands for them all.")
	return nil
}

// cardOf returns the finding's card as it stands, or an empty message.
func (d *demo) cardOf(finding *remediate.Assessment) slack.Message {
	for _, card := range d.slack.Messages(slack.ChannelID) {
		if strings.Contains(card.PlainText(), "Incident "+finding.ID) {
			return card
		}
	}
	return slack.Message{}
}

func (d *demo) waitFor(ctx context.Context, what string, done func() bool) error {
	if d.slack.WaitFor(ctx, done) != nil {
		return fmt.Errorf("waiting for %s: %w", what, context.Cause(ctx))
	}
	return nil
}
