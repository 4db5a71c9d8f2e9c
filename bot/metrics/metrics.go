// Package metrics shows Prometheus what the bot is doing.
//
// Every label is a configured name or one of a fixed list of words, except that headroom names its pools and limits.
// None holds anything of a namespace.
package metrics

import (
	"context"
	"net/http"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/unstick-bot/unstick/bot/health"
	"github.com/unstick-bot/unstick/diagnose/headroom"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Metrics outlive each term of leadership, as counters must.
type Metrics struct {
	registry *prometheus.Registry
	counters *counters
	// leader is nil on a standby.
	leader atomic.Pointer[Source]
}

// Source is what the metrics read of the bot.
type Source interface {
	Incidents() []*v1alpha1.Incident
	Incident(name string) *v1alpha1.Incident
	OnChange(func(name string))
	Status() health.Status
	Paused() bool
	Headroom() []*headroom.Report
}

// New returns the metrics of a standby that serves the named clusters.
func New(clusters []string) *Metrics {
	m := &Metrics{registry: prometheus.NewRegistry()}
	m.counters = newCounters(m.registry, clusters)
	m.registry.MustRegister(
		prometheus.CollectorFunc(m.collectGauges),
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	return m
}

// Handler answers a scrape.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// Run follows one term of leadership, until the context ends.
func (m *Metrics) Run(ctx context.Context, b Source) {
	b.OnChange(newChangeCounter(m.counters, b).changed)
	m.leader.Store(&b)
	<-ctx.Done()
	m.leader.Store(nil)
}
