// Package watcher diagnoses one cluster again and again, and opens, changes, freezes and ends its incidents as findings come and go.
package watcher

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/unstick-bot/unstick/bot/incidents"
	"github.com/unstick-bot/unstick/bot/notify"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
)

const (
	// MaxInterval is the longest time between two passes. A finding can change with time alone, as when a wait times out.
	MaxInterval = 20 * time.Second
	retryAfter  = 2 * time.Second
)

// Config is what a Watcher works with.
type Config struct {
	Cluster string
	Facts   Source
	// Changed receives when an object in the cluster has changed.
	Changed   <-chan struct{}
	Incidents *incidents.Store
	Policy    *remediate.Policy
	Alerting  Alerting
	Routes    notify.Routes
	// Pacer is shared by the watchers of one process. It may be nil.
	Pacer *Pacer
	// Describer returns, for one pass, the function that puts a finding in the form in which it is stored.
	Describer func() func(*remediate.Assessment) v1alpha1.Diagnosis
	Log       *zap.Logger
	Now       func() time.Time
}

// Source gathers the facts about a cluster. It may call evaluate several times, and the last call has them all.
type Source interface {
	Run(ctx context.Context, scope diagnose.Scope, evaluate func(*diagnose.Facts)) error
}

// Watcher keeps one cluster's incidents in step with its findings.
type Watcher struct {
	config Config
	wake   chan struct{}
	latest atomic.Pointer[Report]

	// diagnosedIn is the time that the last pass spent computing its diagnosis.
	diagnosedIn time.Duration
	streaks     streaks
	scannedAt   time.Time
	refreshedAt time.Time
	recountedAt time.Time
	writes      writeQueue
	unreadable  []string
	gaps        []diagnose.Gap
}

// Report is one diagnosis of the whole cluster. It must not be changed.
type Report struct {
	*remediate.Report
	At time.Time
	// Blind is set if the cluster's pods could not be read.
	Blind bool
}

// New returns a watcher that does nothing until Run.
func New(config Config) *Watcher { return &Watcher{config: config, wake: make(chan struct{}, 1)} }

// Latest returns the last diagnosis, or nil before the first.
func (w *Watcher) Latest() *Report { return w.latest.Load() }

// Run diagnoses the cluster whenever it changes, until the context ends.
func (w *Watcher) Run(ctx context.Context) {
	for ctx.Err() == nil {
		began := time.Now()
		delay, err := w.Pass(ctx)
		if err != nil && ctx.Err() == nil {
			w.config.Log.Warn("cannot update incidents", zap.String("cluster", w.config.Cluster), zap.Error(err))
			delay = retryAfter
		}
		debounced := w.debounceAfter(time.Since(began), w.config.Incidents.InCluster(w.config.Cluster))
		w.await(ctx, time.After(delay), time.After(debounced))
	}
}

// await returns when a pass is due or asked for, or when there has been a change and the debounce is over.
func (w *Watcher) await(ctx context.Context, due, debounced <-chan time.Time) {
	var changed <-chan struct{}
	for {
		select {
		case <-debounced:
			changed = w.config.Changed
			continue
		case <-changed:
		case <-due:
		case <-w.wake:
		case <-ctx.Done():
		}
		return
	}
}

