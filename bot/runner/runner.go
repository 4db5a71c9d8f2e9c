// Package runner is the bot's only path to a write. It hands approved and automatic fixes to the executor, keeps their receipts in the
// ledger, shows them on the Incident, and notices when something else reverts one.
package runner

import (
	"context"
	"sync"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/semaphore"

	"github.com/unstick-bot/unstick/bot/audit"
	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/ledger"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// Runner starts the changes that are approved or automatic, and follows each to its outcome.
type Runner struct {
	Incidents *incidents.Store
	Ledger    *ledger.Store
	Executor  *remediate.Executor
	// Clusters are keyed by name.
	Clusters  map[string]Cluster
	Auto      Auto
	Holds     Holds
	Presenter func() incidents.Presenter
	Audit     *audit.Log
	Log       *zap.Logger
	Now       func() time.Time
	// ApproversUnknown reports whether it is too soon after the start to tell who may approve in a cluster.
	ApproversUnknown func(cluster string) bool
}

// Cluster is where changes are made.
type Cluster struct {
	*remediate.Cluster
	// Invalidate drops the cloud's cached answers, and has the cluster diagnosed again.
	Invalidate func()
}

// Auto picks the changes that run without approval.
type Auto interface {
	Next(incident *v1alpha1.Incident, recheck func(time.Duration)) *v1alpha1.Offer
}

// Holds has an incident say what a pause means for it.
type Holds interface {
	ShowHolds(ctx context.Context, incident *v1alpha1.Incident, recheck func(time.Duration)) error
}

// WorkersPerCluster bounds how many of a cluster's incidents have a fix being checked or written at once.
const WorkersPerCluster = 4

// Run reconciles each incident that changes, until the context ends. A cluster that does not answer holds up only its own.
// The queue gives out a name once until it is done, so there is at most one goroutine for each incident.
func (r *Runner) Run(ctx context.Context) {
	queue := notify.NewQueue(r.Incidents.Get)
	defer queue.ShutDown()
	defer context.AfterFunc(ctx, queue.ShutDown)()
	r.Incidents.OnChange(queue.Add)

	var working sync.WaitGroup
	defer working.Wait()
	byCluster := map[string]*semaphore.Weighted{}
	for {
		name, closed := queue.Next()
		if closed || ctx.Err() != nil {
			return
		}
		var cluster string
		if incident := r.Incidents.Get(name); incident != nil {
			cluster = incident.Spec.Cluster
		}
		if byCluster[cluster] == nil {
			byCluster[cluster] = semaphore.NewWeighted(WorkersPerCluster)
		}
		workers := byCluster[cluster]
		working.Go(func() {
			if workers.Acquire(ctx, 1) == nil {
				defer workers.Release(1)
				r.process(ctx, queue, name)
			}
		})
	}
}

// process reconciles one incident, and queues it again with backoff for as long as that fails.
func (r *Runner) process(ctx context.Context, queue *notify.Queue, name string) {
	err := queue.Process(ctx, name, func(incident *v1alpha1.Incident) error {
		return r.Reconcile(ctx, incident, func(delay time.Duration) { queue.AddAfter(name, delay) })
	})
	if err != nil {
		r.Log.Warn("cannot act on the incident", zap.String("incident", name), zap.Error(err))
	}
}
