package pullrequests

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/unstick-bot/unstick/bot/audit"
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
)

const (
	// openWithin is how long a request is tried. It outlasts GitHub's hourly rate limit.
	openWithin     = 2 * time.Hour
	attemptTimeout = 2 * time.Minute
	openAtOnce     = 2
	// A failed attempt is repeated after half the request's age, within these bounds.
	minBackoff = 2 * time.Second
	maxBackoff = 5 * time.Minute

	triesAgain = " Unstick will try again."
)

// KeepOpening calls OpenRequested after each request, and otherwise at the interval, until the context ends.
func (m *Manager) KeepOpening(ctx context.Context, interval time.Duration) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-m.Asked:
		case <-time.After(interval):
		}
		m.OpenRequested(ctx)
	}
}

func (m *Manager) wake() {
	select {
	case m.Asked <- struct{}{}:
	default:
	}
}

// OpenRequested makes one attempt at each request that is due.
func (m *Manager) OpenRequested(ctx context.Context) {
	var attempts errgroup.Group
	attempts.SetLimit(openAtOnce)
	all := m.Incidents.All()
	for _, incident := range all {
		request := incident.Status.PullRequest
		if !request.Is(v1alpha1.PullRequestRequested) || isBackingOff(request, all, m.Now()) || m.ApproversUnknown(incident.Spec.Cluster) {
			continue
		}
		attempts.Go(func() error {
			m.logFailure(ctx, incident, "cannot open the pull request", m.attempt(ctx, incident))
			return nil
		})
	}
	_ = attempts.Wait() // Each attempt logs its own failure.
}

// keyOf is the same through crashes and failovers, so the Git host never gets a second pull request for the incident.
func keyOf(incident *v1alpha1.Incident) string { return string(incident.UID) }

// attempt can stop at any point. The next finds what it has left at the Git host.
func (m *Manager) attempt(ctx context.Context, incident *v1alpha1.Incident) error {
	bounded, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	opened, err := m.open(bounded, incident)
	_, declined := errors.AsType[*pullrequest.Declined](err)
	switch {
	case err == nil:
		return m.end(ctx, incident, openedStep(opened))
	case ctx.Err() != nil || errors.Is(err, errRecordChanged):
		return err
	case declined || outcome.IsPermanent(err):
		return m.decline(ctx, incident, err)
	}
	return errors.Join(err, m.postpone(ctx, incident, err))
}

// open takes a request through the checks, and returns the incident's pull request.
func (m *Manager) open(ctx context.Context, incident *v1alpha1.Incident) (*pullrequest.PullRequest, error) {
	stored := incident.Status.PullRequest
	// An earlier attempt may have opened it, and whatever has changed since, it must then be followed.
	if stored.Repository != "" {
		if found, err := m.Opener.Find(ctx, stored.Repository, keyOf(incident)); found != nil || err != nil {
			return found, err
		}
	}
	if err := m.checkConsent(ctx, incident); err != nil { // guard: pull request in the ledger
		return nil, err
	}
	request, err := m.checkLive(ctx, incident)
	if err != nil {
		return nil, err
	}
	if shared, err := m.openForAnother(ctx, incident); shared != nil || err != nil {
		return shared, err
	}
	request.Key, request.Repository, request.Incident = keyOf(incident), stored.Repository, incident.Name
	request.AskedBy = notify.NameOf(ctx, m.Names, stored.RequestedBy)
	proposal, err := m.Opener.Prepare(ctx, request)
	switch {
	case err != nil:
		return nil, err
	case proposal.Existing != nil:
		return proposal.Existing, nil
	case m.Policy.DryRun: // guard: pull request in a dry run
		return nil, refuse("This is a dry run (policy.dryRun). One would have been opened in %s.", proposal.Repository)
	}
	return m.submit(ctx, incident, proposal, request.Change.Plan)
}

// submit stores where the pull request will be before it writes anything there.
func (m *Manager) submit(
	ctx context.Context, incident *v1alpha1.Incident, proposal *pullrequest.Proposal, plan v1alpha1.Plan,
) (*pullrequest.PullRequest, error) {
	stored := *incident.Status.PullRequest
	if err := m.checkAllowed(ctx, stored.RequestedBy, plan); err != nil { // guard: last look before a pull request
		return nil, err
	}
	if err := m.record(ctx, incident, step{change: func(request *v1alpha1.PullRequest) {
		request.Repository, request.Detail = proposal.Repository, stored.Detail
	}}); err != nil { // guard: repository stored before a pull request
		return nil, err
	}
	var opened pullrequest.PullRequest
	err := m.fenced(ctx, func(ctx context.Context) (err error) {
		stored.Repository = proposal.Repository
		m.Audit.Write(ctx, incidents.OriginOf(incident), audit.OfPullRequest(&stored, "Checked again, and writing branch "+proposal.Branch))
		opened, err = m.Opener.Submit(ctx, proposal)
		return err
	})
	return &opened, err
}

