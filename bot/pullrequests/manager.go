// Package pullrequests opens the pull request that an approver asks for, and follows it until its change is live or it is closed.
//
// Like the runner, it takes consent from the ledger and the change from the live state. The Incident only says where to look.
package pullrequests

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/unstick-bot/unstick/bot/audit"
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/ledger"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/store"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
)

// Manager keeps the pull requests of all incidents.
type Manager struct {
	// Opener is nil where no repository is listed.
	Opener    *pullrequest.Opener
	Incidents *incidents.Store
	Ledger    *ledger.Store
	Policy    *remediate.Policy
	// Groups and Names may be nil.
	Groups remediate.Groups
	Names  notify.Namer
	// Clusters are keyed by name.
	Clusters map[string]*remediate.Cluster
	// LatestReport returns a cluster's last diagnosis, or nil.
	LatestReport func(cluster string) *remediate.Report
	// ApproversUnknown reports whether it is too soon after the start to tell who may approve in a cluster.
	ApproversUnknown func(cluster string) bool
	// Pause returns the pause as it was last read, and ReadPause reads it live.
	Pause     func() store.PauseState
	ReadPause func(context.Context) (store.PauseState, error)
	// Fenced returns the context for a write that only the leader may make.
	Fenced remediate.Fence
	Audit  *audit.Log
	Log    *zap.Logger
	Now    func() time.Time
	// Asked, with room for one, lets a request end the wait of KeepOpening.
	Asked chan struct{}

	// readAt holds, by incident, when its pull request was last read. It belongs to Follow.
	readAt map[string]time.Time
}

// step is one change to a pull request's record.
type step struct {
	// state is left as it is if this is empty.
	state v1alpha1.PullRequestState
	// reason is set where the step gets a timeline entry and an audit record. Every team reads label, and only the offer's read detail.
	reason v1alpha1.Reason
	label  text.Text
	detail text.Text
	change func(*v1alpha1.PullRequest)
}

var errRecordChanged = errors.New("the pull request's record has changed since it was read")

// record stores a step, unless the request has moved on since the incident was read.
func (m *Manager) record(ctx context.Context, read *v1alpha1.Incident, s step) error {
	var stored *v1alpha1.PullRequest
	err := m.Incidents.Transition(ctx, read.Name, func(incident *v1alpha1.Incident) error {
		stored = incident.Status.PullRequest
		sameRequest := incident.UID == read.UID && incident.Status.PullRequestRound == read.Status.PullRequestRound
		// "Fixed" rests on the ending, which a reopening takes away.
		reopened := s.state == v1alpha1.PullRequestFixed && incident.Status.Ending == nil
		if !sameRequest || !stored.Is(read.Status.PullRequest.State) || stored.Unfollowed || reopened {
			return errRecordChanged
		}
		stored.Detail, stored.RetryAt = "", nil
		if s.state != "" && s.state != stored.State {
			stored.State, stored.ChangedAt = s.state, *incidents.Stamp(m.Now())
		}
		if s.change != nil {
			s.change(stored)
		}
		if s.reason != "" {
			words := s.label + ": " + stored.Offer.AsOffer().Restrict(s.detail.TrimSuffix(".")) + "."
			incidents.AddEntry(incident, m.Now(), v1alpha1.Entry{Reason: s.reason, Text: words})
		}
		return nil
	})
	if err == nil && s.reason != "" {
		m.Audit.Write(ctx, incidents.OriginOf(read), audit.OfPullRequest(stored, (s.label+": "+s.detail).String()))
	}
	return err
}

func (m *Manager) logFailure(ctx context.Context, incident *v1alpha1.Incident, message string, err error) {
	if err != nil && ctx.Err() == nil && !errors.Is(err, errRecordChanged) {
		m.Log.Warn(message, zap.String("incident", incident.Name), zap.Error(err))
	}
}

// maxRetryAfter bounds the wait that a Git host can ask for.
const maxRetryAfter = time.Hour

// isBackingOff reports whether the request, or another in its repository, is to be left alone for now. A rate limit is the token's.
func isBackingOff(request *v1alpha1.PullRequest, all []*v1alpha1.Incident, now time.Time) bool {
	for _, incident := range all {
		other := incident.Status.PullRequest
		if other == nil || other.RetryAt == nil || !now.Before(other.RetryAt.Time) {
			continue
		}
		if other == request || other.Repository != "" && other.Repository == request.Repository {
			return true
		}
	}
	return false
}
