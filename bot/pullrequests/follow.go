package pullrequests

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/githost"
	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
)

const (
	// readsPerPoll bounds the calls of one Follow, however many pull requests there are.
	readsPerPoll = 2
	// A pull request or its target is read again after a tenth of the time that it has stood still, within these bounds.
	minReadInterval = 5 * time.Second
	maxReadInterval = 5 * time.Minute
	readTimeout     = 30 * time.Second
	// followFor is how long a pull request may stay in one state.
	followFor = 30 * 24 * time.Hour
	// followClosedFor is how long a closed one is watched for someone to reopen it.
	followClosedFor = 24 * time.Hour
)

// Follow reads the pull requests and targets that are due, those that have waited longest first. Call it from one goroutine.
func (m *Manager) Follow(ctx context.Context) {
	all, readAt := m.Incidents.All(), map[string]time.Time{}
	var due []*v1alpha1.Incident
	for _, incident := range all {
		if m.isFollowed(incident, all) {
			if readAt[incident.Name] = m.readAt[incident.Name]; m.isDue(incident, readAt[incident.Name]) {
				due = append(due, incident)
			}
		}
	}
	m.readAt = readAt
	slices.SortStableFunc(due, func(a, b *v1alpha1.Incident) int { return readAt[a.Name].Compare(readAt[b.Name]) })
	for _, incident := range due[:min(len(due), readsPerPoll)] {
		m.readAt[incident.Name] = m.Now()
		m.logFailure(ctx, incident, "cannot follow the pull request", m.follow(ctx, incident))
	}
}

func (m *Manager) isFollowed(incident *v1alpha1.Incident, all []*v1alpha1.Incident) bool {
	switch request := incident.Status.PullRequest; {
	case request == nil || request.Unfollowed:
		return false
	case request.Is(v1alpha1.PullRequestOpen):
		return !isBackingOff(request, all, m.Now())
	case request.Is(v1alpha1.PullRequestClosed):
		return m.Now().Sub(request.ChangedAt.Time) < followClosedFor && !isBackingOff(request, all, m.Now())
	case request.Is(v1alpha1.PullRequestLive):
		return m.isResolved(incident, all)
	default:
		return request.Is(v1alpha1.PullRequestMerged)
	}
}

// isResolved reports whether the incident's workloads were seen ready, and its problem has not come back since.
func (m *Manager) isResolved(incident *v1alpha1.Incident, all []*v1alpha1.Incident) bool {
	ending, id := incident.Status.Ending, incident.Spec.FindingID
	if ending == nil || ending.Phase != v1alpha1.PhaseResolved { // guard: pull request fixed only once resolved
		return false
	}
	latest := m.LatestReport(incident.Spec.Cluster)
	return latest != nil && latest.Finding(id) == nil && !slices.ContainsFunc(all, func(other *v1alpha1.Incident) bool {
		return other.Spec.FindingID == id && other.Status.Ending == nil
	})
}

func (m *Manager) isDue(incident *v1alpha1.Incident, readAt time.Time) bool {
	// A cause that goes is the first sign of a merge.
	changedAt := incident.Status.PullRequest.ChangedAt.Time
	if cleared := incident.Status.ClearedAt; cleared != nil && cleared.After(changedAt) {
		changedAt = cleared.Time
	}
	now := m.Now()
	return now.Sub(readAt) >= min(max(now.Sub(changedAt)/10, minReadInterval), maxReadInterval)
}

