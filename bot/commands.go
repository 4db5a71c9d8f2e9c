package bot

import (
	"context"
	"time"

	"github.com/unstick-bot/unstick/bot/command"
	"github.com/unstick-bot/unstick/bot/watcher"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
)

// Commands returns a handler of /diagnose and the buttons, for a chat system to call.
func (b *Bot) Commands(access command.Access) *command.Handler {
	config := command.Config{
		Access: access, Router: b.Router(), Incidents: b.incidents, Attention: b.Attention, Approvals: b.Approvals, Pauser: b.Pauser,
		Offers:    func(incident *v1alpha1.Incident) []v1alpha1.Offer { return b.View(incident).Offers },
		Presenter: b.presenter, Health: b.Status, KeepClosed: b.Alerting.Retention(), Log: b.Log, Now: b.Now,
		CardTimeout: 8 * time.Second, RequestPullRequest: b.pullRequests.Request, Headroom: b.headroomOf,
	}
	if b.Directory != nil {
		config.IsMember = b.Directory.IsMember
	}
	for _, c := range b.clusters {
		config.Clusters = append(config.Clusters, cachedCluster{c, b.Policy, b.Now})
	}
	return command.New(config)
}

// cachedCluster implements command.Cluster.
type cachedCluster struct {
	*cluster
	policy *remediate.Policy
	now    func() time.Time
}

func (c cachedCluster) KubeContext() string { return c.cached.KubeContext }

func (c cachedCluster) Synced() bool { return !c.cache.SyncedAt().IsZero() }

func (c cachedCluster) Snapshot(ctx context.Context) (*state.Cluster, error) {
	return c.cache.Snapshot(ctx)
}

func (c cachedCluster) Assess(ctx context.Context, snapshot *state.Cluster, scope diagnose.Scope) *remediate.Report {
	report := &remediate.Report{}
	c.run(ctx, snapshot, scope, func(facts *diagnose.Facts) {
		if assessed, notFound := remediate.Assess(facts, c.policy); notFound == nil {
			report = assessed
		}
	})
	return report
}

func (c cachedCluster) Gather(ctx context.Context, snapshot *state.Cluster, evaluate func(*diagnose.Facts)) {
	c.run(ctx, snapshot, diagnose.Scope{}, evaluate)
}

func (c cachedCluster) run(ctx context.Context, snapshot *state.Cluster, scope diagnose.Scope, evaluate func(*diagnose.Facts)) {
	from := c.cached
	from.Source = gather.Saved(snapshot)
	// A snapshot cannot fail to be read, and running out of time only leaves gaps.
	_ = from.Run(ctx, scope, evaluate)
}

func (c cachedCluster) RecentReport() *remediate.Report {
	if latest := c.watcher.Latest(); latest != nil && c.now().Sub(latest.At) <= watcher.MaxInterval {
		return latest.Report
	}
	return nil
}
