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
	detectors := g.Detectors
	if detectors == nil {
		detectors = rules.Detectors
	}
	cluster, err := g.Source.start(ctx, scope, diagnose.Distinct(append(detectors.Prefetch(), g.Prefetch...)))
	if err != nil {
		return err
	}
	known := g.Cloud.known()
	for round := 1; ; round++ {
		facts := &diagnose.Facts{
			Detectors: detectors, ClusterName: g.ClusterName, KubeContext: g.KubeContext,
			Now: g.Now(), Scope: scope, Cluster: cluster, Cloud: known,
		}
		if g.Heartbeats != nil {
			facts.Heartbeats = g.Heartbeats()
		}
		evaluate(facts)
		if len(facts.Needs()) == 0 || round == maxRounds {
			return ctx.Err()
		}
		g.fetch(ctx, facts)
		known = facts.Cloud
	}
}

// fetch gets all that the facts need side by side, and then adds it to them.
func (g Gatherer) fetch(ctx context.Context, facts *diagnose.Facts) {
	var fetching errgroup.Group
	fetching.SetLimit(maxFetches)
	additions := make([]func(), len(facts.Needs()))
	for i, need := range facts.Needs() {
		fetching.Go(func() error {
			additions[i] = g.fetchOne(ctx, facts, need)
			return nil
		})
	}
	_ = fetching.Wait() // A failure becomes a gap, not an error.
	for _, add := range additions {
		add()
	}
}

func (g Gatherer) fetchOne(ctx context.Context, facts *diagnose.Facts, need diagnose.Need) (add func()) {
	switch need := need.(type) {
	case diagnose.NeedKind:
		read := g.Source.read(ctx, need.Kind, facts.Scope)
		return func() { adopt(facts.Cluster, need.Kind, read) }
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
