// Package bot wires together the parts that turn findings into incidents and drive each to an end.
//
// The Incident resources and the ledger are its only memory. Three loops work from them: a watcher follows each cluster's findings,
// the runner makes the changes that are approved, and notifiers tell people. Any of them can stop at any point and start again.
package bot

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/unstick-bot/unstick/bot/approval"
	"github.com/unstick-bot/unstick/bot/attention"
	"github.com/unstick-bot/unstick/bot/audit"
	"github.com/unstick-bot/unstick/bot/auto"
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/ledger"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/pause"
	"github.com/unstick-bot/unstick/bot/pullrequests"
	"github.com/unstick-bot/unstick/bot/runner"
	"github.com/unstick-bot/unstick/bot/watcher"
	"github.com/unstick-bot/unstick/k8s/store"
	"github.com/unstick-bot/unstick/remediate"
)

const (
	// refreshPauseEvery paces the reads of the pause for showing. A write reads it for itself.
	refreshPauseEvery     = 5 * time.Second
	pollOrphansEvery      = 2 * time.Second
	pollRequestsEvery     = 2 * time.Second
	pollPullRequestsEvery = 2 * time.Second
	pollRevertsEvery      = 15 * time.Second
	pollUndosEvery        = 5 * time.Second
)

// Bot serves one term of leadership.
type Bot struct {
	Options
	Approvals  *approval.Recorder
	Attention  *attention.Requests
	Pauser     *pause.Switch
	Dispatcher *notify.Dispatcher

	incidents        *incidents.Store
	ledger           *ledger.Store
	inbox            *approval.Inbox
	clusters         []*cluster
	pacer            watcher.Pacer
	auto             *auto.Chooser
	runner           *runner.Runner
	pullRequests     *pullrequests.Manager
	chatDisconnected atomic.Bool
}

// New returns a bot that has not yet read anything.
func New(options Options) (*Bot, error) {
	b := &Bot{Options: options}
	if slices.ContainsFunc(b.Routes, func(route notify.Route) bool { return len(route.Approvers) > 0 }) {
		// Whose a namespace is depends on this term's caches, so the policy that all terms share is left as it is.
		policy := *b.Policy
		policy.TeamApprovers, b.Policy = b.Router().TeamApprovers, &policy
	}
	var err error
	if b.incidents, err = incidents.NewStore(b.Home, b.Namespace, b.Policy, b.Log, b.Now); err != nil {
		return nil, err
	}
	if b.ledger, err = ledger.New(b.Home, b.Namespace); err != nil {
		return nil, err
	}
	storedPause, err := store.NewPause(b.Home, b.Namespace)
	if err != nil {
		return nil, err
	}
	requests, err := store.NewRequests(b.Home, b.Namespace)
	if err != nil {
		return nil, err
	}
	var names []string
	targets := map[string]runner.Cluster{}
	for _, target := range b.Clusters {
		c := b.newCluster(target)
		b.clusters, names, targets[c.Name()] = append(b.clusters, c), append(names, c.Name()), c.target()
	}

	auditLog := &audit.Log{Logger: b.Log, Events: b.incidents, Now: b.Now}
	b.Attention = &attention.Requests{Incidents: b.incidents, Now: b.Now}
	b.Approvals = &approval.Recorder{
		Incidents: b.incidents, Ledger: b.ledger, Policy: b.Policy, Groups: b.Directory,
		Presenter: b.presenter, WatcherOf: b.watcherOf, Audit: auditLog, Now: b.Now,
	}
	b.inbox = &approval.Inbox{Requests: requests, CheckVouched: requests.CheckVouched, Recorder: b.Approvals, Log: b.Log}
	b.Pauser = &pause.Switch{
		Stored: storedPause, Incidents: b.incidents, Ledger: b.ledger, Policy: b.Policy, Groups: b.Directory,
		Router: b.Router(), Clusters: names, LatestReport: b.latestReport, Changed: b.reconsiderAll,
		Audit: auditLog, Log: b.Log, Now: b.Now,
	}
	b.pullRequests = b.newPullRequests(auditLog)
	b.Dispatcher = notify.NewDispatcher(b, b.Routes, b.Now, b.Log)
	b.auto = &auto.Chooser{
		Incidents: b.incidents, Ledger: b.ledger, Policy: b.Policy,
		Pause: b.Pauser.State, Destinations: b.Dispatcher.Health, Now: b.Now,
	}
	b.runner = &runner.Runner{
		Incidents: b.incidents, Ledger: b.ledger, Clusters: targets, Auto: b.auto, Holds: b.Pauser, Presenter: b.presenter,
		ApproversUnknown: b.approversUnknown, Audit: auditLog, Log: b.Log, Now: b.Now,
		Executor: &remediate.Executor{
			Policy: b.Policy, Groups: b.Directory, Paused: storedPause.Read, Fence: b.Fence, Now: b.Now,
		},
	}
	return b, nil
}

// Run works until the context ends, and returns once every write under way is done.
func (b *Bot) Run(ctx context.Context) error {
	version, err := b.incidents.Load(ctx)
	if err != nil {
		return err
	}
	// Without the ledger no change runs, but people must still be told of what is stuck.
	if _, err := b.ledger.Read(ctx); err != nil {
		b.Log.Error("cannot read the ledger, so no change can run", zap.Error(err))
	}
	b.Pauser.Refresh(ctx)

	var running sync.WaitGroup
	run := func(loop func(context.Context)) { running.Go(func() { loop(ctx) }) }
	every := func(interval time.Duration, poll func(context.Context)) {
		run(func(ctx context.Context) { wait.UntilWithContext(ctx, poll, interval) })
	}
	run(func(ctx context.Context) { b.incidents.Watch(ctx, version) })
	run(b.runCaches)
	for _, c := range b.clusters {
		run(c.watcher.Run)
		run(c.capacity.Run)
		every(pollRevertsEvery, c.reverts.Poll)
		every(pollOrphansEvery, b.runner.Orphans(c.Name()).Poll)
		every(pollUndosEvery, b.runner.PlannedUndos(c.Name(), c.cached).Poll)
	}
	run(b.runner.Run)
	every(pollOrphansEvery, b.runner.Orphans("").Poll)
	every(refreshPauseEvery, b.Pauser.Refresh)
	run(func(ctx context.Context) { b.pullRequests.KeepOpening(ctx, pollPullRequestsEvery) })
	every(pollPullRequestsEvery, b.pullRequests.Follow)
	if b.TakesRequests {
		every(pollRequestsEvery, b.inbox.Poll)
	}
	run(func(ctx context.Context) { b.Dispatcher.Run(ctx, b.Notifiers) })
	for _, service := range b.Services {
		run(func(ctx context.Context) { service(ctx, b) })
	}
	running.Wait()
	return nil
}

// reconsiderAll has every cluster diagnosed and every incident looked at again.
func (b *Bot) reconsiderAll() {
	for _, c := range b.clusters {
		c.watcher.Wake()
		c.capacity.Wake()
	}
	for _, incident := range b.incidents.All() {
		b.incidents.Touch(incident.Name)
	}
}

// Fenced returns the context for a call that only the leader may make, and that a shutdown is to wait for.
// It ends before another replica can take over.
func (b *Bot) Fenced(ctx context.Context) (context.Context, context.CancelFunc, error) {
	ctx = context.WithoutCancel(ctx)
	if b.Fence == nil {
		return ctx, func() {}, nil
	}
	return b.Fence(ctx)
}