// Wake asks for a pass now.
func (w *Watcher) Wake() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// Pass diagnoses the cluster once, and returns how long the next may wait if nothing changes.
func (w *Watcher) Pass(ctx context.Context) (delay time.Duration, err error) {
	all := w.config.Incidents.InCluster(w.config.Cluster)
	// A headroom card follows no finding, and counts towards no storm or limit. Here it only expires.
	known := slices.DeleteFunc(slices.Clone(all), func(incident *v1alpha1.Incident) bool { return incident.Spec.IsLowHeadroom() })
	open := slices.DeleteFunc(slices.Clone(known), func(incident *v1alpha1.Incident) bool { return incident.Status.Ending != nil })
	var seen *scan
	w.diagnosedIn = 0
	evaluate := func(facts *diagnose.Facts) {
		began := time.Now()
		seen = newScan(facts, &w.config, open)
		w.diagnosedIn += time.Since(began)
	}
	if err := w.config.Facts.Run(ctx, diagnose.Scope{}, evaluate); err != nil {
		return 0, err
	}
	seen.releaseSuccessors(open)
	w.track(seen)
	w.latest.Store(&Report{Report: seen.report, At: seen.at, Blind: slices.Contains(w.unreadable, state.Pods.Resource)})
	s := &step{
		scan: seen, Alerting: w.config.Alerting, routes: w.config.Routes, describe: w.config.Describer(),
		streaks: w.streaks, next: seen.at.Add(MaxInterval),
	}
	refresh := seen.at.Sub(w.refreshedAt) >= refreshEvery
	if refresh {
		w.refreshedAt = seen.at
	}

	// New incidents go first: in a storm there are many old ones to update.
	w.openDue(ctx, s, known, open)
	namespaceOf := func(incident *v1alpha1.Incident) string { return firstOf(routedNamespaces(incident)) }
	for _, incident := range incidents.Interleave(all, namespaceOf) {
		w.reconcile(ctx, s, incident, refresh)
	}
	err = w.writes.finish()
	return s.next.Sub(w.config.Now()), err
}

// reconcile updates one incident from the scan, or deletes it if it has expired.
func (w *Watcher) reconcile(ctx context.Context, s *step, incident *v1alpha1.Incident, refresh bool) {
	seen, isOpen := s.observations[incident.Name]
	mayRecount := func() bool { return s.at.Equal(w.recountedAt) || s.reached(w.recountedAt.Add(recountEvery)) }
	if overflowCountChanged(incident, seen) && mayRecount() {
		refresh, w.recountedAt = true, s.at
	}
	switch {
	case isOpen || isSnoozed(incident):
		w.writes.do(incident.Name, func() error {
			return w.config.Incidents.Transition(ctx, incident.Name, func(incident *v1alpha1.Incident) error {
				if isOpen {
					s.advance(incident, seen, refresh)
					s.endAlerts(incident)
					s.endFlapping(incident)
				}
				s.endSnoozes(incident)
				s.remind(incident)
				return nil
			})
		})
	case s.expired(incident):
		w.writes.do(incident.Name, func() error { return w.config.Incidents.Delete(ctx, incident) })
	}
}

// track remembers since when each finding has been seen, and logs what is new.
func (w *Watcher) track(seen *scan) {
	log := w.config.Log.With(zap.String("cluster", w.config.Cluster))
	if _, unseen := seen.unreadableKinds(); w.streaks == nil || !slices.Equal(unseen, w.unreadable) {
		w.unreadable = unseen
		for _, gap := range diagnose.JoinGaps(seen.unreadable) {
			log.Error(gap.String())
		}
		if len(unseen) == 0 {
			log.Info("watching")
		}
	}
	// A cloud API that cannot be read opens no incident, so only the log reports it.
	for _, gap := range seen.report.Gaps {
		logged := func(old diagnose.Gap) bool { return old.What.String() == gap.What.String() || old.Reason == gap.Reason }
		if !slices.ContainsFunc(w.gaps, logged) && !slices.ContainsFunc(seen.unreadable, logged) {
			log.Warn(gap.String())
		}
	}
	w.gaps = seen.report.Gaps
	for i := range seen.report.Findings {
		finding := &seen.report.Findings[i]
		if _, known := w.streaks[finding.ID]; !known && finding.State == diagnose.Stuck && !seen.ignores(finding) {
			log.Info("finding", zap.String("id", finding.ID), zap.String("cause", string(finding.Cause)),
				zap.String("summary", finding.Summary.String()), zap.Int("affected", len(finding.Affected)))
		}
	}
	w.streaks, w.scannedAt = w.streaks.after(seen, w.scannedAt), seen.at
}
