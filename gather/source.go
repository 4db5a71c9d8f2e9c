package gather

import (
	"context"

	"github.com/unstick-bot/unstick/diagnose"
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
	read reader
	// part, if set, is tried first for one namespace. Its start returns nil where it can tell that it will not be enough.
	part *Source
}

type reader func(context.Context, *state.Kind, diagnose.Scope) *state.Cluster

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

// WithEveryPod is for a diagnosis that will most likely need the bound pods, as the check of a fix does.
// It reads them at once. Looking for suspects first would have the server go through them all three times.
func (g Gatherer) WithEveryPod() Gatherer {
	if g.Source.startWithPods != nil {
		g.Source.start, g.Source.part = g.Source.startWithPods, nil
	}
	return g
}
