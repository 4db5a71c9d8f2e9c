package bot

import (
	"cmp"
	"context"

	"github.com/unstick-bot/unstick/bot/capacity"
	"github.com/unstick-bot/unstick/diagnose/headroom"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s/state"
)

// newMonitor reads past the cloud's cache, whose answers expire long before the next measurement.
func (b *Bot) newMonitor(c *cluster, objects gather.Source) *capacity.Monitor {
	from := c.Live
	from.Source = objects
	return capacity.New(capacity.Config{
		Cluster: c.Name(), Facts: from, Incidents: b.incidents, Policy: b.Policy, Routes: b.Routes, Presenter: b.presenter,
		Interval: cmp.Or(b.HeadroomInterval, capacity.DefaultInterval), Log: b.Log, Now: b.Now,
	})
}

// Headroom returns each cluster's last report, if that is recent. It never waits, and keeps the measurements going.
func (b *Bot) Headroom() (reports []*headroom.Report) {
	for _, c := range b.clusters {
		if report := c.capacity.Latest(); report != nil {
			reports = append(reports, report)
		}
	}
	return reports
}

// headroomOf measures a snapshot of the named cluster now.
func (b *Bot) headroomOf(ctx context.Context, name string, snapshot *state.Cluster) (report headroom.Report) {
	if c, err := b.clusterNamed(name); err == nil {
		from := c.cached
		from.Source = gather.Saved(snapshot)
		report, _ = from.Headroom(ctx) // A snapshot cannot fail to be read, and running out of time only leaves gaps.
	}
	return report
}