// follow takes at most one step, so each state has its timeline entry.
func (m *Manager) follow(ctx context.Context, incident *v1alpha1.Incident) error {
	request, read := incident.Status.PullRequest, m.readHost
	if m.Now().Sub(request.ChangedAt.Time) > followFor {
		detail := text.Sprintf("It has got no further in %s, so Unstick no longer follows it.", text.Duration(followFor))
		return m.record(ctx, incident, step{
			reason: v1alpha1.ReasonPullRequestUnfollowed, label: "Pull request left alone", detail: detail,
			change: func(request *v1alpha1.PullRequest) { request.Unfollowed, request.Detail = true, detail },
		})
	}
	if request.IsMerged() {
		read = m.readTarget
	}
	bounded, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	next, err := read(bounded, incident)
	if ctx.Err() != nil {
		return err
	}
	if err != nil {
		next.change = func(request *v1alpha1.PullRequest) {
			request.Detail = "This may be out of date: " + incidents.Sentence(text.OfError(err))
			if wait, limited := outcome.RetryAfter(err); limited {
				request.RetryAt = incidents.Stamp(m.Now().Add(min(wait, maxRetryAfter) + time.Second))
			}
		}
	}
	if next.state != "" && next.state != request.State {
		delete(m.readAt, incident.Name)
	}
	return errors.Join(err, m.record(ctx, incident, next))
}

func stateOf(found pullrequest.PullRequest) v1alpha1.PullRequestState {
	switch found.State {
	case githost.Merged:
		return v1alpha1.PullRequestMerged
	case githost.Closed:
		return v1alpha1.PullRequestClosed
	}
	return v1alpha1.PullRequestOpen
}

// readHost returns the step that the pull request has taken at its Git host.
func (m *Manager) readHost(ctx context.Context, incident *v1alpha1.Incident) (step, error) {
	request := incident.Status.PullRequest
	found, err := m.Opener.Read(ctx, request.Repository, request.Number)
	if err != nil {
		return step{}, err
	}
	conflicting := found.State == githost.Conflicting
	next := step{
		state: stateOf(found), detail: text.Plain(request.Name),
		change: func(request *v1alpha1.PullRequest) { request.Conflicting = conflicting },
	}
	switch changed := next.state != request.State; {
	case changed && next.state == v1alpha1.PullRequestMerged:
		next.reason, next.label = v1alpha1.ReasonPullRequestMerged, "Pull request merged"
	case changed && next.state == v1alpha1.PullRequestClosed:
		next.reason, next.label = v1alpha1.ReasonPullRequestClosed, "Pull request closed without a merge"
	case changed:
		next.reason, next.label = v1alpha1.ReasonPullRequestOpened, "Pull request reopened"
	case conflicting && !request.Conflicting && incident.Status.LastEntry().Reason != v1alpha1.ReasonPullRequestConflicting:
		// A host forgets a conflict each time that the base branch moves, until it has looked again.
		next.reason, next.label = v1alpha1.ReasonPullRequestConflicting, "Pull request has a conflict"
	}
	return next, nil
}

// readTarget returns the step that the target shows a merged pull request to have taken.
func (m *Manager) readTarget(ctx context.Context, incident *v1alpha1.Incident) (step, error) {
	request, cluster := incident.Status.PullRequest, m.Clusters[incident.Spec.Cluster]
	if cluster == nil {
		return step{}, fmt.Errorf("cluster %s is no longer in the configuration", incident.Spec.Cluster)
	}
	change, err := pullrequest.StoredChange(&request.Offer)
	if err != nil {
		return step{}, err
	}
	live, err := change.IsLive(ctx, cluster)
	switch {
	case err != nil:
		return step{}, err
	case !live: // guard: pull request live only once seen
		return step{state: v1alpha1.PullRequestMerged}, nil
	case request.State == v1alpha1.PullRequestMerged:
		detail := text.Sprintf("%s has the change of %s", request.Offer.Plan.Target, request.Name)
		return step{state: v1alpha1.PullRequestLive, reason: v1alpha1.ReasonPullRequestLive, label: "Pull request live", detail: detail}, nil
	}
	detail := text.Sprintf("%s is merged and live, and the incident is resolved", request.Name)
	return step{state: v1alpha1.PullRequestFixed, reason: v1alpha1.ReasonPullRequestFixed, label: "Fixed by pull request", detail: detail}, nil
}
