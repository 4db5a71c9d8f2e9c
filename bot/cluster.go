package bot

import (
	"fmt"

	"github.com/unstick-bot/unstick/bot/approval"
	"github.com/unstick-bot/unstick/bot/capacity"
	"github.com/unstick-bot/unstick/bot/runner"
	"github.com/unstick-bot/unstick/bot/watcher"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
)

// cluster is one cluster of the configuration, with its caches and its loops.
type cluster struct {
	*remediate.Cluster
	cache      *k8s.Cache
	cloudCache *gather.Cache
	// cached reads from the two caches. The executor takes objects from there only with proof that they are current.
	cached   gather.Gatherer
	watcher  *watcher.Watcher
	capacity *capacity.Monitor
	reverts  *runner.Reverts
}

func (b *Bot) newCluster(target *remediate.Cluster) *cluster {
	c := &cluster{Cluster: target, cache: target.Kube.NewCache(), cached: target.Live}
	c.watcher = watcher.New(watcher.Config{
		Cluster: c.Name(), Facts: &c.cached, Changed: c.cache.Changed(), Incidents: b.incidents,
		Policy: b.Policy, Alerting: b.Alerting, Routes: b.Routes, Pacer: &b.pacer, Log: b.Log, Now: b.Now,
		Describer: func() func(*remediate.Assessment) v1alpha1.Diagnosis { return b.describer(c.Name()) },
	})
	c.cloudCache = gather.NewCache(target.Live.Cloud, b.Now, c.watcher.Wake)
	c.cached.Source, c.cached.Cloud = gather.Cached(c.cache), c.cloudCache.Cloud()
	c.cached.Heartbeats = func() diagnose.Heartbeats { return b.ledger.History().Heartbeats() }
	c.capacity = b.newMonitor(c, gather.Cached(c.cache))
	c.reverts = &runner.Reverts{Incidents: b.incidents, Ledger: b.ledger, Cluster: c.target(), Readable: c.readable, Log: b.Log, Now: b.Now}
	return c
}

func (c *cluster) target() runner.Cluster {
	return runner.Cluster{Cluster: c.Cluster, Invalidate: func() {
		c.cloudCache.Clear()
		c.watcher.Wake()
		c.capacity.Wake()
	}}
}

func (c *cluster) readable() bool {
	latest := c.watcher.Latest()
	return latest != nil && !latest.Blind
}

func (b *Bot) clusterNamed(name string) (*cluster, error) {
	var names []string
	for _, c := range b.clusters {
		if c.Name() == name {
			return c, nil
		}
		names = append(names, c.Name())
	}
	return nil, fmt.Errorf("no cluster is named %q; there is %s", name, text.List(names))
}

func (b *Bot) watcherOf(name string) (approval.Watcher, error) {
	c, err := b.clusterNamed(name)
	if err != nil {
		return nil, err
	}
	return c.watcher, nil
}

func (b *Bot) latestReport(name string) *remediate.Report {
	if c, err := b.clusterNamed(name); err == nil && c.watcher.Latest() != nil {
		return c.watcher.Latest().Report
	}
	return nil
}
