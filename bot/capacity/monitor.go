// Package capacity measures one cluster's headroom at a slow pace, and keeps a card for each limit that leaves a route too little.
//
// A card is an Incident, so it is approved, run and delivered as any other is. The watcher leaves it alone until it has ended.
package capacity

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/bot/watcher"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/headroom"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/remediate/lowroom"
)

const (
	// DefaultInterval suits limits that take hours to be reached.
	DefaultInterval = 10 * time.Minute
	// measureTimeout leaves gaps where the cloud does not answer.
	measureTimeout = 2 * time.Minute
	retryAfter     = 30 * time.Second
	// settleTime lets the cache catch up with a change before it is measured.
	settleTime = 2 * time.Second
)

// Config is what a Monitor works with.
type Config struct {
	Cluster   string
	Facts     watcher.Source
	Incidents *incidents.Store
	Policy    *remediate.Policy
	Routes    notify.Routes
	Presenter func() incidents.Presenter
	Interval  time.Duration
	Log       *zap.Logger
	Now       func() time.Time
}

// Monitor measures only while a route wants cards or someone reads Latest, so that otherwise it makes no call to a cloud.
type Monitor struct {
	config Config
	// routes are those that want cards for this cluster.
	routes      []*notify.Route
	asked, wake chan struct{}
	latest      atomic.Pointer[measurement]
	// lowSince holds when each limit was first seen low. A restart only makes a card wait longer.
	lowSince map[cardKey]time.Time
}

// measurement is one look at the cluster.
type measurement struct {
	// at is when it began.
	at     time.Time
	report *headroom.Report
	// low holds each route's findings, by its name.
	low map[string]*remediate.Report
}

// New returns a monitor that does nothing until Run.
func New(config Config) *Monitor {
	m := &Monitor{config: config, asked: make(chan struct{}, 1), wake: make(chan struct{}, 1)}
	for i := range config.Routes {
		if route := &config.Routes[i]; route.WatchesHeadroom(config.Cluster) {
			m.routes = append(m.routes, route)
		}
	}
	return m
}

// Latest returns the last report, which must not be changed, or nil if there is no recent one. It never waits.
func (m *Monitor) Latest() *headroom.Report {
	signal(m.asked)
	if last := m.latest.Load(); last != nil && m.config.Now().Sub(last.at) <= m.config.Interval+2*measureTimeout {
		return last.report
	}
	return nil
}

// Wake has the cards looked at again soon, as after a change or a pause.
func (m *Monitor) Wake() {
	if len(m.routes) > 0 {
		signal(m.wake)
	}
}

func signal(to chan struct{}) {
	select {
	case to <- struct{}{}:
	default:
	}
}

// Run works until the context ends.
func (m *Monitor) Run(ctx context.Context) {
	for ctx.Err() == nil {
		// A card that no route wants any more has yet to be closed.
		if len(m.routes) == 0 && len(m.openCards()) == 0 {
			select {
			case <-ctx.Done():
				return
			case <-m.asked:
			}
		}
		delay := m.config.Interval
		if err := m.Pass(ctx); err != nil && ctx.Err() == nil {
			m.config.Log.Warn("cannot update headroom", zap.String("cluster", m.config.Cluster), zap.Error(err))
			delay = min(delay, retryAfter)
		}
		select {
		case <-ctx.Done():
		case <-time.After(delay):
		case <-m.wake:
			select {
			case <-ctx.Done():
			case <-time.After(settleTime + time.Second):
			}
		}
	}
}

// Pass measures once, and brings the cards up to date.
func (m *Monitor) Pass(ctx context.Context) error {
	seen, err := m.measure(ctx)
	if err != nil {
		return err
	}
	m.latest.Store(seen)
	var results []error
	for _, card := range m.openCards() {
		results = append(results, m.update(ctx, card.Name, seen))
	}
	return errors.Join(append(results, m.openDue(ctx, seen))...)
}

func (m *Monitor) measure(ctx context.Context) (*measurement, error) {
	limited, cancel := context.WithTimeout(ctx, measureTimeout)
	defer cancel()
	seen := &measurement{at: m.config.Now(), low: map[string]*remediate.Report{}}
	err := m.config.Facts.Run(limited, diagnose.Scope{}, func(facts *diagnose.Facts) {
		seen.report = new(headroom.Compute(facts))
		for _, route := range m.routes {
			findings := lowroom.Find(seen.report, route.Headroom.Below, route.Headroom.Watches)
			seen.low[route.Name] = remediate.AssessFindings(facts, m.config.Policy, findings)
		}
	})
	if seen.report == nil {
		return nil, err
	}
	return seen, ctx.Err()
}

func (m *Monitor) route(name string) *notify.Route {
	if i := slices.IndexFunc(m.routes, func(route *notify.Route) bool { return route.Name == name }); i >= 0 {
		return m.routes[i]
	}
	return nil
}
