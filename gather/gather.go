// Package gather fetches what a diagnosis needs, for the command line, the bot and the executor alike.
package gather

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Gatherer supplies the facts of one cluster.
type Gatherer struct {
	ClusterName string
	// KubeContext is put in suggested commands.
	KubeContext string
	Now         func() time.Time
	Source      Source
	Cloud       Cloud
	// Detectors default to rules.Detectors.
	Detectors diagnose.Detectors
	// Prefetch holds kinds to read at the start besides the detectors' own, to save a round.
	Prefetch []*state.Kind
	// Heartbeats, if set, says when Unstick last extended each lifecycle hook.
	Heartbeats func() diagnose.Heartbeats
}

// maxRounds bounds a chain of needs. What is still needed after it stays a gap.
const maxRounds = 10

const maxFetches = 16

// Run calls evaluate on the facts, fetches what it turned out to need, and calls it again until it needs nothing new.
// Only the last call's result counts.
func (g Gatherer) Run(ctx context.Context, scope diagnose.Scope, evaluate func(*diagnose.Facts)) error {
	if g.Detectors == nil {
		g.Detectors = rules.Detectors
	}
	prefetch := diagnose.Distinct(append(g.Detectors.Prefetch(), g.Prefetch...))
	if part := g.Source.part; part != nil && isWithinNamespace(scope) {
		cluster, err := part.start(ctx, scope, prefetch)
		if err != nil {
			return err
		}
		if cluster != nil && g.rounds(ctx, scope, cluster, part.read, evaluate, leavesNamespace) {
			return ctx.Err()
		}
	}
	cluster, err := g.Source.start(ctx, scope, prefetch)
	if err != nil {
		return err
	}
	g.rounds(ctx, scope, cluster, g.Source.read, evaluate, func(*diagnose.Facts) bool { return false })
	return ctx.Err()
}

// rounds evaluates and fetches in turn. It reports false if it stopped because giveUp said so.
func (g Gatherer) rounds(
	ctx context.Context, scope diagnose.Scope, cluster *state.Cluster, read reader, evaluate func(*diagnose.Facts), giveUp func(*diagnose.Facts) bool,
) bool {
	known := g.Cloud.known()
	for round := 1; ; round++ {
		facts := &diagnose.Facts{
			Detectors: g.Detectors, ClusterName: g.ClusterName, KubeContext: g.KubeContext,
			Now: g.Now(), Scope: scope, Cluster: cluster, Cloud: known,
		}
		if g.Heartbeats != nil {
			facts.Heartbeats = g.Heartbeats()
		}
		evaluate(facts)
		if giveUp(facts) {
			return false
		}
		if len(facts.Needs()) == 0 || round == maxRounds {
			return true
		}
		g.fetch(ctx, facts, read)
		known = facts.Cloud
	}
}

// fetch gets all that the facts need side by side, and then adds it to them.
func (g Gatherer) fetch(ctx context.Context, facts *diagnose.Facts, read reader) {
	var fetching errgroup.Group
	fetching.SetLimit(maxFetches)
	additions := make([]func(), len(facts.Needs()))
	for i, need := range facts.Needs() {
		fetching.Go(func() error {
			additions[i] = g.fetchOne(ctx, facts, need, read)
			return nil
		})
	}
	_ = fetching.Wait() // A failure becomes a gap, not an error.
	for _, add := range additions {
		add()
	}
}

func (g Gatherer) fetchOne(ctx context.Context, facts *diagnose.Facts, need diagnose.Need, read reader) (add func()) {
	switch need := need.(type) {
	case diagnose.NeedKind:
		objects := read(ctx, need.Kind, facts.Scope)
		return func() { adopt(facts.Cluster, need.Kind, objects) }
	case diagnose.NeedAnswer:
		answer := g.Cloud.answer(ctx, need.Question)
		return func() { facts.Cloud = facts.Cloud.With(answer) }
	}
	return func() {}
}

// adopt keeps what is already held, such as the suspect pods, if the wider read failed.
func adopt(cluster *state.Cluster, kind *state.Kind, read *state.Cluster) {
	if coverage := read.Coverage(kind); coverage.Completeness == state.Unreadable {
		cluster.SetCoverage(kind, coverage)
		return
	}
	cluster.Adopt(kind, read)
}
