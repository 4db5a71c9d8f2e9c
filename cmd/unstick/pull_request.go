package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/githost"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
)

// pullRequestFlags are those of fix --pull-request.
type pullRequestFlags struct {
	wanted, again bool
	// change counts from 1.
	change int
}

// proposeChange is fix --pull-request. It changes nothing in the cluster, so the policy need not turn the action on.
func (c *change) proposeChange(ctx context.Context, id, action string, flags pullRequestFlags) error {
	opener, err := c.Selection.PullRequests(c.config)
	if err != nil {
		return err
	}
	report, err := remediate.Examine(ctx, c.cluster.Live, diagnose.Scope{}, c.executor.Policy)
	if err != nil {
		return err
	}
	finding := report.Finding(id)
	if finding == nil {
		return noSuchFinding(id)
	}
	chosen, err := chooseChange(opener, c.cluster.Name(), finding, action, flags.change)
	if err != nil {
		return err
	}
	if err := c.checkPause(ctx); err != nil {
		return refused(err)
	}
	proposal, err := prepareLatest(ctx, opener, flags.again, pullrequest.Request{
		Key: "command line " + id + " " + chosen.Hash(), Cluster: c.cluster, Finding: &finding.Finding, Change: chosen,
		AskedBy: operator().ID + ", with unstick fix",
	})
	if declined, is := errors.AsType[*pullrequest.Declined](err); is {
		c.print.Declined(declined)
		return errStuck
	}
	if err != nil {
		return refused(withWait(err))
	}
	if proposal.Existing != nil {
		return c.reportExisting(proposal.Existing)
	}
	c.print.PullRequest(&chosen, proposal)
	if c.dryRun {
		c.print.Say("Dry run: no pull request was opened.")
		return nil
	}
	if err := c.confirmThat(ctx, "Open this pull request?"); err != nil {
		return err
	}
	if err := c.checkPause(ctx); err != nil {
		return refused(err)
	}
	// An interrupt between the branch and the pull request would leave the branch behind. Each call has its own time limit.
	opened, err := opener.Submit(context.WithoutCancel(ctx), proposal)
	switch {
	case err == nil:
		c.print.Say(fmt.Sprintf("Opened %s: %s", opened, opened.URL))
		return nil
	case outcome.IsRefused(err):
		return withWait(err)
	}
	return fmt.Errorf("%w; it may have been opened all the same, so run this command again, which opens no second one", err)
}

func withWait(err error) error {
	if wait, asked := outcome.RetryAfter(err); asked {
		return fmt.Errorf("%w; try again in %s", err, text.Duration(wait))
	}
	return err
}

func (c *change) checkPause(ctx context.Context) error {
	if c.executor.Policy.Paused { // guard: policy.paused stops a pull request from the command line
		return errors.New(remediate.PausedByPolicy.Reason)
	}
	if c.executor.Paused == nil {
		return nil
	}
	pause, err := c.executor.Paused(ctx)
	if err == nil && pause.Reason != "" { // guard: a pause stops a pull request from the command line
		return errors.New(pause.Reason)
	}
	return err
}

// chooseChange prefers the changes that the configuration leads to a repository. If there is none, Prepare says why not.
func chooseChange(opener *pullrequest.Opener, cluster string, finding *remediate.Assessment, action string, number int) (pullrequest.Change, error) {
	changes := opener.Changes(cluster, finding)
	if len(changes) == 0 {
		changes = pullrequest.ChangesOf(cluster, finding)
	}
	if len(changes) == 0 {
		return pullrequest.Change{}, fmt.Errorf("finding %s has no fix or advice that is one exact edit; follow the advice from unstick diagnose. %s",
			finding.ID, strings.Join(text.Strings(finding.Withheld), " "))
	}
	var choices []string
	var matching []pullrequest.Change
	for i, change := range changes {
		choices = append(choices, fmt.Sprintf("%d (%s: %s)", i+1, cmp.Or(change.Plan.Action, "advice"), change.Summary.TrimSuffix(".")))
		if slices.Contains([]string{"", change.Plan.Action}, action) && slices.Contains([]int{0, i + 1}, number) {
			matching = append(matching, change)
		}
	}
	if len(matching) != 1 {
		return pullrequest.Change{}, fmt.Errorf("choose a change for finding %s with --change: %s", finding.ID, strings.Join(choices, " or "))
	}
	return matching[0], nil
}

// prepareLatest returns the newest pull request for the change, or prepares the first. A finding keeps its id when it comes back,
// so again prepares a further one, under the next key, once the newest has been merged or closed.
func prepareLatest(ctx context.Context, opener *pullrequest.Opener, again bool, request pullrequest.Request) (*pullrequest.Proposal, error) {
	first := request.Key
	proposal, err := opener.Prepare(ctx, request)
	for n := 2; err == nil && proposal.Existing != nil && hasEnded(proposal.Existing); n++ {
		request.Key = first + " " + strconv.Itoa(n)
		switch next, err := opener.Find(ctx, proposal.Repository, request.Key); {
		case err != nil:
			return nil, err
		case next != nil:
			proposal.Existing = next
		case again:
			return opener.Prepare(ctx, request)
		default:
			return proposal, nil
		}
	}
	return proposal, err
}

func hasEnded(request *pullrequest.PullRequest) bool {
	return request.State == githost.Merged || request.State == githost.Closed
}

func (c *change) reportExisting(existing *pullrequest.PullRequest) error {
	c.print.Say(fmt.Sprintf("This change has the pull request %s, which is %s: %s", existing, existing.State, existing.URL))
	if !hasEnded(existing) {
		return nil
	}
	c.print.Say("No other was opened. If another is needed, pass --again.")
	return errStuck
}