// fenced runs a write, unless another replica may have taken over. A shutdown waits for it.
func (m *Manager) fenced(ctx context.Context, write func(context.Context) error) error {
	leading, cancel, err := m.Fenced(ctx)
	if err != nil { // guard: pull request from the leader
		return err
	}
	defer cancel()
	leading, cancel = context.WithTimeout(leading, attemptTimeout)
	defer cancel()
	return write(leading)
}

// openForAnother returns the open pull request of another incident that needs the same change, as a problem that comes back does.
func (m *Manager) openForAnother(ctx context.Context, incident *v1alpha1.Incident) (*pullrequest.PullRequest, error) {
	own := incident.Status.PullRequest
	if own.Repository != "" {
		return nil, nil
	}
	for _, other := range m.Incidents.InCluster(incident.Spec.Cluster) {
		if theirs := other.Status.PullRequest; theirs.Is(v1alpha1.PullRequestOpen) && theirs.Offer.Hash == own.Offer.Hash {
			found, err := m.Opener.Read(ctx, theirs.Repository, theirs.Number)
			if err != nil || stateOf(found) == v1alpha1.PullRequestOpen {
				return &found, err
			}
		}
	}
	return nil, nil
}

// openedStep leaves it to Follow to find that the pull request has already been merged or closed.
func openedStep(opened *pullrequest.PullRequest) step {
	return step{
		state: v1alpha1.PullRequestOpen, reason: v1alpha1.ReasonPullRequestOpened,
		label: "Pull request opened", detail: text.Sprintf("%s, at %s", opened.String(), opened.URL),
		change: func(request *v1alpha1.PullRequest) {
			request.Repository, request.Number, request.Name, request.URL = opened.Repository, opened.Number, opened.String(), opened.URL
		},
	}
}

// decline first removes the branch that an attempt may have left.
func (m *Manager) decline(ctx context.Context, incident *v1alpha1.Incident, cause error) error {
	reason, stillToMake := incidents.Sentence(text.Capitalize(text.OfError(cause))), true
	if declined, is := errors.AsType[*pullrequest.Declined](cause); is {
		_, isOutdated := errors.AsType[outdated](cause)
		reason, stillToMake = declined.Reason.OneLine(), !declined.Committed && !isOutdated
	}
	// This attempt may have stored the repository since the incident was read.
	var repository string
	if current := m.Incidents.Get(incident.Name); current != nil && current.Status.PullRequest != nil {
		repository = current.Status.PullRequest.Repository
	}
	if repository != "" {
		err := m.fenced(ctx, func(ctx context.Context) error { return m.Opener.Abandon(ctx, repository, keyOf(incident)) })
		switch {
		case err == nil:
			repository = ""
		case outcome.IsPermanent(err):
			reason += text.Sprintf(" Unstick cannot tell what its attempt has left in %s. Asking again finds out.", repository)
		default:
			return errors.Join(err, m.postpone(ctx, incident, err))
		}
	}
	return m.end(ctx, incident, step{
		state: v1alpha1.PullRequestDeclined, reason: v1alpha1.ReasonPullRequestDeclined, label: "No pull request was opened", detail: reason,
		change: func(request *v1alpha1.PullRequest) {
			if request.Repository, request.Detail = repository, reason; !stillToMake {
				request.Offer.Commit = ""
			}
		},
	})
}

// postpone shows why the request has to wait.
func (m *Manager) postpone(ctx context.Context, incident *v1alpha1.Incident, cause error) error {
	wait := min(max(m.Now().Sub(incident.Status.PullRequest.RequestedAt.Time)/2, minBackoff), maxBackoff)
	if asked, limited := outcome.RetryAfter(cause); limited {
		wait = max(wait, min(asked, maxRetryAfter))
	}
	return m.record(ctx, incident, step{change: func(request *v1alpha1.PullRequest) {
		request.Detail = incidents.Sentence(text.Capitalize(text.OfError(cause))) + triesAgain
		request.RetryAt = incidents.Stamp(m.Now().Add(wait + time.Second))
	}})
}

// end records how a request came out, and then uses up its consent, so that restoring an old Incident revives none.
func (m *Manager) end(ctx context.Context, incident *v1alpha1.Incident, last step) error {
	if err := m.record(ctx, incident, last); err != nil {
		return err
	}
	return m.Ledger.Update(ctx, func(ledger *remediate.Ledger) error {
		ledger.PullRequests = slices.DeleteFunc(ledger.PullRequests, func(consent v1alpha1.PullRequestConsent) bool {
			return consent.UID == incident.UID && consent.Round <= incident.Status.PullRequestRound // guard: consent to a pull request is used once
		})
		return nil
	})
}
