package gather

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Source is where a cluster's objects come from.
type Source struct {
	// start returns the objects to begin with, which the caller may add to.
	start starter
	// startWithPods, if set, is start with every pod and not only the suspects.
	startWithPods starter
	// startWithNodes, if set, is start with the nodes and no pods.
	startWithNodes starter
	// read is asked only for kinds that start left unread.
	read func(context.Context, *state.Kind, diagnose.Scope) *state.Cluster
}

// starter may leave the kinds in prefetch unread. They are then fetched when a rule asks for them.
type starter func(ctx context.Context, scope diagnose.Scope, prefetch []*state.Kind) (*state.Cluster, error)

// Saved serves objects that were loaded from files.
func Saved(cluster *state.Cluster) Source {
	start := func(context.Context, diagnose.Scope, []*state.Kind) (*state.Cluster, error) { return cluster, nil }
	return Source{start: start, read: unreadable}
}

// Cached serves what a watch has kept.
func Cached(cache *k8s.Cache) Source {
	start := func(ctx context.Context, _ diagnose.Scope, _ []*state.Kind) (*state.Cluster, error) {
		return cache.Snapshot(ctx)
	}
	return Source{start: start, read: unreadable}
}

// unreadable is the read of a source that has nothing more to give than it started with.
func unreadable(_ context.Context, kind *state.Kind, _ diagnose.Scope) *state.Cluster {
	cluster := &state.Cluster{}
	cluster.SetCoverage(kind, state.Coverage{Completeness: state.Unreadable, Reason: "they have not been read"})
	return cluster
}

// Live asks the API server, at first only for what shows whether anything is stuck.
func Live(client *k8s.Client) Source { return fromServer(client, k8s.Current) }

// Recent is Live for a diagnosis that no write depends on. It lets the server answer from its own cache.
func Recent(client *k8s.Client) Source { return fromServer(client, k8s.Recent) }

// WithEveryPod is for a diagnosis that will most likely need the bound pods, as the check of a fix does.
// It reads them at once. Looking for suspects first would have the server go through them all three times.
func (g Gatherer) WithEveryPod() Gatherer {
	if g.Source.startWithPods != nil {
		g.Source.start = g.Source.startWithPods
	}
	return g
}

func fromServer(client *k8s.Client, freshness k8s.Freshness) Source {
	s := server{client, freshness}
	return Source{start: s.startWith(s.suspects), startWithPods: s.startWith(s.everyPod), startWithNodes: s.nodes, read: s.read}
}

type server struct {
	client    *k8s.Client
	freshness k8s.Freshness
}

func (s server) read(ctx context.Context, kind *state.Kind, scope diagnose.Scope) *state.Cluster {
	return s.client.ReadAsOf(ctx, kind, scope.Namespace, s.freshness)
}

// readAll starts to read the kinds side by side. addTo waits for them.
func (s server) readAll(ctx context.Context, scope diagnose.Scope, kinds []*state.Kind) (addTo func(*state.Cluster)) {
	read := make([]*state.Cluster, len(kinds))
	var reading sync.WaitGroup
	for i, kind := range kinds {
		reading.Go(func() { read[i] = s.read(ctx, kind, scope) })
	}
	return func(cluster *state.Cluster) {
		reading.Wait()
		for i, kind := range kinds {
			cluster.Adopt(kind, read[i])
		}
	}
}

func (s server) suspects(ctx context.Context, scope diagnose.Scope) (*state.Cluster, error) {
	if pods := s.client.CachedPods(ctx); pods != nil {
		return pods, nil
	}
	cluster, err := s.client.NotStarted(ctx, scope.Namespace, s.freshness)
	if err != nil {
		return nil, err
	}
	if scheduling.DependsOnBoundPods(cluster) {
		if every, err := s.everyPod(ctx, scope); err == nil && every.Coverage(state.Pods).Completeness == state.Complete {
			return every, nil
		}
	}
	var name string
	if scope.Target.Kind == state.Pods.Name {
		name = scope.Target.Name
	}
	return cluster, s.client.AddTroubled(ctx, cluster, scope.Namespace, name, s.freshness)
}

func (s server) everyPod(ctx context.Context, scope diagnose.Scope) (*state.Cluster, error) {
	cluster := &state.Cluster{}
	s.readAll(ctx, scope, rules.PlacementKinds())(cluster)
	if coverage := cluster.Coverage(state.Pods); coverage.Completeness == state.Unreadable {
		return nil, errors.New(coverage.Reason)
	}
	return cluster, nil
}

// startWith reads the pods side by side with the other kinds that every diagnosis needs.
func (s server) startWith(pods func(context.Context, diagnose.Scope) (*state.Cluster, error)) starter {
	return func(ctx context.Context, scope diagnose.Scope, prefetch []*state.Kind) (*state.Cluster, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		addPrefetched := s.readAll(ctx, scope, prefetch)
		cluster, err := pods(ctx, scope)
		if err != nil {
			return nil, fmt.Errorf("cannot read pods: %w", err)
		}
		addPrefetched(cluster)
		return cluster, nil
	}
}
